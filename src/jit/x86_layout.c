/* x86_layout.c: strings fragments into traces along their likeliest edges, with the rare ones last, then gives each
 * branch the shortest form that reaches. */
#include "jit/x86_assembler.h"
#include <string.h>

enum { SHORT_BRANCH_BYTES = 2, LONG_BRANCH_BYTES = 6, LONG_JUMP_BYTES = 5, LOOP_ALIGNMENT = 32, MAX_PADDING = 20 };
enum { FETCH_BYTES = 16 };
enum { SHORT_BRANCH = 0x70, LONG_BRANCH = MAP_0F | 0x80, SHORT_JUMP = 0xEB, LONG_JUMP = 0xE9 };

static const float RARE_FREQUENCY = 0.02F, HOT_LOOP_FREQUENCY = 6, MANY_TRIPS = 4;

/* A trace runs on into a merge only if the other ways in, still to be placed, weigh less than this share of its own. */
static const float MINOR_SHARE = 0.4F;

static uint8_t *encode_optional(uint8_t *at, const Fixup *fixup)
{
    if (fixup->home->policy != fixup->policy)
        return at;
    return x86_encode(at, fixup->opcode, fixup->reg, at_base(RSP, fixup->home->displacement));
}

static uint32_t measure(const Assembler *a, const Fragment *fragment)
{
    uint32_t size_bytes = fragment->end - fragment->start;
    for (uint32_t i = fragment->first_fixup; i < fragment->end_fixup; i++) {
        const Fixup *fixup = &a->fixups.items[i];
        uint8_t trial[MAX_INSTRUCTION_BYTES];
        if (fixup->kind == FIXUP_OPTIONAL)
            size_bytes += encode_optional(trial, fixup) - trial;
        else if (fixup->kind == FIXUP_HOME && !fits_int8(fixup->home->displacement + fixup->addend))
            size_bytes += 3;
    }
    return size_bytes;
}

static Fragment *destination(Fragment *fragment)
{
    while (fragment && fragment->is_skipped)
        fragment = fragment->next;
    return fragment;
}

static void add_waiting_weight(const Fragment *from, float sign)
{
    if (from->taken && from->taken->number > from->number)
        from->taken->waiting_weight += sign * from->taken_weight;
    if (from->next && from->next->number > from->number)
        from->next->waiting_weight += sign * from->next_weight;
}

static void skip_empty_fragments(Assembler *a)
{
    for (Fragment *f = a->first; f; f = f->written_next) {
        f->size_bytes = measure(a, f);
        f->is_skipped = f != a->first && !f->size_bytes && !f->taken && f->next && destination(f->next) != f;
    }
    for (Fragment *f = a->first; f; f = f->written_next) {
        if (f->is_skipped)
            continue;
        f->taken_weight = f->taken ? MIN(f->frequency, f->taken->frequency) : 0;
        f->next_weight = f->taken ? MIN(f->frequency, f->next->frequency) : f->frequency;
        f->taken = destination(f->taken);
        f->next = destination(f->next);
        if (f->taken == f->next)
            f->taken = nullptr;
        add_waiting_weight(f, 1);
    }
}

static bool may_follow(const Fragment *successor, float weight, float least_frequency)
{
    return successor && !successor->is_placed && successor->frequency >= least_frequency &&
           successor->waiting_weight <= MINOR_SHARE * weight;
}

static Fragment *best_successor(const Fragment *f, float least_frequency)
{
    if (f->taken)
        least_frequency = MAX(least_frequency, f->frequency > 0 ? __FLT_MIN__ : 0);
    bool may_take = may_follow(f->taken, f->taken_weight, least_frequency);
    if (may_follow(f->next, f->next_weight, least_frequency) && (!may_take || f->next_weight >= f->taken_weight))
        return f->next;
    return may_take ? f->taken : nullptr;
}

