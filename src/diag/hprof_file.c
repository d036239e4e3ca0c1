/* hprof_file.c: a record that spans blocks holds the file's lock from its first to its last. */
#include "diag/hprof_file.h"
#include "base/memory.h"
#include <errno.h>
#include <unistd.h>
#include <zlib.h>

enum { TAG_HEAP_DUMP_SEGMENT = 0x1C, GZIP_WINDOW_BITS = 15 + 16, MEMORY_LEVEL = 8 };

/* Stored blocks, and gzip's header and trailer, add less than this. */
enum { PACKED_BYTES = HPROF_BLOCK_BYTES + HPROF_BLOCK_BYTES / 64 };

static void write_locked(HprofFile *file, const uint8_t *bytes, size_t length)
{
    while (length && !file->error) {
        ssize_t written = write(file->descriptor, bytes, length);
        if (written < 0) {
            file->error = errno == EINTR ? 0 : errno;
            continue;
        }
        bytes += written;
        length -= (size_t)written;
        file->size_bytes += written;
    }
}

static uint8_t *packed_block(const HprofStream *stream)
{
    return stream->limit + sizeof(uint64_t);
}

/* Returns the member's length, or 0 if zlib has no memory. */
static size_t compress_block(HprofStream *stream)
{
    static_assert(HPROF_BLOCK_BYTES == 1048576, "the comment names the size");
    gz_header header = {.comment = (Bytef *)"HPROF BLOCKSIZE=1048576"};
    z_stream *deflater = stream->deflater;
    if (deflateReset(deflater) != Z_OK || deflateSetHeader(deflater, &header) != Z_OK)
        return 0;
    deflater->next_in = stream->start;
    deflater->avail_in = (uInt)(stream->top - stream->start);
    deflater->next_out = packed_block(stream);
    deflater->avail_out = PACKED_BYTES;
    return deflate(deflater, Z_FINISH) == Z_STREAM_END ? deflater->total_out : 0;
}

static void open_stream(HprofStream *stream)
{
    int level = stream->file->gzip_level;
    stream->start = stream->top = mem_alloc(HPROF_BLOCK_BYTES + sizeof(uint64_t) + (level ? PACKED_BYTES : 0));
    stream->limit = stream->start + HPROF_BLOCK_BYTES;
    if (level) {
        stream->deflater = mem_alloc_zeroed(1, sizeof(z_stream));
        deflateInit2(stream->deflater, level, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    }
}

static void end_segment(HprofStream *stream)
{
    if (!stream->segment)
        return;
    uint32_t length = __builtin_bswap32((uint32_t)(stream->top - stream->segment - HPROF_RECORD_HEADER_BYTES));
    memcpy(stream->segment + HPROF_RECORD_HEADER_BYTES - sizeof length, &length, sizeof length);
    stream->segment = nullptr;
}

void hprof_flush(HprofStream *stream)
{
    if (!stream->start)
        open_stream(stream);
    end_segment(stream);
    HprofFile *file = stream->file;
    if (stream->top != stream->start && !*(volatile int *)&file->error) {
        size_t length = stream->deflater ? compress_block(stream) : (size_t)(stream->top - stream->start);
        if (!stream->is_in_long_segment)
            pthread_mutex_lock(&file->lock);
        if (!length)
            file->error = ENOMEM;
        write_locked(file, stream->deflater ? packed_block(stream) : stream->start, length);
        if (!stream->is_in_long_segment)
            pthread_mutex_unlock(&file->lock);
    }
    stream->top = stream->start;
}

void hprof_close(HprofStream *stream)
{
    if (!stream->start)
        return;
    hprof_flush(stream);
    if (stream->deflater)
        deflateEnd(stream->deflater);
    mem_free(stream->deflater);
    mem_free(stream->start);
    *stream = (HprofStream){.file = stream->file};
}

void hprof_begin_record(HprofStream *stream, uint8_t tag, size_t body_bytes)
{
    end_segment(stream);
    hprof_put(stream, tag, 1);
    hprof_put(stream, 0, 4); /* microseconds since the file's time stamp */
    hprof_put(stream, body_bytes, 4);
}

void hprof_begin_segment(HprofStream *stream, size_t first_item_bytes)
{
    hprof_flush(stream);
    hprof_begin_record(stream, TAG_HEAP_DUMP_SEGMENT, first_item_bytes);
    stream->is_in_long_segment = first_item_bytes > (size_t)(stream->limit - stream->top);
    if (stream->is_in_long_segment)
        pthread_mutex_lock(&stream->file->lock);
    else
        stream->segment = stream->start;
}

void hprof_end_item(HprofStream *stream)
{
    if (!stream->is_in_long_segment)
        return;
    hprof_flush(stream);
    stream->is_in_long_segment = false;
    pthread_mutex_unlock(&stream->file->lock);
}

#define SWAP_ELEMENTS(bits)                                                                    \
    for (size_t i = 0; i < part; i++) {                                                        \
        uint##bits##_t swapped = __builtin_bswap##bits(((const uint##bits##_t *)elements)[i]); \
        memcpy(to + i * sizeof swapped, &swapped, sizeof swapped);                             \
    }

void hprof_put_elements(HprofStream *stream, const void *elements, size_t count, size_t element_bytes)
{
    for (;;) {
        uint8_t *to = stream->top;
        size_t part = MIN(count, (size_t)(stream->limit - to) >> __builtin_ctzll(element_bytes));
        if (element_bytes == 1)
            memcpy(to, elements, part);
        else if (element_bytes == 2)
            SWAP_ELEMENTS(16)
        else if (element_bytes == 4)
            SWAP_ELEMENTS(32)
        else
            SWAP_ELEMENTS(64)
        stream->top += part * element_bytes;
        count -= part;
        if (!count)
            return;
        elements = (const char *)elements + part * element_bytes;
        hprof_flush(stream);
    }
}
