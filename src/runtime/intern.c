/* intern.c: an open-addressed table of weak references to strings.
 * Each entry carries its hash, so neither growth nor the collector reads a string. The hash is keyed: String.hashCode
 * collides on demand, and parsers intern names that come from outside.
 * A reader holds a table only between safepoints, so one that has been replaced is freed in the next pause. */
#include "runtime/intern.h"
#include "base/atomics.h"
#include "base/lock.h"
#include "base/vector.h"
#include "gc/barrier.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include <string.h>
#include <sys/random.h>

/* Vacant if all zeros. A dead entry keeps its hash, which is never 0, so that probes pass over it. */
typedef union {
    uint64_t bits;
    struct {
        Ref string;
        uint32_t hash;
    };
} Entry;

typedef struct Table {
    struct Table *replaced;
    uint32_t mask;
    Entry entries[];
} Table;

enum { LEAST_CAPACITY = 4096 };
#define NO_ENTRY UINT32_MAX

static Table *table;                    /* stored with release */
static uint32_t live_count, used_count; /* used entries are live or dead */
static VECTOR(uint32_t) young;          /* the indexes of entries not known to be old */
static uint64_t hash_key[2];

__attribute__((constructor)) static void choose_hash_key(void)
{
    if (getrandom(hash_key, sizeof hash_key, GRND_NONBLOCK) != sizeof hash_key) {
        hash_key[0] = (uintptr_t)&table;
        hash_key[1] = __builtin_ia32_rdtsc();
    }
}

