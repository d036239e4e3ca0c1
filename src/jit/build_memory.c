/* build_memory.c: fields, arrays, allocation and type tests. */
#include "jit/builder.h"
#include "linker/resolve.h"
#include "object/known.h"

static const BasicType element_types[] = {TYPE_INT,       TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE,
                                          TYPE_REFERENCE, TYPE_BYTE, TYPE_CHAR,  TYPE_SHORT};

ReceiverProfile current_profile(const Builder *b)
{
    const Step *before = current_step(b) - 1;
    if (!b->activation->step || before->decoded.op != OP_PROFILE_RECEIVER)
        return (ReceiverProfile){};
    return *(const ReceiverProfile *)before->decoded.immediates;
}

/* Of a linked site. */
static const Field *current_field(const Builder *b)
{
    const Code *code = b->activation->code;
    return resolved_member(code->body->pool, code_pool_index(code, current_step(b)->site));
}

static Node *field_base(Builder *b, const Field *field, uint32_t source_number)
{
    if (field_is_static(field))
        return object_constant(b, class_mirror(field->holder));
    add_null_check(b, source(b, source_number));
    return source(b, source_number);
}

static Access field_access(const Field *field)
{
    return (Access){.type = field->type,
                    .place = PLACE_FIELD,
                    .field_tag = 1 + (uintptr_t)field / sizeof(Field) % FIELD_TAGS,
                    .is_volatile = (field->info->access & ACC_VOLATILE) != 0};
}

void note_declared_type(Node *value, const char *descriptor)
{
    if (descriptor[0] == '[' && descriptor_type(descriptor + 1) != TYPE_REFERENCE) {
        value->cls = known.array_of[descriptor_type(descriptor + 1)];
        value->is_exact = true;
    }
}

static Node *build_get(Builder *b)
{
    const Field *field = current_field(b);
    Node *base = field_base(b, field, 0);
    Node *value = fold_field(b, field, base);
    if (value)
        return value;
    Access access = field_access(field);
    bool is_target =
        field->holder->name == SYMBOL("java/lang/invoke/CallSite") && field->info->name == SYMBOL("target");
    /* The collector clears a referent, and MutableCallSite.syncAll promises every thread the new target. So a loop that
     * waits for either must read it each time. */
    access.is_volatile |=
        is_target || (field->holder == known.Reference && field->offset == offset_of.Reference_referent);
    value = add_load(b, access, base, nullptr, field->offset);
    note_declared_type(value, field->info->descriptor->chars);
    if (base->op == IR_OBJECT && is_target && class_is_subtype(base->cls, field->holder) &&
        !b->compilation->code->call_sites_change) {
        Node *target = object_constant(b, object_load_ref(constant_object(b, base), field->offset));
        add_guard(b, IS_EQ, value, target, TRAP_CALL_SITE);
        return target;
    }
    return value;
}

static void build_put(Builder *b)
{
    const Field *field = current_field(b);
    Node *base = field_base(b, field, 1);
    Node *value = source(b, 0);
    if (field->type == TYPE_BOOLEAN)
        value = add_pure(b, IR_AND, IR_I32, 0, INPUTS(value, int_constant(b, 1)));
    Access access = field_access(field);
    if (access.is_volatile)
        add_node(b, IR_FENCE, IR_VOID, 0, nullptr);
    add_store(b, access, base, nullptr, field->offset, value);
    if (access.is_volatile)
        add_node(b, IR_FENCE, IR_VOID, 0, nullptr)->value = 1;
}

static Node *build_length(Builder *b, Node *array)
{
    add_null_check(b, array);
    if (array->op == IR_OBJECT && class_is_array(array->cls))
        return int_constant(b, array_length(constant_object(b, array)));
    return add_pure(b, IR_ARRAY_LENGTH, IR_I32, 0, INPUTS(array));
}

static Access element_access(Builder *b, BasicType type)
{
    Node *length = build_length(b, source(b, 0));
    add_check(b, IS_BELOW, source(b, 1), length, CHECK_INDEX, source(b, 1), length);
    return (Access){.type = type, .place = PLACE_ELEMENT, .scale = basic_type_info[type].size_log2};
}

static Node *build_element_load(Builder *b, BasicType type)
{
    Access access = element_access(b, type);
    return fold_element(b, source(b, 0), type, source(b, 1))
               ?: add_load(b, access, source(b, 0), source(b, 1), ARRAY_BASE_OFFSET);
}

static bool is_known_instance(const Node *object, const Class *cls)
{
    return cls == known.Object || (object->cls && class_is_subtype(object->cls, cls));
}

/* An object, which is not null, is an instance of the class exactly when the two nodes are equal. */
typedef struct {
    Node *found, *wanted;
} TypeTest;

