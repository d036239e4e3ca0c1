/* compiler.h: all that the core tells jit/, and asks of it. Machine code lies below 2 GB.
 * The compiler answers by storing Code.machine_entry and then turning COUNT_ENTRY into ENTER_COMPILED, or by storing an
 * entry's address in the second word of a COUNT_LOOP; it withdraws code by undoing the same. */
#ifndef TENURE_RUNTIME_COMPILER_H
#define TENURE_RUNTIME_COMPILER_H
#include "gc/embedder.h"
#include "runtime/compiled.h"

/* Reserves the code cache's addresses, while they can still be had. */
void compiler_initialize(void);

/* The interpreter reports when a count leaves 1 in these bits, and so at the first run too. */
enum { ENTRY_REPORT_MASK = 63, LOOP_REPORT_MASK = 1023 };

/* `counter` is the COUNT_ENTRY or COUNT_LOOP instruction, and the thread's anchor is at it. */
MAY_GC void compiler_note_count(Thread *t, Code *code, Unit *counter);

/* For SITE_HOT; must set Code.hotness anew. True if better code exists, which this activation should leave for. */
MAY_GC bool compiler_note_hot(Thread *t, CompiledMethod *method);

/* For SITE_TRAP, just before the frame deoptimises. */
void compiler_note_trap(CompiledMethod *method, const CompiledSite *site);

/* For code that is still right, but that allocates in the wrong generation. Its frames leave it when they next
 * allocate slowly. */
void compiler_note_outdated(CompiledMethod *method);

/* For a finished class that no other thread can see yet: invalidates the code that assumed there was none like it.
 * One whose definition then fails is retracted. */
MAY_GC void compiler_add_class(Thread *t, Class *cls);
void compiler_retract_class(const Class *cls);

/* While the world is stopped: invalidates the code that may have used the class's former method bodies. */
void compiler_redefine_class(Class *cls);

/* The compiler's part in a collection: see gc/embedder.h. Unloading comes while the domains still list their classes.
 */
void compiler_visit_weak_objects(WeakVisitor *weak);
void compiler_unload_classes(void);
void compiler_reclaim_code(void);

/* How many compilations have begun, and the time that they have taken. */
uint32_t compiler_compilation_count(void);
int64_t compiler_total_nanos(void);

/* What Code.machine_entry holds when there is no compiled code. */
extern const char interpret_stub[];

/* See compiled.h. */
extern const char site_stub[], site_stub_end[];

/* The code of each of a stopped thread's compiled frames, for reclaiming the rest. */
void frames_visit_compiled(Thread *thread, void (*visit)(CompiledMethod *method));

/* While the world is stopped: makes each activation deoptimise as soon as it is the newest frame. */
void compiled_method_invalidate(CompiledMethod *method);
#endif
