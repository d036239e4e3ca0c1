/* build_flow.c: walks a method's regions in reverse postorder, and joins their slots with phis. */
#include "interp/frame.h"
#include "jit/builder.h"
#include "jit/origins.h"
#include <string.h>

enum { MAX_NODES = 200000, WALKED = INT32_MAX };

/* A run of steps that is entered only at its start. */
struct Region {
    uint32_t start, end;
    uint32_t order;          /* in reverse postorder */
    uint32_t next_successor; /* for the search; then WALKED, once its turn has come */
    uint32_t loop_end;       /* if a later region leads here, one past the order of the last; else 0 */
    uint32_t *handlers;      /* the steps of those that have run, and that lie further on */
    uint32_t handler_count;
    Edge *edges;
    IrBlock *header; /* of a loop, once it is walked */
    Node **header_slots;
    int32_t held_locks;
};

static const Flow *builder_flow(Builder *b, const Code *code)
{
    Flow *flow = map_get(&b->flows, code);
    if (!flow) {
        flow = ARENA_NEW(b->arena, Flow, 1);
        *flow = flow_analyze(b->arena, code);
        if (code->dead_maps) {
            Flow keeping = flow_keep_dead_locals(b->arena, flow);
            flow = arena_copy(b->arena, &keeping, sizeof keeping);
        }
        map_put(&b->flows, code, flow);
    }
    return flow;
}

static void find_handlers(Builder *b, Region *region)
{
    const Flow *flow = b->activation->flow;
    VECTOR(uint32_t) found = {};
    const Catch *previous = nullptr;
    for (const Step *step = flow->steps + region->start; step < flow->steps + region->end; step++) {
        if (!step->site || flow_catches(flow, step) == previous)
            continue;
        previous = flow_catches(flow, step);
        for (const Catch *handler = previous; handler->target; handler++) {
            uint32_t target = flow_step_of(flow, handler->target);
            if (target >= region->end && count_at(b->activation, target))
                VECTOR_PUSH(&found, target);
        }
    }
    region->handler_count = found.count;
    if (found.count)
        region->handlers = arena_copy(b->arena, found.items, found.count * sizeof(uint32_t));
    VECTOR_FREE(&found);
}

static Region *new_region(Builder *b, uint32_t start)
{
    const Flow *flow = b->activation->flow;
    Region *region = b->activation->region_at[start] = ARENA_NEW(b->arena, Region, 1);
    const Step *step = &flow->steps[start];
    while (step_falls_through(step) && !step->decoded.target_count && !step[1].is_target)
        step++;
    *region = (Region){.start = start, .end = step + 1 - flow->steps};
    if (b->activation->code->body->bytecode->handler_count)
        find_handlers(b, region);
    return region;
}

/* The step at which successor `number` starts, or -1. */
static int64_t successor(const Flow *flow, const Region *region, uint32_t number)
{
    const Step *last = &flow->steps[region->end - 1];
    if (number < region->handler_count)
        return region->handlers[number];
    number -= region->handler_count;
    if (number < last->decoded.target_count)
        return flow_target(flow, last, number);
    return number == last->decoded.target_count && step_falls_through(last) ? (int64_t)region->end : -1;
}

typedef struct {
    Region **items;
    uint32_t count;
} Regions;

static Regions order_regions(Builder *b, uint32_t start)
{
    Activation *activation = b->activation;
    const Flow *flow = activation->flow;
    /* The search's stack grows from the front of the array, and the finished regions from its back. */
    Region **array = activation->region_at + flow->step_count;
    uint32_t depth = 0;
    uint32_t first = flow->step_count;
    for (array[depth++] = new_region(b, start); depth;) {
        Region *region = array[depth - 1];
        int64_t step = successor(flow, region, region->next_successor++);
        if (step < 0)
            array[--first] = array[--depth];
        else if (!activation->region_at[step])
            array[depth++] = new_region(b, step);
    }
    Regions regions = {array + first, flow->step_count - first};
    for (uint32_t i = 0; i < regions.count; i++)
        regions.items[i]->order = i;
    for (uint32_t i = 0; i < regions.count; i++) {
        int64_t step;
        for (uint32_t number = 0; (step = successor(flow, regions.items[i], number)) >= 0; number++)
            if (activation->region_at[step]->order <= i)
                activation->region_at[step]->loop_end = i + 1;
    }
    return regions;
}

