/* text.c: `chars` is NULL until the first append, and ends in a NUL from then on. */
#include "base/text.h"
#include "base/memory.h"
#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 128 };

/* Makes room for `length` more bytes and the NUL. */
static void reserve(Text *text, size_t length)
{
    if (length < text->capacity - text->length)
        return;
    text->capacity = MAX(MAX(text->capacity * 2, FIRST_CAPACITY), text->length + length + 1);
    text->chars = mem_realloc(text->chars, text->capacity);
}

void text_append_bytes(Text *text, const void *bytes, size_t length)
{
    reserve(text, length);
    if (length)
        memcpy(text->chars + text->length, bytes, length);
    text->length += length;
    text->chars[text->length] = '\0';
}

void text_append(Text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    reserve(text, 0);
    size_t room = text->capacity - text->length;
    va_list first_try;
    va_copy(first_try, arguments);
    int length = vsnprintf(text->chars + text->length, room, format, first_try);
    va_end(first_try);
    GUARANTEE(length >= 0);
    if ((size_t)length >= room) {
        reserve(text, (size_t)length);
        vsnprintf(text->chars + text->length, (size_t)length + 1, format, arguments);
    }
    text->length += (size_t)length;
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *text_chars(const Text *text)
{
    return text->chars ? text->chars : "";
}

void text_free(Text *text)
{
    mem_free(text->chars);
    *text = (Text){};
}
