/* class.c: finds a class's declared members by name, and prints its name. */
#include "object/class.h"
#include "object/method.h"
#include <string.h>

/* Lists up to this long are searched in order. */
enum { UNINDEXED_MEMBERS = 8 };

/* By address, which spares reading the symbols. */
static uint32_t member_hash(const Symbol *name, const Symbol *descriptor)
{
    return ((uint64_t)meta_address(name) << 16 ^ meta_address(descriptor)) * UINT64_C(0x9E3779B97F4A7C15) >> 40;
}

static MemberIndex index_members(Arena *arena, const MemberInfo *members, uint32_t count)
{
    if (count <= UNINDEXED_MEMBERS)
        return (MemberIndex){};
    uint32_t mask = UINT32_MAX >> __builtin_clz(count + count / 2);
    uint16_t *positions = ARENA_NEW(arena, uint16_t, mask + 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t probe = member_hash(members[i].name, members[i].descriptor);
        while (positions[probe & mask])
            probe++;
        positions[probe & mask] = (uint16_t)(i + 1);
    }
    return (MemberIndex){positions, mask};
}

void class_index_members(Class *cls, Arena *arena)
{
    cls->field_index = index_members(arena, cls->file->fields, cls->file->field_count);
    cls->method_index = index_members(arena, cls->file->methods, cls->file->method_count);
}

/* The member's position in `members`, or -1. */
static int32_t find_member(const MemberIndex *index, const MemberInfo *members, uint32_t count, const Symbol *name,
                           const Symbol *descriptor)
{
    if (!index->positions) {
        for (uint32_t i = 0; i < count; i++) {
            if (members[i].name == name && members[i].descriptor == descriptor)
                return (int32_t)i;
        }
        return -1;
    }
    for (uint32_t probe = member_hash(name, descriptor);; probe++) {
        int32_t position = index->positions[probe & index->mask] - 1;
        if (position < 0 || (members[position].name == name && members[position].descriptor == descriptor))
            return position;
    }
}

Field *class_declared_field(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    const ClassFile *file = cls->file;
    int32_t position = file ? find_member(&cls->field_index, file->fields, file->field_count, name, descriptor) : -1;
    return position < 0 ? nullptr : &cls->fields[position];
}

Method *class_declared_method(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    const ClassFile *file = cls->file;
    int32_t position = file ? find_member(&cls->method_index, file->methods, file->method_count, name, descriptor) : -1;
    return position < 0 ? nullptr : &cls->methods[position];
}

const Class *class_element(const Class *cls)
{
    while (class_is_array(cls))
        cls = cls->component;
    return cls;
}

void class_print_name(Text *text, const Class *cls)
{
    descriptor_print_class_name(text, cls->name->chars);
    if (class_element(cls)->is_hidden)
        *(char *)memrchr(text->chars, '+', text->length) = '/';
}
