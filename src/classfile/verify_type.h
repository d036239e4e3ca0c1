/* verify_type.h: the verifier's types and their order (JVMS 4.10.1.2), for the span of one class. */
#ifndef TENURE_CLASSFILE_VERIFY_TYPE_H
#define TENURE_CLASSFILE_VERIFY_TYPE_H
#include "base/map.h"
#include "base/vector.h"
#include "classfile/verifier.h"

/* A class or array type is the address of its name's symbol, which is even. The others are odd, and uninitialized(pc)
 * has its PC above the low byte. A long or a double fills two slots. */
typedef uintptr_t VerifyType;

enum {
    VERIFY_TOP = 1, /* also a void result */
    VERIFY_INT = 3,
    VERIFY_FLOAT = 5,
    VERIFY_LONG = 7,
    VERIFY_DOUBLE = 9,
    VERIFY_SECOND_HALF = 11,
    VERIFY_NULL = 13,
    VERIFY_UNINITIALIZED_THIS = 15,
    VERIFY_UNINITIALIZED = 17,
    /* No value has these types, but an instruction may want them. */
    WANTED_REFERENCE = 19,
    WANTED_ARRAY = 21,
};

typedef struct {
    VerifyType result;
    uint32_t parameter_count, parameter_slots;
    VerifyType parameters[];
} MethodTypes;

typedef struct {
    const ClassFile *file;
    const VerifierHost *host;
    bool has_failed_to_load; /* nothing more is loaded, and every question that needs a class is answered no */
    Arena arena;
    Map classes, method_types, field_types; /* caches, by name or descriptor */
    VECTOR(const Symbol *) acquired;
} TypeSystem;

void type_system_free(TypeSystem *types);

static inline VerifyType type_named(const Symbol *name)
{
    return (VerifyType)name;
}

/* NULL unless a class or array type. */
static inline const Symbol *type_name(VerifyType type)
{
    return type & 1 ? nullptr : (const Symbol *)type;
}

static inline bool type_is_array(VerifyType type)
{
    return type_name(type) && type_name(type)->chars[0] == '[';
}

static inline bool type_is_wide(VerifyType type)
{
    return type == VERIFY_LONG || type == VERIFY_DOUBLE;
}

/* Initialised or not. */
static inline bool type_is_reference(VerifyType type)
{
    return type >= VERIFY_NULL;
}

static inline VerifyType type_uninitialized(uint32_t new_pc)
{
    return (VerifyType)new_pc << 8 | VERIFY_UNINITIALIZED;
}

static inline bool type_is_uninitialized(VerifyType type)
{
    return (type & UINT8_MAX) == VERIFY_UNINITIALIZED;
}

static inline uint32_t type_new_pc(VerifyType type)
{
    return (uint32_t)(type >> 8);
}

/* The type on the stack of a primitive's descriptor letter. */
VerifyType type_of_letter(char letter);
VerifyType type_of_field(TypeSystem *types, const Symbol *descriptor);
const MethodTypes *types_of_method(TypeSystem *types, const Symbol *descriptor);
VerifyType type_component(TypeSystem *types, VerifyType array);
VerifyType type_array_of(TypeSystem *types, const Symbol *component);

/* Loads only what the answer needs: nothing for equal names or for Object, and not `from` if `to` is an interface. */
bool type_is_assignable(TypeSystem *types, VerifyType from, VerifyType to);

/* The protected check of JVMS 4.10.1.8, for a member that is named through `class_name` and used on `receiver`. */
bool type_passes_protected_check(TypeSystem *types, VerifyType receiver, const Symbol *class_name, const Symbol *name,
                                 const Symbol *descriptor);

void type_print(Text *text, VerifyType type);
#endif
