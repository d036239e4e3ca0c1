/* turn.c: see turn.h. */
#include "threads/turn.h"
#include "base/lock.h"
#include "threads/safepoint.h"

/* LOCK_TURN guards these, and each Seat.thread. */
static Seat *holder;
static uint64_t turn_count;

void turn_give(Seat *seat)
{
    if (seat->is_dormant && !thread_create_pthread(seat->thread))
        fatal("cannot create a native thread for the Reference Handler, the Finalizer or the common cleaner");
    seat->is_dormant = false;
    lock_acquire(LOCK_TURN);
    holder = seat;
    turn_count++;
    atomic_store_u32(&seat->has_turn, true);
    lock_release(LOCK_TURN);
    park_wake_in_kernel(&seat->has_turn, 1);
}

void turn_await(Seat *seat)
{
    while (!atomic_load_u32(&seat->has_turn))
        park_in_kernel(&seat->has_turn, false, NO_DEADLINE);
}

bool turn_release(Seat *seat)
{
    LOCK_SCOPE(LOCK_TURN);
    if (holder != seat)
        return false;
    holder = nullptr;
    seat->has_turn = false;
    return true;
}

bool turn_is_with(const Seat *seat)
{
    LOCK_SCOPE(LOCK_TURN);
    return holder == seat;
}

static void change_requests(Thread *thread, uint32_t added, uint32_t withdrawn)
{
    LOCK_SCOPE(LOCK_THREADS);
    safepoint_change_requests(thread, added, withdrawn);
}

void turn_set_thread(Seat *seat, Thread *thread)
{
    LOCK_SCOPE(LOCK_TURN);
    seat->thread = thread;
    if (thread) {
        thread->seat = seat;
        change_requests(thread, REQUEST_TURN, 0);
    }
}

static bool is_safe(const Seat *seat)
{
    return !seat->thread || atomic_load_u32(&seat->thread->state) == THREAD_SAFE;
}

Seat *turn_try_take(bool (*should_take)(Seat *seat, uint64_t turn_number))
{
    LOCK_SCOPE(LOCK_TURN);
    Seat *seat = holder;
    if (!seat || !is_safe(seat) || !should_take(seat, turn_count))
        return nullptr;
    /* As for a pause: the thread sees the request, or we see it RUNNING. It withdraws the request itself. */
    if (seat->thread) {
        change_requests(seat->thread, REQUEST_TURN, 0);
        safepoint_fence_all();
    }
    if (!is_safe(seat))
        return nullptr;
    holder = nullptr;
    seat->has_turn = false;
    return seat;
}
