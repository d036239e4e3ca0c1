/* object.h: references, object headers, arrays and frame slots.
 *
 *   header:  63  62        32 31          8    7       6      5  4  3   0
 *           | 0 |    hash    |    class    | kept | forwarded | lock | age |
 *
 * A Class is 256-aligned and below 2 GB, so the low half with its last byte cleared is the class's address.
 * An array has its length at 8 and its elements from 16. Objects are 8-aligned. */
#ifndef TENURE_OBJECT_OBJECT_H
#define TENURE_OBJECT_OBJECT_H
#include "base/arena.h"

typedef struct Class Class;
typedef struct Thread Thread;

/* A reference, in the heap and in frames alike: (address - heap_base) / 8, with 0 for null. */
typedef uint32_t Ref;

typedef struct Object {
    union {
        uint64_t header;
        struct {
            uint32_t class_word;
            uint32_t hash; /* 0 until asked for; the forwardee during a young collection */
        };
    };
} Object;

typedef struct {
    Object object;
    int32_t length;
    uint32_t padding;
    uint8_t elements[];
} Array;

enum {
    HEADER_AGE_MASK = 0x0F,
    HEADER_LOCK_MASK = 0x30,
    HEADER_LOCKED = 0x10,
    HEADER_INFLATED = 0x20,
    HEADER_FORWARDED = 0x40,
    HEADER_KEPT = 0x80,
    CLASS_ALIGNMENT = 0x100,
    REF_SHIFT = 3,
    OBJECT_ALIGNMENT = 1 << REF_SHIFT,
    ARRAY_BASE_OFFSET = offsetof(Array, elements),
    ARRAY_MAX_LENGTH = INT32_MAX - 2,
};

/* Set once, when the heap is reserved. No object starts here. */
extern char *heap_base;

static inline Object *ref_decode_nonnull(Ref ref)
{
    return (Object *)(heap_base + ((size_t)ref << REF_SHIFT));
}

static inline Object *ref_decode(Ref ref)
{
    return ref ? ref_decode_nonnull(ref) : nullptr;
}

static inline Ref ref_encode(const Object *object)
{
    return object ? (Ref)((size_t)((const char *)object - heap_base) >> REF_SHIFT) : 0;
}

static inline Class *object_class(const Object *object)
{
    return meta_pointer(object->class_word & ~(uint32_t)(CLASS_ALIGNMENT - 1));
}

/* The field of C type `Type` at a byte offset, as an lvalue. Store references with gc/barrier.h. */
#define OBJECT_FIELD(object, Type, offset) (*(Type *)((char *)(object) + (offset)))
#define ARRAY_ELEMENTS(array, Type) ((Type *)((Array *)(array))->elements)

static inline Object *object_load_ref(const Object *object, size_t offset)
{
    return ref_decode(OBJECT_FIELD(object, const Ref, offset));
}

static inline int32_t array_length(const Object *array)
{
    return ((const Array *)array)->length;
}

static inline Object *array_load_ref(const Object *array, int32_t index)
{
    return ref_decode(ARRAY_ELEMENTS(array, Ref)[index]);
}

/* A Java value. Types narrower than int are held as an int. The upper half of a 32-bit value means nothing.
 * A long or a double counts as two slots, as in the JVMS; the first holds all of it. */
typedef union {
    uint64_t bits;
    int32_t i;
    int64_t j;
    float f;
    double d;
    Ref ref;
} Slot;

static inline Slot slot_of_int(int32_t value)
{
    return (Slot){.bits = (uint32_t)value};
}

static inline Slot slot_of_long(int64_t value)
{
    return (Slot){.j = value};
}

static inline Slot slot_of_float(float value)
{
    return (Slot){.bits = (Slot){.f = value}.ref};
}

static inline Slot slot_of_double(double value)
{
    return (Slot){.d = value};
}

static inline Slot slot_of_object(const Object *object)
{
    return (Slot){.bits = ref_encode(object)};
}

#define SLOT_VOID ((Slot){})

/* Is shown each place outside the heap that holds a reference, which may be null, and may rewrite it. */
typedef struct RefVisitor {
    void (*visit)(struct RefVisitor *self, Ref *place);
} RefVisitor;
#endif
