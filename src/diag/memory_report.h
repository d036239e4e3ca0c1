/* memory_report.h: where the memory is, for GC.heap_info, VM.native_memory and Compiler.codecache. */
#ifndef TENURE_DIAG_MEMORY_REPORT_H
#define TENURE_DIAG_MEMORY_REPORT_H
#include "base/text.h"
#include "gc/statistics.h"

void memory_report_heap(Text *text);
void memory_report_code(Text *text);

/* In the layout of HotSpot's Native Memory Tracking summary. */
void memory_report_native(Text *text, const char *unit_name, size_t unit_bytes, bool is_detailed);

HeapUsage code_cache_usage(void);

/* Its part of -Xms. Survivors have no room until they need it. */
size_t pool_initial_bytes(HeapPool pool);
#endif
