/* perf_data.c: a prologue, then entries. A reader takes an entry of length 0 for the end. */
#include "diag/perf_data.h"
#include "base/atomics.h"
#include "base/lock.h"
#include "base/memory.h"
#include <string.h>

typedef struct {
    uint8_t magic[4], is_little_endian, major_version, minor_version, is_accessible;
    uint32_t used_bytes, overflow_bytes;
    int64_t change_ticks;
    uint32_t first_entry, entry_count;
} Prologue;

typedef struct {
    uint32_t size_bytes, name_offset, vector_length;
    uint8_t type, flags, unit, variability;
    uint32_t value_offset;
    char name[];
} Entry;

/* LOCK_PERF_DATA guards additions. */
static union {
    Prologue prologue;
    char bytes[PERF_DATA_BYTES];
} memory;

static Prologue *started_prologue(void)
{
    if (!memory.prologue.used_bytes)
        memory.prologue =
            (Prologue){{0xCA, 0xFE, 0xC0, 0xC0}, true, 2, 0, true, sizeof(Prologue), 0, 0, sizeof(Prologue), 0};
    return &memory.prologue;
}

void *perf_data_add(const char *name, PerfVariability variability, PerfUnit unit, uint32_t string_bytes)
{
    LOCK_SCOPE(LOCK_PERF_DATA);
    Prologue *prologue = started_prologue();
    Entry *entry = (Entry *)(prologue + 1);
    for (uint32_t i = 0; i < prologue->entry_count; i++, entry = (Entry *)((char *)entry + entry->size_bytes)) {
        if (strcmp(entry->name, name) == 0)
            return nullptr;
    }
    size_t value_offset = align_up(sizeof(Entry) + strlen(name) + 1, sizeof(int64_t));
    size_t value_bytes = align_up(MAX(string_bytes, 1), sizeof(int64_t)), size_bytes = value_offset + value_bytes;
    if (size_bytes > PERF_DATA_BYTES - prologue->used_bytes) {
        prologue->overflow_bytes += (uint32_t)size_bytes;
        return mem_alloc_zeroed(value_bytes, 1);
    }
    bool is_supported = has_prefix(name, "java.") || has_prefix(name, "com.sun.");
    *entry = (Entry){0,    sizeof(Entry), string_bytes,          string_bytes ? 'B' : 'J', is_supported,
                     unit, variability,   (uint32_t)value_offset};
    memcpy(entry->name, name, strlen(name));
    atomic_store_u32(&entry->size_bytes, (uint32_t)size_bytes);
    prologue->entry_count++;
    atomic_store_u32(&prologue->used_bytes, prologue->used_bytes + (uint32_t)size_bytes);
    return (char *)entry + value_offset;
}

void *perf_data_memory(void)
{
    LOCK_SCOPE(LOCK_PERF_DATA);
    return started_prologue();
}

size_t perf_data_used_bytes(void)
{
    return atomic_load_u32(&memory.prologue.used_bytes);
}
