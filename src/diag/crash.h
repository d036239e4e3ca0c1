/* crash.h: reports a fatal signal on standard error, with the native and the Java stack, and then dies of it. */
#ifndef TENURE_DIAG_CRASH_H
#define TENURE_DIAG_CRASH_H

/* Leaves alone any signal that the embedder already handles. `abort_hook`, if not NULL, runs after the report. */
void crash_install_handlers(void (*abort_hook)(void));
#endif
