/* interrupted_stack.c: the C unwinder goes down from the signal until it meets Java code, which is one of:
 *
 *   compiled code            the frame is found from rsp and the instruction
 *   interpreter_run          the function above it is a handler, which keeps the frame in rbp and the ip in rbx
 *   anything it cannot pass  a stub or a foreign library, and the thread's anchor was set before those were called */
#include "diag/interrupted_stack.h"
#include "jit/code_cache.h"
#include "jit/installed.h"
#include "jit/origins.h"
#include "runtime/compiled_frame.h"
#include "runtime/compiler.h"
#include <unwind.h>

enum { MAX_FUNCTIONS = 64, DWARF_RBX = 3, DWARF_RBP = 6 };

typedef struct {
    Thread *thread; /* NULL if it is not a Java thread */
    StackVisitor *visitor;
    uintptr_t interrupted_pc;
    uint32_t function_count;
    bool is_holding;
    uintptr_t held_start; /* the latest function, not shown until it is known not to be a handler */

    uintptr_t compiled_pc, compiled_sp;
    bool is_interpreting;
    FrameAnchor interpreted;
    uintptr_t site_registers; /* what the site stub saved, if the anchor may not be set yet */
} Walk;

/* Where bridges.S jumps to, with a frame in rdi. */
extern const char bridge_interpret[], bridge_return_value[];

static bool is_in_site_stub(uintptr_t pc)
{
    return pc >= (uintptr_t)site_stub && pc < (uintptr_t)site_stub_end;
}

static void show_held_function(Walk *walk)
{
    if (walk->is_holding && walk->visitor->visit_function)
        walk->visitor->visit_function(walk->visitor, walk->held_start);
    walk->is_holding = false;
}

