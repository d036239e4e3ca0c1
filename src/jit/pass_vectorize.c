/* pass_vectorize.c: puts a VECTOR_LOOP before each simple loop over arrays or Unsafe's raw memory: one block, which
 * moves on by one element. The loop itself stays, for the last turns and for any turn that throws. It takes the
 * narrowest lanes that work. Lanes narrower than int are right as long as no operation looks at the bits above them;
 * an int in a wider lane is sign-extended. The vector's index is the counter, divided by its step. */
#include "jit/loops.h"
#include "jit/vector_loop.h"
#include "threads/thread.h"

enum { MAX_BOUNDS = 2 * MAX_VECTOR_ARRAYS, LEAST_BYTES_IN_A_RUN = 64 };

typedef struct {
    Node *base, *offset; /* for raw memory, the offset is the I64 that each turn computes */
    BasicType type;
    bool is_written, is_raw;
} Reach;

/* That the counter plus `offset` must lie in [0, length). */
typedef struct {
    Node *offset, *length;
} Bound;

typedef struct {
    Graph *graph;
    const IrLoop *loop;
    CountedLoop counted;
    VectorProgram program;
    Node *step_nodes[MAX_VECTOR_STEPS];
    Node *inputs[MAX_VECTOR_INPUTS];
    Reach reaches[MAX_VECTOR_ARRAYS];
    Bound bounds[MAX_BOUNDS];
    uint32_t input_count, bound_count;
    Node *sum; /* a phi */
    bool has_failed;
} Plan;

static int refuse(Plan *plan)
{
    plan->has_failed = true;
    return 0;
}

static int add_input(Plan *plan, Node *value)
{
    for (uint32_t i = 2; i < plan->input_count; i++)
        if (plan->inputs[i] == value)
            return (int)i;
    if (plan->input_count == MAX_VECTOR_INPUTS)
        return refuse(plan);
    plan->inputs[plan->input_count] = value;
    return (int)plan->input_count++;
}

static int add_step(Plan *plan, Node *node, IrOp op, int left, int right)
{
    VectorProgram *program = &plan->program;
    /* Broadcasts and masks treat any lanes as bits. */
    bool is_floating = node && node->op == op && ir_type_is_float(node->type) && op != IR_PARAMETER;
    VectorStep step = {op, left, right, is_floating};
    if (plan->has_failed || program->step_count == MAX_VECTOR_STEPS || !vector_has_step(program, step))
        return refuse(plan);
    plan->step_nodes[program->step_count] = node;
    program->steps[program->step_count] = step;
    return program->step_count++;
}

/* What an index adds to the counter, if that is the same on every turn; else NULL. */
static Node *index_offset(const Plan *plan, const Node *index)
{
    if (plan->counted.step != 1)
        return nullptr;
    if (index == plan->counted.counter)
        return node_constant(plan->graph, IR_I32, 0);
    for (int side = 0; index->op == IR_ADD && side < 2; side++)
        if (index->inputs[side] == plan->counted.counter && loop_is_invariant(plan->loop, index->inputs[!side]))
            return index->inputs[!side];
    return nullptr;
}

static bool fits_lanes(const Plan *plan, IrType type)
{
    uint32_t lane = plan->program.lane_size_log2;
    return type == IR_I32 || (type == IR_F32 && lane == 2) || ((type == IR_I64 || type == IR_F64) && lane == 3);
}

/* Its offset is NULL unless each turn takes the next element. */
static Reach reach_of(const Plan *plan, const Node *access)
{
    Reach reach = {access->inputs[0], nullptr, access->access.type, access->op == IR_STORE,
                   access->access.place == PLACE_ANY};
    if (access->access.place == PLACE_ELEMENT && access->value == ARRAY_BASE_OFFSET)
        reach.offset = index_offset(plan, access->inputs[1]);
    if (!reach.is_raw || access->access.is_volatile || access->access.scale || access->value)
        return reach;
    Node *offset = access->inputs[1];
    if (reach.base->type == IR_I64 && node_is_constant(offset) && !offset->value) {
        offset = reach.base;
        reach.base = node_constant(plan->graph, IR_REF, 0);
    }
    if (reach.base->type == IR_REF && offset->type == IR_I64 &&
        loop_factor_of(&plan->counted, offset) * plan->counted.step == 1 << basic_type_info[reach.type].size_log2)
        reach.offset = offset;
    return reach;
}

