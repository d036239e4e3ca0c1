/* jni_check.c: the checks of -Xcheck:jni (JNI specification, chapters 2 and 4). */
#include "native/jni_check.h"
#include "classfile/syntax.h"
#include "interp/frame.h"
#include "linker/describe.h"
#include "linker/loader.h"
#include "runtime/backtrace.h"
#include <stdio.h>
#include <stdlib.h>

static thread_local int critical_depth,
    abandoned_sections; /* the latter were left open by native methods that returned */
static thread_local const char *unchecked_function;

static void report(const JniCheck *check, const char *heading, const char *message)
{
    TEXT(text);
    text_printf(&text, "%s in native method: %s: %s\n", heading, check->function, message);
    if (check->thread) {
        FRAMES_FOR_EACH (frame, check->thread) {
            text_append(&text, "\tat ");
            backtrace_print_frame(&text, (BacktraceFrame){meta_address(frame.body), frame.pc});
            text_append(&text, "\n");
        }
    }
    fputs(text.chars, stderr);
}

NORETURN void jni_check_fail(const JniCheck *check, const char *format, ...)
{
    TEXT(message);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    report(check, "FATAL ERROR", message.chars);
    abort(); /* the crash report adds the native stack */
}

static void warn(const JniCheck *check, const char *message)
{
    const MethodBody *caller = frame_first(check->thread).body;
    if (!caller || !caller->method->holder->is_trusted)
        report(check, "WARNING", message);
}

MAY_GC JniCheck jni_check_begin(JNIEnv *env, const char *function, CallTime time)
{
    JniCheck check = {thread_current(), function};
    if (!check.thread)
        jni_check_fail(&check, "the calling thread is not attached to the VM");
    thread_leave_safe(check.thread);
    if (env != env_of_thread(check.thread))
        jni_check_fail(&check, "the JNIEnv is another thread's");
    if (critical_depth && !(time & WHEN_CRITICAL))
        warn(&check, "called inside a critical section");
    if (!(time & WITH_EXCEPTION) && exception_pending(check.thread)) {
        warn(&check, "called with an exception pending");
    } else if (!(time & WITH_EXCEPTION) && unchecked_function) {
        TEXT(message);
        text_printf(&message, "called without checking for an exception from %s", unchecked_function);
        warn(&check, message.chars);
    }
    if (!(time & WITH_EXCEPTION) || time == CHECKS_EXCEPTION)
        unchecked_function = nullptr;
    return check;
}

MAY_GC void jni_check_end(JniCheck *check)
{
    thread_enter_safe(check->thread);
}

void jni_check_expect_exception_check(const char *function)
{
    unchecked_function = function;
}

void jni_check_count_critical(const JniCheck *check, int change)
{
    *(critical_depth + change < 0 ? &abandoned_sections : &critical_depth) += change;
    if (abandoned_sections < 0)
        jni_check_fail(check, "this thread is in no critical section");
}

/* ---- References */

/* An argument of a native method that is still running, or the class of a static one. */
static bool is_argument(Thread *t, const Ref *place)
{
    FRAMES_FOR_EACH (frame, t) {
        const Method *method = frame.body->method;
        if (frame.body->bytecode || frame.scope)
            continue;
        if (place == method->holder->mirror ||
            ((Slot *)place > frame_slot(frame.at.frame, method->argument_slots) && (Frame *)place < frame.at.frame))
            return true;
    }
    return false;
}

static jobjectRefType kind_of(const JniCheck *check, jobject reference)
{
    Handle handle = jni_handle(reference);
    bool is_aligned = (uintptr_t)reference % sizeof(Ref) == 0;
    if (is_aligned && global_handle_is(GLOBAL_WEAK, handle))
        return JNIWeakGlobalRefType;
    bool is_local =
        handle_area_contains(&check->thread->mutator.handles, handle) || is_argument(check->thread, handle.place);
    if (!is_aligned || (!is_local && !global_handle_is(GLOBAL_STRONG, handle)))
        jni_check_fail(check,
                       "%p is no reference; or it is a local one of another thread, or of a call that has returned",
                       (void *)reference);
    if (!*handle.place)
        jni_check_fail(check, "the %s reference %p has been deleted", is_local ? "local" : "global", (void *)reference);
    return is_local ? JNILocalRefType : JNIGlobalRefType;
}

