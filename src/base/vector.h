/* vector.h: a growable array of any type. All zeros is an empty vector. */
#ifndef TENURE_BASE_VECTOR_H
#define TENURE_BASE_VECTOR_H
#include "base/memory.h"

#define VECTOR(Type)              \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

/* Returns `items` moved to a larger block, and updates `capacity`. */
void *vector_grow(void *items, uint32_t *capacity, size_t element_bytes);

#define VECTOR_PUSH(vector, ...)                                                                          \
    do {                                                                                                  \
        typeof(vector) pushed_onto = (vector);                                                            \
        typeof(*pushed_onto->items) pushed = (__VA_ARGS__);                                               \
        if (pushed_onto->count == pushed_onto->capacity)                                                  \
            pushed_onto->items = vector_grow(pushed_onto->items, &pushed_onto->capacity, sizeof(pushed)); \
        pushed_onto->items[pushed_onto->count++] = pushed;                                                \
    } while (0)

#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])
#define VECTOR_FREE(vector) \
    (mem_free((vector)->items), (vector)->items = nullptr, (vector)->count = (vector)->capacity = 0)

/* `item` points at each element in turn. The vector must not grow meanwhile. */
#define VECTOR_FOR_EACH(item, vector) \
    for (typeof(*(vector)->items) *item = (vector)->items; item && item < (vector)->items + (vector)->count; item++)
#endif
