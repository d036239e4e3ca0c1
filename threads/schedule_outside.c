/* schedule_outside.c: see schedule_outside.h. It asks /proc/self/task what a thread is doing: see proc(5). */
#include "threads/schedule_outside.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/os_thread.h"
#include "threads/schedule_log.h"
#include "threads/turn.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef enum {
    BLOCKAGE_NONE,   /* it runs, waits for a disk, or writes to standard output */
    BLOCKAGE_FUTEX,  /* most likely for a moment, in the C library */
    BLOCKAGE_KERNEL, /* in any other system call */
} Blockage;

enum {
    WATCH_MICROS = 1000,
    EAGER_WATCH_MICROS = 20, /* one blocking call is often followed by another */
    EAGER_ROUNDS = 100,
    FUTEX_ROUNDS = 200, /* for which a thread may keep the turn, without coming back from native code */
    BUSY_ROUNDS = 3000,
    SETTLE_MILLIS = 1000,
    AWAIT_MILLIS = 10, /* between looks for a wake-up from a signal handler */
};

static Seat *volatile newcomers, *volatile detached;
static volatile uint32_t arrival_count;
static uint32_t admitted_arrivals;

/* Leaves `buffer` empty if the thread is gone. */
static void read_task_file(uint32_t native_id, const char *name, char *buffer, size_t capacity)
{
    snprintf(buffer, capacity, "/proc/self/task/%u/%s", native_id, name);
    int file = open(buffer, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, buffer, capacity - 1);
    buffer[MAX(length, 0)] = '\0';
    if (file >= 0)
        close(file);
}

static Blockage find_blockage(const Seat *seat)
{
    char line[128], *rest;
    read_task_file(seat->native_id, "stat", line, sizeof line);
    const char *name_end = strrchr(line, ')');
    if (!name_end)
        return BLOCKAGE_FUTEX;
    if (!has_prefix(name_end, ") S"))
        return BLOCKAGE_NONE;
    read_task_file(seat->native_id, "syscall", line, sizeof line);
    long call = strtol(line, &rest, 10);
    long file = strtol(rest, nullptr, 16);
    if (has_prefix(line, "running") || (call == SYS_write && (file == STDOUT_FILENO || file == STDERR_FILENO)))
        return BLOCKAGE_NONE;
    return call == SYS_futex ? BLOCKAGE_FUTEX : BLOCKAGE_KERNEL;
}

static bool holds_up_the_others(Seat *seat, uint64_t turn_number)
{
    static uint64_t last_progress;
    static uint32_t rounds;
    uint64_t progress = turn_number << 32 | (uint32_t)(seat->thread ? seat->thread->points_left : 0);
    rounds = progress == last_progress ? rounds + 1 : 0;
    last_progress = progress;
    if (!seat->native_id)
        return false;
    seat->blockage = find_blockage(seat);
    return seat->blockage == BLOCKAGE_KERNEL || rounds >= (seat->blockage ? FUTEX_ROUNDS : BUSY_ROUNDS);
}

NORETURN static void *watch(void *unused)
{
    (void)unused;
    pthread_setname_np(pthread_self(), "Turn Watchdog");
    for (uint32_t eager_rounds = 0;; eager_rounds -= eager_rounds > 0) {
        usleep(eager_rounds ? EAGER_WATCH_MICROS : WATCH_MICROS);
        Seat *left = (Seat *)atomic_swap_u64((volatile uint64_t *)&detached, 0);
        if (left)
            schedule_pass_turn(left, nullptr);
        mem_free(left);
        Seat *seat = turn_try_take(holds_up_the_others);
        if (!seat)
            continue;
        eager_rounds = EAGER_ROUNDS;
        seat->real_since_nanos = clock_real_nanos();
        seat_set_state(seat, SEAT_OUTSIDE);
        schedule_log_outside("blocking in native code");
        schedule_pass_turn(seat, "blocks in native code");
    }
}

void outside_start_watching(void)
{
    int error = os_thread_start((OsThread){.run = watch});
    if (error)
        fail_startup("Cannot start the scheduler's watchdog: %s", strerror(error));
}

void outside_add_newcomer(Seat *seat)
{
    do
        seat->next_newcomer = newcomers;
    while (!atomic_cas_pointer(&newcomers, seat->next_newcomer, seat));
}

void outside_take_over(Seat *seat)
{
    atomic_store_pointer(&detached, seat);
}

void outside_arrive(Seat *seat)
{
    atomic_store_u32(&seat->has_arrived, true);
    atomic_add_u32(&arrival_count, 1);
    park_wake_in_kernel(&arrival_count, 1);
}

static void await_arrival(uint32_t seen, int64_t nanos)
{
    park_in_kernel(&arrival_count, seen, (Deadline){clock_real_nanos() + nanos, false});
}

/* The kernel marks a sleeper as running before the call that wakes it returns, so this misses none that we woke. */
static void settle(const Seat *seat)
{
    int64_t end_nanos = clock_real_nanos() + SETTLE_MILLIS * NANOS_PER_MILLI;
    for (uint32_t seen; seen = arrival_count, !seat->has_arrived && clock_real_nanos() < end_nanos;) {
        if (find_blockage(seat) >= seat->blockage)
            return;
        await_arrival(seen, EAGER_WATCH_MICROS * 1000);
    }
}

bool outside_admit(void)
{
    uint32_t ready_before = schedule.ready_count;
    admitted_arrivals = arrival_count;
    for (Seat *seat = (Seat *)atomic_swap_u64((volatile uint64_t *)&newcomers, 0); seat; seat = seat->next_newcomer) {
        schedule_log_outside("a signal, or a thread that attached itself");
        schedule_enroll(seat);
    }
    if (!schedule.outside_count)
        return schedule.ready_count > ready_before;
    SEATS_FOR_EACH (seat) {
        if (seat->state != SEAT_OUTSIDE)
            continue;
        settle(seat);
        if (seat->has_arrived)
            seat_set_state(seat, SEAT_READY);
    }
    return schedule.ready_count > ready_before;
}

/* What comes from outside takes real time, so a time-out that may be waiting for it does too, up to a limit. */
static int64_t patience_left_nanos(const Seat *timer)
{
    int64_t latest_nanos = 0;
    SEATS_FOR_EACH (seat) {
        if (seat->state == SEAT_OUTSIDE)
            latest_nanos = MAX(latest_nanos, seat->real_since_nanos);
    }
    int64_t now = clock_real_nanos();
    int64_t waited_nanos = now - MIN(latest_nanos, timer->real_since_nanos);
    int64_t patience_nanos = MIN(flags.ScheduleIOPatienceMillis, INT32_MAX) * NANOS_PER_MILLI;
    return MIN(patience_nanos - waited_nanos, timer->deadline_nanos - clock_monotonic_nanos());
}

bool outside_await(const Seat *timer)
{
    if (!schedule.outside_count)
        return false;
    int64_t start_nanos = clock_real_nanos();
    int64_t nanos = timer ? patience_left_nanos(timer) : AWAIT_MILLIS * NANOS_PER_MILLI;
    while (arrival_count == admitted_arrivals && clock_real_nanos() < start_nanos + nanos)
        await_arrival(admitted_arrivals, start_nanos + nanos - clock_real_nanos());
    if (timer && arrival_count == admitted_arrivals)
        return false;
    clock_advance(MIN(clock_real_nanos() - start_nanos, nanos));
    return true;
}
