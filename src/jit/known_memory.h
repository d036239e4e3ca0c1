/* known_memory.h: what memory is known to hold, during a walk that meets each block after its forward predecessors.
 * A POLL is no barrier; a volatile load is, like all that clobbers (JLS 17.4). */
#ifndef TENURE_JIT_KNOWN_MEMORY_H
#define TENURE_JIT_KNOWN_MEMORY_H
#include "jit/loops.h"

/* Places as a set, in which those that may overlap share a bit. */
typedef uint64_t Places;

constexpr Places ALL_PLACES = UINT64_MAX;

/* What a LOAD or a STORE touches. */
Places places_of_access(const Node *access);

/* Whether two accesses are sure to touch the same place. */
bool accesses_match(const Node *a, const Node *b);

/* What may be different after the node. */
Places places_changed_by(const Node *node);

/* By the id of each loop's header, what may be different after a turn. */
Places *places_changed_by_loops(Graph *graph);

typedef struct KnownMemory KnownMemory;

KnownMemory *known_memory_new(Graph *graph);

/* Keeps what the ways into the block agree on. May add phis. */
void known_memory_enter(KnownMemory *known, IrBlock *block);
void known_memory_leave(KnownMemory *known, const IrBlock *block);

/* The value last stored to or loaded from the place of a LOAD, before any narrowing; or NULL. */
Node *known_memory_find(const KnownMemory *known, const Node *load);

/* Whether the place of a LOAD or a STORE is in a new object, and has not been written. */
bool known_memory_is_untouched(const KnownMemory *known, const Node *access);

/* Takes note of a node that stays in the graph. */
void known_memory_record(KnownMemory *known, Node *node);
#endif
