/* known_values.h: what the tests that dominate a point say about values, during a walk of the dominator tree. */
#ifndef TENURE_JIT_KNOWN_VALUES_H
#define TENURE_JIT_KNOWN_VALUES_H
#include "jit/loops.h"

typedef struct KnownValues KnownValues;

KnownValues *known_values_new(Graph *graph);

/* Blocks come in the tree's preorder. Forgets what was learnt in those that do not dominate this one. */
void known_values_enter(KnownValues *known, const IrBlock *block);

/* Passes what is known here on to the phis of the block that follows. */
void known_values_leave(KnownValues *known, const IrBlock *block);

/* Works out the range of an integer node where it is defined, and returns it. */
Range known_values_define(KnownValues *known, Node *node);

Range known_values_range(const KnownValues *known, const Node *node);
void known_values_assume(KnownValues *known, Relation relation, Node *a, Node *b);

/* At the loop's header, after its phis: bounds the counter by induction. */
void known_values_assume_counted(KnownValues *known, const CountedLoop *loop);

/* As ir_decide. */
int known_values_decide(const KnownValues *known, Relation relation, const Node *a, const Node *b);
#endif
