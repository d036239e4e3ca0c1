/* object.c: the natives of Object and String that neither lock nor block. */
#include "gc/barrier.h"
#include "native/array_copy.h"
#include "native/entry.h"
#include "native/intrinsic.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"

static Slot get_class(Thread *t, Arguments arguments)
{
    return (Slot){.bits = *object_class(argument_receiver(arguments))->mirror};
}

INTRINSIC(get_class_directly)
{
    return INTRINSIC_DONE(get_class(t, arguments));
}

/* The collector alone may link a Reference into its lists. */
static bool can_clone(const Class *cls)
{
    return class_is_array(cls) || (cls->is_cloneable && cls->shape < SHAPE_SOFT_REFERENCE);
}

static Object *with_contents(Object *copy, const Object *original)
{
    if (!copy)
        return nullptr;
    const Class *cls = object_class(copy);
    if (class_is_array(cls)) {
        array_copy_unchecked(original, 0, copy, 0, array_length(copy));
    } else {
        elements_move(copy + 1, original + 1, cls->instance_bytes - sizeof(Object));
        card_mark(copy);
    }
    return copy;
}

INTRINSIC(clone_in_buffer)
{
    const Object *original = argument_receiver(arguments);
    const Class *cls = object_class(original);
    if (!can_clone(cls) || cls->has_finalizer)
        return INTRINSIC_DECLINED;
    size_t size_bytes = class_is_array(cls) ? array_size_bytes(cls, array_length(original)) : cls->instance_bytes;
    Object *copy = heap_try_allocate(t, size_bytes);
    if (!copy)
        return INTRINSIC_DECLINED;
    /* It is young, so it needs no card. */
    copy->header = meta_address(cls);
    elements_move(copy + 1, original + 1, size_bytes - sizeof(Object));
    return done_object(copy);
}

MAY_GC THROWS static Slot clone_object(Thread *t, Arguments arguments)
{
    Class *cls = object_class(argument_receiver(arguments));
    if (!can_clone(cls)) {
        TEXT(name);
        class_print_name(&name, cls);
        exception_raise(t, JAVA_LANG "CloneNotSupportedException", "%s", text_chars(&name));
        return SLOT_VOID;
    }
    Object *blank =
        class_is_array(cls) ? array_new(t, cls, array_length(argument_receiver(arguments))) : object_new(t, cls);
    Handle copy = handle_new(t, with_contents(blank, argument_receiver(arguments)));
    if (blank && cls->has_finalizer)
        object_register_finalizer(t, copy);
    return slot_of_object(handle_get(copy));
}

BUILTINS("java/lang/Object", {"getClass", "()Ljava/lang/Class;", get_class, get_class_directly},
         {"clone", "()Ljava/lang/Object;", clone_object, clone_in_buffer});

MAY_GC THROWS static Slot intern(Thread *t, Arguments arguments)
{
    return slot_of_object(string_intern(t, argument_handle(arguments, 0)));
}

BUILTINS("java/lang/String", {"intern", "()Ljava/lang/String;", intern, nullptr});

JNIEXPORT jstring JNICALL JVM_InternString(JNIEnv *env, jstring string)
{
    ENTER_VM(t, env);
    return string ? jni_local(t, string_intern(t, jni_handle(string))) : nullptr;
}

static Slot is_big_endian(Thread *t, Arguments arguments)
{
    return slot_of_int(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

BUILTINS("java/lang/StringUTF16", {"isBigEndian", "()Z", is_big_endian, nullptr});
