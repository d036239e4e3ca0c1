/* allocate.c: makes objects and arrays, and turns a full heap into an OutOfMemoryError. */
#include "runtime/allocate.h"
#include "base/flags.h"
#include "gc/barrier.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "object/known.h"
#include "runtime/allocation_sites.h"
#include "runtime/call.h"
#include "runtime/check.h"
#include "runtime/exception.h"
#include "runtime/stack_walk.h"
#include "threads/yield_point.h"
#include <string.h>

/* After a larger request fails there is probably room for a new error. After a smaller one, trying would only cost
 * another full collection. */
enum { SMALL_REQUEST_BYTES = 64 << 10 };

MAY_GC static NOINLINE Object *allocate_slowly(Thread *t, const Class *cls, size_t size_bytes, bool is_pretenured)
{
    Allocation allocation = heap_allocate(t, size_bytes, is_pretenured);
    if (!allocation.object)
        return nullptr;
    allocation.object->header = meta_address(cls);
    if (allocation.sampled_bytes)
        allocation_sites_note(t, allocation, size_bytes);
    return allocation.object;
}

MAY_GC static Object *allocate_or_null(Thread *t, const Class *cls, size_t size_bytes, bool is_pretenured)
{
    ASSERT_MAY_GC(t);
    Object *object = is_pretenured ? nullptr : heap_try_allocate(t, size_bytes);
    if (UNLIKELY(!object))
        return allocate_slowly(t, cls, size_bytes, is_pretenured);
    object->header = meta_address(cls);
    return object;
}

static bool runs_for_program(Thread *t)
{
    FRAMES_FOR_EACH (frame, t) {
        if (!frame.body->method->holder->is_trusted)
            return !t->is_linking;
    }
    return false;
}

/* -XX:AllocationFailureInterval. A ScheduleSeed shifts the count, so that a range of seeds tries each allocation. */
MAY_GC THROWS COLD static bool inject_failure(Thread *t)
{
    static volatile uint64_t count;
    if (!runs_for_program(t) ||
        (atomic_add_u64(&count, 1) + 1 + (uint64_t)flags.ScheduleSeed) % (uint64_t)flags.AllocationFailureInterval)
        return false;
    LINKING_SCOPE(t, true);
    exception_raise_out_of_memory(t, "Java heap space (injected by AllocationFailureInterval)");
    return true;
}

MAY_GC THROWS static Object *allocate(Thread *t, Class *cls, size_t size_bytes, bool is_pretenured)
{
    if (UNLIKELY(flags.AllocationFailureInterval) && inject_failure(t))
        return nullptr;
    Object *object = allocate_or_null(t, cls, size_bytes, is_pretenured);
    if (LIKELY(object))
        return object;
    exception_report_exhaustion(t, "Java heap space");
    if (size_bytes > SMALL_REQUEST_BYTES)
        exception_raise_out_of_memory(t, "Java heap space");
    else
        exception_raise_heap_exhausted(t);
    return nullptr;
}

MAY_GC THROWS Object *object_allocate(Thread *t, Class *cls, size_t size_bytes)
{
    return allocate(t, cls, size_bytes, false);
}

MAY_GC THROWS Object *object_new_at_site(Thread *t, Class *cls, bool is_pretenured)
{
    return allocate(t, cls, cls->instance_bytes, is_pretenured);
}

MAY_GC THROWS Object *object_new(Thread *t, Class *cls)
{
    return object_allocate(t, cls, cls->instance_bytes);
}

MAY_GC THROWS Object *object_instantiate(Thread *t, Class *cls, const char *error_class)
{
    /* Array and primitive classes count as abstract. Only the VM makes mirrors. */
    if (UNLIKELY(!cls->file || (cls->access & (ACC_ABSTRACT | ACC_INTERFACE)) || cls == known.Class)) {
        TEXT(name);
        class_print_name(&name, cls);
        if (cls == known.Class)
            error_class = strcmp(error_class, JAVA_LANG "InstantiationError") == 0 ? JAVA_LANG "IllegalAccessError"
                                                                                   : JAVA_LANG "IllegalAccessException";
        exception_raise(t, error_class, "%s", text_chars(&name));
        return nullptr;
    }
    return class_initialize(t, cls) ? object_new(t, cls) : nullptr;
}

static Object *with_length(Object *array, int32_t length)
{
    if (array)
        ((Array *)array)->length = length;
    return array;
}

MAY_GC Object *array_new_or_null(Thread *t, const Class *array_class, int32_t length)
{
    return with_length(allocate_or_null(t, array_class, array_size_bytes(array_class, length), false), length);
}

MAY_GC THROWS static bool check_not_negative(Thread *t, int32_t length)
{
    if (UNLIKELY(length < 0))
        check_raise(t, CHECK_LENGTH, length, 0);
    return length >= 0;
}

MAY_GC THROWS Object *array_new_at_site(Thread *t, Class *array_class, int32_t length, bool is_pretenured)
{
    if (!check_not_negative(t, length))
        return nullptr;
    if (UNLIKELY(length > ARRAY_MAX_LENGTH)) {
        const char *message = "Requested array size exceeds VM limit";
        exception_report_exhaustion(t, message);
        exception_raise_out_of_memory(t, message);
        return nullptr;
    }
    return with_length(allocate(t, array_class, array_size_bytes(array_class, length), is_pretenured), length);
}

MAY_GC THROWS Object *array_new(Thread *t, Class *array_class, int32_t length)
{
    return array_new_at_site(t, array_class, length, false);
}

MAY_GC THROWS Object *array_new_of(Thread *t, Class *component, int32_t length)
{
    Class *array_class = class_array_of(t, component);
    return array_class ? array_new(t, array_class, length) : nullptr;
}

MAY_GC THROWS static Object *new_rows(Thread *t, Class *array_class, const int32_t *counts, int dimensions)
{
    Object *array = array_new(t, array_class, counts[0]);
    if (!array || dimensions == 1)
        return array;
    HANDLE_SCOPE(t);
    Handle outer = handle_new(t, array);
    for (int32_t i = 0; i < counts[0]; i++) {
        Object *row = new_rows(t, array_class->component, counts + 1, dimensions - 1);
        if (!row)
            return nullptr;
        array_store_ref(handle_get(outer), i, row);
    }
    return handle_get(outer);
}

MAY_GC THROWS Object *array_new_multi(Thread *t, Class *array_class, const int32_t *counts, int dimensions)
{
    for (int i = 0; i < dimensions; i++) {
        if (!check_not_negative(t, counts[i]))
            return nullptr;
    }
    return new_rows(t, array_class, counts, dimensions);
}

MAY_GC THROWS bool object_register_finalizer(Thread *t, Handle object)
{
    Class *finalizer = known.Finalizer ?: loader_load(t, loader_boot(), SYMBOL("java/lang/ref/Finalizer"));
    if (finalizer)
        call_named(t, finalizer, SYMBOL("register"), SYMBOL("(Ljava/lang/Object;)V"), object);
    return !exception_pending(t);
}
