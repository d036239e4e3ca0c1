/* build_unsafe.c: Unsafe's accessors, whose names spell an operation, a type and an ordering. */
#include "jit/builder.h"
#include <string.h>

enum { BASE_SLOT = 1, OFFSET_SLOT = 2, VALUE_SLOT = 4 };

/* Moves `*name` past `word` if it starts with it. */
static bool take(const char **name, const char *word)
{
    bool is_there = !strncmp(*name, word, strlen(word));
    *name += is_there ? strlen(word) : 0;
    return is_there;
}

static BasicType take_type(const char **name)
{
    static const char *const words[] = {"Boolean", "Char", "Float", "Double",   "Byte",
                                        "Short",   "Int",  "Long",  "Reference"};
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_REFERENCE; type++)
        if (take(name, words[type - TYPE_BOOLEAN]))
            return type;
    return TYPE_VOID;
}

typedef struct {
    Access access;
    Node *base, *index;
    int64_t displacement;
} Place;

static Place find_place(Builder *b, Operands arguments, BasicType type)
{
    Node *base = arguments.nodes[BASE_SLOT];
    Node *offset = arguments.nodes[OFFSET_SLOT];
    bool is_of_primitives = base->cls && class_is_array(base->cls) && class_is_primitive(base->cls->component);
    Access access = {.type = type, .place = PLACE_ANY, .spares_fields = is_of_primitives || base == null_constant(b)};
    if (base == null_constant(b))
        return (Place){access, offset, int_constant(b, 0), 0};
    access.base_may_be_null = !is_known_not_null(b, base);
    if (node_is_constant(offset) && offset->value == (int32_t)offset->value)
        return (Place){access, base, int_constant(b, 0), offset->value};
    return (Place){access, base, offset, 0};
}

static Node *swap_bytes(Builder *b, Node *value, BasicType type)
{
    Node *swapped = add_pure(b, IR_REVERSE_BYTES, value->type, 0, INPUTS(value));
    if (basic_type_info[type].size_log2 > 1)
        return swapped;
    return add_pure(b, type == TYPE_CHAR ? IR_USHR : IR_SHR, IR_I32, 0, INPUTS(swapped, int_constant(b, 16)));
}

/* The unaligned accessors may take whether the value is big-endian, after their other arguments. */
static Node *in_byte_order(Builder *b, Node *value, BasicType type, Operands arguments, uint32_t order_slot)
{
    if (arguments.count <= order_slot)
        return value;
    return add_select(b, IS_NE, arguments.nodes[order_slot], int_constant(b, 0), swap_bytes(b, value, type), value);
}

static Node *build_read(Builder *b, Place place, Operands arguments, bool is_ordered)
{
    BasicType type = place.access.type;
    place.access.is_volatile = is_ordered;
    Node *value = add_load(b, place.access, place.base, place.index, place.displacement);
    if (type == TYPE_BOOLEAN)
        return add_select(b, IS_NE, value, int_constant(b, 0), int_constant(b, 1), int_constant(b, 0));
    return in_byte_order(b, value, type, arguments, VALUE_SLOT);
}

static void build_write(Builder *b, Place place, Operands arguments, bool is_ordered, bool is_volatile)
{
    BasicType type = place.access.type;
    Node *value =
        in_byte_order(b, arguments.nodes[VALUE_SLOT], type, arguments, VALUE_SLOT + basic_type_info[type].slots);
    place.access.is_volatile = is_ordered;
    if (is_ordered)
        add_node(b, IR_FENCE, IR_VOID, 0, nullptr);
    add_store(b, place.access, place.base, place.index, place.displacement, value);
    if (is_volatile)
        add_node(b, IR_FENCE, IR_VOID, 0, nullptr)->value = 1;
}

static Node *build_update(Builder *b, IrOp op, Place place, Operands arguments)
{
    BasicType type = place.access.type;
    Node *inputs[] = {place.base, place.index, arguments.nodes[VALUE_SLOT], nullptr};
    if (op == IR_COMPARE_EXCHANGE)
        inputs[3] = arguments.nodes[VALUE_SLOT + basic_type_info[type].slots];
    Node *node = add_node(b, op, ir_type_of(type), inputs[3] ? 4 : 3, inputs);
    node->access = place.access;
    node->value = place.displacement;
    return node;
}

bool build_unsafe(Builder *b, const Method *method, Operands arguments, Node **result)
{
    const char *name = method->name->chars;
    if (!arguments.count)
        return false;
    if (arguments.count == 1 && strstr(name, "Fence")) {
        add_node(b, IR_FENCE, IR_VOID, 0, nullptr)->value = take(&name, "full");
        return true;
    }
    const char *descriptor = method->descriptor->chars;
    if (!take(&descriptor, "(Ljava/lang/Object;J"))
        return false;
    bool is_test = take(&name, "compareAndSet") || take(&name, "weakCompareAndSet");
    IrOp op = is_test || take(&name, "compareAndExchange") ? IR_COMPARE_EXCHANGE
              : take(&name, "getAndAdd")                   ? IR_FETCH_ADD
              : take(&name, "getAndSet")                   ? IR_SWAP
              : take(&name, "get")                         ? IR_LOAD
              : take(&name, "put")                         ? IR_STORE
                                                           : IR_TRAP;
    BasicType type = take_type(&name);
    bool is_update = op != IR_LOAD && op != IR_STORE;
    if (op == IR_TRAP || type == TYPE_VOID || (is_update && type < TYPE_INT) || !strcmp(name, "Parts"))
        return false;

    Place place = find_place(b, arguments, type);
    bool is_ordered = *name && strcmp(name, "Unaligned") != 0;
    if (op == IR_LOAD)
        *result = build_read(b, place, arguments, is_ordered);
    else if (op == IR_STORE)
        build_write(b, place, arguments, is_ordered, !strcmp(name, "Volatile"));
    else
        *result = build_update(b, op, place, arguments);
    if (is_test)
        *result = add_select(b, IS_EQ, *result, arguments.nodes[VALUE_SLOT], int_constant(b, 1), int_constant(b, 0));
    return true;
}
