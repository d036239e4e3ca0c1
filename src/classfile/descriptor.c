/* descriptor.c: walks and prints well-formed descriptors. */
#include "classfile/descriptor.h"
#include <string.h>

const BasicTypeInfo basic_type_info[TYPE_COUNT] = {
    [TYPE_BOOLEAN] = {"boolean", 'Z', 1, 0},
    [TYPE_CHAR] = {"char", 'C', 1, 1},
    [TYPE_FLOAT] = {"float", 'F', 1, 2},
    [TYPE_DOUBLE] = {"double", 'D', 2, 3},
    [TYPE_BYTE] = {"byte", 'B', 1, 0},
    [TYPE_SHORT] = {"short", 'S', 1, 1},
    [TYPE_INT] = {"int", 'I', 1, 2},
    [TYPE_LONG] = {"long", 'J', 2, 3},
    [TYPE_REFERENCE] = {"reference", 'L', 1, 2},
    [TYPE_VOID] = {"void", 'V', 0, 0},
};

BasicType descriptor_type(const char *descriptor)
{
    static const uint8_t by_letter[UINT8_MAX + 1] = {
        ['Z'] = TYPE_BOOLEAN,   ['C'] = TYPE_CHAR,      ['F'] = TYPE_FLOAT, ['D'] = TYPE_DOUBLE,
        ['B'] = TYPE_BYTE,      ['S'] = TYPE_SHORT,     ['I'] = TYPE_INT,   ['J'] = TYPE_LONG,
        ['L'] = TYPE_REFERENCE, ['['] = TYPE_REFERENCE, ['V'] = TYPE_VOID,
    };
    return by_letter[(uint8_t)*descriptor];
}

const char *descriptor_skip(const char *descriptor)
{
    while (*descriptor == '[')
        descriptor++;
    return (*descriptor == 'L' ? strchr(descriptor, ';') : descriptor) + 1;
}

/* A class name may contain ')', so the parameters are walked. */
const char *descriptor_result(const char *descriptor)
{
    const char *at = descriptor + 1;
    while (*at != ')')
        at = descriptor_skip(at);
    return at + 1;
}

uint32_t descriptor_parameter_slots(const char *descriptor)
{
    uint32_t slots = 0;
    for (const char *at = descriptor + 1; *at != ')'; at = descriptor_skip(at))
        slots += *at == 'J' || *at == 'D' ? 2 : 1;
    return slots;
}

uint32_t descriptor_parameter_count(const char *descriptor)
{
    uint32_t count = 0;
    for (const char *at = descriptor + 1; *at != ')'; at = descriptor_skip(at))
        count++;
    return count;
}

static void print_with_dots(Text *text, const char *name, size_t length)
{
    size_t start = text->length;
    text_append_bytes(text, name, length);
    for (size_t i = start; i < text->length; i++) {
        if (text->chars[i] == '/')
            text->chars[i] = '.';
    }
}

void descriptor_print_type(Text *text, const char *descriptor)
{
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions;
    if (*element == 'L')
        print_with_dots(text, element + 1, strcspn(element + 1, ";"));
    else
        text_append(text, basic_type_info[descriptor_type(element)].name);
    for (size_t i = 0; i < dimensions; i++)
        text_append(text, "[]");
}

void descriptor_print_parameters(Text *text, const char *descriptor)
{
    for (const char *at = descriptor + 1; *at != ')'; at = descriptor_skip(at)) {
        if (at != descriptor + 1)
            text_append(text, ", ");
        descriptor_print_type(text, at);
    }
}

void descriptor_print_class_name(Text *text, const char *internal_name)
{
    print_with_dots(text, internal_name, strlen(internal_name));
}
