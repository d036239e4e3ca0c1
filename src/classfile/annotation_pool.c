/* annotation_pool.c: walks the structures of JVMS 4.7.16 to 4.7.22. Nothing has checked them, and a malformed one
 * stays malformed, for Java's parser to report. */
#include "classfile/annotation_pool.h"
#include "base/vector.h"

enum { MAX_NESTING = 256 };

typedef struct {
    const ClassFile *file;
    VECTOR(uint8_t) tags; /* the target's, and the additions */
    VECTOR(Constant) constants;
    uint16_t *moved; /* by the file's index; 0 until known */
    uint8_t *at, *end;
} Mover;

static bool is_at_end(const Mover *mover)
{
    return mover->at == mover->end;
}

static uint32_t take(Mover *mover, uint32_t size_bytes)
{
    uint32_t value = 0;
    for (; size_bytes && !is_at_end(mover); size_bytes--)
        value = value << 8 | *mover->at++;
    return value;
}

static bool is_wanted_constant(const Mover *mover, uint32_t place, uint32_t index)
{
    ClassFile target = {.tags = mover->tags.items, .constants = mover->constants.items};
    return place < mover->tags.count && target.tags[place] == mover->file->tags[index] &&
           constant_number(&target, place) == constant_number(mover->file, index);
}

/* 0, which is no constant, for an index that an annotation cannot have, and when the pool is full. */
static uint16_t place_constant(Mover *mover, uint32_t index)
{
    ConstantTag tag = mover->file->tags[index];
    if (tag == CONSTANT_NONE || tag > CONSTANT_DOUBLE)
        return 0;
    if (is_wanted_constant(mover, index, index))
        return (uint16_t)index;
    for (uint32_t place = 1; place < mover->tags.count; place++)
        if (is_wanted_constant(mover, place, index))
            return (uint16_t)place;
    uint32_t width = 1 + constant_tag_is_wide(tag);
    if (mover->tags.count + width > UINT16_MAX)
        return 0;
    if (tag == CONSTANT_UTF8)
        symbol_retain(constant_utf8(mover->file, index));
    for (uint32_t i = index; i < index + width; i++) {
        VECTOR_PUSH(&mover->tags, mover->file->tags[i]);
        VECTOR_PUSH(&mover->constants, mover->file->constants[i]);
    }
    return (uint16_t)(mover->tags.count - width);
}

static void move_index(Mover *mover)
{
    uint8_t *place = mover->at;
    uint32_t index = take(mover, 2);
    if (mover->at != place + 2)
        return;
    if (index >= mover->file->constant_count)
        index = 0;
    if (!mover->moved[index])
        mover->moved[index] = place_constant(mover, index);
    place[0] = (uint8_t)(mover->moved[index] >> 8);
    place[1] = (uint8_t)mover->moved[index];
}

static void move_annotation(Mover *mover, int depth);

static void move_value(Mover *mover, int depth)
{
    if (depth > MAX_NESTING)
        mover->at = mover->end;
    uint32_t tag = take(mover, 1);
    if (tag == '@') {
        move_annotation(mover, depth + 1);
    } else if (tag == '[') {
        for (uint32_t count = take(mover, 2); count && !is_at_end(mover); count--)
            move_value(mover, depth + 1);
    } else {
        move_index(mover);
        if (tag == 'e')
            move_index(mover);
    }
}

static void move_annotation(Mover *mover, int depth)
{
    move_index(mover);
    for (uint32_t pairs = take(mover, 2); pairs && !is_at_end(mover); pairs--) {
        move_index(mover);
        move_value(mover, depth);
    }
}

/* JVMS table 4.7.20-A. The other targets stand in Code, which reflection does not show. */
static void skip_type_target(Mover *mover)
{
    static const uint8_t info_bytes[] = {[0x00] = 1, [0x01] = 1, [0x10] = 2, [0x11] = 2,
                                         [0x12] = 2, [0x16] = 1, [0x17] = 2};
    uint32_t target = take(mover, 1);
    take(mover, target < COUNT_OF(info_bytes) ? info_bytes[target] : 0);
    take(mover, 2 * take(mover, 1));
}

static void move_list(Mover *mover, bool has_targets)
{
    for (uint32_t count = take(mover, 2); count && !is_at_end(mover); count--) {
        if (has_targets)
            skip_type_target(mover);
        move_annotation(mover, 0);
    }
}

static void open_attribute(Mover *mover, const uint8_t *attributes, const Symbol *name)
{
    Bytes contents = attribute_find(mover->file, attributes, name);
    mover->at = (uint8_t *)contents.data;
    mover->end = contents.data ? mover->at + contents.length : nullptr;
}

static void move_attributes(Mover *mover, const uint8_t *attributes)
{
    open_attribute(mover, attributes, SYMBOL("RuntimeVisibleAnnotations"));
    move_list(mover, false);
    open_attribute(mover, attributes, SYMBOL("RuntimeVisibleTypeAnnotations"));
    move_list(mover, true);
    open_attribute(mover, attributes, SYMBOL("RuntimeVisibleParameterAnnotations"));
    for (uint32_t parameters = take(mover, 1); parameters; parameters--)
        move_list(mover, false);
    open_attribute(mover, attributes, SYMBOL("AnnotationDefault"));
    move_value(mover, 0);
}

static void move_members(Mover *mover, const MemberInfo *members, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        move_attributes(mover, members[i].attributes);
}

const ClassFile *annotations_move_to_pool(Arena *arena, const ClassFile *file, const ClassFile *target)
{
    AUTO_FREE uint16_t *moved = mem_alloc_zeroed(file->constant_count, sizeof(uint16_t));
    Mover mover = {.file = file, .moved = moved};
    for (uint32_t i = 0; i < target->constant_count; i++) {
        VECTOR_PUSH(&mover.tags, target->tags[i]);
        VECTOR_PUSH(&mover.constants, target->constants[i]);
    }
    move_attributes(&mover, file->attributes);
    move_members(&mover, file->fields, file->field_count);
    move_members(&mover, file->methods, file->method_count);
    move_members(&mover, file->record_components, file->record_component_count);
    if (mover.tags.count > target->constant_count) {
        ClassFile *longer = arena_copy(arena, target, sizeof *target);
        longer->constant_count = (uint16_t)mover.tags.count;
        longer->tags = arena_copy(arena, mover.tags.items, mover.tags.count);
        longer->constants = arena_copy(arena, mover.constants.items, mover.constants.count * sizeof(Constant));
        target = longer;
    }
    VECTOR_FREE(&mover.tags);
    VECTOR_FREE(&mover.constants);
    return target;
}
