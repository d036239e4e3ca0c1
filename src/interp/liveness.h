/* liveness.h: works out each site's roots: the slots that hold a reference on every path to it, and are still to be
 * read. Other slots may hold anything. */
#ifndef TENURE_INTERP_LIVENESS_H
#define TENURE_INTERP_LIVENESS_H
#include "interp/code.h"

/* Fills in the maps of the code's sites. `reference_results` has the offsets of the instructions that write a
 * reference, apart from MOVE. */
void liveness_build_maps(Code *code, const uint32_t *reference_results, uint32_t count);

/* For -XX:+PrintLivenessMaps. */
void liveness_print(const Code *code);
#endif
