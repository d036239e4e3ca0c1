/* vector_loop.h: what a VECTOR_LOOP node does. It runs the first turns of a counted loop, many at once, and gives the
 * index at which the loop itself goes on; it stops early for a pause. Input 0 is the first index, input 1 one past the
 * last that it may take, and the steps name the rest. */
#ifndef TENURE_JIT_VECTOR_LOOP_H
#define TENURE_JIT_VECTOR_LOOP_H
#include "jit/ir.h"

enum { VECTOR_BYTES = 32, MAX_VECTOR_STEPS = 14, MAX_VECTOR_ARRAYS = 8, MAX_VECTOR_INPUTS = 14 };

/* Each step has a vector register of its own, and `left` and `right` name earlier steps, except as follows.
 *   PARAMETER  input `left`, in every lane
 *   LOAD       array `left`
 *   STORE      step `right`, to array `left`
 *   PHI        adds step `right` to a sum, which ends in Thread.vector_sum
 *   shifts     `right` is the count */
typedef struct {
    uint8_t op; /* IrOp */
    uint8_t left, right;
} VectorStep;

/* The inputs that hold an array, and what is added to the index to reach into it. */
typedef struct {
    uint8_t base, offset;
} VectorArray;

typedef struct VectorProgram {
    uint8_t lane_size_log2;
    bool is_floating;
    uint8_t step_count, array_count;
    VectorStep steps[MAX_VECTOR_STEPS];
    VectorArray arrays[MAX_VECTOR_ARRAYS];
} VectorProgram;

/* Whether this processor has the operation for such lanes. */
bool vector_has_operation(const VectorProgram *program, IrOp op);
#endif
