/* heap_dump.c: makes the file, and puts the parts of a dump in their order. */
#include "diag/heap_dump.h"
#include "base/clock.h"
#include "diag/hprof.h"
#include "gc/heap.h"
#include "threads/safepoint.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TAG_HEAP_DUMP_END = 0x2C };

/* The file is always a new one, so it is ours alone, and no link can lead the dump elsewhere. */
static int create_file(const char *path, bool overwrites)
{
    struct stat status;
    if (overwrites && lstat(path, &status) == 0 && (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)))
        unlink(path);
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

static void write_dump(Hprof *dump, const Thread *exhausted)
{
    static const char format[] = "JAVA PROFILE 1.0.2";
    HprofStream *stream = &dump->stream;
    hprof_flush(stream);
    hprof_put_elements(stream, format, sizeof format, 1);
    hprof_put(stream, HPROF_ID_BYTES, 4);
    hprof_put(stream, (uint64_t)(clock_wall_nanos() / NANOS_PER_MILLI), 8);
    hprof_list_classes(dump);
    hprof_list_stacks(dump, exhausted);
    hprof_write_classes(dump);
    hprof_write_roots(dump, exhausted);
    hprof_write_objects(dump);
    hprof_begin_record(stream, TAG_HEAP_DUMP_END, 0);
    hprof_close(stream);
}

MAY_GC int64_t heap_dump(Thread *t, const HeapDumpRequest *request, Text *problem)
{
    if (request->gzip_level < 0 || request->gzip_level > MAX_GZIP_LEVEL) {
        text_printf(problem, "Compression level out of range (1-9): %d", request->gzip_level);
        return -1;
    }
    Hprof dump = {.file = {create_file(request->path, request->overwrites), request->gzip_level,
                           .lock = PTHREAD_MUTEX_INITIALIZER},
                  .stream.file = &dump.file};
    if (dump.file.descriptor < 0) {
        text_printf(problem, "Unable to create %s: %s", request->path, strerror(errno));
        return -1;
    }
    if (request->collects_first)
        heap_collect_fully(t, "Heap Dump Initiated GC", false);
    safepoint_begin(t, "HeapDumper");
    write_dump(&dump, request->is_for_exhaustion ? t : nullptr);
    safepoint_end(t);
    arena_release(&dump.arena);
    map_free(&dump.names);
    map_free(&dump.classes);
    thread_enter_safe(t); /* a network's file system writes now */
    if (close(dump.file.descriptor) != 0 && !dump.file.error)
        dump.file.error = errno;
    thread_leave_safe(t);
    if (!dump.file.error)
        return dump.file.size_bytes;
    text_printf(problem, "Dump file %s is incomplete: %s", request->path, strerror(dump.file.error));
    return -1;
}

MAY_GC bool heap_dump_and_report(Thread *t, const HeapDumpRequest *request, Text *report)
{
    int64_t start_nanos = clock_uptime_nanos();
    int64_t size_bytes = heap_dump(t, request, report);
    if (size_bytes >= 0)
        text_printf(report, "Heap dump file created [%" PRId64 " bytes in %.3f secs]", size_bytes,
                    (double)(clock_uptime_nanos() - start_nanos) / NANOS_PER_SECOND);
    text_append(report, "\n");
    return size_bytes >= 0;
}
