/* class.h: the run-time form of classes, fields and constant pools. All of it lies in its Domain's arena. */
#ifndef TENURE_OBJECT_CLASS_H
#define TENURE_OBJECT_CLASS_H
#include "classfile/class_file.h"
#include "classfile/descriptor.h"
#include "object/object.h"

typedef struct Domain Domain;
typedef struct Loader Loader;
typedef struct Method Method;
typedef struct Package Package;
typedef struct Revision Revision;

typedef struct Field {
    Class *holder;
    const MemberInfo *info; /* name, descriptor, access */
    uint32_t offset;        /* in the instance; a static field lies in the holder's mirror */
    uint8_t type;           /* BasicType */
    bool is_injected;       /* added by the VM, and hidden from Java */
} Field;

typedef struct ConstantPool {
    Class *holder;
    const ClassFile *file;
    MetaAddress *resolved; /* by index, 0 until resolved; NULL until the linker first needs it */
    Revision *revision;    /* NULL unless an agent made this version of the class */
} ConstantPool;

/* What the collector must know to size and scan an object. */
typedef enum {
    SHAPE_INSTANCE,
    SHAPE_PRIMITIVE_ARRAY,
    SHAPE_REFERENCE_ARRAY,
    SHAPE_MIRROR,         /* java.lang.Class: static fields follow the instance fields, references first */
    SHAPE_LOADER,         /* a java.lang.ClassLoader: keeps its Domain alive */
    SHAPE_SOFT_REFERENCE, /* in these four, `ref_runs` includes `referent` and `discovered` */
    SHAPE_WEAK_REFERENCE,
    SHAPE_FINAL_REFERENCE,
    SHAPE_PHANTOM_REFERENCE,
} Shape;

/* Adjacent reference fields. */
typedef struct {
    uint32_t offset, count;
} RefRun;

/* Offsets of unused places of 1, 2 and 4 bytes among the fields, or 0. */
typedef struct {
    uint32_t by_size_log2[3];
} FieldGaps;

/* A hash table of a class's declared fields or methods: positions in the file, plus one. NULL for a short list. */
typedef struct {
    const uint16_t *positions;
    uint32_t mask;
} MemberIndex;

typedef enum { CLASS_LOADED, CLASS_LINKED, CLASS_INITIALIZING, CLASS_INITIALIZED, CLASS_FAILED } ClassState;

enum { DISPLAY_DEPTH = 8 };

struct Class {
    /* For the collector. */
    uint32_t instance_bytes;   /* aligned; 0 for an array */
    uint8_t shape;             /* Shape */
    uint8_t element_size_log2; /* of an array */
    uint16_t ref_run_count;
    const RefRun *ref_runs; /* ascending, inherited fields included */
    Domain *domain;
    uint64_t ref_map; /* the collector's own summary of the above; 0 until it has made one */

    /* For subtype tests. A class or array class with fewer than DISPLAY_DEPTH ancestors stands at `display_index` in
     * the display of each subtype and in its own. Any other (interfaces, arrays of them, deep classes) has
     * display_index DISPLAY_DEPTH, an entry that is always 0, and is in each subtype's `secondary` table and its own:
     * open-addressed from `secondary_hash`, probed linearly, with at least one entry 0. */
    MetaAddress display[DISPLAY_DEPTH + 1];
    uint32_t display_index;
    uint32_t secondary_hash, secondary_mask;
    const MetaAddress *secondary;
    Class *component; /* of an array */