static bool is_counter(Op op)
{
    return op == OP_COUNT_BLOCK || op == OP_COUNT_LOOP || op == OP_COUNT_ENTRY || op == OP_ENTER_COMPILED;
}

uint32_t count_at(const Activation *activation, uint32_t index)
{
    const Flow *flow = activation->flow;
    const Step *step = &flow->steps[index];
    /* Moves may come before a jump, and a block without a counter runs as often as the one that it leads to. */
    while (step->decoded.op == OP_TRY_INTRINSIC || step->decoded.op == OP_MOVE)
        step++;
    if (step->decoded.op == OP_GOTO)
        step = &flow->steps[flow_target(flow, step, 0)];
    return is_counter(step->decoded.op) ? unit_word(step->decoded.immediates) : 0;
}

bool is_open_handler(const Activation *activation, uint32_t step)
{
    const Region *region = activation->region_at[step];
    return step > activation->step && region && region->next_successor != WALKED;
}

static void give_up(Builder *b, const char *reason)
{
    b->compilation->failure = b->compilation->failure ?: reason;
    b->block = nullptr;
}

static void close_loop(Builder *b, const Region *region)
{
    const Activation *activation = b->activation;
    if (!region->header || region->held_locks != activation->held_locks) {
        give_up(b, region->header ? "unbalanced monitors" : "a loop is entered only from the side");
        return;
    }
    graph_add_edge(b->graph, b->block, region->header);
    add_node(b, IR_JUMP, IR_VOID, 0, nullptr);
    BITSET_FOR_EACH (slot, flow_live(activation->flow, region->start), activation->flow->words) {
        Node *at_header = region->header_slots[slot];
        if (at_header->op == IR_PHI && at_header->block == region->header) {
            node_add_input(b->graph, at_header, activation->slots[slot]);
        } else if (at_header != activation->slots[slot]) {
            b->needs_every_phi = true;
            give_up(b, "a cycle has two ways in");
        }
    }
}

/* Whether the region has never run, and would trap before its end. */
static bool is_dead_end(const Activation *activation, const Region *region)
{
    const Step *steps = activation->flow->steps;
    if (steps[region->start].decoded.op != OP_COUNT_BLOCK || count_at(activation, region->start))
        return false;
    for (uint32_t i = region->start; i < region->end; i++)
        if (steps[i].decoded.op == OP_LINK_NEW || steps[i].decoded.op == OP_LINK_CALL)
            return true;
    return false;
}

/* Each way in gets a trap of its own, so that each test of `if (a || b) throw` becomes a guard. */
static void trap_at(Builder *b, uint32_t step)
{
    Activation *activation = b->activation;
    Activation before = *activation;
    activation->step = step;
    activation->state = nullptr;
    add_trap(b, TRAP_UNLINKED);
    activation->step = before.step;
    activation->state = before.state;
}

void flow_to(Builder *b, uint32_t step)
{
    if (!b->block)
        return;
    const Activation *activation = b->activation;
    Region *region = activation->region_at[step];
    if (is_dead_end(activation, region)) {
        trap_at(b, step);
        return;
    }
    if (region->next_successor == WALKED) {
        close_loop(b, region);
        return;
    }
    Edge *edge = ARENA_NEW(b->arena, Edge, 1);
    *edge = (Edge){b->block, arena_copy(b->arena, activation->slots, activation->code->slot_count * sizeof(Node *)),
                   activation->held_locks, region->edges};
    region->edges = edge;
    b->block = nullptr;
}

