/* after_collection.h: who hears that a collection has ended: the Reference Handler, and the management beans. */
#ifndef TENURE_RUNTIME_AFTER_COLLECTION_H
#define TENURE_RUNTIME_AFTER_COLLECTION_H
#include "threads/thread.h"

/* If set, runs at the end of each of the collector's pauses, with the world still stopped. */
extern void (*after_collection_observer)(void);

/* Blocks until some cleared references are pending. */
MAY_GC void after_collection_await_references(Thread *t);

/* Ends the collector's pause, and tells them. */
void after_collection_resume(Thread *t);
#endif
