/* report.h: the log lines and the statistics of pauses. Only the thread that stopped the world calls these. */
#ifndef TENURE_GC_REPORT_H
#define TENURE_GC_REPORT_H
#include "gc/policy.h"

void report_configuration(const PolicyConfig *config);

void report_pause_begin(CollectionKind kind, const char *cause);

/* Names the phase that has just ended. */
void report_phase(const char *name);

/* Once the generations' sizes and the plan are those after the pause. */
void report_pause_end(const Outcome *outcome, uint32_t worker_count);
#endif
