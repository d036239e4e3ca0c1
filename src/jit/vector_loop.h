/* vector_loop.h: what a VECTOR_LOOP node does. It runs the first turns of a counted loop, many at once, and gives the
 * index at which the loop itself goes on; it stops early for a pause. Input 0 is the first index, input 1 one past the
 * last that it may take, and the steps name the rest. */
#ifndef TENURE_JIT_VECTOR_LOOP_H
#define TENURE_JIT_VECTOR_LOOP_H
#include "jit/ir.h"

enum { MAX_VECTOR_STEPS = 14, MAX_VECTOR_ARRAYS = 8, MAX_VECTOR_INPUTS = 14 };

/* Each step has a vector register of its own, and `left` and `right` name earlier steps, except as follows.
 *   PARAMETER      input `left`, in every lane
 *   LOAD           array `left`, each element extended to its lane
 *   STORE          step `right`, to array `left`, each lane cut to its element
 *   shifts, ROUND  `right` is the count, or the Rounding
 * CONVERT is between an integer and a float as wide as the lane. */
typedef struct {
    uint8_t op; /* IrOp */
    uint8_t left, right;
    bool is_floating;
} VectorStep;

/* The inputs that hold an array, and what is added to the index to reach into it. Those of raw memory are as Unsafe
 * takes them for index 0: an object or null, and an I64 in bytes. */
typedef struct {
    uint8_t base, offset;
    uint8_t type; /* BasicType */
    bool is_raw;
} VectorArray;

typedef struct VectorProgram {
    uint8_t lane_size_log2;
    uint8_t step_count, array_count;
    /* The last step gathers: it has itself for `left`, starts as step `gathering_start`, and in the end its lanes are
     * combined in the same way into Thread.vector_sum. */
    bool gathers;
    uint8_t gathering_start;
    VectorStep steps[MAX_VECTOR_STEPS];
    VectorArray arrays[MAX_VECTOR_ARRAYS];
} VectorProgram;

/* Of this processor's vectors; 0 if it has none that are used. */
uint32_t vector_bytes(void);

/* Whether this processor can do the step. */
bool vector_has_step(const VectorProgram *program, VectorStep step);
#endif
