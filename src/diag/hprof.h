/* hprof.h: the state of one heap dump, in the format "JAVA PROFILE 1.0.2". The world is stopped throughout.
 * An object's id is its address, as in thread dumps; a class's is its mirror's, and a name's its Symbol's. */
#ifndef TENURE_DIAG_HPROF_H
#define TENURE_DIAG_HPROF_H
#include "base/map.h"
#include "diag/hprof_file.h"
#include "object/class.h"

/* The serial number of the stack trace with no frames, which every object is said to come from. */
enum { HPROF_NO_TRACE = 1 };

typedef struct {
    uint32_t offset;
    uint8_t type; /* BasicType */
} HprofField;

/* What the instances of a class are written with. */
typedef struct {
    const Class *cls;
    uint32_t serial;
    uint32_t field_count, value_bytes;
    HprofField fields[]; /* the class's own first, then its superclass's */
} HprofClass;

typedef struct {
    HprofFile file;
    HprofStream stream; /* of the thread that stopped the world */
    Arena arena;
    Map names;   /* the Symbols that have been written */
    Map classes; /* Class to HprofClass */
} Hprof;

/* ---- hprof_classes.c */

/* Writes the name's record, unless the file has it. */
void hprof_add_name(Hprof *dump, const Symbol *name);

/* The records of the top level, which fill `classes`; and later those of the heap. */
void hprof_list_classes(Hprof *dump);
void hprof_write_classes(Hprof *dump);

/* ---- hprof_objects.c */

void hprof_write_objects(Hprof *dump);

/* The start of an Object[] whose elements follow. */
void hprof_begin_object_array(HprofStream *stream, const void *id, const Class *cls, size_t length);

/* A field's value. */
uint64_t hprof_load(const Object *object, HprofField field);

/* HPROF numbers the primitive types as `newarray` does. */
static inline uint8_t hprof_type(BasicType type)
{
    return type == TYPE_REFERENCE ? 2 : type;
}

static inline size_t hprof_value_bytes(BasicType type)
{
    return type == TYPE_REFERENCE ? HPROF_ID_BYTES : (size_t)1 << (type & 3);
}

/* ---- hprof_roots.c */

/* `exhausted` is the thread that is about to throw OutOfMemoryError, or NULL. */
void hprof_list_stacks(Hprof *dump, const Thread *exhausted);
void hprof_write_roots(Hprof *dump, const Thread *exhausted);
#endif
