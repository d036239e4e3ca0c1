#include "diag/diagnostics.h"
#include "base/flags.h"
#include "diag/attach.h"
#include "diag/exit_files.h"
#include "diag/heap_dump.h"
#include "diag/management_agent.h"
#include "diag/out_of_memory.h"
#include "diag/perf_file.h"
#include "diag/profiler.h"
#include "diag/signals.h"
#include "diag/vm_option.h"
#include "runtime/exception.h"
#include <stdio.h>

void diagnostics_prepare(void)
{
    if (flags.HeapDumpGzipLevel > MAX_GZIP_LEVEL)
        fail_startup("HeapDumpGzipLevel must be between 0 and %d", MAX_GZIP_LEVEL);
    if (flags.PrintFlagsFinal) {
        TEXT(table);
        vm_options_print_table(&table);
        fputs(table.chars, stdout);
        fflush(stdout);
    }
    signals_take_quit();
    perf_file_start();
    profiler_start();
}

MAY_GC THROWS bool diagnostics_start(Thread *t)
{
    exception_exhaustion_observer = out_of_memory_report;
    attach_initialize();
    signals_initialize();
    return management_agent_start_if_wanted(t);
}

void diagnostics_stop(void)
{
    perf_file_stop();
    exit_files_remove();
    profiler_finish();
}
