/* build_shortcut.c: the usual cases of some intrinsics and of drem, answered in line so that only the rest pay for a
 * call. */
#include "jit/builder.h"
#include "jit/x86_encoding.h"
#include "object/known.h"

/* Leaves through `answers` where it knows the result, and otherwise through `others` or by staying in the block. */
typedef struct {
    Builder *b;
    Node *const *arguments;
    Edge **answers, *others;
} Shortcut;

static void answer_if(Shortcut *s, Relation relation, Node *left, Node *right, float probability, Node *answer)
{
    IrBlock *otherwise = add_branch(s->b, relation, left, right, probability);
    leave_with(s->b, s->answers, answer);
    continue_in(s->b, otherwise);
}

static void require(Shortcut *s, Relation relation, Node *left, Node *right)
{
    IrBlock *onward = add_branch(s->b, relation ^ 1, left, right, 0.02F);
    leave_with(s->b, &s->others, nullptr);
    continue_in(s->b, onward);
}

static Node *load_field(Shortcut *s, BasicType type, Node *object, uint32_t offset)
{
    return add_load(s->b, (Access){.type = type, .place = PLACE_FIELD}, object, nullptr, offset);
}

static Node *length_of(Shortcut *s, Node *array)
{
    return add_pure(s->b, IR_ARRAY_LENGTH, IR_I32, 0, INPUTS(array));
}

static void require_string(Shortcut *s, Node *object)
{
    require(s, IS_NE, object, null_constant(s->b));
    require(s, IS_EQ, class_of(s->b, object), class_constant(s->b, known.String));
}

static void identity_hash(Shortcut *s)
{
    require(s, IS_NE, s->arguments[0], null_constant(s->b));
    Node *hash = add_load(s->b, (Access){.type = TYPE_INT, .place = PLACE_ANY}, s->arguments[0], nullptr,
                          offsetof(Object, hash));
    answer_if(s, IS_NE, hash, int_constant(s->b, 0), 0.95F, hash);
}

static void class_modifiers(Shortcut *s)
{
    Node *cls = add_load(s->b, (Access){.type = TYPE_INT, .place = PLACE_IMMUTABLE}, s->arguments[0], nullptr,
                         offset_of.Class_vm_class);
    Node *kept = add_metadata_load(s->b, PLACE_METADATA, TYPE_CHAR, cls, offsetof(Class, modifiers));
    answer_if(s, IS_NE, kept, int_constant(s->b, 0), 0.999F,
              add_pure(s->b, IR_AND, IR_I32, 0, INPUTS(kept, int_constant(s->b, ~ACC_SUPER))));
}

static void string_equals(Shortcut *s)
{
    answer_if(s, IS_EQ, s->arguments[0], s->arguments[1], 0.3F, int_constant(s->b, 1));
    require_string(s, s->arguments[1]);
    Node *first = load_field(s, TYPE_REFERENCE, s->arguments[0], offset_of.String_value);
    Node *second = load_field(s, TYPE_REFERENCE, s->arguments[1], offset_of.String_value);
    answer_if(s, IS_NE, length_of(s, first), length_of(s, second), 0.5F, int_constant(s->b, 0));
}

static void string_of(Shortcut *s)
{
    require_string(s, s->arguments[0]);
    leave_with(s->b, s->answers, s->arguments[0]);
}

static void append_char(Shortcut *s)
{
    Builder *b = s->b;
    Node *builder = s->arguments[0];
    Node *bytes = load_field(s, TYPE_REFERENCE, builder, offset_of.AbstractStringBuilder_value);
    Node *count = load_field(s, TYPE_INT, builder, offset_of.AbstractStringBuilder_count);
    require(s, IS_NOT_ABOVE, s->arguments[1], int_constant(b, UINT8_MAX));
    require(s, IS_EQ, load_field(s, TYPE_BYTE, builder, offset_of.AbstractStringBuilder_coder), int_constant(b, 0));
    require(s, IS_NE, bytes, null_constant(b));
    require(s, IS_BELOW, count, length_of(s, bytes));
    add_store(b, (Access){.type = TYPE_BYTE, .place = PLACE_ELEMENT}, bytes, count, ARRAY_BASE_OFFSET, s->arguments[1]);
    add_store(b, (Access){.type = TYPE_INT, .place = PLACE_FIELD}, builder, nullptr,
              offset_of.AbstractStringBuilder_count, add_pure(b, IR_ADD, IR_I32, 0, INPUTS(count, int_constant(b, 1))));
    leave_with(b, s->answers, builder);
}

