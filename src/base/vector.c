/* vector.c: vectors double. */
#include "base/vector.h"

void *vector_grow(void *items, uint32_t *capacity, size_t element_bytes)
{
    GUARANTEE(*capacity <= UINT32_MAX / 2);
    *capacity = MAX(*capacity * 2, 8);
    return mem_realloc(items, *capacity * element_bytes);
}
