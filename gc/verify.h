/* verify.h: checks the invariants of the whole heap, and aborts with a message at the first that is broken. */
#ifndef TENURE_GC_VERIFY_H
#define TENURE_GC_VERIFY_H

/* The world is stopped, and no thread has an allocation buffer. `when` is "before" or "after". */
void verify_heap(const char *when);
#endif
