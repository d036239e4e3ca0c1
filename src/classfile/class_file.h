/* class_file.h: bytes in, a format-checked class file out (JVMS 4). Immutable once parsed. */
#ifndef TENURE_CLASSFILE_CLASS_FILE_H
#define TENURE_CLASSFILE_CLASS_FILE_H
#include "base/arena.h"
#include "base/symbol.h"
#include "base/text.h"

/* The versions at which the format's rules change. */
enum {
    VERSION_OLDEST = 45,
    VERSION_1_4 = 48,
    VERSION_5 = 49,
    VERSION_6 = 50,
    VERSION_7 = 51,
    VERSION_8 = 52,
    VERSION_9 = 53,
    VERSION_11 = 55,
    VERSION_12 = 56,
    VERSION_17 = 61,
    VERSION_NEWEST = VERSION_17,
};

enum {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SUPER = 0x0020,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_VOLATILE = 0x0040,
    ACC_BRIDGE = 0x0040,
    ACC_TRANSIENT = 0x0080,
    ACC_VARARGS = 0x0080,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT = 0x0800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

/* The flags that JVMS 4.5 and 4.6 define. */
enum {
    MEMBER_FLAGS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC,
    FIELD_FLAGS = MEMBER_FLAGS | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM,
    METHOD_FLAGS = MEMBER_FLAGS | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT,
};

/* The JDK's annotations that speak to the VM. Only privileged classes have any. */
enum {
    VM_CALLER_SENSITIVE = 1 << 0,
    VM_HIDDEN = 1 << 1,
    VM_STABLE = 1 << 2,
    VM_FORCE_INLINE = 1 << 3,
    VM_DONT_INLINE = 1 << 4,
    VM_CONTENDED = 1 << 5,
    VM_RESERVED_STACK_ACCESS = 1 << 6,
    VM_COMPILED_LAMBDA_FORM = 1 << 7,
    VM_SCOPED = 1 << 8,
};

typedef enum {
    CONSTANT_NONE = 0,
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT,
    CONSTANT_LONG,
    CONSTANT_DOUBLE,
    CONSTANT_CLASS,
    CONSTANT_STRING,
    CONSTANT_FIELDREF,
    CONSTANT_METHODREF,
    CONSTANT_INTERFACE_METHODREF,
    CONSTANT_NAME_AND_TYPE,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE,
    CONSTANT_DYNAMIC,
    CONSTANT_INVOKE_DYNAMIC,
    CONSTANT_MODULE,
    CONSTANT_PACKAGE,
} ConstantTag;

/* JVMS 5.4.3.5. */
typedef enum {
    REF_GET_FIELD = 1,
    REF_GET_STATIC,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_SPECIAL,
    REF_NEW_INVOKE_SPECIAL,
    REF_INVOKE_INTERFACE,
} ReferenceKind;

typedef union {
    MetaAddress symbol; /* of a Utf8 entry */
    uint32_t bits;      /* of a number; a long or a double has its high half in the next entry */
    struct {
        uint16_t first, second; /* the entry's items, in the order of JVMS 4.4 */
    };
} Constant;

/* Part of the class file. `data` is NULL when the attribute is absent. Packed, as every method has two. */
typedef struct __attribute__((packed, aligned(4))) {
    const uint8_t *data;
    uint32_t length;
} Bytes;

typedef struct {
    uint16_t start_pc, end_pc, handler_pc, catch_type;
} ExceptionHandler;

typedef struct {
    const uint8_t *code;
    uint32_t length;
    Bytes attributes;         /* from attributes_count on; debug tables are read from here on demand */
    const uint8_t *stack_map; /* from its attribute_length on, or NULL */
    const ExceptionHandler *handlers;
    uint16_t max_stack, max_locals, handler_count;
} Bytecode;

/* A field, a method or a record component. Rarely read attributes stay in the bytes: see attribute_find. */
typedef struct {
    const Symbol *name, *descriptor;
    union {
        uint16_t constant_value;  /* a static field's pool index; 0 if it has none, and for other fields */
        const Bytecode *bytecode; /* a method's Code attribute, or NULL */
    };
    const uint8_t *attributes; /* from attributes_count on; NULL if nothing more is to be found there */
    uint16_t access, vm_annotations;
    /* Of a method, so that loading a class from the snapshot reads no symbol. The slots include the receiver. */
    uint16_t argument_slots;
    uint8_t result_type; /* BasicType */
} MemberInfo;

typedef struct {
    uint16_t inner_class, outer_class, name, access;
} InnerClass;

typedef struct {
    uint16_t method_handle, argument_count;
    const uint16_t *arguments;
} BootstrapMethod;

typedef struct {
    const uint16_t *items; /* NULL when the attribute is absent */
    uint16_t count;
} IndexList;

typedef struct ClassFile {
    Bytes rest;          /* all that follows the constant pool */
    uint32_t size_bytes; /* of the whole file */
    uint16_t major_version, minor_version, access, vm_annotations;
    uint16_t constant_count, this_class, super_class, nest_host, enclosing_class, enclosing_method;
    uint16_t field_count, method_count, inner_class_count, bootstrap_method_count, record_component_count;
    bool is_record;      /* final, extends java.lang.Record, and has the attribute */
    const uint8_t *tags; /* ConstantTag by index */
    const Constant *constants;
    const Symbol *name, *source_file;
    IndexList interfaces, nest_members, permitted_subclasses;
    const MemberInfo *fields, *methods, *record_components;
    const InnerClass *inner_classes;
    const BootstrapMethod *bootstrap_methods;
    const uint8_t *attributes; /* as a member's */
} ClassFile;

typedef struct {
    bool is_trusted;    /* from the JDK: the costly checks of names and descriptors are skipped */
    bool is_privileged; /* VM annotations are honoured */
    bool allows_preview;
    bool copies_rest;          /* into the arena, so that the bytes need not outlive the result */
    const char *expected_name; /* for messages; may be NULL */
} ParseOptions;

#define CLASS_FORMAT_ERROR "java/lang/ClassFormatError"
#define VERIFY_ERROR "java/lang/VerifyError"

/* Why a class was refused. It starts as all zeros, and the caller frees the message. */
typedef struct {
    const char *error_class; /* as in "java/lang/ClassFormatError" */
    Text message;
    bool is_unreadable; /* a StackMapTable cannot be decoded, as opposed to not fitting its method */
} ClassError;

/* The result lies in `arena` and points into `bytes`, unless it `copies_rest`. NULL fills in `error`. */
const ClassFile *class_file_parse(Arena *arena, Bytes bytes, ParseOptions options, ClassError *error);

/* The bytes that the file was parsed from, made anew in `arena`. */
Bytes class_file_bytes(Arena *arena, const ClassFile *file);

/* Releases the file's symbols. */
void class_file_release(const ClassFile *file);

/* The contents of the named attribute of attribute.h in a checked `attributes` table. */
Bytes attribute_find(const ClassFile *file, const uint8_t *attributes, const Symbol *name);

/* The source line of a PC, or -1; and the name of a local variable at a PC, or NULL. */
int bytecode_line_number(const ClassFile *file, const Bytecode *bytecode, uint32_t pc);
const Symbol *bytecode_local_name(const ClassFile *file, const Bytecode *bytecode, uint32_t pc, uint32_t local);

/* For any index, in range or not. */
static inline bool constant_is(const ClassFile *file, uint32_t index, ConstantTag tag)
{
    return index < file->constant_count && file->tags[index] == tag;
}

static inline const Symbol *constant_utf8(const ClassFile *file, uint32_t index)
{
    return meta_pointer(file->constants[index].symbol);
}

static inline bool constant_tag_is_wide(ConstantTag tag)
{
    return tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE;
}

/* The bits of a number; an int or a float is zero-extended. */
static inline uint64_t constant_number(const ClassFile *file, uint32_t index)
{
    uint64_t high = constant_tag_is_wide(file->tags[index]) ? file->constants[index + 1].bits : 0;
    return high << 32 | file->constants[index].bits;
}

/* The text of a Class, String or MethodType entry. */
static inline const Symbol *constant_text(const ClassFile *file, uint32_t index)
{
    return constant_utf8(file, file->constants[index].first);
}

/* The name and the descriptor of a field, method, dynamic constant or call site entry. */
static inline const Symbol *constant_member_name(const ClassFile *file, uint32_t index)
{
    return constant_text(file, file->constants[index].second);
}

static inline const Symbol *constant_member_descriptor(const ClassFile *file, uint32_t index)
{
    return constant_utf8(file, file->constants[file->constants[index].second].second);
}

static inline uint16_t read_u16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t read_u32(const uint8_t *bytes)
{
    return (uint32_t)read_u16(bytes) << 16 | read_u16(bytes + 2);
}
#endif
