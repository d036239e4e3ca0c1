/* syntax.c: the grammar of modified UTF-8, names and descriptors. */
#include "classfile/syntax.h"
#include "classfile/descriptor.h"
#include <string.h>

/* Whether the eight bytes all lie in 1..127. */
static bool is_plain_word(const uint8_t *bytes)
{
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return !((word | (word - ones)) & ones << 7);
}

bool syntax_is_utf8(const uint8_t *bytes, size_t length, bool allows_overlong)
{
    size_t i = 0;
    while (i + 8 <= length && is_plain_word(bytes + i))
        i += 8;
    while (i < length) {
        uint32_t lead = bytes[i++];
        if (lead && lead < 0x80)
            continue;
        if (lead < 0xC0 || lead >= 0xF0)
            return false;
        bool is_pair = lead < 0xE0;
        uint32_t unit = lead & 0x1F;
        for (int left = is_pair ? 1 : 2; left; left--) {
            if (i == length || (bytes[i] & 0xC0) != 0x80)
                return false;
            unit = unit << 6 | (bytes[i++] & 0x3F);
        }
        if (!allows_overlong && (is_pair ? unit && unit < 0x80 : unit < 0x800))
            return false;
    }
    return true;
}

/* Each skip returns where the longest match ends, or NULL if there is none. */
static const char *skip_unqualified_name(const char *name)
{
    static const bool ends_name[UINT8_MAX + 1] = {[0] = true, ['.'] = true, [';'] = true, ['['] = true, ['/'] = true};
    const char *at = name;
    while (!ends_name[(uint8_t)*at])
        at++;
    return at == name ? nullptr : at;
}

static const char *skip_binary_name(const char *name)
{
    const char *at = skip_unqualified_name(name);
    while (at && *at == '/')
        at = skip_unqualified_name(at + 1);
    return at;
}

static const char *skip_field_type(const char *descriptor)
{
    const char *at = descriptor;
    while (*at == '[')
        at++;
    if (at - descriptor > MAX_ARRAY_DIMENSIONS || *at == 'V' || !descriptor_type(at))
        return nullptr;
    if (*at != 'L')
        return at + 1;
    at = skip_binary_name(at + 1);
    return at && *at == ';' ? at + 1 : nullptr;
}

static bool is_at_end(const char *at)
{
    return at && !*at;
}

bool syntax_is_class_name(const char *name)
{
    return is_at_end(*name == '[' ? skip_field_type(name) : skip_binary_name(name));
}

bool syntax_is_field_name(const char *name)
{
    return is_at_end(skip_unqualified_name(name));
}

bool syntax_is_method_name(const char *name)
{
    if (*name == '<')
        return strcmp(name, "<init>") == 0 || strcmp(name, "<clinit>") == 0;
    return syntax_is_field_name(name) && !strpbrk(name, "<>");
}

bool syntax_is_field_descriptor(const char *descriptor)
{
    return is_at_end(skip_field_type(descriptor));
}

bool syntax_is_method_descriptor(const char *descriptor)
{
    if (*descriptor != '(')
        return false;
    const char *at = descriptor + 1;
    while (at && *at != ')')
        at = skip_field_type(at);
    return at && is_at_end(at[1] == 'V' ? at + 2 : skip_field_type(at + 1));
}
