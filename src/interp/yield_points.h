/* yield_points.h: where the translator puts the yield points of threads/yield_point.h. A point stands just before its
 * instruction, and finds the operands there. */
#ifndef TENURE_INTERP_YIELD_POINTS_H
#define TENURE_INTERP_YIELD_POINTS_H
#include "interp/emitter.h"
#include "threads/yield_point.h"

/* The others are for an emitter that the first has been called for. */
void yield_points_begin_method(Emitter *emitter, const Method *method);
void yield_points_emit_before(Emitter *emitter, Op op);
void yield_points_emit_after(Emitter *emitter, Op op, Destination destination);
void yield_points_emit_in_loop(Emitter *emitter);
#endif