static void reverse(Fragment **placed, uint32_t from, uint32_t to)
{
    for (; from + 1 < to; from++, to--) {
        Fragment *moved = placed[from];
        placed[from] = placed[to - 1];
        placed[to - 1] = moved;
    }
}

static bool is_way_out(const Fragment *successor)
{
    return successor && !successor->is_placed && successor->frequency > 0;
}

/* The trace ends by going back to `head`. Turns the loop so that a way out of it comes last, which saves a jump. */
static void close_loop(Assembler *a, const Fragment *head)
{
    uint32_t first = head->place, end = a->placed_count, split = end;
    if (!first)
        return;
    while (split > first && !is_way_out(a->placed[split - 1]->taken) && !is_way_out(a->placed[split - 1]->next))
        split--;
    if (split > first && split < end && a->placed[split - 1]->frequency >= 0.9F * a->placed[end - 1]->frequency) {
        reverse(a->placed, first, split);
        reverse(a->placed, split, end);
        reverse(a->placed, first, end);
        for (uint32_t i = first; i < end; i++)
            a->placed[i]->place = i;
    }
    /* What falls into the loop runs the padding. */
    a->placed[first]->is_aligned =
        head->frequency >= HOT_LOOP_FREQUENCY &&
        (a->placed[first] != head || head->frequency >= MANY_TRIPS * a->placed[first - 1]->frequency);
}

static void place(Assembler *a, Fragment *f)
{
    f->is_placed = true;
    f->place = a->placed_count;
    a->placed[a->placed_count++] = f;
    add_waiting_weight(f, -1);
}

static void place_trace(Assembler *a, Fragment *f, float least_frequency)
{
    uint32_t open = a->placed_count; /* from here on, no loop has been closed */
    for (; f; f = best_successor(a->placed[a->placed_count - 1], least_frequency)) {
        place(a, f);
        const Fragment *likeliest = f->taken && f->taken_weight > f->next_weight ? f->taken : f->next;
        if (likeliest && likeliest->is_placed && likeliest->place >= open) {
            close_loop(a, likeliest);
            open = a->placed_count;
        }
    }
}

static void place_traces(Assembler *a, float least_frequency)
{
    for (Fragment *f = a->first; f; f = f->written_next)
        if (!f->is_placed && !f->is_skipped && !f->is_data && (f->frequency >= least_frequency || f == a->first))
            place_trace(a, f, least_frequency);
}

/* Leaves `next` only where it takes a jump. */
static void fall_through(Assembler *a)
{
    for (uint32_t i = 0; i + 1 < a->placed_count; i++) {
        Fragment *f = a->placed[i], *following = a->placed[i + 1];
        if (f->taken == following || (f->taken && f->next != following && f->next_weight > f->taken_weight)) {
            Fragment *taken = f->taken;
            f->taken = f->next;
            f->next = taken;
            f->condition ^= 1;
        }
        if (f->next == following)
            f->next = nullptr;
    }
}

static uint32_t branch_end(const Fragment *f)
{
    return f->label.position + f->size_bytes +
           (!f->taken            ? 0
            : f->has_long_branch ? LONG_BRANCH_BYTES
                                 : SHORT_BRANCH_BYTES);
}

static uint32_t jump_end(const Fragment *f)
{
    return branch_end(f) + (!f->next ? 0 : f->has_long_jump ? LONG_JUMP_BYTES : SHORT_BRANCH_BYTES);
}

static int32_t distance(const Fragment *target, uint32_t from)
{
    return (int32_t)(target->label.position - from);
}

