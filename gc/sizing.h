/* sizing.h: turns the flags into the policy's configuration. */
#ifndef TENURE_GC_SIZING_H
#define TENURE_GC_SIZING_H
#include "gc/policy.h"

/* Writes the sizes that it chose back to the flags that the user left alone. A value that is impossible, or that
 * contradicts another, ends in fail_startup. */
PolicyConfig sizing_from_flags(void);
#endif
