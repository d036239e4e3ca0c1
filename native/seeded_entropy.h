/* seeded_entropy.h: under -XX:ScheduleSeed, the seed stands in for all that the JDK's SecureRandoms take from the
 * machine. Their bytes then repeat with the run, and are no secret. */
#ifndef TENURE_NATIVE_SEEDED_ENTROPY_H
#define TENURE_NATIVE_SEEDED_ENTROPY_H
#include "runtime/native_method.h"

/* What replaces the method in a seeded run, and never declines; or NULL. */
Intrinsic seeded_entropy_find(const Method *method);
#endif
