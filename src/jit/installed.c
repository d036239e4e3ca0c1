/* installed.c: see installed.h. */
#include "jit/installed.h"
#include "base/flags.h"
#include "jit/code_cache.h"
#include "jit/compile_log.h"
#include "jit/direct_calls.h"
#include "runtime/compiler.h"
#include "threads/thread_list.h"
#include <string.h>

#define RECLAIM_BATCH_BYTES (256 * KB)

typedef VECTOR(Installed *) InstalledList;

static InstalledList everything; /* oldest first */
static InstalledList young;      /* those that may have young objects */
static size_t withdrawn_bytes;   /* since the last reclamation */

static bool is_current(const Installed *installed)
{
    return installed->entrance->installed == installed;
}

static Ref *objects_of(const CompiledMethod *method)
{
    return compiled_link(method, method->objects);
}

static void set_current(Entrance *entrance, Installed *installed)
{
    if (entrance->installed)
        withdrawn_bytes += entrance->installed->method->size_bytes;
    entrance->installed = installed;
    entrance_redirect(entrance, installed ? installed->method : nullptr);
    if (entrance->osr_offset == NO_OSR)
        direct_calls_redirect(entrance->code);
}

const char *installed_add(Entrance *entrance, const Compilation *compilation, const CompiledMethod *generated,
                          uint32_t number)
{
    VECTOR_FOR_EACH (assumption, &compilation->assumptions)
        if (!assumption_holds(assumption))
            return "a class was loaded meanwhile";
    CompiledMethod *method = code_cache_alloc(generated->size_bytes);
    if (!method)
        return "the code cache is full";
    Installed *installed = mem_alloc(sizeof(Installed) + compilation->assumptions.count * sizeof(Claim *));
    *installed =
        (Installed){.method = method, .entrance = entrance, .number = number, .relied_on = compilation->relied_on};
    VECTOR_FOR_EACH (assumption, &compilation->assumptions)
        installed->claims[installed->claim_count++] = claim_stake(assumption);

    memcpy(method, generated, generated->size_bytes);
    method->code = entrance->code;
    method->osr_offset = entrance->osr_offset;
    method->budget = compilation->budget;
    method->installed = installed;
    for (uint32_t i = 0; i < method->object_count; i++)
        objects_of(method)[i] = *compilation->graph->objects[i].place;
    direct_calls_link(method);
    VECTOR_PUSH(&everything, installed);
    if (method->object_count)
        VECTOR_PUSH(&young, installed);
    if (!entrance->installed && method->budget == BUDGET_QUICK)
        entrance->code->hotness = (int32_t)MIN(flags.FullCompileThreshold, INT32_MAX);
    compile_log_installed(installed, compilation, entrance->installed);
    set_current(entrance, installed);
    return nullptr;
}

void installed_withdraw(Entrance *entrance)
{
    set_current(entrance, nullptr);
}

static void release_claims(Installed *installed)
{
    while (installed->claim_count)
        claim_release(installed->claims[--installed->claim_count]);
}

static void invalidate(Installed *installed, const char *reason)
{
    if (installed->method->is_invalid)
        return;
    compile_log_fate(installed, "invalidated", reason);
    if (is_current(installed))
        installed_withdraw(installed->entrance);
    release_claims(installed);
    compiled_method_invalidate(installed->method);
    installed->method->is_invalid = true;
}

/* For causes that may well come again. */
static void invalidate_and_cool(Installed *installed, const char *reason)
{
    if (is_current(installed))
        entrance_cool(installed->entrance);
    invalidate(installed, reason);
}

void installed_invalidate_broken_by(const Class *cls)
{
    TEXT(reason);
    class_print_name(&reason, cls);
    text_append(&reason, " was loaded");
    VECTOR_FOR_EACH (each, &everything)
        for (uint32_t i = 0; i < (*each)->claim_count; i++)
            if (claim_is_broken_by((*each)->claims[i], cls))
                invalidate_and_cool(*each, reason.chars);
}

