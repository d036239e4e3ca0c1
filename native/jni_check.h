/* jni_check.h: -Xcheck:jni. A second function table checks each call and passes it on. A misuse that the JNI
 * specification leaves undefined aborts with a message; a risky call in code outside the JDK gets a warning. */
#ifndef TENURE_NATIVE_JNI_CHECK_H
#define TENURE_NATIVE_JNI_CHECK_H
#include "native/jni_table.h"

/* Makes the table, around the plain one. */
const JniTable *jni_check_table(const JniTable *plain);

/* When a native method has returned `result`, and its thread is still SAFE. */
MAY_GC void jni_check_return(Thread *t, uint64_t result);

/* ---- For that table */

/* When a function may be called, besides at ordinary times. */
typedef enum {
    ORDINARY = 0,
    WITH_EXCEPTION = 1 << 0,
    WHEN_CRITICAL = 1 << 1,
    CHECKS_EXCEPTION = WITH_EXCEPTION | 1 << 2,
} CallTime;

/* The checks of one call. The thread is RUNNING from the first to the last. */
typedef struct {
    Thread *thread;
    const char *function;
} JniCheck;

MAY_GC JniCheck jni_check_begin(JNIEnv *env, const char *function, CallTime time);
MAY_GC void jni_check_end(JniCheck *check);
NORETURN PRINTF_LIKE(2) void jni_check_fail(const JniCheck *check, const char *format, ...);

/* The next call but a few must be one that looks for an exception. */
void jni_check_expect_exception_check(const char *function);
void jni_check_count_critical(const JniCheck *check, int change);

/* Each returns the object. The first allows null, and the others do not. */
Object *jni_check_reference(const JniCheck *check, jobject reference);
Object *jni_check_instance(const JniCheck *check, jobject reference, const Class *expected);
Class *jni_check_class(const JniCheck *check, jclass reference);

/* For jni_check_array, besides the BasicTypes. */
enum { ANY_ELEMENT = -1, ANY_PRIMITIVE = -2 };

Object *jni_check_array(const JniCheck *check, jarray reference, int element_type);
void jni_check_kind(const JniCheck *check, jobject reference, jobjectRefType kind);
void jni_check_text(const JniCheck *check, const char *chars);
void jni_check_class_name(const JniCheck *check, const char *name);

/* `target` is the class for a static member, and else the object. `stored` is NULL unless a reference is stored. */
void jni_check_field(const JniCheck *check, jobject target, jfieldID id, bool is_static, BasicType type,
                     jobject stored);

typedef enum { CHECK_INSTANCE_CALL, CHECK_STATIC_CALL, CHECK_CONSTRUCTOR_CALL } CheckedCall;

/* The arguments are in `values`, or else in `list`, which is left as it is. */
void jni_check_call(const JniCheck *check, CheckedCall call, jobject target, jmethodID id, BasicType result,
                    const jvalue *values, va_list *list);

/* ---- Copies that native code borrows. It gets a copy of the copy, between guards. */

void *jni_loan_begin(void *original, size_t size_bytes, const char *lender);

/* Returns the original, brought up to date. */
void *jni_loan_end(const JniCheck *check, const void *elements, size_t size_bytes, const char *lender, jint mode);
#endif