/* Only slots that the loop writes get a phi, so that the others stay the constants or known classes that they are. */
static void open_loop(Builder *b, Region *head, Regions regions)
{
    Activation *activation = b->activation;
    const Flow *flow = activation->flow;
    uint64_t *written = ARENA_NEW(b->arena, uint64_t, flow->words);
    if (activation->code->body->bytecode->handler_count)
        bitset_add(written, activation->code->local_count);
    for (uint32_t i = head->order, end = head->loop_end; i < end; i++) {
        const Region *region = regions.items[i];
        end = MAX(end, region->loop_end);
        for (const Step *step = flow->steps + region->start; step < flow->steps + region->end; step++)
            if (step->decoded.destination)
                bitset_add(written, slot_of_unit(*step->decoded.destination));
    }

    IrBlock *before = b->block;
    head->header = graph_new_block(b->graph, before->frequency);
    head->held_locks = activation->held_locks;
    graph_add_edge(b->graph, before, head->header);
    add_node(b, IR_JUMP, IR_VOID, 0, nullptr)->state = has_trapped(b, TRAP_HOISTED) ? nullptr : state_before(b);
    continue_in(b, head->header);
    BITSET_FOR_EACH (slot, flow_live(flow, head->start), flow->words) {
        if (b->needs_every_phi || bitset_has(written, slot)) {
            Node *initial = activation->slots[slot];
            activation->slots[slot] = add_node(b, IR_PHI, initial->type, 0, nullptr);
            node_add_input(b->graph, activation->slots[slot], initial);
        }
    }
    head->header_slots = arena_copy(b->arena, activation->slots, activation->code->slot_count * sizeof(Node *));
}

static void enter_region(Builder *b, Region *region, Regions regions)
{
    Activation *activation = b->activation;
    const Flow *flow = activation->flow;
    activation->step = region->start;
    activation->state = nullptr;
    activation->held_locks = region->edges->held_locks;
    for (const Edge *edge = region->edges; edge; edge = edge->next)
        if (edge->held_locks != activation->held_locks)
            b->compilation->failure = "unbalanced monitors";
    uint32_t checks = region->order ? 0 : b->check_count;
    join_edges(b, region->edges);
    BITSET_FOR_EACH (slot, flow_live(flow, region->start), flow->words)
        activation->slots[slot] = merge_value(b, region->edges, slot);
    if (region->loop_end) {
        open_loop(b, region, regions);
        /* A loop that has not run yet is taken to turn a few times. */
        float counted = (float)count_at(activation, region->start) * activation->frequency_per_count;
        b->block->frequency = counted > 0 ? MAX(counted, b->block->frequency) : 4 * b->block->frequency;
    }
    b->check_count = checks;
}

MAY_GC static void walk(Builder *b, uint32_t start)
{
    Activation *activation = b->activation;
    activation->region_at = ARENA_NEW(b->arena, Region *, (size_t)2 * activation->flow->step_count);
    Regions regions = order_regions(b, start);
    flow_to(b, start);
    for (uint32_t i = 0; i < regions.count && !b->compilation->failure; i++) {
        Region *region = regions.items[i];
        region->next_successor = WALKED;
        if (!region->edges)
            continue;
        enter_region(b, region, regions);
        for (uint32_t step = region->start; step < region->end && b->block && !b->compilation->failure; step++) {
            activation->step = step;
            activation->state = nullptr;
            build_step(b);
        }
        if (b->graph->node_count > MAX_NODES)
            give_up(b, "too large");
        if (!b->compilation->failure)
            flow_to(b, region->end);
    }
}

