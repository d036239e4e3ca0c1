/* steps_memory.h: fields, arrays, allocation and type tests. Heap accesses are volatile, so that fusing two steps
 * neither reorders nor merges them. */
#ifndef TENURE_INTERP_STEPS_MEMORY_H
#define TENURE_INTERP_STEPS_MEMORY_H
#include "gc/barrier.h"
#include "gc/heap.h"
#include "interp/steps.h"
#include "object/known.h"

#define HEAP_CELL(Type, ref, offset) (*(volatile Type *)(heap + (offset) + ((size_t)(ref) << REF_SHIFT)))

#define LINK_STEP(name)      \
    STEP(LINK_##name)        \
    {                        \
        leave_to(slow_link); \
    }

LINK_STEP(GET_FIELD)
LINK_STEP(GET_STATIC)
LINK_STEP(PUT_FIELD)
LINK_STEP(PUT_STATIC)
LINK_STEP(CONSTANT)
LINK_STEP(NEW)
LINK_STEP(NEW_ARRAY)
LINK_STEP(CALL)

static ALWAYS_INLINE Ref root_at(MetaAddress root)
{
    return *(const Ref *)meta_pointer(root);
}

STEP(LOAD_ROOT)
{
    produce((Slot){.bits = root_at(WORD(2))}, next, length);
}

#define GET_STEPS(T, Type, make)                                                 \
    STEP(GET_FIELD_##T)                                                          \
    {                                                                            \
        Ref object = OPERAND(2).ref;                                             \
        if (UNLIKELY(!object))                                                   \
            leave_to(slow_null_pointer);                                         \
        else                                                                     \
            produce(make(HEAP_CELL(Type, object, WORD(3))), next, length);       \
    }                                                                            \
    STEP(GET_STATIC_##T)                                                         \
    {                                                                            \
        produce(make(HEAP_CELL(Type, root_at(WORD(4)), WORD(2))), next, length); \
    }

GET_STEPS(I8, int8_t, slot_of_int)
GET_STEPS(U16, uint16_t, slot_of_int)
GET_STEPS(I16, int16_t, slot_of_int)
GET_STEPS(32, int32_t, slot_of_int)
GET_STEPS(64, int64_t, slot_of_long)

static ALWAYS_INLINE void finish_put(Ref object, bool is_reference, bool is_volatile, Handler *next, int length)
{
    if (is_reference)
        *card_at(heap, (size_t)object << REF_SHIFT) = CARD_DIRTY;
    if (is_volatile)
        atomic_add_u32(&frame->entry, 0); /* atomic_fence, with no local of its own */
    advance(next, length);
}

#define PUT_STEP_PAIR(kind, Type, value, is_reference, is_volatile)      \
    STEP(PUT_FIELD_##kind)                                               \
    {                                                                    \
        Ref object = OPERAND(2).ref;                                     \
        if (UNLIKELY(!object)) {                                         \
            leave_to(slow_null_pointer);                                 \
        } else {                                                         \
            HEAP_CELL(Type, object, WORD(3)) = value;                    \
            finish_put(object, is_reference, is_volatile, next, length); \
        }                                                                \
    }                                                                    \
    STEP(PUT_STATIC_##kind)                                              \
    {                                                                    \
        Ref mirror = root_at(WORD(4));                                   \
        HEAP_CELL(Type, mirror, WORD(2)) = value;                        \
        finish_put(mirror, is_reference, is_volatile, next, length);     \
    }

#define PUT_STEPS(T, Type, value, is_reference) \
    PUT_STEP_PAIR(T, Type, value, is_reference, false) PUT_STEP_PAIR(VOLATILE_##T, Type, value, is_reference, true)

PUT_STEPS(BOOLEAN, uint8_t, OPERAND(1).i & 1, false)
PUT_STEPS(8, uint8_t, OPERAND(1).i, false)
PUT_STEPS(16, uint16_t, OPERAND(1).i, false)
PUT_STEPS(32, int32_t, OPERAND(1).i, false)
PUT_STEPS(64, int64_t, OPERAND(1).j, false)
PUT_STEPS(REF, Ref, OPERAND(1).ref, true)

STEP(ARRAY_LENGTH)
{
    Ref array = OPERAND(2).ref;
    if (UNLIKELY(!array))
        return leave_to(slow_null_pointer);
    produce(slot_of_int(array_length(object_at(array))), next, length);
}

static ALWAYS_INLINE bool is_accessible(Ref array, uint32_t index)
{
    return LIKELY(array) && LIKELY(index < (uint32_t)array_length(object_at(array)));
}

static NOINLINE void refuse_access(Ref array)
{
    leave_to(array ? slow_array_index : slow_null_pointer);
}

#define ELEMENT(Type, array, index) (ARRAY_ELEMENTS(object_at(array), volatile Type)[index])

#define LOAD_STEP(T, Type, make)                                      \
    STEP(LOAD_##T)                                                    \
    {                                                                 \
        Ref array = OPERAND(2).ref;                                   \
        uint32_t index = OPERAND(3).i;                                \
        if (!is_accessible(array, index))                             \
            refuse_access(array);                                     \
        else                                                          \
            produce(make(ELEMENT(Type, array, index)), next, length); \
    }

#define STORE_STEP(T, Type, value)               \
    STEP(STORE_##T)                              \
    {                                            \
        Ref array = OPERAND(1).ref;              \
        uint32_t index = OPERAND(2).i;           \
        if (!is_accessible(array, index)) {      \
            refuse_access(array);                \
        } else {                                 \
            ELEMENT(Type, array, index) = value; \
            advance(next, length);               \
        }                                        \
    }

LOAD_STEP(I32, int32_t, slot_of_int)
LOAD_STEP(I64, int64_t, slot_of_long)
LOAD_STEP(F32, int32_t, slot_of_int)
LOAD_STEP(F64, int64_t, slot_of_long)
LOAD_STEP(REF, int32_t, slot_of_int)
LOAD_STEP(I8, int8_t, slot_of_int)
LOAD_STEP(U16, uint16_t, slot_of_int)
LOAD_STEP(I16, int16_t, slot_of_int)

STORE_STEP(I32, int32_t, OPERAND(3).i)
STORE_STEP(I64, int64_t, OPERAND(3).j)
STORE_STEP(F32, int32_t, OPERAND(3).i)
STORE_STEP(F64, int64_t, OPERAND(3).j)
STORE_STEP(I8, uint8_t, OPERAND(3).i &(class_at(array) == known.array_of[TYPE_BOOLEAN] ? 1 : UINT8_MAX))
STORE_STEP(U16, uint16_t, OPERAND(3).i)
STORE_STEP(I16, uint16_t, OPERAND(3).i)

STEP(STORE_REF)
{
    Ref array = OPERAND(1).ref;
    uint32_t index = OPERAND(2).i;
    Ref value = OPERAND(3).ref;
    if (!is_accessible(array, index))
        return refuse_access(array);
    const Class *array_class = class_at(array);
    if (array_class != known.array_of[TYPE_REFERENCE] && value &&
        UNLIKELY(!class_is_subtype(class_at(value), array_class->component)))
        return leave_to(slow_array_store);
    ELEMENT(Ref, array, index) = value;
    *card_at(heap, ((size_t)array << REF_SHIFT) + ARRAY_BASE_OFFSET + index * sizeof(Ref)) = CARD_DIRTY;
    advance(next, length);
}

static ALWAYS_INLINE Slot new_object_slot(const Object *object)
{
    atomic_order();
    return (Slot){.bits = (size_t)((const char *)object - heap) >> REF_SHIFT};
}

static ALWAYS_INLINE AllocationBuffer *buffer_of_new(uint32_t word)
{
    return (AllocationBuffer *)((char *)self + (size_t)(uint8_t)word * NEW_BUFFER_SCALE);
}

STEP(NEW)
{
    uint32_t word = WORD(2);
    Object *object = buffer_try_allocate(buffer_of_new(word), WORD(4));
    if (UNLIKELY(!object))
        return leave_to(slow_new);
    object->header = word;
    produce(new_object_slot(object), next, length);
}

STEP(NEW_ARRAY)
{
    int32_t count = OPERAND(2).i;
    uint32_t word = WORD(3);
    Array *array = count < 0
                       ? nullptr
                       : (Array *)buffer_try_allocate(buffer_of_new(word), array_size_bytes(class_of_new(word), count));
    if (UNLIKELY(!array))
        return leave_to(slow_new_array);
    array->object.header = word;
    array->length = count;
    produce(new_object_slot(&array->object), next, length);
}

STEP(NEW_MULTI_ARRAY)
{
    leave_to(slow_new_multi_array);
}

STEP(INIT_OBJECT)
{
    if (UNLIKELY(class_at(OPERAND(1).ref)->has_finalizer))
        return leave_to(slow_register_finalizer);
    advance(next, length);
}

/* Null passes without resolving the class (JVMS 6.5 checkcast). */
STEP(LINK_CHECK_CAST)
{
    if (OPERAND(1).ref)
        return leave_to(slow_link);
    advance(next, length);
}

STEP(LINK_INSTANCE_OF)
{
    if (OPERAND(2).ref)
        return leave_to(slow_link);
    produce(slot_of_int(false), next, length);
}

static ALWAYS_INLINE bool is_instance(Ref object, MetaAddress wanted)
{
    const Class *cls = class_at(object);
    return meta_address(cls) == wanted || class_is_subtype(cls, meta_pointer(wanted));
}

STEP(CHECK_CAST)
{
    Ref object = OPERAND(1).ref;
    if (object && UNLIKELY(!is_instance(object, WORD(2))))
        return leave_to(slow_class_cast);
    advance(next, length);
}

STEP(INSTANCE_OF)
{
    Ref object = OPERAND(2).ref;
    produce(slot_of_int(object && is_instance(object, WORD(3))), next, length);
}
#endif
