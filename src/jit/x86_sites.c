/* x86_sites.c: the tables of sites. Until they are copied out, a link is the index of a word, and a Location in the
 * frame is the index of a home. */
#include "jit/x86_sites.h"
#include <string.h>

enum { MAX_LOCATION_INDEX = (1 << 13) - 1, WORD_BYTES = sizeof(uint32_t) };

struct PendingSite {
    Label label;
    PendingSite *next;
    uint32_t first_root, end_root;
    MetaAddress callee; /* of a call, if it is known */
    CompiledSite site;  /* last */
};

void sites_release(Sites *sites)
{
    VECTOR_FREE(&sites->words);
    VECTOR_FREE(&sites->scopes);
    VECTOR_FREE(&sites->virtual_objects);
    VECTOR_FREE(&sites->links);
    VECTOR_FREE(&sites->roots);
    VECTOR_FREE(&sites->virtuals);
}

/* Returns the index of the first. Index 0 is left unused, to mean none. */
static uint32_t add_words(Sites *sites, size_t size_bytes)
{
    uint32_t first = MAX(sites->words.count, 1);
    sites->words.count = first + size_bytes / WORD_BYTES;
    while (sites->words.count > sites->words.capacity)
        sites->words.items = vector_grow(sites->words.items, &sites->words.capacity, WORD_BYTES);
    return first;
}

static Location location(Sites *sites, LocationKind kind, uint64_t index)
{
    sites->has_overflowed |= index > MAX_LOCATION_INDEX;
    return (Location){kind, index & MAX_LOCATION_INDEX};
}

static bool is_at_home(const Allocator *r, const Value *value)
{
    return value->reg == NO_REGISTER || r->file.saved & register_bit(value->reg);
}

static Location locate(Sites *sites, const Node *node)
{
    Allocator *r = sites->allocator;
    Value *value = value_of(r, node);
    if (node->op == IR_CONSTANT)
        return location(sites, IN_LITERAL, regalloc_literal(r, node));
    if (node->op == IR_OBJECT)
        return location(sites, IN_OBJECT, node->value);
    bool is_new = value->stamp != sites->stamp;
    value->stamp = sites->stamp;
    if (node->op == IR_VIRTUAL) {
        if (is_new) {
            value->live_index = sites->virtuals.count;
            VECTOR_PUSH(&sites->virtuals, node);
        }
        return location(sites, IN_VIRTUAL, value->live_index);
    }
    bool is_saved = is_at_home(r, value);
    /* Nothing but the state is read after a trap. */
    if (sites->is_trap && is_new && node->type == IR_REF)
        VECTOR_PUSH(&sites->roots, (PendingRoot){value, is_saved ? NO_REGISTER : value->reg, is_saved, false});
    ASSERT(!is_saved || value->home_number);
    return is_saved ? location(sites, IN_FRAME, value->home_number - 1) : location(sites, IN_REGISTER, value->reg);
}

static uint32_t add_scope(Sites *sites, const State *state)
{
    uint32_t caller = state->caller ? add_scope(sites, state->caller) : 0;
    uint32_t count = state->value_count + state->lock_count;
    size_t size_bytes = sizeof(Scope) + count * sizeof(SlotValue);
    uint32_t index = add_words(sites, size_bytes);
    Scope *scope = (Scope *)&sites->words.items[index];
    *scope = (Scope){caller,       code_entry(state->code), state->offset,    state->pc,
                     state->depth, state->value_count,      state->lock_count};
    for (uint32_t i = 0; i < count; i++)
        scope->values[i] = (SlotValue){i < state->value_count ? state->slots[i] : 0, locate(sites, state->values[i])};

    uint32_t *recent = &sites->recent_scopes[state->depth % RECENT_SCOPES];
    if (*recent && !memcmp(&sites->words.items[*recent], scope, size_bytes)) {
        sites->words.count = index;
        return *recent;
    }
    VECTOR_PUSH(&sites->scopes, index);
    return *recent = index;
}

