/* build_intrinsic.c: the JDK methods that are a few machine instructions, or that exist to speak to a compiler. */
#include "jit/builder.h"
#include "jit/fold.h"
#include "jit/x86_encoding.h"
#include "linker/loader.h"
#include "object/known.h"
#include "runtime/box.h"
#include "runtime/call_plumbing.h"
#include "threads/thread.h"

typedef struct Spelling Spelling;

/* Returns the result, the VOID constant if there is none, or NULL to leave the call as it is. */
typedef Node *Spell(Builder *b, const Spelling *spelling, Node *const *arguments);

struct Spelling {
    JdkMethodName method;
    Spell *spell;
    uint8_t op, type; /* for the spells that serve several methods */
};

static Node *no_result(Builder *b)
{
    return node_constant(b->graph, IR_VOID, 0);
}

static Node *second_operand(Node *const *arguments)
{
    return arguments[arguments[1]->type == IR_VOID ? 2 : 1];
}

static Node *unary(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    return add_pure(b, spelling->op, spelling->type, 0, INPUTS(arguments[0]));
}

static Node *binary(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    return add_pure(b, spelling->op, spelling->type, 0, INPUTS(arguments[0], second_operand(arguments)));
}

static Node *rotate_right(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    Node *count = add_pure(b, IR_NEG, IR_I32, 0, INPUTS(second_operand(arguments)));
    return add_pure(b, IR_ROTATE_LEFT, spelling->type, 0, INPUTS(arguments[0], count));
}

/* `op` is the relation in which the first argument wins. */
static Node *extreme(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    return add_select(b, spelling->op, arguments[0], second_operand(arguments), arguments[0],
                      second_operand(arguments));
}

static Node *absolute(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    Node *negated = add_pure(b, IR_NEG, spelling->type, 0, INPUTS(arguments[0]));
    return add_select(b, IS_LT, arguments[0], node_constant(b->graph, spelling->type, 0), negated, arguments[0]);
}

/* `op` is the Rounding. */
static Node *rounded(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    return x86_features.has_avx2 ? add_pure(b, IR_ROUND, IR_F64, spelling->op, INPUTS(arguments[0])) : nullptr;
}

/* Math.round is floor(x + 1/2), in which the sum may round. ceil(floor(2x) / 2) is the same, and exact. */
static Node *nearest(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    if (!x86_features.has_avx2)
        return nullptr;
    Node *x = arguments[0]->type == IR_F64 ? arguments[0] : add_pure(b, IR_CONVERT, IR_F64, 0, INPUTS(arguments[0]));
    Node *halves = add_pure(b, IR_ROUND, IR_F64, ROUND_DOWN, INPUTS(add_pure(b, IR_ADD, IR_F64, 0, INPUTS(x, x))));
    Node *half = node_constant(b->graph, IR_F64, slot_of_double(0.5).j);
    Node *whole = add_pure(b, IR_ROUND, IR_F64, ROUND_UP, INPUTS(add_pure(b, IR_MUL, IR_F64, 0, INPUTS(halves, half))));
    return add_pure(b, IR_CONVERT, spelling->type, 0, INPUTS(whole));
}

static Node *fused(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    size_t slots = spelling->type == IR_F64 ? 2 : 1;
    return x86_features.has_fma ? add_pure(b, IR_FUSED_MULTIPLY_ADD, spelling->type, 0,
                                           INPUTS(arguments[0], arguments[slots], arguments[2 * slots]))
                                : nullptr;
}

static Node *power(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    bool is_square = node_is_constant(arguments[2]) && constant_as_double(arguments[2]) == 2;
    return is_square ? add_pure(b, IR_MUL, IR_F64, 0, INPUTS(arguments[0], arguments[0])) : nullptr;
}

/* `op` is the BasicType. Only the full budget has the passes that make this better than the method's own code. */
static Node *box(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    Object *cache = box_cache(spelling->op);
    if (b->graph->budget != BUDGET_FULL || !cache)
        return nullptr;
    Class *cls = object_class(cache)->component;
    Node *node = add_with_state(
        b, IR_BOX, IR_REF,
        INPUTS(class_constant(b, cls), arguments[0], object_constant(b, cache), int_constant(b, array_length(cache))));
    node->value = cls->instance_bytes;
    node->access.type = spelling->op;
    node->is_not_null = node->is_exact = true;
    node->cls = cls;
    return node;
}

