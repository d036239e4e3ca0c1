/* signals.c: the signal dispatcher. */
#include "diag/signals.h"
#include "base/flags.h"
#include "base/os_thread.h"
#include "diag/attach.h"
#include "diag/histogram.h"
#include "diag/thread_dump.h"
#include "linker/loader.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "threads/park.h"
#include "threads/safepoint.h"
#include <signal.h>
#include <stdio.h>
#include <string.h>

static volatile uint32_t undelivered[NSIG];
static volatile uint32_t arrivals;

void signals_forward(int number)
{
    atomic_add_u32(&undelivered[number], 1);
    atomic_add_u32(&arrivals, 1);
    park_wake(&arrivals, 1);
}

static int await_signal(void)
{
    for (;;) {
        uint32_t seen = atomic_load_u32(&arrivals);
        for (int number = 1; number < NSIG; number++) {
            if (undelivered[number]) {
                atomic_add_u32(&undelivered[number], (uint32_t)-1);
                return number;
            }
        }
        park_while(&arrivals, seen, NO_DEADLINE);
    }
}

MAY_GC void signals_dump_threads(Thread *t)
{
    TEXT(dump);
    thread_dump_print(t, (ThreadDumpDetail){.lists_synchronizers = flags.PrintConcurrentLocks}, &dump);
    if (flags.PrintClassHistogram)
        histogram_print(t, true, &dump);
    thread_enter_safe(t); /* the reader may be slow */
    fputs(text_chars(&dump), stdout);
    fflush(stdout);
    thread_leave_safe(t);
}

MAY_GC THROWS static void dispatch(Thread *t, int number)
{
    HANDLE_SCOPE(t);
    if (!t->is_counted)
        thread_create_object(t, thread_system_group(), "Signal Dispatcher", true);
    if (number == SIGQUIT) {
        exception_take(t); /* a dump needs no java.lang.Thread, and is most wanted when the heap is full */
        signals_dump_threads(t);
    } else if (!exception_pending(t)) {
        Class *signal_class = loader_load(t, loader_boot(), SYMBOL("jdk/internal/misc/Signal"));
        if (signal_class)
            call_named(t, signal_class, SYMBOL("dispatch"), SYMBOL("(I)V"), number);
    }
}

static void warn_of_lost_signal(int number, const char *reason)
{
    fprintf(stderr, "Tenure warning: signal %d did not reach its handler: %s\n", number, reason);
}

/* The process may have inherited a mask that blocks these in every other thread. */
static void unblock_own_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGQUIT);
    sigaddset(&set, SIGTERM);
    pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
}

NORETURN static void *run_dispatcher(void *unused)
{
    (void)unused;
    pthread_setname_np(pthread_self(), "Signal Dispatch");
    if (!flags.ReduceSignalUsage)
        unblock_own_signals();
    for (Thread *t = nullptr;;) {
        int number = await_signal();
        if (number == SIGQUIT && attach_answer_signal())
            continue;
        if (t)
            thread_leave_safe(t);
        else
            t = thread_attach();
        if (!t) {
            warn_of_lost_signal(number, "no memory for a thread");
            continue;
        }
        dispatch(t, number);
        if (exception_pending(t))
            warn_of_lost_signal(number, object_class(exception_take(t))->name->chars);
        thread_enter_safe(t);
    }
}

static void do_nothing(int number)
{
    (void)number;
}

/* The failed call then reports an error. Unlike SIG_IGN, a handler does not pass to child processes. */
static void defuse(int number)
{
    struct sigaction former;
    if (sigaction(number, nullptr, &former) == 0 && former.sa_handler == SIG_DFL)
        signal(number, do_nothing);
}

void signals_take_quit(void)
{
    if (!flags.ReduceSignalUsage)
        signals_install(SIGQUIT, signals_forward);
}

void signals_initialize(void)
{
    defuse(SIGPIPE);
    defuse(SIGXFSZ);
    int error = os_thread_start((OsThread){.run = run_dispatcher});
    if (error)
        fail_startup("Cannot start the signal dispatcher: %s", strerror(error));
}

SignalHandler signals_install(int number, SignalHandler handler)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_ONSTACK}, former;
    return sigaction(number, &action, &former) == 0 ? former.sa_handler : SIG_ERR;
}
