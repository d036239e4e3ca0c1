/* references.h: all that is weaker than a strong reference: java.lang.ref, weak global handles and the weak tables.
 * A trace discovers Reference objects and leaves their referents alone; once it has ended they are settled in order of
 * strength. A cleared Reference joins the pending list, linked through its `discovered` field. */
#ifndef TENURE_GC_REFERENCES_H
#define TENURE_GC_REFERENCES_H
#include "gc/workers.h"
#include "object/known.h"

/* What settling needs from the trace. */
typedef struct {
    /* The reference to store for an object that the trace has reached, or 0 if it has not. */
    Ref (*survivor)(Ref ref);
    /* Traces from a Reference's referent. */
    void (*keep_alive)(Worker *worker, Ref *referent);
    void (*drain)(Worker *worker);
    /* Is told of each store into a field of a Reference. */
    void (*note_store)(Object *reference, Ref *field);
} Trace;

typedef enum { SOFT_KEEP_ALL, SOFT_KEEP_RECENT, SOFT_CLEAR_ALL } SoftPolicy;

static inline Ref *reference_referent(Object *reference)
{
    return &OBJECT_FIELD(reference, Ref, offset_of.Reference_referent);
}

/* Before a trace. `free_bytes` sets how recent is recent. */
void references_begin(SoftPolicy policy, size_t free_bytes);

/* Called at most once for a Reference whose referent is not null. False means that the referent is to be traced. */
bool references_discover(const Worker *worker, Object *reference);

/* After the trace, which this may extend to finalizable objects. */
void references_settle(const Trace *trace);

/* Updates or clears the weak handles and tables. Survivors must be where `survivor` says. */
void references_sweep_weak_places(Ref (*survivor)(Ref ref), bool young_only);

/* Once the heap is whole again: sets the clock by which soft references age. */
void references_advance_clock(void);

void references_visit_pending_list(RefVisitor *visitor);
#endif
