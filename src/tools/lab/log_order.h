/* log_order.h: picks the latest run out of a log's files, and puts it in order.
 * Rotation numbers its archives in a ring, a VM archives its predecessor's log when it starts, and people join files
 * in the order of their names. So neither names nor positions tell the order; the numbers of the collections do. */
#ifndef TENURE_TOOLS_LAB_LOG_ORDER_H
#define TENURE_TOOLS_LAB_LOG_ORDER_H
#include "tools/lab/log_files.h"

enum { MAX_LOG_STRETCHES = 4096 };

/* Events `first` to `end`, from one file, whose collections follow each other. */
typedef struct {
    guint first, end;
    gint64 first_id, last_id; /* a run's first line counts as collection -1 */
    double first_seconds, last_seconds;
    bool has_ids, is_chosen;
    const LogFile *file;
} Stretch;

/* Returns the run's stretches in order, or NULL if the events fall into more than MAX_LOG_STRETCHES.
 * `gap_count` is the number of places where collections are missing. */
GArray *log_order_latest_run(const GArray *events, const LogFile *files, int *gap_count);
#endif
