/* known_memory.c: a short list of the latest accesses and allocations, copied along edges. */
#include "jit/known_memory.h"
#include <string.h>

enum { MAX_ENTRIES = 40, MAX_MERGED_PREDECESSORS = 8, METADATA_BIT = 63, WORD_BYTES = 4 };

/* Either what an access left at its place; or an allocation, with a bit for each of its words that may be written. */
typedef struct {
    Node *node;
    union {
        Node *value;
        uint64_t written_words;
    };
} Entry;

typedef struct {
    Entry *entries; /* the oldest first */
    uint32_t count;
} Contents;

struct KnownMemory {
    Graph *graph;
    const Places *changed_by_loop;
    Contents *at_end; /* by block id */
    Entry entries[MAX_ENTRIES];
    uint32_t count;
};

static_assert(FIELD_TAGS + TYPE_REFERENCE - TYPE_BOOLEAN < METADATA_BIT, "each kind of place has its own bits");

Places places_of_access(const Node *access)
{
    switch (access->access.place) {
    case PLACE_FIELD:
        return access->access.field_tag ? (Places)1 << (access->access.field_tag - 1) : ((Places)1 << FIELD_TAGS) - 1;
    case PLACE_ELEMENT:
        return (Places)1 << (FIELD_TAGS + access->access.type - TYPE_BOOLEAN);
    case PLACE_IMMUTABLE:
        return 0;
    case PLACE_METADATA:
        return (Places)1 << METADATA_BIT;
    default:
        return ((Places)1 << METADATA_BIT) - ((Places)1 << (access->access.spares_fields ? FIELD_TAGS : 0));
    }
}

static bool is_barrier(const Node *node)
{
    return node_has(node, IR_CLOBBERS) || (node->op == IR_LOAD && node->access.is_volatile);
}

Places places_changed_by(const Node *node)
{
    return is_barrier(node) ? ALL_PLACES : node->op == IR_STORE ? places_of_access(node) : 0;
}

Places *places_changed_by_loops(Graph *graph)
{
    Places *changed = ARENA_NEW(&graph->scratch, Places, graph->block_ids);
    for (uint32_t i = graph->block_count; i--;) {
        const IrBlock *block = graph->blocks[i];
        if (!block->loop)
            continue;
        Places *places = &changed[block->loop->header->id];
        NODES_FOR_EACH (node, block)
            *places |= places_changed_by(node);
        if (block_is_header(block) && block->loop->parent)
            changed[block->loop->parent->header->id] |= *places;
    }
    return changed;
}

KnownMemory *known_memory_new(Graph *graph)
{
    KnownMemory *known = ARENA_NEW(&graph->scratch, KnownMemory, 1);
    known->graph = graph;
    known->changed_by_loop = places_changed_by_loops(graph);
    known->at_end = ARENA_NEW(&graph->scratch, Contents, graph->block_ids);
    return known;
}

/* Fields of two classes can share an offset, and a loop that changes one says nothing of the other. */
bool accesses_match(const Node *a, const Node *b)
{
    return a->inputs[0] == b->inputs[0] && a->value == b->value && a->inputs[1] == b->inputs[1] &&
           a->access.type == b->access.type && a->access.place == b->access.place &&
           a->access.scale == b->access.scale && a->access.field_tag == b->access.field_tag;
}

static const Entry *find_entry(const Entry *entries, uint32_t count, const Node *node)
{
    for (const Entry *entry = entries + count; entry-- > entries;)
        if (entry->node == node || (entry->node->access.type && node->access.type && accesses_match(entry->node, node)))
            return entry;
    return nullptr;
}

static bool objects_may_be_same(const Node *a, const Node *b)
{
    return a == b || a->type != IR_REF || b->type != IR_REF || !references_are_distinct(a, b);
}

static bool indexes_differ(const Node *a, const Node *b)
{
    if (a == b || (node_is_constant(a) && node_is_constant(b)))
        return a != b;
    bool a_is_sum = node_is_with_constant(a, IR_ADD);
    bool b_is_sum = node_is_with_constant(b, IR_ADD);
    return (a_is_sum ? a->inputs[0] : a) == (b_is_sum ? b->inputs[0] : b) &&
           (a_is_sum ? a->inputs[1]->value : 0) != (b_is_sum ? b->inputs[1]->value : 0);
}

static bool may_overlap(const Node *a, const Node *b)
{
    if (!(places_of_access(a) & places_of_access(b)))
        return false;
    if (a->access.place == PLACE_ANY || b->access.place == PLACE_ANY)
        return true;
    return a->value == b->value && !indexes_differ(a->inputs[1], b->inputs[1]) &&
           objects_may_be_same(a->inputs[0], b->inputs[0]);
}

