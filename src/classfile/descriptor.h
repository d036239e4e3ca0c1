/* descriptor.h: reads descriptors that are known to be well formed (JVMS 4.3). */
#ifndef TENURE_CLASSFILE_DESCRIPTOR_H
#define TENURE_CLASSFILE_DESCRIPTOR_H
#include "base/text.h"

/* Primitive types have the numbers that newarray gives them. */
typedef enum {
    TYPE_BOOLEAN = 4,
    TYPE_CHAR,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_BYTE,
    TYPE_SHORT,
    TYPE_INT,
    TYPE_LONG,
    TYPE_REFERENCE,
    TYPE_VOID,
    TYPE_COUNT
} BasicType;

typedef struct {
    const char *name; /* as in "int" */
    char letter;
    uint8_t slots, size_log2; /* in a frame; in the heap */
} BasicTypeInfo;

extern const BasicTypeInfo basic_type_info[TYPE_COUNT];

/* The type of the field descriptor, or the V, that starts at `descriptor`; and where it ends. */
BasicType descriptor_type(const char *descriptor);
const char *descriptor_skip(const char *descriptor);

/* Parts of a method descriptor. The slots leave out the receiver.
 * To visit the parameters: for (p = descriptor + 1; *p != ')'; p = descriptor_skip(p)). */
const char *descriptor_result(const char *descriptor);
uint32_t descriptor_parameter_slots(const char *descriptor);
uint32_t descriptor_parameter_count(const char *descriptor);

/* Append "java.lang.String[]" for a field descriptor; "int, java.lang.String" for a method's; a name with dots. */
void descriptor_print_type(Text *text, const char *descriptor);
void descriptor_print_parameters(Text *text, const char *descriptor);
void descriptor_print_class_name(Text *text, const char *internal_name);
#endif
