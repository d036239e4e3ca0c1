/* compile_queue.h: the entrances that wait to be compiled, hottest first, and the thread that compiles them.
 * That thread is attached, but has no java.lang.Thread. Locking: the caller holds LOCK_COMPILER. */
#ifndef TENURE_JIT_COMPILE_QUEUE_H
#define TENURE_JIT_COMPILE_QUEUE_H
#include "jit/entrance.h"

/* Queues the entrance unless it is there already, and adds to its heat. */
void compile_queue_add(Entrance *entrance, uint32_t heat);
void compile_queue_remove(Entrance *entrance);

/* Drops the entrances of unmarked domains. */
void compile_queue_forget_dead(void);

/* Starts the thread now, though it has too little to do. */
void compile_queue_start_thread(void);
#endif
