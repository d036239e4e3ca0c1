/* flags.c: finds, sets and prints flags by name. */
#include "base/flags.h"
#include "base/memory.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

#define AS_FLAG_DEFAULT(kind, name, initial, meaning) .name = (initial),
#define AS_FLAG_INFO(kind, name, initial, meaning) {#name, meaning, FLAG_KIND_##kind, offsetof(Flags, name)},

Flags flags = {FLAGS(AS_FLAG_DEFAULT)};
static const Flags defaults = {FLAGS(AS_FLAG_DEFAULT)};
const FlagInfo flag_info[FLAG_COUNT] = {FLAGS(AS_FLAG_INFO)};
static FlagOrigin origins[FLAG_COUNT];

static const struct {
    const char *hotspot_name;
    size_t size_bytes;
} kinds[] = {
    [FLAG_KIND_BOOL] = {"bool", sizeof(FlagTypeBOOL)},      [FLAG_KIND_INT] = {"intx", sizeof(FlagTypeINT)},
    [FLAG_KIND_SIZE] = {"size_t", sizeof(FlagTypeSIZE)},    [FLAG_KIND_DOUBLE] = {"double", sizeof(FlagTypeDOUBLE)},
    [FLAG_KIND_STRING] = {"ccstr", sizeof(FlagTypeSTRING)},
};

#define FLAG_VALUE(id, kind) (*(FlagType##kind *)((char *)&flags + flag_info[id].offset))

bool flag_is_set(FlagId id)
{
    return origins[id] != ORIGIN_DEFAULT;
}

FlagId flag_find(const char *name)
{
    FlagId id = 0;
    while (id < FLAG_COUNT && strcmp(flag_info[id].name, name) != 0)
        id++;
    return id;
}

FlagOrigin flag_origin(FlagId id)
{
    const FlagInfo *info = &flag_info[id];
    if (!flag_is_set(id) && memcmp((const char *)&flags + info->offset, (const char *)&defaults + info->offset,
                                   kinds[info->kind].size_bytes) != 0)
        return ORIGIN_ERGONOMIC;
    return origins[id];
}

bool parse_size(const char *text, size_t *size)
{
    static const char units[] = "kKmMgGtT";
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    size_t number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10), scale = 1;
    const char *unit = *end ? strchr(units, *end) : nullptr;
    if (unit) {
        scale = KB << ((unit - units) / 2 * 10);
        end++;
    }
    return !errno && !*end && !ckd_mul(size, number, scale);
}

static bool parse_int(const char *text, int64_t *value)
{
    bool is_negative = *text == '-';
    size_t magnitude;
    if (!parse_size(text + is_negative, &magnitude) || magnitude > INT64_MAX)
        return false;
    *value = is_negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

static bool parse_value(FlagId id, const char *text)
{
    switch (flag_info[id].kind) {
    case FLAG_KIND_BOOL:
        if (strcmp(text, "true") != 0 && strcmp(text, "false") != 0)
            return false;
        FLAG_VALUE(id, BOOL) = *text == 't';
        return true;
    case FLAG_KIND_INT:
        return parse_int(text, &FLAG_VALUE(id, INT));
    case FLAG_KIND_SIZE: {
        size_t size;
        if (!parse_size(text, &size))
            return false;
        FLAG_VALUE(id, SIZE) = size;
        return true;
    }
    case FLAG_KIND_DOUBLE: {
        char *end;
        double number = strtod(text, &end);
        if (end == text || *end || !isfinite(number))
            return false;
        FLAG_VALUE(id, DOUBLE) = number;
        return true;
    }
    case FLAG_KIND_STRING:
        FLAG_VALUE(id, STRING) = *text ? mem_copy_string(text) : nullptr;
        return true;
    }
    return false;
}

bool flag_set(FlagId id, const char *value, FlagOrigin origin)
{
    if (!parse_value(id, value))
        return false;
    origins[id] = origin;
    return true;
}

void flag_reset(FlagId id)
{
    const FlagInfo *info = &flag_info[id];
    memcpy((char *)&flags + info->offset, (const char *)&defaults + info->offset, kinds[info->kind].size_bytes);
    origins[id] = ORIGIN_DEFAULT;
}

void flag_print_typed_value(Text *text, FlagKind kind, const void *value)
{
    switch (kind) {
    case FLAG_KIND_BOOL:
        text_append(text, *(const FlagTypeBOOL *)value ? "true" : "false");
        break;
    case FLAG_KIND_INT:
        text_printf(text, "%" PRId64, *(const FlagTypeINT *)value);
        break;
    case FLAG_KIND_SIZE:
        text_printf(text, "%zu", *(const FlagTypeSIZE *)value);
        break;
    case FLAG_KIND_DOUBLE:
        text_printf(text, "%f", *(const FlagTypeDOUBLE *)value);
        break;
    case FLAG_KIND_STRING:
        text_append(text, *(const FlagTypeSTRING *)value ?: "");
        break;
    }
}

void flag_print_row(Text *text, const char *name, FlagKind kind, const void *value, FlagOrigin origin)
{
    static const char *const origin_names[] = {
        [ORIGIN_DEFAULT] = "default",         [ORIGIN_COMMAND_LINE] = "command line",
        [ORIGIN_ENVIRONMENT] = "environment", [ORIGIN_CONFIG_FILE] = "config file",
        [ORIGIN_MANAGEMENT] = "management",   [ORIGIN_ERGONOMIC] = "ergonomic",
        [ORIGIN_ATTACH] = "attach",
    };
    TEXT(shown);
    flag_print_typed_value(&shown, kind, value);
    text_printf(text, "%9s %-40s = %-30s %20s {%s}\n", kinds[kind].hotspot_name, name, text_chars(&shown), "{product}",
                origin_names[origin]);
}
