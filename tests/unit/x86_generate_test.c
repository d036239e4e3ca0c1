/* x86_generate_test.c: runs the machine code of random graphs, and compares all that it shows with an evaluation of
 * the graphs. Every site that is passed moves all objects, so a root that is missing or listed twice shows too. */
#include "interp/frame.h"
#include "jit/compilation.h"
#include "jit/regalloc.h"
#include "random_graph.h"
#include <math.h>
#include <sys/mman.h>

enum { CODE_BYTES = 1 << 20, STUB_BYTES = 1024, GRAPHS = 1500 };
enum { TYPE_COUNT_IN_MEMORY = 4, OBJECT_SPACING = 1 << 20 };

/* What a run shows. A reference is the object's number times OBJECT_SPACING, plus the moves so far. */
typedef struct {
    VECTOR(uint64_t) trace;
    uint64_t memory[TYPE_COUNT_IN_MEMORY * MEMORY_CELLS];
    uint32_t moves;
} Run;

static Run run;
static Thread thread;
static jmp_buf trapped;

/* Java does not say which NaN an operation gives. */
static void show(IrType type, uint64_t bits)
{
    Slot value = {bits};
    bool is_nan = type == IR_F32 ? isnan(value.f) : type == IR_F64 && isnan(value.d);
    VECTOR_PUSH(&run.trace, is_nan ? 1 : width_of(type) ? bits : (uint32_t)bits);
}

static uint64_t callee_result(int32_t a, int32_t b, int32_t c)
{
    return ((uint32_t)a + UINT64_C(3) * (uint32_t)b + UINT64_C(5) * (uint32_t)c) * UINT64_C(0x9E3779B97F4A7C15);
}

/* ---- The evaluator keeps each node's value as a constant */

static Node **values;

static Node *evaluated(Node *node)
{
    return node_is_constant(node) ? node : values[node->id];
}

static bool holds(const Node *node)
{
    const Node *a = evaluated(node->inputs[0]), *b = evaluated(node->inputs[1]);
    bool even[] = {a->value == b->value, a->value < b->value, a->value <= b->value,
                   (uint64_t)a->value < (uint64_t)b->value, (uint64_t)a->value <= (uint64_t)b->value};
    if (ir_type_is_float(a->type)) {
        double x = constant_as_double(a), y = constant_as_double(b);
        memcpy(even, (bool[]){x == y, x < y, x <= y}, 3);
    }
    return even[node->relation / 2] != (node->relation & 1);
}

static void show_state(const Node *node)
{
    for (const State *state = node->state; state; state = state->caller) {
        for (uint32_t i = 0; i < state->value_count; i++) {
            const Node *value = evaluated(state->values[i]);
            show(value->type, value->value + (value->type == IR_REF && value->value ? run.moves : 0));
        }
    }
    run.moves++;
}

static int64_t evaluate_access(const Node *node)
{
    uint64_t *cell = (uint64_t *)node->inputs[0]->value + evaluated(node->inputs[1])->value;
    size_t size_bytes = 1 << basic_type_info[node->access.type].size_log2;
    int64_t found = (int64_t)*cell, x = evaluated(node->inputs[node->input_count - 1])->value;
    x += node->op == IR_FETCH_ADD ? found : 0;
    if (node->op != IR_LOAD &&
        (node->op != IR_COMPARE_EXCHANGE || !memcmp(cell, &evaluated(node->inputs[2])->value, size_bytes)))
        memcpy(cell, &x, size_bytes);
    BasicType type = node->access.type;
    return type == TYPE_BYTE    ? (int8_t)found
           : type == TYPE_CHAR  ? (uint16_t)found
           : type == TYPE_SHORT ? (int16_t)found
                                : found;
}

static Node *evaluate_node(Graph *graph, const Node *node, const Slot *arguments)
{
    Node missing = {}, *inputs[4] = {&missing, &missing, &missing, &missing}, copy = *node;
    for (uint32_t i = 0; i < node->input_count; i++)
        inputs[i] = evaluated(node->inputs[i]);
    copy.inputs = inputs;
    if (node->state)
        show_state(node);
    if (node->op == IR_PARAMETER)
        return node_constant(graph, node->type,
                             node->type == IR_REF ? arguments[node->value].ref : arguments[node->value].j);
    if (node->op == IR_SELECT)
        return evaluated(node->inputs[holds(node) ? 2 : 3]);
    if (node->op == IR_CALL)
        return node_constant(
            graph, node->type,
            (int64_t)callee_result((int32_t)inputs[1]->value, (int32_t)inputs[2]->value, (int32_t)inputs[3]->value));
    if (node->op == IR_POLL)
        return nullptr;
    if (node->op >= IR_LOAD)
        return node_constant(graph, node->type, evaluate_access(node));
    return fold_constants(graph, &copy);
}