    uint8_t state;      /* ClassState; stored with release */
    uint8_t basic_type; /* TYPE_REFERENCE, unless the class is int.class or its like */
    uint8_t dimensions; /* 0 unless an array */
    bool is_hidden;
    bool has_finalizer; /* instances are registered when Object.<init> is called on them */
    bool is_cloneable;
    uint8_t late_final_stores; /* the compiler's note of whether static final fields change after <clinit> */
    uint16_t access;
    uint16_t modifiers; /* Class.getModifiers keeps its answer here */
    uint16_t field_count, method_count, interface_count;
    uint32_t vtable_length;
    Ref *mirror;           /* a root of the domain */
    const Symbol *name;    /* internal form; a hidden class's ends in "+0x...", which Java sees as "/0x..." */
    Class *super;          /* Object for interfaces and arrays */
    Class **interfaces;    /* direct ones */
    Class *array_class;    /* NULL until made */
    Loader *loader;        /* the defining one; never NULL */
    Package *package;      /* an array has its element's; primitives have java.lang */
    const ClassFile *file; /* NULL for arrays and primitives */
    ConstantPool *pool;
    Field *fields;       /* declared ones in file order, then injected ones */
    Method *methods;     /* declared ones in file order */
    Class *nest_host;    /* NULL until known */
    Thread *initializer; /* while CLASS_INITIALIZING */
    Class *next_in_domain;

    /* The linker's own. */
    bool is_trusted;        /* its bytes are the JDK's */
    bool declares_defaults; /* an interface with an instance method that is not abstract */
    bool inherits_defaults; /* some superinterface declares_defaults */
    bool spans_loaders;     /* some supertype other than Object has another loader */
    uint16_t static_ref_count;
    uint32_t mirror_bytes, secondary_count;
    FieldGaps gaps;
    MemberIndex field_index, method_index;
    const struct InitializationFailure *failure; /* once CLASS_FAILED */

    /* The compiler's own: see jit/subclasses.h. */
    MetaAddress first_subclass, next_sibling, claims;

    /* The interpreter's caches of method selection, zero until it fills them: see interp/dispatch.h. */
    uint64_t interface_cache;
    MetaAddress virtual_cache[]; /* vtable_length entries */
};

static inline bool class_is_array(const Class *cls)
{
    return cls->dimensions != 0;
}

static inline bool class_is_primitive(const Class *cls)
{
    return cls->basic_type != TYPE_REFERENCE;
}

static inline bool class_is_interface(const Class *cls)
{
    return cls->access & ACC_INTERFACE;
}

static inline Object *class_mirror(const Class *cls)
{
    return ref_decode(*cls->mirror);
}

/* Whether a value of class `cls` may be used as a `super` (JVMS 6.5 checkcast). */
static inline bool class_is_subtype(const Class *cls, const Class *super)
{
    if (cls->display[super->display_index] == meta_address(super))
        return true;
    if (super->display_index != DISPLAY_DEPTH)
        return false;
    for (uint32_t probe = super->secondary_hash;; probe++) {
        MetaAddress entry = cls->secondary[probe & cls->secondary_mask];
        if (entry == meta_address(super))
            return true;
        if (!entry)
            return false;
    }
}

static inline size_t array_size_bytes(const Class *array_class, int32_t length)
{
    return align_up(ARRAY_BASE_OFFSET + ((size_t)length << array_class->element_size_log2), OBJECT_ALIGNMENT);
}

static inline bool field_is_static(const Field *field)
{
    return field->info->access & ACC_STATIC;
}

static inline bool class_is_record(const Class *cls)
{
    return cls->file && cls->file->is_record;
}

/* Whether not even reflection may set the field. */
static inline bool field_is_trusted_final(const Field *field)
{
    return field->info->access & ACC_FINAL &&
           (field_is_static(field) || field->holder->is_hidden || class_is_record(field->holder));
}

/* Members that `cls` itself declares, or NULL. */
Field *class_declared_field(const Class *cls, const Symbol *name, const Symbol *descriptor);
Method *class_declared_method(const Class *cls, const Symbol *name, const Symbol *descriptor);

/* Makes those two work, once the class has its file, fields and methods. */
void class_index_members(Class *cls, Arena *arena);

/* The innermost component of an array class; any other class itself. */
const Class *class_element(const Class *cls);

/* Appends the name as Class.getName gives it. */
void class_print_name(Text *text, const Class *cls);
#endif
