/* crash.c: the report allocates nothing and takes none of the VM's locks. The Java stack comes last, since walking it
 * may fault again; a second fault, or the alarm, ends the process. */
#include "diag/crash.h"
#include "base/clock.h"
#include "base/flags.h"
#include "diag/exit_files.h"
#include "diag/interrupted_stack.h"
#include "diag/native_symbol.h"
#include "diag/profiler.h"
#include "diag/shell_command.h"
#include "runtime/options.h"
#include "runtime/stack_walk.h"
#include "threads/mapped_fault.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <unwind.h>

enum { MAX_FRAMES = 48, REPORT_SECONDS = 20, MAX_GUARD_BYTES = 64 << 10 };

static void (*after_report)(void);
static int report_file = -1;

static void print_string(const char *string)
{
    int outputs[] = {report_file, STDERR_FILENO};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        if (write(outputs[i], string, strlen(string)) < 0)
            continue;
    }
}

static PRINTF_LIKE(1) void print(const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    print_string(line);
}

/* Only the owner may read it, since options can hold passwords. Nothing that was there is lost. */
static bool open_report_file(const char *pattern, int mode)
{
    static char path[PATH_MAX];
    const char *mark = strstr(pattern, "%p");
    if (mark)
        snprintf(path, sizeof path, "%.*s%d%s", (int)(mark - pattern), pattern, getpid(), mark + 2);
    else
        snprintf(path, sizeof path, "%s", pattern);
    int file = open(path, O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC | mode, 0600);
    if (file >= 0)
        print("\nThis report is also in %s", path);
    report_file = file;
    return file >= 0;
}

/* options_property would take a lock. */
static const char *property(const char *key)
{
    VECTOR_FOR_EACH (each, &options.properties) {
        if (strcmp(each->key, key) == 0)
            return each->value;
    }
    return "";
}

static void print_settings(void)
{
    print("VM: %s %s (%s), up for %.3f s\nFlags:", property("java.vm.name"), property("java.vm.version"),
          property("java.vm.info"), (double)clock_uptime_nanos() / NANOS_PER_SECOND);
    VECTOR_FOR_EACH (argument, &options.vm_arguments) {
        print(" ");
        print_string(*argument);
    }
    print("\nCommand: ");
    print_string(property("sun.java.command"));
    print("\n");
}

static void print_registers(const greg_t *registers)
{
    /* In the order of gregset_t. */
    static const char names[][4] = {"r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15",
                                    "rdi", "rsi", "rbp", "rbx", "rdx", "rax", "rcx", "rsp"};
    static_assert(REG_R8 == 0 && REG_RSP == COUNT_OF(names) - 1, "the names follow the registers");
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

typedef struct {
    StackVisitor visitor;
    int printed;
} JavaWalk;

static bool print_java_frame(StackVisitor *visitor, const MethodBody *body, Tier tier, int32_t pc)
{
    static const char *const tiers[] = {
        [TIER_INTERPRETED] = "", [TIER_COMPILED] = " compiled", [TIER_INLINED] = " inlined"};
    const Method *method = body->method;
    print("\t%s.%s%s%s", method->holder->name->chars, method->name->chars, method->descriptor->chars,
          body->bytecode ? tiers[tier] : " native");
    if (body->bytecode && pc != UNKNOWN_PC)
        print(" pc %d, line %d", pc, bytecode_line_number(body->pool->file, body->bytecode, (uint32_t)pc));
    print("\n");
    return ++((JavaWalk *)visitor)->printed < MAX_FRAMES;
}

static void print_java_frames(const ucontext_t *context)
{
    JavaWalk walk = {.visitor.visit_method = print_java_frame};
    print("Java frames:\n");
    if (interrupted_stack_walk(context, &walk.visitor))
        return;
    print("The rest are unreadable. As of the last call into the VM:\n");
    for (FrameCursor frame = frame_first(thread_current());
         frame.body && print_java_frame(&walk.visitor, frame.body, frame.scope ? TIER_COMPILED : TIER_INTERPRETED,
                                        (int32_t)frame.pc);)
        frame_next(&frame);
}

static void report_crash(int number, siginfo_t *info, void *context)
{
    static volatile uint32_t reporter;
    uint32_t self = (uint32_t)gettid(), first = atomic_exchange_if_u32(&reporter, 0, self);
    if (!first) {
        alarm(REPORT_SECONDS);
        exit_files_remove();
        if (!(flags.ErrorFile && open_report_file(flags.ErrorFile, O_APPEND)) &&
            !open_report_file("hs_err_pid%p.log", O_EXCL))
            open_report_file("/tmp/hs_err_pid%p.log", O_EXCL);
        const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
        char name[16] = "";
        prctl(PR_GET_NAME, name);
        print("\nTenure crashed: SIG%s in thread \"%s\" (%u)", sigabbrev_np(number), name, self);
        if (info->si_code > 0)
            print(", at address %p", info->si_addr);
        print("\n");
        print_settings();
        print_registers(registers);
        print("Native frames:\n");
        print_native_frame((uintptr_t)registers[REG_RIP]);
        _Unwind_Backtrace(visit_native_frame, &(NativeWalk){.faulting_pc = (uintptr_t)registers[REG_RIP]});
        if (thread_current())
            print_java_frames(context);
        if (flags.OnError) {
            alarm(0);
            shell_command_run(flags.OnError);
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

/* libjli makes the main thread without a guard page, so native code that overflows would write on what lies below. */
static void guard_launchers_stack(void)
{
    pthread_attr_t attributes;
    if (strcmp(property("sun.java.launcher"), "SUN_STANDARD") != 0 || gettid() == getpid() ||
        pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    void *lowest;
    size_t size_bytes;
    pthread_attr_getstack(&attributes, &lowest, &size_bytes);
    pthread_attr_destroy(&attributes);
    mprotect(lowest, align_down(MIN(size_bytes / 16, MAX_GUARD_BYTES), (size_t)getpagesize()), PROT_NONE);
}

void crash_install_handlers(void (*abort_hook)(void))
{
    static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    after_report = abort_hook;
    guard_launchers_stack();
    struct sigaction action = {.sa_sigaction = handle_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction old;
        if (sigaction(fatal_signals[i], nullptr, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &action, nullptr);
    }
}
