/* compile.c: see compile.h. */
#include "jit/compile.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/lock.h"
#include "jit/code_cache.h"
#include "jit/compile_log.h"
#include "runtime/compiler.h"
#include "runtime/options.h"
#include "threads/safepoint.h"
#include <fnmatch.h>

/* No method may take more of the code cache than this share, lest it evict the others again and again. */
enum { LARGEST_SHARE = 4 };

enum { MAX_REFUSALS = 32 };

static volatile uint32_t unloadings, started_count;
static volatile uint64_t total_nanos;

void compile_note_unloading(void)
{
    unloadings++;
}

uint32_t compiler_compilation_count(void)
{
    return started_count;
}

int64_t compiler_total_nanos(void)
{
    return (int64_t)total_nanos;
}

static bool is_stale(const Compilation *compilation)
{
    return compilation->unloadings != unloadings;
}

MAY_GC bool compilation_poll(Compilation *compilation)
{
    if (safepoint_is_requested(compilation->thread))
        safepoint_block(compilation->thread);
    return !is_stale(compilation);
}

bool compilation_is_excluded(const Method *method)
{
    if (!options.excluded_methods.count)
        return false;
    TEXT(name);
    method_print_short_name(&name, method);
    VECTOR_FOR_EACH (pattern, &options.excluded_methods)
        if (fnmatch(*pattern, name.chars, 0) == 0)
            return true;
    return false;
}

MAY_GC static const CompiledMethod *generate(Compilation *compilation)
{
    if (!graph_build(compilation))
        return nullptr;
    thread_enter_safe(compilation->thread);
    graph_optimize(compilation);
    const CompiledMethod *generated = compilation->failure ? nullptr : graph_generate_code(compilation);
    thread_leave_safe(compilation->thread);
    return generated;
}

static bool needs_pause(Compilation *compilation, const Entrance *entrance, const CompiledMethod *generated)
{
    LOCK_SCOPE(LOCK_COMPILER);
    if (generated->size_bytes <= code_cache_capacity_bytes() / LARGEST_SHARE)
        return entrance_needs_pause(entrance) || !code_cache_has_room(generated->size_bytes);
    compilation->failure = "it is too large for the code cache";
    return false;
}

static void give_up(Entrance *entrance, Budget budget)
{
    entrance->has_failed[budget] = true;
    if (entrance->osr_offset == NO_OSR)
        entrance->budget = BUDGET_QUICK;
}

/* An attempt that only came at a bad time is repeated, once the entrance has warmed up again. */
static void conclude(const Compilation *compilation, Entrance *entrance, const CompiledMethod *generated,
                     uint32_t number)
{
    if (!is_stale(compilation) && (compilation->failure || !generated)) {
        compile_log_failure(compilation, number, compilation->failure ?: "it has no machine code");
        give_up(entrance, compilation->budget);
        return;
    }
    const char *refusal = is_stale(compilation) ? "classes were unloaded meanwhile"
                                                : installed_add(entrance, compilation, generated, number);
    entrance->refusals = refusal ? entrance->refusals + 1 : 0;
    if (!refusal)
        return;
    compile_log_failure(compilation, number, refusal);
    entrance_cool(entrance);
    if (entrance->refusals >= MAX_REFUSALS)
        give_up(entrance, compilation->budget);
}

MAY_GC void compile_entrance(Thread *t, Entrance *entrance)
{
    HANDLE_SCOPE(t);
    handle_new(t, pool_keeper(entrance->code->body->pool)); /* keeps the entrance itself */
    Compilation compilation = {.thread = t,
                               .code = entrance->code,
                               .osr_offset = entrance->osr_offset,
                               .budget = entrance->budget,
                               .unloadings = unloadings,
                               .start_nanos = clock_monotonic_nanos()};
    uint32_t number = atomic_add_u32(&started_count, 1) + 1;
    const CompiledMethod *generated = nullptr;
    if (flag_is_set(FLAG_CompileAtMost) && number > flags.CompileAtMost)
        compilation.failure = "it comes after CompileAtMost";
    else
        generated = generate(&compilation);

    bool pauses = generated && needs_pause(&compilation, entrance, generated);
    if (pauses)
        safepoint_begin(t, "InstallCode");
    lock_acquire(LOCK_COMPILER);
    if (pauses && !code_cache_has_room(generated->size_bytes))
        installed_make_room(generated->size_bytes);
    conclude(&compilation, entrance, generated, number);
    entrance->is_being_compiled = false;
    lock_release(LOCK_COMPILER);
    if (pauses)
        safepoint_end(t);

    VECTOR_FREE(&compilation.assumptions);
    arena_release(&compilation.arena);
    atomic_add_u64(&total_nanos, (uint64_t)(clock_monotonic_nanos() - compilation.start_nanos));
}
