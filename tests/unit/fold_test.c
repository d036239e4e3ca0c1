/* fold_test.c: constants fold as Java computes, and neither a rewrite nor a range is wrong for any sampled value. */
#include "hand_graph.h"
#include <math.h>

enum { EXPRESSIONS = 30000, SAMPLES = 12 };

static uint64_t seed = 1;

static Node *folded(IrOp op, IrType type, uint32_t count, Node *const *inputs)
{
    return ir_fold(graph, node_new(graph, op, type, count, inputs));
}

static Node *wide(int64_t value)
{
    return node_constant(graph, IR_I64, value);
}

TEST(test_integer_corners_are_javas)
{
    start_graph();
    assert_ptr_equal(folded(IR_DIV, IR_I32, INPUTS(number(INT32_MIN), number(-1))), number(INT32_MIN));
    assert_ptr_equal(folded(IR_REM, IR_I64, INPUTS(wide(INT64_MIN), wide(-1))), wide(0));
    assert_ptr_equal(folded(IR_REM, IR_I32, INPUTS(number(-7), number(2))), number(-1));
    assert_int_equal(folded(IR_DIV, IR_I32, INPUTS(number(1), number(0)))->op, IR_DIV);
    assert_ptr_equal(folded(IR_SHL, IR_I32, INPUTS(number(1), number(33))), number(2));
    assert_ptr_equal(folded(IR_USHR, IR_I32, INPUTS(number(-1), number(28))), number(15));
    assert_ptr_equal(folded(IR_ROTATE_LEFT, IR_I32, INPUTS(number(INT32_MIN + 1), number(1))), number(3));
    assert_ptr_equal(folded(IR_LEADING_ZEROS, IR_I32, INPUTS(wide(0))), number(64));
    assert_ptr_equal(folded(IR_REVERSE_BYTES, IR_I32, INPUTS(number(0x80))), number(INT32_MIN));
}

TEST(test_float_corners_are_javas)
{
    start_graph();
    Node *nan = float_constant(graph, IR_F64, NAN);
    Node *zero = float_constant(graph, IR_F32, 0);
    assert_ptr_equal(folded(IR_CONVERT, IR_I32, INPUTS(nan)), number(0));
    assert_ptr_equal(folded(IR_CONVERT, IR_I64, INPUTS(float_constant(graph, IR_F32, 1e30))), wide(INT64_MAX));
    assert_int_equal(folded(IR_NEG, IR_F32, INPUTS(zero))->value, 0x80000000);
    /* By way of a double, this would be rounded twice, and down. */
    assert_int_equal(folded(IR_CONVERT, IR_F32, INPUTS(wide(0x4000004000000001)))->value, 0x5E800001);
    assert_int_equal(ir_decide(IS_EQ, nan, nan), 0);
    assert_int_equal(ir_decide(IS_GE, nan, nan), 1);
    Node *x = parameter(IR_F32);
    assert_int_equal(ir_decide(IS_EQ, x, x), -1);
    assert_int_equal(folded(IR_ADD, IR_F32, INPUTS(x, zero))->op, IR_ADD);
    assert_int_equal(folded(IR_DIV, IR_F32, INPUTS(x, float_constant(graph, IR_F32, 3)))->op, IR_DIV);
    assert_int_equal(folded(IR_DIV, IR_F32, INPUTS(x, float_constant(graph, IR_F32, 4)))->op, IR_MUL);
}

TEST(test_two_shifts_become_a_rotation)
{
    start_graph();
    Node *x = parameter(IR_I32);
    Node *rotation = folded(IR_OR, IR_I32, INPUTS(binary(IR_USHR, x, number(27)), binary(IR_SHL, x, number(5))));
    assert_int_equal(rotation->op, IR_ROTATE_LEFT);
    assert_ptr_equal(rotation->inputs[1], number(5));
}

static int64_t any_integer(IrType type)
{
    static const int64_t corners[] = {0, 1, 2, 3, 8, 24, 31, 32, 63, 127, 255, 65535, INT32_MAX, UINT32_MAX, INT64_MAX};
    int64_t value =
        random_below(&seed, 5) ? corners[random_below(&seed, COUNT_OF(corners))] : (int64_t)seed >> seed % 64;
    value = random_below(&seed, 3) ? value : ~value;
    return type == IR_I32 ? (int32_t)value : value;
}

static bool holds(Relation relation, int64_t a, int64_t b)
{
    bool even[] = {a == b, a < b, a <= b, (uint64_t)a < (uint64_t)b, (uint64_t)a <= (uint64_t)b};
    return even[relation / 2] != (relation & 1);
}

/* One expression, as written and as folded. */
typedef struct {
    Node *written, *folded;
} Twins;

