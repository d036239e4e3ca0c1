/* build_constants.c: objects and classes as constants, and the fields and elements of them that cannot change. */
#include "classfile/bytecodes.h"
#include "jit/builder.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "object/domain.h"
#include "object/known.h"

Node *object_constant(Builder *b, Object *object)
{
    if (!object)
        return null_constant(b);
    for (uint32_t i = 0; i < b->objects.count; i++)
        if (handle_get(b->objects.items[i]) == object)
            return b->object_nodes.items[i];
    Node *node = node_new(b->graph, IR_OBJECT, IR_REF, 0, nullptr);
    node->value = b->objects.count;
    node->is_not_null = node->is_exact = true;
    node->cls = object_class(object);
    VECTOR_PUSH(&b->objects, handle_new(b->compilation->thread, object));
    VECTOR_PUSH(&b->object_nodes, node);
    return node;
}

Object *constant_object(const Builder *b, const Node *node)
{
    return node->op == IR_OBJECT ? handle_get(b->objects.items[node->value]) : nullptr;
}

Node *class_constant(Builder *b, const Class *cls)
{
    if (!cls->domain->is_permanent)
        object_constant(b, class_mirror(cls));
    return int_constant(b, (int32_t)meta_address(cls));
}

Node *class_of(Builder *b, Node *object)
{
    return object->is_exact ? class_constant(b, object->cls) : add_pure(b, IR_CLASS_OF, IR_I32, 0, INPUTS(object));
}

static Slot read_value(const Object *object, size_t offset, BasicType type)
{
    switch (type) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE:
        return slot_of_long(OBJECT_FIELD(object, const volatile int8_t, offset));
    case TYPE_CHAR:
        return slot_of_long(OBJECT_FIELD(object, const volatile uint16_t, offset));
    case TYPE_SHORT:
        return slot_of_long(OBJECT_FIELD(object, const volatile int16_t, offset));
    case TYPE_INT:
        return slot_of_long(OBJECT_FIELD(object, const volatile int32_t, offset));
    case TYPE_FLOAT:
    case TYPE_REFERENCE:
        return slot_of_long(OBJECT_FIELD(object, const volatile uint32_t, offset));
    default:
        return slot_of_long(OBJECT_FIELD(object, const volatile int64_t, offset));
    }
}

/* A @Stable place changes at most once, from zero; so do the elements of an array in it. */
static Node *fold_place(Builder *b, const Node *object, size_t offset, BasicType type, bool is_final, bool is_stable)
{
    Slot value = read_value(constant_object(b, object), offset, type);
    if (!is_final && !(is_stable && value.bits))
        return nullptr;
    if (type != TYPE_REFERENCE)
        return node_constant(b->graph, ir_type_of(type), value.j);
    Node *node = object_constant(b, ref_decode(value.ref));
    if (is_stable && node->cls && class_is_array(node->cls))
        node->reason = true;
    return node;
}

/* Reflection may overwrite a final instance field, except in these classes. */
static bool trusts_final_fields(const Class *cls)
{
    if (cls->is_hidden || cls->file->is_record)
        return true;
    if (cls->loader != loader_boot() || cls->name == SYMBOL("java/lang/invoke/CallSite"))
        return false;
    return cls == known.String || cls->super->name == SYMBOL("java/lang/Number") ||
           has_prefix(cls->name->chars, "java/lang/invoke/") || has_prefix(cls->name->chars, "sun/invoke/") ||
           has_prefix(cls->name->chars, "java/util/concurrent/atomic/");
}

static bool stores_final_static(const Class *cls, const MethodBody *body)
{
    const Bytecode *bytecode = body->bytecode;
    const ClassFile *file = body->pool->file;
    Instruction instruction;
    for (uint32_t pc = 0; pc < bytecode->length && bytecode_decode(bytecode, pc, &instruction);
         pc += instruction.length) {
        if (instruction.opcode != BC_PUTSTATIC)
            continue;
        const Field *field = class_declared_field(cls, constant_member_name(file, instruction.index),
                                                  constant_member_descriptor(file, instruction.index));
        if (field && (field->info->access & ACC_FINAL))
            return true;
    }
    return false;
}

/* Before version 53, any method of a class may assign its final fields (JVMS 6.5 putstatic). */
static bool assigns_final_statics_late(Class *cls)
{
    enum { UNKNOWN, NEVER, SOMETIMES, STRICT_VERSION = 53 };
    if (cls->late_final_stores == UNKNOWN) {
        bool stores = false;
        for (const Method *method = cls->methods;
             cls->file->major_version < STRICT_VERSION && method < cls->methods + cls->method_count; method++)
            stores |=
                method->body->bytecode && method->name != SYMBOL("<clinit>") && stores_final_static(cls, method->body);
        cls->late_final_stores = stores ? SOMETIMES : NEVER;
    }
    return cls->late_final_stores == SOMETIMES;
}

Node *fold_field(Builder *b, const Field *field, Node *object)
{
    if (object->op != IR_OBJECT)
        return nullptr;
    bool is_static = field_is_static(field);
    if (!is_static && !class_is_subtype(object->cls, field->holder))
        return nullptr; /* on a path that cannot be taken */
    bool is_final = field->info->access & ACC_FINAL;
    if (is_static && is_final)
        class_summary_add(&b->compilation->relied_on, field->holder);
    if (is_static) /* System's streams change */
        is_final &= class_is_initialized(field->holder) && field->holder != known.System &&
                    !assigns_final_statics_late(field->holder);
    else
        is_final &= trusts_final_fields(field->holder);
    return fold_place(b, object, field->offset, field->type, is_final, field->info->vm_annotations & VM_STABLE);
}

Node *fold_element(Builder *b, Node *array, BasicType type, const Node *index)
{
    if (array->op != IR_OBJECT || !array->reason || !node_is_constant(index) ||
        array->cls->element_size_log2 != basic_type_info[type].size_log2 ||
        (uint64_t)index->value >= (uint64_t)array_length(constant_object(b, array)))
        return nullptr;
    if ((type == TYPE_REFERENCE) != (array->cls->shape == SHAPE_REFERENCE_ARRAY))
        return nullptr;
    return fold_place(b, array, ARRAY_BASE_OFFSET + (index->value << basic_type_info[type].size_log2), type, false,
                      true);
}