/* Returns whether some branch had to grow. None ever shrinks, so this comes to rest. */
static bool assign_positions(Assembler *a, uint32_t position)
{
    for (uint32_t i = 0; i < a->placed_count; i++) {
        Fragment *f = a->placed[i];
        if (f->is_aligned)
            position = align_up(position, -position % LOOP_ALIGNMENT <= MAX_PADDING ? LOOP_ALIGNMENT : FETCH_BYTES);
        if (f->is_patchable && (position + 1) % FETCH_BYTES > FETCH_BYTES - sizeof(int32_t))
            position = align_up(position + 1, FETCH_BYTES) - 1;
        f->label.position = position;
        position = jump_end(f);
    }
    a->instructions_end = position;
    bool has_grown = false;
    for (uint32_t i = 0; i < a->placed_count; i++) {
        Fragment *f = a->placed[i];
        if (f->next && !f->has_long_jump && !fits_int8(distance(f->next, jump_end(f))))
            has_grown = f->has_long_jump = true;
        if (f->taken && !f->has_long_branch && !fits_int8(distance(f->taken, branch_end(f))))
            has_grown = f->has_long_branch = true;
    }
    return has_grown;
}

void x86_lay_out(Assembler *a, uint32_t start)
{
    a->placed = ARENA_NEW(a->arena, Fragment *, a->fragment_count);
    skip_empty_fragments(a);
    place_traces(a, RARE_FREQUENCY);
    place_traces(a, __FLT_MIN__);
    place_traces(a, 0);
    fall_through(a);
    while (assign_positions(a, start))
        continue;
    a->data_end = align_up(a->instructions_end, sizeof(int32_t));
    for (Fragment *f = a->first; f; f = f->written_next) {
        if (f->is_skipped) {
            f->label.position = destination(f)->label.position;
        } else if (f->is_data) {
            f->label.position = a->data_end;
            a->data_end += f->size_bytes;
            place(a, f);
        }
    }
}

static uint8_t *copy_body(const Assembler *a, const Fragment *f, uint8_t *block)
{
    uint8_t *at = block + f->label.position;
    uint32_t copied = f->start;
    for (uint32_t i = f->first_fixup; i < f->end_fixup; i++) {
        const Fixup *fixup = &a->fixups.items[i];
        if (fixup->kind == FIXUP_OPTIONAL && fixup->home->policy != fixup->policy)
            continue;
        at = mempcpy(at, a->bytes.items + copied, fixup->at - copied);
        copied = fixup->at;
        if (fixup->kind == FIXUP_OPTIONAL) {
            at = encode_optional(at, fixup);
        } else if (fixup->kind == FIXUP_DISTANCE) {
            fixup->label->referrer = at - block;
            uint32_t value = fixup->label->position + fixup->addend - fixup->label->referrer;
            at = mempcpy(at, &value, sizeof value);
            copied += sizeof value;
        } else {
            int32_t displacement = fixup->home->displacement + fixup->addend;
            if (fits_int8(displacement)) {
                *at++ = (uint8_t)displacement;
            } else {
                at[-2] ^= 0xC0; /* ModRM: from one byte of displacement to four */
                at = mempcpy(at, &displacement, sizeof displacement);
            }
            copied++;
        }
    }
    return mempcpy(at, a->bytes.items + copied, f->end - copied);
}

static uint8_t *encode_transfer(uint8_t *at, Opcode opcode, int32_t displacement, bool is_long)
{
    at = x86_encode_short(at, opcode, 0);
    if (is_long)
        return mempcpy(at, &displacement, sizeof displacement);
    *at = (uint8_t)displacement;
    return at + 1;
}

void x86_copy_out(const Assembler *a, uint8_t *block)
{
    uint8_t *at = block + a->first->label.position;
    for (uint32_t i = 0; i < a->placed_count; i++) {
        const Fragment *f = a->placed[i];
        x86_encode_padding(at, block + f->label.position - at);
        at = copy_body(a, f, block);
        if (f->taken)
            at = encode_transfer(at, (f->has_long_branch ? LONG_BRANCH : SHORT_BRANCH) | f->condition,
                                 distance(f->taken, branch_end(f)), f->has_long_branch);
        if (f->next)
            at = encode_transfer(at, f->has_long_jump ? LONG_JUMP : SHORT_JUMP, distance(f->next, jump_end(f)),
                                 f->has_long_jump);
    }
}