static int add_array(Plan *plan, const Node *access)
{
    VectorProgram *program = &plan->program;
    Reach reach = reach_of(plan, access);
    if (reach.type == TYPE_REFERENCE || !reach.offset || !loop_is_invariant(plan->loop, reach.base) ||
        basic_type_info[reach.type].size_log2 > program->lane_size_log2 || !fits_lanes(plan, ir_type_of(reach.type)))
        return refuse(plan);
    for (int i = 0; i < program->array_count; i++) {
        if (plan->reaches[i].base == reach.base && plan->reaches[i].offset == reach.offset &&
            plan->reaches[i].type == reach.type) {
            plan->reaches[i].is_written |= reach.is_written;
            return i;
        }
    }
    if (program->array_count == MAX_VECTOR_ARRAYS)
        return refuse(plan);
    plan->reaches[program->array_count] = reach;
    program->arrays[program->array_count] =
        (VectorArray){add_input(plan, reach.base), add_input(plan, reach.offset), reach.type, reach.is_raw};
    return program->array_count++;
}

/* MIN or MAX for a SELECT that is one; else the node's own op. */
static IrOp operation_of(const Node *node)
{
    if (node->op != IR_SELECT || node->relation < IS_LT || node->relation > IS_GT)
        return node->op;
    bool takes_first = node->inputs[2] == node->inputs[0];
    if (node->inputs[3 - takes_first] != node->inputs[0] || node->inputs[2 + takes_first] != node->inputs[1])
        return node->op;
    return (node->relation == IS_LT || node->relation == IS_LE) == takes_first ? IR_MIN : IR_MAX;
}

static bool keeps_sign_extension(IrOp op)
{
    return op == IR_AND || op == IR_OR || op == IR_XOR || op == IR_MIN || op == IR_MAX;
}

static bool fills_lane(const Plan *plan, const Node *integer)
{
    return plan->program.lane_size_log2 >= 2 && integer->type == (plan->program.lane_size_log2 == 3 ? IR_I64 : IR_I32);
}

static int add_invariant(Plan *plan, Node *value)
{
    Node *in_lane = value;
    if (value->type == IR_I32 && plan->program.lane_size_log2 == 3) {
        if (!node_is_constant(value))
            return refuse(plan);
        in_lane = node_constant(plan->graph, IR_I64, value->value);
    }
    return add_step(plan, value, IR_PARAMETER, add_input(plan, in_lane), 0);
}

/* The step that has a value in its lanes. Loads have theirs already, made in the loop's own order. */
static int step_for(Plan *plan, Node *value, int depth)
{
    const VectorProgram *program = &plan->program;
    if (!fits_lanes(plan, value->type) || depth++ > MAX_VECTOR_STEPS || plan->has_failed)
        return refuse(plan);
    for (int i = 0; i < program->step_count; i++)
        if (plan->step_nodes[i] == value)
            return i;
    if (loop_is_invariant(plan->loop, value))
        return add_invariant(plan, value);
    IrOp op = operation_of(value);
    if (!node_has(value, IR_PURE | IR_PINNED) || !value->input_count ||
        (value->type == IR_I32 && program->lane_size_log2 == 3 && !keeps_sign_extension(op) && op != IR_BIT_COUNT))
        return refuse(plan);
    int left = step_for(plan, value->inputs[0], depth);
    int64_t sign = value->type == IR_F32 ? INT32_MIN : INT64_MIN;
    switch (op) {
    case IR_NARROW:
        return basic_type_info[value->value].size_log2 >= program->lane_size_log2 ? left : refuse(plan);
    case IR_CONVERT:
        if (!ir_type_is_float(value->inputs[0]->type))
            return value->type == IR_I64 ? left : add_step(plan, value, op, left, 0);
        return fills_lane(plan, value) ? add_step(plan, value, op, left, 0) : refuse(plan);
    case IR_BIT_COUNT:
        return fills_lane(plan, value->inputs[0]) ? add_step(plan, value, op, left, 0) : refuse(plan);
    case IR_NEG:
    case IR_FLOAT_ABS:
        if (!ir_type_is_float(value->type))
            return add_step(plan, value, IR_SUB, step_for(plan, node_constant(plan->graph, value->type, 0), depth),
                            left);
        return add_step(plan, value, op == IR_NEG ? IR_XOR : IR_AND, left,
                        step_for(plan, node_constant(plan->graph, value->type, op == IR_NEG ? sign : ~sign), depth));
    case IR_SHL ... IR_USHR:
        if (!node_is_constant(value->inputs[1]))
            return refuse(plan);
        return add_step(plan, value, op, left, (int)value->inputs[1]->value & (value->type == IR_I64 ? 63 : 31));
    default:
        return add_step(plan, value, op, left,
                        value->input_count == 1 ? (int)value->value : step_for(plan, value->inputs[1], depth));
    }
}

