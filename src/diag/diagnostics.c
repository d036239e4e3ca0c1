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
#include <unistd.h>

static void print_flags(void)
{
    bool shows_defaults = flags.PrintFlagsInitial;
    for (FlagId id = 0; id < FLAG_COUNT && shows_defaults; id++)
        flag_reset(id);
    TEXT(text);
    if (flags.PrintCommandLineFlags)
        vm_options_print_changed(&text);
    if (flags.PrintFlagsFinal || shows_defaults)
        vm_options_print_table(&text);
    if (text.length) {
        fputs(text.chars, stdout);
        fflush(stdout);
    }
    if (shows_defaults)
        _exit(0);
}

void diagnostics_prepare(void)
{
    if (flags.HeapDumpGzipLevel > MAX_GZIP_LEVEL)
        fail_startup("HeapDumpGzipLevel must be between 0 and %d", MAX_GZIP_LEVEL);
    print_flags();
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
