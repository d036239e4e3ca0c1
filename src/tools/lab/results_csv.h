/* results_csv.h: a sweep's results.csv (RFC 4180, with line feeds), with a row for each finished run. */
#ifndef TENURE_TOOLS_LAB_RESULTS_CSV_H
#define TENURE_TOOLS_LAB_RESULTS_CSV_H
#include "tools/lab/store.h"

void results_csv_write(const Store *store);

/* Appends a cell and a comma. Text that a spreadsheet would take for a formula gets an apostrophe before it. */
void csv_add_text(GString *csv, const char *text);
#endif
