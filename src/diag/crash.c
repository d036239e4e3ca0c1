/* crash.c: the report allocates nothing and takes none of the VM's locks. The Java stack comes last, since walking it
 * may fault again; a second fault, or the alarm, ends the process. */
#include "diag/crash.h"
#include "diag/exit_files.h"
#include "diag/native_symbol.h"
#include "diag/profiler.h"
#include "runtime/stack_walk.h"
#include "threads/mapped_fault.h"
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

enum { MAX_FRAMES = 48, REPORT_SECONDS = 20 };

static void (*after_report)(void);

static PRINTF_LIKE(1) void print(const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (write(STDERR_FILENO, line, strlen(line)) < 0)
        return;
}

static void print_registers(const greg_t *registers)
{
    /* In the order of gregset_t. */
    static const char names[][4] = {"r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15",
                                    "rdi", "rsi", "rbp", "rbx", "rdx", "rax", "rcx", "rsp"};
    _Static_assert(REG_R8 == 0 && REG_RSP == COUNT_OF(names) - 1, "the names follow the registers");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        print("%5s=%016llx%s", names[i], registers[i], i % 4 == 3 ? "\n" : "");
}

typedef struct {
    uintptr_t faulting_pc;
    int printed;
} NativeWalk;

static void print_native_frame(uintptr_t pc)
{
    NativeSymbol symbol = native_symbol_at(pc);
    print("\t%s (%s+0x%zx)\n", symbol.function ? symbol.function : "?", symbol.library, symbol.library_offset);
}

/* Skips the handler's own frames. A caller is named by the last byte of its call. */
static _Unwind_Reason_Code visit_native_frame(struct _Unwind_Context *context, void *state)
{
    NativeWalk *walk = state;
    uintptr_t pc = _Unwind_GetIP(context);
    if (walk->printed && pc)
        print_native_frame(pc - 1);
    walk->printed += walk->printed || pc == walk->faulting_pc;
    return walk->printed < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void print_java_frames(Thread *t)
{
    int printed = 0;
    FRAMES_FOR_EACH (frame, t) {
        if (printed++ == MAX_FRAMES)
            break;
        const Method *method = frame.body->method;
        const Bytecode *bytecode = frame.body->bytecode;
        print("\t%s.%s%s", method->holder->name->chars, method->name->chars, method->descriptor->chars);
        if (bytecode)
            print(" pc %u, line %d\n", frame.pc, bytecode_line_number(frame.body->pool->file, bytecode, frame.pc));
        else
            print(" native\n");
    }
}

static void report_crash(int number, siginfo_t *info, void *context)
{
    static volatile uint32_t reporter;
    uint32_t self = (uint32_t)gettid(), first = atomic_exchange_if_u32(&reporter, 0, self);
    if (!first) {
        alarm(REPORT_SECONDS);
        exit_files_remove();
        const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
        char name[16] = "";
        prctl(PR_GET_NAME, name);
        print("\nTenure crashed: SIG%s in thread \"%s\" (%u)", sigabbrev_np(number), name, self);
        if (info->si_code > 0)
            print(", at address %p", info->si_addr);
        print("\n");
        print_registers(registers);
        print("Native frames:\n");
        print_native_frame((uintptr_t)registers[REG_RIP]);
        _Unwind_Backtrace(visit_native_frame, &(NativeWalk){.faulting_pc = (uintptr_t)registers[REG_RIP]});
        if (thread_current()) {
            print("Java frames, as of the last call into the VM:\n");
            print_java_frames(thread_current());
        }
        if (after_report)
            after_report();
    } else if (first != self) {
        sleep(REPORT_SECONDS);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_signal(int number, siginfo_t *info, void *context)
{
    profiler_absorb_fault();
    int saved_errno = errno;
    uintptr_t pc = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    if (number != SIGBUS || info->si_code != BUS_ADRERR || !mapped_fault_absorb(info->si_addr, pc))
        report_crash(number, info, context);
    errno = saved_errno;
}

void crash_install_handlers(void (*abort_hook)(void))
{
    static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    after_report = abort_hook;
    struct sigaction action = {.sa_sigaction = handle_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction old;
        if (sigaction(fatal_signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &action, NULL);
    }
}