static uint32_t choose_successor(const Node *end)
{
    if (end->op == IR_BRANCH)
        return !holds(end);
    for (uint32_t i = 0; end->op == IR_SWITCH && i < end->table->count; i++)
        if (end->table->keys[i] == evaluated(end->inputs[0])->value)
            return end->table->successors[i];
    return 0;
}

/* Returns the successor's first node that is not a phi. */
static const Node *take_edge(const Node *end)
{
    const IrBlock *successor = end->block->successors[choose_successor(end)];
    uint32_t index = block_predecessor_index(successor, end->block), count = 0;
    Node *incoming[MAX_VARIABLES + 1], *node;
    for (node = successor->first; node->op == IR_PHI; node = node->next)
        incoming[count++] = evaluated(node->inputs[index]);
    node = successor->first;
    for (uint32_t i = 0; i < count; i++, node = node->next)
        values[node->id] = incoming[i];
    return node;
}

static void evaluate(Graph *graph, const Slot *arguments)
{
    values = ARENA_NEW(graph->arena, Node *, graph->node_count);
    const Node *node = graph->entry->first;
    while (node->op != IR_RETURN) {
        if (node->op == IR_GUARD && !holds(node)) {
            show_state(node);
            return;
        }
        if (node->op != IR_GUARD && !node_has(node, IR_ENDS))
            values[node->id] = evaluate_node(graph, node, arguments);
        node = node_has(node, IR_ENDS) ? take_edge(node) : node->next;
    }
    show(IR_I64, evaluated(node->inputs[0])->value);
}

/* ---- The machine code's surroundings */

static Slot *place_of(Location location, const CompiledMethod *method, Slot *registers, const Frame *frame)
{
    if (location.kind == IN_LITERAL)
        return (Slot *)compiled_link(method, method->literals) + location.index;
    return location.kind == IN_REGISTER ? &registers[location.index] : frame_slot(frame, location.index);
}

/* Both stubs come here, with all registers saved below the return address. Slots hold the values' types. */
static void at_site(Slot *registers, char **return_address, bool is_call)
{
    char *word = *return_address + (is_call ? 4 : 0);
    int32_t distance;
    memcpy(&distance, word, sizeof distance);
    const CompiledSite *site = (CompiledSite *)(word + distance);
    const CompiledMethod *method = (CompiledMethod *)((char *)site - site->method_distance);
    const Frame *frame = (Frame *)((char *)(return_address + 1) + method->frame_bytes);
    assert_int_equal(site->kind == SITE_CALL, is_call);
    assert_int_equal((uintptr_t)(return_address + 1) % 16, 0);
    if (is_call)
        for (int i = 0; i < REGISTER_COUNT; i++)
            registers[i].bits = i ? UINT64_MAX / 3
                                  : callee_result(((Slot *)return_address)[-1].i, ((Slot *)return_address)[-2].i,
                                                  ((Slot *)return_address)[-3].i);
    for (uint32_t link = site->scope; link;) {
        const Scope *scope = compiled_link(method, link);
        for (uint32_t i = 0; i < scope->value_count; i++)
            show(scope->values[i].slot, place_of(scope->values[i].location, method, registers, frame)->bits);
        link = scope->caller;
    }
    run.moves++;
    for (uint32_t i = 0; i < site->root_count; i++) {
        Ref *root = &place_of(site->roots[i], method, registers, frame)->ref;
        assert_true(!*root || *root % OBJECT_SPACING == run.moves - 1);
        *root += *root != 0;
    }
    if (site->kind == SITE_TRAP)
        longjmp(trapped, 1);
    *return_address = word + sizeof distance;
}

static void move_registers(Assembler *a, bool is_saving)
{
    for (Register reg = RAX; reg <= (Register)XMM15; reg++) {
        Operand saved = at_base(RSP, reg * (int32_t)sizeof(Slot));
        if (reg != RSP && reg != CURRENT_THREAD)
            x86_move(a, WIDE, is_saving ? saved : in_register(reg), is_saving ? in_register(reg) : saved);
    }
}

static void write_site_stub(Assembler *a, bool is_call)
{
    enum { SAVED_BYTES = (REGISTER_COUNT + CALL_ARGUMENTS) * sizeof(Slot) };
    x86_arithmetic(a, ALU_SUB, WIDE, in_register(RSP), immediate(SAVED_BYTES));
    move_registers(a, true);
    x86_move(a, WIDE, in_register(RDI), in_register(RSP));
    x86_emit(a, X86_LEA | WIDE, RSI, at_base(RSP, SAVED_BYTES));
    x86_load_bits(a, RDX, is_call);
    x86_load_bits(a, RAX, (uintptr_t)at_site);
    x86_emit(a, X86_INDIRECT, DIGIT_CALL, in_register(RAX));
    move_registers(a, false);
    x86_arithmetic(a, ALU_ADD, WIDE, in_register(RSP), immediate(SAVED_BYTES));
}

