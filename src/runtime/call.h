/* call.h: calls from C into Java. Nothing may be pending; the caller tests exception_pending afterwards. A reference
 * in the result is raw, and dies at the next MAY_GC call. */
#ifndef TENURE_RUNTIME_CALL_H
#define TENURE_RUNTIME_CALL_H
#include "object/handle.h"
#include "object/method.h"

/* Runs exactly `method`, whose class is initialised or being initialised. `arguments` has argument_slots entries,
 * the receiver first; their references are safe from the moment of the call. */
MAY_GC THROWS Slot call_exact(Thread *t, Method *method, const Slot *arguments);

/* Selects the method for the receiver, which is not null, first. */
MAY_GC THROWS Slot call_virtual(Thread *t, Method *resolved, const Slot *arguments);

/* Calls the member of `cls` that has this name and descriptor: a static one after initialising its class, a
 * constructor exactly, any other virtually. Each reference, the receiver first, is passed as a Handle; the other
 * arguments as int, int64_t or double. */
MAY_GC THROWS Slot call_named(Thread *t, Class *cls, const Symbol *name, const Symbol *descriptor, ...);

/* Initialises `cls`, makes an instance and runs the constructor with arguments as above, less the receiver. */
MAY_GC THROWS Object *call_constructor(Thread *t, Class *cls, const Symbol *descriptor, ...);
#endif