static Node *get_class(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    if (arguments[0]->is_exact)
        return object_constant(b, class_mirror(arguments[0]->cls));
    Node *root = add_metadata_load(b, PLACE_IMMUTABLE, TYPE_INT, class_of(b, arguments[0]), offsetof(Class, mirror));
    Node *mirror = add_metadata_load(b, PLACE_IMMUTABLE, TYPE_REFERENCE, root, 0);
    mirror->is_not_null = mirror->is_exact = true;
    mirror->cls = known.Class;
    return mirror;
}

static Node *current_thread(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    Node *thread = add_metadata_load(b, PLACE_METADATA, TYPE_REFERENCE, add_node(b, IR_THREAD, IR_I64, 0, nullptr),
                                     offsetof(Thread, object));
    thread->is_not_null = true;
    return thread;
}

static Class *constant_class(const Builder *b, const Node *mirror)
{
    return mirror->op == IR_OBJECT && mirror->cls == known.Class ? mirror_class(constant_object(b, mirror)) : nullptr;
}

static Node *class_behind(Builder *b, Node *mirror)
{
    const Class *cls = constant_class(b, mirror);
    if (cls)
        return class_constant(b, cls);
    return add_load(b, (Access){.type = TYPE_INT, .place = PLACE_IMMUTABLE}, mirror, nullptr, offset_of.Class_vm_class);
}

static Node *is_instance(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    Class *cls = constant_class(b, arguments[0]);
    if (cls)
        return class_is_primitive(cls) ? int_constant(b, 0) : build_instance_of(b, arguments[1], cls);
    Edge *answers = nullptr;
    IrBlock *if_null = add_branch(b, IS_NE, arguments[1], null_constant(b), 0.95F);
    leave_with(b, &answers,
               add_pure(b, IR_IS_SUBTYPE, IR_I32, 0, INPUTS(class_of(b, arguments[1]), class_behind(b, arguments[0]))));
    continue_in(b, if_null);
    leave_with(b, &answers, int_constant(b, 0));
    return join_values(b, answers);
}

static Node *is_assignable_from(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    const Class *super = constant_class(b, arguments[0]);
    const Class *cls = constant_class(b, arguments[1]);
    if (super && cls)
        return int_constant(b, class_is_subtype(cls, super));
    add_guard(b, IS_NE, arguments[1], null_constant(b), TRAP_SLOW_CASE);
    return add_pure(b, IR_IS_SUBTYPE, IR_I32, 0, INPUTS(class_behind(b, arguments[1]), class_behind(b, arguments[0])));
}

/* `op` is the offset of a byte in the Class, and `type` what it holds when the answer is no. */
static Node *class_byte_differs(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    const Class *cls = constant_class(b, arguments[0]);
    if (cls)
        return int_constant(b, ((const uint8_t *)cls)[spelling->op] != spelling->type);
    Node *value = add_metadata_load(b, PLACE_IMMUTABLE, TYPE_BYTE, class_behind(b, arguments[0]), spelling->op);
    return add_select(b, IS_NE, value, int_constant(b, spelling->type), int_constant(b, 1), int_constant(b, 0));
}

static Node *refers_to(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    Access access = {.type = TYPE_REFERENCE, .place = PLACE_FIELD, .is_volatile = true};
    Node *referent = add_load(b, access, arguments[0], nullptr, offset_of.Reference_referent);
    return add_select(b, IS_EQ, referent, arguments[1], int_constant(b, 1), int_constant(b, 0));
}

static Node *new_array(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    const Class *component = constant_class(b, arguments[0]);
    if (!component || !component->array_class)
        return nullptr;
    add_guard(b, IS_GE, arguments[1], int_constant(b, 0), TRAP_SLOW_CASE);
    return build_new_array(b, component->array_class, arguments[1]);
}

