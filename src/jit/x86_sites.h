/* x86_sites.h: records where the frame's values are at each site, and writes the tables of runtime/compiled.h. */
#ifndef TENURE_JIT_X86_SITES_H
#define TENURE_JIT_X86_SITES_H
#include "jit/regalloc.h"

typedef struct PendingSite PendingSite;

/* A reference at a site. Whether its home is a root may depend on a policy that is not yet chosen. */
typedef struct {
    const Value *value;
    Register reg;
    bool is_saved;
    bool is_dead; /* see regalloc_is_only_in_dead_slots */
} PendingRoot;

enum { RECENT_SCOPES = 16 };

typedef struct {
    Allocator *allocator;
    VECTOR(uint32_t) words; /* Scopes and VirtualObjects, as they will lie after the CompiledMethod's code */
    VECTOR(uint32_t) scopes, virtual_objects, links; /* indexes of words: where those begin, and each link to one */
    VECTOR(PendingRoot) roots;
    VECTOR(const Node *) virtuals;         /* of the site at hand */
    uint32_t recent_scopes[RECENT_SCOPES]; /* by depth */
    uint32_t stamp;
    bool is_trap;
    PendingSite *first, *last;
    uint32_t call_count, direct_call_count;
    Label *to_interpreter; /* a jump to the interpret stub, if there are calls */
    uint32_t tables_start, call_links_start;
    bool has_overflowed;
} Sites;

void sites_release(Sites *sites);

/* Records a site with the node's state and inputs, and writes its site word. */
void sites_add(Sites *sites, SiteKind kind, const Node *node);

/* Once the homes have slots. Positions the tables from `start`, and returns their end. */
uint32_t sites_lay_out(Sites *sites, uint32_t start);

/* After x86_copy_out. */
void sites_copy_out(Sites *sites, CompiledMethod *method);
#endif
