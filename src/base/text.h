/* text.h: a growable, NUL-terminated string, for messages and reports. */
#ifndef TENURE_BASE_TEXT_H
#define TENURE_BASE_TEXT_H
#include "base/defs.h"
#include <stdarg.h>
#include <string.h>

typedef struct {
    char *chars;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const void *bytes, size_t length);
PRINTF_LIKE(2) void text_printf(Text *text, const char *format, ...);
void text_vprintf(Text *text, const char *format, va_list arguments);

#define UTF8_BYTE_ORDER_MARK "\xEF\xBB\xBF"

static inline bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Never NULL; valid until the next append. */
const char *text_chars(const Text *text);
void text_free(Text *text);

/* Declares an empty text that is freed when its scope closes. */
#define TEXT(name) Text name __attribute__((cleanup(text_free))) = {}
#endif
