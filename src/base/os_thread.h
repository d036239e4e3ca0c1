/* os_thread.h: starts the pthreads of the VM. None is ever joined. */
#ifndef TENURE_BASE_OS_THREAD_H
#define TENURE_BASE_OS_THREAD_H
#include <signal.h>
#include <stddef.h>

typedef struct {
    void *(*run)(void *argument);
    void *argument;
    size_t stack_bytes;              /* 0 for the C library's default */
    const sigset_t *blocked_signals; /* NULL for those of the caller */
} OsThread;

/* Returns 0, or an errno. */
int os_thread_start(OsThread thread);
#endif
