#include "base/os_thread.h"
#include <pthread.h>

int os_thread_start(OsThread thread)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (thread.stack_bytes)
        pthread_attr_setstacksize(&attributes, thread.stack_bytes);
    if (thread.blocked_signals)
        pthread_attr_setsigmask_np(&attributes, thread.blocked_signals);
    pthread_t pthread;
    int error = pthread_create(&pthread, &attributes, thread.run, thread.argument);
    pthread_attr_destroy(&attributes);
    return error;
}
