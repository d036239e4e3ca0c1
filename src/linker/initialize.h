/* initialize.h: linking (JVMS 5.4) and initialisation (JVMS 5.5). */
#ifndef TENURE_LINKER_INITIALIZE_H
#define TENURE_LINKER_INITIALIZE_H
#include "object/class.h"

/* Takes an object that Java code will never see, for threads to wait on. */
void initialization_start(Object *monitor);

/* Verifies and prepares the class and its supertypes. */
MAY_GC THROWS bool class_link(Thread *t, Class *cls);

MAY_GC THROWS bool class_run_initialization(Thread *t, Class *cls);

static inline bool class_is_initialized(const Class *cls)
{
    return *(const volatile uint8_t *)&cls->state == CLASS_INITIALIZED;
}

/* True once the class is initialised, or while `t` itself is initialising it. */
MAY_GC THROWS static inline bool class_initialize(Thread *t, Class *cls)
{
    return LIKELY(class_is_initialized(cls)) || class_run_initialization(t, cls);
}
#endif
