/* fusions.h: pairs of ops that run with one dispatch. Fusing changes only the first instruction's op: the second
 * stays whole, and can still be jumped to. The second of a pair may be a fused op from an earlier row. */
#ifndef TENURE_INTERP_FUSIONS_H
#define TENURE_INTERP_FUSIONS_H

/* clang-format off */
#define FUSIONS(X) \
    X(GET_FIELD_32, RETURN) \
    X(RUN_JNI, RETURN) \
    X(RUN_BUILTIN, RETURN)
/* clang-format on */
#endif
