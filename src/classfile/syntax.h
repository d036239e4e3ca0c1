/* syntax.h: whether text is a legal string, name or descriptor (JVMS 4.2, 4.3, 4.4.7). */
#ifndef TENURE_CLASSFILE_SYNTAX_H
#define TENURE_CLASSFILE_SYNTAX_H
#include "base/defs.h"

enum { MAX_ARRAY_DIMENSIONS = 255, MAX_ARGUMENT_SLOTS = 255 };

bool syntax_is_utf8(const uint8_t *bytes, size_t length, bool allows_overlong);

/* In internal form, or an array's descriptor. */
bool syntax_is_class_name(const char *name);
bool syntax_is_field_name(const char *name);
bool syntax_is_method_name(const char *name);
bool syntax_is_field_descriptor(const char *descriptor);

/* Leaves the number of parameters unchecked. */
bool syntax_is_method_descriptor(const char *descriptor);
#endif