static Activation new_activation(Builder *b, const Code *code)
{
    Activation *caller = b->activation;
    Activation activation = {.caller = caller,
                             .code = code,
                             .flow = builder_flow(b, code),
                             .depth = caller ? caller->depth + 1 : 0,
                             .stack_slots = (caller ? caller->stack_slots : 0) + code->slot_count + 1,
                             .slots = ARENA_NEW(b->arena, Node *, code->slot_count + 1)};
    activation.frequency_per_count = b->block->frequency / (float)MAX(count_at(&activation, 0), 1);
    b->graph->max_depth = MAX(b->graph->max_depth, activation.depth);
    b->compilation->inlined_bytes += code->body->bytecode->length;
    class_constant(b, code->body->method->holder);
    return activation;
}

MAY_GC Node *build_inline(Builder *b, const Code *callee, Operands arguments)
{
    Activation activation = new_activation(b, callee);
    activation.caller_state = state_during_call(b);
    memcpy(activation.slots, arguments.nodes, callee->body->method->argument_slots * sizeof(Node *));
    if (!compilation_poll(b->compilation)) {
        give_up(b, "classes were unloaded");
        return nullptr;
    }
    const Origin *caller_origin = b->graph->origin;
    b->graph->origin = origin_new(b->arena, caller_origin, activation.code);
    b->activation = &activation;
    walk(b, 0);
    b->activation = activation.caller;
    b->graph->origin = caller_origin;
    b->block = nullptr;
    return b->compilation->failure ? nullptr : join_values(b, activation.returns);
}

static void build_parameters(Builder *b)
{
    const Method *method = b->activation->code->body->method;
    Node **slots = b->activation->slots;
    uint32_t slot = 0;
    if (!method_is_static(method)) {
        Node *receiver = slots[slot++] = add_node(b, IR_PARAMETER, IR_REF, 0, nullptr);
        receiver->is_not_null = true;
        receiver->cls = class_is_interface(method->holder) ? nullptr : method->holder;
        receiver->is_exact = method->holder->access & ACC_FINAL;
    }
    for (const char *parameter = method->descriptor->chars + 1; *parameter != ')';
         parameter = descriptor_skip(parameter)) {
        BasicType type = descriptor_type(parameter);
        slots[slot] = add_node(b, IR_PARAMETER, ir_type_of(type), 0, nullptr);
        slots[slot]->value = slot;
        note_declared_type(slots[slot], parameter);
        slot += basic_type_info[type].slots;
    }
    b->graph->parameter_slots = slot;
    b->graph->checks_stack = true;
}

MAY_GC static void build_root(Builder *b)
{
    Compilation *compilation = b->compilation;
    Graph *graph = compilation->graph = b->graph = graph_new(b->arena, compilation->budget);
    graph->entry = graph->entry ?: graph_new_block(graph, 1);
    continue_in(b, graph->entry);
    compilation->failure = nullptr;
    compilation->assumptions.count = b->objects.count = b->object_nodes.count = 0;
    compilation->inlined_bytes = compilation->busy_bytes = 0;
    b->activation = nullptr;
    Activation root = new_activation(b, compilation->code);
    b->activation = &root;
    graph->origin = origin_new(b->arena, nullptr, root.code);
    uint32_t start = compilation->osr_offset == NO_OSR ? 0 : root.flow->step_at[compilation->osr_offset];
    if (compilation->osr_offset == NO_OSR)
        build_parameters(b);
    else
        build_osr_entry(b, start);
    walk(b, start);
    b->activation = nullptr;
    graph->origin = nullptr;
}

MAY_GC bool graph_build(Compilation *compilation)
{
    if (compilation->code->slot_count * sizeof(Slot) > UNCHECKED_FRAME_BYTES / 2) {
        compilation->failure = "its frame is too large";
        return false;
    }
    Builder b = {.compilation = compilation, .arena = &compilation->arena};
    build_root(&b);
    if (b.needs_every_phi)
        build_root(&b);
    b.graph->object_count = b.objects.count;
    if (b.objects.count)
        b.graph->objects = arena_copy(b.arena, b.objects.items, b.objects.count * sizeof(Handle));
    map_free(&b.flows);
    VECTOR_FREE(&b.objects);
    VECTOR_FREE(&b.object_nodes);
    return !compilation->failure;
}
