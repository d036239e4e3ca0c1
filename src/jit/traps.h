/* traps.h: remembers where compiled code has trapped, for profile_has_trapped. A record lies in the domain of the
 * instruction's method, and dies with it. Takes no lock, so the counts are approximate. */
#ifndef TENURE_JIT_TRAPS_H
#define TENURE_JIT_TRAPS_H
#include "interp/profile.h"

void traps_record(Code *code, uint32_t offset, TrapReason reason);

/* Whether compiling again could do away with such a trap. */
static inline bool trap_calls_for_replacement(TrapReason reason)
{
    return reason != TRAP_SLOW_CASE;
}
#endif
