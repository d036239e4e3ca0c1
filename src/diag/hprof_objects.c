/* hprof_objects.c: the instances and arrays of a heap dump, which the collector's workers write. */
#include "base/memory.h"
#include "diag/hprof.h"
#include "gc/census.h"
#include "object/known.h"

enum { TAG_INSTANCE = 0x21, TAG_OBJECT_ARRAY = 0x22, TAG_PRIMITIVE_ARRAY = 0x23 };
enum { OBJECT_HEADER_BYTES = 1 + HPROF_ID_BYTES + 4, ARRAY_HEADER_BYTES = OBJECT_HEADER_BYTES + 4 };

/* A record's length has 32 bits, so a longer array loses its end. */
#define MAX_ELEMENT_BYTES ((size_t)UINT32_MAX - ARRAY_HEADER_BYTES - HPROF_ID_BYTES)

/* Workers' streams lie a cache line apart. */
typedef struct {
    HprofStream stream;
    char padding[64];
} WorkerStream;

typedef struct {
    const Hprof *dump;
    WorkerStream workers[CENSUS_MAX_WORKERS];
} Writers;

static ALWAYS_INLINE uint64_t load_value(const Object *object, HprofField field)
{
    if (field.type == TYPE_REFERENCE)
        return (uintptr_t)object_load_ref(object, field.offset);
    switch (hprof_value_bytes(field.type)) {
    case 1:
        return OBJECT_FIELD(object, const uint8_t, field.offset);
    case 2:
        return OBJECT_FIELD(object, const uint16_t, field.offset);
    case 4:
        return OBJECT_FIELD(object, const uint32_t, field.offset);
    default:
        return OBJECT_FIELD(object, const uint64_t, field.offset);
    }
}

uint64_t hprof_load(const Object *object, HprofField field)
{
    return load_value(object, field);
}

/* Any item has room for its header in the block that it begins in. */
static ALWAYS_INLINE uint8_t *begin_object(HprofStream *stream, uint8_t tag, const void *id, size_t size_bytes)
{
    hprof_begin_item(stream, size_bytes);
    return hprof_store(hprof_store(hprof_store(stream->top, tag, 1), (uintptr_t)id, HPROF_ID_BYTES), HPROF_NO_TRACE, 4);
}

static void write_instance(HprofStream *stream, const Object *object, const HprofClass *described)
{
    uint8_t *at =
        begin_object(stream, TAG_INSTANCE, object, OBJECT_HEADER_BYTES + HPROF_ID_BYTES + 4 + described->value_bytes);
    at = hprof_store(at, (uintptr_t)class_mirror(described->cls), HPROF_ID_BYTES);
    at = hprof_store(at, described->value_bytes, 4);
    const HprofField *field = described->fields, *end = field + described->field_count;
    for (; field != end && !stream->is_in_long_segment; field++)
        at = hprof_store(at, load_value(object, *field), hprof_value_bytes(field->type));
    stream->top = at;
    if (field == end)
        return;
    for (; field != end; field++)
        hprof_put(stream, hprof_load(object, *field), hprof_value_bytes(field->type));
    hprof_end_item(stream);
}

void hprof_begin_object_array(HprofStream *stream, const void *id, const Class *cls, size_t length)
{
    uint8_t *at = begin_object(stream, TAG_OBJECT_ARRAY, id, ARRAY_HEADER_BYTES + (1 + length) * HPROF_ID_BYTES);
    stream->top = hprof_store(hprof_store(at, length, 4), (uintptr_t)class_mirror(cls), HPROF_ID_BYTES);
}

static void write_array(HprofStream *stream, const Object *array, const Class *cls)
{
    BasicType type = cls->component->basic_type;
    size_t element_bytes = hprof_value_bytes(type), length = (size_t)array_length(array);
    if (UNLIKELY(length * element_bytes > MAX_ELEMENT_BYTES))
        length = MAX_ELEMENT_BYTES / element_bytes;
    if (type == TYPE_REFERENCE) {
        hprof_begin_object_array(stream, array, cls, length);
        for (size_t i = 0; i < length; i++)
            hprof_put_id(stream, array_load_ref(array, (int32_t)i));
    } else {
        uint8_t *at = begin_object(stream, TAG_PRIMITIVE_ARRAY, array, ARRAY_HEADER_BYTES + 1 + length * element_bytes);
        stream->top = hprof_store(hprof_store(at, length, 4), type, 1);
        hprof_put_elements(stream, ARRAY_ELEMENTS(array, char), length, element_bytes);
    }
    hprof_end_item(stream);
}

static void write_objects(void *context, uint32_t worker, Object *const *objects, size_t count)
{
    Writers *writers = context;
    const Map *classes = &writers->dump->classes;
    HprofStream *stream = &writers->workers[worker].stream;
    const HprofClass *described = nullptr;
    for (Object *const *at = objects; at != objects + count; at++) {
        const Class *cls = object_class(*at);
        if (class_is_array(cls)) {
            write_array(stream, *at, cls);
            continue;
        }
        if (cls->shape == SHAPE_MIRROR && mirror_class(*at) && map_get(classes, mirror_class(*at)))
            continue; /* it has its CLASS DUMP */
        if (!described || described->cls != cls)
            described = map_get(classes, cls);
        write_instance(stream, *at, described);
    }
}

void hprof_write_objects(Hprof *dump)
{
    AUTO_FREE Writers *writers = mem_alloc_zeroed(1, sizeof(Writers));
    writers->dump = dump;
    for (int i = 0; i < CENSUS_MAX_WORKERS; i++)
        writers->workers[i].stream.file = &dump->file;
    hprof_close(&dump->stream);
    census_in_parallel(write_objects, writers);
    for (int i = 0; i < CENSUS_MAX_WORKERS; i++)
        hprof_close(&writers->workers[i].stream);
}
