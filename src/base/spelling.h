/* spelling.h: finds the name that a user most likely meant. */
#ifndef TENURE_BASE_SPELLING_H
#define TENURE_BASE_SPELLING_H
#include "base/defs.h"

typedef struct {
    const char *typed;
    size_t typed_length;
    const char *nearest; /* NULL while no candidate has come close */
    size_t distance;
} Spelling;

void spelling_consider(Spelling *spelling, const char *candidate);
#endif
