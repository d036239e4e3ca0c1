/* origins.c: the table is rows of words, in the order of the code: a position, entries, and 0. After them come
 * UINT32_MAX and a link to the first row. */
#include "jit/origins.h"
#include "base/flags.h"

const Origin *origin_new(Arena *arena, const Origin *caller, const Code *code)
{
    return flags.CPUProfile ? arena_copy(arena, &(Origin){caller, code_entry(code)}, sizeof(Origin)) : nullptr;
}

void origins_note(Assembler *a, const Origin *origin)
{
    if (!origin || origin == a->origin)
        return;
    a->origin = origin;
    x86_begin(a, x86_label(a));
}

/* Returns the number of words in the rows. `words` may be NULL. */
static uint32_t write_rows(const Assembler *a, uint32_t *words)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < a->placed_count; i++) {
        const Fragment *fragment = a->placed[i];
        if (i && fragment->origin == a->placed[i - 1]->origin)
            continue;
        if (words)
            words[count] = fragment->label.position;
        count++;
        for (const Origin *origin = fragment->origin; origin && origin->caller; origin = origin->caller, count++)
            if (words)
                words[count] = origin->entry;
        count++; /* the block is zeroed */
    }
    return count;
}

uint32_t origins_table_bytes(const Assembler *a)
{
    return flags.CPUProfile ? (write_rows(a, nullptr) + 2) * sizeof(uint32_t) : 0;
}

void origins_copy_out(const Assembler *a, CompiledMethod *method)
{
    if (!flags.CPUProfile)
        return;
    uint32_t link = method->size_bytes - origins_table_bytes(a), *words = compiled_link(method, link);
    write_rows(a, words);
    uint32_t *end = compiled_link(method, method->size_bytes);
    end[-2] = UINT32_MAX;
    end[-1] = link;
}

const MetaAddress *origins_at(const CompiledMethod *method, uintptr_t pc)
{
    static const MetaAddress none;
    if (!flags.CPUProfile)
        return &none;
    const uint32_t *end = compiled_link(method, method->size_bytes), *row = compiled_link(method, end[-1]);
    for (;;) {
        const uint32_t *next = row + 1;
        while (*next++)
            continue;
        if (*next > pc - (uintptr_t)method)
            return row + 1;
        row = next;
    }
}