void installed_invalidate_relying_on(const Class *cls)
{
    VECTOR_FOR_EACH (each, &everything)
        if (class_summary_may_have(&(*each)->relied_on, cls))
            invalidate(*each, "a class was redefined");
}

void installed_invalidate_all(void)
{
    VECTOR_FOR_EACH (each, &everything)
        invalidate(*each, "DeoptimizeALot");
}

/* Returns whether any is still young. */
static bool visit_objects(Installed *installed, WeakVisitor *weak)
{
    bool has_young = false;
    Ref *objects = objects_of(installed->method);
    for (uint32_t i = 0; i < installed->method->object_count; i++) {
        if (!objects[i])
            continue;
        weak->visitor.visit(&weak->visitor, &objects[i]);
        if (objects[i])
            has_young |= weak->is_young(objects[i]);
        else
            invalidate_and_cool(installed, "an object that it uses has died");
    }
    return has_young;
}

void installed_visit_objects(WeakVisitor *weak)
{
    InstalledList visited = weak->young_only ? young : everything;
    young.count = 0;
    VECTOR_FOR_EACH (each, &visited)
        if (visit_objects(*each, weak))
            VECTOR_PUSH(&young, *each);
}

static void free_if(bool (*is_garbage)(const Installed *installed), const char *reason)
{
    uint32_t kept = 0;
    VECTOR_FOR_EACH (each, &young)
        if (!is_garbage(*each))
            young.items[kept++] = *each;
    young.count = kept;
    kept = 0;
    VECTOR_FOR_EACH (each, &everything) {
        Installed *installed = *each;
        if (!is_garbage(installed)) {
            everything.items[kept++] = installed;
            continue;
        }
        compile_log_fate(installed, "freed", reason);
        release_claims(installed);
        direct_calls_unlink(installed->method);
        code_cache_free(installed->method, installed->method->size_bytes);
        mem_free(installed);
    }
    everything.count = kept;
}

static bool is_of_dead_class(const Installed *installed)
{
    return !code_domain(installed->method->code)->is_marked;
}

void installed_forget_dead(void)
{
    free_if(is_of_dead_class, "its class was unloaded");
    VECTOR_FOR_EACH (each, &everything)
        for (uint32_t i = 0; i < (*each)->claim_count; i++)
            if (!(*each)->claims[i]->assumption.context->domain->is_marked)
                invalidate_and_cool(*each, "a class that it uses was unloaded");
}

static void note_frame(CompiledMethod *method)
{
    method->installed->has_frames = true;
}

static void find_frames(void)
{
    VECTOR_FOR_EACH (each, &everything)
        (*each)->has_frames = false;
    THREADS_FOR_EACH (thread)
        frames_visit_compiled(thread, note_frame);
}

static bool is_unused(const Installed *installed)
{
    return !installed->has_frames && !is_current(installed);
}

static void free_unused(void)
{
    free_if(is_unused, "it is out of use");
    withdrawn_bytes = 0;
}

void installed_reclaim_if_due(void)
{
    if (withdrawn_bytes < MAX(RECLAIM_BATCH_BYTES, code_cache_used_bytes() / 16))
        return;
    find_frames();
    free_unused();
}

/* Code that is still hot comes back, and is then the newest. */
static void evict(size_t wanted_bytes)
{
    VECTOR_FOR_EACH (each, &everything) {
        if (withdrawn_bytes >= wanted_bytes)
            break;
        if ((*each)->has_frames || !is_current(*each))
            continue;
        compile_log_fate(*each, "evicted", "the code cache is full");
        entrance_cool((*each)->entrance);
        installed_withdraw((*each)->entrance);
    }
}

void installed_make_room(size_t size_bytes)
{
    size_t capacity_bytes = code_cache_capacity_bytes();
    find_frames();
    free_unused();
    if (code_cache_has_room(size_bytes) && code_cache_used_bytes() < capacity_bytes - capacity_bytes / 8)
        return;
    evict(capacity_bytes / 2);
    free_unused();
}
