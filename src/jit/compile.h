/* compile.h: takes one entrance through the stages of compilation.h, and installs the result. */
#ifndef TENURE_JIT_COMPILE_H
#define TENURE_JIT_COMPILE_H
#include "jit/entrance.h"

/* The caller has set `is_being_compiled`, and has not reached a safepoint since; this clears it. */
MAY_GC void compile_entrance(Thread *t, Entrance *entrance);

/* While the world is stopped: tells the compilations under way that metadata which they have seen may be gone. */
void compile_note_unloading(void);
#endif
