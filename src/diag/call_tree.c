/* call_tree.c: names and nodes are entries of one hash table, which only grows, in memory committed as it is used. */
#include "diag/call_tree.h"
#include "base/atomics.h"
#include "base/vector.h"
#include "diag/native_symbol.h"
#include <inttypes.h>
#include <sys/mman.h>

enum { INDEX_BITS = 21, MAX_ENTRIES = 1 << (INDEX_BITS - 1), NAME_BYTES = 32 << 20 };

/* Entry 0 is the root. These stand where a node has its parent. */
enum { ROOT = 0, OF_TEXT = -1, OF_FUNCTION = -2 };

typedef struct {
    uint64_t key; /* of a node, its FrameName; of a function, its address */
    int32_t parent;
    uint32_t value; /* a node's own weight, or where a text begins in `names` */
} Entry;

static struct {
    Entry entries[MAX_ENTRIES];
    uint32_t index[1 << INDEX_BITS];
    char names[NAME_BYTES];
} *tree;

static volatile uint32_t entry_count = 1;
static uint32_t name_bytes = 1;
static FrameName overflow_name;

/* ROOT if the entry is new and there is no room for it. */
static uint32_t find_or_add(int32_t parent, uint64_t key)
{
    uint64_t hash = (key ^ (uint64_t)parent << 32) * UINT64_C(0x9E3779B97F4A7C15);
    for (uint32_t probe = (uint32_t)(hash >> (64 - INDEX_BITS));; probe++) {
        uint32_t *slot = &tree->index[probe % COUNT_OF(tree->index)];
        if (!*slot && entry_count < MAX_ENTRIES) {
            tree->entries[entry_count] = (Entry){key, parent, 0};
            *slot = entry_count;
            atomic_store_u32(&entry_count, entry_count + 1);
        }
        if (!*slot || (tree->entries[*slot].key == key && tree->entries[*slot].parent == parent))
            return *slot;
    }
}

bool call_tree_reserve(void)
{
    tree = mmap(nullptr, sizeof *tree, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (tree == MAP_FAILED)
        return false;
    overflow_name = call_tree_name(0, (const char *[]){"[too many frames]", nullptr});
    return true;
}

FrameName call_tree_name(uint64_t key, const char *const *parts)
{
    FrameName name = find_or_add(OF_TEXT, key);
    if (name == ROOT || tree->entries[name].value)
        return name ?: overflow_name;
    char *end = tree->names + name_bytes;
    for (; *parts; parts++) {
        if (strlen(*parts) >= (size_t)(tree->names + NAME_BYTES - end))
            return overflow_name;
        end = stpcpy(end, *parts);
    }
    tree->entries[name].value = name_bytes;
    name_bytes = (uint32_t)(end + 1 - tree->names);
    return name;
}

FrameName call_tree_name_function(uintptr_t address)
{
    return find_or_add(OF_FUNCTION, address) ?: overflow_name;
}

void call_tree_add(const FrameName *frames, uint32_t count, uint32_t weight)
{
    uint32_t node = ROOT;
    for (uint32_t child; count && (child = find_or_add((int32_t)node, frames[--count])) != ROOT;)
        node = child;
    tree->entries[node].value += weight;
}

/* Packages get their dots, and nothing in a name can end its frame or its line. */
static char *format_name(const Entry *entry)
{
    Text text = {};
    NativeSymbol symbol = entry->parent == OF_FUNCTION ? native_symbol_at(entry->key) : (NativeSymbol){.library = ""};
    if (entry->parent == OF_TEXT)
        text_append(&text, tree->names + entry->value);
    else if (symbol.function)
        text_printf(&text, "%.*s", (int)strcspn(symbol.function, "."), symbol.function); /* less .constprop.0 */
    else
        text_printf(&text, "[%s]", *symbol.library ? symbol.library : "machine code");
    for (char *at = text.chars; *at; at++)
        *at = (char)(*at == '/' ? '.' : *at == ';' || (unsigned char)*at < ' ' ? '_' : *at);
    return text.chars;
}

void call_tree_print(Text *text)
{
    uint32_t count = atomic_load_u32(&entry_count);
    AUTO_FREE char **names = mem_alloc_zeroed(count, sizeof(char *));
    VECTOR(FrameName) path = {};
    for (uint32_t i = ROOT; i < count; i++) {
        const Entry *entry = &tree->entries[i];
        if (entry->parent < ROOT || !entry->value)
            continue;
        if (i == ROOT)
            VECTOR_PUSH(&path, overflow_name);
        for (const Entry *node = entry; node != tree->entries; node = &tree->entries[node->parent])
            VECTOR_PUSH(&path, (FrameName)node->key);
        while (path.count) {
            FrameName name = VECTOR_POP(&path);
            if (!names[name])
                names[name] = format_name(&tree->entries[name]);
            text_append(text, names[name]);
            text_append(text, path.count ? ";" : " ");
        }
        text_printf(text, "%" PRIu32 "\n", entry->value);
    }
    VECTOR_FREE(&path);
    for (uint32_t i = 0; i < count; i++)
        mem_free(names[i]);
}