static void add_bound(Plan *plan, const Node *guard)
{
    Bound bound = {index_offset(plan, guard->inputs[0]), guard->inputs[1]};
    if (guard->relation != IS_BELOW || !bound.offset || !loop_is_invariant(plan->loop, bound.length) ||
        plan->bound_count == MAX_BOUNDS)
        refuse(plan);
    else
        plan->bounds[plan->bound_count++] = bound;
}

static uint32_t preheader_index(const Plan *plan)
{
    return plan->loop->header->predecessors[1] == plan->counted.preheader;
}

static Node *next_sum(const Plan *plan)
{
    return plan->sum->inputs[!preheader_index(plan)];
}

/* Whether taking a value twice does no harm, so that each lane can start from the sum so far. */
static bool is_idempotent(IrOp op)
{
    return keeps_sign_extension(op) && op != IR_XOR;
}

/* Of floats, only the least or the greatest can be gathered in another order. */
static void add_sum(Plan *plan)
{
    VectorProgram *program = &plan->program;
    Node *next = next_sum(plan);
    IrOp op = operation_of(next);
    bool is_narrow_sum =
        op == IR_ADD && next->type == IR_I32 && program->lane_size_log2 == 3; /* its low half is right */
    bool can_gather = ir_type_is_float(next->type)
                          ? op == IR_MIN || op == IR_MAX
                          : (op == IR_ADD || keeps_sign_extension(op)) && (fills_lane(plan, next) || is_narrow_sum);
    if (!can_gather || (next->inputs[0] != plan->sum && next->inputs[1] != plan->sum)) {
        refuse(plan);
        return;
    }
    Node *start =
        is_idempotent(op) ? plan->sum->inputs[preheader_index(plan)] : node_constant(plan->graph, next->type, 0);
    program->gathers = true;
    program->gathering_start = step_for(plan, start, 0);
    int gathered = step_for(plan, next->inputs[next->inputs[0] == plan->sum], 0);
    add_step(plan, next, op, program->step_count, gathered);
}

static void plan_node(Plan *plan, Node *node)
{
    if (node->op == IR_PHI && node != plan->counted.counter) {
        plan->has_failed |= plan->sum != nullptr;
        plan->sum = node;
    } else if (node->op == IR_LOAD) {
        add_step(plan, node, IR_LOAD, add_array(plan, node), 0);
    } else if (node->op == IR_STORE) {
        int array = add_array(plan, node);
        add_step(plan, node, IR_STORE, array, step_for(plan, node->inputs[2], 0));
    } else if (node->op == IR_GUARD) {
        add_bound(plan, node);
    } else if (node->op != IR_PHI && node->op != IR_POLL && node->op != IR_KEEP_ALIVE && node != plan->counted.test &&
               !node_has(node, IR_PURE | IR_PINNED)) {
        refuse(plan);
    }
}

/* Nothing says what raw memory overlaps. */
static bool may_write_under_raw(const Plan *plan)
{
    bool is_raw = false, is_written = false;
    for (int i = 0; i < plan->program.array_count; i++) {
        is_raw |= plan->reaches[i].is_raw;
        is_written |= plan->reaches[i].is_written;
    }
    return is_raw && is_written && plan->program.array_count > 1;
}

