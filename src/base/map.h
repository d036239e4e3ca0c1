/* map.h: a hash map from non-zero words (pointers, usually symbols) to non-NULL pointers.
 * All zeros is an empty map. Not thread-safe. */
#ifndef TENURE_BASE_MAP_H
#define TENURE_BASE_MAP_H
#include "base/defs.h"

typedef struct {
    const void *key; /* NULL in a vacant entry */
    void *value;
} MapEntry;

typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

/* NULL if the key is absent. */
void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, void *value);
void map_remove(Map *map, const void *key);

/* Removes each entry for which `is_dead` answers true. */
void map_remove_if(Map *map, bool (*is_dead)(MapEntry *entry, void *context), void *context);
void map_free(Map *map);

/* `entry` points at each occupied entry in turn. The map must not change meanwhile. */
#define MAP_FOR_EACH(entry, map)                                                                       \
    for (MapEntry *entry = (map)->entries; entry && entry < (map)->entries + (map)->capacity; entry++) \
        if (entry->key)
#endif
