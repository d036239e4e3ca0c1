/* jni_stubs.c: a stub builds the frame that the interpreter would have, so nothing that walks the stack knows of it. */
#include "jit/jni_stubs.h"
#include "base/flags.h"
#include "base/lock.h"
#include "base/map.h"
#include "jit/code_cache.h"
#include "jit/compile_log.h"
#include "jit/direct_calls.h"
#include "jit/x86_generator.h"
#include "runtime/compiled_frame.h"
#include "runtime/compiler.h"
#include "runtime/native_plan.h"

enum { MOST_STUBS = 128, BRIDGE = RBX, ENTRY = RBP, SCRATCH = RAX, SPARE = R10 };

static Map stubs_by_shape;

/* A digit in base 5 for each parameter, after one that says whether there is a receiver. */
static uintptr_t shape_of(const Method *method, const NativePlan *plan)
{
    uintptr_t shape = 2 | method_is_static(method);
    for (const NativeMove *move = plan->moves; move < plan->moves + plan->move_count; move++) {
        bool is_floating = move->type == TYPE_FLOAT || move->type == TYPE_DOUBLE;
        shape =
            shape * 5 + (move->type == TYPE_REFERENCE ? 4 : 2 * is_floating + basic_type_info[move->type].slots - 1);
    }
    return shape;
}

/* Of the compiled call, or of the new frame. */
static Operand slot_place(uint32_t slot, bool is_new)
{
    return at_base(BRIDGE, -(int32_t)sizeof(Slot) * (int32_t)(1 + slot + is_new * BRIDGE_SLOTS));
}

/* Leaves its bits in SCRATCH. */
static void move_slot(Assembler *a, uint32_t slot)
{
    x86_move(a, WIDE, in_register(SCRATCH), slot_place(slot, false));
    x86_move(a, WIDE, slot_place(slot, true), in_register(SCRATCH));
}

static void place_parameter(Assembler *a, NativeMove move, uint32_t slot)
{
    static const Register integer_registers[INTEGER_WORDS] = {RDX, RCX, R8, R9};
    move_slot(a, slot);
    if (move.type == TYPE_REFERENCE) {
        x86_emit(a, X86_LEA | WIDE, SPARE, slot_place(slot, true));
        x86_move(a, 0, in_register(R11), in_register(SCRATCH));
        x86_emit(a, X86_TEST, SCRATCH, in_register(SCRATCH));
        x86_emit(a, X86_CMOV | IF_EQUAL | WIDE, SPARE, in_register(R11));
    }
    Operand target = move.word < INTEGER_WORDS    ? in_register(integer_registers[move.word])
                     : move.word < REGISTER_WORDS ? in_register(XMM0 + move.word - INTEGER_WORDS)
                                                  : at_base(RSP, (int32_t)sizeof(Slot) * (move.word - REGISTER_WORDS));
    x86_move(a, WIDE, target, in_register(move.type == TYPE_REFERENCE ? SPARE : SCRATCH));
}

static void push_frame(Assembler *a, const Method *method, const NativePlan *plan)
{
    uint32_t slot = method->argument_slots;
    for (const NativeMove *move = plan->moves + plan->move_count; move-- > plan->moves;)
        place_parameter(a, *move, slot -= basic_type_info[move->type].slots);
    if (slot)
        move_slot(a, 0);
    Operand frame = at_base(BRIDGE, -(int32_t)sizeof(Frame) * BRIDGE_SLOTS);
    x86_emit(a, X86_LEA | WIDE, SCRATCH, frame);
    x86_move(a, 0, at_base(SCRATCH, offsetof(Frame, return_ip)), immediate((int32_t)bridge_exit_ip));
    x86_move(a, 0, at_base(SCRATCH, offsetof(Frame, entry)), in_register(ENTRY));
    x86_move(a, WIDE, THREAD_FIELD(anchor.frame), in_register(SCRATCH));
    x86_move(a, WIDE, THREAD_FIELD(anchor.ip), in_register(ENTRY));
}

