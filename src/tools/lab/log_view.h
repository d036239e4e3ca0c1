/* log_view.h: the data that page/run.js draws for one log. Its size does not depend on the length of the log:
 * figures come from every pause, and charts keep the extremes of each slice of time. */
#ifndef TENURE_TOOLS_LAB_LOG_VIEW_H
#define TENURE_TOOLS_LAB_LOG_VIEW_H
#include "tools/lab/figures.h"
#include "tools/lab/json_values.h"

enum { LOG_VIEW_FULL_POINTS = 1000 };

/* `max_points` bounds each series, and a tenth of it the rows for each column that a table can be sorted by. */
json_t *log_view(const GcLog *log, const Figures *figures, guint max_points);
#endif
