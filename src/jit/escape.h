/* escape.h: finds the allocations that nothing but their own accesses, locks, comparisons and states can see. */
#ifndef TENURE_JIT_ESCAPE_H
#define TENURE_JIT_ESCAPE_H
#include "jit/loops.h"

/* A site names at most 255 virtual objects, and the pass runs three times. */
enum { MAX_LOCAL_OBJECTS = 64, MAX_LOCAL_FIELDS = 32 };

/* Allocations and the phis that merge them, which escape together and have the same fields. */
typedef struct Family {
    struct Family *joined; /* the family that this has become part of */
    Node *allocation;      /* any of them */
    uint32_t member_count;
    bool escapes, is_locked, is_numbered;
    /* The fields or elements that are accessed. */
    uint32_t field_count;
    uint32_t offsets[MAX_LOCAL_FIELDS];
    uint8_t types[MAX_LOCAL_FIELDS];             /* BasicType */
    uint32_t last_store_order[MAX_LOCAL_FIELDS]; /* of the last block that writes each */
} Family;

/* No two of these are ever the same object while both are live. */
typedef struct {
    Node *definition; /* an allocation or a phi */
    Family *family;
    uint32_t number; /* its index in Escapes.objects */
} LocalObject;

/* The locks of local objects that are held at some point, the latest first. */
typedef struct ElidedLock {
    Node *object;
    uint16_t depth; /* of the frame that holds it */
    const struct ElidedLock *earlier;
} ElidedLock;

typedef struct {
    Graph *graph;
    LocalObject **by_id;
    uint32_t id_count;
    LocalObject *objects[MAX_LOCAL_OBJECTS];
    uint32_t count;
} Escapes;

/* Returns whether any allocation is local. The graph is reducible. */
bool escapes_find(Escapes *escapes, Graph *graph);

static inline LocalObject *escapes_local(const Escapes *escapes, const Node *node)
{
    LocalObject *object = node->id < escapes->id_count ? escapes->by_id[node->id] : nullptr;
    return object && !object->family->escapes ? object : nullptr;
}

/* The index of the field that a LOAD or a STORE names; or `field_count`. */
uint32_t family_field_index(const Family *family, const Node *access);

/* Lets a family escape if a phi takes over an object that stays live under its old name as well. */
void escapes_reject_aliases(Escapes *escapes);

/* What is held after a LOCK of a local object. */
const ElidedLock *held_lock_push(Graph *graph, const ElidedLock *held, const Node *lock);
#endif
