/* histogram.h: the count and size of each class's objects, as jmap -histo prints them. */
#ifndef TENURE_DIAG_HISTOGRAM_H
#define TENURE_DIAG_HISTOGRAM_H
#include "base/text.h"
#include "threads/thread.h"

MAY_GC void histogram_print(Thread *t, bool collects_first, Text *text);
#endif
