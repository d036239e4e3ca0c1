/* out_of_memory.c: the first thread to run out does the work. Others wait for it, since their errors could end the
 * process, or free what the dump is meant to show. */
#include "diag/out_of_memory.h"
#include "base/flags.h"
#include "base/log.h"
#include "diag/diagnostics.h"
#include "diag/heap_dump.h"
#include "diag/shell_command.h"
#include "threads/park.h"
#include "threads/safepoint.h"
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { UNREPORTED, REPORTING, REPORTED };

MAY_GC static void dump_heap(Thread *t, const char *message)
{
    const char *wanted = flags.HeapDumpPath && *flags.HeapDumpPath ? flags.HeapDumpPath : nullptr;
    AUTO_FREE char *expanded = log_expand_path(wanted ?: "");
    struct stat status;
    TEXT(path);
    text_append(&path, expanded);
    if (!wanted || (stat(expanded, &status) == 0 && S_ISDIR(status.st_mode)))
        text_printf(&path, "%sjava_pid%d.hprof%s", wanted && path.chars[path.length - 1] != '/' ? "/" : "", getpid(),
                    flags.HeapDumpGzipLevel ? ".gz" : "");
    dprintf(STDOUT_FILENO, "java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", message, path.chars);
    TEXT(report);
    HeapDumpRequest request = {path.chars, (int)flags.HeapDumpGzipLevel, .is_for_exhaustion = true};
    heap_dump_and_report(t, &request, &report);
    dprintf(STDOUT_FILENO, "%s", report.chars);
}

MAY_GC static void run_command(Thread *t, const char *message)
{
    dprintf(STDOUT_FILENO, "#\n# java.lang.OutOfMemoryError: %s\n", message);
    thread_enter_safe(t); /* the command may attach to us */
    shell_command_run(flags.OnOutOfMemoryError);
    thread_leave_safe(t);
}

MAY_GC void out_of_memory_report(Thread *t, const char *message)
{
    static volatile uint32_t progress;
    if (!(flags.HeapDumpOnOutOfMemoryError || flags.OnOutOfMemoryError || flags.CrashOnOutOfMemoryError ||
          flags.ExitOnOutOfMemoryError))
        return;
    if (!atomic_cas_u32(&progress, UNREPORTED, REPORTING)) {
        thread_enter_safe(t);
        /* One that is not counted yet may be the attach listener, which the command is waiting for. */
        while (progress == REPORTING && t->is_counted)
            park_while(&progress, REPORTING, NO_DEADLINE);
        thread_leave_safe(t);
        return;
    }
    if (flags.HeapDumpOnOutOfMemoryError)
        dump_heap(t, message);
    if (flags.OnOutOfMemoryError)
        run_command(t, message);
    if (flags.CrashOnOutOfMemoryError)
        fatal("aborting due to java.lang.OutOfMemoryError: %s", message);
    if (flags.ExitOnOutOfMemoryError) {
        dprintf(STDOUT_FILENO, "Terminating due to java.lang.OutOfMemoryError: %s\n", message);
        diagnostics_stop();
        _exit(3);
    }
    atomic_store_u32(&progress, REPORTED);
    park_wake(&progress, PARK_ALL);
}