static void leave_to(Assembler *a, int digit, uintptr_t function)
{
    x86_load_bits(a, SCRATCH, function);
    x86_emit(a, X86_INDIRECT, digit, in_register(SCRATCH));
}

static void generate(Assembler *a, const Method *method, const NativePlan *plan)
{
    Fragment *refused = x86_fragment(a, 0), *thrown = x86_fragment(a, 0);
    x86_begin(a, x86_fragment(a, 1));
    x86_arithmetic(a, ALU_CMP, WIDE, in_register(RSP), THREAD_FIELD(poll_limit));
    x86_branch(a, IF_BELOW, refused);
    x86_move(a, 0, in_register(ENTRY), in_register(RAX));
    x86_move(a, WIDE, in_register(BRIDGE), in_register(RSP));
    x86_move(a, WIDE, in_register(RSP), THREAD_FIELD(interpreter_sp));
    x86_arithmetic(a, ALU_SUB, WIDE, in_register(RSP), immediate(sizeof(FewWords) + sizeof(Slot)));
    push_frame(a, method, plan);
    x86_move(a, WIDE, in_register(RDI), in_register(CURRENT_THREAD));
    x86_move(a, WIDE, in_register(RSI), at_base(ENTRY, (int32_t)(offsetof(Code, body) - offsetof(Code, instructions))));
    x86_move(a, WIDE, in_register(RSI), at_base(RSI, offsetof(MethodBody, method)));
    leave_to(a, DIGIT_CALL,
             plan->stack_words ? (uintptr_t)native_call_placed_with_stack : (uintptr_t)native_call_placed);
    x86_arithmetic(a, ALU_CMP, 0, THREAD_FIELD(mutator.pending_exception), immediate(0));
    x86_branch(a, IF_NOT_EQUAL, thrown);
    x86_move(a, WIDE, in_register(RSP), in_register(BRIDGE));
    x86_emit_short(a, X86_RET, 0);
    x86_jump(a, nullptr);

    x86_begin(a, thrown);
    x86_move(a, WIDE, in_register(RSP), THREAD_FIELD(interpreter_sp));
    leave_to(a, DIGIT_JUMP, (uintptr_t)bridge_resume);
    x86_jump(a, nullptr);
    x86_begin(a, refused);
    x86_emit(a, X86_INDIRECT, DIGIT_JUMP, THREAD_FIELD(interpret_stub));
    x86_jump(a, nullptr);
}

/* NULL if the code cache has no room to spare. */
static void *make_stub(const Method *method, const NativePlan *plan)
{
    SCRATCH_ARENA(arena);
    Assembler a = {.arena = &arena};
    generate(&a, method, plan);
    x86_lay_out(&a, 0);
    void *stub = code_cache_alloc(a.data_end);
    if (stub)
        x86_copy_out(&a, stub);
    x86_release(&a);
    return stub;
}

void jni_stub_install(Code *code)
{
    Method *method = code->body->method;
    if (op_unfused(code->instructions[0]) != OP_RUN_JNI || code->machine_entry != interpret_stub ||
        flags.CheckJNICalls || (method->access & ACC_SYNCHRONIZED) || method->argument_slots > NEAR_ARGUMENT_SLOTS)
        return;
    const NativePlan *plan = native_plan(method);
    const void *shape = (const void *)shape_of(method, plan);
    LOCK_SCOPE(LOCK_COMPILER);
    void *stub = map_get(&stubs_by_shape, shape);
    if (!stub) {
        if (plan->stack_words > FEW_STACK_WORDS || stubs_by_shape.count == MOST_STUBS ||
            !(stub = make_stub(method, plan)))
            return;
        map_put(&stubs_by_shape, shape, stub);
    }
    atomic_store_pointer(&code->machine_entry, stub);
    direct_calls_redirect(code);
    compile_log_stub(method);
}
