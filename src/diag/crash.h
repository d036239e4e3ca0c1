/* crash.h: reports a fatal signal on standard error and in a file, with the flags and the native and Java stacks, and
 * then dies of it. */
#ifndef TENURE_DIAG_CRASH_H
#define TENURE_DIAG_CRASH_H

/* Leaves alone any signal that the embedder already handles. `abort_hook`, if not NULL, runs after the report. */
void crash_install_handlers(void (*abort_hook)(void));
#endif
