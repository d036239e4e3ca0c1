/* subclasses.h: class-hierarchy analysis, and the claims that installed code has staked on its answers.
 * Invariant: a class is in its superclass's list before any other thread can see it. Interfaces and arrays are in none.
 * Locking: the caller holds LOCK_COMPILER. */
#ifndef TENURE_JIT_SUBCLASSES_H
#define TENURE_JIT_SUBCLASSES_H
#include "jit/compilation.h"

/* An assumption, shared by all the code that makes it. Lies in its context's domain. */
typedef struct {
    Assumption assumption; /* its `method` means nothing while there are no users */
    MetaAddress next;      /* of the same context */
    uint32_t user_count;
} Claim;

void subclasses_add(Class *cls);
void subclasses_remove(const Class *cls);

/* Takes the classes of unmarked domains out of the list of `cls`. */
void subclasses_forget_dead(Class *cls);

bool assumption_holds(const Assumption *assumption);

/* The assumption must hold. */
Claim *claim_stake(const Assumption *assumption);
void claim_release(Claim *claim);

bool claim_is_broken_by(const Claim *claim, const Class *cls);

/* Whether the class breaks any claim that has users. */
bool claims_are_broken_by(const Class *cls);
#endif