/* Of a short constant array, as in an enum's values(). */
static Node *clone_array(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    enum { MOST_ELEMENTS = 16 };
    const Object *array = arguments[0]->op == IR_OBJECT ? constant_object(b, arguments[0]) : nullptr;
    if (!array || !class_is_array(object_class(array)) || array_length(array) > MOST_ELEMENTS)
        return nullptr;
    Class *cls = object_class(array);
    int32_t length = array_length(array);
    Access access = {.type = cls->component->basic_type, .place = PLACE_ELEMENT, .scale = cls->element_size_log2};
    Node *copy = build_new_array(b, cls, int_constant(b, length));
    copy->reason = NEW_IS_PART;
    for (int32_t i = 0; i < length; i++) {
        Node *index = int_constant(b, i);
        add_store(b, access, copy, index, ARRAY_BASE_OFFSET,
                  add_load(b, access, arguments[0], index, ARRAY_BASE_OFFSET));
    }
    return copy;
}

static Node *allocate_instance(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    Class *cls = constant_class(b, arguments[1]);
    bool is_plain = cls && cls->file && cls != known.Class && cls->state == CLASS_INITIALIZED &&
                    !(cls->access & (ACC_ABSTRACT | ACC_INTERFACE));
    return is_plain ? build_new(b, cls) : nullptr;
}

/* Known if the method that asks was inlined, into one that does not merely pass calls on. */
static Node *caller_class(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    const Activation *caller = b->activation->caller;
    if (!caller || !(b->activation->code->body->method->vm_annotations & VM_CALLER_SENSITIVE))
        return nullptr;
    const Method *method = caller->code->body->method;
    return method_is_call_plumbing(method) ? nullptr : object_constant(b, class_mirror(method->holder));
}

static Node *keep_alive(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    add_node(b, IR_KEEP_ALIVE, IR_VOID, INPUTS(arguments[0]));
    return no_result(b);
}

static Node *is_compile_constant(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    return int_constant(b, arguments[0]->op == IR_OBJECT);
}

static Node *first_argument(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    return arguments[0];
}

/* StringUTF16 keeps chars in a byte array, and its callers have checked the index. */
static const Access utf16_access = {.type = TYPE_CHAR, .place = PLACE_ANY, .scale = 1, .spares_fields = true};

static Node *get_utf16(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    return add_load(b, utf16_access, arguments[0], arguments[1], ARRAY_BASE_OFFSET);
}

static Node *put_utf16(Builder *b, const Spelling *spelling, Node *const *arguments)
{
    add_store(b, utf16_access, arguments[0], arguments[1], ARRAY_BASE_OFFSET, arguments[2]);
    return no_result(b);
}

/* clang-format off */
#define INTEGER_ROWS(holder, T, type) \
    {{holder, "bitCount", "(" T ")I"}, unary, IR_BIT_COUNT, IR_I32}, \
    {{holder, "numberOfLeadingZeros", "(" T ")I"}, unary, IR_LEADING_ZEROS, IR_I32}, \
    {{holder, "numberOfTrailingZeros", "(" T ")I"}, unary, IR_TRAILING_ZEROS, IR_I32}, \
    {{holder, "reverseBytes", "(" T ")" T}, unary, IR_REVERSE_BYTES, type}, \
    {{holder, "rotateLeft", "(" T "I)" T}, binary, IR_ROTATE_LEFT, type}, \
    {{holder, "rotateRight", "(" T "I)" T}, rotate_right, 0, type}, \
    {{"java/lang/Math", "min", "(" T T ")" T}, extreme, IS_LE, type}, \
    {{"java/lang/Math", "max", "(" T T ")" T}, extreme, IS_GE, type}, \
    {{"java/lang/Math", "abs", "(" T ")" T}, absolute, 0, type}

