/* builtin.c: finds the VM's implementation of a JDK method. Most methods belong to a class that has none, and cost one
 * probe of a map that is built once and then only read. */
#include "native/builtin.h"
#include "base/flags.h"
#include "base/map.h"
#include "base/memory.h"
#include "linker/loader.h"
#include "native/seeded_entropy.h"
#include "object/known.h"
#include "threads/scheduler.h"
#include "threads/yield_point.h"
#include <pthread.h>
#include <string.h>

extern const BuiltinClass first_builtin_class[] __asm__("__start_tenure_builtins");
extern const BuiltinClass builtin_classes_end[] __asm__("__stop_tenure_builtins");

typedef struct Registration {
    const BuiltinClass *rows;
    const struct Registration *next; /* for the same class */
} Registration;

static Map registrations_by_class_name;

static void index_registrations(void)
{
    /* NOLINTNEXTLINE(clang-analyzer-security.PointerSub): the two ends of one section */
    Registration *registration = mem_alloc_zeroed(builtin_classes_end - first_builtin_class, sizeof(Registration));
    for (const BuiltinClass *rows = first_builtin_class; rows < builtin_classes_end; rows++) {
        const Symbol *name = symbol_intern(rows->class_name);
        *registration = (Registration){rows, map_get(&registrations_by_class_name, name)};
        map_put(&registrations_by_class_name, name, registration++);
    }
}

/* A method's builtin and its intrinsic may stand in different rows. */
static BuiltinMethod find(const Method *method)
{
    static pthread_once_t indexed = PTHREAD_ONCE_INIT;
    BuiltinMethod found = {};
    if (!loader_is_jdk(method->holder->loader))
        return found;
    pthread_once(&indexed, index_registrations);
    const char *name = method->name->chars;
    for (const Registration *each = map_get(&registrations_by_class_name, method->holder->name); each;
         each = each->next) {
        for (const BuiltinMethod *row = each->rows->methods; row < each->rows->methods + each->rows->count; row++) {
            if (row->name[0] == name[0] && strcmp(row->name, name) == 0 &&
                strcmp(row->descriptor, method->descriptor->chars) == 0) {
                found.builtin = row->builtin ?: found.builtin;
                found.intrinsic = row->intrinsic ?: found.intrinsic;
            }
        }
    }
    return found;
}

Slot builtin_do_nothing(Thread *t, Arguments arguments)
{
    return SLOT_VOID;
}

Builtin native_find_builtin(const Method *method)
{
    return find(method).builtin;
}

/* Compiled code does better to inline these, and can only if the interpreter has run and profiled their bytecode. */
static bool is_better_inlined(const Method *method)
{
    static const char *const classes[] = {
        "java/util/HashMap", "java/util/concurrent/ConcurrentHashMap", "java/util/ArrayList",
        "java/util/Objects", "jdk/internal/util/Preconditions",        "java/lang/Character"};
    static const char *const names[] = {
        "length",         "isEmpty",          "charAt",   "codePointAt",   "valueOf",
        "compare",        "compareUnsigned",  "addExact", "subtractExact", "multiplyExact",
        "floatToIntBits", "doubleToLongBits", "cast",     "newInstance",   "mix",
        "newString"};
    bool is_listed = method->holder == known.String && method->name == SYMBOL("hashCode");
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        is_listed |= !strcmp(method->holder->name->chars, classes[i]);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        is_listed |= !strcmp(method->name->chars, names[i]);
    return is_listed;
}

/* An intrinsic has no yield points, and would hide the races in these. */
static bool needs_yield_points(const Method *method)
{
    const char *name = method->holder->name->chars;
    return yield_points.are_on && (has_prefix(name, "java/util/") ? strstr(name, "Map") || strstr(name, "List")
                                                                  : strstr(name, "StringBu") != nullptr);
}

Intrinsic native_find_intrinsic(const Method *method)
{
    Intrinsic seeded = scheduler_is_on ? seeded_entropy_find(method) : nullptr;
    if (seeded)
        return seeded;
    /* For some native methods, as for those of Unsafe, the intrinsic is all that there is. */
    Intrinsic intrinsic = find(method).intrinsic;
    if (!intrinsic || (method->access & ACC_NATIVE))
        return intrinsic;
    return flags.UseIntrinsics && !needs_yield_points(method) && !(flags.UseCompiler && is_better_inlined(method))
               ? intrinsic
               : nullptr;
}
