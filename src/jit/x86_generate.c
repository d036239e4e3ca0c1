/* x86_generate.c: the back end from end to end: analyses the graph, writes each block, then settles the frame and
 * puts code and tables together.
 *
 *   | CompiledMethod | instructions | jump tables | literals | objects | scopes | calls | sites | */
#include "base/flags.h"
#include "interp/frame.h"
#include "jit/compilation.h"
#include "jit/origins.h"
#include "jit/x86_generator.h"
#include <string.h>

static void generate_nothing(Generator *g, const Node *node)
{
    (void)g;
    (void)node;
}

static void generate_negate(Generator *g, const Node *node)
{
    (ir_type_is_float(node->type) ? x86_generate_float_sign : x86_generate_negate)(g, node);
}

static void generate_divide(Generator *g, const Node *node)
{
    (ir_type_is_float(node->type) ? x86_generate_binary : x86_generate_division)(g, node);
}

static void generate_thread(Generator *g, const Node *node)
{
    x86_move(g->a, WIDE, in_register(regalloc_define(g->r, node)), in_register(CURRENT_THREAD));
}

static void generate_jump(Generator *g, const Node *node)
{
    x86_jump(g->a, block_info(g->r, node->block)->edges[0]);
}

static void generate_exit(Generator *g, const Node *node)
{
    x86_exit(g, node->op == IR_THROW ? SITE_THROW : SITE_TRAP, node);
}

static void (*const generators[IR_OP_COUNT])(Generator *g, const Node *node) = {
    [IR_PARAMETER] = x86_generate_parameter,
    [IR_ADD] = x86_generate_binary,
    [IR_SUB] = x86_generate_binary,
    [IR_MUL] = x86_generate_binary,
    [IR_NEG] = generate_negate,
    [IR_DIV] = generate_divide,
    [IR_REM] = x86_generate_division,
    [IR_AND] = x86_generate_binary,
    [IR_OR] = x86_generate_binary,
    [IR_XOR] = x86_generate_binary,
    [IR_SHL] = x86_generate_shift,
    [IR_SHR] = x86_generate_shift,
    [IR_USHR] = x86_generate_shift,
    [IR_ROTATE_LEFT] = x86_generate_shift,
    [IR_MULTIPLY_HIGH] = x86_generate_multiply_high,
    [IR_CONVERT] = x86_generate_convert,
    [IR_NARROW] = x86_generate_narrow,
    [IR_REINTERPRET] = x86_generate_reinterpret,
    [IR_SQRT] = x86_generate_square_root,
    [IR_FLOAT_ABS] = x86_generate_float_sign,
    [IR_ROUND] = x86_generate_round,
    [IR_MIN] = x86_generate_extreme,
    [IR_MAX] = x86_generate_extreme,
    [IR_FUSED_MULTIPLY_ADD] = x86_generate_fused,
    [IR_BIT_COUNT] = x86_generate_bit_count,
    [IR_LEADING_ZEROS] = x86_generate_zero_count,
    [IR_TRAILING_ZEROS] = x86_generate_zero_count,
    [IR_REVERSE_BYTES] = x86_generate_reverse_bytes,
    [IR_SELECT] = x86_generate_select,
    [IR_FLOAT_REM] = x86_generate_float_remainder,
    [IR_VECTOR_LOOP] = x86_generate_vector_loop,
    [IR_CLASS_OF] = x86_generate_class_of,
    [IR_ARRAY_LENGTH] = x86_generate_load,
    [IR_IS_SUBTYPE] = x86_generate_is_subtype,
    [IR_FIND_INTERFACE] = x86_generate_find_interface,
    [IR_THREAD] = generate_thread,
    [IR_ADDRESS_OF] = x86_generate_address_of,
    [IR_LOAD] = x86_generate_load,
    [IR_STORE] = x86_generate_store,
    [IR_COMPARE_EXCHANGE] = x86_generate_atomic,
    [IR_FETCH_ADD] = x86_generate_atomic,
    [IR_SWAP] = x86_generate_atomic,
    [IR_FENCE] = x86_generate_fence,
    [IR_NEW] = x86_generate_new,
    [IR_NEW_ARRAY] = x86_generate_new,
    [IR_NEW_EXCEPTION] = x86_generate_runtime,
    [IR_RUNTIME] = x86_generate_runtime,
    [IR_LOCK] = x86_generate_lock,
    [IR_UNLOCK] = x86_generate_unlock,
    [IR_CALL] = x86_generate_call,
    [IR_GUARD] = x86_generate_guard,
    [IR_POLL] = x86_generate_poll,
    [IR_COUNT] = x86_generate_count,
    [IR_KEEP_ALIVE] = generate_nothing,
    [IR_JUMP] = generate_jump,
    [IR_BRANCH] = x86_generate_branch,
    [IR_SWITCH] = x86_generate_switch,
    [IR_RETURN] = x86_generate_return,
    [IR_THROW] = generate_exit,
    [IR_TRAP] = generate_exit,
};

