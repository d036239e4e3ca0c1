/* attribute.h: the attributes that the VM recognises, and where and since when (JVMS 4.7). Others are skipped. */
#ifndef TENURE_CLASSFILE_ATTRIBUTE_H
#define TENURE_CLASSFILE_ATTRIBUTE_H
#include "classfile/class_file.h"

/* The structure that holds an attribute. */
typedef enum {
    IN_CLASS = 1 << 0,
    IN_FIELD = 1 << 1,
    IN_METHOD = 1 << 2,
    IN_CODE = 1 << 3,
    IN_COMPONENT = 1 << 4,
    IN_CLASS_OR_MEMBER = IN_CLASS | IN_FIELD | IN_METHOD,
    IN_DECLARATION = IN_CLASS_OR_MEMBER | IN_COMPONENT,
} AttributePlace;

/*  name    first version    places    whether it may repeat; the commonest come first */
#define ATTRIBUTES(X)                                             \
    X(Code, 45, IN_METHOD, false)                                 \
    X(LineNumberTable, 45, IN_CODE, true)                         \
    X(LocalVariableTable, 45, IN_CODE, true)                      \
    X(StackMapTable, 50, IN_CODE, false)                          \
    X(Signature, 49, IN_DECLARATION, false)                       \
    X(LocalVariableTypeTable, 49, IN_CODE, true)                  \
    X(RuntimeVisibleAnnotations, 49, IN_DECLARATION, false)       \
    X(Exceptions, 45, IN_METHOD, false)                           \
    X(ConstantValue, 45, IN_FIELD, false)                         \
    X(SourceFile, 45, IN_CLASS, false)                            \
    X(InnerClasses, 45, IN_CLASS, false)                          \
    X(NestHost, 55, IN_CLASS, false)                              \
    X(NestMembers, 55, IN_CLASS, false)                           \
    X(BootstrapMethods, 51, IN_CLASS, false)                      \
    X(EnclosingMethod, 49, IN_CLASS, false)                       \
    X(MethodParameters, 45, IN_METHOD, false)                     \
    X(Deprecated, 45, IN_CLASS_OR_MEMBER, true)                   \
    X(Synthetic, 45, IN_CLASS_OR_MEMBER, true)                    \
    X(RuntimeInvisibleAnnotations, 49, IN_DECLARATION, false)     \
    X(RuntimeVisibleParameterAnnotations, 49, IN_METHOD, false)   \
    X(RuntimeInvisibleParameterAnnotations, 49, IN_METHOD, false) \
    X(RuntimeVisibleTypeAnnotations, 49, IN_DECLARATION, false)   \
    X(RuntimeInvisibleTypeAnnotations, 49, IN_DECLARATION, false) \
    X(AnnotationDefault, 49, IN_METHOD, false)                    \
    X(SourceDebugExtension, 45, IN_CLASS, false)                  \
    X(Record, 60, IN_CLASS, false)                                \
    X(PermittedSubclasses, 61, IN_CLASS, false)

#define AS_ATTRIBUTE_KIND(name, version, places, may_repeat) ATTRIBUTE_##name,
typedef enum { ATTRIBUTES(AS_ATTRIBUTE_KIND) ATTRIBUTE_UNKNOWN } AttributeKind;
static_assert(ATTRIBUTE_UNKNOWN < 32, "a set of kinds is one word");

typedef struct {
    const char *name;
    uint8_t first_version, places;
    bool may_repeat;
} AttributeRule;

extern const AttributeRule attribute_rules[ATTRIBUTE_UNKNOWN];

/* ATTRIBUTE_UNKNOWN too if the attribute is newer than the file. */
AttributeKind attribute_kind(const ClassFile *file, const Symbol *name);

/* Walks the rows of each LineNumberTable or LocalVariable(Type)Table of a method, in file order. */
typedef struct {
    const ClassFile *file;
    const Symbol *name;
    const uint8_t *next_attribute, *attributes_end, *row, *rows_end;
    uint32_t row_bytes;
} DebugRows;

enum { LINE_ROW_BYTES = 4, VARIABLE_ROW_BYTES = 10 };

DebugRows debug_rows(const ClassFile *file, const Bytecode *bytecode, AttributeKind kind);

/* NULL after the last row. */
const uint8_t *debug_rows_next(DebugRows *rows);

typedef struct {
    uint16_t start_pc, length, name, descriptor, index;
} LocalVariable;

static inline LocalVariable local_variable_of(const uint8_t *row)
{
    return (LocalVariable){read_u16(row), read_u16(row + 2), read_u16(row + 4), read_u16(row + 6), read_u16(row + 8)};
}

/* The VM_* marks among the contents of a RuntimeVisibleAnnotations attribute, which may be malformed. */
uint16_t annotations_for_vm(const ClassFile *file, Bytes annotations);
#endif
