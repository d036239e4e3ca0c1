/* domain.c: the list of domains, and their roots. Roots lie in aligned chunks, so a root's address finds its chunk.
 * Invariant: a chunk with a root that holds a young object is on the list of recent chunks. */
#include "object/domain.h"
#include "base/atomics.h"
#include "base/lock.h"
#include "base/memory.h"

enum { CHUNK_BYTES = 128, CHUNK_ROOTS = 28 };

struct RootChunk {
    MetaAddress next, next_recent;
    uint32_t count;
    volatile uint32_t is_recent;
    Ref roots[CHUNK_ROOTS];
};

static_assert(sizeof(RootChunk) == CHUNK_BYTES, "domain_set_root masks a root's address");

static Domain *domains;
static volatile MetaAddress recent_chunks;

Domain *domain_new(bool is_permanent)
{
    Domain *domain = mem_alloc_zeroed(1, sizeof(Domain));
    domain->arena.is_metadata = true;
    domain->is_permanent = is_permanent;
    domain->is_marked = domain->is_held = true;
    LOCK_SCOPE(LOCK_DOMAINS);
    domain->next = domains;
    domains = domain;
    return domain;
}

void domain_unhold(Domain *domain)
{
    domain->is_held = domain->is_permanent;
}

Domain *domain_list(void)
{
    return domains;
}

static void make_recent(RootChunk *chunk)
{
    if (chunk->is_recent || !atomic_cas_u32(&chunk->is_recent, false, true))
        return;
    do
        chunk->next_recent = recent_chunks;
    while (!atomic_cas_u32(&recent_chunks, chunk->next_recent, meta_address(chunk)));
}

void domain_set_root(Ref *root, Object *object)
{
    atomic_store_u32(root, ref_encode(object));
    if (object)
        make_recent((RootChunk *)align_down((uintptr_t)root, CHUNK_BYTES));
}

Ref *domain_add_root(Domain *domain, Object *object)
{
    LOCK_SCOPE(LOCK_DOMAINS);
    RootChunk *chunk = domain->roots;
    if (!chunk || chunk->count == CHUNK_ROOTS) {
        chunk = arena_alloc_aligned(&domain->arena, CHUNK_BYTES, CHUNK_BYTES);
        chunk->next = meta_address(domain->roots);
        domain->roots = chunk;
    }
    Ref *root = &chunk->roots[chunk->count++];
    domain_set_root(root, object);
    return root;
}

void domain_visit_roots(Domain *domain, RefVisitor *visitor)
{
    for (RootChunk *chunk = domain->roots; chunk; chunk = meta_pointer(chunk->next))
        for (uint32_t i = 0; i < chunk->count; i++)
            visitor->visit(visitor, &chunk->roots[i]);
}

void domain_visit_recent_roots(RefVisitor *visitor, bool (*is_young)(Ref ref))
{
    volatile MetaAddress *link = &recent_chunks;
    while (*link) {
        RootChunk *chunk = meta_pointer(*link);
        bool holds_young = false;
        for (uint32_t i = 0; i < chunk->count; i++) {
            visitor->visit(visitor, &chunk->roots[i]);
            holds_young |= is_young(chunk->roots[i]);
        }
        chunk->is_recent = holds_young;
        if (holds_young)
            link = &chunk->next_recent;
        else
            *link = chunk->next_recent;
    }
}

void domain_forget_recent_roots(void)
{
    for (RootChunk *chunk = meta_pointer(recent_chunks); chunk; chunk = meta_pointer(chunk->next_recent))
        chunk->is_recent = false;
    recent_chunks = 0;
}

void domain_free_unmarked(void)
{
    ASSERT(!recent_chunks);
    LOCK_SCOPE(LOCK_DOMAINS);
    for (Domain **link = &domains; *link;) {
        Domain *domain = *link;
        if (domain->is_marked) {
            link = &domain->next;
            continue;
        }
        *link = domain->next;
        arena_release(&domain->arena);
        mem_free(domain);
    }
}
