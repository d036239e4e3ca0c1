/* sweep_report.h: what a sweep has found, on standard output, in results.csv and in report.html.
 * Only runs that succeeded enter a mean. */
#ifndef TENURE_TOOLS_LAB_SWEEP_REPORT_H
#define TENURE_TOOLS_LAB_SWEEP_REPORT_H
#include "tools/lab/store.h"

/* Returns the exit code, which is a failure if no run has succeeded. */
int sweep_report_write(const Store *store);
#endif