/* uint64_t enter(code, arguments): copies the near arguments below rsp, as a call of compiled code does. */
static void write_entry_stub(Assembler *a)
{
    static const Register preserved[] = {RBX, RBP, R12, R13, R14, R15, RCX};
    enum { PUSH = 0x50, POP = 0x58 };
    for (size_t i = 0; i < COUNT_OF(preserved); i++)
        x86_emit_short(a, PUSH, preserved[i]);
    for (int32_t slot = 0; slot < NEAR_ARGUMENT_SLOTS; slot++)
        x86_move(a, WIDE, at_base(RSP, -8 * (slot + 2)), at_base(RSI, 8 * slot));
    x86_load_bits(a, CURRENT_THREAD, (uintptr_t)&thread);
    x86_emit(a, X86_INDIRECT, DIGIT_CALL, in_register(RDI));
    for (size_t i = COUNT_OF(preserved); i--;)
        x86_emit_short(a, POP, preserved[i]);
}

typedef enum { STUB_SITE, STUB_CALLEE, STUB_ENTRY, STUB_COUNT } Stub;

static uint8_t *write_stub(uint8_t *memory, Stub stub)
{
    SCRATCH_ARENA(arena);
    Assembler a = {.arena = &arena};
    x86_begin(&a, x86_fragment(&a, 1));
    if (stub == STUB_ENTRY)
        write_entry_stub(&a);
    else
        write_site_stub(&a, stub == STUB_CALLEE);
    x86_emit_short(&a, X86_RET, 0);
    x86_jump(&a, nullptr);
    x86_lay_out(&a, stub * STUB_BYTES);
    assert_true(a.data_end <= (stub + 1) * STUB_BYTES + (stub == STUB_ENTRY) * STUB_BYTES);
    x86_copy_out(&a, memory);
    x86_release(&a);
    return memory + (size_t)stub * STUB_BYTES;
}

typedef uint64_t (*Enter)(const void *code, const Slot *arguments);

static Run finish_run(void)
{
    for (size_t i = 0; i < COUNT_OF(run.memory); i++)
        show(VARIABLE_TYPES[i / MEMORY_CELLS], run.memory[i]);
    Run finished = run;
    run = (Run){};
    return finished;
}

static void check_graph(uint64_t seed, const Code *callee, uint8_t *memory, Enter enter)
{
    Compilation compilation = {};
    Maker maker = {.graph = graph_new(&compilation.arena, BUDGET_FULL), .callee = callee, .memory = run.memory};
    maker.seed = seed * UINT64_C(0x9E3779B97F4A7C15);
    make_graph(&maker);
    compilation.graph = maker.graph;
    const CompiledMethod *method = graph_generate_code(&compilation);
    assert_non_null(method);
    assert_true(method->size_bytes <= CODE_BYTES);
    memcpy(memory, method, method->size_bytes);

    Slot arguments[MAX_VARIABLES];
    for (uint32_t i = 0; i < MAX_VARIABLES; i++) {
        IrType type = VARIABLE_TYPES[i % TYPE_CYCLE];
        arguments[i].j = type == IR_REF ? i * OBJECT_SPACING : any_constant(&maker, type)->value;
        arguments[i].bits ^= width_of(type) ? 0 : maker.seed << 32;
    }
    evaluate(maker.graph, arguments);
    Run expected = finish_run();
    thread.mapping = (char *)arguments;
    if (!setjmp(trapped))
        show(IR_I64, enter(memory + method->instructions, arguments));
    Run actual = finish_run();
    if (actual.trace.count != expected.trace.count ||
        memcmp(actual.trace.items, expected.trace.items, actual.trace.count * sizeof(uint64_t)) != 0)
        fail_msg("graph %lu ran differently", seed);
    VECTOR_FREE(&actual.trace);
    VECTOR_FREE(&expected.trace);
    arena_release(&compilation.arena);
}

static void check_graphs(uint64_t first_seed)
{
    enum { ALL_STUB_BYTES = (STUB_COUNT + 1) * STUB_BYTES };
    uint8_t *memory = mmap(nullptr, ALL_STUB_BYTES + CODE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(memory, MAP_FAILED);
    Arena metadata = {.is_metadata = true};
    Code *callee = ARENA_NEW(&metadata, Code, 1);
    callee->machine_entry = thread.interpret_stub = write_stub(memory, STUB_CALLEE);
    thread.site_stub = write_stub(memory, STUB_SITE);
    thread.poll_limit = UINTPTR_MAX;
    Enter enter = (Enter)write_stub(memory, STUB_ENTRY);
    for (uint64_t seed = first_seed; seed < first_seed + GRAPHS; seed++)
        check_graph(seed, callee, memory + ALL_STUB_BYTES, enter);
    arena_release(&metadata);
    munmap(memory, ALL_STUB_BYTES + CODE_BYTES);
}

TEST(test_random_graphs_run_as_they_evaluate)
{
    check_graphs(1);
}

TEST(test_they_do_without_optional_instructions)
{
    x86_features = (X86Features){};
    check_graphs(1 + GRAPHS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_graphs_run_as_they_evaluate),
        cmocka_unit_test(test_they_do_without_optional_instructions),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