static void add_virtual_object(Sites *sites, const Node *node)
{
    uint32_t index = add_words(sites, sizeof(VirtualObject) + node->input_count * sizeof(FieldValue));
    VirtualObject *object = (VirtualObject *)&sites->words.items[index];
    const VirtualShape *shape = node->shape;
    *object = (VirtualObject){shape->cls, shape->length, node->input_count};
    for (uint32_t i = 0; i < node->input_count; i++)
        object->fields[i] = (FieldValue){shape->offsets[i], locate(sites, node->inputs[i]), shape->types[i]};
    VECTOR_PUSH(&sites->virtual_objects, index);
}

static void add_virtual_objects(Sites *sites, CompiledSite *site)
{
    uint32_t first = sites->virtual_objects.count;
    for (uint32_t i = 0; i < sites->virtuals.count; i++) /* their fields may bring more */
        add_virtual_object(sites, sites->virtuals.items[i]);
    sites->has_overflowed |= sites->virtuals.count > UINT8_MAX;
    site->virtual_count = sites->virtuals.count;
    site->virtual_objects = add_words(sites, (size_t)sites->virtuals.count * WORD_BYTES);
    for (uint32_t i = 0; i < sites->virtuals.count; i++) {
        sites->words.items[site->virtual_objects + i] = sites->virtual_objects.items[first + i];
        VECTOR_PUSH(&sites->links, site->virtual_objects + i);
    }
    sites->virtuals.count = 0;
}

void sites_add(Sites *sites, SiteKind kind, const Node *node)
{
    Allocator *r = sites->allocator;
    PendingSite *pending = ARENA_NEW(r->graph->arena, PendingSite, 1);
    *(sites->last ? &sites->last->next : &sites->first) = pending;
    sites->last = pending;
    sites->stamp = ++r->last_stamp;
    sites->is_trap = kind == SITE_TRAP;
    sites->call_count += kind == SITE_CALL;
    if (kind == SITE_CALL && node_is_constant(node->inputs[0])) {
        pending->callee = node->inputs[0]->value;
        sites->direct_call_count++;
    }
    pending->first_root = sites->roots.count;

    CompiledSite *site = &pending->site;
    site->kind = kind;
    site->reason = node->reason;
    site->result_register = r->result == NO_REGISTER ? RAX : r->result;
    site->scope = add_scope(sites, node->state);
    for (uint32_t i = 0; kind > SITE_CALL && i < node->input_count; i++)
        site->operands[i] = locate(sites, node->inputs[i]);
    if (sites->virtuals.count)
        add_virtual_objects(sites, site);
    if (!sites->is_trap)
        VECTOR_FOR_EACH (live, &r->live_references)
            VECTOR_PUSH(&sites->roots, (PendingRoot){*live, (*live)->reg, is_at_home(r, *live),
                                                     regalloc_is_only_in_dead_slots(r, *live, node)});
    pending->end_root = sites->roots.count;
    x86_emit_distance(r->assembler, &pending->label, 0);
}

static bool home_is_root(const PendingSite *pending, const PendingRoot *root)
{
    return root->is_saved || (root->value->home.policy == POLICY_EARLY && pending->site.kind != SITE_TRAP);
}

uint32_t sites_lay_out(Sites *sites, uint32_t start)
{
    sites->tables_start = start;
    sites->call_links_start = start + sites->words.count * WORD_BYTES;
    uint32_t position =
        sites->call_links_start + sites->call_count * WORD_BYTES + sites->direct_call_count * sizeof(DirectCall);
    for (PendingSite *pending = sites->first; pending; pending = pending->next) {
        for (uint32_t i = pending->first_root; i < pending->end_root; i++) {
            const PendingRoot *root = &sites->roots.items[i];
            pending->site.root_count += (root->reg != NO_REGISTER) + home_is_root(pending, root);
        }
        pending->label.position = position;
        position += align_up(offsetof(CompiledSite, roots) + pending->site.root_count * sizeof(Location), WORD_BYTES);
    }
    return position;
}

