/* java_string.h: between java.lang.String and modified UTF-8 (JVMS 4.4.7) or UTF-16. */
#ifndef TENURE_RUNTIME_JAVA_STRING_H
#define TENURE_RUNTIME_JAVA_STRING_H
#include "base/symbol.h"
#include "base/text.h"
#include "object/handle.h"

MAY_GC THROWS Object *string_from_utf8(Thread *t, const char *chars);
MAY_GC THROWS Object *string_from_utf16(Thread *t, const uint16_t *units, int32_t length);

int32_t string_length(const Object *string);
void string_copy_utf16(const Object *string, int32_t start, int32_t count, uint16_t *units);

/* The bytes that `count` units from `start` take; and writes them, with a NUL. */
size_t string_utf8_bytes(const Object *string, int32_t start, int32_t count);
void string_copy_utf8(const Object *string, int32_t start, int32_t count, char *chars);

/* The caller frees the result; NULL for null. */
char *string_to_utf8(const Object *string);

/* The caller releases the result. The second turns dots into slashes. */
const Symbol *string_to_symbol(const Object *string);
const Symbol *string_to_internal_name(const Object *string);

/* The canonical string with these contents (JVMS 5.1). */
MAY_GC THROWS Object *string_intern(Thread *t, Handle string);
MAY_GC THROWS Object *string_intern_symbol(Thread *t, const Symbol *symbol);
#endif
