/* jvmti_environment.h: what the parts of JVMTI share. Its functions are called by a SAFE thread, as JNI's are.
 * Environments are only ever appended to their list, so it is walked without a lock. */
#ifndef TENURE_NATIVE_JVMTI_ENVIRONMENT_H
#define TENURE_NATIVE_JVMTI_ENVIRONMENT_H
#include "linker/define.h"
#include "native/entry.h"
#include <jvmti.h>

typedef struct Environment {
    jvmtiEnv functions; /* what an agent's jvmtiEnv * points at */
    jvmtiCapabilities capabilities;
    jvmtiEventCallbacks callbacks;
    volatile uint64_t enabled_events; /* a bit for each, from JVMTI_MIN_EVENT_TYPE_VAL */
    void *storage;
    pthread_key_t thread_storage;
    char **native_prefixes; /* NULL, or ended by NULL; replaced, and never freed */
    struct Environment *next;
} Environment;

extern Environment *jvmti_environments;
extern volatile jvmtiPhase jvmti_phase;

#define ENVIRONMENTS_FOR_EACH(each) \
    for (Environment *each = atomic_load_pointer(&jvmti_environments); each; each = atomic_load_pointer(&each->next))

static inline Environment *environment_of(jvmtiEnv *env)
{
    return (Environment *)env;
}

/* The error, if any, for a function that touches the heap. */
static inline jvmtiError jvmti_check_live(void)
{
    if (jvmti_phase != JVMTI_PHASE_LIVE)
        return JVMTI_ERROR_WRONG_PHASE;
    return thread_current() ? JVMTI_ERROR_NONE : JVMTI_ERROR_UNATTACHED_THREAD;
}

#define ENTER_VM_FROM_AGENT(t) ENTER_VM(t, env_of_thread(thread_current()))

/* Gives the agent a copy to deallocate. */
jvmtiError jvmti_return_string(const char *text, char **result);

/* Passes the class's bytes through each ClassFileLoadHook, or for a retransformation through those that can. The
 * results lie in `scratch`. `redefined` may be NULL. */
MAY_GC void jvmti_transform(Thread *t, Definition *definition, const Class *redefined, bool is_retransformation,
                            Arena *scratch);

/* Each fills in its part of the table. */
void jvmti_add_event_functions(struct jvmtiInterface_1_ *table);
void jvmti_add_class_functions(struct jvmtiInterface_1_ *table);
void jvmti_add_system_functions(struct jvmtiInterface_1_ *table);
#endif