Object *jni_check_reference(const JniCheck *check, jobject reference)
{
    if (reference)
        kind_of(check, reference);
    return jni_object(reference);
}

void jni_check_kind(const JniCheck *check, jobject reference, jobjectRefType kind)
{
    static const char *const names[] = {
        [JNILocalRefType] = "local", [JNIGlobalRefType] = "global", [JNIWeakGlobalRefType] = "weak global"};
    jobjectRefType found = reference ? kind_of(check, reference) : kind;
    if (found != kind)
        jni_check_fail(check, "the reference is a %s one, not a %s one", names[found], names[kind]);
}

static void check_subtype(const JniCheck *check, const Class *cls, const Class *expected)
{
    SCRATCH_ARENA(words);
    if (!class_is_subtype(cls, expected))
        jni_check_fail(check, "a %s is given where a %s is needed", describe_class(&words, cls),
                       describe_class(&words, expected));
}

Object *jni_check_instance(const JniCheck *check, jobject reference, const Class *expected)
{
    Object *object = jni_check_reference(check, reference);
    SCRATCH_ARENA(words);
    if (!object)
        jni_check_fail(check, "null is given where a %s is needed", describe_class(&words, expected));
    check_subtype(check, object_class(object), expected);
    return object;
}

Class *jni_check_class(const JniCheck *check, jclass reference)
{
    return mirror_class(jni_check_instance(check, reference, known.Class));
}

Object *jni_check_array(const JniCheck *check, jarray reference, int element_type)
{
    if (element_type >= 0)
        return jni_check_instance(check, reference, known.array_of[element_type]);
    Object *array = jni_check_instance(check, reference, known.Object);
    const Class *cls = object_class(array);
    SCRATCH_ARENA(words);
    if (!class_is_array(cls) || (element_type == ANY_PRIMITIVE && cls->shape != SHAPE_PRIMITIVE_ARRAY))
        jni_check_fail(check, "a %s is given where an array%s is needed", describe_class(&words, cls),
                       element_type == ANY_PRIMITIVE ? " of primitives" : "");
    return array;
}

/* A class that `user`'s loader has not been asked for yet cannot be checked without loading it. */
static void check_value(const JniCheck *check, jobject reference, const Class *user, const char *descriptor)
{
    const Object *object = jni_check_reference(check, reference);
    if (object && *descriptor == '[')
        jni_check_array(check, reference, descriptor_type(descriptor + 1));
    if (!object || *descriptor == '[')
        return;
    TEXT(name);
    text_append_bytes(&name, descriptor + 1, (size_t)(descriptor_skip(descriptor) - descriptor) - 2);
    const Symbol *symbol = symbol_intern(name.chars);
    const Class *expected = loader_find(has_prefix(name.chars, "java/") ? loader_boot() : user->loader, symbol);
    if (expected)
        check_subtype(check, object_class(object), expected);
}

/* ---- Names and members */

void jni_check_text(const JniCheck *check, const char *chars)
{
    if (chars && !syntax_is_utf8((const uint8_t *)chars, strlen(chars), true))
        jni_check_fail(check, "the string is not in modified UTF-8");
}

void jni_check_class_name(const JniCheck *check, const char *name)
{
    jni_check_text(check, name);
    if (name && (strchr(name, '.') || (*name == 'L' && strchr(name, ';'))))
        warn(check, "write a class's name as in java/lang/String");
}

/* Members lie in metadata, below 2 GB. */
static void check_id(const JniCheck *check, const void *id, const char *kind)
{
    if (!id || (uintptr_t)id > INT32_MAX || (uintptr_t)id % sizeof(void *))
        jni_check_fail(check, "%p is no %s ID", id, kind);
}

