/* entrance.c: see entrance.h. */
#include "jit/entrance.h"
#include "base/atomics.h"
#include "jit/compilation.h"
#include "runtime/compiler.h"

enum { LOOP_ENTRY_WORD = 3, CACHE_LINE_BYTES = 64, MAX_DOUBLINGS = 10 };

Unit *code_entry_counter(Code *code)
{
    Unit *first = code->instructions + (code->instructions[0] == OP_TRY_INTRINSIC);
    return *first == OP_COUNT_ENTRY || *first == OP_ENTER_COMPILED ? first : nullptr;
}

Entrance *entrance_at(Code *code, Unit *counter)
{
    for (Entrance *entrance = meta_pointer(code->entrances); entrance; entrance = meta_pointer(entrance->next))
        if (entrance->counter == counter)
            return entrance;
    bool is_loop = counter != code_entry_counter(code);
    bool is_barred = compilation_is_excluded(code->body->method);
    Entrance *entrance = ARENA_NEW(&code_domain(code)->arena, Entrance, 1);
    *entrance = (Entrance){
        .code = code,
        .counter = counter,
        .next = code->entrances,
        .osr_offset = is_loop ? (int32_t)(counter - code->instructions) : NO_OSR,
        .budget = is_loop ? BUDGET_FULL : BUDGET_QUICK,
        .has_failed = {is_barred, is_barred},
    };
    code->entrances = meta_address(entrance);
    return entrance;
}

void entrance_redirect(const Entrance *entrance, const CompiledMethod *method)
{
    const void *start = method ? compiled_link(method, method->instructions) : nullptr;
    if (entrance->osr_offset != NO_OSR) {
        atomic_order();
        *(volatile UnalignedWord *)(entrance->counter + LOOP_ENTRY_WORD) = meta_address(start);
    } else if (method) {
        atomic_store_pointer(&entrance->code->machine_entry, start);
        atomic_store_u16(entrance->counter, OP_ENTER_COMPILED);
    } else {
        atomic_store_u16(entrance->counter, OP_COUNT_ENTRY);
        atomic_store_pointer(&entrance->code->machine_entry, interpret_stub);
    }
}

/* x86 reads and writes an unaligned word in one piece only within a cache line. */
bool entrance_needs_pause(const Entrance *entrance)
{
    return entrance->osr_offset != NO_OSR &&
           (uintptr_t)(entrance->counter + LOOP_ENTRY_WORD) % CACHE_LINE_BYTES > CACHE_LINE_BYTES - sizeof(uint32_t);
}

void entrance_cool(Entrance *entrance)
{
    entrance->cold_count = counter_executions(entrance->counter);
    count_event(&entrance->losses);
}

bool entrance_is_warm(const Entrance *entrance, uint64_t threshold)
{
    /* Racing threads can set a count back, so the difference may be negative. */
    int32_t executions = (int32_t)(counter_executions(entrance->counter) - entrance->cold_count);
    uint64_t needed = MIN(threshold, (uint64_t)INT32_MAX) << MIN(entrance->losses / 2, MAX_DOUBLINGS);
    return executions >= 0 && (uint64_t)executions >= needed;
}
