/* layout.c: see layout.h. Space is split as by a buddy allocator, so there is at most one gap of each size. */
#include "linker/layout.h"
#include <string.h>

enum { WORD_LOG2 = 3, REF_LOG2 = 2 };

typedef struct {
    uint32_t end; /* 8-aligned */
    FieldGaps gaps;
} Space;

static uint32_t take(Space *space, uint32_t size_log2)
{
    uint32_t *gaps = space->gaps.by_size_log2;
    uint32_t found_log2 = size_log2;
    while (found_log2 < WORD_LOG2 && !gaps[found_log2])
        found_log2++;
    uint32_t offset;
    if (found_log2 == WORD_LOG2) {
        offset = space->end;
        space->end += 1 << WORD_LOG2;
    } else {
        offset = gaps[found_log2];
        gaps[found_log2] = 0;
    }
    while (found_log2-- > size_log2)
        gaps[found_log2] = offset + (1 << found_log2);
    return offset;
}

static void pad(Space *space)
{
    *space = (Space){.end = space->end + CONTENDED_PADDING_BYTES};
}

typedef enum { GROUP_PLAIN, GROUP_CONTENDED, GROUP_STATIC } Group;

static Group group_of(const Field *field)
{
    if (field_is_static(field))
        return GROUP_STATIC;
    return field->info->vm_annotations & VM_CONTENDED ? GROUP_CONTENDED : GROUP_PLAIN;
}

/* The order of placement. References follow ints so that an int, if there is one, takes an inherited gap. */
typedef enum { RANK_LONG, RANK_INT, RANK_REFERENCE, RANK_SHORT, RANK_BYTE, RANK_COUNT } Rank;

static Rank rank_of(const Field *field)
{
    static const Rank by_size_log2[] = {RANK_BYTE, RANK_SHORT, RANK_INT, RANK_LONG};
    return field->type == TYPE_REFERENCE ? RANK_REFERENCE : by_size_log2[basic_type_info[field->type].size_log2];
}

/* Returns how many fields it placed. */
static uint32_t place_rank(Space *space, Class *cls, Group group, Rank rank)
{
    uint32_t count = 0;
    for (Field *field = cls->fields; field < cls->fields + cls->field_count; field++) {
        if (rank_of(field) == rank && group_of(field) == group) {
            field->offset = take(space, basic_type_info[field->type].size_log2);
            count++;
        }
    }
    return count;
}

static void place_group(Space *space, Class *cls, Group group)
{
    for (Rank rank = 0; rank < RANK_COUNT; rank++)
        place_rank(space, cls, group, rank);
}

static bool has_contended_fields(const Class *cls)
{
    for (uint32_t i = 0; i < cls->field_count; i++) {
        if (group_of(&cls->fields[i]) == GROUP_CONTENDED)
            return true;
    }
    return false;
}

/* Adds one reference to ascending runs, and returns their new number. */
static uint32_t add_reference(RefRun *runs, uint32_t count, uint32_t offset)
{
    uint32_t after = count;
    while (after && runs[after - 1].offset > offset)
        after--;
    if (after && runs[after - 1].offset + (runs[after - 1].count << REF_LOG2) == offset) {
        runs[after - 1].count++;
        return count;
    }
    memmove(runs + after + 1, runs + after, (count - after) * sizeof(RefRun));
    runs[after] = (RefRun){offset, 1};
    return count + 1;
}

static void collect_ref_runs(Class *cls, Arena *arena)
{
    /* One in a gap, the plain ones and the contended ones. */
    enum { MAX_NEW_RUNS = 3 };
    uint32_t count = cls->super ? cls->super->ref_run_count : 0;
    cls->ref_runs = cls->super ? cls->super->ref_runs : nullptr;
    RefRun *runs = nullptr;
    for (Group group = GROUP_PLAIN; group <= GROUP_CONTENDED; group++) {
        for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++) {
            if (field->type != TYPE_REFERENCE || group_of(field) != group)
                continue;
            if (!runs) {
                runs = ARENA_NEW(arena, RefRun, count + MAX_NEW_RUNS);
                if (count)
                    memcpy(runs, cls->ref_runs, count * sizeof(RefRun));
                cls->ref_runs = runs;
            }
            count = add_reference(runs, count, field->offset);
        }
    }
    cls->ref_run_count = (uint16_t)count;
}

void layout_instance_fields(Class *cls, Arena *arena)
{
    Space space = cls->super ? (Space){cls->super->instance_bytes, cls->super->gaps} : (Space){.end = sizeof(Object)};
    bool is_padded = cls->file->vm_annotations & VM_CONTENDED;
    if (is_padded)
        pad(&space);
    place_group(&space, cls, GROUP_PLAIN);
    if (has_contended_fields(cls)) {
        pad(&space);
        place_group(&space, cls, GROUP_CONTENDED);
        is_padded = true;
    }
    if (is_padded)
        pad(&space);
    cls->instance_bytes = space.end;
    cls->gaps = space.gaps;
    collect_ref_runs(cls, arena);
}

void layout_static_fields(Class *cls, uint32_t start)
{
    Space space = {.end = start};
    cls->static_ref_count = (uint16_t)place_rank(&space, cls, GROUP_STATIC, RANK_REFERENCE);
    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        if (rank != RANK_REFERENCE)
            place_rank(&space, cls, GROUP_STATIC, rank);
    }
    cls->mirror_bytes = space.end;
}
