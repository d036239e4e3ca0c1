/* policy.h: every decision about sizes, tenuring and when to collect, as pure functions of what pauses measured. */
#ifndef TENURE_GC_POLICY_H
#define TENURE_GC_POLICY_H
#include "base/defs.h"

enum { AGE_COUNT = 16 };

typedef enum {
    COLLECT_YOUNG,
    COLLECT_PROMOTE, /* makes the whole young generation old, untraced */
    COLLECT_FULL,
} CollectionKind;

/* What the flags ask for. */
typedef struct {
    size_t initial_bytes, max_bytes;
    size_t min_nursery_bytes, max_nursery_bytes;
    uint32_t survivor_ratio, target_survivor_percent, max_tenuring_threshold;
    uint32_t min_free_percent, max_free_percent;
    double time_ratio;
    int64_t pause_goal_nanos;
    bool is_adaptive; /* if not, no decision depends on a time */
    bool may_promote_untraced, may_pretenure;
} PolicyConfig;

/* What a pause measured. */
typedef struct {
    CollectionKind kind;
    size_t allocated_bytes;           /* since the pause before */
    size_t born_old_bytes;            /* of those */
    size_t direct_bytes;              /* in the direct buffers made meanwhile */
    size_t survived_bytes[AGE_COUNT]; /* by the age that they had, or all at 0 if full; large objects left out */
    size_t aged_bytes[AGE_COUNT];     /* of those, the ones still young, by the age that they now have */
    size_t occupied_bytes;            /* all blocks in use afterwards */
    size_t backed_bytes;              /* those, and the free ones that have memory behind them */
    int64_t pause_nanos, mutator_nanos;
    double fault_nanos_per_byte; /* what new memory has cost so far; 0 if unknown */
    bool ran_out_of_room;
} Outcome;

typedef struct {
    /* The decisions. */
    CollectionKind next_kind;     /* when the nursery is used up */
    size_t nursery_bytes;         /* to hand out until then */
    size_t survivor_limit_bytes;  /* survivors beyond this are promoted */
    size_t reserve_bytes;         /* left free for the next pause to copy into */
    size_t capacity_bytes;        /* the heap's size */
    uint32_t tenuring_threshold;  /* an object of this age is promoted when it next survives */
    size_t sample_interval_bytes; /* between the allocations that are followed for pretenuring; 0 for none */

    /* What the policy remembers. */
    size_t wanted_nursery_bytes; /* what the time goal asks for */
    size_t safe_nursery_bytes;   /* what the survival seen so far allows */
    size_t earned_room_bytes;    /* how much of -Xms the pauses so far justify for the nursery and the reserve */
    size_t allocated_bytes;      /* since the start, or since the program was last idle */
    size_t live_bytes;           /* after the last full collection */
    size_t old_limit_bytes;      /* occupancy that calls for the next one */
    size_t expected_copy_bytes;  /* out of the nursery */
    double survival_rate;
    size_t untraced_bytes; /* allocated since the last full collection, and seen by no young one */
    size_t aged_bytes[AGE_COUNT];
    size_t promotion_budget_bytes; /* still to be promoted untraced before survival is measured again */
    uint32_t high_survival_streak, pauses_since_probe, futile_collections;
    bool skips_young; /* young collections would cost nearly as much as full ones */
    double young_time_share;
    int64_t nanos_since_full, full_pause_nanos;
} Plan;

/* What has become of an allocation site's samples since it was last judged, and the judgements so far. */
typedef struct {
    uint32_t promoted_count, died_count;
    uint8_t reversals;
    bool is_pretenured;
} SiteHistory;

Plan policy_first_plan(const PolicyConfig *config);
Plan policy_next_plan(const PolicyConfig *config, const Plan *previous, const Outcome *outcome);

/* The survivors that the tenuring threshold aims to keep young. */
size_t policy_desired_survivor_bytes(const PolicyConfig *config, const Plan *plan);

/* After a collection of this kind under `plan` has added to the history. */
SiteHistory policy_judge_site(const PolicyConfig *config, const Plan *plan, CollectionKind kind, SiteHistory history);

/* The mean gap between the samples of a profile, for a program that has allocated this much. */
size_t policy_profile_interval_bytes(uint64_t allocated_bytes);

/* Whether direct buffers of this size in all, made since the last pause, call for the next one now. */
bool policy_has_many_buffers(const PolicyConfig *config, const Plan *plan, size_t buffer_bytes);

/* The plan for a program that has gone quiet, after a full collection. */
Plan policy_idle_plan(const PolicyConfig *config, const Plan *previous);

/* Whether a program that allocated and ran this much in `elapsed_nanos` has gone quiet. */
bool policy_is_idle(size_t allocated_bytes, int64_t busy_nanos, int64_t elapsed_nanos);

/* Whether to shrink the heap of a quiet program, which has allocated `allocated_bytes` since it last shrank. */
bool policy_should_shrink(const PolicyConfig *config, size_t backed_bytes, size_t allocated_bytes);

/* Whether a profile that needs full collections may have one now. */
bool policy_can_spare_full(const Plan *plan, size_t occupied_bytes);

/* Whether full collections have come to take nearly all the time and to free nearly nothing. */
bool policy_is_thrashing(const Plan *plan);

/* The percentage of a stretch of the heap that must be live for a full collection to leave it in place. */
uint32_t policy_dense_percent(size_t live_bytes, size_t max_bytes);

/* The size of a thread's next allocation buffer, given that of the one that it has used up. */
size_t policy_buffer_bytes(size_t previous_bytes, size_t nursery_bytes);

uint32_t policy_worker_count(uint32_t processor_count);
#endif
