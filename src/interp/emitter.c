#include "interp/emitter.h"
#include "base/flags.h"
#include "interp/fusion.h"
#include "interp/liveness.h"
#include "interp/yield_points.h"
#include "object/revision.h"
#include "runtime/compiler.h"
#include <string.h>

void emitter_reset(Emitter *emitter, uint32_t local_count)
{
    emitter->units.count = emitter->sites.count = emitter->catches.count = emitter->reference_results.count = 0;
    emitter->pc = emitter->catch_list = 0;
    emitter->local_count = emitter->slot_count = local_count;
    VECTOR_PUSH(&emitter->catches, (Catch){0, 0});
}

void emitter_free(Emitter *emitter)
{
    VECTOR_FREE(&emitter->units);
    VECTOR_FREE(&emitter->sites);
    VECTOR_FREE(&emitter->catches);
    VECTOR_FREE(&emitter->reference_results);
}

static void emit_unit(Emitter *emitter, Unit unit)
{
    VECTOR_PUSH(&emitter->units, unit);
}

void emit_word(Emitter *emitter, uint32_t word)
{
    emit_unit(emitter, word);
    emit_unit(emitter, word >> 16);
}

static void emit_slot(Emitter *emitter, int32_t slot)
{
    emitter->slot_count = MAX(emitter->slot_count, (uint32_t)slot + 1);
    emit_unit(emitter, unit_of_slot(slot));
}

void emit_site(Emitter *emitter)
{
    VECTOR_PUSH(&emitter->sites,
                (Site){.offset = emitter->units.count, .catches = emitter->catch_list, .pc = emitter->pc});
}

static void emit_op(Emitter *emitter, Op op, Destination destination)
{
    if (UNLIKELY(emitter->pointed_method))
        yield_points_emit_before(emitter, op);
    if (op_info[op].effects & FX_SITE)
        emit_site(emitter);
    if (destination.is_reference && op != OP_MOVE)
        VECTOR_PUSH(&emitter->reference_results, emitter->units.count);
    emit_unit(emitter, op);
}

void emit(Emitter *emitter, Op op, Destination destination, const int32_t *sources, uint64_t immediates)
{
    const OpInfo *info = &op_info[op];
    emit_op(emitter, op, destination);
    if (info->results)
        emit_slot(emitter, destination.slot);
    for (uint32_t i = 0; sources && i < info->sources; i++)
        emit_slot(emitter, sources[i]);
    for (uint32_t i = 0; i < info->immediates; i++, immediates >>= 16)
        emit_unit(emitter, immediates);
    if (UNLIKELY(emitter->pointed_method))
        yield_points_emit_after(emitter, op, destination);
}

void emit_list(Emitter *emitter, Op op, Destination destination, const int32_t *sources, uint32_t count)
{
    emit_op(emitter, op, destination);
    emit_unit(emitter, count);
    emit_word(emitter, 0);
    for (uint32_t i = 0; i < count; i++)
        emit_slot(emitter, sources[i]);
    emit_slot(emitter, destination.slot);
    emit_unit(emitter, 0);
}

void emit_constant(Emitter *emitter, int32_t slot, BasicType type, uint64_t bits)
{
    Op op = basic_type_info[type].slots == 2 ? OP_CONST_64 : OP_CONST_32;
    emit(emitter, op, (Destination){slot, type == TYPE_REFERENCE}, nullptr, bits);
    emitter->units.items[emitter->units.count - 1] = type;
}

void emit_prologue(Emitter *emitter, const Method *method, bool has_intrinsic, bool is_large)
{
    if (yield_points.are_on)
        yield_points_begin_method(emitter, method);
    if (has_intrinsic)
        emit(emitter, OP_TRY_INTRINSIC, NO_DESTINATION, nullptr, 0);
    if (flags.UseCompiler && method->body->bytecode)
        emit(emitter, OP_COUNT_ENTRY, NO_DESTINATION, nullptr, 0);
    if (is_large)
        emit(emitter, OP_CHECK_STACK, NO_DESTINATION, nullptr, 0);
    if (method->access & ACC_SYNCHRONIZED) {
        int32_t locked = method_is_static(method) ? (int32_t)emitter->local_count : 0;
        if (method_is_static(method))
            emit(emitter, OP_LOAD_ROOT, (Destination){locked, true}, nullptr, meta_address(method->holder->mirror));
        emit(emitter, OP_MONITOR_ENTER, NO_DESTINATION, &locked, 0);
    }
}

static void relocate(Code *code, const uint32_t *label_offsets)
{
    Decoded decoded;
    for (Unit *ip = code->instructions; ip < code->instructions + code->length; ip += decoded.length) {
        decoded = op_decode(ip);
        Unit *target = (Unit *)decoded.targets;
        for (uint32_t i = 0; i < decoded.target_count; i++, target += 2)
            unit_set_word(target, meta_address(code->instructions + label_offsets[unit_word(target)]));
        if (op_info[decoded.op].effects & FX_LIST)
            ip[decoded.length - 1] = code->slot_count + 1;
    }
}

Code *emitter_finish(Emitter *emitter, MethodBody *body, const uint32_t *label_offsets)
{
    static const Catch no_catches = {0, 0};
    Arena *arena = &pool_domain(body->pool)->arena;
    size_t instruction_bytes = emitter->units.count * sizeof(Unit);
    Code *code = arena_alloc(arena, sizeof(Code) + instruction_bytes);
    code->body = body;
    code->machine_entry = interpret_stub;
    code->length = emitter->units.count;
    code->argument_slots = body->method->argument_slots;
    code->local_count = emitter->local_count;
    code->slot_count = MAX(emitter->slot_count, emitter->local_count + (emitter->catches.count > 1));
    memcpy(code->instructions, emitter->units.items, instruction_bytes);
    relocate(code, label_offsets);

    code->site_count = emitter->sites.count;
    if (code->site_count)
        code->sites = arena_copy(arena, emitter->sites.items, code->site_count * sizeof(Site));
    VECTOR_FOR_EACH (entry, &emitter->catches)
        if (entry->target)
            entry->target = meta_address(code->instructions + label_offsets[entry->target - 1]);
    code->catches = emitter->catches.count == 1
                        ? &no_catches
                        : arena_copy(arena, emitter->catches.items, emitter->catches.count * sizeof(Catch));

    if (code->site_count)
        liveness_build_maps(code, emitter->reference_results.items, emitter->reference_results.count);
    fusion_apply_all(code);
    return code;
}