static void check_use(const JniCheck *check, const Class *holder, const Symbol *name, bool is_static,
                      bool is_used_as_static, BasicType type, BasicType used_type)
{
    SCRATCH_ARENA(words);
    if (is_static != is_used_as_static)
        jni_check_fail(check, "%s.%s is %sstatic", describe_class(&words, holder), name->chars,
                       is_static ? "" : "not ");
    if (type != used_type)
        jni_check_fail(check, "%s.%s has another type than this function", describe_class(&words, holder), name->chars);
}

void jni_check_field(const JniCheck *check, jobject target, jfieldID id, bool is_static, BasicType type, jobject stored)
{
    check_id(check, id, "field");
    const Field *field = (const Field *)id;
    if (field < field->holder->fields || field >= field->holder->fields + field->holder->field_count)
        check_id(check, nullptr, "field");
    check_use(check, field->holder, field->info->name, field_is_static(field), is_static, field->type, type);
    if (is_static)
        check_subtype(check, jni_check_class(check, target), field->holder);
    else
        jni_check_instance(check, target, field->holder);
    check_value(check, stored, field->holder, field->info->descriptor->chars);
}

static jobject next_listed_reference(va_list *list, BasicType type)
{
    if (type == TYPE_FLOAT || type == TYPE_DOUBLE) {
        va_arg(*list, double);
        return nullptr;
    }
    return va_arg(*list, jobject); /* every other argument takes one integer word */
}

static void check_arguments(const JniCheck *check, const Method *method, const jvalue *values, va_list *list)
{
    for (const char *parameter = method->descriptor->chars + 1; *parameter != ')';
         parameter = descriptor_skip(parameter)) {
        BasicType type = descriptor_type(parameter);
        if (!values && !list)
            jni_check_fail(check, "the array of arguments is NULL");
        jobject reference = list ? next_listed_reference(list, type) : values++->l;
        if (type == TYPE_REFERENCE)
            check_value(check, reference, method->holder, parameter);
    }
}

void jni_check_call(const JniCheck *check, CheckedCall call, jobject target, jmethodID id, BasicType result,
                    const jvalue *values, va_list *list)
{
    check_id(check, id, "method");
    const Method *method = (const Method *)id;
    if (method < method->holder->methods || method >= method->holder->methods + method->holder->method_count)
        check_id(check, nullptr, "method");
    /* A result may be ignored. */
    check_use(check, method->holder, method->name, method_is_static(method), call == CHECK_STATIC_CALL,
              method->result_type, result == TYPE_VOID ? method->result_type : result);
    if (call == CHECK_CONSTRUCTOR_CALL && method->name != SYMBOL("<init>"))
        jni_check_fail(check, "%s is no constructor", method->name->chars);
    if (call == CHECK_INSTANCE_CALL && !jni_check_reference(check, target))
        warn(check, "the receiver is null"); /* the call throws */
    else if (call == CHECK_INSTANCE_CALL)
        jni_check_instance(check, target, method->holder);
    else
        check_subtype(check, jni_check_class(check, target), method->holder);
    if (!list) {
        check_arguments(check, method, values, nullptr);
        return;
    }
    va_list copy;
    va_copy(copy, *list);
    check_arguments(check, method, nullptr, &copy);
    va_end(copy);
}

MAY_GC void jni_check_return(Thread *t, uint64_t result)
{
    JniCheck check = jni_check_begin(env_of_thread(t), "return", WHEN_CRITICAL | WITH_EXCEPTION);
    const Method *method = frame_first(t).body->method;
    if (critical_depth)
        warn(&check, "a critical section is still open");
    abandoned_sections += critical_depth;
    critical_depth = 0;
    unchecked_function = nullptr;
    if (method->result_type == TYPE_REFERENCE && !exception_pending(t))
        check_value(&check, (jobject)result, method->holder, descriptor_result(method->descriptor->chars));
    jni_check_end(&check);
}
