/* tiers.c: decides what is compiled, when, and at which budget: interpreter -> quick code -> full code.
 * Each report from something that waits adds what that wait has cost to its heat, so the queue serves first whatever
 * loses most. Each replacement and each loss of code raises the price of the next compilation. */
#include "base/flags.h"
#include "base/lock.h"
#include "jit/compile.h"
#include "jit/compile_log.h"
#include "jit/compile_queue.h"
#include "jit/traps.h"
#include "runtime/compiler.h"
#include "threads/thread.h"

enum {
    /* Heat is in interpreted calls. Quick code loses little, and a full compilation costs several quick ones. */
    CALLS_HEAT = ENTRY_REPORT_MASK + 1,
    LOOP_HEAT = (LOOP_REPORT_MASK + 1) / 2,
    QUICK_CODE_HEAT = 32,
    TRAP_HEAT = 16,

    HOT_REPORT_INTERVAL = 8000, /* of Code.hotness, while full code is awaited */
    LONG_LOOP_TURNS = 1000,     /* for each call */
    MAX_TRAP_DOUBLINGS = 20,
    CALL_SITE_REPLACEMENTS = 3,

    /* Under -Xcomp, these many replacements follow one trap each, and the first few are quick. */
    EAGER_REPLACEMENTS = 8,
    EAGER_QUICK_REPLACEMENTS = 2,
};

#define COMPILER_STACK_BYTES (256 * KB)

static bool may_compile(const Entrance *entrance)
{
    return !entrance->is_being_compiled && !entrance->has_failed[entrance->budget] && !mem_is_exhausted();
}

static void request(Entrance *entrance, uint32_t heat)
{
    if (may_compile(entrance))
        compile_queue_add(entrance, heat);
}

/* Returns the entrance if the calling thread is to compile it itself. */
static Entrance *request_or_take(const Thread *t, Entrance *entrance, uint32_t heat)
{
    if (flags.DeoptimizeALot)
        compile_queue_start_thread();
    bool has_stack = (char *)__builtin_frame_address(0) > t->native_stack_limit + COMPILER_STACK_BYTES;
    if (flags.BackgroundCompilation || !has_stack || !may_compile(entrance)) {
        request(entrance, heat);
        return nullptr;
    }
    compile_queue_remove(entrance);
    entrance->is_being_compiled = true;
    return entrance;
}

static Entrance *consider_calls(const Thread *t, Code *code, Unit *counter)
{
    LOCK_SCOPE(LOCK_COMPILER);
    Entrance *start = entrance_at(code, counter);
    if (start->installed)
        return nullptr;
    if (flags.CompileEagerly && start->losses < EAGER_REPLACEMENTS)
        return request_or_take(t, start, CALLS_HEAT);
    return entrance_is_warm(start, flags.QuickCompileThreshold) ? request_or_take(t, start, CALLS_HEAT) : nullptr;
}

/* A loop warms its method up, for later calls. It gets code of its own only if that does not end its reports. */
static Entrance *consider_loop(const Thread *t, Code *code, Unit *counter)
{
    LOCK_SCOPE(LOCK_COMPILER);
    Entrance *loop = entrance_at(code, counter);
    Unit *entry_counter = code_entry_counter(code);
    uint32_t calls = entry_counter ? counter_executions(entry_counter) : 0;
    if (calls > 1) {
        Entrance *start = entrance_at(code, entry_counter);
        if (!start->installed && !start->has_failed[start->budget] && !start->losses) {
            if (counter_executions(counter) / calls < LONG_LOOP_TURNS)
                loop->cold_count = counter_executions(counter);
            if (request_or_take(t, start, LOOP_HEAT))
                return start;
        }
    }
    bool is_due = !loop->installed && entrance_is_warm(loop, flags.OsrCompileThreshold);
    return is_due ? request_or_take(t, loop, LOOP_HEAT) : nullptr;
}

