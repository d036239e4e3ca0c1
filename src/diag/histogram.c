/* histogram.c: each worker counts in a table of its own. */
#include "diag/histogram.h"
#include "base/map.h"
#include "gc/census.h"
#include "gc/heap.h"
#include "linker/loader.h"
#include "object/known.h"
#include "threads/safepoint.h"
#include <stdlib.h>

typedef struct {
    const Class *cls;
    size_t count, bytes;
} Row;

static Row *row_of(Map *rows, const Class *cls)
{
    Row *row = map_get(rows, cls);
    if (!row) {
        row = mem_alloc(sizeof(Row));
        *row = (Row){.cls = cls};
        map_put(rows, cls, row);
    }
    return row;
}

static void count_objects(void *tables, uint32_t worker, Object *const *objects, size_t count)
{
    Row *row = nullptr;
    for (size_t i = 0; i < count; i++) {
        if (!row || row->cls != object_class(objects[i]))
            row = row_of((Map *)tables + worker, object_class(objects[i]));
        row->count++;
        row->bytes += object_size_bytes(objects[i]);
    }
}

static int compare_rows(const void *first, const void *second)
{
    const Row *a = first, *b = second;
    return a->bytes != b->bytes ? (a->bytes < b->bytes ? 1 : -1) : strcmp(a->cls->name->chars, b->cls->name->chars);
}

static void print_rows(Text *text, const Row *rows, uint32_t count)
{
    Row total = {};
    text_append(text, " num     #instances         #bytes  class name (module)\n"
                      "-------------------------------------------------------\n");
    for (uint32_t i = 0; i < count; i++) {
        text_printf(text, "%4u: %13zu  %13zu  ", i + 1, rows[i].count, rows[i].bytes);
        class_print_name(text, rows[i].cls);
        const Symbol *module = class_module_name(rows[i].cls), *version = class_module_version(rows[i].cls);
        if (module)
            text_printf(text, " (%s%s%s)", module->chars, version ? "@" : "", version ? version->chars : "");
        text_append(text, "\n");
        total.count += rows[i].count;
        total.bytes += rows[i].bytes;
    }
    text_printf(text, "Total %13zu  %13zu\n", total.count, total.bytes);
}

MAY_GC void histogram_print(Thread *t, bool collects_first, Text *text)
{
    if (collects_first)
        heap_collect_fully(t, "Heap Inspection Initiated GC", false);
    safepoint_begin(t, "GC_HeapInspection");
    Map tables[CENSUS_MAX_WORKERS] = {}, *totals = &tables[0];
    census_in_parallel(count_objects, tables);
    for (Map *table = tables + 1; table != tables + CENSUS_MAX_WORKERS; table++) {
        MAP_FOR_EACH (entry, table) {
            AUTO_FREE Row *part = entry->value;
            Row *row = row_of(totals, part->cls);
            row->count += part->count;
            row->bytes += part->bytes;
        }
        map_free(table);
    }
    AUTO_FREE Row *rows = mem_alloc_zeroed(totals->count, sizeof(Row));
    uint32_t count = 0;
    MAP_FOR_EACH (entry, totals) {
        rows[count++] = *(Row *)entry->value;
        mem_free(entry->value);
    }
    map_free(totals);
    qsort(rows, count, sizeof(Row), compare_rows);
    print_rows(text, rows, count); /* while no class can be unloaded */
    safepoint_end(t);
}
