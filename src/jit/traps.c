/* traps.c: see traps.h. */
#include "jit/traps.h"
#include "base/atomics.h"
#include "base/flags.h"
#include "jit/entrance.h"

enum { FREQUENT_TRAPS = 8 };

typedef struct {
    MetaAddress next;
    uint32_t offset;
    uint8_t reason; /* TrapReason */
    uint8_t count;  /* stops at FREQUENT_TRAPS */
} TrapRecord;

static TrapRecord *find(const Code *code, uint32_t offset, TrapReason reason)
{
    TrapRecord *record = meta_pointer(atomic_load_u32(&code->traps));
    while (record && (record->offset != offset || record->reason != reason))
        record = meta_pointer(record->next);
    return record;
}

void traps_record(Code *code, uint32_t offset, TrapReason reason)
{
    TrapRecord *record = find(code, offset, reason);
    if (record) {
        if (record->count < FREQUENT_TRAPS)
            record->count++;
        return;
    }
    record = ARENA_NEW(&code_domain(code)->arena, TrapRecord, 1);
    *record = (TrapRecord){.offset = offset, .reason = reason, .count = 1};
    do
        record->next = code->traps;
    while (!atomic_cas_u32(&code->traps, record->next, meta_address(record)));
}

bool profile_has_trapped(const Code *code, uint32_t offset, TrapReason reason)
{
    const TrapRecord *record = find(code, offset, reason);
    return record && (reason != TRAP_THROWS || record->count >= FREQUENT_TRAPS || flags.CompileEagerly);
}