static Location slot_of(const CompiledMethod *method, const Value *value)
{
    return (Location){IN_FRAME, (method->frame_bytes - value->home.displacement) / sizeof(Slot) - 1};
}

static void settle_location(const Sites *sites, const CompiledMethod *method, Location *place)
{
    if (place->kind == IN_FRAME)
        *place = slot_of(method, sites->allocator->homes.items[place->index]);
}

static void settle_link(const Sites *sites, uint32_t *link)
{
    if (*link)
        *link = sites->tables_start + *link * WORD_BYTES;
}

static void copy_words(Sites *sites, CompiledMethod *method)
{
    uint32_t *words = (uint32_t *)((char *)method + sites->tables_start);
    memcpy(words + 1, sites->words.items + 1, (size_t)(sites->words.count - 1) * WORD_BYTES);
    VECTOR_FOR_EACH (index, &sites->scopes) {
        Scope *scope = (Scope *)&words[*index];
        settle_link(sites, &scope->caller);
        for (uint32_t i = 0; i < scope->value_count + scope->lock_count; i++)
            settle_location(sites, method, &scope->values[i].location);
    }
    VECTOR_FOR_EACH (index, &sites->virtual_objects) {
        VirtualObject *object = (VirtualObject *)&words[*index];
        for (uint32_t i = 0; i < object->field_count; i++)
            settle_location(sites, method, &object->fields[i].location);
    }
    VECTOR_FOR_EACH (index, &sites->links)
        settle_link(sites, &words[*index]);
}

static void copy_site(const Sites *sites, const PendingSite *pending, CompiledMethod *method)
{
    CompiledSite *site = (CompiledSite *)((char *)method + pending->label.position);
    memcpy(site, &pending->site, offsetof(CompiledSite, roots));
    site->method_distance = pending->label.position;
    settle_link(sites, &site->scope);
    settle_link(sites, &site->virtual_objects);
    for (size_t i = 0; i < COUNT_OF(site->operands); i++)
        settle_location(sites, method, &site->operands[i]);
    Location *next = site->roots;
    for (uint32_t i = pending->first_root; i < pending->end_root; i++) {
        const PendingRoot *root = &sites->roots.items[i];
        if (root->reg != NO_REGISTER)
            *next++ = (Location){root->is_dead ? DEAD_IN_REGISTER : IN_REGISTER, root->reg};
        if (home_is_root(pending, root))
            *next++ = (Location){root->is_dead ? DEAD_IN_FRAME : IN_FRAME, slot_of(method, root->value).index};
    }
}

static void add_direct_call(const Sites *sites, const PendingSite *pending, CompiledMethod *method)
{
    uint32_t link = method->direct_calls + method->direct_call_count++ * sizeof(DirectCall);
    uint32_t return_address = pending->label.referrer - WORD_BYTES;
    *(DirectCall *)compiled_link(method, link) =
        (DirectCall){.callee = pending->callee,
                     .end_distance = link - return_address,
                     .fallback_distance = link - sites->to_interpreter->position};
}

void sites_copy_out(Sites *sites, CompiledMethod *method)
{
    method->call_sites = sites->call_links_start;
    method->call_site_count = sites->call_count;
    method->direct_calls = method->call_sites + sites->call_count * WORD_BYTES;
    if (sites->first)
        copy_words(sites, method);
    uint32_t *call_link = (uint32_t *)((char *)method + method->call_sites);
    for (const PendingSite *pending = sites->first; pending; pending = pending->next) {
        copy_site(sites, pending, method);
        if (pending->site.kind == SITE_CALL)
            *call_link++ = pending->label.referrer;
        if (pending->callee)
            add_direct_call(sites, pending, method);
    }
}
