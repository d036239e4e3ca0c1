/* hprof_classes.c: HPROF has no place for the fields of a java.lang.Class, nor for what resolved constants hold, and
 * without them a leak would seem to have no owner. So they become static fields with names in angle brackets; and the
 * roots of a domain become an array, whose id is the Domain's address, that each of its classes points to. */
#include "base/vector.h"
#include "diag/hprof.h"
#include "linker/loader.h"
#include "object/known.h"
#include "object/revision.h"

enum { TAG_NAME = 0x01, TAG_LOAD_CLASS = 0x02, TAG_ROOT_STICKY_CLASS = 0x05, TAG_CLASS_DUMP = 0x20 };

#define DOMAIN_ROOTS_NAME SYMBOL("<resolved_references>")

#define DECLARED_CLASSES_FOR_EACH(cls, domain)                                     \
    for (const Class *cls = (domain)->classes; cls; (cls) = (cls)->next_in_domain) \
        if (!class_is_primitive(cls))

#define FIELDS_FOR_EACH(field, cls) \
    for (const Field *field = (cls)->fields; field && field != (cls)->fields + (cls)->field_count; field++)

void hprof_add_name(Hprof *dump, const Symbol *name)
{
    if (map_get(&dump->names, name))
        return;
    map_put(&dump->names, name, dump);
    hprof_begin_record(&dump->stream, TAG_NAME, HPROF_ID_BYTES + name->length);
    hprof_put_id(&dump->stream, name);
    hprof_put_elements(&dump->stream, name->chars, name->length, 1);
}

static bool is_instance_field(const Field *field)
{
    return !field->is_injected && !field_is_static(field);
}

static HprofClass *describe_instances(Hprof *dump, const Class *cls)
{
    size_t capacity = 0;
    for (const Class *holder = cls; holder; holder = holder->super)
        capacity += holder->field_count;
    HprofClass *described = arena_alloc(&dump->arena, sizeof(HprofClass) + capacity * sizeof(HprofField));
    described->cls = cls;
    described->serial = dump->classes.count + 1;
    for (const Class *holder = cls; holder; holder = holder->super) {
        FIELDS_FOR_EACH (field, holder) {
            if (!is_instance_field(field))
                continue;
            described->fields[described->field_count++] = (HprofField){field->offset, field->type};
            described->value_bytes += hprof_value_bytes(field->type);
        }
    }
    return described;
}

typedef struct {
    const Symbol *name;
    uint8_t type;
    uint64_t value;
} StaticValue;

typedef VECTOR(StaticValue) StaticValues;

/* The reference fields of java.lang.Class that a CLASS DUMP has no place for, with their names in brackets. */
static StaticValues list_mirror_fields(void)
{
    StaticValues fields = {};
    FIELDS_FOR_EACH (field, known.Class) {
        if (field->type != TYPE_REFERENCE || !is_instance_field(field) || field->offset == offset_of.Class_classLoader)
            continue;
        TEXT(name);
        text_printf(&name, "<%s>", field->info->name->chars);
        VECTOR_PUSH(&fields, (StaticValue){symbol_intern(name.chars), TYPE_REFERENCE, field->offset});
    }
    return fields;
}

static void list_class(Hprof *dump, const Class *cls)
{
    HprofClass *described = describe_instances(dump, cls);
    map_put(&dump->classes, cls, described);
    hprof_add_name(dump, cls->name);
    FIELDS_FOR_EACH (field, cls) {
        if (!field->is_injected)
            hprof_add_name(dump, field->info->name);
    }
    HprofStream *stream = &dump->stream;
    hprof_begin_record(stream, TAG_LOAD_CLASS, 2 * (4 + HPROF_ID_BYTES));
    hprof_put(stream, described->serial, 4);
    hprof_put_id(stream, class_mirror(cls));
    hprof_put(stream, HPROF_NO_TRACE, 4);
    hprof_put_id(stream, cls->name);
}

void hprof_list_classes(Hprof *dump)
{
    StaticValues mirror_fields = list_mirror_fields();
    VECTOR_FOR_EACH (field, &mirror_fields)
        hprof_add_name(dump, field->name);
    VECTOR_FREE(&mirror_fields);
    hprof_add_name(dump, DOMAIN_ROOTS_NAME);
    for (const Domain *domain = domain_list(); domain; domain = domain->next) {
        DECLARED_CLASSES_FOR_EACH (cls, domain)
            list_class(dump, cls);
    }
}

