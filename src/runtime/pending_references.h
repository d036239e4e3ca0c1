/* pending_references.h: the Reference Handler's wait for the references that collections clear. */
#ifndef TENURE_RUNTIME_PENDING_REFERENCES_H
#define TENURE_RUNTIME_PENDING_REFERENCES_H
#include "threads/thread.h"

/* Blocks until some are pending. */
MAY_GC void pending_references_await(Thread *t);

/* After a collection that has left some. */
void pending_references_announce(void);
#endif
