/* allocation_sites.h: names the place in Java code that made a sampled object, and carries the collector's judgement
 * of that site to its instruction and its compiled code. That happens at the site's next sample, so code that allocates
 * little is left as it is. A site is a bytecode and a class; hidden and native methods count as their caller. */
#ifndef TENURE_RUNTIME_ALLOCATION_SITES_H
#define TENURE_RUNTIME_ALLOCATION_SITES_H
#include "base/text.h"
#include "gc/heap.h"

/* For an allocation that is a sample, and whose object has its header. */
void allocation_sites_note(Thread *t, Allocation allocation, size_t size_bytes);

/* While the domains still list their classes. */
void allocation_sites_unload(void);

/* Appends the profile of -XX:+ProfileAllocationSites: a line for each site, the one that allocated most first. */
void allocation_sites_print(Text *text);
#endif
