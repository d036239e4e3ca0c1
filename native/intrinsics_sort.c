/* intrinsics_sort.c: Arrays.sort of ints, longs, floats and doubles. It stands in for the recursive step of the JDK's
 * own, which splits longer ranges, and has taken out NaNs and negative zeros beforehand. */
#include "native/intrinsic.h"
#include "native/vector_sort.h"
#include <sys/platform/x86.h>

/* The most keys take a millisecond or two. */
enum { LEAST_KEYS = 8, MOST_KEYS = 1 << 18 };

/* sort(Sorter sorter, array, int bits, int low, int high) */
INTRINSIC(sort_range)
{
    const Object *array = argument_object(arguments, 1);
    int32_t low = argument_int(arguments, 3), count = argument_int(arguments, 4) - low;
    if (!array || count < LEAST_KEYS || count > MOST_KEYS || !CPU_FEATURE_ACTIVE(AVX2))
        return INTRINSIC_DECLINED;
    const Class *cls = object_class(array);
    char *keys = array_range(array, cls->element_size_log2, low, count);
    auto sort = CPU_FEATURE_ACTIVE(AVX512F) ? vector_sort_avx512 : vector_sort_avx2;
    return keys && sort(cls->component->basic_type, keys, count) ? done_void() : INTRINSIC_DECLINED;
}

#define SORT_OF(T) {"sort", "(Ljava/util/DualPivotQuicksort$Sorter;[" T "III)V", nullptr, sort_range}

BUILTINS("java/util/DualPivotQuicksort", SORT_OF("I"), SORT_OF("J"), SORT_OF("F"), SORT_OF("D"));
