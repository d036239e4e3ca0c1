/* call_plumbing.c: see call_plumbing.h. */
#include "runtime/call_plumbing.h"
#include "object/known.h"

static bool extends_accessor(const Class *cls, const Symbol *accessor_name)
{
    if (!known.MagicAccessorImpl || !class_is_subtype(cls, known.MagicAccessorImpl))
        return false;
    while (cls && cls->name != accessor_name)
        cls = cls->super;
    return cls != nullptr;
}

static bool is_method_accessor(const Class *cls)
{
    return extends_accessor(cls, SYMBOL("jdk/internal/reflect/MethodAccessorImpl"));
}

bool method_is_call_plumbing(const Method *method)
{
    return (method->vm_annotations & VM_COMPILED_LAMBDA_FORM) || is_method_accessor(method->holder) ||
           (method->name == SYMBOL("invoke") && method->holder->name == SYMBOL("java/lang/reflect/Method"));
}

bool class_is_reflective_accessor(const Class *cls)
{
    return is_method_accessor(cls) || extends_accessor(cls, SYMBOL("jdk/internal/reflect/ConstructorAccessorImpl"));
}
