/* jmm.h: the functions in JVM_GetManagement's table. The JDK ships no header for it: the layouts and numbers here are
 * those that libmanagement and libmanagement_ext of JDK 17 are compiled with. */
#ifndef TENURE_NATIVE_JMM_H
#define TENURE_NATIVE_JMM_H
#include "gc/statistics.h"
#include "native/entry.h"

/* ---- jmm.c */

/* A class of the JDK, by its internal name. */
MAY_GC THROWS Class *jmm_class(Thread *t, const Symbol *name);
MAY_GC THROWS Object *jmm_new_array(Thread *t, const Symbol *component_name, int32_t length);

/* A new String[], for a SAFE thread. */
jobjectArray jmm_new_names(JNIEnv *env, jint count, const char *(*name_at)(jint index));

/* ---- jmm_threads.c. An id of 0 is the calling thread's. */

jint jmm_get_thread_info(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos);
jobjectArray jmm_dump_threads(JNIEnv *env, jlongArray ids, jboolean with_monitors, jboolean with_synchronizers,
                              jint max_depth);
jobjectArray jmm_find_deadlocks(JNIEnv *env, jboolean is_monitors_only);
jobjectArray jmm_find_monitor_deadlocks(JNIEnv *env);
jlong jmm_get_total_cpu_time(JNIEnv *env, jlong id);
jlong jmm_get_cpu_time(JNIEnv *env, jlong id, jboolean includes_system_time);
void jmm_get_cpu_times(JNIEnv *env, jlongArray ids, jlongArray times, jboolean includes_system_time);
jlong jmm_get_allocated_bytes(JNIEnv *env, jlong id);
void jmm_get_each_allocated_bytes(JNIEnv *env, jlongArray ids, jlongArray sizes);
jlong jmm_get_total_allocated_bytes(JNIEnv *env);

/* Of one thread; or, with 0, of all. */
MAY_GC void jmm_reset_delay_times(Thread *t, int64_t id);

/* ---- jmm_memory.c. The heap's pools and collectors come first, with the numbers that gc/statistics.h gives them. */

enum { JMM_POOL_METASPACE = POOL_COUNT, JMM_POOL_CODE, JMM_POOL_COUNT };
enum { JMM_MANAGER_METASPACE = COLLECTOR_COUNT, JMM_MANAGER_CODE, JMM_MANAGER_COUNT };

typedef struct {
    jlong index, start_millis, end_millis;
    jobjectArray usages_before, usages_after;
    jint extra_capacity;
    jvalue *extras;
    jint extra_count;
} JmmCollection;

typedef struct {
    const char *name;
    char type;
    const char *description;
} JmmExtraInfo;

enum { JMM_EXTRA_COUNT = 1 };

jobjectArray jmm_get_pools(JNIEnv *env, jobject manager_bean);
jobjectArray jmm_get_managers(JNIEnv *env, jobject pool_bean);
jobject jmm_get_usage(JNIEnv *env, jboolean is_heap);
jobject jmm_get_pool_usage(JNIEnv *env, jobject bean);
jobject jmm_get_pool_peak(JNIEnv *env, jobject bean);
jobject jmm_get_pool_usage_after_collection(JNIEnv *env, jobject bean);
jint jmm_get_extra_info(JNIEnv *env, jobject manager, JmmExtraInfo *infos, jint capacity);
void jmm_get_last_collection(JNIEnv *env, jobject manager, JmmCollection *collection);

/* The number of the pool or manager that a bean stands for, or -1. */
int jmm_pool_of(jobject bean);
int jmm_manager_of(jobject bean);

Handle jmm_manager_bean(int manager);
const char *jmm_manager_name(int manager);
bool jmm_manages(int manager, int pool);
HeapUsage jmm_pool_usage(const HeapStatistics *statistics, int pool);
void jmm_reset_peak(int pool);

/* A java.lang.management.MemoryUsage. */
MAY_GC THROWS Object *jmm_new_usage(Thread *t, int pool, HeapUsage usage);

/* A com.sun.management.GcInfo. */
MAY_GC THROWS Object *jmm_new_collection_info(Thread *t, Collector collector, const CollectorStatistics *collection);

/* ---- jmm_notifications.c */

void jmm_set_sensor(JNIEnv *env, jobject pool, jint kind, jobject sensor);
jlong jmm_set_threshold(JNIEnv *env, jobject pool, jint kind, jlong bytes);
void jmm_set_collection_notifications(JNIEnv *env, jobject manager, jboolean is_enabled);

/* ---- jmm_flags.c */

typedef struct {
    jstring name;
    jvalue value;
    jint type, origin;
    unsigned is_writable : 1, is_external : 1;
    void *reserved[2];
} JmmFlag;

jobjectArray jmm_get_flag_names(JNIEnv *env);
jint jmm_get_flags(JNIEnv *env, jobjectArray names, JmmFlag *results, jint count);
void jmm_set_flag(JNIEnv *env, jstring name, jvalue value);

/* ---- jmm_commands.c */

typedef struct {
    const char *class_name, *name, *action;
} JmmPermission;

typedef struct {
    const char *name, *description, *type, *default_value;
    jboolean is_mandatory, is_option, is_repeatable;
    int position;
} JmmParameterInfo;

typedef struct {
    const char *name, *description, *impact;
    JmmPermission permission;
    int parameter_count;
    jboolean is_enabled;
} JmmCommandInfo;

jobjectArray jmm_get_command_names(JNIEnv *env);
void jmm_get_command_infos(JNIEnv *env, jobjectArray names, JmmCommandInfo *infos);
void jmm_get_command_parameters(JNIEnv *env, jstring name, JmmParameterInfo *infos, jint count);
jstring jmm_execute_command(JNIEnv *env, jstring line);
void jmm_set_command_notifications(JNIEnv *env, jboolean is_enabled);
#endif
