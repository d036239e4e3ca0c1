/* perf_file.h: /tmp/hsperfdata_<user>/<pid>, by which jps finds a VM and jstat watches it.
 * A thread of its own makes the file and copies the counters to it, so neither start-up nor a pause waits for the disk.
 */
#ifndef TENURE_DIAG_PERF_FILE_H
#define TENURE_DIAG_PERF_FILE_H
#include "base/defs.h"

/* Once the heap exists. If the folder is not the user's alone, or anything else fails, the VM goes without the file. */
void perf_file_start(void);

/* From now on no file is made. */
void perf_file_stop(void);

/* Maps another VM's file, for reading. NULL if there is none that can be trusted. */
void *perf_file_map(int pid, size_t *size_bytes);
#endif
