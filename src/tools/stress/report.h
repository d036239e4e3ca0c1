/* report.h: what tenure-stress prints, all on standard output. */
#ifndef TENURE_TOOLS_STRESS_REPORT_H
#define TENURE_TOOLS_STRESS_REPORT_H
#include "tools/stress/search.h"
#include "tools/stress/shrink.h"

void report_no_failure(SearchLimits limits, SearchResult result);

/* The failure, the run's output and how to replay it. */
void report_failure(const Program *program, SearchResult result);

/* The interleaving of `shrunk`; that of the original if `shrunk` is NULL or has no run. */
void report_interleaving(const Program *program, const Run *original, const Shrunk *shrunk);
#endif