static TypeTest build_type_test(Builder *b, Node *object, const Class *cls)
{
    Node *one = int_constant(b, 1);
    if (is_known_instance(object, cls) || object->is_exact)
        return (TypeTest){int_constant(b, is_known_instance(object, cls)), one};
    Node *actual = class_of(b, object);
    Node *wanted = class_constant(b, cls);
    bool has_no_subtypes = class_is_array(cls) ? class_is_primitive(cls->component) : cls->access & ACC_FINAL;
    if (has_no_subtypes)
        return (TypeTest){actual, wanted};
    if (cls->display_index == DISPLAY_DEPTH)
        return (TypeTest){
            add_pure(b, IR_IS_SUBTYPE, IR_I32, cls->secondary_hash + (INT64_C(1) << 32), INPUTS(actual, wanted)), one};
    size_t offset = offsetof(Class, display) + cls->display_index * sizeof(MetaAddress);
    return (TypeTest){add_metadata_load(b, PLACE_IMMUTABLE, TYPE_INT, actual, offset), wanted};
}

/* Runs what follows only for an object that is not null, until rejoin. */
static IrBlock *skip_null(Builder *b, Node *object)
{
    return is_known_not_null(b, object) ? nullptr : add_branch(b, IS_NE, object, null_constant(b), 0.95F);
}

static Node *rejoin(Builder *b, Node *value, IrBlock *skipped, Node *value_for_null)
{
    if (!skipped)
        return value;
    Edge *edges = nullptr;
    leave_with(b, &edges, value);
    continue_in(b, skipped);
    leave_with(b, &edges, value_for_null);
    return join_values(b, edges);
}

Node *build_instance_of(Builder *b, Node *object, Class *cls)
{
    IrBlock *skipped = skip_null(b, object);
    TypeTest test = build_type_test(b, object, cls);
    Node *no = int_constant(b, 0);
    return rejoin(b, add_select(b, IS_EQ, test.found, test.wanted, int_constant(b, 1), no), skipped, no);
}

static void build_cast(Builder *b, Node *object, const Class *cls)
{
    if (is_known_instance(object, cls))
        return;
    /* With no null seen, one straight line serves, and later checks for null fall away. */
    ReceiverProfile profile = current_profile(b);
    if (profile.counts[0] && !profile.has_seen_null && !has_trapped(b, TRAP_UNREACHED) &&
        !is_known_not_null(b, object)) {
        add_guard(b, IS_NE, object, null_constant(b), TRAP_UNREACHED);
        b->not_null[b->check_count++ % REMEMBERED_CHECKS] = object;
    }
    IrBlock *skipped = skip_null(b, object);
    TypeTest test = build_type_test(b, object, cls);
    add_check(b, IS_EQ, test.found, test.wanted, CHECK_CAST, class_of(b, object), class_constant(b, cls));
    rejoin(b, nullptr, skipped, nullptr);
}

static void check_array_store(Builder *b, Node *array, Node *value)
{
    if (value == null_constant(b) ||
        (array->is_exact && class_is_array(array->cls) && is_known_instance(value, array->cls->component)))
        return;
    Node *array_class = class_of(b, array);
    Edge *passed = nullptr;
    IrBlock *other = add_branch(b, IS_EQ, array_class, class_constant(b, known.array_of[TYPE_REFERENCE]), 0.5F);
    leave_with(b, &passed, nullptr);
    continue_in(b, other);
    IrBlock *skipped = skip_null(b, value);
    Node *component = add_metadata_load(b, PLACE_IMMUTABLE, TYPE_INT, array_class, offsetof(Class, component));
    Node *actual = class_of(b, value);
    other = add_branch(b, IS_EQ, actual, component, 0.7F);
    leave_with(b, &passed, nullptr);
    continue_in(b, other);
    add_check(b, IS_NE, add_pure(b, IR_IS_SUBTYPE, IR_I32, 0, INPUTS(actual, component)), int_constant(b, 0),
              CHECK_STORE, actual, nullptr);
    leave_with(b, &passed, nullptr);
    continue_in(b, skipped);
    leave_with(b, &passed, nullptr);
    join_edges(b, passed);
}

/* JVMS 6.5 bastore: a boolean array keeps only the lowest bit. */
static Node *narrow_for_byte_array(Builder *b, Node *array, Node *value)
{
    if (node_is_constant(value) && (uint64_t)value->value <= 1)
        return value;
    Node *mask = add_select(b, IS_EQ, class_of(b, array), class_constant(b, known.array_of[TYPE_BOOLEAN]),
                            int_constant(b, 1), int_constant(b, -1));
    return add_pure(b, IR_AND, IR_I32, 0, INPUTS(value, mask));
}

static void build_element_store(Builder *b, BasicType type)
{
    Access access = element_access(b, type);
    Node *value = source(b, 2);
    if (type == TYPE_REFERENCE)
        check_array_store(b, source(b, 0), value);
    else if (type == TYPE_BYTE)
        value = narrow_for_byte_array(b, source(b, 0), value);
    add_store(b, access, source(b, 0), source(b, 1), ARRAY_BASE_OFFSET, value);
}

static Node *fresh(Node *node, Class *cls, int64_t value)
{
    node->value = value;
    node->is_not_null = node->is_exact = true;
    node->cls = cls;
    return node;
}