/* The bit for the word at which the access starts; or every bit, if that is unknown or far. */
static uint64_t words_of(const Node *access)
{
    const Node *index = access->inputs[1];
    if (access->access.place > PLACE_ELEMENT || !node_is_constant(index))
        return UINT64_MAX;
    uint64_t word = (uint64_t)(access->value + index->value * (1 << access->access.scale)) / WORD_BYTES;
    return word < 64 ? UINT64_C(1) << word : UINT64_MAX;
}

static void add_entry(KnownMemory *known, Entry entry)
{
    if (known->count == MAX_ENTRIES) {
        known->count -= MAX_ENTRIES / 4;
        memmove(known->entries, known->entries + MAX_ENTRIES / 4, known->count * sizeof(Entry));
    }
    known->entries[known->count++] = entry;
}

static void record_store(KnownMemory *known, const Node *store)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        Entry entry = known->entries[i];
        if (node_is_allocation(entry.node) && objects_may_be_same(entry.node, store->inputs[0]))
            entry.written_words |= words_of(store);
        if (node_is_allocation(entry.node) || !may_overlap(entry.node, store))
            known->entries[kept++] = entry;
    }
    known->count = kept;
}

void known_memory_record(KnownMemory *known, Node *node)
{
    if (is_barrier(node))
        known->count = 0;
    else if (node->op == IR_STORE)
        record_store(known, node);
    if (node_is_allocation(node))
        add_entry(known, (Entry){.node = node, .written_words = 0});
    else if ((node->op == IR_LOAD || node->op == IR_STORE) && !node->access.is_volatile)
        add_entry(known, (Entry){.node = node, .value = node->op == IR_LOAD ? node : node->inputs[2]});
}

bool known_memory_is_untouched(const KnownMemory *known, const Node *access)
{
    const Node *base = access->inputs[0];
    if (!node_is_allocation(base) || access->access.is_volatile ||
        access->access.place != (base->op == IR_NEW ? PLACE_FIELD : PLACE_ELEMENT) ||
        access->value < (int64_t)sizeof(Object))
        return false;
    const Entry *entry = find_entry(known->entries, known->count, base);
    return entry && !(entry->written_words & words_of(access));
}

Node *known_memory_find(const KnownMemory *known, const Node *load)
{
    if (load->access.is_volatile)
        return nullptr;
    const Entry *entry = find_entry(known->entries, known->count, load);
    if (entry)
        return node_resolve(entry->value);
    return known_memory_is_untouched(known, load) ? node_constant(known->graph, load->type, 0) : nullptr;
}

/* Returns whether every way into the block knows the entry's place. */
static bool merge_entry(const KnownMemory *known, IrBlock *block, const Contents *ways, uint32_t way_count,
                        Entry *entry)
{
    Node *values[MAX_MERGED_PREDECESSORS];
    bool differs = false;
    for (uint32_t i = 0; i < way_count; i++) {
        const Entry *other = i ? find_entry(ways[i].entries, ways[i].count, entry->node) : entry;
        if (!other)
            return false;
        if (node_is_allocation(entry->node)) {
            entry->written_words |= other->written_words;
            continue;
        }
        values[i] = other->value;
        differs |= values[i] != values[0];
    }
    if (!differs)
        return true;
    if (known->graph->budget == BUDGET_QUICK || way_count != block->predecessor_count)
        return false;
    entry->value = block_add_phi(known->graph, block, values[0]->type);
    for (uint32_t i = 0; i < way_count; i++)
        node_add_input(known->graph, entry->value, values[i]);
    return true;
}

void known_memory_enter(KnownMemory *known, IrBlock *block)
{
    Contents ways[MAX_MERGED_PREDECESSORS];
    uint32_t way_count = 0;
    Places changed = 0;
    known->count = 0;
    for (uint32_t p = 0; p < block->predecessor_count; p++) {
        const IrBlock *from = block->predecessors[p];
        if (block_dominates(block, from))
            changed = known->changed_by_loop[block->id];
        else if (way_count == MAX_MERGED_PREDECESSORS || !known->at_end[from->id].count)
            return;
        else
            ways[way_count++] = known->at_end[from->id];
    }
    for (uint32_t i = 0; way_count && i < ways[0].count; i++) {
        Entry entry = ways[0].entries[i];
        bool survives = !changed || (!node_is_allocation(entry.node) && !(changed & places_of_access(entry.node)));
        if (survives && (way_count == 1 || merge_entry(known, block, ways, way_count, &entry)))
            known->entries[known->count++] = entry;
    }
}

void known_memory_leave(KnownMemory *known, const IrBlock *block)
{
    if (known->count && block->successor_count)
        known->at_end[block->id] =
            (Contents){arena_copy(&known->graph->scratch, known->entries, known->count * sizeof(Entry)), known->count};
}