static uint64_t hash_step(uint64_t state, uint64_t word)
{
    unsigned __int128 product = (unsigned __int128)(state ^ word) * (hash_key[1] | UINT64_C(0x8000000100000001));
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static uint32_t hash_view(StringView view)
{
    size_t size_bytes = view_size_bytes(view), at = 0;
    uint64_t state = hash_step(hash_key[0], size_bytes), word;
    for (; size_bytes - at >= sizeof word; at += sizeof word) {
        memcpy(&word, view.bytes + at, sizeof word);
        state = hash_step(state, word);
    }
    for (word = 0; at < size_bytes; at++)
        word = word << 8 | view.bytes[at];
    return (uint32_t)hash_step(hash_step(state, word), 0) | UINT32_C(0x80000000);
}

static Object *find(StringView view, uint32_t hash)
{
    const Table *current = atomic_load_pointer(&table);
    if (!current)
        return nullptr;
    for (uint32_t probe = hash;; probe++) {
        Entry entry = {.bits = atomic_load_u64(&current->entries[probe & current->mask].bits)};
        if (!entry.bits)
            return nullptr;
        if (entry.hash != hash || !entry.string)
            continue;
        Object *string = ref_decode_nonnull(entry.string);
        StringView other = string_view(string);
        if (other.length == view.length && other.coder == view.coder &&
            memcmp(other.bytes, view.bytes, view_size_bytes(view)) == 0)
            return string;
    }
}

/* The first index on the probe sequence of `hash` that holds `string`; with 0, the first that is vacant or dead. */
static uint32_t index_of(const Table *within, uint32_t hash, Ref string)
{
    uint32_t index = hash & within->mask;
    while (within->entries[index].string != string)
        index = (index + 1) & within->mask;
    return index;
}

/* Moves the live entries to a table that they fill between a fifth and two fifths. */
static bool rebuild(void)
{
    size_t capacity = LEAST_CAPACITY;
    while (capacity * 2 < (size_t)live_count * 5)
        capacity *= 2;
    size_t size_bytes = sizeof(Table) + capacity * sizeof(Entry);
    Table *fresh = mem_try_alloc(size_bytes);
    if (!fresh)
        return false;
    memset(fresh, 0, size_bytes);
    fresh->replaced = table;
    fresh->mask = (uint32_t)capacity - 1;
    for (size_t i = 0; table && i <= table->mask; i++) {
        Entry entry = table->entries[i];
        if (entry.string)
            fresh->entries[index_of(fresh, entry.hash, 0)] = entry;
    }
    for (uint32_t i = 0; table && i < young.count; i++) {
        Entry entry = table->entries[young.items[i]];
        young.items[i] = index_of(fresh, entry.hash, entry.string);
    }
    used_count = live_count;
    atomic_store_pointer(&table, fresh);
    return true;
}

/* Returns the canonical string, which may be another thread's; NULL if native memory is lacking. */
static Object *insert(Object *string, uint32_t hash)
{
    LOCK_SCOPE(LOCK_INTERN);
    Object *rival = find(string_view(string), hash);
    if (rival)
        return rival;
    if ((!table || used_count >= table->mask / 4 * 3) && !rebuild())
        return nullptr;
    uint32_t index = index_of(table, hash, 0);
    used_count += !table->entries[index].bits;
    live_count++;
    VECTOR_PUSH(&young, index);
    atomic_store_u64(&table->entries[index].bits, (Entry){.string = ref_encode(string), .hash = hash}.bits);
    return string;
}

MAY_GC static Object *raise_no_memory(Thread *t)
{
    exception_raise_out_of_memory(t, "No native memory to intern a string");
    return nullptr;
}

MAY_GC THROWS Object *string_intern(Thread *t, Handle string)
{
    StringView view = string_view(handle_get(string));
    uint32_t hash = hash_view(view);
    return find(view, hash) ?: insert(handle_get(string), hash) ?: raise_no_memory(t);
}

MAY_GC THROWS static Object *intern_utf8(Thread *t, const char *chars, size_t size_bytes)
{
    AUTO_FREE uint16_t *buffer = nullptr;
    StringView view;
    if (!view_of_utf8(chars, size_bytes, &view, &buffer))
        return raise_no_memory(t);
    if (view_narrowest_coder(view) != view.coder) {
        view_copy(view, CODER_LATIN1, buffer);
        view.coder = CODER_LATIN1;
    }
    uint32_t hash = hash_view(view);
    Object *string = find(view, hash);
    if (string)
        return string;
    string = string_from_view(t, view);
    if (!string)
        return nullptr;
    return insert(string, hash) ?: raise_no_memory(t);
}

MAY_GC THROWS Object *string_intern_symbol(Thread *t, const Symbol *symbol)
{
    return intern_utf8(t, symbol->chars, symbol->length);
}

MAY_GC THROWS Object *string_of_class_name(Thread *t, const Class *cls)
{
    Object *name = object_load_ref(class_mirror(cls), offset_of.Class_name);
    if (name)
        return name;
    TEXT(text);
    class_print_name(&text, cls);
    name = intern_utf8(t, text_chars(&text), text.length);
    if (name)
        object_store_ref(class_mirror(cls), offset_of.Class_name, name);
    return name;
}

static void visit_entries(WeakVisitor *weak, uint32_t first, uint32_t end)
{
    uint32_t dead_count = 0;
    for (uint32_t i = first; i < end; i++) {
        Ref *string = &table->entries[weak->young_only ? young.items[i] : i].string;
        if (*string) {
            weak->visitor.visit(&weak->visitor, string);
            dead_count += !*string;
        }
    }
    atomic_add_u32(&live_count, -dead_count);
}

static void strike_out_old_entries(WeakVisitor *weak, uint32_t first, uint32_t end)
{
    for (uint32_t *index = young.items + first; index != young.items + end; index++) {
        Ref string = table->entries[*index].string;
        *index = string && weak->is_young(string) ? *index : NO_ENTRY;
    }
}

static void free_replaced_tables(void)
{
    while (table->replaced) {
        Table *replaced = table->replaced;
        table->replaced = replaced->replaced;
        mem_free(replaced);
    }
}

void intern_table_visit(WeakVisitor *weak)
{
    if (!table)
        return;
    weak_visit_ranges(weak, weak->young_only ? young.count : table->mask + 1, visit_entries);
    weak_visit_ranges(weak, young.count, strike_out_old_entries);
    uint32_t kept = 0;
    VECTOR_FOR_EACH (index, &young)
        if (*index != NO_ENTRY)
            young.items[kept++] = *index;
    young.count = kept;
    if (!weak->young_only && table->mask >= LEAST_CAPACITY && live_count < table->mask / 16)
        rebuild();
    free_replaced_tables();
}

uint32_t intern_table_count(void)
{
    LOCK_SCOPE(LOCK_INTERN);
    return live_count;
}
