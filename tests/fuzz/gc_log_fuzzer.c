/* gc_log_fuzzer.c: tenure-lab's reader of GC logs, and the figures and sentences that it makes of one. */
#include "fuzzer.h"
#include "tools/lab/log_summary.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(GcLog) log = gc_log_read((const char *[]){file_of_input(data, size), nullptr}, &error);
    GUARANTEE(!log != !error);
    if (log && log->pauses->len) {
        Figures figures = figures_of(log);
        g_ptr_array_unref(log_summary(log, &figures));
    }
    return 0;
}
