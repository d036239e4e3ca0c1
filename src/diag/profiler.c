/* profiler.c: a timer of the whole process would favour some processors, and lose signals when many are busy. So it
 * only finds the threads: each takes a timer of its own at its first sample, and ignores the other from then on. */
#include "diag/profiler.h"
#include "base/atomics.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/log.h"
#include "base/memory.h"
#include "diag/call_tree.h"
#include "diag/interrupted_stack.h"
#include "runtime/backtrace.h"
#include <errno.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>

enum { MAX_DEPTH = 2048, MAX_INTERVAL_MILLIS = 10000, ODD_MICROS = 37 };

static FILE *file;
static char *path;
static pthread_key_t timer_key; /* to a thread's timer id, plus one */
static thread_local bool has_timer;
static thread_local sigjmp_buf *recovery;

/* The one sample being taken, and the call tree, belong to whoever holds `is_sampling`. */
static volatile uint32_t is_sampling;
static struct {
    StackVisitor visitor;
    FrameName frames[MAX_DEPTH + 2];
    volatile uint32_t count;
    volatile bool has_java_frames;
} sample;

static void add_frame(FrameName name)
{
    sample.frames[sample.count] = name;
    sample.count++;
}

static void add_label(const char *label)
{
    uint64_t key = 0;
    for (const char *at = label; *at; at++)
        key = key * 131 + (unsigned char)*at;
    add_frame(call_tree_name(key, (const char *[]){"[", label, "]", nullptr}));
}

static void visit_function(StackVisitor *visitor, uintptr_t start)
{
    (void)visitor;
    add_frame(call_tree_name_function(start));
}

static bool visit_method(StackVisitor *visitor, const MethodBody *body, Tier tier, int32_t pc)
{
    /* The marks that flame graph tools colour by. */
    static const char *const marks[] = {[TIER_INTERPRETED] = "_[0]", [TIER_COMPILED] = "_[j]", [TIER_INLINED] = "_[i]"};
    (void)visitor;
    (void)pc;
    const Method *method = body->method;
    if (method_is_hidden(method))
        return true;
    if (sample.count == MAX_DEPTH) {
        add_label("deeper frames");
        return false;
    }
    bool is_marked = flags.CPUProfileShowsTiers && body->bytecode;
    uint64_t key = ((uint64_t)method->holder->name->hash << 32 | method->name->hash) + (is_marked ? tier : 0);
    const char *parts[] = {method->holder->name->chars, ".", method->name->chars, is_marked ? marks[tier] : "",
                           nullptr};
    add_frame(call_tree_name(key, parts));
    sample.has_java_frames = true;
    return true;
}

void profiler_absorb_fault(void)
{
    if (recovery)
        siglongjmp(*recovery, 1);
}

static bool try_walk(const ucontext_t *context)
{
    sigjmp_buf after_fault;
    volatile bool is_whole = false;
    if (!sigsetjmp(after_fault, false)) {
        recovery = &after_fault;
        is_whole = interrupted_stack_walk(context, &sample.visitor);
    }
    recovery = nullptr;
    return is_whole;
}

static void take_sample(const ucontext_t *context, uint32_t weight)
{
    while (!atomic_cas_u32(&is_sampling, false, true))
        sched_yield();
    sample.count = 0;
    sample.has_java_frames = false;
    char thread_name[16] = "";
    if (!try_walk(context))
        add_label("unknown");
    else if (!sample.has_java_frames && prctl(PR_GET_NAME, thread_name) == 0)
        add_label(thread_name);
    call_tree_add(sample.frames, sample.count, weight);
    atomic_store_u32(&is_sampling, false);
}

static struct timespec sampling_interval(void)
{
    return (struct timespec){flags.CPUProfileIntervalMillis / 1000,
                             flags.CPUProfileIntervalMillis % 1000 * NANOS_PER_MILLI};
}

/* The system calls themselves, since a signal handler may not call libc's timer_create. */
static void start_own_timer(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF, ._sigev_un._tid = gettid()};
    int timer;
    if (syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0)
        return;
    syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){sampling_interval(), sampling_interval()}, nullptr);
    pthread_setspecific(timer_key, (void *)(intptr_t)(timer + 1));
    has_timer = true;
}

static void delete_timer(void *value)
{
    syscall(SYS_timer_delete, (int)(intptr_t)value - 1);
}

static void handle_signal(int number, siginfo_t *info, void *context)
{
    (void)number;
    int saved_errno = errno;
    if (info->si_code == SI_TIMER) {
        take_sample(context, 1 + (uint32_t)info->si_overrun);
    } else if (!has_timer) {
        take_sample(context, 1);
        start_own_timer();
    }
    errno = saved_errno;
}

static _Unwind_Reason_Code stop_unwinding(struct _Unwind_Context *context, void *unused)
{
    (void)context;
    (void)unused;
    return _URC_END_OF_STACK;
}

void profiler_start(void)
{
    if (!flags.CPUProfile)
        return;
    if (flags.CPUProfileIntervalMillis < 1 || flags.CPUProfileIntervalMillis > MAX_INTERVAL_MILLIS)
        fail_startup("CPUProfileIntervalMillis must be between 1 and %d", MAX_INTERVAL_MILLIS);
    path = log_expand_path(flags.CPUProfile);
    /* An earlier profile stays until there is one to replace it. */
    if (!(file = fopen(path, "ae")) || !call_tree_reserve())
        fail_startup("Cannot profile to %s: %s", path, strerror(errno));
    sample.visitor = (StackVisitor){visit_function, visit_method};
    GUARANTEE(pthread_key_create(&timer_key, delete_timer) == 0);
    _Unwind_Backtrace(stop_unwinding, nullptr); /* its first use takes a lock */
    struct sigaction action = {.sa_sigaction = handle_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigaction(SIGPROF, &action, nullptr);
    /* A period that is no multiple of the kernel's tick comes to each processor in turn. */
    struct timeval period = {sampling_interval().tv_sec, sampling_interval().tv_nsec / 1000 + ODD_MICROS};
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, nullptr);
}

void profiler_print(Text *text)
{
    static pthread_mutex_t symbols_lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&symbols_lock);
    call_tree_print(text);
    pthread_mutex_unlock(&symbols_lock);
}

void profiler_finish(void)
{
    FILE *taken = atomic_load_pointer(&file);
    if (!taken || !atomic_cas_pointer(&file, taken, nullptr))
        return;
    setitimer(ITIMER_PROF, &(struct itimerval){}, nullptr);
    TEXT(stacks);
    profiler_print(&stacks);
    bool is_emptied = ftruncate(fileno(taken), 0) == 0 || errno == EINVAL; /* a pipe has nothing to lose */
    if (!is_emptied || fputs(text_chars(&stacks), taken) < 0 || fclose(taken) != 0)
        fprintf(stderr, "Tenure warning: Cannot write the profile %s: %s\n", path, strerror(errno));
}
