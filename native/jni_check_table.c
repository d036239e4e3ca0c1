/* jni_check_table.c: the function table of -Xcheck:jni, a row for each function. */
#include "native/jni_check.h"
#include "runtime/java_string.h"

static const JniTable *plain;

#define SPREAD(...) __VA_OPT__(, ) __VA_ARGS__

/* Runs `checks`, which may use `check`. */
#define CHECK(name, time, checks)                                                  \
    do {                                                                           \
        JniCheck checking = jni_check_begin(env, #name, time), *check = &checking; \
        checks;                                                                    \
        jni_check_end(check);                                                      \
    } while (0)

#define REFERENCE(reference) jni_check_reference(check, reference)
#define OBJECT(reference) jni_check_instance(check, reference, known.Object)
#define CLASS(reference) jni_check_class(check, reference)
#define STRING(reference) jni_check_instance(check, reference, known.String)
#define ARRAY(reference, element_type) jni_check_array(check, reference, element_type)
#define CHARS(chars) jni_check_text(check, chars)
#define MEMBER_ROW(X, Type, name) \
    X(Type, name, ORDINARY, (jclass c, const char *n, const char *d), (c, n, d), (CLASS(c), CHARS(n), CHARS(d)))

static void check_element(const JniCheck *check, jclass component, jobject element)
{
    const Class *cls = CLASS(component);
    if (REFERENCE(element))
        jni_check_instance(check, element, cls);
}

static void check_throwable_class(const JniCheck *check, jclass cls)
{
    if (!class_is_subtype(CLASS(cls), known.Throwable))
        jni_check_fail(check, "the class is no Throwable");
}

/* clang-format off */
/*    result  name  when it may be called  parameters  arguments  checks */
#define FUNCTIONS(X) \
    X(jclass, DefineClass, ORDINARY, (const char *n, jobject l, const jbyte *b, jsize s), (n, l, b, s), \
      (jni_check_class_name(check, n), REFERENCE(l) && jni_check_instance(check, l, known.ClassLoader))) \
    X(jclass, FindClass, ORDINARY, (const char *n), (n), jni_check_class_name(check, n)) \
    X(jmethodID, FromReflectedMethod, ORDINARY, (jobject m), (m), OBJECT(m)) \
    X(jfieldID, FromReflectedField, ORDINARY, (jobject f), (f), jni_check_instance(check, f, known.Field ?: known.Object)) \
    X(jobject, ToReflectedMethod, ORDINARY, (jclass c, jmethodID m, jboolean s), (c, m, s), CLASS(c)) \
    X(jobject, ToReflectedField, ORDINARY, (jclass c, jfieldID f, jboolean s), (c, f, s), CLASS(c)) \
    X(jclass, GetSuperclass, ORDINARY, (jclass c), (c), CLASS(c)) \
    X(jboolean, IsAssignableFrom, ORDINARY, (jclass c, jclass super), (c, super), (CLASS(c), CLASS(super))) \
    X(jobject, GetModule, ORDINARY, (jclass c), (c), REFERENCE(c)) \
    X(jint, Throw, ORDINARY, (jthrowable e), (e), jni_check_instance(check, e, known.Throwable)) \
    X(jint, ThrowNew, ORDINARY, (jclass c, const char *m), (c, m), check_throwable_class(check, c)) \
    X(jthrowable, ExceptionOccurred, CHECKS_EXCEPTION, (), (), 0) \
    X(jboolean, ExceptionCheck, CHECKS_EXCEPTION, (), (), 0) \
    X(void, ExceptionDescribe, CHECKS_EXCEPTION, (), (), 0) \
    X(void, ExceptionClear, CHECKS_EXCEPTION, (), (), 0) \
    X(jint, PushLocalFrame, WITH_EXCEPTION, (jint n), (n), 0) \
    X(jobject, PopLocalFrame, WITH_EXCEPTION, (jobject o), (o), REFERENCE(o)) \
    X(jint, EnsureLocalCapacity, ORDINARY, (jint n), (n), 0) \
    X(jobject, NewLocalRef, ORDINARY, (jobject o), (o), REFERENCE(o)) \
    X(jobject, NewGlobalRef, ORDINARY, (jobject o), (o), REFERENCE(o)) \
    X(jweak, NewWeakGlobalRef, ORDINARY, (jobject o), (o), REFERENCE(o)) \
    X(void, DeleteLocalRef, WITH_EXCEPTION, (jobject o), (o), jni_check_kind(check, o, JNILocalRefType)) \
    X(void, DeleteGlobalRef, WITH_EXCEPTION, (jobject o), (o), jni_check_kind(check, o, JNIGlobalRefType)) \
    X(void, DeleteWeakGlobalRef, WITH_EXCEPTION, (jweak o), (o), jni_check_kind(check, o, JNIWeakGlobalRefType)) \
    X(jobjectRefType, GetObjectRefType, ORDINARY, (jobject o), (o), REFERENCE(o)) \
    X(jboolean, IsSameObject, WITH_EXCEPTION, (jobject a, jobject b), (a, b), (REFERENCE(a), REFERENCE(b))) \
    X(jobject, AllocObject, ORDINARY, (jclass c), (c), CLASS(c)) \
    X(jclass, GetObjectClass, ORDINARY, (jobject o), (o), OBJECT(o)) \
    X(jboolean, IsInstanceOf, ORDINARY, (jobject o, jclass c), (o, c), (REFERENCE(o), CLASS(c))) \
    MEMBER_ROW(X, jmethodID, GetMethodID) MEMBER_ROW(X, jmethodID, GetStaticMethodID) \
    MEMBER_ROW(X, jfieldID, GetFieldID) MEMBER_ROW(X, jfieldID, GetStaticFieldID) \
    X(jstring, NewString, ORDINARY, (const jchar *u, jsize n), (u, n), 0) \
    X(jstring, NewStringUTF, ORDINARY, (const char *s), (s), CHARS(s)) \
    X(jsize, GetStringLength, ORDINARY, (jstring s), (s), STRING(s)) \
    X(jsize, GetStringUTFLength, ORDINARY, (jstring s), (s), STRING(s)) \
    X(void, GetStringRegion, ORDINARY, (jstring s, jsize i, jsize n, jchar *b), (s, i, n, b), STRING(s)) \
    X(void, GetStringUTFRegion, ORDINARY, (jstring s, jsize i, jsize n, char *b), (s, i, n, b), STRING(s)) \
    X(const jchar *, GetStringCritical, WHEN_CRITICAL, (jstring s, jboolean *c), (s, c), \
      (STRING(s), jni_check_count_critical(check, 1))) \
    X(void, ReleaseStringCritical, WHEN_CRITICAL | WITH_EXCEPTION, (jstring s, const jchar *u), (s, u), \
      (STRING(s), jni_check_count_critical(check, -1))) \
    X(jsize, GetArrayLength, ORDINARY, (jarray a), (a), ARRAY(a, ANY_ELEMENT)) \
    X(jobjectArray, NewObjectArray, ORDINARY, (jsize n, jclass c, jobject o), (n, c, o), check_element(check, c, o)) \
    X(jobject, GetObjectArrayElement, ORDINARY, (jarray a, jsize i), (a, i), ARRAY(a, TYPE_REFERENCE)) \
    X(void, SetObjectArrayElement, ORDINARY, (jarray a, jsize i, jobject o), (a, i, o), \
      (ARRAY(a, TYPE_REFERENCE), REFERENCE(o))) \
    X(void *, GetPrimitiveArrayCritical, WHEN_CRITICAL, (jarray a, jboolean *c), (a, c), \
      (ARRAY(a, ANY_PRIMITIVE), jni_check_count_critical(check, 1))) \
    X(void, ReleasePrimitiveArrayCritical, WHEN_CRITICAL | WITH_EXCEPTION, (jarray a, void *e, jint m), (a, e, m), \
      (ARRAY(a, ANY_PRIMITIVE), jni_check_count_critical(check, -1))) \
    X(jint, RegisterNatives, ORDINARY, (jclass c, const JNINativeMethod *m, jint n), (c, m, n), CLASS(c)) \
    X(jint, UnregisterNatives, ORDINARY, (jclass c), (c), CLASS(c)) \
    X(jint, MonitorEnter, ORDINARY, (jobject o), (o), REFERENCE(o)) \
    X(jint, MonitorExit, WITH_EXCEPTION, (jobject o), (o), REFERENCE(o)) \
    X(jobject, NewDirectByteBuffer, ORDINARY, (void *a, jlong n), (a, n), 0) \
    X(void *, GetDirectBufferAddress, ORDINARY, (jobject b), (b), REFERENCE(b)) \
    X(jlong, GetDirectBufferCapacity, ORDINARY, (jobject b), (b), REFERENCE(b))

#define FIELD_FUNCTIONS(X, Static, is_static, Name, Type, type, stored) \
    X(Type, Get##Static##Name##Field, ORDINARY, (jobject o, jfieldID f), (o, f), \
      jni_check_field(check, o, f, is_static, type, nullptr)) \
    X(void, Set##Static##Name##Field, ORDINARY, (jobject o, jfieldID f, Type value), (o, f, value), \
      jni_check_field(check, o, f, is_static, type, stored))

#define OBJECT_FUNCTIONS(X) \
    FIELD_FUNCTIONS(X, , false, Object, jobject, TYPE_REFERENCE, value) \
    FIELD_FUNCTIONS(X, Static, true, Object, jobject, TYPE_REFERENCE, value)

#define PRIMITIVE_FUNCTIONS(X, Name, Type, type) \
    FIELD_FUNCTIONS(X, , false, Name, Type, type, nullptr) FIELD_FUNCTIONS(X, Static, true, Name, Type, type, nullptr) \
    X(jarray, New##Name##Array, ORDINARY, (jsize n), (n), 0) \
    X(void, Get##Name##ArrayRegion, ORDINARY, (jarray a, jsize i, jsize n, Type *b), (a, i, n, b), ARRAY(a, type)) \
    X(void, Set##Name##ArrayRegion, ORDINARY, (jarray a, jsize i, jsize n, const Type *b), (a, i, n, b), ARRAY(a, type))
/* clang-format on */

#define DEFINE(Type, name, time, parameters, arguments, checks) \
    static Type JNICALL name(JNIEnv *env SPREAD parameters)     \
    {                                                           \
        CHECK(name, time, (void)(checks));                      \
        return plain->name(env SPREAD arguments);               \
    }

FUNCTIONS(DEFINE)
OBJECT_FUNCTIONS(DEFINE)

/* ---- Loans. `measure` checks `object` and gives the size of the copy. */

#define DEFINE_LOAN(Pointer, get, release, measure, mode_parameter, mode_argument, mode)               \
    static Pointer JNICALL get(JNIEnv *env, jobject object, jboolean *is_copy)                         \
    {                                                                                                  \
        size_t size_bytes;                                                                             \
        CHECK(get, ORDINARY, size_bytes = measure);                                                    \
        return jni_loan_begin((void *)plain->get(env, object, is_copy), size_bytes, #get);             \
    }                                                                                                  \
    static void JNICALL release(JNIEnv *env, jobject object, Pointer elements SPREAD mode_parameter)   \
    {                                                                                                  \
        CHECK(release, WITH_EXCEPTION, elements = jni_loan_end(check, elements, measure, #get, mode)); \
        plain->release(env, object, elements SPREAD mode_argument);                                    \
    }

static size_t utf_bytes(const Object *string)
{
    return string_utf8_bytes(string, 0, string_length(string)) + 1;
}

DEFINE_LOAN(const char *, GetStringUTFChars, ReleaseStringUTFChars, utf_bytes(STRING(object)), (), (), 0)
DEFINE_LOAN(const jchar *, GetStringChars, ReleaseStringChars,
            (string_length(STRING(object)) + (size_t)1) * sizeof(jchar), (), (), 0)

/* ---- Calls. The parameters end in `target`, or in that and a class. */

static void note_call(const char *const *function)
{
    jni_check_expect_exception_check(*function);
}

static void end_list(va_list *list)
{
    va_end(*list);
}

/* A constructor's failure shows in its result. */
#define CHECK_CALL(name, call, type, values, list)                                      \
    CHECK(name, ORDINARY, jni_check_call(check, call, target, id, type, values, list)); \
    const char *called __attribute__((cleanup(note_call), unused)) = (call) == CHECK_CONSTRUCTOR_CALL ? nullptr : #name

#define DEFINE_FORMS(name, Type, type, call, parameters, arguments)                                \
    static Type JNICALL name##A(JNIEnv *env SPREAD parameters, jmethodID id, const jvalue *values) \
    {                                                                                              \
        CHECK_CALL(name##A, call, type, values, nullptr);                                          \
        return plain->name##A(env SPREAD arguments, id, values);                                   \
    }                                                                                              \
    static Type JNICALL name##V(JNIEnv *env SPREAD parameters, jmethodID id, va_list list)         \
    {                                                                                              \
        CHECK_CALL(name, call, type, nullptr, (va_list *)list);                                    \
        return plain->name##V(env SPREAD arguments, id, list);                                     \
    }                                                                                              \
    static Type JNICALL name(JNIEnv *env SPREAD parameters, jmethodID id, ...)                     \
    {                                                                                              \
        va_list list __attribute__((cleanup(end_list)));                                           \
        va_start(list, id);                                                                        \
        return name##V(env SPREAD arguments, id, list);                                            \
    }

#define CALLS(X, Name, Type, type)                                                                                \
    X(Call##Name##Method, Type, type, CHECK_INSTANCE_CALL, (jobject target), (target))                            \
    X(CallNonvirtual##Name##Method, Type, type, CHECK_INSTANCE_CALL, (jobject target, jclass cls), (target, cls)) \
    X(CallStatic##Name##Method, Type, type, CHECK_STATIC_CALL, (jclass target), (target))

#define OTHER_CALLS(X)                        \
    CALLS(X, Object, jobject, TYPE_REFERENCE) \
    CALLS(X, Void, void, TYPE_VOID)           \
    X(NewObject, jobject, TYPE_VOID, CHECK_CONSTRUCTOR_CALL, (jclass target), (target))

#define DEFINE_FOR_PRIMITIVE(Name, Type, type, member)                          \
    PRIMITIVE_FUNCTIONS(DEFINE, Name, Type, type)                               \
    CALLS(DEFINE_FORMS, Name, Type, type)                                       \
    DEFINE_LOAN(Type *, Get##Name##ArrayElements, Release##Name##ArrayElements, \
                (size_t)array_length(ARRAY(object, type)) * sizeof(Type), (jint mode), (mode), mode)

OTHER_CALLS(DEFINE_FORMS)
JNI_PRIMITIVES(DEFINE_FOR_PRIMITIVE)

#define INSTALL(Type, name, ...) table.name = name;
#define INSTALL_FORMS(name, ...) INSTALL(, name) INSTALL(, name##A) INSTALL(, name##V)
#define INSTALL_FOR_PRIMITIVE(Name, Type, type, member) \
    PRIMITIVE_FUNCTIONS(INSTALL, Name, Type, type)      \
    CALLS(INSTALL_FORMS, Name, Type, type) INSTALL(, Get##Name##ArrayElements) INSTALL(, Release##Name##ArrayElements)

const JniTable *jni_check_table(const JniTable *plain_table)
{
    static JniTable table;
    plain = plain_table;
    table = *plain; /* GetVersion, GetJavaVM and FatalError need no checks */
    FUNCTIONS(INSTALL)
    OBJECT_FUNCTIONS(INSTALL)
    OTHER_CALLS(INSTALL_FORMS)
    JNI_PRIMITIVES(INSTALL_FOR_PRIMITIVE)
    table.GetStringUTFChars = GetStringUTFChars;
    table.ReleaseStringUTFChars = ReleaseStringUTFChars;
    table.GetStringChars = GetStringChars;
    table.ReleaseStringChars = ReleaseStringChars;
    return &table;
}