static const struct {
    JdkMethodName method;
    void (*build)(Shortcut *s);
} shortcuts[] = {
    {{"java/lang/Object", "hashCode", "()I"}, identity_hash},
    {{"java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I"}, identity_hash},
    {{"java/lang/Class", "getModifiers", "()I"}, class_modifiers},
    {{"java/lang/String", "equals", "(Ljava/lang/Object;)Z"}, string_equals},
    {{"java/lang/StringConcatHelper", "stringOf", "(Ljava/lang/Object;)Ljava/lang/String;"}, string_of},
    {{"java/lang/StringBuilder", "append", "(C)Ljava/lang/StringBuilder;"}, append_char},
    {{"java/lang/AbstractStringBuilder", "append", "(C)Ljava/lang/AbstractStringBuilder;"}, append_char},
};

void build_shortcut(Builder *b, const Method *method, Operands arguments, Edge **answers)
{
    for (size_t i = 0; i < COUNT_OF(shortcuts); i++) {
        if (!method_is_named(method, &shortcuts[i].method))
            continue;
        Shortcut s = {b, arguments.nodes, answers, nullptr};
        shortcuts[i].build(&s);
        leave_with(b, &s.others, nullptr);
        join_edges(b, s.others);
    }
}

/* What a whole multiple of the divisor leaves is the remainder, and exact, if it lies in the remainder's range. */
Node *build_float_remainder(Builder *b, Node *dividend, Node *divisor)
{
    Edge *answers = nullptr;
    if (x86_features.has_avx2 && x86_features.has_fma && !(node_is_constant(dividend) && node_is_constant(divisor))) {
        Shortcut s = {.b = b};
        Node *magnitude = add_pure(b, IR_FLOAT_ABS, IR_F64, 0, INPUTS(dividend));
        Node *step = add_pure(b, IR_FLOAT_ABS, IR_F64, 0, INPUTS(divisor));
        Node *quotient = add_pure(b, IR_DIV, IR_F64, 0, INPUTS(magnitude, step));
        Node *whole = add_pure(b, IR_ROUND, IR_F64, ROUND_DOWN, INPUTS(quotient));
        Node *back = add_pure(b, IR_NEG, IR_F64, 0, INPUTS(step));
        Node *rest = add_pure(b, IR_FUSED_MULTIPLY_ADD, IR_F64, 0, INPUTS(whole, back, magnitude));
        Node *bits = add_pure(b, IR_REINTERPRET, IR_I64, 0, INPUTS(rest));
        Node *sign = add_pure(b, IR_AND, IR_I64, 0,
                              INPUTS(add_pure(b, IR_REINTERPRET, IR_I64, 0, INPUTS(dividend)),
                                     node_constant(b->graph, IR_I64, INT64_MIN)));
        Node *answer =
            add_pure(b, IR_REINTERPRET, IR_F64, 0, INPUTS(add_pure(b, IR_OR, IR_I64, 0, INPUTS(bits, sign))));
        require(&s, IS_LE, node_constant(b->graph, IR_F64, 0), rest);
        require(&s, IS_LT, rest, step);
        leave_with(b, &answers, answer);
        join_edges(b, s.others);
    }
    leave_with(b, &answers, add_pure(b, IR_FLOAT_REM, IR_F64, 0, INPUTS(dividend, divisor)));
    return join_values(b, answers);
}
