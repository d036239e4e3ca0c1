/* shrink.h: finds the few choices of a failing run that its failure needs. */
#ifndef TENURE_TOOLS_STRESS_SHRINK_H
#define TENURE_TOOLS_STRESS_SHRINK_H
#include "tools/stress/run.h"

typedef struct {
    Run *run;        /* fails as the original does, with no more choices; NULL if not even the original's did */
    bool is_minimal; /* no single choice can be left out; false if the time ran out first */
} Shrunk;

Shrunk shrink_failure(const Program *program, const Run *original, double budget_seconds);
#endif
