/* allocation_sites.c: the table of the sites that have been sampled. Locking: LOCK_SAMPLES. */
#include "runtime/allocation_sites.h"
#include "base/flags.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/map.h"
#include "gc/samples.h"
#include "object/revision.h"
#include "runtime/backtrace.h"
#include "runtime/compiled_frame.h"
#include "runtime/compiler.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct AllocationSite {
    SiteRecord record;
    BacktraceFrame frame; /* all zeros if the thread had no Java frame */
    const Class *cls;
    struct AllocationSite *next; /* at the same frame */
    char *name;                  /* in a profile, which keeps a site after its classes are gone */
} AllocationSite;

static Map sites_by_frame;
static VECTOR(AllocationSite *) profiled_sites;

static BacktraceFrame allocating_frame(Thread *t)
{
    FRAMES_FOR_EACH (frame, t)
        if (frame.body->bytecode && !method_is_hidden(frame.body->method))
            return (BacktraceFrame){meta_address(frame.body), frame.pc};
    return (BacktraceFrame){};
}

static void print_name(Text *text, const AllocationSite *site)
{
    text_append(text, "class=");
    class_print_name(text, site->cls);
    text_append(text, " at=");
    if (site->frame.body)
        backtrace_print_place(text, site->frame);
    else
        text_append(text, "VM.start(Native Method)");
}

static AllocationSite *find_site(BacktraceFrame frame, const Class *cls)
{
    const void *key = (const void *)((uintptr_t)frame.body << 32 | frame.pc << 1 | 1);
    AllocationSite *first = map_get(&sites_by_frame, key), *site = first;
    while (site && site->cls != cls)
        site = site->next;
    if (site)
        return site;
    site = mem_alloc(sizeof *site);
    *site = (AllocationSite){.frame = frame, .cls = cls, .next = first};
    map_put(&sites_by_frame, key, site);
    if (flags.ProfileAllocationSites) {
        TEXT(name);
        print_name(&name, site);
        site->name = mem_copy_string(text_chars(&name));
        VECTOR_PUSH(&profiled_sites, site);
    }
    return site;
}

/* The class word of the instruction that the thread is at, if that allocates `cls`; else NULL. */
static Unit *allocating_word(const Thread *t, const Class *cls)
{
    FrameAnchor at = t->anchor;
    if (!at.frame)
        return nullptr;
    const Scope *scope = anchor_is_compiled(at) ? site_scope(anchor_compiled_site(at)) : nullptr;
    const Code *code = scope ? code_at_entry(scope->entry) : frame_code(at.frame);
    if (!code->body->bytecode || method_is_hidden(code->body->method))
        return nullptr;
    Decoded decoded = op_decode(code->instructions + (scope ? scope->offset : code_site(code, at.ip)->offset));
    bool allocates = decoded.op == OP_NEW || decoded.op == OP_NEW_ARRAY;
    return allocates && class_of_new(unit_word(decoded.immediates)) == cls ? (Unit *)decoded.immediates : nullptr;
}

static void apply_judgement(const Thread *t, const AllocationSite *site, bool is_pretenured)
{
    Unit *word = allocating_word(t, site->cls);
    if (!word)
        return;
    if (new_is_pretenured(unit_word(word)) != is_pretenured) {
        *(volatile uint8_t *)word = is_pretenured ? NEW_IN_OLD_BUFFER : 0;
        if (log_is_enabled(LOG_GC_AGE, LEVEL_DEBUG)) {
            TEXT(name);
            print_name(&name, site);
            log_write(LOG_GC_AGE, LEVEL_DEBUG, "Born %s: %s", is_pretenured ? "old" : "young", text_chars(&name));
        }
    }
    const CompiledSite *compiled = anchor_is_compiled(t->anchor) ? anchor_compiled_site(t->anchor) : nullptr;
    if (compiled && (compiled->kind == SITE_NEW || compiled->kind == SITE_NEW_ARRAY) &&
        compiled->reason != NEW_IS_PART && (compiled->reason == NEW_IS_PRETENURED) != is_pretenured)
        compiler_note_outdated(site_method(compiled));
}

void allocation_sites_note(Thread *t, Allocation allocation, size_t size_bytes)
{
    BacktraceFrame frame = allocating_frame(t);
    lock_acquire(LOCK_SAMPLES);
    AllocationSite *site = find_site(frame, object_class(allocation.object));
    samples_add(&site->record, allocation.object, size_bytes, allocation.sampled_bytes);
    lock_release(LOCK_SAMPLES);
    const SiteHistory *history = &site->record.history;
    if (history->is_pretenured || history->reversals)
        apply_judgement(t, site, history->is_pretenured);
}

static bool is_unloaded(const AllocationSite *site)
{
    const MethodBody *body = meta_pointer(site->frame.body);
    return !site->cls->domain->is_marked || (body && !pool_domain(body->pool)->is_marked);
}

static bool drop_unloaded(MapEntry *entry, void *context)
{
    (void)context;
    AllocationSite *kept = nullptr;
    for (AllocationSite *site = entry->value, *next; site; site = next) {
        next = site->next;
        if (!is_unloaded(site)) {
            site->next = kept;
            kept = site;
        } else if (!site->name) {
            mem_free(site);
        }
    }
    entry->value = kept;
    return !kept;
}

void allocation_sites_unload(void)
{
    LOCK_SCOPE(LOCK_SAMPLES);
    map_remove_if(&sites_by_frame, drop_unloaded, nullptr);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const AllocationSite *)a)->name, ((const AllocationSite *)b)->name);
}

static int compare_allocated(const void *a, const void *b)
{
    uint64_t first = ((const AllocationSite *)a)->record.allocated_bytes;
    uint64_t second = ((const AllocationSite *)b)->record.allocated_bytes;
    return first != second ? (first < second) - (first > second) : compare_names(a, b);
}

/* Adds up the sites of one name: several bytecodes on a line, or a class that was loaded again. Returns the count. */
static uint32_t merge_namesakes(AllocationSite *sites, uint32_t count)
{
    qsort(sites, count, sizeof *sites, compare_names);
    uint32_t merged = 0;
    for (const AllocationSite *site = sites; site < sites + count; site++) {
        if (!merged || compare_names(site, &sites[merged - 1]) != 0) {
            sites[merged++] = *site;
            continue;
        }
        SiteRecord *sum = &sites[merged - 1].record;
        sum->allocated_bytes += site->record.allocated_bytes;
        sum->survived_bytes += site->record.survived_bytes;
        sum->promoted_bytes += site->record.promoted_bytes;
    }
    return merged;
}

void allocation_sites_print(Text *text)
{
    LOCK_SCOPE(LOCK_SAMPLES);
    AUTO_FREE AllocationSite *sites = mem_alloc_zeroed(profiled_sites.count + 1, sizeof *sites);
    for (uint32_t i = 0; i < profiled_sites.count; i++)
        sites[i] = *profiled_sites.items[i];
    uint32_t count = merge_namesakes(sites, profiled_sites.count);
    qsort(sites, count, sizeof *sites, compare_allocated);
    for (const AllocationSite *site = sites; site < sites + count; site++)
        text_printf(text, "Site allocated=%" PRIu64 " survived=%" PRIu64 " promoted=%" PRIu64 " %s\n",
                    site->record.allocated_bytes, site->record.survived_bytes, site->record.promoted_bytes, site->name);
}