Node *build_new(Builder *b, Class *cls)
{
    return fresh(add_with_state(b, IR_NEW, IR_REF, INPUTS(class_constant(b, cls))), cls, cls->instance_bytes);
}

Node *build_new_array(Builder *b, Class *cls, Node *length)
{
    return fresh(add_with_state(b, IR_NEW_ARRAY, IR_REF, INPUTS(class_constant(b, cls), length)), cls,
                 cls->element_size_log2);
}

static Node *build_multi_array(Builder *b)
{
    const Code *code = b->activation->code;
    Class *cls = resolved_class(code->body->pool, code_pool_index(code, current_step(b)->site));
    if (!cls) {
        add_trap(b, TRAP_UNLINKED);
        return nullptr;
    }
    int32_t dimensions = (int32_t)current_step(b)->decoded.source_count;
    Node *counts = build_new_array(b, known.array_of[TYPE_INT], int_constant(b, dimensions));
    counts->reason = NEW_IS_PART;
    for (int32_t i = 0; i < dimensions; i++)
        add_store(b, (Access){.type = TYPE_INT, .place = PLACE_ELEMENT, .scale = 2}, counts, int_constant(b, i),
                  ARRAY_BASE_OFFSET, source(b, i));
    return fresh(add_with_state(b, IR_RUNTIME, IR_REF, INPUTS(class_constant(b, cls), counts)), cls,
                 SITE_NEW_MULTI_ARRAY);
}

static Node *placed_as_at_site(const Builder *b, Node *allocation)
{
    allocation->reason = new_is_pretenured(current_word(b, 0)) ? NEW_IS_PRETENURED : 0;
    return allocation;
}

static void build_object_init(Builder *b, Node *object)
{
    Node *has_finalizer = object->is_exact ? int_constant(b, object->cls->has_finalizer)
                                           : add_metadata_load(b, PLACE_IMMUTABLE, TYPE_BOOLEAN, class_of(b, object),
                                                               offsetof(Class, has_finalizer));
    if (!object->is_exact && !has_trapped(b, TRAP_UNREACHED)) {
        add_guard(b, IS_EQ, has_finalizer, int_constant(b, 0), TRAP_UNREACHED);
        return;
    }
    IrBlock *plain = add_branch(b, IS_NE, has_finalizer, int_constant(b, 0), 0.01F);
    add_with_state(b, IR_RUNTIME, IR_VOID, INPUTS(object))->value = SITE_REGISTER_FINALIZER;
    rejoin(b, nullptr, plain, nullptr);
}

void build_memory_step(Builder *b)
{
    Op op = current_step(b)->decoded.op;
    switch (op) {
    case OP_GET_FIELD_I8 ... OP_GET_FIELD_64:
    case OP_GET_STATIC_I8 ... OP_GET_STATIC_64:
        set_result(b, build_get(b));
        break;
    case OP_PUT_FIELD_BOOLEAN ... OP_PUT_FIELD_VOLATILE_REF:
    case OP_PUT_STATIC_BOOLEAN ... OP_PUT_STATIC_VOLATILE_REF:
        build_put(b);
        break;
    case OP_ARRAY_LENGTH:
        set_result(b, build_length(b, source(b, 0)));
        break;
    case OP_LOAD_I32 ... OP_LOAD_I16:
        set_result(b, build_element_load(b, element_types[op - OP_LOAD_I32]));
        break;
    case OP_STORE_I32 ... OP_STORE_I16:
        build_element_store(b, element_types[op - OP_STORE_I32]);
        break;
    case OP_LOAD_ROOT:
        set_result(b, object_constant(b, ref_decode(*(const Ref *)meta_pointer(current_word(b, 0)))));
        break;
    case OP_NEW:
        set_result(b, placed_as_at_site(b, build_new(b, class_of_new(current_word(b, 0)))));
        break;
    case OP_NEW_ARRAY:
        add_check(b, IS_GE, source(b, 0), int_constant(b, 0), CHECK_LENGTH, source(b, 0), nullptr);
        set_result(b, placed_as_at_site(b, build_new_array(b, class_of_new(current_word(b, 0)), source(b, 0))));
        break;
    case OP_INIT_OBJECT:
        build_object_init(b, source(b, 0));
        break;
    case OP_CHECK_CAST:
        build_cast(b, source(b, 0), meta_pointer(current_word(b, 0)));
        break;
    case OP_INSTANCE_OF:
        set_result(b, build_instance_of(b, source(b, 0), meta_pointer(current_word(b, 0))));
        break;
    case OP_LINK_CHECK_CAST: /* so far it has seen only null, if anything */
        add_guard(b, IS_EQ, source(b, 0), null_constant(b), TRAP_UNLINKED);
        break;
    case OP_LINK_INSTANCE_OF:
        add_guard(b, IS_EQ, source(b, 0), null_constant(b), TRAP_UNLINKED);
        set_result(b, int_constant(b, 0));
        break;
    case OP_NEW_MULTI_ARRAY:
        set_result(b, build_multi_array(b));
        break;
    default:
        add_trap(b, TRAP_UNLINKED);
    }
}
