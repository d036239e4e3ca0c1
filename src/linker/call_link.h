/* call_link.h: links the calls and constants that java.lang.invoke defines (JVMS 5.4.3.4 to 5.4.3.6). */
#ifndef TENURE_LINKER_CALL_LINK_H
#define TENURE_LINKER_CALL_LINK_H
#include "object/method.h"

/* A static method to call with the site's arguments, then the appendix if there is one. Lies in the caller's domain,
 * which keeps the target's class alive. That class is initialised. */
typedef struct {
    Method *target;
    Ref *appendix; /* may be NULL */
} CallLink;

/* For the invokedynamic at `pc`. Every thread gets the same link, or the same error. */
MAY_GC THROWS const CallLink *call_link_dynamic(Thread *t, const MethodBody *user, uint32_t pc, uint32_t index);

/* Whether `method` is MethodHandle.invoke or invokeExact, or one of VarHandle's access modes, as declared. */
bool method_needs_call_link(const Method *method);

/* For a call through pool entry `index`, which resolved to such a method. */
MAY_GC THROWS const CallLink *call_link_polymorphic(Thread *t, ConstantPool *pool, uint32_t index);

/* If `cls` declares a signature-polymorphic method of this name (JVMS 2.9.3), what a reference to it with this
 * descriptor resolves to; otherwise NULL. */
Method *polymorphic_method_find(const Class *cls, const Symbol *name, const Symbol *descriptor);

/* Makes the value of a MethodType, MethodHandle or dynamic constant. resolve_constant keeps the first answer. */
MAY_GC THROWS Object *call_link_make_constant(Thread *t, ConstantPool *pool, uint32_t index);
#endif
