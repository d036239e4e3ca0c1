/* deoptimize.h: turns the newest frame, a compiled one, into the interpreted frames that it stands for. */
#ifndef TENURE_RUNTIME_DEOPTIMIZE_H
#define TENURE_RUNTIME_DEOPTIMIZE_H
#include "runtime/compiled.h"
#include "threads/thread.h"

/* Leaves the anchor at the site's instruction, which has had no effect unless it is a call: then the frame is
 * suspended in it. A pending exception stays pending. If the objects that were never allocated find no room, the frame
 * is dropped instead, and the result is false with an OutOfMemoryError pending. */
MAY_GC THROWS bool deoptimize(Thread *t);

/* Does what a site asks: `return_address` is where its call of the site stub pushed one. True if the compiled code is
 * to go on; otherwise the interpreter goes on from the anchor, with any exception still to unwind. */
MAY_GC THROWS bool compiled_site_run(Thread *t, const char *const *return_address);
#endif
