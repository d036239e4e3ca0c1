/* barrier.h: the write barrier. Every store of a reference into the heap marks a card: the card of the object's
 * header for a field, the card of the element itself for an array. Initialising stores need it too, since an object
 * may be born old. The card table ends at heap_base, so one register reaches both. */
#ifndef TENURE_GC_BARRIER_H
#define TENURE_GC_BARRIER_H
#include "object/object.h"

enum {
    CARD_SHIFT = 9,
    CARD_CLEAN = 0,
    CARD_DIRTY = 1,
    CARD_TABLE_BYTES = 1 << (32 + REF_SHIFT - CARD_SHIFT),
};

/* The card of the byte that lies `heap_offset` past `base`, which is heap_base. */
static inline uint8_t *card_at(char *base, size_t heap_offset)
{
    return (uint8_t *)base - CARD_TABLE_BYTES + (heap_offset >> CARD_SHIFT);
}

static inline void card_mark(const void *address)
{
    *card_at(heap_base, (size_t)((const char *)address - heap_base)) = CARD_DIRTY;
}

/* After copying `count` references into an array. */
static inline void card_mark_elements(const Ref *first, size_t count)
{
    if (!count)
        return;
    uint8_t *last = card_at(heap_base, (size_t)((const char *)(first + count - 1) - heap_base));
    for (uint8_t *card = card_at(heap_base, (size_t)((const char *)first - heap_base)); card <= last; card++)
        *(volatile uint8_t *)card = CARD_DIRTY; /* volatile, or the compiler calls memset for a card or two */
}

static inline void object_store_ref(Object *object, size_t offset, const Object *value)
{
    OBJECT_FIELD(object, Ref, offset) = ref_encode(value);
    card_mark(object);
}

static inline void array_store_ref(Object *array, int32_t index, const Object *value)
{
    Ref *element = ARRAY_ELEMENTS(array, Ref) + index;
    *element = ref_encode(value);
    card_mark(element);
}
#endif
