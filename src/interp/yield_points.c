/* yield_points.c: emits yield points, and works out what the instruction at one is about to do. */
#include "interp/yield_points.h"
#include "base/flags.h"
#include "base/random.h"
#include "interp/slow_paths.h"
#include "linker/resolve.h"
#include "object/known.h"
#include "threads/schedule_fork.h"
#include "threads/schedule_log.h"
#include "threads/schedule_strategy.h"

#define UNSAFE "jdk/internal/misc/Unsafe"
#define TEMPORARY_FILE "a temporary file, whose name an earlier run of this seed may have taken"

static_assert(sizeof(YieldPoint) == 9 * sizeof(Unit), "the immediates of YIELD_POINT");

/* The library's own machinery, and its immutable values: switches there would be wasted. Var handles are among the
 * first, so their calls of Unsafe still get points. */
static const char *const machinery[] = {
    "java/lang/invoke/",
    "java/lang/module/",
    "java/lang/ThreadGroup",
    "java/lang/StringLatin1",
    "java/lang/StringUTF16",
    "java/lang/StringCoding",
    "java/lang/StringConcatHelper",
    "java/lang/CharacterData",
    "java/util/jar/",
    "java/util/zip/Zip",
    "java/util/ImmutableCollections",
    "jdk/internal/loader/",
    "jdk/internal/module/",
    "jdk/internal/jimage/",
    "jdk/internal/org/",
    "sun/invoke/",
    UNSAFE,
};

/* Classes through which input comes that no seed decides. */
static const struct {
    const char *prefix, *what;
} outside_inputs[] = {
    {"sun/nio/ch/Net", "the network"},
    {"java/lang/ProcessImpl", "a child process"},
    {"java/io/File$TempDirectory", TEMPORARY_FILE},
    {"java/nio/file/TempFileHelper", TEMPORARY_FILE},
};

static void emit_point(Emitter *emitter, PointKind kind, PointLevel level, int32_t slot)
{
    if (!level && (kind != POINT_LOOP || !emitter->point_level))
        return;
    emit(emitter, OP_YIELD_POINT, NO_DESTINATION, nullptr, 0);
    *((YieldPoint *)(emitter->units.items + emitter->units.count) - 1) =
        (YieldPoint){.kind = kind, .level = level, .slot = (uint16_t)slot};
}

static bool is_machinery(const Method *method)
{
    if (method->holder == known.Thread)
        return !strstr(method->name->chars, "nterrupt") && method->name != SYMBOL("isAlive") &&
               method->name != SYMBOL("getState");
    bool is_listed = method->holder == known.String;
    for (size_t i = 0; i < COUNT_OF(machinery); i++)
        is_listed |= has_prefix(method->holder->name->chars, machinery[i]);
    return is_listed;
}

/* A collection costs as much as several short runs, so most go to programs that could tell. */
static void note_if_watches_collector(const Emitter *emitter, bool watches)
{
    if (watches && scheduler_is_on && emitter->point_level == POINT_IN_PROGRAM && strategy_note_collector_watcher())
        schedule_log_strategy();
}

void yield_points_begin_method(Emitter *emitter, const Method *method)
{
    const Class *holder = method->holder;
    if (flags.ScheduleForkPipes && !schedule_is_forked && !method->body->bytecode)
        schedule_fork_note_native(method);
    emitter->pointed_method = method;
    emitter->point_level = is_machinery(method) ? POINT_COUNTED : holder->is_trusted ? POINT_IN_JDK : POINT_IN_PROGRAM;
    for (size_t i = 0; scheduler_is_on && method->name->chars[0] != '<' && i < COUNT_OF(outside_inputs); i++) {
        if (has_prefix(holder->name->chars, outside_inputs[i].prefix))
            schedule_log_outside(outside_inputs[i].what);
    }
    note_if_watches_collector(emitter, holder->has_finalizer || !method->body->bytecode);
    if (emitter->point_level == POINT_IN_PROGRAM && method->name == SYMBOL("<clinit>"))
        emit_point(emitter, POINT_OTHER, POINT_IN_PROGRAM, 0);
}

static PointKind kind_of_unsafe_access(const char *name)
{
    bool is_ordered = strstr(name, "Volatile") || strstr(name, "Acquire") || strstr(name, "Release") ||
                      strstr(name, "Opaque") || has_prefix(name, "getAnd");
    if (strstr(name, "ompareAnd"))
        return POINT_COMPARE_AND_SET;
    if (has_prefix(name, "get") && !has_prefix(name, "getAnd"))
        return is_ordered ? POINT_VOLATILE_READ : POINT_READ;
    return is_ordered ? POINT_VOLATILE_WRITE : POINT_WRITE;
}

