/* object.c: the variables that object.h and known.h declare. */
#include "object/known.h"

char *heap_base;
KnownClasses known;
KnownOffsets offset_of;
