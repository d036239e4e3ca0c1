/* installed.h: the life of machine code, from its installation to the pause that finds no frame of it left.
 *
 *   current  ->  withdrawn (no new activations)  ->  invalid (the old ones deoptimise)  ->  freed
 *
 * Code may skip either middle state. Until it is freed its objects are kept up to date, and until it is invalid it
 * holds its claims. Locking: the caller holds LOCK_COMPILER. */
#ifndef TENURE_JIT_INSTALLED_H
#define TENURE_JIT_INSTALLED_H
#include "gc/embedder.h"
#include "jit/entrance.h"
#include "jit/subclasses.h"

/* What changes lies here, since a store near running machine code flushes the processor's pipeline. */
struct Installed {
    CompiledMethod *method;
    Entrance *entrance;
    uint32_t number;       /* of its compilation */
    uint32_t trap_count;   /* of the kinds that call for replacement; not guarded, and so approximate */
    uint32_t trap_reasons; /* a bit for each TrapReason among them */
    bool is_condemned;     /* by its traps */
    bool has_frames;       /* during reclamation */
    ClassSummary relied_on;
    uint32_t claim_count;
    Claim *claims[];
};

/* Copies `generated` to the code cache and leads the entrance to it. Returns NULL, or why that cannot be done now. */
const char *installed_add(Entrance *entrance, const Compilation *compilation, const CompiledMethod *generated,
                          uint32_t number);

/* Leads the entrance back to the interpreter. */
void installed_withdraw(Entrance *entrance);

/* The rest is for while the world is stopped. */

void installed_invalidate_broken_by(const Class *cls);
void installed_invalidate_relying_on(const Class *cls);
void installed_invalidate_all(void);
void installed_visit_objects(WeakVisitor *weak);

/* Frees or invalidates the code that names the metadata of unmarked domains. */
void installed_forget_dead(void);

/* Frees code that is out of use, if enough has gathered to be worth a walk of all stacks. */
void installed_reclaim_if_due(void);

/* Frees code, the oldest first, so that this much more and a good deal besides will fit, if running frames allow. */
void installed_make_room(size_t size_bytes);
#endif
