/* link_failure.h: remembers why a symbolic reference could not be resolved, so that each later attempt fails in the
 * same way (JVMS 5.4.3). The classes and messages of the error and its cause are kept; their stack traces are not. */
#ifndef TENURE_LINKER_LINK_FAILURE_H
#define TENURE_LINKER_LINK_FAILURE_H
#include "object/class.h"

typedef struct LinkFailure LinkFailure;

/* Describes the pending exception, which stays pending, in `domain`. NULL unless it is a LinkageError. */
const LinkFailure *link_failure_record(Thread *t, Domain *domain);

/* Throws a new error like the recorded one. */
MAY_GC void link_failure_raise(Thread *t, const LinkFailure *failure);
#endif
