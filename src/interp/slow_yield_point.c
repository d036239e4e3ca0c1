/* slow_yield_point.c: works out what the instruction at a yield point is about to do, and tells the scheduler. */
#include "base/random.h"
#include "interp/slow_paths.h"
#include "linker/resolve.h"
#include "threads/scheduler.h"
#include "threads/yield_point.h"

static uint64_t mix_symbol(uint64_t hash, const Symbol *symbol)
{
    for (uint32_t i = 0; i < symbol->length; i++)
        hash = hash * 31 + (uint8_t)symbol->chars[i];
    return random_mix(hash, symbol->length);
}

/* Whether the code from `pc`, which a monitor guards, calls Object.wait before it first leaves one. */
static bool may_wait(const MethodBody *body, uint32_t pc)
{
    Instruction next;
    for (; body->bytecode && pc < body->bytecode->length; pc += next.length) {
        if (!bytecode_decode(body->bytecode, pc, &next) || next.opcode == BC_MONITOREXIT)
            break;
        if (next.opcode == BC_INVOKEVIRTUAL && constant_member_name(body->pool->file, next.index) == SYMBOL("wait"))
            return true;
    }
    return false;
}

/* A field is resolved here just as its instruction would resolve it, with the same errors. */
MAY_GC THROWS static bool identify(Thread *t, YieldPoint *point)
{
    const Code *code = frame_code(t->anchor.frame);
    const Method *method = code->body->method;
    const Site *site = anchor_site(t);
    bool is_access = point->kind == POINT_READ || point->kind == POINT_WRITE;
    Opcode opcode = is_access ? code->body->bytecode->code[site->pc] : BC_NOP;
    if (opcode >= BC_GETSTATIC && opcode <= BC_PUTFIELD) {
        LINKING_SCOPE(t, true);
        const Field *field = resolve_field(t, code->body, code_pool_index(code, site), opcode);
        if (!field)
            return false;
        bool is_read = opcode == BC_GETSTATIC || opcode == BC_GETFIELD;
        point->field = meta_address(field);
        if (field->info->access & ACC_VOLATILE)
            point->kind = is_read ? POINT_VOLATILE_READ : POINT_VOLATILE_WRITE;
        else if (is_read && (field->info->access & ACC_FINAL))
            point->level = POINT_COUNTED;
    }
    point->leads_to_wait = point->kind == POINT_LOCK && may_wait(code->body, site->pc);
    /* A hidden class's name holds a number that depends on the schedule. */
    uint64_t hash = method->holder->is_hidden ? site->offset : mix_symbol(site->offset, method->holder->name);
    point->site = (uint32_t)mix_symbol(mix_symbol(hash, method->name), method->descriptor) | 1;
    return true;
}

static PendingAccess access_of_call(const Thread *t, const Decoded *call, const Unit *ip)
{
    const Frame *frame = t->anchor.frame;
    const Code *code = frame_code(frame);
    const Site *site = code_site(code, ip);
    if (code->body->bytecode->code[site->pc] == BC_INVOKESTATIC) /* arraycopy */
        return (PendingAccess){ref_decode(frame_operand(frame, call->sources[2])->ref), 0, nullptr};
    const char *descriptor = constant_member_descriptor(code->body->pool->file, code_pool_index(code, site))->chars;
    bool stores_reference = descriptor_result(descriptor)[-2] == ';';
    return (PendingAccess){
        ref_decode(frame_operand(frame, call->sources[1])->ref), frame_operand(frame, call->sources[2])->bits,
        stores_reference ? ref_decode(frame_operand(frame, call->sources[call->source_count - 1])->ref) : nullptr};
}

static PendingAccess find_access(const Thread *t, const YieldPoint *point)
{
    const Frame *frame = t->anchor.frame;
    if (point->kind == POINT_NEW)
        return (PendingAccess){.object = ref_decode(frame_slot(frame, point->slot)->ref)};
    if (point->kind == POINT_OTHER || point->kind == POINT_SPIN)
        return (PendingAccess){};
    const Unit *ip = (const Unit *)(point + 1);
    Decoded next = op_decode(ip);
    if (op_info[next.op].effects & FX_LIST)
        return access_of_call(t, &next, ip);
    Slot sources[3] = {};
    for (uint32_t i = 0; i < next.source_count; i++)
        sources[i] = *frame_operand(frame, next.sources[i]);
    if (!point->field)
        return (PendingAccess){ref_decode(sources[0].ref), (uint32_t)sources[1].i,
                               next.op == OP_STORE_REF ? ref_decode(sources[2].ref) : nullptr};
    const Field *field = meta_pointer(point->field);
    bool is_put = !next.destination;
    return (PendingAccess){field_is_static(field) ? class_mirror(field->holder) : ref_decode(sources[is_put].ref),
                           field->offset,
                           is_put && field->type == TYPE_REFERENCE ? ref_decode(sources[0].ref) : nullptr};
}

MAY_GC THROWS Op slow_yield_point(Thread *t)
{
    YieldPoint *point = (YieldPoint *)(anchor_ip(t) + 1);
    if (!point->site && !yield_point_is_muted(t, point) && !identify(t, point))
        return OP_EXIT;
    bool needs_access = scheduler_is_on && !yield_point_is_muted(t, point);
    yield_point_visit(t, point, needs_access ? find_access(t, point) : (PendingAccess){});
    return anchor_complete(t, SLOT_VOID);
}
