/* log_summary.h: says in plain sentences what a GC log shows. */
#ifndef TENURE_TOOLS_LAB_LOG_SUMMARY_H
#define TENURE_TOOLS_LAB_LOG_SUMMARY_H
#include "tools/lab/figures.h"

/* The caller frees the array of strings. */
GPtrArray *log_summary(const GcLog *log, const Figures *figures);
#endif
