/* search.h: tries seeds in order. */
#ifndef TENURE_TOOLS_STRESS_SEARCH_H
#define TENURE_TOOLS_STRESS_SEARCH_H
#include "tools/stress/run.h"

typedef struct {
    gint64 first_seed;
    int runs;       /* 0 for no limit */
    double seconds; /* likewise */
} SearchLimits;

typedef struct {
    Run *failure; /* of the lowest seed that failed; NULL if none did */
    gint64 seed_count;
    double seconds;
} SearchResult;

SearchResult search_seeds(const Program *program, SearchLimits limits);
#endif
