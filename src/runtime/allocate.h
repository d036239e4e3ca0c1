/* allocate.h: makes objects and arrays. NULL leaves an OutOfMemoryError or NegativeArraySizeException pending. */
#ifndef TENURE_RUNTIME_ALLOCATE_H
#define TENURE_RUNTIME_ALLOCATE_H
#include "gc/heap.h"
#include "object/class.h"
#include "object/handle.h"

/* Zeroed memory with the header set. For what has a size of its own, such as a mirror. */
MAY_GC THROWS Object *object_allocate(Thread *t, Class *cls, size_t size_bytes);

/* Runs no constructor, checks nothing and initialises no class. */
MAY_GC THROWS Object *object_new(Thread *t, Class *cls);

/* What `new`, JNI and reflection do: `error_class` is thrown for an abstract class; then the class is initialised. */
MAY_GC THROWS Object *object_instantiate(Thread *t, Class *cls, const char *error_class);

MAY_GC THROWS Object *array_new(Thread *t, Class *array_class, int32_t length);
MAY_GC THROWS Object *array_new_of(Thread *t, Class *component, int32_t length);

/* For the bytecodes whose fast path has found no room. */
MAY_GC THROWS Object *object_new_at_site(Thread *t, Class *cls, bool is_pretenured);
MAY_GC THROWS Object *array_new_at_site(Thread *t, Class *array_class, int32_t length, bool is_pretenured);

/* JVMS 6.5 multianewarray, with its check of every count. */
MAY_GC THROWS Object *array_new_multi(Thread *t, Class *array_class, const int32_t *counts, int dimensions);

/* These two allocate only from the thread's buffer. NULL, with nothing pending, if it has no room. */
static inline Object *object_try_new(Thread *t, const Class *cls)
{
    Object *object = heap_try_allocate(t, cls->instance_bytes);
    if (object)
        object->header = meta_address(cls);
    return object;
}

/* `length` is not negative. */
static inline Object *array_try_new(Thread *t, const Class *array_class, int32_t length)
{
    Array *array = (Array *)heap_try_allocate(t, array_size_bytes(array_class, length));
    if (!array)
        return nullptr;
    array->object.header = meta_address(array_class);
    array->length = length;
    return &array->object;
}

/* Returns `second`, of two such allocations in a row. If that is NULL, it takes `first` back: the buffer may end at a
 * sample, which Java code must then meet in its own second allocation, and not in its first. */
static inline Object *object_try_both(Thread *t, Object *first, Object *second)
{
    if (UNLIKELY(!second)) {
        AllocationBuffer *buffer = &thread_mutator(t)->buffer;
        buffer->top = __builtin_memset(first, 0, (size_t)(buffer->top - (char *)first));
    }
    return second;
}

/* Like array_new with a valid length, but NULL leaves nothing pending. */
MAY_GC Object *array_new_or_null(Thread *t, const Class *array_class, int32_t length);

/* Calls Finalizer.register. */
MAY_GC THROWS bool object_register_finalizer(Thread *t, Handle object);
#endif
