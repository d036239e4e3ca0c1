/* check.h: the checks that instructions make, and what they throw, in interpreted and compiled code alike. */
#ifndef TENURE_RUNTIME_CHECK_H
#define TENURE_RUNTIME_CHECK_H
#include "object/class.h"
#include "object/mutator.h"

/* Each has up to two details for its message. A class is given as its MetaAddress. */
typedef enum {
    CHECK_NULL,
    CHECK_DIVISOR,
    CHECK_LENGTH, /* the length */
    CHECK_INDEX,  /* the index, the array's length */
    CHECK_CAST,   /* the object's class, the wanted one */
    CHECK_STORE,  /* the element's class */
} Check;

MAY_GC void check_raise(Thread *t, Check check, int32_t first, int32_t second);

/* The class of what the check throws, or NULL if that has not been loaded. */
Class *check_exception_class(Check check);
#endif
