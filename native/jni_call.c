/* jni_call.c: the JNI functions that call Java methods and constructors. */
#include "classfile/syntax.h"
#include "linker/initialize.h"
#include "native/jni_table.h"
#include "runtime/allocate.h"
#include "runtime/call.h"

typedef enum { CALL_VIRTUAL, CALL_NONVIRTUAL, CALL_STATIC } CallKind;

/* Where the arguments come from: `values`, unless that is NULL. */
typedef struct {
    va_list *list;
    const jvalue *values;
} Source;

static ALWAYS_INLINE Slot next_argument(Source *source, BasicType type)
{
    if (source->values)
        return jni_to_slot(type, (uint64_t)source->values++->j);
    GUARANTEE(source->list);
    switch (type) {
    case TYPE_FLOAT:
        return slot_of_float((float)va_arg(*source->list, double));
    case TYPE_DOUBLE:
        return slot_of_double(va_arg(*source->list, double));
    case TYPE_LONG:
        return slot_of_long(va_arg(*source->list, jlong));
    case TYPE_REFERENCE:
        return jni_to_slot(type, (uintptr_t)va_arg(*source->list, jobject));
    default:
        return jni_to_slot(type, (uint32_t)va_arg(*source->list, jint));
    }
}

MAY_GC THROWS static Slot call(Thread *t, CallKind kind, jobject receiver, jmethodID id, Source source)
{
    Method *method = (Method *)id;
    Slot arguments[MAX_ARGUMENT_SLOTS];
    Slot *slot = arguments;
    if (kind == CALL_STATIC) {
        if (!class_initialize(t, method->holder))
            return SLOT_VOID;
    } else {
        *slot++ = jni_to_slot(TYPE_REFERENCE, (uintptr_t)receiver);
        if (!arguments[0].ref) {
            exception_raise(t, JAVA_LANG "NullPointerException", nullptr);
            return SLOT_VOID;
        }
    }
    for (const char *parameter = method->descriptor->chars + 1; *parameter != ')';
         parameter = descriptor_skip(parameter)) {
        BasicType type = descriptor_type(parameter);
        *slot = next_argument(&source, type);
        slot += basic_type_info[type].slots;
    }
    Slot result = kind == CALL_VIRTUAL ? call_virtual(t, method, arguments) : call_exact(t, method, arguments);
    return exception_pending(t) ? SLOT_VOID : result;
}

static Slot call_for_primitive(JNIEnv *env, CallKind kind, jobject receiver, jmethodID id, Source source)
{
    ENTER_JNI(t, env);
    return call(t, kind, receiver, id, source);
}

static jobject call_for_object(JNIEnv *env, CallKind kind, jobject receiver, jmethodID id, Source source)
{
    ENTER_JNI(t, env);
    Slot result = call(t, kind, receiver, id, source);
    return ((Method *)id)->result_type == TYPE_REFERENCE ? jni_local(t, ref_decode(result.ref)) : nullptr;
}

static jobject JNICALL alloc_object(JNIEnv *env, jclass cls)
{
    ENTER_JNI(t, env);
    return jni_local(t, object_instantiate(t, jni_class(cls), JAVA_LANG "InstantiationException"));
}

static jobject call_for_new_object(JNIEnv *env, CallKind kind, jclass cls, jmethodID id, Source source)
{
    ENTER_JNI(t, env);
    jobject object = jni_local(t, object_instantiate(t, jni_class(cls), JAVA_LANG "InstantiationException"));
    if (object)
        call(t, kind, object, id, source);
    return exception_pending(t) ? nullptr : object;
}

/* The three forms of one function. `finish` is `return`, or nothing for void; `part` selects from a Slot. */
#define DEFINE_FORMS(name, Type, finish, caller, part, kind, ...)                             \
    static Type JNICALL name##V(JNIEnv *env, __VA_ARGS__, jmethodID id, va_list list)         \
    {                                                                                         \
        /* The parameter has decayed to the address of the list's one element. */             \
        finish(Type) caller(env, kind, target, id, (Source){.list = (va_list *)list}) part;   \
    }                                                                                         \
    static Type JNICALL name##A(JNIEnv *env, __VA_ARGS__, jmethodID id, const jvalue *values) \
    {                                                                                         \
        finish(Type) caller(env, kind, target, id, (Source){.values = values}) part;          \
    }                                                                                         \
    static Type JNICALL name(JNIEnv *env, __VA_ARGS__, jmethodID id, ...)                     \
    {                                                                                         \
        va_list list __attribute__((cleanup(end_list)));                                      \
        va_start(list, id);                                                                   \
        finish(Type) caller(env, kind, target, id, (Source){.list = &list}) part;             \
    }

static inline void end_list(va_list *list)
{
    va_end(*list);
}

#define DEFINE_CALLS(Name, Type, finish, caller, part)                                                      \
    DEFINE_FORMS(Call##Name##Method, Type, finish, caller, part, CALL_VIRTUAL, jobject target)              \
    DEFINE_FORMS(CallNonvirtual##Name##Method, Type, finish, caller, part, CALL_NONVIRTUAL, jobject target, \
                 jclass cls)                                                                                \
    DEFINE_FORMS(CallStatic##Name##Method, Type, finish, caller, part, CALL_STATIC, jclass target)

#define DEFINE_PRIMITIVE_CALLS(Name, Type, type, member) DEFINE_CALLS(Name, Type, return, call_for_primitive, .member)

JNI_PRIMITIVES(DEFINE_PRIMITIVE_CALLS)
DEFINE_CALLS(Object, jobject, return, call_for_object, )
DEFINE_CALLS(Void, void, , call_for_primitive, )
DEFINE_FORMS(NewObject, jobject, return, call_for_new_object, , CALL_NONVIRTUAL, jclass target)

#define INSTALL_FORMS(name)   \
    table->name = name;       \
    table->name##V = name##V; \
    table->name##A = name##A;

#define INSTALL_CALLS(Name, ...)                \
    INSTALL_FORMS(Call##Name##Method)           \
    INSTALL_FORMS(CallNonvirtual##Name##Method) \
    INSTALL_FORMS(CallStatic##Name##Method)

void jni_install_calls(JniTable *table)
{
    table->AllocObject = alloc_object;
    JNI_PRIMITIVES(INSTALL_CALLS)
    INSTALL_CALLS(Object)
    INSTALL_CALLS(Void)
    INSTALL_FORMS(NewObject)
}
