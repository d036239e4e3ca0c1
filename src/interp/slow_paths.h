/* slow_paths.h: what handlers leave to ordinary C. A slow path finds its instruction in the thread's anchor, may move
 * the anchor, and returns the op to run there. With an exception pending its result means nothing. */
#ifndef TENURE_INTERP_SLOW_PATHS_H
#define TENURE_INTERP_SLOW_PATHS_H
#include "interp/frame.h"

typedef MAY_GC THROWS Op SlowPath(Thread *t);

/* Resolves the site of a LINK_ op. */
SlowPath slow_link;

/* Fills the cache that a virtual or interface call missed; or translates a method handle's target. */
SlowPath slow_select, slow_handle_target;

SlowPath slow_report_count, slow_poll, slow_yield_point, slow_check_stack;
SlowPath slow_new, slow_new_array, slow_new_multi_array, slow_register_finalizer;
SlowPath slow_monitor_enter, slow_monitor_exit, slow_unlock_method, slow_check_unlocked;
SlowPath slow_null_pointer, slow_division_by_zero, slow_array_index, slow_array_store, slow_class_cast;

/* Whether a call that lies past the poll limit may push its frame all the same. Cannot collect. */
bool slow_may_use_reserve(Thread *t, const Frame *callee, const Code *code);
SlowPath slow_call_limit;

/* Runs the native method whose frame is anchored. */
MAY_GC THROWS Slot slow_run_builtin(Thread *t);

static inline const Unit *anchor_ip(const Thread *t)
{
    return t->anchor.ip;
}

static inline const Site *anchor_site(const Thread *t)
{
    return code_site(frame_code(t->anchor.frame), anchor_ip(t));
}

static inline Slot *anchor_source(const Thread *t, uint32_t number)
{
    return frame_operand(t->anchor.frame, op_decode(anchor_ip(t)).sources[number]);
}

/* The two ways for a slow path to end: run the instruction again, or take it as done with this result. */
static inline Op anchor_retry(const Thread *t)
{
    return *anchor_ip(t);
}

Op anchor_complete(Thread *t, Slot result);
#endif
