/* yield_points.c: emits yield points. */
#include "interp/yield_points.h"
#include "base/flags.h"
#include "classfile/bytecodes.h"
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
