/* method_handle.c: the natives of java.lang.invoke. */
#include "base/atomics.h"
#include "gc/barrier.h"
#include "linker/call_link.h"
#include "linker/member_name.h"
#include "native/intrinsic.h"
#include "native/reflected.h"
#include "runtime/allocate.h"
#include "runtime/box.h"
#include "runtime/exception.h"

#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"
#define SET_TARGET "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V"

enum { LOOKUP_UNCONDITIONAL = 0x20 };

/* init(MemberName, Object reflected). Java takes a `clazz` left null to mean a signature-polymorphic method. */
static Slot init(Thread *t, Arguments arguments)
{
    Object *member_name = argument_object(arguments, 0);
    const Object *reflected = argument_object(arguments, 1);
    if (object_class(reflected)->name == SYMBOL("java/lang/reflect/Field")) {
        member_name_set_field(member_name, reflected_field(reflected), false);
        return SLOT_VOID;
    }
    Method *method = reflected_method(reflected);
    if (!polymorphic_method_find(method->holder, method->name, method->descriptor))
        member_name_set_method(member_name, method, method->holder, true);
    return SLOT_VOID;
}

MAY_GC THROWS static Slot expand(Thread *t, Arguments arguments)
{
    member_name_expand(t, argument_handle(arguments, 0));
    return SLOT_VOID;
}

/* resolve(MemberName, Class caller, int lookupMode, boolean speculative) */
MAY_GC THROWS static Slot resolve(Thread *t, Arguments arguments)
{
    const Object *caller = argument_object(arguments, 1);
    MemberLookup lookup = {
        .caller = caller ? mirror_class(caller) : nullptr,
        .checks_constraints = caller && !(argument_int(arguments, 2) & LOOKUP_UNCONDITIONAL),
        .is_speculative = argument_int(arguments, 3),
    };
    if (member_name_resolve(t, argument_handle(arguments, 0), lookup))
        return argument(arguments, 0);
    if (lookup.is_speculative && exception_pending(t) &&
        class_is_subtype(object_class(exception_peek(t)), known.LinkageError))
        exception_take(t);
    return slot_of_object(nullptr);
}

MAY_GC THROWS static const Field *resolved_field(Thread *t, Arguments arguments)
{
    const Field *field = member_name_field(argument_object(arguments, 0));
    if (!field)
        exception_raise(t, JAVA_LANG "InternalError", "The MemberName is not a resolved field");
    return field;
}

MAY_GC THROWS static Slot field_offset(Thread *t, Arguments arguments)
{
    const Field *field = resolved_field(t, arguments);
    return slot_of_long(field ? field->offset : 0);
}

MAY_GC THROWS static Slot static_field_base(Thread *t, Arguments arguments)
{
    const Field *field = resolved_field(t, arguments);
    return slot_of_object(field ? class_mirror(field->holder) : nullptr);
}

/* For the JDK's assertions: {Long index, target}, where the index is negative unless it is a field's offset or the
 * method is selected by its receiver. */
MAY_GC THROWS static Slot get_member_vm_info(Thread *t, Arguments arguments)
{
    const Field *field = member_name_field(argument_object(arguments, 0));
    ReferenceKind kind = member_name_kind(argument_object(arguments, 0));
    int64_t index = field ? (int64_t)field->offset : NO_VTABLE_INDEX;
    if (kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE)
        index = MAX(member_name_method(argument_object(arguments, 0))->vtable_index, 0);
    Handle boxed_index = handle_new(t, box_new(t, TYPE_LONG, slot_of_long(index)));
    Object *info = exception_pending(t) ? nullptr : array_new(t, known.array_of[TYPE_REFERENCE], 2);
    if (info) {
        array_store_ref(info, 0, handle_get(boxed_index));
        array_store_ref(info, 1, field ? class_mirror(field->holder) : argument_object(arguments, 0));
    }
    return slot_of_object(info);
}

static Slot set_target(Thread *t, Arguments arguments)
{
    object_store_ref(argument_object(arguments, 0), offset_of.CallSite_target, argument_object(arguments, 1));
    atomic_fence();
    return SLOT_VOID;
}

/* There is nothing to register, no code that depends on a call site, and no constant to compare with Java's. */
BUILTINS("java/lang/invoke/MethodHandleNatives", {"init", "(" MEMBER_NAME "Ljava/lang/Object;)V", init, nullptr},
         {"expand", "(" MEMBER_NAME ")V", expand, nullptr},
         {"resolve", "(" MEMBER_NAME "Ljava/lang/Class;IZ)" MEMBER_NAME, resolve, nullptr},
         {"objectFieldOffset", "(" MEMBER_NAME ")J", field_offset, nullptr},
         {"staticFieldOffset", "(" MEMBER_NAME ")J", field_offset, nullptr},
         {"staticFieldBase", "(" MEMBER_NAME ")Ljava/lang/Object;", static_field_base, nullptr},
         {"getMemberVMInfo", "(" MEMBER_NAME ")Ljava/lang/Object;", get_member_vm_info, nullptr},
         {"setCallSiteTargetNormal", SET_TARGET, set_target, nullptr},
         {"setCallSiteTargetVolatile", SET_TARGET, set_target, nullptr},
         {"clearCallSiteContext", "(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V", builtin_do_nothing,
          nullptr},
         {"registerNatives", "()V", builtin_do_nothing, nullptr},
         {"getNamedCon", "(I[Ljava/lang/Object;)I", builtin_do_nothing, nullptr});

MAY_GC static Slot refuse_reflective_call(Thread *t, const char *name)
{
    exception_raise(t, JAVA_LANG "UnsupportedOperationException", "MethodHandle.%s cannot be invoked reflectively",
                    name);
    return SLOT_VOID;
}

MAY_GC THROWS static Slot reflective_invoke(Thread *t, Arguments arguments)
{
    return refuse_reflective_call(t, "invoke");
}

MAY_GC THROWS static Slot reflective_invoke_exact(Thread *t, Arguments arguments)
{
    return refuse_reflective_call(t, "invokeExact");
}

BUILTINS("java/lang/invoke/MethodHandle",
         {"invoke", "([Ljava/lang/Object;)Ljava/lang/Object;", reflective_invoke, nullptr},
         {"invokeExact", "([Ljava/lang/Object;)Ljava/lang/Object;", reflective_invoke_exact, nullptr});
