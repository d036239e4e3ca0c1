/* graph_print.c: the graph as text, for -XX:PrintIR. */
#include "jit/fold.h"
#include <inttypes.h>

static const char *const type_names[] = {"void", "i32", "i64", "f32", "f64", "ref"};
static const char *const relation_names[] = {"==", "!=", "<", ">=", "<=", ">", "<u", ">=u", "<=u", ">u"};
static const char *const place_names[] = {"field", "element", "immutable", "metadata", "any"};

/* A virtual object's fields are shown down to `levels`, as they may lead back to it. */
static void print_value(Text *text, const Node *node, int levels)
{
    if (node->op == IR_OBJECT)
        text_printf(text, "object%" PRId64, node->value);
    else if (!node_is_constant(node))
        text_printf(text, "v%u", node->id);
    else if (ir_type_is_float(node->type))
        text_printf(text, "%#g", constant_as_double(node));
    else if (node->type == IR_REF || node->type == IR_VOID)
        text_append(text, node->type == IR_REF ? "null" : "_");
    else
        text_printf(text, "%" PRId64, node->value);
    if (node->op != IR_VIRTUAL || !levels)
        return;
    text_append(text, "{");
    for (uint32_t i = 0; i < node->input_count; i++) {
        text_printf(text, "%s+%u=", i ? " " : "", node->shape->offsets[i]);
        print_value(text, node->inputs[i], levels - 1);
    }
    text_append(text, "}");
}

static void print_state(Text *text, const State *state)
{
    for (; state; state = state->caller) {
        text_printf(text, " [@%u", state->offset);
        for (uint32_t i = 0; i < (uint32_t)state->value_count + state->lock_count; i++) {
            if (i < state->value_count)
                text_printf(text, " %u=", state->slots[i]);
            else
                text_append(text, " lock=");
            print_value(text, state->values[i], 2);
        }
        text_append(text, "]");
    }
}

static void print_node(Text *text, const Node *node)
{
    text_append(text, "    ");
    if (node->type != IR_VOID)
        text_printf(text, "v%u:%s = ", node->id, type_names[node->type]);
    text_append(text, ir_op_info[node->op].name);
    bool compares = node->op == IR_GUARD || node->op == IR_BRANCH || node->op == IR_SELECT;
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (compares && i == 1)
            text_printf(text, " %s", relation_names[node->relation]);
        text_append(text, i > compares ? ", " : " ");
        print_value(text, node->inputs[i], 0);
    }
    if (node->access.type)
        text_printf(text, " %s%s %s", node->access.is_volatile ? "volatile " : "",
                    basic_type_info[node->access.type].name, place_names[node->access.place]);
    if (node->value && node->op != IR_SWITCH)
        text_printf(text, " #%" PRId64, node->value);
    if (node->op == IR_GUARD || node->op == IR_TRAP)
        text_printf(text, " reason %u", node->reason);
    for (uint32_t i = 0; node_has(node, IR_ENDS) && i < node->block->successor_count; i++)
        text_printf(text, "%s b%u", i ? "," : " ->", node->block->successors[i]->id);
    print_state(text, node->state);
    text_append(text, "\n");
}

void graph_print(Text *text, const Graph *graph)
{
    for (uint32_t i = 0; i < graph->block_count; i++) {
        const IrBlock *block = graph->blocks[i];
        text_printf(text, "  b%u: frequency %.3g", block->id, block->frequency);
        if (block->loop)
            text_printf(text, ", loop b%u", block->loop->header->id);
        for (uint32_t p = 0; p < block->predecessor_count; p++)
            text_printf(text, "%s b%u", p ? "," : ", from", block->predecessors[p]->id);
        text_append(text, "\n");
        for (const Node *node = block->first; node; node = node->next)
            print_node(text, node);
    }
}
