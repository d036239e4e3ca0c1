/* inflate.h: unpacks what the deflate method packed, through zlib. */
#ifndef TENURE_CLASSFILE_INFLATE_H
#define TENURE_CLASSFILE_INFLATE_H
#include "classfile/class_file.h"

typedef enum { DEFLATE_RAW, DEFLATE_WITH_ZLIB_HEADER } DeflateFormat;

/* `data` is NULL unless the stream is sound and unpacks to exactly `size_bytes`. */
Bytes inflate_into_arena(Bytes packed, DeflateFormat format, uint64_t size_bytes, Arena *arena);
#endif
