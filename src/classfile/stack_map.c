/* stack_map.c: decodes a StackMapTable (JVMS 4.7.4). */
#include "classfile/verify_method.h"

enum {
    FRAME_ONE_ITEM = 64,
    FRAME_RESERVED = 128,
    FRAME_ONE_ITEM_EXTENDED = 247,
    FRAME_SAME_EXTENDED = 251, /* the three below it chop, and the three above it append */
    FRAME_FULL = 255,
    ITEM_OBJECT = 7,
    ITEM_UNINITIALIZED = 8,
};

typedef struct {
    Verifier *verifier;
    const uint8_t *at, *end;
} MapReader;

static uint32_t locals_count(const Locals *locals)
{
    return locals ? locals->count : 0;
}

static bool has_uninitialized_this(const Locals *locals)
{
    return locals && locals->has_uninitialized_this;
}

const Locals *locals_append(Arena *arena, const Locals *locals, VerifyType type)
{
    Locals *last = ARENA_NEW(arena, Locals, 1);
    *last = (Locals){locals, type, locals_count(locals) + 1,
                     type == VERIFY_UNINITIALIZED_THIS || has_uninitialized_this(locals)};
    return type_is_wide(type) ? locals_append(arena, last, VERIFY_SECOND_HALF) : last;
}

static bool fail_misfit(MapReader *reader, const char *problem)
{
    return verify_fail_format(reader->verifier, "StackMapTable format error: %s", problem);
}

static bool fail(MapReader *reader, const char *problem)
{
    reader->verifier->error->is_unreadable = true;
    return fail_misfit(reader, problem);
}

static bool read_number(MapReader *reader, int size_bytes, uint32_t *number)
{
    if (reader->end - reader->at < size_bytes)
        return fail(reader, "access beyond the end of attribute");
    *number = size_bytes == 1 ? *reader->at : read_u16(reader->at);
    reader->at += size_bytes;
    return true;
}

static bool read_type(MapReader *reader, MapFrame *frame, VerifyType *type)
{
    static const VerifyType simple[ITEM_OBJECT] = {
        VERIFY_TOP, VERIFY_INT, VERIFY_FLOAT, VERIFY_DOUBLE, VERIFY_LONG, VERIFY_NULL, VERIFY_UNINITIALIZED_THIS};
    const Verifier *verifier = reader->verifier;
    uint32_t tag = 0, operand = 0;
    if (!read_number(reader, 1, &tag))
        return false;
    if (tag < ITEM_OBJECT) {
        *type = simple[tag];
        frame->is_this_uninitialized |= *type == VERIFY_UNINITIALIZED_THIS;
        return true;
    }
    if (tag > ITEM_UNINITIALIZED)
        return fail(reader, "bad verification type");
    if (!read_number(reader, 2, &operand))
        return false;
    if (tag == ITEM_UNINITIALIZED) {
        *type = type_uninitialized(operand);
        return (verify_starts_instruction(verifier, operand) && verifier->bytecode->code[operand] == BC_NEW) ||
               fail_misfit(reader, "bad offset for Uninitialized");
    }
    if (!constant_is(verifier->file, operand, CONSTANT_CLASS))
        return fail(reader, "bad class index");
    *type = type_named(constant_text(verifier->file, operand));
    return true;
}

static bool read_locals(MapReader *reader, MapFrame *frame, uint32_t count)
{
    for (VerifyType type = VERIFY_TOP; count; count--) {
        if (!read_type(reader, frame, &type))
            return false;
        frame->locals = locals_append(reader->verifier->arena, frame->locals, type);
    }
    return locals_count(frame->locals) <= reader->verifier->bytecode->max_locals ||
           fail_misfit(reader, "bad type array size");
}

static bool read_stack(MapReader *reader, MapFrame *frame, uint32_t count)
{
    VerifyType *stack = ARENA_NEW(reader->verifier->arena, VerifyType, 2 * count);
    frame->stack = stack;
    for (; count; count--) {
        if (!read_type(reader, frame, &stack[frame->depth]))
            return false;
        if (type_is_wide(stack[frame->depth++]))
            stack[frame->depth++] = VERIFY_SECOND_HALF;
    }
    return frame->depth <= reader->verifier->bytecode->max_stack || fail_misfit(reader, "bad type array size");
}

static bool chop_locals(MapReader *reader, MapFrame *frame, uint32_t count)
{
    for (; count; count--) {
        if (!frame->locals)
            return fail_misfit(reader, "bad type array size");
        frame->locals = (frame->locals->type == VERIFY_SECOND_HALF ? frame->locals->previous : frame->locals)->previous;
    }
    frame->is_this_uninitialized = has_uninitialized_this(frame->locals);
    return true;
}

/* `frame` comes in with the locals of the frame before. */
static bool read_frame(MapReader *reader, MapFrame *frame, uint32_t *offset_delta)
{
    uint32_t kind = 0, count = 0;
    if (!read_number(reader, 1, &kind))
        return false;
    if (kind < FRAME_RESERVED) {
        *offset_delta = kind % FRAME_ONE_ITEM;
        return kind < FRAME_ONE_ITEM || read_stack(reader, frame, 1);
    }
    if (!read_number(reader, 2, offset_delta))
        return false;
    if (kind < FRAME_ONE_ITEM_EXTENDED)
        return fail(reader, "reserved frame type");
    if (kind == FRAME_ONE_ITEM_EXTENDED)
        return read_stack(reader, frame, 1);
    if (kind < FRAME_SAME_EXTENDED)
        return chop_locals(reader, frame, FRAME_SAME_EXTENDED - kind);
    if (kind < FRAME_FULL)
        return read_locals(reader, frame, kind - FRAME_SAME_EXTENDED);
    *frame = (MapFrame){};
    return read_number(reader, 2, &count) && read_locals(reader, frame, count) && read_number(reader, 2, &count) &&
           read_stack(reader, frame, count);
}

bool stack_map_read(Verifier *verifier, MapFrame initial)
{
    const uint8_t *attribute = verifier->bytecode->stack_map;
    Bytes table = attribute ? (Bytes){attribute + sizeof(uint32_t), read_u32(attribute)} : (Bytes){};
    if (!table.length)
        return true;
    MapReader reader = {verifier, table.data, table.data + table.length};
    uint32_t count = 0;
    if (!read_number(&reader, 2, &count))
        return false;
    const MapFrame *previous = &initial;
    for (uint32_t pc = 0; count; count--, pc++) {
        MapFrame *frame = ARENA_NEW(verifier->arena, MapFrame, 1);
        *frame = (MapFrame){.locals = previous->locals, .is_this_uninitialized = previous->is_this_uninitialized};
        uint32_t offset_delta = 0;
        if (!read_frame(&reader, frame, &offset_delta))
            return false;
        pc += offset_delta;
        if (!verify_starts_instruction(verifier, pc))
            return verify_fail(verifier, "StackMapTable error: bad offset");
        previous = verifier->points[pc].frame = frame;
    }
    return reader.at == reader.end || fail(&reader, "wrong attribute size");
}
