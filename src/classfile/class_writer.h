/* class_writer.h: writes small class files, a method at a time. Names and descriptors are in modified UTF-8.
 * Equal constants are not shared. */
#ifndef TENURE_CLASSFILE_CLASS_WRITER_H
#define TENURE_CLASSFILE_CLASS_WRITER_H
#include "classfile/bytecodes.h"
#include "classfile/descriptor.h"

typedef struct {
    Text bytes;
    uint32_t count;
} WrittenList;

typedef struct {
    WrittenList constants, fields, methods;
    Text code; /* of the open method, as are the next two */
    WrittenList frames;
    size_t after_last_frame;
    bool is_too_large;
    Text file;
} ClassWriter;

void class_writer_free(ClassWriter *w);

/* Declares an empty writer that is freed when its scope closes. */
#define CLASS_WRITER(name) ClassWriter name __attribute__((cleanup(class_writer_free))) = {}

/* Instructions. A slot is below 256. */
void write_op(ClassWriter *w, Opcode opcode);
void write_load(ClassWriter *w, BasicType type, uint32_t slot);
void write_store(ClassWriter *w, BasicType type, uint32_t slot);
void write_return(ClassWriter *w, BasicType type);
void write_short(ClassWriter *w, int16_t value);
void write_long(ClassWriter *w, int64_t value);
void write_string(ClassWriter *w, const char *chars);

/* new, anewarray, checkcast, instanceof, or ldc_w of a class. */
void write_class_op(ClassWriter *w, Opcode opcode, const char *class_name);

/* A field access, or a call of a class's method. The descriptor is a format. */
PRINTF_LIKE(5)
void write_member_op(ClassWriter *w, Opcode opcode, const char *class_name, const char *name, const char *descriptor,
                     ...);

/* invokeinterface, or invokestatic of an interface's method. */
void write_interface_call(ClassWriter *w, Opcode opcode, const char *class_name, const char *name,
                          const char *descriptor);

/* Returns `result` unless the conditional branch is taken. That leaves the stack empty, and no local has changed. */
void write_return_unless(ClassWriter *w, Opcode branch, bool result);

enum { SPARE_LOCALS = 3 };

/* Makes a method of the instructions since the last one. It has SPARE_LOCALS after its arguments. */
void class_writer_end_method(ClassWriter *w, uint16_t access, const char *name, const char *descriptor,
                             uint32_t max_stack);
void class_writer_add_field(ClassWriter *w, uint16_t access, const char *name, const char *descriptor);

/* The file of a final, synthetic subclass of Object. It lies in the writer, and has no data if it is too large.
 * `interfaces` ends in NULL. */
Bytes class_writer_finish(ClassWriter *w, const char *name, const char *const *interfaces);
#endif
