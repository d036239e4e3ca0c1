/* known_binding.c: see known_binding.h. */
#include "linker/known_binding.h"
#include "base/atomics.h"
#include "base/map.h"
#include "object/known.h"

typedef struct {
    const char *name;
    Class **place;
    enum { LAZY, EAGER, OPTIONAL } when;
} ClassRow;

typedef struct {
    Class **holder;
    const char *name, *descriptor;
    uint32_t *offset;
    enum { DECLARED, INJECTED } origin;
} FieldRow;

#define AS_CLASS_ROW(name, internal_name, when) {internal_name, &known.name, when},
#define AS_FIELD_ROW(holder, name, descriptor, origin) \
    {&known.holder, #name, descriptor, &offset_of.holder##_##name, origin},

static const ClassRow class_rows[] = {KNOWN_CLASSES(AS_CLASS_ROW)};
static const FieldRow field_rows[] = {KNOWN_FIELDS(AS_FIELD_ROW)};

/* Constant once started. */
static Map rows_by_name;
static InjectedFields injected_by_row[COUNT_OF(class_rows)];
static MemberInfo injected_fields[COUNT_OF(field_rows)];

void known_binding_start(void)
{
    MemberInfo *next = injected_fields;
    for (size_t row = 0; row < COUNT_OF(class_rows); row++) {
        map_put(&rows_by_name, symbol_intern(class_rows[row].name), (void *)&class_rows[row]);
        const MemberInfo *first = next;
        for (const FieldRow *field = field_rows; field < field_rows + COUNT_OF(field_rows); field++) {
            if (field->origin == INJECTED && field->holder == class_rows[row].place)
                *next++ = (MemberInfo){.name = symbol_intern(field->name),
                                       .descriptor = symbol_intern(field->descriptor),
                                       .access = ACC_PRIVATE | ACC_SYNTHETIC};
        }
        injected_by_row[row] = (InjectedFields){first, (uint32_t)(next - first)};
    }
}

const Symbol *known_eager_class(uint32_t number)
{
    for (size_t row = 0; row < COUNT_OF(class_rows); row++) {
        if (class_rows[row].when == EAGER && !number--)
            return symbol_intern(class_rows[row].name);
    }
    return nullptr;
}

InjectedFields known_injected_fields(const Symbol *class_name)
{
    const ClassRow *row = map_get(&rows_by_name, class_name);
    return row ? injected_by_row[row - class_rows] : (InjectedFields){};
}

void known_bind(Class *cls)
{
    const ClassRow *row = map_get(&rows_by_name, cls->name);
    if (!row)
        return;
    const Field *next_injected = cls->fields + cls->file->field_count;
    for (const FieldRow *wanted = field_rows; wanted < field_rows + COUNT_OF(field_rows); wanted++) {
        if (wanted->holder != row->place)
            continue;
        const Field *field = wanted->origin == INJECTED ? next_injected++
                                                        : class_declared_field(cls, symbol_intern(wanted->name),
                                                                               symbol_intern(wanted->descriptor));
        if (!field && row->when == OPTIONAL)
            return;
        if (!field)
            fail_startup("This class library does not suit Tenure: %s has no field %s of type %s.", row->name,
                         wanted->name, wanted->descriptor);
        *wanted->offset = field->offset;
    }
    atomic_store_pointer(row->place, cls);
}
