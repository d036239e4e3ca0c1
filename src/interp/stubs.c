#include "interp/stubs.h"
#include "interp/emitter.h"

static Op op_for(const Method *method, Builtin builtin)
{
    switch (method->polymorphic) {
    case POLYMORPHIC_NONE:
        return builtin ? OP_RUN_BUILTIN : OP_RUN_JNI;
    case POLYMORPHIC_INVOKE_BASIC:
        return OP_INVOKE_BASIC;
    case POLYMORPHIC_LINK_TO_STATIC:
    case POLYMORPHIC_LINK_TO_SPECIAL:
        return OP_LINK_TO_DIRECT;
    default:
        return OP_LINK_TO_SELECTED;
    }
}

Code *stub_for_native_method(MethodBody *body, bool has_intrinsic)
{
    const Method *method = body->method;
    Builtin builtin = method->polymorphic ? nullptr : native_find_builtin(method);
    int32_t arguments[UINT8_MAX + 2];
    for (int32_t slot = 0; slot < method->argument_slots; slot++)
        arguments[slot] = slot;

    Emitter emitter = {};
    emitter_reset(&emitter, method->argument_slots);
    emit_prologue(&emitter, method, has_intrinsic, false);
    Destination result = {method->argument_slots, method->result_type == TYPE_REFERENCE};
    emit_list(&emitter, op_for(method, builtin), result, arguments, method->argument_slots);
    if (method->access & ACC_SYNCHRONIZED)
        emit(&emitter, OP_UNLOCK_METHOD, NO_DESTINATION, nullptr, 0);
    emit(&emitter, OP_RETURN, NO_DESTINATION, &result.slot, 0);
    Code *code = emitter_finish(&emitter, body, nullptr);
    emitter_free(&emitter);
    code->builtin = builtin;
    return code;
}