static _Unwind_Reason_Code visit_native_frame(struct _Unwind_Context *context, void *state)
{
    Walk *walk = state;
    uintptr_t pc = _Unwind_GetIP(context), sp = _Unwind_GetCFA(context);
    if (!pc || (!walk->function_count && pc != walk->interrupted_pc))
        return _URC_NO_REASON; /* the signal handler's own */
    if (walk->thread && walk->function_count && sp == (uintptr_t)walk->thread->interpreter_sp + sizeof(void *)) {
        walk->is_interpreting = true;
        walk->interpreted = (FrameAnchor){(Frame *)_Unwind_GetGR(context, DWARF_RBP),
                                          (void *)(_Unwind_GetGR(context, DWARF_RBX) & ~(uintptr_t)1)};
        return _URC_END_OF_STACK;
    }
    show_held_function(walk);
    if (code_cache_contains(pc)) {
        walk->compiled_pc = pc;
        walk->compiled_sp = sp;
        return _URC_END_OF_STACK;
    }
    if (is_in_site_stub(pc)) {
        walk->site_registers = walk->function_count <= 1 ? _Unwind_GetGR(context, DWARF_RBX) : 0;
        return _URC_END_OF_STACK;
    }
    /* This takes a return address, and so looks one byte back. */
    walk->held_start = (uintptr_t)_Unwind_FindEnclosingFunction((char *)pc + !walk->function_count) ?: pc;
    walk->is_holding = true;
    return ++walk->function_count < MAX_FUNCTIONS ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* The nearest head below `pc` that its Installed vouches for. */
static const CompiledMethod *find_compiled_method(uintptr_t pc)
{
    for (uintptr_t at = align_down(pc, CODE_ALIGNMENT); code_cache_contains(at); at -= CODE_ALIGNMENT) {
        const CompiledMethod *method = (const CompiledMethod *)at;
        if (method->instructions == align_up(sizeof(CompiledMethod), CODE_ALIGNMENT) &&
            pc - at - method->instructions <= method->instruction_bytes && method->size_bytes > pc - at &&
            (uintptr_t)method->code <= INT32_MAX && method->installed->method == method)
            return method;
    }
    return nullptr;
}

static bool is_in_stack(const Thread *thread, const void *address)
{
    return (const char *)address >= thread->mapping && (const char *)address < thread->stack.top &&
           (uintptr_t)address % sizeof(Slot) == 0;
}

/* Whether a call's site word, or the bridge, follows the address in the frame's place. */
static bool has_return_address(const Thread *thread, const Frame *frame)
{
    if (!is_in_stack(thread, frame))
        return false;
    const char *address = *(const char *const *)frame;
    return address == bridge_return || (code_cache_contains((uintptr_t)address) && site_word_follows(address));
}

/* Whether the prologue's `lea rsp, [rsp - frame_bytes]` is still to come, or the epilogue's is done. */
static bool is_frame_absent(const CompiledMethod *method, const uint8_t *pc)
{
    enum { RET = 0xC3, MAX_PROLOGUE_BYTES = 16 };
    const uint8_t *entry = compiled_link(method, method->instructions);
    const char *push = method->frame_bytes > -INT8_MIN ? "\x48\x8D\xA4\x24" : "\x48\x8D\x64\x24";
    return *pc == RET || pc <= (const uint8_t *)memmem(entry, MAX_PROLOGUE_BYTES, push, 4);
}

/* Around a call of C, rsp is lower by a multiple of 16 bytes. Mostly the instruction that undoes that comes next. */
static Frame *find_compiled_frame(const Thread *thread, const CompiledMethod *method, const uint8_t *pc, uintptr_t sp)
{
    enum { MAX_CLEARANCE_BYTES = REGISTER_COUNT * sizeof(Slot) };
    if (!is_frame_absent(method, pc))
        sp += method->frame_bytes + (memcmp(pc, "\x48\x83\xC4", 3) == 0 ? pc[3] : 0);
    for (uintptr_t at = sp; at <= sp + MAX_CLEARANCE_BYTES; at += 2 * sizeof(Slot)) {
        if (has_return_address(thread, (const Frame *)at))
            return (Frame *)at;
    }
    return nullptr;
}

/* The body of the Code with this entry, if it is one. */
static const MethodBody *checked_body(MetaAddress entry)
{
    const MethodBody *body = entry ? code_at_entry(entry)->body : nullptr;
    return body && body->method->body->method == body->method ? body : nullptr;
}

typedef enum { WALK_GOES_ON, WALK_ENDS, WALK_FAILS } Progress;

static Progress show_method(Walk *walk, MetaAddress entry, Tier tier, int32_t pc)
{
    const MethodBody *body = checked_body(entry);
    if (!body)
        return WALK_FAILS;
    return body->method->polymorphic || walk->visitor->visit_method(walk->visitor, body, tier, pc) ? WALK_GOES_ON
                                                                                                   : WALK_ENDS;
}

/* The PC of the nearest site at or before the ip. */
static int32_t nearest_pc(MetaAddress entry, const Unit *ip)
{
    const Code *code = code_at_entry(entry);
    if (!checked_body(entry) || ip < code->instructions || ip >= code->instructions + code->length)
        return UNKNOWN_PC;
    uint32_t low = 0;
    for (uint32_t high = code->site_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (code->sites[middle].offset <= ip - code->instructions)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? (int32_t)code->sites[low - 1].pc : 0;
}

static Progress show_frame(Walk *walk, FrameAnchor at)
{
    if (!anchor_is_compiled(at))
        return show_method(walk, at.frame->entry, TIER_INTERPRETED, nearest_pc(at.frame->entry, at.ip));
    const CompiledSite *site = anchor_compiled_site(at);
    Progress progress = code_cache_contains((uintptr_t)site) ? WALK_GOES_ON : WALK_FAILS;
    for (const Scope *scope = progress == WALK_GOES_ON ? site_scope(site) : nullptr; scope && progress == WALK_GOES_ON;
         scope = scope_caller(site, scope))
        progress = show_method(walk, scope->entry, scope->caller ? TIER_INLINED : TIER_COMPILED, scope->pc);
    return progress;
}

/* frame_caller asks of the ip only whether it is compiled code's. */
static FrameAnchor caller_of_compiled(const Thread *thread, Frame *frame)
{
    return frame_caller(thread, (FrameAnchor){frame, (const char *)1}, true);
}

static Progress show_frames(Walk *walk, FrameAnchor at)
{
    Progress progress = WALK_GOES_ON;
    for (const Frame *newer = nullptr; at.frame && progress == WALK_GOES_ON;) {
        if (at.frame <= newer || !is_in_stack(walk->thread, at.frame))
            return WALK_FAILS;
        newer = at.frame;
        if (anchor_is_compiled(at) || at.frame->entry) {
            progress = show_frame(walk, at);
            at = progress == WALK_GOES_ON ? frame_caller(walk->thread, at, true) : at;
        } else if (has_return_address(walk->thread, at.frame)) { /* a method has just returned to compiled code */
            at = caller_of_compiled(walk->thread, at.frame);
        } else { /* or to C */
            at = entry_frame_outer(walk->thread, frame_as_entry(at.frame));
        }
    }
    return progress;
}

static Progress show_compiled_frames(Walk *walk)
{
    const CompiledMethod *method = find_compiled_method(walk->compiled_pc);
    if (!method)
        return WALK_FAILS;
    Progress progress = WALK_GOES_ON;
    for (const MetaAddress *entry = origins_at(method, walk->compiled_pc); *entry && progress == WALK_GOES_ON; entry++)
        progress = show_method(walk, *entry, TIER_INLINED, UNKNOWN_PC);
    if (progress == WALK_GOES_ON)
        progress = show_method(walk, code_entry(method->code), TIER_COMPILED, UNKNOWN_PC);
    if (progress != WALK_GOES_ON)
        return progress;
    Frame *frame = find_compiled_frame(walk->thread, method, (const uint8_t *)walk->compiled_pc, walk->compiled_sp);
    return frame ? show_frames(walk, caller_of_compiled(walk->thread, frame)) : WALK_FAILS;
}

/* The site stub's return address lies above the registers that it saves, or is all that it has pushed so far. */
static Progress show_site_frames(Walk *walk, uintptr_t sp)
{
    const Slot *places[] = {(Slot *)sp + REGISTER_COUNT, (Slot *)sp, (Slot *)walk->site_registers + REGISTER_COUNT};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *word = is_in_stack(walk->thread, places[i]) ? (const char *)places[i]->bits : nullptr;
        if (word && code_cache_contains((uintptr_t)word) && ((const Bytes4 *)word)[-1] == SITE_STUB_CALL)
            return show_frames(walk, anchor_at_site(places[i], word));
    }
    return WALK_FAILS;
}

static Progress show_java_frames(Walk *walk, const greg_t *registers)
{
    Thread *thread = walk->thread;
    Frame *in_rsp = (Frame *)registers[REG_RSP], *in_rdi = (Frame *)registers[REG_RDI];
    bool is_leaf = walk->function_count == 1;
    if (is_leaf && walk->held_start == (uintptr_t)bridge_interpret && has_return_address(thread, in_rdi))
        return show_frames(walk, caller_of_compiled(thread, in_rdi));
    if (is_leaf && walk->held_start == (uintptr_t)bridge_return_value && is_in_stack(thread, in_rdi))
        return show_frames(walk, (FrameAnchor){in_rdi, nullptr});
    if (walk->is_interpreting)
        return walk->interpreted.frame ? show_frames(walk, walk->interpreted) : WALK_FAILS;
    if (walk->compiled_pc)
        return show_compiled_frames(walk);
    if (walk->site_registers || is_in_site_stub(walk->interrupted_pc))
        return show_site_frames(walk, (uintptr_t)in_rsp);
    if (!is_in_stack(thread, in_rsp))
        return show_frames(walk, thread->anchor);
    /* One of the bridges, around its call. */
    for (Frame *frame = in_rsp; frame >= in_rsp - 1; frame--) {
        if (has_return_address(thread, frame))
            return show_frames(walk, caller_of_compiled(thread, frame));
    }
    return WALK_FAILS;
}

bool interrupted_stack_walk(const ucontext_t *context, StackVisitor *visitor)
{
    const greg_t *registers = context->uc_mcontext.gregs;
    Walk walk = {.thread = thread_current(), .visitor = visitor, .interrupted_pc = (uintptr_t)registers[REG_RIP]};
    if (code_cache_contains(walk.interrupted_pc)) {
        walk.compiled_pc = walk.interrupted_pc;
        walk.compiled_sp = (uintptr_t)registers[REG_RSP];
    } else {
        _Unwind_Backtrace(visit_native_frame, &walk);
    }
    if (!walk.is_interpreting)
        show_held_function(&walk);
    return !walk.thread || show_java_frames(&walk, registers) != WALK_FAILS;
}
