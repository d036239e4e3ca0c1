/* inflate.c: one call of zlib, into a buffer that may fail, since a damaged file can claim any size. */
#include "classfile/inflate.h"
#include "base/memory.h"
#define ZLIB_CONST
#include <zlib.h>

Bytes inflate_into_arena(Bytes packed, DeflateFormat format, uint64_t size_bytes, Arena *arena)
{
    enum { BEST_RATIO = 1032 }; /* two bits stand for 258 bytes at most */
    bool is_possible = size_bytes && size_bytes <= INT32_MAX && size_bytes / BEST_RATIO <= packed.length;
    AUTO_FREE uint8_t *buffer = is_possible ? mem_try_alloc(size_bytes) : nullptr;
    z_stream stream = {
        .next_in = packed.data, .avail_in = packed.length, .next_out = buffer, .avail_out = (uInt)size_bytes};
    if (!buffer || inflateInit2(&stream, format == DEFLATE_RAW ? -MAX_WBITS : MAX_WBITS) != Z_OK)
        return (Bytes){};
    bool is_sound = inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out;
    inflateEnd(&stream);
    return is_sound ? (Bytes){arena_copy(arena, buffer, size_bytes), (uint32_t)size_bytes} : (Bytes){};
}
