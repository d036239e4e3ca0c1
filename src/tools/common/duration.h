/* duration.h: lengths of time, as people type and read them. */
#ifndef TENURE_TOOLS_COMMON_DURATION_H
#define TENURE_TOOLS_COMMON_DURATION_H

/* Reads "90", "90s", "250ms", "1.5m", "2h" or "1h30m". Returns false for anything else, and for zero. */
bool duration_parse(const char *text, double *seconds);

/* Such as "0.4 ms", "12 s", "3 min 5 s" or "2 h 10 min". The caller frees it with g_free. */
char *duration_format(double seconds);
#endif
