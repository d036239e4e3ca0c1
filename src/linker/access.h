/* access.h: who may use what (JVMS 5.4.4), and the loader constraints that such a use imposes (JVMS 5.3.4).
 * Subclasses of reflection's MagicAccessorImpl may use anything. */
#ifndef TENURE_LINKER_ACCESS_H
#define TENURE_LINKER_ACCESS_H
#include "object/class.h"

/* JVMS 5.3: the same package name and defining loader. An array is in its element's package. */
static inline bool class_same_package(const Class *first, const Class *second)
{
    return first->package == second->package;
}

bool class_is_magic_accessor(const Class *cls);

/* Whether `user` may name `target`, which may be an array or a primitive class. Modules count. */
bool class_is_accessible(const Class *user, const Class *target);

/* The same, throwing IllegalAccessError if not. */
MAY_GC THROWS bool class_check_access(Thread *t, const Class *user, const Class *target);

/* Loads the class of the field descriptor, or V, that starts at `descriptor`, and checks that. */
MAY_GC THROWS Class *class_resolve_descriptor(Thread *t, Class *user, const char *descriptor);

/* Appends why the modules keep `user` from `target`, which is public and no array. */
void class_print_module_barrier(Text *text, const Class *user, const Class *target);

/* Whether `user` may use a member with the flags `access` that `holder` declares, having named it through `named`.
 * False has nothing pending, unless finding a nest host met a VirtualMachineError. */
MAY_GC THROWS bool member_is_accessible(Thread *t, Class *user, Class *named, Class *holder, uint16_t access);

/* The same, throwing IllegalAccessError if not. An array's clone method counts as public. */
MAY_GC THROWS bool field_check_access(Thread *t, Class *user, Class *named, const Field *field);
MAY_GC THROWS bool method_check_access(Thread *t, Class *user, Class *named, const Method *method);

bool has_security_manager(void);

/* Asks the security manager, if there is one, whether `user` may use the package of `target`, which `loader` found. */
MAY_GC THROWS bool class_check_package_access(Thread *t, const Loader *loader, const Class *user, const Class *target);

/* A class whose NestHost attribute is not valid is its own host. Throws only a VirtualMachineError. */
MAY_GC THROWS Class *class_nest_host(Thread *t, Class *cls);
MAY_GC THROWS bool class_are_nestmates(Thread *t, Class *first, Class *second);

/* Requires both loaders to agree on each class that a field or method descriptor names. If they cannot, returns false
 * and appends that class's internal name to `culprit`. */
bool loaders_constrain(Loader *first, Loader *second, const Symbol *descriptor, Text *culprit);

/* Those constraints for a member that `user` has resolved, throwing LinkageError if they are violated. */
MAY_GC THROWS bool field_check_constraints(Thread *t, const Class *user, const Field *field);
MAY_GC THROWS bool method_check_constraints(Thread *t, const Class *user, const Method *method);
#endif
