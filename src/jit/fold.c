/* fold.c: algebraic rewrites of one node. A rule returns the node to use instead; or its own node, changed, to be
 * folded again; or NULL. Each change takes an input's input in its place, or turns the op into one that no rule turns
 * back, so folding ends. */
#include "jit/fold.h"
#include <math.h>

static int width_of(const Node *node)
{
    return node->type == IR_I32 ? 32 : 64;
}

static Node *become(Node *node, IrOp op, Node *a, Node *b)
{
    node->op = op;
    node->input_count = b ? 2 : 1;
    node->inputs[0] = node_resolve(a);
    if (b)
        node->inputs[1] = node_resolve(b);
    return node;
}

static Node *with_constant(Graph *graph, Node *node, IrOp op, Node *a, int64_t constant)
{
    bool is_shift = op >= IR_SHL && op <= IR_ROTATE_LEFT;
    return become(node, op, a, node_constant(graph, is_shift ? IR_I32 : node->type, constant));
}

static Node *fold_mask(Graph *graph, Node *node, Node *a, int64_t mask)
{
    if (!mask)
        return node->inputs[1];
    Range range = range_of_node(a);
    if (mask == -1 || (!(mask & (mask + 1)) && range.low >= 0 && range.high <= mask))
        return a;
    if (a->op == IR_NARROW && mask > 0 && mask < 1 << (8 << basic_type_info[a->value].size_log2))
        return with_constant(graph, node, IR_AND, a->inputs[0], mask);
    return node_is_with_constant(a, IR_AND)
               ? with_constant(graph, node, IR_AND, a->inputs[0], mask & a->inputs[1]->value)
               : nullptr;
}

static Node *fold_shift(Graph *graph, Node *node, Node *a, int64_t count)
{
    int width = width_of(node);
    if (count & -width)
        return with_constant(graph, node, node->op, a, count & (width - 1));
    if (!count)
        return a;
    if (node_is_with_constant(a, node->op) && count + (a->inputs[1]->value & (width - 1)) < width)
        return with_constant(graph, node, node->op, a->inputs[0], count + (a->inputs[1]->value & (width - 1)));
    return nullptr;
}

static Node *fold_multiplication(Graph *graph, Node *node, Node *a, int64_t factor)
{
    if (!factor)
        return node->inputs[1];
    if (factor == -1)
        return become(node, IR_NEG, a, nullptr);
    if (node_is_with_constant(a, IR_MUL))
        return with_constant(graph, node, IR_MUL, a->inputs[0], factor * a->inputs[1]->value);
    return factor > 0 && !(factor & (factor - 1)) ? with_constant(graph, node, IR_SHL, a, __builtin_ctzll(factor))
                                                  : nullptr;
}

static Node *fold_with_constant(Graph *graph, Node *node, Node *a, int64_t c)
{
    bool repeats = a->op == node->op && node_is_constant(a->inputs[1]);
    switch (node->op) {
    case IR_ADD:
        return !c ? a : repeats ? with_constant(graph, node, IR_ADD, a->inputs[0], c + a->inputs[1]->value) : nullptr;
    case IR_XOR:
        return !c ? a : repeats ? with_constant(graph, node, IR_XOR, a->inputs[0], c ^ a->inputs[1]->value) : nullptr;
    case IR_OR:
        return !c ? a : c == -1 ? node->inputs[1] : nullptr;
    case IR_SUB:
        return with_constant(graph, node, IR_ADD, a, -c);
    case IR_MUL:
        return fold_multiplication(graph, node, a, c);
    case IR_DIV:
        return c == 1 ? a : c == -1 ? become(node, IR_NEG, a, nullptr) : nullptr;
    case IR_REM:
        return c == 1 || c == -1 ? node_constant(graph, node->type, 0) : nullptr;
    case IR_AND:
        return fold_mask(graph, node, a, c);
    case IR_SHL ... IR_ROTATE_LEFT:
        return fold_shift(graph, node, a, c);
    default:
        return nullptr;
    }
}

/* x << n | x >>> -n. With a variable count only OR will do, as both sides are x when it is 0. */
static Node *fold_rotation(Node *node, const Node *left, const Node *right)
{
    if (left->op != IR_SHL || right->op != IR_USHR || left->inputs[0] != right->inputs[0])
        return nullptr;
    Node *up = left->inputs[1];
    const Node *down = right->inputs[1];
    bool is_rotation = node_is_constant(up) && node_is_constant(down) && up->value > 0 && down->value > 0 &&
                       up->value + down->value == width_of(node);
    if (node->op == IR_OR)
        is_rotation |= (down->op == IR_NEG && down->inputs[0] == up) || (up->op == IR_NEG && up->inputs[0] == down);
    return is_rotation ? become(node, IR_ROTATE_LEFT, left->inputs[0], up) : nullptr;
}