static const Spelling spellings[] = {
    INTEGER_ROWS("java/lang/Integer", "I", IR_I32),
    INTEGER_ROWS("java/lang/Long", "J", IR_I64),
    {{"java/lang/Math", "multiplyHigh", "(JJ)J"}, binary, IR_MULTIPLY_HIGH, IR_I64},
    {{"java/lang/Math", "sqrt", "(D)D"}, unary, IR_SQRT, IR_F64},
    {{"java/lang/StrictMath", "sqrt", "(D)D"}, unary, IR_SQRT, IR_F64},
    {{"java/lang/Math", "floor", "(D)D"}, rounded, ROUND_DOWN, 0},
    {{"java/lang/Math", "ceil", "(D)D"}, rounded, ROUND_UP, 0},
    {{"java/lang/Math", "rint", "(D)D"}, rounded, ROUND_TO_EVEN, 0},
    {{"java/lang/Math", "round", "(D)J"}, nearest, 0, IR_I64},
    {{"java/lang/Math", "round", "(F)I"}, nearest, 0, IR_I32},
    {{"java/lang/Math", "min", "(DD)D"}, binary, IR_MIN, IR_F64},
    {{"java/lang/Math", "max", "(DD)D"}, binary, IR_MAX, IR_F64},
    {{"java/lang/Math", "min", "(FF)F"}, binary, IR_MIN, IR_F32},
    {{"java/lang/Math", "max", "(FF)F"}, binary, IR_MAX, IR_F32},
    {{"java/lang/Math", "fma", "(DDD)D"}, fused, 0, IR_F64},
    {{"java/lang/Math", "fma", "(FFF)F"}, fused, 0, IR_F32},
    {{"java/lang/Math", "pow", "(DD)D"}, power, 0, 0},
    {{"java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;"}, box, TYPE_INT, 0},
    {{"java/lang/Long", "valueOf", "(J)Ljava/lang/Long;"}, box, TYPE_LONG, 0},
    {{"java/lang/Math", "abs", "(D)D"}, unary, IR_FLOAT_ABS, IR_F64},
    {{"java/lang/Math", "abs", "(F)F"}, unary, IR_FLOAT_ABS, IR_F32},
    {{"java/lang/Float", "floatToRawIntBits", "(F)I"}, unary, IR_REINTERPRET, IR_I32},
    {{"java/lang/Float", "intBitsToFloat", "(I)F"}, unary, IR_REINTERPRET, IR_F32},
    {{"java/lang/Double", "doubleToRawLongBits", "(D)J"}, unary, IR_REINTERPRET, IR_I64},
    {{"java/lang/Double", "longBitsToDouble", "(J)D"}, unary, IR_REINTERPRET, IR_F64},
    {{"java/lang/Object", "getClass", "()Ljava/lang/Class;"}, get_class, 0, 0},
    {{"java/lang/Object", "clone", "()Ljava/lang/Object;"}, clone_array, 0, 0},
    {{"java/lang/Thread", "currentThread", "()Ljava/lang/Thread;"}, current_thread, 0, 0},
    {{"java/lang/Class", "isInstance", "(Ljava/lang/Object;)Z"}, is_instance, 0, 0},
    {{"java/lang/Class", "isAssignableFrom", "(Ljava/lang/Class;)Z"}, is_assignable_from, 0, 0},
    {{"java/lang/Class", "isArray", "()Z"}, class_byte_differs, offsetof(Class, dimensions), 0},
    {{"java/lang/Class", "isPrimitive", "()Z"}, class_byte_differs, offsetof(Class, basic_type), TYPE_REFERENCE},
    {{"java/lang/ref/Reference", "refersTo0", "(Ljava/lang/Object;)Z"}, refers_to, 0, 0},
    {{"java/lang/reflect/Array", "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;"}, new_array, 0, 0},
    {{"jdk/internal/misc/Unsafe", "allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;"}, allocate_instance, 0, 0},
    {{"jdk/internal/reflect/Reflection", "getCallerClass", "()Ljava/lang/Class;"}, caller_class, 0, 0},
    {{"java/lang/ref/Reference", "reachabilityFence", "(Ljava/lang/Object;)V"}, keep_alive, 0, 0},
    {{"java/lang/invoke/MethodHandleImpl", "isCompileConstant", "(Ljava/lang/Object;)Z"}, is_compile_constant, 0, 0},
    {{"java/lang/invoke/MethodHandleImpl", "profileBoolean", "(Z[I)Z"}, first_argument, 0, 0},
    {{"java/lang/StringUTF16", "getChar", "([BI)C"}, get_utf16, 0, 0},
    {{"java/lang/StringUTF16", "putChar", "([BII)V"}, put_utf16, 0, 0},
};
/* clang-format on */

bool build_intrinsic(Builder *b, const Method *method, Operands arguments, Node **result)
{
    if (method->holder->loader != loader_boot())
        return false;
    for (const Spelling *row = spellings; row < spellings + COUNT_OF(spellings); row++) {
        if (method_is_named(method, &row->method)) {
            *result = row->spell(b, row, arguments.nodes);
            return *result;
        }
    }
    return method->holder->name == SYMBOL("jdk/internal/misc/Unsafe") && build_unsafe(b, method, arguments, result);
}
