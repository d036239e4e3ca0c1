/* fold_constant.c: computes an operation on constants, as Java defines it (JVMS 2.8, 6.5). */
#include "interp/arithmetic.h"
#include "jit/fold.h"
#include <math.h>

typedef union {
    int64_t bits;
    float single;
    double number;
} Bits;

double constant_as_double(const Node *constant)
{
    Bits value = {constant->value};
    return constant->type == IR_F32 ? value.single : value.number;
}

/* A double has over twice a float's precision, so rounding a basic operation's result twice does no harm. */
Node *float_constant(Graph *graph, IrType type, double number)
{
    Bits value = {};
    if (type == IR_F32)
        value.single = (float)number;
    else
        value.number = number;
    return node_constant(graph, type, value.bits);
}

static Node *convert(Graph *graph, IrType type, const Node *from)
{
    if (ir_type_is_float(from->type)) {
        double number = constant_as_double(from);
        if (ir_type_is_float(type))
            return float_constant(graph, type, number);
        return node_constant(graph, type, type == IR_I32 ? double_to_int(number) : double_to_long(number));
    }
    if (ir_type_is_float(type))
        return float_constant(graph, type, type == IR_F32 ? (float)from->value : (double)from->value);
    return node_constant(graph, type, from->value);
}

static Node *compute_float(Graph *graph, const Node *node, const Node *left, const Node *right)
{
    double a = constant_as_double(left);
    double b = constant_as_double(right);
    int64_t sign = node->type == IR_F32 ? INT32_MIN : INT64_MIN;
    switch (node->op) {
    case IR_ADD:
        return float_constant(graph, node->type, a + b);
    case IR_SUB:
        return float_constant(graph, node->type, a - b);
    case IR_MUL:
        return float_constant(graph, node->type, a * b);
    case IR_DIV:
        return float_constant(graph, node->type, a / b);
    case IR_FLOAT_REM:
        return float_constant(graph, node->type, fmod(a, b));
    case IR_SQRT:
        return float_constant(graph, node->type, sqrt(a));
    case IR_NEG:
        return node_constant(graph, node->type, left->value ^ sign);
    case IR_FLOAT_ABS:
        return node_constant(graph, node->type, left->value & ~sign);
    default:
        return nullptr;
    }
}

static bool compute_integer(const Node *node, int64_t a, int64_t b, int64_t *result)
{
    int width = node->inputs[0]->type == IR_I32 ? 32 : 64;
    int count = (int)(b & (width - 1));
    uint64_t bits = width == 32 ? (uint32_t)a : (uint64_t)a;
    /* clang-format off */
    switch (node->op) {
    case IR_ADD:            *result = a + b; break;
    case IR_SUB:            *result = a - b; break;
    case IR_MUL:            *result = a * b; break;
    case IR_NEG:            *result = -a; break;
    case IR_DIV:            *result = b == -1 || !b ? -a : a / b; return b != 0;
    case IR_REM:            *result = b == -1 || !b ? 0 : a % b; return b != 0;
    case IR_AND:            *result = a & b; break;
    case IR_OR:             *result = a | b; break;
    case IR_XOR:            *result = a ^ b; break;
    case IR_SHL:            *result = (int64_t)(bits << count); break;
    case IR_SHR:            *result = a >> count; break;
    case IR_USHR:           *result = (int64_t)(bits >> count); break;
    case IR_ROTATE_LEFT:    *result = (int64_t)(bits << count | bits >> (-count & (width - 1))); break;
    case IR_MULTIPLY_HIGH:  *result = (int64_t)((__int128)a * b >> 64); break;
    case IR_NARROW:         *result = node->value == TYPE_BYTE ? (int8_t)a : node->value == TYPE_CHAR ? (uint16_t)a : (int16_t)a; break;
    case IR_BIT_COUNT:      *result = __builtin_popcountll(bits); break;
    case IR_LEADING_ZEROS:  *result = bits ? __builtin_clzll(bits) - (64 - width) : width; break;
    case IR_TRAILING_ZEROS: *result = bits ? __builtin_ctzll(bits) : width; break;
    case IR_REVERSE_BYTES:  *result = (int64_t)(__builtin_bswap64(bits) >> (64 - width)); break;
    case IR_IS_SUBTYPE:     *result = 1; return a == b;
    default:                return false;
    }
    /* clang-format on */
    return true;
}

Node *fold_constants(Graph *graph, const Node *node)
{
    const Node *a = node->inputs[0];
    const Node *b = node->inputs[node->input_count - 1];
    if (node->op == IR_CONVERT)
        return convert(graph, node->type, a);
    if (node->op == IR_REINTERPRET)
        return node_constant(graph, node->type, a->value);
    if (ir_type_is_float(node->type))
        return compute_float(graph, node, a, b);
    int64_t result;
    return compute_integer(node, a->value, b->value, &result) ? node_constant(graph, node->type, result) : nullptr;
}
