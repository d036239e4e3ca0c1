/* hprof_file.h: the bytes of an HPROF file, on their way from several threads to the disk.
 * Each thread fills a stream of its own, and writes it out a block at a time. A compressed block is a gzip member, so
 * compression runs in parallel too, and readers that know the block size can seek. */
#ifndef TENURE_DIAG_HPROF_FILE_H
#define TENURE_DIAG_HPROF_FILE_H
#include "base/defs.h"
#include <pthread.h>
#include <string.h>

enum { HPROF_BLOCK_BYTES = 1 << 20, HPROF_RECORD_HEADER_BYTES = 9, HPROF_ID_BYTES = 8 };

typedef struct {
    int descriptor, gzip_level;
    pthread_mutex_t lock; /* guards the rest, and keeps the blocks of one record together */
    int64_t size_bytes;
    int error; /* the first errno */
} HprofFile;

/* All zeros but for `file` is an empty stream. */
typedef struct {
    HprofFile *file;
    uint8_t *start, *top, *limit;
    uint8_t *segment; /* the header of the open HEAP DUMP SEGMENT, or NULL */
    bool is_in_long_segment;
    struct z_stream_s *deflater;
} HprofStream;

/* Writes the block out and starts another. */
void hprof_flush(HprofStream *stream);

/* Flushes and frees. */
void hprof_close(HprofStream *stream);

/* Starts a record of the file's top level. */
void hprof_begin_record(HprofStream *stream, uint8_t tag, size_t body_bytes);

void hprof_begin_segment(HprofStream *stream, size_t first_item_bytes);

/* Starts one of the sub-records of a heap dump, whose size includes its tag. One that fits in a block will lie in this
 * one; a longer one must be ended. */
static inline void hprof_begin_item(HprofStream *stream, size_t size_bytes)
{
    if (UNLIKELY(!stream->segment || size_bytes > (size_t)(stream->limit - stream->top)))
        hprof_begin_segment(stream, size_bytes);
}

void hprof_end_item(HprofStream *stream);

/* Writes the low `size_bytes` of the value, big-endian. A block has slack for the whole word that this stores. */
static ALWAYS_INLINE uint8_t *hprof_store(uint8_t *at, uint64_t value, size_t size_bytes)
{
    value = __builtin_bswap64(value << (64 - 8 * size_bytes));
    memcpy(at, &value, sizeof value);
    return at + size_bytes;
}

static inline void hprof_put(HprofStream *stream, uint64_t value, size_t size_bytes)
{
    if (UNLIKELY(size_bytes > (size_t)(stream->limit - stream->top)))
        hprof_flush(stream);
    stream->top = hprof_store(stream->top, value, size_bytes);
}

static inline void hprof_put_id(HprofStream *stream, const void *id)
{
    hprof_put(stream, (uintptr_t)id, HPROF_ID_BYTES);
}

/* Elements of 1, 2, 4 or 8 bytes. */
void hprof_put_elements(HprofStream *stream, const void *elements, size_t count, size_t element_bytes);
#endif
