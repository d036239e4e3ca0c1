/* unsafe_memory.c: Unsafe's native memory and bulk operations. The library has checked the arguments. */
#include "base/memory.h"
#include "gc/heap.h"
#include "native/intrinsic.h"
#include "native/unsafe.h"
#include <stdlib.h>
#include <string.h>

/* The library turns 0 into an OutOfMemoryError. */
INTRINSIC_VALUE(allocate_memory, slot_of_long((int64_t)mem_try_alloc(argument(arguments, 1).j)))
INTRINSIC_VALUE(reallocate_memory,
                slot_of_long((int64_t)mem_try_realloc((void *)argument(arguments, 1).j, argument(arguments, 3).j)))
INTRINSIC_VALUE(free_memory, (mem_free((void *)argument(arguments, 1).j), SLOT_VOID))
INTRINSIC_VALUE(set_memory,
                (memset(unsafe_address(arguments, 1), argument(arguments, 6).i, argument(arguments, 4).j), SLOT_VOID))
INTRINSIC_VALUE(copy_memory,
                (memmove(unsafe_address(arguments, 4), unsafe_address(arguments, 1), argument(arguments, 7).j),
                 SLOT_VOID))

/* Only watches: the library still does its own accounting. */
INTRINSIC(reserve_memory)
{
    heap_note_direct_buffer(t, (size_t)argument(arguments, 0).j);
    return INTRINSIC_DECLINED;
}

#define SWAP_ELEMENTS(width)                                                                           \
    static void swap_##width(char *start, size_t size_bytes)                                           \
    {                                                                                                  \
        typedef uint##width##_t Unaligned __attribute__((aligned(1)));                                 \
        for (Unaligned *element = (Unaligned *)start; (char *)element < start + size_bytes; element++) \
            *element = __builtin_bswap##width(*element);                                               \
    }

SWAP_ELEMENTS(16)
SWAP_ELEMENTS(32)
SWAP_ELEMENTS(64)

INTRINSIC(copy_swap_memory)
{
    int64_t element_bytes = argument(arguments, 9).j;
    copy_memory(t, arguments);
    (element_bytes == 2   ? swap_16
     : element_bytes == 4 ? swap_32
                          : swap_64)(unsafe_address(arguments, 4), argument(arguments, 7).j);
    return done_void();
}

INTRINSIC_VALUE(load_average,
                slot_of_int(getloadavg(ARRAY_ELEMENTS(ref_decode_nonnull(argument(arguments, 1).ref), double),
                                       argument(arguments, 2).i)))

BUILTINS(UNSAFE_CLASS, {"allocateMemory0", "(J)J", nullptr, allocate_memory},
         {"reallocateMemory0", "(JJ)J", nullptr, reallocate_memory}, {"freeMemory0", "(J)V", nullptr, free_memory},
         {"setMemory0", "(" UNSAFE_PLACE "JB)V", nullptr, set_memory},
         {"copyMemory0", "(" UNSAFE_PLACE UNSAFE_PLACE "J)V", nullptr, copy_memory},
         {"copySwapMemory0", "(" UNSAFE_PLACE UNSAFE_PLACE "JJ)V", nullptr, copy_swap_memory},
         {"getLoadAverage0", "([DI)I", nullptr, load_average});
BUILTINS("java/nio/Bits", {"reserveMemory", "(JJ)V", nullptr, reserve_memory});
