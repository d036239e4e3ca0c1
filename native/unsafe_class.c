/* unsafe_class.c: what Unsafe tells of classes and their layout, and does with them. */
#include "base/memory.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "native/reflected.h"
#include "native/unsafe.h"
#include "object/known.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"

static Class *class_argument(Arguments arguments)
{
    return mirror_class(argument_object(arguments, 1));
}

MAY_GC THROWS static const Field *field_argument(Thread *t, Arguments arguments, bool is_static)
{
    const Field *field = reflected_field(argument_object(arguments, 1));
    if (field_is_static(field) != is_static)
        exception_raise(t, JAVA_LANG "IllegalArgumentException", nullptr);
    return field;
}

MAY_GC THROWS static Slot object_field_offset(Thread *t, Arguments arguments)
{
    return slot_of_long(field_argument(t, arguments, false)->offset);
}

MAY_GC THROWS static Slot static_field_offset(Thread *t, Arguments arguments)
{
    return slot_of_long(field_argument(t, arguments, true)->offset);
}

MAY_GC THROWS static Slot static_field_base(Thread *t, Arguments arguments)
{
    return slot_of_object(class_mirror(field_argument(t, arguments, true)->holder));
}

MAY_GC THROWS static Slot named_field_offset(Thread *t, Arguments arguments)
{
    const Class *cls = class_argument(arguments);
    AUTO_RELEASE const Symbol *name = string_to_symbol(argument_object(arguments, 2));
    for (uint32_t i = 0; i < cls->field_count; i++)
        if (cls->fields[i].info->name == name && !cls->fields[i].is_injected)
            return slot_of_long(cls->fields[i].offset);
    exception_raise(t, JAVA_LANG "InternalError", "%s", name->chars);
    return SLOT_VOID;
}

static Slot should_be_initialized(Thread *t, Arguments arguments)
{
    const Class *cls = class_argument(arguments);
    return slot_of_int(cls->file && !class_is_initialized(cls));
}

MAY_GC THROWS static Slot ensure_initialized(Thread *t, Arguments arguments)
{
    class_initialize(t, class_argument(arguments));
    return SLOT_VOID;
}

MAY_GC THROWS static Slot array_index_scale(Thread *t, Arguments arguments)
{
    const Class *cls = class_argument(arguments);
    if (!class_is_array(cls))
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "%s is not an array class", cls->name->chars);
    return slot_of_int(1 << cls->element_size_log2);
}

MAY_GC THROWS static Slot array_base_offset(Thread *t, Arguments arguments)
{
    array_index_scale(t, arguments);
    return slot_of_int(ARRAY_BASE_OFFSET);
}

MAY_GC THROWS static bool require_argument(Thread *t, Arguments arguments)
{
    if (!argument(arguments, 1).ref)
        exception_raise(t, JAVA_LANG "NullPointerException", nullptr);
    return !exception_pending(t);
}

MAY_GC THROWS static Slot allocate_instance(Thread *t, Arguments arguments)
{
    if (!require_argument(t, arguments))
        return SLOT_VOID;
    return slot_of_object(object_instantiate(t, class_argument(arguments), JAVA_LANG "InstantiationException"));
}

MAY_GC THROWS static Slot throw_exception(Thread *t, Arguments arguments)
{
    if (require_argument(t, arguments))
        exception_throw(t, argument_object(arguments, 1));
    return SLOT_VOID;
}

MAY_GC THROWS static Slot define_class(Thread *t, Arguments arguments)
{
    const Object *array = argument_object(arguments, 2);
    int32_t start = argument(arguments, 3).i;
    int32_t length = argument(arguments, 4).i;
    if (start < 0 || length > array_length(array) - start) {
        exception_raise(t, JAVA_LANG "ArrayIndexOutOfBoundsException",
                        "Array region %d..%lld out of bounds for length %d", start, (long long)start + length,
                        array_length(array));
        return SLOT_VOID;
    }
    SCRATCH_ARENA(arena);
    Bytes bytes = {arena_copy(&arena, ARRAY_ELEMENTS(array, uint8_t) + start, length), length};
    const Object *java_name = argument_object(arguments, 1);
    AUTO_RELEASE const Symbol *name = java_name ? string_to_internal_name(java_name) : nullptr;
    const Class *cls =
        loader_define(t, loader_of(argument_object(arguments, 5)), name, bytes, argument_handle(arguments, 6), nullptr);
    return slot_of_object(cls ? class_mirror(cls) : nullptr);
}

static Slot uncompressed_object(Thread *t, Arguments arguments)
{
    return slot_of_object(*(Object **)argument(arguments, 1).j);
}

#define CLASS "Ljava/lang/Class;"
#define FIELD "Ljava/lang/reflect/Field;"
#define OBJECT "Ljava/lang/Object;"

BUILTINS(UNSAFE_CLASS, {"registerNatives", "()V", builtin_do_nothing, nullptr},
         {"objectFieldOffset0", "(" FIELD ")J", object_field_offset, nullptr},
         {"objectFieldOffset1", "(" CLASS "Ljava/lang/String;)J", named_field_offset, nullptr},
         {"staticFieldOffset0", "(" FIELD ")J", static_field_offset, nullptr},
         {"staticFieldBase0", "(" FIELD ")" OBJECT, static_field_base, nullptr},
         {"shouldBeInitialized0", "(" CLASS ")Z", should_be_initialized, nullptr},
         {"ensureClassInitialized0", "(" CLASS ")V", ensure_initialized, nullptr},
         {"arrayBaseOffset0", "(" CLASS ")I", array_base_offset, nullptr},
         {"arrayIndexScale0", "(" CLASS ")I", array_index_scale, nullptr},
         {"allocateInstance", "(" CLASS ")" OBJECT, allocate_instance, nullptr},
         {"throwException", "(Ljava/lang/Throwable;)V", throw_exception, nullptr},
         {"getUncompressedObject", "(J)" OBJECT, uncompressed_object, nullptr},
         {"defineClass0", "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)" CLASS,
          define_class, nullptr});
