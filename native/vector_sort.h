/* vector_sort.h: sorts keys that hold no NaN and no negative zero. False leaves them in some order, for Java to sort.
 */
#ifndef TENURE_NATIVE_VECTOR_SORT_H
#define TENURE_NATIVE_VECTOR_SORT_H
#include "classfile/descriptor.h"

bool vector_sort_avx2(BasicType type, char *keys, ptrdiff_t count);
bool vector_sort_avx512(BasicType type, char *keys, ptrdiff_t count);
#endif