static void generate_block(Generator *g, IrBlock *block)
{
    regalloc_begin_block(g->r, block);
    for (const Node *node = block->first; node; node = node->next) {
        if (node->op == IR_PHI || !node_is_emitted(g->r, node))
            continue;
        origins_note(g->a, node->origin);
        regalloc_begin_node(g->r, node);
        generators[node->op](g, node);
        regalloc_end_node(g->r, node);
    }
    regalloc_end_block(g->r);
}

/* Returns its size. A method that pushes nothing keeps its few slots below rsp. */
static uint32_t settle_frame(Generator *g)
{
    uint32_t slots = regalloc_assign_slots(g->r), frame_bytes = 0;
    if (g->sites->first || g->r->has_calls || slots > RED_ZONE_SLOTS) {
        /* An odd number of slots, with the return address, keeps rsp aligned. */
        frame_bytes = (MAX(slots, g->r->graph->max_depth + 1) | 1) * sizeof(Slot);
        g->frame = (Home){(int32_t)frame_bytes, POLICY_EARLY};
        g->new_bottom = (Home){-(int32_t)frame_bytes, POLICY_EARLY};
    }
    regalloc_place_homes(g->r, frame_bytes);
    return frame_bytes;
}

static CompiledMethod *assemble(Generator *g, uint32_t frame_bytes)
{
    Allocator *r = g->r;
    CompiledMethod head = {.instructions = align_up(sizeof head, CODE_ALIGNMENT), .frame_bytes = frame_bytes};
    x86_lay_out(g->a, head.instructions);
    head.instruction_bytes = g->a->instructions_end - head.instructions;
    head.literals = r->literal_table.position = align_up(g->a->data_end, sizeof(uint64_t));
    head.objects = r->object_table.position = head.literals + r->literals.count * sizeof(uint64_t);
    head.object_count = r->graph->object_count;
    head.size_bytes = sites_lay_out(g->sites, head.objects + head.object_count * sizeof(Ref));
    head.size_bytes += origins_table_bytes(g->a);

    uint8_t *block = arena_alloc(r->graph->arena, head.size_bytes);
    CompiledMethod *method = memcpy(block, &head, sizeof head);
    x86_copy_out(g->a, block);
    if (r->literals.count)
        memcpy(block + head.literals, r->literals.items, r->literals.count * sizeof(uint64_t));
    sites_copy_out(g->sites, method);
    origins_copy_out(g->a, method);
    return method;
}

CompiledMethod *graph_generate_code(Compilation *compilation)
{
    Graph *graph = compilation->graph;
    Assembler assembler = {.arena = graph->arena};
    Allocator allocator = {.graph = graph, .assembler = &assembler};
    Sites sites = {.allocator = &allocator};
    Generator g = {.a = &assembler, .r = &allocator, .sites = &sites};

    if (graph->budget == BUDGET_FULL)
        x86_share_addresses(graph);
    regalloc_analyze(&allocator, x86_choose_folds);
    if (flags.ProfileDeadSlots)
        regalloc_analyze_dead_slots(&allocator);
    x86_generate_prologue(&g);
    for (uint32_t order = 0; order < graph->block_count; order++)
        generate_block(&g, graph->blocks[order]);
    uint32_t frame_bytes = settle_frame(&g);

    CompiledMethod *method = nullptr;
    if (frame_bytes >= UNCHECKED_FRAME_BYTES)
        compilation->failure = "the frame is too large";
    else if (sites.has_overflowed)
        compilation->failure = "a site has too many values";
    else
        method = assemble(&g, frame_bytes);
    sites_release(&sites);
    regalloc_release(&allocator);
    x86_release(&assembler);
    return method;
}
