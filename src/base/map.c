/* map.c: open addressing with linear probing. Removal shifts entries back, so there are no tombstones. */
#include "base/map.h"
#include "base/memory.h"

enum { FIRST_CAPACITY = 8 };

/* Fibonacci hashing: the top bits of the product depend on all of the key. */
static uint32_t home_index(const Map *map, const void *key)
{
    return (uint32_t)((uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - __builtin_ctz(map->capacity)));
}

/* The key's entry, or the vacant one where it belongs. */
static MapEntry *probe(const Map *map, const void *key)
{
    uint32_t index = home_index(map, key);
    while (map->entries[index].key && map->entries[index].key != key)
        index = (index + 1) & (map->capacity - 1);
    return &map->entries[index];
}

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = MAX(old.capacity * 2, FIRST_CAPACITY);
    map->entries = mem_alloc_zeroed(map->capacity, sizeof(MapEntry));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *probe(map, old.entries[i].key) = old.entries[i];
    mem_free(old.entries);
}

static void remove_at(Map *map, uint32_t gap)
{
    uint32_t mask = map->capacity - 1;
    for (uint32_t index = (gap + 1) & mask; map->entries[index].key; index = (index + 1) & mask) {
        if (((index - home_index(map, map->entries[index].key)) & mask) >= ((index - gap) & mask)) {
            map->entries[gap] = map->entries[index];
            gap = index;
        }
    }
    map->entries[gap] = (MapEntry){};
    map->count--;
}

void *map_get(const Map *map, const void *key)
{
    return map->count ? probe(map, key)->value : nullptr;
}

void map_put(Map *map, const void *key, void *value)
{
    ASSERT(key && value);
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    MapEntry *entry = probe(map, key);
    map->count += !entry->key;
    *entry = (MapEntry){key, value};
}

void map_remove(Map *map, const void *key)
{
    MapEntry *entry = map->count ? probe(map, key) : nullptr;
    if (entry && entry->key)
        remove_at(map, (uint32_t)(entry - map->entries));
}

void map_remove_if(Map *map, bool (*is_dead)(MapEntry *entry, void *context), void *context)
{
    if (!map->count)
        return;
    /* Starting at a vacant entry, no shift carries an entry from the unseen part to the seen one. */
    uint32_t start = 0;
    while (map->entries[start].key)
        start++;
    for (uint32_t step = 1; step < map->capacity; step++) {
        uint32_t index = (start + step) & (map->capacity - 1);
        while (map->entries[index].key && is_dead(&map->entries[index], context))
            remove_at(map, index);
    }
}

void map_free(Map *map)
{
    mem_free(map->entries);
    *map = (Map){};
}
