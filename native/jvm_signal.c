/* jvm_signal.c: the natives of jdk.internal.misc.Signal. */
#include "base/flags.h"
#include "diag/signals.h"
#include <jni.h>
#include <signal.h>
#include <string.h>

/* Signal.handle0 passes 0 for SIG_DFL and 1 for SIG_IGN, which are their values in C, and this for a Java handler. */
#define JAVA_HANDLER ((SignalHandler)2)

JNIEXPORT jint JVM_FindSignal(const char *name)
{
    static const struct {
        const char *name;
        int number;
    } aliases[] = {{"CLD", SIGCHLD}, {"IO", SIGIO}, {"IOT", SIGABRT}};
    for (int number = 1; number < NSIG; number++) {
        const char *abbreviation = sigabbrev_np(number);
        if (abbreviation && strcmp(abbreviation, name) == 0)
            return number;
    }
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (strcmp(aliases[i].name, name) == 0)
            return aliases[i].number;
    }
    return -1;
}

static bool is_for_shutdown(int number)
{
    return number == SIGHUP || number == SIGINT || number == SIGTERM;
}

static bool is_for_the_vm(int number)
{
    return number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGQUIT;
}

/* As under nohup, which must keep working. */
static bool is_ignored_shutdown_signal(int number)
{
    struct sigaction action;
    return is_for_shutdown(number) && sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

/* Returns the former handler, or SIG_ERR if Java code may not have the signal. */
JNIEXPORT SignalHandler JVM_RegisterSignal(jint number, SignalHandler handler)
{
    if (is_for_the_vm(number) || (flags.ReduceSignalUsage && is_for_shutdown(number)))
        return SIG_ERR;
    if (is_ignored_shutdown_signal(number))
        return SIG_IGN;
    SignalHandler former = signals_install(number, handler == JAVA_HANDLER ? signals_forward : handler);
    return former == signals_forward ? JAVA_HANDLER : former;
}

JNIEXPORT jboolean JVM_RaiseSignal(jint number)
{
    bool is_withheld =
        flags.ReduceSignalUsage ? is_for_shutdown(number) || number == SIGQUIT : is_ignored_shutdown_signal(number);
    return !is_withheld && raise(number) == 0;
}