static Node *fold_subtraction(Graph *graph, Node *node, Node *a, Node *b)
{
    if (a == b)
        return node_constant(graph, node->type, 0);
    if (node_is_constant(a) && !a->value)
        return become(node, IR_NEG, b, nullptr);
    if (a->op == IR_ADD && (a->inputs[0] == b || a->inputs[1] == b))
        return a->inputs[a->inputs[0] == b];
    return b->op == IR_NEG ? become(node, IR_ADD, a, b->inputs[0]) : nullptr;
}

static Node *fold_binary(Graph *graph, Node *node, Node *a, Node *b)
{
    if (node_is_constant(b))
        return fold_with_constant(graph, node, a, b->value);
    switch (node->op) {
    case IR_ADD:
        if (b->op == IR_NEG)
            return become(node, IR_SUB, a, b->inputs[0]);
        if (a->op == IR_SUB && a->inputs[1] == b)
            return a->inputs[0];
        return b->op == IR_SUB && b->inputs[1] == a ? b->inputs[0] : nullptr;
    case IR_SUB:
        return fold_subtraction(graph, node, a, b);
    case IR_AND:
        return a == b ? a : nullptr;
    case IR_OR:
    case IR_XOR:
        if (a == b)
            return node->op == IR_OR ? a : node_constant(graph, node->type, 0);
        return fold_rotation(node, a, b) ?: fold_rotation(node, b, a);
    case IR_SHL ... IR_ROTATE_LEFT:
        if (node_is_with_constant(b, IR_AND) && !(~b->inputs[1]->value & (width_of(node) - 1)))
            return become(node, node->op, a, b->inputs[0]);
        return nullptr;
    default:
        return nullptr;
    }
}

static Node *fold_unary(Graph *graph, Node *node, Node *a)
{
    switch (node->op) {
    case IR_NEG:
    case IR_REVERSE_BYTES:
    case IR_REINTERPRET:
        return a->op == node->op ? a->inputs[0] : nullptr;
    case IR_CONVERT:
        /* A long and a double both hold any int exactly. */
        return a->op == IR_CONVERT && node->type == IR_I32 && a->inputs[0]->type == IR_I32 && a->type != IR_F32
                   ? a->inputs[0]
                   : nullptr;
    case IR_NARROW:
        return range_includes(range_of_stored(node->value), range_of_node(a)) ? a : nullptr;
    case IR_CLASS_OF:
        return a->is_exact && a->cls ? node_constant(graph, IR_I32, meta_address(a->cls)) : nullptr;
    case IR_ARRAY_LENGTH:
        return a->op == IR_NEW_ARRAY ? a->inputs[1] : nullptr;
    default:
        return nullptr;
    }
}

static Node *fold_select(Graph *graph, Node *node)
{
    fold_comparison(graph, node);
    Node **inputs = node->inputs;
    int known = inputs[2] == inputs[3] ? 1 : ir_decide(node->relation, inputs[0], inputs[1]);
    if (known >= 0)
        return inputs[known ? 2 : 3];
    if (node->relation > IS_NE)
        return nullptr;
    Node *if_equal = inputs[2 + node->relation];
    Node *if_not = inputs[3 - node->relation];
    if (if_equal != inputs[1])
        return nullptr;
    bool is_bit = inputs[0]->type == IR_I32 && range_includes((Range){0, 1}, range_of_node(inputs[0]));
    bool is_other_bit = is_bit && node_is_constant(if_equal) && node_is_constant(if_not) &&
                        (if_equal->value ^ if_not->value) == 1 && !(if_not->value & ~1);
    return if_not == inputs[0] || is_other_bit ? inputs[0] : nullptr;
}

/* Only a power of two has an exact reciprocal. */
static Node *fold_float_division(Graph *graph, Node *node)
{
    if (node->op != IR_DIV || !node_is_constant(node->inputs[1]))
        return nullptr;
    int exponent;
    double divisor = constant_as_double(node->inputs[1]);
    if (fabs(frexp(divisor, &exponent)) != 0.5 || exponent < -100 || exponent > 100)
        return nullptr;
    return become(node, IR_MUL, node->inputs[0], float_constant(graph, node->type, 1 / divisor));
}

static Node *fold_once(Graph *graph, Node *node)
{
    if (node->op == IR_SELECT)
        return fold_select(graph, node);
    Node *a = node->inputs[0];
    Node *b = node->inputs[node->input_count - 1];
    if (node_is_constant(a) && node_is_constant(b))
        return fold_constants(graph, node);
    if (node->input_count == 1)
        return fold_unary(graph, node, a);
    if (node_is_constant(a) && node_has(node, IR_COMMUTES))
        return become(node, node->op, b, a);
    if (node->op == IR_IS_SUBTYPE)
        return a == b ? node_constant(graph, IR_I32, 1) : nullptr;
    return ir_type_is_float(node->type) ? fold_float_division(graph, node) : fold_binary(graph, node, a, b);
}

Node *ir_fold(Graph *graph, Node *node)
{
    if (!node->input_count)
        return node;
    Node *folded;
    do
        folded = fold_once(graph, node);
    while (folded == node);
    return folded ? node_resolve(folded) : node;
}
