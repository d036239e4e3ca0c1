/* samples.h: follows sampled objects until they die or are promoted, and credits each fate to the allocation site.
 * The rooms above name the sites. No sample outlasts a full collection's marking, so a site may be freed after that.
 * Locking: LOCK_SAMPLES, or the thread that stopped the world. */
#ifndef TENURE_GC_SAMPLES_H
#define TENURE_GC_SAMPLES_H
#include "gc/policy.h"
#include "object/object.h"

/* All zeros at first. The bytes are estimates. */
typedef struct {
    uint64_t allocated_bytes;
    uint64_t survived_bytes; /* outlived a collection, or were born old */
    uint64_t promoted_bytes;
    SiteHistory history;
} SiteRecord;

void samples_add(SiteRecord *site, const Object *object, size_t size_bytes, size_t sampled_bytes);

/* After a trace, with its Trace.survivor. */
void samples_follow(Ref (*survivor)(Ref ref));

/* Once the blocks of a young collection's survivors have their new states; in a full one, before anything moves. */
void samples_judge(CollectionKind kind);
#endif
