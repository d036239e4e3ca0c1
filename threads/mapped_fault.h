/* mapped_fault.h: turns an access past the end of a truncated mapped file into an InternalError.
 * Such accesses are plain loads and stores. The handler of their SIGBUS puts a page of zeros in the file's place, so
 * that the instruction completes, and arms the thread's poll, which puts the file's page back and throws. */
#ifndef TENURE_THREADS_MAPPED_FAULT_H
#define TENURE_THREADS_MAPPED_FAULT_H
#include "threads/thread.h"

/* For the handler of SIGBUS, on the thread that touched `address`. False if the fault is not of this kind. */
bool mapped_fault_absorb(const void *address, uintptr_t pc);

/* Puts back the pages that `t` has covered, if any. It must do so before it waits for anything. */
void mapped_fault_uncover(Thread *t);
#endif
