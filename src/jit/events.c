/* events.c: keeps the compiler's records true as classes come and go, and as objects move and die. */
#include "base/flags.h"
#include "base/lock.h"
#include "interp/retarget.h"
#include "jit/code_cache.h"
#include "jit/compile.h"
#include "jit/compile_queue.h"
#include "jit/installed.h"
#include "runtime/compiler.h"
#include "threads/safepoint.h"
#include <errno.h>
#include <string.h>

void compiler_initialize(void)
{
    if (flags.UseCompiler && !code_cache_reserve())
        fail_startup("Could not reserve executable memory for the code cache: %s. Lower -XX:ReservedCodeCacheSize, or "
                     "run with -Xint",
                     strerror(errno));
}

static bool is_tracked(const Class *cls)
{
    return flags.UseCompiler && cls->super && !class_is_interface(cls);
}

MAY_GC void compiler_add_class(Thread *t, Class *cls)
{
    if (!is_tracked(cls))
        return;
    lock_acquire(LOCK_COMPILER);
    subclasses_add(cls);
    bool breaks_code = claims_are_broken_by(cls);
    lock_release(LOCK_COMPILER);
    if (!breaks_code)
        return;
    safepoint_begin(t, "Deoptimize");
    lock_acquire(LOCK_COMPILER);
    installed_invalidate_broken_by(cls);
    lock_release(LOCK_COMPILER);
    safepoint_end(t);
}

void compiler_retract_class(const Class *cls)
{
    if (!is_tracked(cls))
        return;
    LOCK_SCOPE(LOCK_COMPILER);
    subclasses_remove(cls);
}

void compiler_redefine_class(Class *cls)
{
    LOCK_SCOPE(LOCK_COMPILER);
    cls->late_final_stores = 0;
    compile_note_unloading(); /* what is being compiled is just as stale */
    installed_invalidate_relying_on(cls);
}

void compiler_visit_weak_objects(WeakVisitor *weak)
{
    LOCK_SCOPE(LOCK_COMPILER);
    installed_visit_objects(weak);
}

void compiler_reclaim_code(void)
{
    LOCK_SCOPE(LOCK_COMPILER);
    installed_reclaim_if_due();
}

static void forget_dead_receivers(ReceiverProfile *profile)
{
    for (int i = 0; i < PROFILED_CLASSES; i++) {
        const Class *cls = meta_pointer(profile->classes[i]);
        if (cls && !cls->domain->is_marked)
            profile->classes[i] = profile->counts[i] = 0;
    }
}

static void clean_profiles(const Code *code)
{
    for (const Unit *ip = code->instructions; ip < code->instructions + code->length;) {
        Decoded decoded = op_decode(ip);
        if (decoded.op == OP_PROFILE_RECEIVER)
            forget_dead_receivers((ReceiverProfile *)decoded.immediates);
        ip += decoded.length;
    }
}

/* Most classes that die are method handles' forms, which have no instances. */
static bool profiles_name_dead_classes(void)
{
    for (const Domain *domain = domain_list(); domain; domain = domain->next)
        if (!domain->is_marked && domain->is_in_profiles)
            return true;
    return false;
}

void compiler_unload_classes(void)
{
    if (!flags.UseCompiler)
        return;
    LOCK_SCOPE(LOCK_COMPILER);
    compile_note_unloading();
    compile_queue_forget_dead();
    installed_forget_dead();
    bool cleans_profiles = profiles_name_dead_classes();
    for (const Domain *domain = domain_list(); domain; domain = domain->next) {
        for (Class *cls = domain->classes; cls && domain->is_marked; cls = cls->next_in_domain) {
            subclasses_forget_dead(cls);
            if (cleans_profiles)
                class_visit_code(cls, clean_profiles);
        }
    }
}