static Twins twins_of(IrOp op, IrType type, uint32_t count, const Twins *inputs)
{
    Node *written[4];
    Node *rewritten[4];
    for (uint32_t i = 0; i < count; i++) {
        written[i] = inputs[i].written;
        rewritten[i] = inputs[i].folded;
    }
    Twins twins = {node_new(graph, op, type, count, written), node_new(graph, op, type, count, rewritten)};
    twins.written->relation = twins.folded->relation = random_below(&seed, IS_ABOVE + 1);
    twins.written->value = twins.folded->value =
        (BasicType[]){TYPE_BYTE, TYPE_CHAR, TYPE_SHORT}[random_below(&seed, 3)];
    twins.folded = ir_fold(graph, twins.folded);
    return twins;
}

static Twins any_expression(Node *const *parameters, IrType type, int depth)
{
    static const IrOp ops[] = {IR_ADD, IR_SUB, IR_MUL,  IR_DIV,         IR_REM, IR_AND,    IR_OR,      IR_XOR,
                               IR_SHL, IR_SHR, IR_USHR, IR_ROTATE_LEFT, IR_NEG, IR_NARROW, IR_CONVERT, IR_SELECT};
    if (!depth-- || !random_below(&seed, 4)) {
        Node *leaf =
            random_below(&seed, 2) ? parameters[type == IR_I64] : node_constant(graph, type, any_integer(type));
        return (Twins){leaf, leaf};
    }
    IrOp op = ops[random_below(&seed, COUNT_OF(ops))];
    op = op == IR_NARROW && type == IR_I64 ? IR_CONVERT : op;
    uint32_t count = op == IR_SELECT ? 4 : op == IR_NEG || op == IR_NARROW || op == IR_CONVERT ? 1 : 2;
    Twins inputs[4];
    for (uint32_t i = 0; i < count; i++) {
        bool is_count = i && op >= IR_SHL && op <= IR_ROTATE_LEFT;
        inputs[i] = any_expression(parameters,
                                   is_count           ? IR_I32
                                   : op == IR_CONVERT ? IR_I32 + IR_I64 - type
                                                      : type,
                                   depth);
    }
    if (op == IR_DIV || op == IR_REM) {
        Node *one = node_constant(graph, type, 1);
        inputs[1] = twins_of(IR_OR, type, 2, (Twins[]){inputs[1], {one, one}});
    }
    return twins_of(op, type, count, inputs);
}

/* Also checks that each result lies in the range that follows from some ranges around its inputs. */
static Node *evaluate(const Node *node, Node *const *arguments)
{
    if (!node->input_count)
        return node->op == IR_PARAMETER ? arguments[node->value] : (Node *)node;
    Node *copy = node_copy(graph, node);
    Range ranges[4] = {};
    for (uint32_t i = 0; i < node->input_count; i++) {
        int64_t value = (copy->inputs[i] = evaluate(node->inputs[i], arguments))->value;
        int64_t other = random_below(&seed, 2) ? value : any_integer(copy->inputs[i]->type);
        ranges[i] = (Range){MIN(value, other), MAX(value, other)};
    }
    if (node->op == IR_SELECT) {
        bool is_true = holds(node->relation, copy->inputs[0]->value, copy->inputs[1]->value);
        assert_int_not_equal(range_decide(node->relation, ranges[0], ranges[1]), !is_true);
        Range first = {copy->inputs[0]->value, copy->inputs[0]->value};
        assert_true(range_includes(range_restrict(node->relation ^ !is_true, ranges[0], ranges[1]), first));
        return copy->inputs[is_true ? 2 : 3];
    }
    Node *result = fold_constants(graph, copy);
    assert_true(range_includes(range_of_result(node, ranges[0], ranges[node->input_count - 1]),
                               (Range){result->value, result->value}));
    return result;
}

TEST(test_rewrites_and_ranges_hold_for_random_expressions)
{
    for (int i = 0; i < EXPRESSIONS; i++) {
        start_graph();
        Node *narrow = parameter(IR_I32);
        Twins twins = any_expression((Node *[]){narrow, parameter(IR_I64)}, i % 2 ? IR_I32 : IR_I64, 3);
        for (int sample = 0; sample < SAMPLES; sample++) {
            Node *arguments[] = {number((int32_t)any_integer(IR_I32)), wide(any_integer(IR_I64))};
            assert_ptr_equal(evaluate(twins.written, arguments), evaluate(twins.folded, arguments));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_integer_corners_are_javas),
        cmocka_unit_test(test_float_corners_are_javas),
        cmocka_unit_test(test_two_shifts_become_a_rotation),
        cmocka_unit_test(test_rewrites_and_ranges_hold_for_random_expressions),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
