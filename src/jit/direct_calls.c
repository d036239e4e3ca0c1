/* direct_calls.c: the calls of all installed code are chained by callee, in one table. A chain never leads into a
 * Code, so a callee's class may be unloaded before its callers are freed. */
#include "jit/direct_calls.h"
#include "runtime/compiler.h"

enum { CHAIN_BITS = 13 };

static MetaAddress chains[1 << CHAIN_BITS];

static MetaAddress *chain_of(MetaAddress callee)
{
    return &chains[callee * UINT32_C(0x9E3779B1) >> (32 - CHAIN_BITS)];
}

static uint8_t *call_end(const DirectCall *call)
{
    return (uint8_t *)call - call->end_distance;
}

static void aim(const DirectCall *call)
{
    const uint8_t *target = code_at_entry(call->callee)->machine_entry;
    if (target == (const uint8_t *)interpret_stub)
        target = (const uint8_t *)call - call->fallback_distance;
    *(volatile UnalignedWord *)(call_end(call) - sizeof(int32_t)) = (uint32_t)(target - call_end(call));
}

static DirectCall *calls_of(const CompiledMethod *method)
{
    return compiled_link(method, method->direct_calls);
}

void direct_calls_link(CompiledMethod *method)
{
    for (DirectCall *call = calls_of(method); call < calls_of(method) + method->direct_call_count; call++) {
        aim(call);
        MetaAddress *chain = chain_of(call->callee);
        call->next = *chain;
        if (call->next)
            ((DirectCall *)meta_pointer(call->next))->previous = meta_address(call);
        *chain = meta_address(call);
    }
}

void direct_calls_unlink(const CompiledMethod *method)
{
    for (const DirectCall *call = calls_of(method); call < calls_of(method) + method->direct_call_count; call++) {
        DirectCall *previous = meta_pointer(call->previous), *next = meta_pointer(call->next);
        *(previous ? &previous->next : chain_of(call->callee)) = call->next;
        if (next)
            next->previous = call->previous;
    }
}

void direct_calls_redirect(const Code *callee)
{
    MetaAddress entry = code_entry(callee);
    for (const DirectCall *call = meta_pointer(*chain_of(entry)); call; call = meta_pointer(call->next))
        if (call->callee == entry)
            aim(call);
}
