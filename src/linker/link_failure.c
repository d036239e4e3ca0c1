/* link_failure.c: see link_failure.h. */
#include "linker/link_failure.h"
#include "base/memory.h"
#include "gc/barrier.h"
#include "object/domain.h"
#include "object/known.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"

typedef struct {
    Class *cls; /* NULL if there is no such exception */
    Ref *message;
} Thrown;

struct LinkFailure {
    Thrown error, cause;
};

static Thrown describe(Domain *domain, const Object *exception)
{
    Class *cls = object_class(exception);
    if (!cls->domain->is_permanent)
        domain_add_root(domain, class_mirror(cls));
    return (Thrown){cls, domain_add_root(domain, object_load_ref(exception, offset_of.Throwable_detailMessage))};
}

const LinkFailure *link_failure_record(Thread *t, Domain *domain)
{
    const Object *error = exception_peek(t);
    if (!class_is_subtype(object_class(error), known.LinkageError))
        return nullptr;
    LinkFailure *failure = ARENA_NEW(&domain->arena, LinkFailure, 1);
    failure->error = describe(domain, error);
    const Object *cause = object_load_ref(error, offset_of.Throwable_cause);
    if (cause && cause != error)
        failure->cause = describe(domain, cause);
    return failure;
}

/* False leaves whatever stopped it pending instead. */
MAY_GC static bool raise_again(Thread *t, const Thrown *thrown)
{
    AUTO_FREE char *message = string_to_utf8(ref_decode(*thrown->message));
    exception_raise_class(t, thrown->cls, message);
    return object_class(exception_peek(t)) == thrown->cls;
}

MAY_GC void link_failure_raise(Thread *t, const LinkFailure *failure)
{
    HANDLE_SCOPE(t);
    bool has_cause = failure->cause.cls && raise_again(t, &failure->cause);
    Handle cause = handle_new(t, exception_take(t));
    if (raise_again(t, &failure->error) && has_cause)
        object_store_ref(exception_peek(t), offset_of.Throwable_cause, handle_get(cause));
}
