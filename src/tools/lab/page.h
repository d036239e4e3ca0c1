/* page.h: writes a report as one HTML file that needs no network, from the files in page/ and Chart.js.
 * Whatever comes from a user or a log enters it as escaped text or as JSON, and is never markup. */
#ifndef TENURE_TOOLS_LAB_PAGE_H
#define TENURE_TOOLS_LAB_PAGE_H
#include "tools/lab/json_values.h"

typedef struct {
    const char *title, *subject;
    const GPtrArray *summary; /* sentences, which can be read without scripts */
    const json_t *data;       /* has the key "run" or "sweep" */
} Page;

/* Exits, saying what to install, unless the pinned Chart.js is there. Call it before any long work. */
void page_require_chart_library(void);

void page_write(const char *path, const Page *page);
#endif
