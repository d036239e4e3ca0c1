/* range.c: interval arithmetic. A result that may wrap around takes its type's whole range. */
#include "jit/range.h"

Relation relation_swap(Relation relation)
{
    static const uint8_t swapped[] = {
        [IS_EQ] = IS_EQ,
        [IS_NE] = IS_NE,
        [IS_LT] = IS_GT,
        [IS_GE] = IS_LE,
        [IS_LE] = IS_GE,
        [IS_GT] = IS_LT,
        [IS_BELOW] = IS_ABOVE,
        [IS_NOT_BELOW] = IS_NOT_ABOVE,
        [IS_NOT_ABOVE] = IS_NOT_BELOW,
        [IS_ABOVE] = IS_BELOW,
    };
    return swapped[relation];
}

Range range_of_stored(BasicType type)
{
    switch (type) {
    case TYPE_BYTE:
        return (Range){INT8_MIN, INT8_MAX};
    case TYPE_CHAR:
        return (Range){0, UINT16_MAX};
    case TYPE_SHORT:
        return (Range){INT16_MIN, INT16_MAX};
    default:
        return range_of_type(IR_I32);
    }
}

static Range unless_wrapped(Range whole, __int128 low, __int128 high)
{
    return low < whole.low || high > whole.high ? whole : (Range){(int64_t)low, (int64_t)high};
}

static Range multiply(Range whole, Range a, Range b)
{
    __int128 corners[] = {(__int128)a.low * b.low, (__int128)a.low * b.high, (__int128)a.high * b.low,
                          (__int128)a.high * b.high};
    return unless_wrapped(whole, MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                          MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3])));
}

static Range shift(const Node *node, Range whole, Range a, Range count)
{
    if (count.low != count.high)
        return node->op != IR_SHL && a.low >= 0 ? (Range){0, a.high} : whole;
    int bits = (int)(count.low & (node->type == IR_I32 ? 31 : 63));
    if (node->op == IR_SHL)
        return unless_wrapped(whole, a.low * ((__int128)1 << bits), a.high * ((__int128)1 << bits));
    if (node->op == IR_SHR || a.low >= 0 || !bits)
        return (Range){a.low >> bits, a.high >> bits};
    return (Range){0, whole.high >> (bits - 1)};
}

static Range bitwise(IrOp op, Range whole, Range a, Range b)
{
    if (op == IR_AND && (a.low >= 0 || b.low >= 0))
        return (Range){0, MIN(a.low >= 0 ? a.high : whole.high, b.low >= 0 ? b.high : whole.high)};
    if (a.low < 0 || b.low < 0)
        return whole;
    return (Range){0, (int64_t)(UINT64_MAX >> __builtin_clzll(a.high | b.high | 1))};
}

Range range_of_result(const Node *node, Range a, Range b)
{
    Range whole = range_of_type(node->type);
    switch (node->op) {
    case IR_CONSTANT:
        return (Range){node->value, node->value};
    case IR_ADD:
        return unless_wrapped(whole, (__int128)a.low + b.low, (__int128)a.high + b.high);
    case IR_SUB:
        return unless_wrapped(whole, (__int128)a.low - b.high, (__int128)a.high - b.low);
    case IR_NEG:
        return unless_wrapped(whole, -(__int128)a.high, -(__int128)a.low);
    case IR_MUL:
        return multiply(whole, a, b);
    case IR_DIV:
        if (b.low <= 0)
            return whole;
        return (Range){a.low / (a.low < 0 ? b.low : b.high), a.high / (a.high < 0 ? b.high : b.low)};
    case IR_REM:
        if (b.low < 0 || !b.high)
            return a.low >= 0 ? (Range){0, a.high} : whole;
        return (Range){a.low >= 0 ? 0 : 1 - b.high, a.high <= 0 ? 0 : MIN(a.high, b.high - 1)};
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return bitwise(node->op, whole, a, b);
    case IR_SHL:
    case IR_SHR:
    case IR_USHR:
        return shift(node, whole, a, b);
    case IR_CONVERT:
        return ir_type_is_integer(node->inputs[0]->type) ? unless_wrapped(whole, a.low, a.high) : whole;
    case IR_NARROW:
        return unless_wrapped(range_of_stored(node->value), a.low, a.high);
    case IR_BIT_COUNT:
    case IR_LEADING_ZEROS:
    case IR_TRAILING_ZEROS:
        return (Range){0, node->inputs[0]->type == IR_I32 ? 32 : 64};
    case IR_SELECT:
        return range_unite(a, b);
    case IR_ARRAY_LENGTH:
        return (Range){0, ARRAY_MAX_LENGTH};
    case IR_IS_SUBTYPE:
        return (Range){0, 1};
    case IR_LOAD:
        return node->type == IR_I32 ? range_of_stored(node->access.type) : whole;
    default:
        return whole;
    }
}

static Range range_of_input(const Node *node, uint32_t index)
{
    if (index >= node->input_count)
        return range_of_type(IR_I64);
    const Node *input = node->inputs[index];
    return node_is_constant(input) ? (Range){input->value, input->value} : range_of_type(input->type);
}

Range range_of_node(const Node *node)
{
    uint32_t first = node->op == IR_SELECT ? 2 : 0;
    return range_of_result(node, range_of_input(node, first), range_of_input(node, first + 1));
}

/* The same numbers in a signed range that orders them as unsigned ones. Sign extension keeps that order. */
static Range as_unsigned(Range range)
{
    return range.low < 0 && range.high >= 0 ? range_of_type(IR_I64)
                                            : (Range){range.low ^ INT64_MIN, range.high ^ INT64_MIN};
}

int range_decide(Relation relation, Range a, Range b)
{
    if (relation >= IS_BELOW)
        return range_decide(relation - IS_BELOW + IS_LT, as_unsigned(a), as_unsigned(b));
    bool always = false;
    bool never = false;
    switch (relation & ~1) {
    case IS_EQ:
        always = a.low == b.high && a.high == b.low;
        never = a.high < b.low || a.low > b.high;
        break;
    case IS_LT:
        always = a.high < b.low;
        never = a.low >= b.high;
        break;
    default:
        always = a.high <= b.low;
        never = a.low > b.high;
    }
    return always || never ? always ^ (int)(relation & 1) : -1;
}

Range range_restrict(Relation relation, Range a, Range b)
{
    __int128 low = a.low;
    __int128 high = a.high;
    if (relation >= IS_BELOW) {
        bool is_upper_bound = relation == IS_BELOW || relation == IS_NOT_ABOVE;
        if (b.low < 0 || (!is_upper_bound && a.low < 0))
            return a;
        low = MAX(low, 0);
        relation = relation - IS_BELOW + IS_LT;
    }
    if (relation == IS_NE && b.low == b.high) {
        low += low == b.low;
        high -= high == b.low;
    }
    if (relation == IS_EQ || relation == IS_LT || relation == IS_LE)
        high = MIN(high, (__int128)b.high - (relation == IS_LT));
    if (relation == IS_EQ || relation == IS_GT || relation == IS_GE)
        low = MAX(low, (__int128)b.low + (relation == IS_GT));
    return low <= high ? (Range){(int64_t)low, (int64_t)high} : a;
}
