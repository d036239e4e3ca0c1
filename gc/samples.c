/* samples.c: the samples that are still young. */
#include "gc/samples.h"
#include "base/flags.h"
#include "base/vector.h"
#include "gc/blocks.h"
#include "gc/generations.h"

typedef struct {
    SiteRecord *site;
    size_t sampled_bytes;
    Ref object; /* 0 once dead */
    bool has_survived;
    bool is_evidence; /* it would be copied, and so pretenuring would make a difference to it */
} Sample;

enum { PREFETCH_DISTANCE = 8 };

static VECTOR(Sample) samples;

/* A profile takes more samples than the policy asked for, and must not change what it decides. */
static bool is_for_policy(size_t sampled_bytes)
{
    static size_t passed_bytes;
    size_t interval_bytes = generations.plan.sample_interval_bytes;
    if (!flags.ProfileAllocationSites || !interval_bytes)
        return interval_bytes > 0;
    passed_bytes += sampled_bytes;
    bool is_due = passed_bytes >= interval_bytes;
    passed_bytes %= interval_bytes;
    return is_due;
}

void samples_add(SiteRecord *site, const Object *object, size_t size_bytes, size_t sampled_bytes)
{
    site->allocated_bytes += sampled_bytes;
    Ref ref = word_at(object);
    /* An old reference keeps its referent until a full collection, and a phantom one stands for a resource. */
    bool is_evidence = object_class(object)->shape != SHAPE_PHANTOM_REFERENCE && ref_is_young(ref) &&
                       size_bytes < LARGE_OBJECT_BYTES && is_for_policy(sampled_bytes);
    VECTOR_PUSH(&samples, (Sample){site, sampled_bytes, ref, false, is_evidence});
}

void samples_follow(Ref (*survivor)(Ref ref))
{
    for (uint32_t i = 0; i < samples.count; i++) {
        if (i + PREFETCH_DISTANCE < samples.count)
            __builtin_prefetch(ref_decode_nonnull(samples.items[i + PREFETCH_DISTANCE].object));
        samples.items[i].object = survivor(samples.items[i].object);
    }
}

static bool stays_young(const Sample *sample, CollectionKind kind)
{
    return kind == COLLECT_YOUNG && ref_is_young(sample->object);
}

static void credit(Sample *sample, CollectionKind kind)
{
    SiteRecord *site = sample->site;
    if (sample->object && !sample->has_survived)
        site->survived_bytes += sample->sampled_bytes;
    sample->has_survived = true;
    if (stays_young(sample, kind))
        return;
    if (sample->object)
        site->promoted_bytes += sample->sampled_bytes;
    if (sample->is_evidence && kind != COLLECT_PROMOTE)
        ++*(sample->object ? &site->history.promoted_count : &site->history.died_count);
}

/* A site is judged on all of a pause's samples at once, since the latest of them have had the least time to die. */
void samples_judge(CollectionKind kind)
{
    VECTOR_FOR_EACH (sample, &samples)
        credit(sample, kind);
    uint32_t kept = 0;
    VECTOR_FOR_EACH (sample, &samples) {
        sample->site->history = policy_judge_site(&generations.config, &generations.plan, kind, sample->site->history);
        if (stays_young(sample, kind))
            samples.items[kept++] = *sample;
    }
    samples.count = kept;
}
