/* flow.h: a Code's instructions, decoded, with the slots that are still to be read at each of them. */
#ifndef TENURE_INTERP_FLOW_H
#define TENURE_INTERP_FLOW_H
#include "base/bitset.h"
#include "interp/code.h"

typedef struct {
    Decoded decoded;
    const Unit *ip;
    Site *site;        /* NULL if none */
    bool is_target;    /* of a branch or a handler */
    bool is_loop_head; /* reached from itself or from a later instruction */
} Step;

typedef struct Flow {
    const Code *code;
    Step *steps;
    uint32_t *step_at; /* by offset */
    uint32_t step_count;
    uint32_t words;           /* in a set of slots */
    uint64_t *live;           /* one set for each step, and an empty one after the last */
    const struct Flow *exact; /* the flow in which dead locals are dead, if this one keeps them */
} Flow;

Flow flow_analyze(Arena *arena, const Code *code);

/* The same flow, as if the locals of Code.dead_maps were read before and after each site. */
Flow flow_keep_dead_locals(Arena *arena, const Flow *flow);

static inline uint32_t flow_step_of(const Flow *flow, MetaAddress target)
{
    return flow->step_at[(target - code_entry(flow->code)) / sizeof(Unit)];
}

/* The step that a branch's or switch's target `number` names. */
static inline uint32_t flow_target(const Flow *flow, const Step *step, uint32_t number)
{
    return flow_step_of(flow, unit_word(step->decoded.targets + (size_t)2 * number));
}

static inline const Catch *flow_catches(const Flow *flow, const Step *step)
{
    return flow->code->catches + (step->site ? step->site->catches : 0);
}

static inline bool step_falls_through(const Step *step)
{
    return !(op_info[step->decoded.op].effects & FX_ENDS);
}

/* The slots that are live before a step. */
static inline uint64_t *flow_live(const Flow *flow, uint32_t step)
{
    return flow->live + (size_t)step * flow->words;
}

/* Stores in `set` the slots that are live while a step is under way: once it has read its sources, and before it has
 * written its result or thrown. */
void flow_live_during(const Flow *flow, uint32_t index, uint64_t *set);
#endif