static void list_statics(const Class *cls, const StaticValues *mirror_fields, StaticValues *statics)
{
    const Object *mirror = class_mirror(cls);
    FIELDS_FOR_EACH (field, cls) {
        if (!field->is_injected && field_is_static(field))
            VECTOR_PUSH(statics, (StaticValue){field->info->name, field->type,
                                               hprof_load(mirror, (HprofField){field->offset, field->type})});
    }
    VECTOR_FOR_EACH (field, mirror_fields) {
        const Object *value = object_load_ref(mirror, field->value);
        if (value)
            VECTOR_PUSH(statics, (StaticValue){field->name, TYPE_REFERENCE, (uintptr_t)value});
    }
    VECTOR_PUSH(statics, (StaticValue){DOMAIN_ROOTS_NAME, TYPE_REFERENCE, (uintptr_t)cls->domain});
    LATER_VERSIONS_FOR_EACH (version, cls)
        VECTOR_PUSH(statics, (StaticValue){DOMAIN_ROOTS_NAME, TYPE_REFERENCE, (uintptr_t)pool_domain(version)});
    statics->count = MIN(statics->count, UINT16_MAX);
}

static void write_class(Hprof *dump, const Class *cls, const StaticValues *statics)
{
    const Object *mirror = class_mirror(cls);
    const void *ids[] = {cls->super ? class_mirror(cls->super) : nullptr,
                         loader_object(cls->loader),
                         object_load_ref(mirror, offset_of.Class_signers),
                         object_load_ref(mirror, offset_of.Class_protection_domain),
                         nullptr, /* two are reserved */
                         nullptr};
    size_t field_count = 0, size_bytes = 1 + HPROF_ID_BYTES + 4 + sizeof ids + 4 + 3 * 2;
    FIELDS_FOR_EACH (field, cls)
        field_count += is_instance_field(field);
    VECTOR_FOR_EACH (value, statics)
        size_bytes += hprof_value_bytes(value->type);

    HprofStream *stream = &dump->stream;
    hprof_begin_item(stream, size_bytes + (statics->count + field_count) * (HPROF_ID_BYTES + 1));
    hprof_put(stream, TAG_CLASS_DUMP, 1);
    hprof_put_id(stream, mirror);
    hprof_put(stream, HPROF_NO_TRACE, 4);
    hprof_put_elements(stream, ids, COUNT_OF(ids), HPROF_ID_BYTES);
    hprof_put(stream, ((const HprofClass *)map_get(&dump->classes, cls))->value_bytes, 4);
    hprof_put(stream, 0, 2); /* constants */
    hprof_put(stream, statics->count, 2);
    VECTOR_FOR_EACH (value, statics) {
        hprof_put_id(stream, value->name);
        hprof_put(stream, hprof_type(value->type), 1);
        hprof_put(stream, value->value, hprof_value_bytes(value->type));
    }
    hprof_put(stream, field_count, 2);
    FIELDS_FOR_EACH (field, cls) {
        if (is_instance_field(field)) {
            hprof_put_id(stream, field->info->name);
            hprof_put(stream, hprof_type(field->type), 1);
        }
    }
    hprof_end_item(stream);
}

typedef struct {
    RefVisitor visitor;
    VECTOR(const Object *) objects;
} RootList;

static void add_root(RefVisitor *visitor, Ref *place)
{
    if (*place)
        VECTOR_PUSH(&((RootList *)visitor)->objects, ref_decode(*place));
}

static void write_domain_roots(HprofStream *stream, Domain *domain)
{
    RootList roots = {.visitor = {add_root}};
    domain_visit_roots(domain, &roots.visitor);
    hprof_begin_object_array(stream, domain, known.array_of[TYPE_REFERENCE], roots.objects.count);
    VECTOR_FOR_EACH (object, &roots.objects)
        hprof_put_id(stream, *object);
    hprof_end_item(stream);
    VECTOR_FREE(&roots.objects);
}

void hprof_write_classes(Hprof *dump)
{
    StaticValues mirror_fields = list_mirror_fields(), statics = {};
    for (Domain *domain = domain_list(); domain; domain = domain->next) {
        DECLARED_CLASSES_FOR_EACH (cls, domain) {
            statics.count = 0;
            list_statics(cls, &mirror_fields, &statics);
            write_class(dump, cls, &statics);
        }
    }
    for (Domain *domain = domain_list(); domain; domain = domain->next) {
        write_domain_roots(&dump->stream, domain);
        if (!domain->is_permanent)
            continue;
        DECLARED_CLASSES_FOR_EACH (cls, domain) {
            hprof_begin_item(&dump->stream, 1 + HPROF_ID_BYTES);
            hprof_put(&dump->stream, TAG_ROOT_STICKY_CLASS, 1);
            hprof_put_id(&dump->stream, class_mirror(cls));
        }
    }
    VECTOR_FREE(&statics);
    VECTOR_FREE(&mirror_fields);
}
