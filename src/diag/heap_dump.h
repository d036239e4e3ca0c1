/* heap_dump.h: writes the heap in HPROF format, to a file that only its owner can read. */
#ifndef TENURE_DIAG_HEAP_DUMP_H
#define TENURE_DIAG_HEAP_DUMP_H
#include "base/text.h"
#include "threads/thread.h"

enum { MAX_GZIP_LEVEL = 9 };

typedef struct {
    const char *path;
    int gzip_level; /* 0 for a plain file */
    bool collects_first, overwrites;
    bool is_for_exhaustion; /* the caller's stack then ends in OutOfMemoryError.<init>, which analysers look for */
} HeapDumpRequest;

/* Returns the size of the file; or -1, with the reason appended to `problem`. */
MAY_GC int64_t heap_dump(Thread *t, const HeapDumpRequest *request, Text *problem);

/* The same, in the words that jcmd prints. */
MAY_GC bool heap_dump_and_report(Thread *t, const HeapDumpRequest *request, Text *report);
#endif
