/* thread_memory.h: the memory of a thread, which is reserved at once and committed as it is touched.
 *
 *   mapping:  | slack | <- Java frames | signal stack |        and apart from it, the pthread's own C stack
 *                     ^ stack.limit    ^ stack.top
 *
 * Locking: LOCK_THREADS guards the spare Threads. */
#ifndef TENURE_THREADS_THREAD_MEMORY_H
#define TENURE_THREADS_THREAD_MEMORY_H
#include "threads/thread.h"

/* A SAFE thread that is in no list, with room for `stack_bytes` of frames; 0 takes -Xss. NULL if memory is lacking. */
Thread *thread_allocate(size_t stack_bytes);
void thread_free(Thread *t);

/* The size of C stack that goes with the thread's region. */
size_t thread_native_stack_bytes(const Thread *t);

/* Makes `t` the calling pthread's thread, and undoes that. */
void thread_bind(Thread *t);
void thread_unbind(Thread *t);

/* Makes room for one more entry. */
void lock_stack_grow(LockStack *locks);
#endif
