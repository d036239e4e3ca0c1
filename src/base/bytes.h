/* bytes.h: moves of a few bytes, for which a call of the C library costs more than the work. */
#ifndef TENURE_BASE_BYTES_H
#define TENURE_BASE_BYTES_H
#include "base/defs.h"

typedef uint8_t Bytes16 __attribute__((vector_size(16), aligned(1)));
typedef uint64_t Bytes8 __attribute__((aligned(1)));
typedef uint32_t Bytes4 __attribute__((aligned(1)));
typedef uint16_t Bytes2 __attribute__((aligned(1)));

enum { SHORT_MOVE_BYTES = 32 };

/* Moves between one and two times sizeof(Type) bytes as a head and a tail, which may overlap. */
#define MOVE_ENDS(Type, target, source, size_bytes)                          \
    do {                                                                     \
        Type head = *(const Type *)(source);                                 \
        Type tail = *(const Type *)((source) + (size_bytes) - sizeof(Type)); \
        *(Type *)(target) = head;                                            \
        *(Type *)((target) + (size_bytes) - sizeof(Type)) = tail;            \
    } while (0)

/* Like memmove, up to SHORT_MOVE_BYTES. An element of up to 8 bytes is moved whole. */
static ALWAYS_INLINE void bytes_move_short(char *target, const char *source, size_t size_bytes)
{
    if (size_bytes >= 16)
        MOVE_ENDS(Bytes16, target, source, size_bytes);
    else if (size_bytes >= 8)
        MOVE_ENDS(Bytes8, target, source, size_bytes);
    else if (size_bytes >= 4)
        MOVE_ENDS(Bytes4, target, source, size_bytes);
    else if (size_bytes >= 2)
        MOVE_ENDS(Bytes2, target, source, size_bytes);
    else if (size_bytes)
        *target = *source;
}
#endif
