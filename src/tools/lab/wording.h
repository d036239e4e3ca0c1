/* wording.h: sizes as the VM takes them, and figures as people read them. */
#ifndef TENURE_TOOLS_LAB_WORDING_H
#define TENURE_TOOLS_LAB_WORDING_H
#include <glib.h>

#define MEGABYTE (1024.0 * 1024.0)

/* Reads a size as -Xmx does: digits, and perhaps k, m, g or t. */
bool size_parse(const char *text, double *bytes);

/* Returned by value, so that `say_bytes(n).text` can be an argument of printf. */
typedef struct {
    char text[80];
} Phrase;

/* "512 KB", "1.25 GB". */
Phrase say_bytes(double bytes);
/* "0.41 ms", "12.5 s". */
Phrase say_seconds(double seconds);
/* "0.25%", "38%". */
Phrase say_percent(double fraction);
/* "1 pause", "12,000 pauses". */
Phrase say_count(size_t count, const char *noun);
#endif