static void emit_before_call(Emitter *emitter)
{
    const MethodBody *body = emitter->pointed_method->body;
    const ClassFile *file = body->pool->file;
    Instruction call;
    bytecode_decode(body->bytecode, emitter->pc, &call);
    if (call.opcode == BC_INVOKEDYNAMIC || body->method->holder->name == SYMBOL(UNSAFE))
        return;
    const Symbol *holder = constant_text(file, file->constants[call.index].first);
    const Symbol *name = constant_member_name(file, call.index);
    note_if_watches_collector(emitter,
                              has_prefix(holder->chars, "java/lang/ref/") || holder == SYMBOL("java/util/WeakHashMap"));
    if (holder == SYMBOL(UNSAFE) && call.opcode == BC_INVOKEVIRTUAL) {
        if (has_prefix(constant_member_descriptor(file, call.index)->chars, "(Ljava/lang/Object;J"))
            emit_point(emitter, kind_of_unsafe_access(name->chars), emitter->point_level ?: POINT_IN_JDK, 0);
        else if (name == SYMBOL("park") || name == SYMBOL("unpark"))
            emit_point(emitter, POINT_OTHER, emitter->point_level, 0);
    } else if (holder == known.Thread->name && name == SYMBOL("onSpinWait")) {
        emit_point(emitter, POINT_SPIN, emitter->point_level, 0);
    } else if (holder == known.System->name && name == SYMBOL("arraycopy") &&
               constant_member_descriptor(file, call.index) == SYMBOL("(Ljava/lang/Object;ILjava/lang/Object;II)V")) {
        emit_point(emitter, POINT_WRITE, emitter->point_level, 0);
    }
}

void yield_points_emit_before(Emitter *emitter, Op op)
{
    if (op == OP_LINK_CALL)
        emit_before_call(emitter);
    else if (op == OP_MONITOR_ENTER)
        emit_point(emitter, POINT_LOCK, emitter->point_level, 0);
    else if (op == OP_LINK_GET_FIELD || op == OP_LINK_GET_STATIC || (op >= OP_LOAD_I32 && op <= OP_LOAD_I16))
        emit_point(emitter, POINT_READ, emitter->point_level, 0);
    else if (op == OP_LINK_PUT_FIELD || op == OP_LINK_PUT_STATIC || (op >= OP_STORE_I32 && op <= OP_STORE_I16))
        emit_point(emitter, POINT_WRITE, emitter->point_level, 0);
}

void yield_points_emit_after(Emitter *emitter, Op op, Destination destination)
{
    if (op == OP_LINK_NEW || op == OP_LINK_NEW_ARRAY || op == OP_NEW_ARRAY)
        emit_point(emitter, POINT_NEW, emitter->point_level, destination.slot);
}

void yield_points_emit_in_loop(Emitter *emitter)
{
    emit_point(emitter, POINT_LOOP, POINT_COUNTED, 0);
}

/* ---- At run time */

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

static Access access_of_call(const Thread *t, const Decoded *call, const Unit *ip)
{
    const Frame *frame = t->anchor.frame;
    const Code *code = frame_code(frame);
    const Site *site = code_site(code, ip);
    if (code->body->bytecode->code[site->pc] == BC_INVOKESTATIC) /* arraycopy */
        return (Access){ref_decode(frame_operand(frame, call->sources[2])->ref), 0, nullptr};
    const char *descriptor = constant_member_descriptor(code->body->pool->file, code_pool_index(code, site))->chars;
    bool stores_reference = descriptor_result(descriptor)[-2] == ';';
    return (Access){
        ref_decode(frame_operand(frame, call->sources[1])->ref), frame_operand(frame, call->sources[2])->bits,
        stores_reference ? ref_decode(frame_operand(frame, call->sources[call->source_count - 1])->ref) : nullptr};
}

static Access find_access(const Thread *t, const YieldPoint *point)
{
    const Frame *frame = t->anchor.frame;
    if (point->kind == POINT_NEW)
        return (Access){.object = ref_decode(frame_slot(frame, point->slot)->ref)};
    if (point->kind == POINT_OTHER || point->kind == POINT_SPIN)
        return (Access){};
    const Unit *ip = (const Unit *)(point + 1);
    Decoded next = op_decode(ip);
    if (op_info[next.op].effects & FX_LIST)
        return access_of_call(t, &next, ip);
    Slot sources[3] = {};
    for (uint32_t i = 0; i < next.source_count; i++)
        sources[i] = *frame_operand(frame, next.sources[i]);
    if (!point->field)
        return (Access){ref_decode(sources[0].ref), (uint32_t)sources[1].i,
                        next.op == OP_STORE_REF ? ref_decode(sources[2].ref) : nullptr};
    const Field *field = meta_pointer(point->field);
    bool is_put = !next.destination;
    return (Access){field_is_static(field) ? class_mirror(field->holder) : ref_decode(sources[is_put].ref),
                    field->offset, is_put && field->type == TYPE_REFERENCE ? ref_decode(sources[0].ref) : nullptr};
}

MAY_GC THROWS Op slow_yield_point(Thread *t)
{
    YieldPoint *point = (YieldPoint *)(anchor_ip(t) + 1);
    if (!point->site && !yield_point_is_muted(t, point) && !identify(t, point))
        return OP_EXIT;
    bool needs_access = scheduler_is_on && !yield_point_is_muted(t, point);
    yield_point_visit(t, point, needs_access ? find_access(t, point) : (Access){});
    return anchor_complete(t, SLOT_VOID);
}
