/* member_name.h: the VM's side of java.lang.invoke.MemberName, which names a member for a method handle.
 * A resolved one holds its Method or Field in `vm_target`. Its `clazz` is the member's holder or a subtype of it, and
 * so keeps the member alive. */
#ifndef TENURE_LINKER_MEMBER_NAME_H
#define TENURE_LINKER_MEMBER_NAME_H
#include "object/handle.h"
#include "object/known.h"
#include "object/method.h"

ReferenceKind member_name_kind(const Object *member_name);

/* The Field of a resolved MemberName; NULL if it is unresolved or names a method. */
Field *member_name_field(const Object *member_name);

/* Resolve a MemberName to a member that is already at hand. `named` is the class through which it was reached. */
void member_name_set_method(Object *member_name, Method *method, const Class *named, bool dispatches);
void member_name_set_field(Object *member_name, Field *field, bool is_setter);

typedef struct {
    Class *caller; /* NULL for a trusted look-up, which checks nothing */
    bool checks_constraints;
    bool is_speculative; /* a missing member need not throw */
} MemberLookup;

/* Resolves by the class, name, type and kind that the MemberName holds. */
MAY_GC THROWS bool member_name_resolve(Thread *t, Handle member_name, MemberLookup lookup);

/* Fills in the name and the type of a resolved MemberName, where they are null. */
MAY_GC THROWS bool member_name_expand(Thread *t, Handle member_name);
#endif