MAY_GC void compiler_note_count(Thread *t, Code *code, Unit *counter)
{
    uint32_t executions = counter_executions(counter);
    Entrance *taken = nullptr;
    if (counter != code_entry_counter(code)) {
        if (executions >= MIN(flags.QuickCompileLoopThreshold, flags.OsrCompileThreshold))
            taken = consider_loop(t, code, counter);
    } else if (executions >= flags.QuickCompileThreshold || flags.CompileEagerly) {
        taken = consider_calls(t, code, counter);
    }
    if (taken)
        compile_entrance(t, taken);
}

static bool has_full_code(const Entrance *entrance)
{
    return entrance->installed && entrance->installed->method->budget == BUDGET_FULL;
}

MAY_GC bool compiler_note_hot(Thread *t, CompiledMethod *method)
{
    Entrance *entrance = method->installed->entrance;
    lock_acquire(LOCK_COMPILER);
    bool is_outdated = has_full_code(entrance);
    bool is_final = entrance->has_failed[BUDGET_FULL] || !flags.UseFullBudget;
    Entrance *taken = nullptr;
    if (!is_outdated && !is_final) {
        entrance->budget = BUDGET_FULL;
        taken = request_or_take(t, entrance, QUICK_CODE_HEAT);
    }
    lock_release(LOCK_COMPILER);
    method->code->hotness = is_final ? INT32_MAX : HOT_REPORT_INTERVAL;
    if (taken)
        compile_entrance(t, taken);
    return is_outdated;
}

static uint64_t tolerated_traps(const Entrance *entrance)
{
    int replacements = entrance->replacements - (flags.CompileEagerly ? EAGER_REPLACEMENTS : 0);
    if (replacements < 0)
        return 1;
    return (uint64_t)MIN(flags.TrapsBeforeRecompiling, INT32_MAX) << MIN(replacements, MAX_TRAP_DOUBLINGS);
}

static void condemn(Installed *installed)
{
    Entrance *entrance = installed->entrance;
    installed->is_condemned = true;
    count_event(&entrance->replacements);
    if (installed->trap_reasons >> TRAP_CALL_SITE & 1)
        count_event(&entrance->call_site_replacements);
    if (entrance->call_site_replacements >= CALL_SITE_REPLACEMENTS)
        entrance->code->call_sites_change = true;
    if (flags.CompileEagerly && flags.UseFullBudget && entrance->replacements >= EAGER_QUICK_REPLACEMENTS &&
        !entrance->has_failed[BUDGET_FULL])
        entrance->budget = BUDGET_FULL;
}

/* A trap cannot compile, so it has the next execution of the counter report. */
static void send_to_interpreter(Entrance *entrance, const char *reason)
{
    compile_log_fate(entrance->installed, "withdrawn", reason);
    installed_withdraw(entrance);
    uint32_t mask = entrance->osr_offset == NO_OSR ? ENTRY_REPORT_MASK : LOOP_REPORT_MASK;
    unit_set_word(entrance->counter + 1, counter_executions(entrance->counter) & ~mask);
}

static void replace(Installed *installed)
{
    Entrance *entrance = installed->entrance;
    LOCK_SCOPE(LOCK_COMPILER);
    if (entrance->installed != installed)
        return;
    if (!installed->is_condemned)
        condemn(installed);
    if (entrance->has_failed[entrance->budget] && !entrance_needs_pause(entrance))
        send_to_interpreter(entrance, "it cannot be replaced");
    else if (!flags.BackgroundCompilation && !entrance_needs_pause(entrance))
        send_to_interpreter(entrance, "it is to be replaced");
    else
        request(entrance, TRAP_HEAT);
}

void compiler_note_trap(CompiledMethod *method, const CompiledSite *site)
{
    const Scope *scope = compiled_link(method, site->scope);
    traps_record(code_at_entry(scope->entry), scope->offset, site->reason);
    if (!trap_calls_for_replacement(site->reason))
        return;
    Installed *installed = method->installed;
    Entrance *entrance = installed->entrance;
    installed->trap_reasons |= 1U << site->reason;
    if (++installed->trap_count < tolerated_traps(entrance) && !installed->is_condemned)
        return;
    replace(installed);
}

void compiler_note_outdated(CompiledMethod *method)
{
    method->is_outdated = true;
    replace(method->installed);
}