static bool make_plan(Plan *plan)
{
    const IrBlock *body = plan->loop->header;
    const CountedLoop *counted = &plan->counted;
    if (!counted->tests_next || counted->counter->type != IR_I32 || counted->test != body->last ||
        body->predecessor_count != 2 || (counted->relation != IS_LT && counted->relation != IS_LE))
        return false;
    LOOP_FOR_EACH (block, plan->graph, plan->loop)
        if (block != body && block->first->op != IR_JUMP)
            return false;
    NODES_FOR_EACH (node, body)
        plan_node(plan, node);
    if (plan->sum && plan->program.array_count)
        add_sum(plan);
    float least_turns = (float)(LEAST_BYTES_IN_A_RUN >> plan->program.lane_size_log2);
    return !plan->has_failed && plan->program.array_count && !may_write_under_raw(plan) &&
           body->frequency >= least_turns * counted->preheader->frequency;
}

static Node *before_loop(const Plan *plan, IrOp op, IrType type, uint32_t input_count, Node *const *inputs)
{
    Node *node = node_new(plan->graph, op, type, input_count, inputs);
    node_insert_before(plan->counted.preheader->last, node);
    return node;
}

static Node *compute(const Plan *plan, IrOp op, Node *a, Node *b)
{
    return block_add_value(plan->graph, plan->counted.preheader, op, a->type, INPUTS(a, b));
}

static Node *widen(const Plan *plan, Node *value)
{
    return node_is_constant(value) ? node_constant(plan->graph, IR_I64, value->value)
                                   : before_loop(plan, IR_CONVERT, IR_I64, INPUTS(value));
}

static Node *choose(const Plan *plan, Relation relation, Node *left, Node *right, Node *then, Node *otherwise)
{
    Node *select = before_loop(plan, IR_SELECT, then->type, INPUTS(left, right, then, otherwise));
    select->relation = relation;
    return select;
}

/* `start` if the first index plus `offset` is negative, which as an int may have wrapped around into bounds. */
static Node *unless_negative(const Plan *plan, Node *start, Node *offset, Node *end)
{
    Node *first = compute(plan, IR_ADD, start, widen(plan, offset));
    return choose(plan, IS_LT, first, node_constant(plan->graph, IR_I64, 0), start, end);
}

/* In steps of the counter, rounded down. A step divides the size of an element, so it is a power of two. */
static Node *in_steps(const Plan *plan, Node *value)
{
    Node *shift = node_constant(plan->graph, IR_I32, __builtin_ctzll(plan->counted.step));
    return compute(plan, IR_SHR, value, shift);
}

/* The int that a raw offset widens. */
static Node *narrow_part(const Plan *plan, Node *offset)
{
    while (offset->type == IR_I64)
        offset = offset->inputs[loop_is_invariant(plan->loop, offset->inputs[0])];
    return offset;
}

/* Puts the offset for index 0 among the inputs, and brings `end` in so that its int does not wrap around. */
static Node *settle_raw(Plan *plan, const Reach *reach, Node *start, Node *end)
{
    const CountedLoop *c = &plan->counted;
    Node *size_log2 = node_constant(plan->graph, IR_I32, basic_type_info[reach->type].size_log2);
    plan->inputs[plan->program.arrays[reach - plan->reaches].offset] =
        compute(plan, IR_SUB, loop_value_at(plan->graph, c, reach->offset, c->initial),
                compute(plan, IR_SHL, start, size_log2));
    Node *narrow = narrow_part(plan, reach->offset);
    Node *first = widen(plan, loop_value_at(plan->graph, c, narrow, c->initial));
    Node *room = loop_factor_of(c, narrow) > 0
                     ? compute(plan, IR_SUB, node_constant(plan->graph, IR_I64, INT32_MAX), first)
                     : compute(plan, IR_SUB, first, node_constant(plan->graph, IR_I64, INT32_MIN));
    Node *most = compute(plan, IR_ADD, start, compute(plan, IR_SHR, room, size_log2));
    return choose(plan, IS_LT, most, end, most, end);
}

/* One past the last index that can be taken with every element in bounds, and with a turn left for the loop; or the
 * first index, if a store could reach what another lane reads or writes. An I64, so that nothing here overflows. */
