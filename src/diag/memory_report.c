/* memory_report.c: nothing is tracked for these reports: the rooms, the allocator and the kernel count anyway. */
#include "diag/memory_report.h"
#include "base/flags.h"
#include "base/lock.h"
#include "gc/generations.h"
#include "jit/code_cache.h"
#include "linker/loader.h"
#include "threads/thread_list.h"
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

static void print_space(Text *text, const char *name, HeapUsage usage)
{
    text_printf(text, "  %s space %zuK, %3zu%% used\n", name, usage.committed_bytes / KB,
                usage.used_bytes * 100 / MAX(usage.committed_bytes, 1));
}

void memory_report_heap(Text *text)
{
    HeapStatistics statistics = heap_statistics();
    HeapUsage nursery = statistics.pools[POOL_NURSERY], survivor = statistics.pools[POOL_SURVIVOR];
    HeapUsage old = statistics.pools[POOL_OLD];
    text_printf(text, " def new generation   total %zuK, used %zuK\n",
                (nursery.committed_bytes + survivor.committed_bytes) / KB,
                (nursery.used_bytes + survivor.used_bytes) / KB);
    print_space(text, "eden", nursery);
    print_space(text, "from", survivor);
    text_printf(text, " tenured generation   total %zuK, used %zuK\n", old.committed_bytes / KB, old.used_bytes / KB);
    print_space(text, " the", old);
    text_printf(text, " Metaspace       used %zuK\n", metadata_used_bytes() / KB);
}

size_t pool_initial_bytes(HeapPool pool)
{
    size_t nursery_bytes = MIN(policy_first_plan(&generations.config).nursery_bytes, flags.InitialHeapSize);
    return pool == POOL_NURSERY ? nursery_bytes : pool == POOL_OLD ? flags.InitialHeapSize - nursery_bytes : 0;
}

HeapUsage code_cache_usage(void)
{
    LOCK_SCOPE(LOCK_COMPILER);
    return (HeapUsage){code_cache_used_bytes(), code_cache_used_bytes(), code_cache_capacity_bytes()};
}

void memory_report_code(Text *text)
{
    HeapUsage usage = code_cache_usage();
    text_printf(text, "CodeCache: size=%zuKb used=%zuKb free=%zuKb\n", usage.max_bytes / KB, usage.used_bytes / KB,
                (usage.max_bytes - usage.used_bytes) / KB);
}

static size_t resident_bytes(void *start, size_t size_bytes)
{
    size_t page_bytes = (size_t)getpagesize(), count = size_bytes / page_bytes, resident = 0;
    AUTO_FREE unsigned char *pages = mem_alloc_zeroed(count, 1);
    mincore(start, size_bytes, pages);
    for (size_t i = 0; i < count; i++)
        resident += pages[i] & 1;
    return resident * page_bytes;
}

typedef struct {
    const char *name;
    size_t reserved_bytes, committed_bytes;
    Text details;
} Category;

static void measure_threads(Category *category)
{
    LOCK_SCOPE(LOCK_THREADS);
    THREADS_FOR_EACH (thread) {
        category->reserved_bytes += thread->mapping_bytes;
        category->committed_bytes += resident_bytes(thread->mapping, thread->mapping_bytes);
    }
    text_printf(&category->details, "thread #%u", thread_list.threads.count);
}

void memory_report_native(Text *text, const char *unit_name, size_t unit_bytes, bool is_detailed)
{
    enum { HEAP, CLASS, THREAD, CODE, MALLOC, COUNT };
    HeapUsage heap = heap_usage(), code = code_cache_usage();
    MallocUsage allocator = mem_usage();
    Category categories[COUNT] = {
        [HEAP] = {"Java Heap", heap.max_bytes, heap.committed_bytes, {0}},
        [CLASS] = {"Class", metadata_used_bytes(), metadata_used_bytes(), {0}},
        [THREAD] = {"Thread", 0, 0, {0}},
        [CODE] = {"Code", code.max_bytes, code.committed_bytes, {0}},
        [MALLOC] = {"Malloc", allocator.reserved_bytes, allocator.resident_bytes, {0}},
    };
    ClassCounts classes = loader_class_counts();
    text_printf(&categories[HEAP].details, "used=%zu%s", heap.used_bytes / unit_bytes, unit_name);
    text_printf(&categories[CLASS].details, "classes #%" PRIu64, classes.loaded - classes.unloaded);
    measure_threads(&categories[THREAD]);
    text_printf(&categories[CODE].details, "used=%zu%s", code.used_bytes / unit_bytes, unit_name);
    text_printf(&categories[MALLOC].details, "%s: allocated=%zu%s", allocator.name,
                allocator.allocated_bytes / unit_bytes, unit_name);

    TEXT(rows);
    size_t reserved_bytes = 0, committed_bytes = 0;
    for (Category *category = categories; category != categories + COUNT; category++) {
        reserved_bytes += category->reserved_bytes;
        committed_bytes += category->committed_bytes;
        text_printf(&rows, "-%26s (reserved=%zu%s, committed=%zu%s)\n%28s(%s)\n\n", category->name,
                    category->reserved_bytes / unit_bytes, unit_name, category->committed_bytes / unit_bytes, unit_name,
                    "", category->details.chars);
        text_free(&category->details);
    }
    text_printf(text, "\nNative Memory Tracking:\n\nTotal: reserved=%zu%s, committed=%zu%s\n\n%s",
                reserved_bytes / unit_bytes, unit_name, committed_bytes / unit_bytes, unit_name, rows.chars);
    if (is_detailed)
        mem_print_statistics(text);
}
