/* progress.h: tells on standard error how far a series of steps has come, and how long the rest will take.
 * A terminal gets one status line that is rewritten; a file gets only the lines of progress_note.
 * One thread at a time may use a Progress. */
#ifndef TENURE_TOOLS_COMMON_PROGRESS_H
#define TENURE_TOOLS_COMMON_PROGRESS_H
#include <glib.h>

typedef struct {
    int done, total;       /* the caller counts `done` up; `total` is 0 if unknown */
    int done_before;       /* by an earlier process, so they say nothing about the pace */
    double budget_seconds; /* 0 if there is none */
    gint64 start_micros;
} Progress;

Progress progress_start(int done, int total, double budget_seconds);
double progress_elapsed_seconds(const Progress *progress);

/* By the pace so far or the budget, whichever ends sooner; negative while unknown. */
double progress_seconds_left(const Progress *progress);

/* Rewrites the status line, as in "[3/12, 40 s left] TEXT". */
G_GNUC_PRINTF(2, 3) void progress_show(const Progress *progress, const char *format, ...);

/* Prints such a line for good. */
G_GNUC_PRINTF(2, 3) void progress_note(const Progress *progress, const char *format, ...);

/* Erases the status line. Call it before printing anything else. */
void progress_clear(void);
#endif