static Node *find_end(Plan *plan, Node *start, Node *remainder)
{
    Node *end = compute(plan, IR_SUB, widen(plan, plan->counted.limit), widen(plan, remainder));
    if (plan->counted.relation == IS_LT)
        end = compute(plan, IR_ADD, end, node_constant(plan->graph, IR_I64, -1));
    end = in_steps(plan, end);
    for (const Bound *bound = plan->bounds; bound < plan->bounds + plan->bound_count; bound++) {
        Node *room = compute(plan, IR_SUB, widen(plan, bound->length), widen(plan, bound->offset));
        end = unless_negative(plan, start, bound->offset, choose(plan, IS_LT, room, end, room, end));
    }
    for (const Reach *one = plan->reaches; one < plan->reaches + plan->program.array_count; one++) {
        if (one->is_raw)
            end = settle_raw(plan, one, start, end);
        else if (!node_is_constant(one->offset) || one->offset->value < 0)
            end = unless_negative(plan, start, one->offset, end);
        for (const Reach *other = plan->reaches; other < one; other++)
            if ((one->is_written || other->is_written) && one->type == other->type && one->offset != other->offset)
                end = choose(plan, IS_EQ, one->base, other->base, start, end);
    }
    return end;
}

static void apply_plan(Plan *plan)
{
    Graph *graph = plan->graph;
    uint32_t entering = preheader_index(plan);
    Node *remainder =
        compute(plan, IR_AND, plan->counted.initial, node_constant(graph, IR_I32, plan->counted.step - 1));
    plan->inputs[0] = in_steps(plan, widen(plan, plan->counted.initial));
    plan->inputs[1] = find_end(plan, plan->inputs[0], remainder);
    Node *vector = before_loop(plan, IR_VECTOR_LOOP, IR_I32, plan->input_count, plan->inputs);
    vector->program = arena_copy(graph->arena, &plan->program, sizeof(VectorProgram));
    plan->counted.counter->inputs[entering] = compute(
        plan, IR_ADD, compute(plan, IR_MUL, vector, node_constant(graph, IR_I32, plan->counted.step)), remainder);
    if (plan->sum) {
        Node *thread = before_loop(plan, IR_THREAD, IR_I64, 0, nullptr);
        Node *partial = before_loop(plan, IR_LOAD, plan->sum->type, INPUTS(thread, node_constant(graph, IR_I32, 0)));
        static const BasicType types[] = {
            [IR_I32] = TYPE_INT, [IR_I64] = TYPE_LONG, [IR_F32] = TYPE_FLOAT, [IR_F64] = TYPE_DOUBLE};
        partial->access = (Access){.type = types[partial->type], .place = PLACE_ANY, .is_volatile = true};
        partial->value = offsetof(Thread, vector_sum);
        IrOp op = operation_of(next_sum(plan));
        plan->sum->inputs[entering] =
            is_idempotent(op) ? partial
                              : before_loop(plan, op, partial->type, INPUTS(plan->sum->inputs[entering], partial));
    }
    /* The turns that have been taken cannot be taken again; and those that remain are few. */
    plan->counted.preheader->last->state = nullptr;
    LOOP_FOR_EACH (block, graph, plan->loop)
        block->frequency = MIN(block->frequency, 4 * plan->counted.preheader->frequency);
}

bool pass_vectorize(Graph *graph)
{
    bool has_changed = false;
    BLOCKS_FOR_EACH (block, graph) {
        CountedLoop counted;
        if (!block_is_header(block) || !vector_bytes() || !loop_find_counter(block->loop, &counted) ||
            counted.preheader->last->op != IR_JUMP)
            continue;
        for (uint8_t lane_size_log2 = 0; lane_size_log2 <= 3; lane_size_log2++) {
            Plan plan = {.graph = graph,
                         .loop = block->loop,
                         .counted = counted,
                         .program.lane_size_log2 = lane_size_log2,
                         .input_count = 2};
            if (make_plan(&plan)) {
                apply_plan(&plan);
                has_changed = true;
                break;
            }
        }
    }
    return has_changed;
}
