/* embedder.h: all that the collector asks of the rooms above it. Domains and global handles it reads directly. */
#ifndef TENURE_GC_EMBEDDER_H
#define TENURE_GC_EMBEDDER_H
#include "object/domain.h"
#include "object/mutator.h"

/* Stops every other thread. If another thread is stopping the world, first waits for that pause as one of the
 * stopped; so the caller must look again at whether it still needs to collect. */
MAY_GC void embedder_stop_world(Thread *t);

/* If another thread is stopping the world, waits for that pause to end and returns true. */
MAY_GC bool embedder_await_other_pause(Thread *t);

/* Between these the thread counts as stopped, and touches no object. It may wait there for a word to change. */
MAY_GC void embedder_step_aside(Thread *t);
MAY_GC void embedder_step_back(Thread *t);
void embedder_await_change(volatile uint32_t *word, uint32_t seen);
void embedder_announce_change(volatile uint32_t *word);

/* Lets the stopped threads go, and wakes the Reference Handler if references are pending. */
void embedder_resume_world(Thread *t);

/* The rest is for while the world is stopped. Different threads may be visited in parallel. */
void embedder_prepare_collection(void); /* first, and within the logged pause */
uint32_t embedder_thread_count(void);
Thread *embedder_thread(uint32_t index);

/* Shows each of the thread's roots once: live frame slots, handles, held monitors, its own fields. With
 * `keep_classes` it also shows a copy of the mirror reference of each running method's class. */
void embedder_visit_thread(Thread *thread, RefVisitor *visitor, bool keep_classes);

/* A local variable at a place in its method. The body is 0 for a copy that names none. */
typedef struct {
    MetaAddress body;
    uint16_t pc, slot;
} DeadVariable;

/* With -XX:+ProfileDeadSlots: shows the frame slots that hold a reference which will not be read. They are weak. */
typedef struct DeadSlotVisitor {
    void (*visit)(struct DeadSlotVisitor *self, Ref *place, DeadVariable variable);
} DeadSlotVisitor;
void embedder_visit_dead_slots(Thread *thread, DeadSlotVisitor *visitor);

/* Tells that in this pause only such a slot led to this many bytes. */
void embedder_note_dead_bytes(DeadVariable variable, size_t size_bytes, uint64_t pause);

/* Shows the weak places: interned strings, inflated monitors and the objects in compiled code. The visitor writes the
 * new reference, or 0 for a dead object, and the tables then drop or rekey the entry. With `young_only`, places known
 * to hold old objects (`is_young` answered false after an earlier visit) may be left out. */
typedef struct WeakVisitor WeakVisitor;
typedef void WeakRangeAction(WeakVisitor *weak, uint32_t first, uint32_t end);
struct WeakVisitor {
    RefVisitor visitor;
    bool (*is_young)(Ref ref);
    bool young_only;
    /* Runs the action on ranges that make up [0, count), several at once. NULL if the visitor is for one thread. */
    void (*share_out)(uint32_t count, WeakRangeAction *action);
};
void embedder_visit_weak_tables(WeakVisitor *weak);

static inline void weak_visit_ranges(WeakVisitor *weak, uint32_t count, WeakRangeAction *action)
{
    if (weak->share_out)
        weak->share_out(count, action);
    else
        action(weak, 0, count);
}

/* Forgets the classes of every unmarked domain. The collector frees the domains afterwards. */
void embedder_unload_classes(void);
#endif
