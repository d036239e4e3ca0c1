/* log_json.h: reads Tenure's -Xlog:gc+json, which has one line for each collection (docs/collector.md). */
#ifndef TENURE_TOOLS_LAB_LOG_JSON_H
#define TENURE_TOOLS_LAB_LOG_JSON_H
#include "tools/lab/log_line.h"

/* Appends the events that the text of the same collection would give, if the line has a whole record. */
void log_json_parse(const char *line, guint16 file, GArray *events);

/* If the line is a record of Docker's json-file driver, replaces it with the line that it holds, which is shorter. */
void log_json_unwrap(char *line);
#endif
