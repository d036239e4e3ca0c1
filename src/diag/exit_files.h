/* exit_files.h: the files in /tmp that must not outlast the process. */
#ifndef TENURE_DIAG_EXIT_FILES_H
#define TENURE_DIAG_EXIT_FILES_H
#include "base/defs.h"

typedef enum { EXIT_FILE_ATTACH_SOCKET, EXIT_FILE_PERF_DATA, EXIT_FILE_COUNT } ExitFile;

/* `path` lasts for ever. */
void exit_files_add(ExitFile which, const char *path);

/* Safe in a signal handler. exit() calls it too. */
void exit_files_remove(void);
#endif
