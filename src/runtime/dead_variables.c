/* dead_variables.c: Locking: only pauses write here, so a running thread may read. */
#include "runtime/dead_variables.h"
#include "base/map.h"
#include "base/symbol.h"
#include "gc/embedder.h"
#include "interp/code.h"
#include "runtime/backtrace.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Symbol *name;
    uint64_t pause;
    size_t pause_bytes, most_bytes;
} Record;

static Map records_by_name, records_by_variable;

/* A variable that has gone out of scope leaves its value in the slot. */
static const Symbol *latest_name(const MethodBody *body, DeadVariable variable)
{
    bool slots_are_locals = body->code->local_count == body->bytecode->max_locals;
    const Symbol *name = nullptr;
    for (int pc = variable.pc; slots_are_locals && !name && pc >= 0; pc--)
        name = bytecode_local_name(body->pool->file, body->bytecode, (uint32_t)pc, variable.slot);
    return name;
}

static Record *record_by_name(DeadVariable variable)
{
    const MethodBody *body = meta_pointer(variable.body);
    const Symbol *local = latest_name(body, variable);
    TEXT(text);
    if (local)
        text_printf(&text, "variable=%s at=", local->chars);
    else
        text_printf(&text, "variable=local%u at=", variable.slot);
    backtrace_print_place(&text, (BacktraceFrame){variable.body, variable.pc});
    const Symbol *name = symbol_intern(text_chars(&text));
    Record *record = map_get(&records_by_name, name);
    if (!record) {
        record = mem_alloc_zeroed(1, sizeof *record);
        record->name = name;
        map_put(&records_by_name, name, record);
    }
    return record;
}

void embedder_note_dead_bytes(DeadVariable variable, size_t size_bytes, uint64_t pause)
{
    const void *key = (const void *)((uintptr_t)variable.body << 32 | (uintptr_t)variable.pc << 16 | variable.slot);
    Record *record = map_get(&records_by_variable, key);
    if (!record) {
        record = record_by_name(variable);
        map_put(&records_by_variable, key, record);
    }
    record->pause_bytes = (record->pause == pause ? record->pause_bytes : 0) + size_bytes;
    record->pause = pause;
    record->most_bytes = MAX(record->most_bytes, record->pause_bytes);
}

/* Another method may get a freed one's address. The records are found again by name. */
void dead_variables_unload(void)
{
    map_free(&records_by_variable);
}

static int compare_records(const void *a, const void *b)
{
    const Record *first = a, *second = b;
    if (first->most_bytes != second->most_bytes)
        return first->most_bytes < second->most_bytes ? 1 : -1;
    return strcmp(first->name->chars, second->name->chars);
}

void dead_variables_print(Text *text)
{
    AUTO_FREE Record *records = mem_alloc_zeroed(records_by_name.count + 1, sizeof *records);
    size_t count = 0;
    MAP_FOR_EACH (entry, &records_by_name)
        records[count++] = *(const Record *)entry->value;
    qsort(records, count, sizeof *records, compare_records);
    for (const Record *record = records; record < records + count; record++)
        text_printf(text, "Dead bytes=%zu %s\n", record->most_bytes, record->name->chars);
}
