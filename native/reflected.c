/* reflected.c: builds the objects of java.lang.reflect, field by field and without their constructors. */
#include "native/reflected.h"
#include "gc/barrier.h"
#include "linker/builtin_site.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "linker/resolve.h"
#include "native/entry.h"
#include "object/revision.h"
#include "runtime/allocate.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include <string.h>

/* Method and Constructor each declare these fields for themselves. */
#define EXECUTABLE_OFFSET(object, name) \
    (object_class(object) == known.Method ? offset_of.Method_##name : offset_of.Constructor_##name)

Method *reflected_method(const Object *executable)
{
    const Class *holder = mirror_class(object_load_ref(executable, EXECUTABLE_OFFSET(executable, clazz)));
    return &holder->methods[OBJECT_FIELD(executable, int32_t, EXECUTABLE_OFFSET(executable, slot))];
}

Field *reflected_field(const Object *field)
{
    const Class *holder = mirror_class(object_load_ref(field, offset_of.Field_clazz));
    return &holder->fields[OBJECT_FIELD(field, int32_t, offset_of.Field_slot)];
}

MAY_GC THROWS Object *reflect_attribute(Thread *t, const ClassFile *file, const uint8_t *attributes, const Symbol *name)
{
    Bytes contents = attribute_find(file, attributes, name);
    Object *array = contents.data ? array_new(t, known.array_of[TYPE_BYTE], (int32_t)contents.length) : nullptr;
    if (array)
        memcpy(ARRAY_ELEMENTS(array, uint8_t), contents.data, contents.length);
    return array;
}

MAY_GC THROWS Object *reflect_signature(Thread *t, const ClassFile *file, const uint8_t *attributes)
{
    Bytes contents = attribute_find(file, attributes, SYMBOL("Signature"));
    return contents.data ? string_from_utf8(t, constant_utf8(file, read_u16(contents.data))->chars) : nullptr;
}

MAY_GC THROWS Object *reflect_classes(Thread *t, Class *const *classes, uint32_t count)
{
    Object *array = array_new_of(t, known.Class, (int32_t)count);
    for (uint32_t i = 0; array && i < count; i++)
        array_store_ref(array, (int32_t)i, class_mirror(classes[i]));
    return array;
}

MAY_GC THROWS bool reflect_check_constant(Thread *t, const ClassFile *file, int32_t index, ConstantTag tag)
{
    if (constant_is(file, (uint32_t)index, tag))
        return true;
    bool is_inside = index > 0 && index < file->constant_count;
    exception_raise(t, JAVA_LANG "IllegalArgumentException",
                    is_inside ? "Wrong type at constant pool index" : "Constant pool index out of bounds");
    return false;
}

MAY_GC THROWS static Class *class_of_kind(Thread *t, MemberKind kind)
{
    static const struct {
        Class **known;
        const char *name;
    } classes[] = {
        [MEMBER_FIELD] = {&known.Field, "java/lang/reflect/Field"},
        [MEMBER_METHOD] = {&known.Method, "java/lang/reflect/Method"},
        [MEMBER_CONSTRUCTOR] = {&known.Constructor, "java/lang/reflect/Constructor"},
        [MEMBER_RECORD_COMPONENT] = {&known.RecordComponent, "java/lang/reflect/RecordComponent"},
    };
    Class *cls = *classes[kind].known ?: loader_load(t, loader_boot(), symbol_intern(classes[kind].name));
    return cls && class_initialize(t, cls) ? cls : nullptr;
}

/* An object that is being filled in from a member of `holder`. Each step says whether it succeeded. */
typedef struct {
    Thread *t;
    Class *holder;
    const ClassFile *file; /* the version that `info` is from */
    const MemberInfo *info;
    Handle object;
} Builder;

MAY_GC THROWS static bool begin(Builder *builder, MemberKind kind)
{
    pool_keep(builder->t, builder->holder->pool);
    Class *cls = class_of_kind(builder->t, kind);
    builder->object = handle_new(builder->t, cls ? object_new(builder->t, cls) : nullptr);
    return !exception_pending(builder->t);
}

static bool put(const Builder *builder, uint32_t offset, const Object *value)
{
    object_store_ref(handle_get(builder->object), offset, value);
    return !exception_pending(builder->t);
}

MAY_GC THROWS static bool put_type(const Builder *builder, uint32_t offset, const char *descriptor)
{
    const Class *type = loader_load_descriptor(builder->t, builder->holder, descriptor);
    return type && put(builder, offset, class_mirror(type));
}

MAY_GC THROWS static bool put_attribute(const Builder *builder, uint32_t offset, const Symbol *name)
{
    return put(builder, offset, reflect_attribute(builder->t, builder->file, builder->info->attributes, name));
}

MAY_GC THROWS static bool put_name(const Builder *builder, uint32_t offset)
{
    return put(builder, offset, string_intern_symbol(builder->t, builder->info->name));
}

/* What every kind of member has. */
MAY_GC THROWS static bool put_declaration(const Builder *builder, uint32_t clazz, uint32_t signature,
                                          uint32_t annotations)
{
    return put(builder, clazz, class_mirror(builder->holder)) &&
           put(builder, signature, reflect_signature(builder->t, builder->file, builder->info->attributes)) &&
           put_attribute(builder, annotations, SYMBOL("RuntimeVisibleAnnotations"));
}

MAY_GC THROWS Object *reflect_field(Thread *t, const Field *field)
{
    HANDLE_SCOPE(t);
    Class *holder = field->holder;
    Builder builder = {.t = t, .holder = holder, .file = holder->file, .info = field->info};
    if (!begin(&builder, MEMBER_FIELD) ||
        !put_declaration(&builder, offset_of.Field_clazz, offset_of.Field_signature, offset_of.Field_annotations) ||
        !put_name(&builder, offset_of.Field_name) ||
        !put_type(&builder, offset_of.Field_type, field->info->descriptor->chars))
        return nullptr;
    Object *object = handle_get(builder.object);
    OBJECT_FIELD(object, int32_t, offset_of.Field_slot) = (int32_t)(field - holder->fields);
    OBJECT_FIELD(object, int32_t, offset_of.Field_modifiers) = field->info->access & FIELD_FLAGS;
    OBJECT_FIELD(object, bool, offset_of.Field_trustedFinal) = field_is_trusted_final(field);
    return object;
}

MAY_GC THROWS static Object *parameter_types(Thread *t, const Method *method)
{
    Class *types[method->argument_slots + 1];
    uint32_t count = 0;
    for (const char *parameter = method->descriptor->chars + 1; *parameter != ')';
         parameter = descriptor_skip(parameter)) {
        types[count] = loader_load_descriptor(t, method->holder, parameter);
        if (!types[count++])
            return nullptr;
    }
    return reflect_classes(t, count ? types : nullptr, count);
}

MAY_GC THROWS static Object *exception_types(Thread *t, const Method *method)
{
    ConstantPool *pool = method->holder->pool;
    pool_keep(t, pool);
    Bytes list = attribute_find(pool->file, method->info->attributes, SYMBOL("Exceptions"));
    size_t count = list.data ? read_u16(list.data) : 0;
    SCRATCH_ARENA(scratch);
    Class **types = count ? ARENA_NEW(&scratch, Class *, count) : nullptr;
    for (size_t i = 0; i < count; i++) {
        types[i] = resolve_class(t, pool, read_u16(list.data + 2 + 2 * i));
        if (!types[i])
            return nullptr;
    }
    return reflect_classes(t, types, count);
}

static MemberKind kind_of_method(const Method *method)
{
    return method->name == SYMBOL("<init>") ? MEMBER_CONSTRUCTOR : MEMBER_METHOD;
}

MAY_GC THROWS Object *reflect_method(Thread *t, Method *method)
{
    HANDLE_SCOPE(t);
    Builder builder = {.t = t, .holder = method->holder, .file = method->holder->file, .info = method->info};
    bool is_method = kind_of_method(method) == MEMBER_METHOD;
#define OFFSET(name) (is_method ? offset_of.Method_##name : offset_of.Constructor_##name)
    if (!begin(&builder, kind_of_method(method)) ||
        !put_declaration(&builder, OFFSET(clazz), OFFSET(signature), OFFSET(annotations)) ||
        !put(&builder, OFFSET(parameterTypes), parameter_types(t, method)) ||
        !put(&builder, OFFSET(exceptionTypes), exception_types(t, method)) ||
        !put_attribute(&builder, OFFSET(parameterAnnotations), SYMBOL("RuntimeVisibleParameterAnnotations")))
        return nullptr;
    if (is_method && (!put_name(&builder, offset_of.Method_name) ||
                      !put_type(&builder, offset_of.Method_returnType, descriptor_result(method->descriptor->chars)) ||
                      !put_attribute(&builder, offset_of.Method_annotationDefault, SYMBOL("AnnotationDefault"))))
        return nullptr;
    Object *object = handle_get(builder.object);
    OBJECT_FIELD(object, int32_t, OFFSET(slot)) = (int32_t)(method - method->holder->methods);
    OBJECT_FIELD(object, int32_t, OFFSET(modifiers)) = method->access & METHOD_FLAGS;
#undef OFFSET
    return object;
}

MAY_GC THROWS static Object *reflect_accessor(Thread *t, const Class *cls, const MemberInfo *component)
{
    TEXT(text);
    text_printf(&text, "()%s", component->descriptor->chars);
    AUTO_RELEASE const Symbol *descriptor = symbol_acquire(text.chars, text.length);
    Method *accessor = class_declared_method(cls, component->name, descriptor);
    return accessor ? reflect_method(t, accessor) : nullptr;
}

MAY_GC THROWS static Object *reflect_record_component(Thread *t, Class *cls, const MemberInfo *component)
{
    HANDLE_SCOPE(t);
    Builder builder = {.t = t, .holder = cls, .file = cls->file, .info = component};
    bool is_built =
        begin(&builder, MEMBER_RECORD_COMPONENT) &&
        put_declaration(&builder, offset_of.RecordComponent_clazz, offset_of.RecordComponent_signature,
                        offset_of.RecordComponent_annotations) &&
        put_name(&builder, offset_of.RecordComponent_name) &&
        put_type(&builder, offset_of.RecordComponent_type, component->descriptor->chars) &&
        put(&builder, offset_of.RecordComponent_accessor, reflect_accessor(t, cls, component)) &&
        put_attribute(&builder, offset_of.RecordComponent_typeAnnotations, SYMBOL("RuntimeVisibleTypeAnnotations"));
    return is_built ? handle_get(builder.object) : nullptr;
}

static uint32_t candidate_count(const ClassFile *file, MemberKind kind)
{
    if (!file)
        return 0;
    if (kind == MEMBER_RECORD_COMPONENT)
        return file->record_component_count;
    return kind == MEMBER_FIELD ? file->field_count : file->method_count;
}

static bool is_listed(const Class *cls, MemberKind kind, uint32_t index, bool public_only)
{
    if (kind == MEMBER_RECORD_COMPONENT)
        return true;
    if (kind == MEMBER_FIELD)
        return !public_only || cls->file->fields[index].access & ACC_PUBLIC;
    const Method *method = &cls->methods[index];
    return kind_of_method(method) == kind && method->name != SYMBOL("<clinit>") && !method_is_site_target(method) &&
           (!public_only || method->access & ACC_PUBLIC);
}

MAY_GC THROWS static Object *reflect_member(Thread *t, Class *cls, MemberKind kind, uint32_t index)
{
    if (kind == MEMBER_RECORD_COMPONENT)
        return reflect_record_component(t, cls, &cls->file->record_components[index]);
    return kind == MEMBER_FIELD ? reflect_field(t, &cls->fields[index]) : reflect_method(t, &cls->methods[index]);
}

MAY_GC THROWS Object *reflect_members(Thread *t, Class *cls, MemberKind kind, bool public_only)
{
    bool must_link = cls->file && kind != MEMBER_RECORD_COMPONENT;
    Class *element_class = !must_link || class_link(t, cls) ? class_of_kind(t, kind) : nullptr;
    if (!element_class)
        return nullptr;
    int32_t count = 0;
    for (uint32_t i = 0; i < candidate_count(cls->file, kind); i++)
        count += is_listed(cls, kind, i, public_only);
    HANDLE_SCOPE(t);
    Handle array = handle_new(t, array_new_of(t, element_class, count));
    for (int32_t i = 0, filled = 0; filled < count && !exception_pending(t); i++) {
        if (is_listed(cls, kind, i, public_only)) {
            Object *member = reflect_member(t, cls, kind, i);
            array_store_ref(handle_get(array), filled++, member);
        }
    }
    return exception_pending(t) ? nullptr : handle_get(array);
}

/* The parser leaves the names of MethodParameters unchecked, and Java reports them as malformed. */
MAY_GC THROWS static Object *new_parameter(Thread *t, Class *cls, Handle executable, const ClassFile *file,
                                           const uint8_t *row, int index)
{
    uint16_t name_index = read_u16(row);
    if (name_index && !reflect_check_constant(t, file, name_index, CONSTANT_UTF8))
        return nullptr;
    HANDLE_SCOPE(t);
    Handle name = handle_new(t, name_index ? string_from_utf8(t, constant_utf8(file, name_index)->chars) : nullptr);
    if (exception_pending(t))
        return nullptr;
    return call_constructor(t, cls, SYMBOL("(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V"), name,
                            (int)read_u16(row + 2), executable, index);
}

MAY_GC THROWS static Object *reflect_parameters(Thread *t, Handle executable)
{
    const Method *method = reflected_method(handle_get(executable));
    pool_keep(t, method->holder->pool);
    const ClassFile *file = method->holder->file;
    Bytes table = attribute_find(file, method->info->attributes, SYMBOL("MethodParameters"));
    Class *cls = table.data ? loader_load(t, loader_boot(), SYMBOL("java/lang/reflect/Parameter")) : nullptr;
    if (!cls)
        return nullptr;
    HANDLE_SCOPE(t);
    Handle array = handle_new(t, array_new_of(t, cls, table.data[0]));
    for (int i = 0; i < table.data[0] && !exception_pending(t); i++) {
        Object *parameter = new_parameter(t, cls, executable, file, table.data + 1 + 4 * (size_t)i, i);
        array_store_ref(handle_get(array), i, parameter);
    }
    return exception_pending(t) ? nullptr : handle_get(array);
}

JNIEXPORT jobjectArray JNICALL JVM_GetMethodParameters(JNIEnv *env, jobject executable)
{
    ENTER_VM(t, env);
    return jni_local(t, reflect_parameters(t, jni_handle(executable)));
}

MAY_GC THROWS static jbyteArray type_annotations(Thread *t, const Class *holder, const MemberInfo *info)
{
    pool_keep(t, holder->pool);
    return jni_local(t, reflect_attribute(t, holder->file, info->attributes, SYMBOL("RuntimeVisibleTypeAnnotations")));
}

JNIEXPORT jbyteArray JNICALL JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject executable)
{
    ENTER_VM(t, env);
    const Method *method = reflected_method(jni_object(executable));
    return type_annotations(t, method->holder, method->info);
}

JNIEXPORT jbyteArray JNICALL JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject reflected)
{
    ENTER_VM(t, env);
    const Field *field = reflected_field(jni_object(reflected));
    return type_annotations(t, field->holder, field->info);
}
