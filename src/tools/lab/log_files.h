/* log_files.h: finds the files of a rotated log, and turns their lines into events. */
#ifndef TENURE_TOOLS_LAB_LOG_FILES_H
#define TENURE_TOOLS_LAB_LOG_FILES_H
#include "tools/lab/log_line.h"

enum { MAX_LOG_FILES = 2000 };

typedef struct {
    const char *path;
    double modified_seconds;
    bool is_archive; /* named as rotation names them: gc.log.3 */
} LogFile;

/* The archives of `path` that lie beside it, and then `path`. The caller frees the array of strings. */
GPtrArray *log_files_with_archives(const char *path);

/* Appends the file's events, plain or gzipped, and fills in the rest of `file`. The path "-" is standard input. */
bool log_file_read(LogFile *file, guint16 number, GArray *events, GError **error);
#endif
