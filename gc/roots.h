/* roots.h: the strong roots, cut into tasks that workers may run in parallel. */
#ifndef TENURE_GC_ROOTS_H
#define TENURE_GC_ROOTS_H
#include "object/object.h"

typedef enum {
    ROOTS_YOUNG, /* all that may hold a young object */
    ROOTS_LIVE,  /* those that keep objects and classes alive: of the domains, only the held ones' */
    ROOTS_ALL,
} RootSet;

uint32_t roots_task_count(void);
void roots_visit(RootSet set, uint32_t task, RefVisitor *visitor);
/* Whether ROOTS_YOUNG leaves the task out. */
bool roots_are_old(uint32_t task);

/* For when no young object is left. */
void roots_forget_young(void);
#endif
