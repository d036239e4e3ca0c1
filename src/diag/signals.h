/* signals.h: the signals that Java code handles, and SIGQUIT, which dumps the threads.
 * A handler only counts its signal. The dispatcher, a pthread that becomes a Java thread at the first one, acts. */
#ifndef TENURE_DIAG_SIGNALS_H
#define TENURE_DIAG_SIGNALS_H
#include "threads/thread.h"

/* Takes SIGQUIT unless -Xrs was given. One that comes before the dispatcher starts waits for it. */
void signals_take_quit(void);

/* Starts the dispatcher, and defuses SIGPIPE and SIGXFSZ. The main thread must have its java.lang.Thread. */
void signals_initialize(void);

/* What SIGQUIT does, unless a tool has sent it in order to attach. */
MAY_GC void signals_dump_threads(Thread *t);

/* The handler that passes a signal to jdk.internal.misc.Signal.dispatch. */
void signals_forward(int number);

typedef void (*SignalHandler)(int number);

/* Returns the former handler, or SIG_ERR. */
SignalHandler signals_install(int number, SignalHandler handler);
#endif
