/* invocation.c: the invocation interface (JNI specification, chapter 5), and the two ways in which the VM ends.
 * A process has one VM, once. When it ends, the world is stopped and never resumed. */
#include "native/invocation.h"
#include "base/clock.h"
#include "diag/crash.h"
#include "diag/deadlock.h"
#include "diag/diagnostics.h"
#include "jit/optimize.h"
#include "linker/snapshot.h"
#include "native/agents.h"
#include "native/entry.h"
#include "native/library.h"
#include "runtime/boot.h"
#include "runtime/exception.h"
#include "runtime/heap_profiles.h"
#include "runtime/jdk_release.h"
#include "runtime/options.h"
#include "runtime/snapshot_dump.h"
#include "threads/schedule_fork.h"
#include "threads/scheduler.h"
#include "threads/spurious_wake.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { VM_ABSENT, VM_BOOTING, VM_LIVE, VM_ENDED } VmState;

static volatile uint32_t vm_state;

EmbedderHooks embedder_hooks = {.print = vfprintf};

/* What libjli passes with JNI_VERSION_1_1, to learn how large to make the main thread's C stack. */
typedef struct {
    jint version;
    char **properties;
    jint check_source, native_stack_size, java_stack_size;
} Jdk11InitArguments;

enum { MAIN_C_STACK_BYTES = 8 << 20 };

bool jni_version_is_supported(jint version)
{
    return version == JNI_VERSION_1_1 || version == JNI_VERSION_1_2 || version == JNI_VERSION_1_4 ||
           version == JNI_VERSION_1_6 || version == JNI_VERSION_1_8 || version == JNI_VERSION_9 ||
           version == JNI_VERSION_10;
}

/* NULL if the calling thread is not attached, and on every thread once the VM has ended. */
static Thread *attached_thread(void)
{
    return atomic_load_u32(&vm_state) == VM_ENDED ? nullptr : thread_current();
}

MAY_GC static void end_vm(Thread *t)
{
    agents_note_end(t);
    safepoint_begin(t, "Exit");
    heap_profiles_log();
    atomic_store_u32(&vm_state, VM_ENDED);
    diagnostics_stop();
}

/* The world stops first, so that no Java code runs into a library whose destructors have run. */
NORETURN MAY_GC static void halt(Thread *t, int status)
{
    end_vm(t);
    if (embedder_hooks.exit)
        embedder_hooks.exit(status);
    exit(status);
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool is_daemon)
{
    Thread *t = attached_thread();
    if (t) {
        *env = env_of_thread(t);
        return JNI_OK;
    }
    *env = nullptr;
    if (atomic_load_u32(&vm_state) != VM_LIVE)
        return JNI_ERR;
    t = thread_attach();
    if (!t)
        return JNI_ENOMEM;
    bool has_arguments = arguments && jni_version_is_supported(arguments->version);
    Handle group = has_arguments && arguments->group ? jni_handle(arguments->group) : boot_main_thread_group();
    if (!thread_create_object(t, group, has_arguments ? arguments->name : nullptr, is_daemon)) {
        exception_take(t);
        thread_detach(t);
        return JNI_ERR;
    }
    thread_enter_safe(t);
    *env = env_of_thread(t);
    return JNI_OK;
}

static jint JNICALL attach_current_thread(JavaVM *vm, void **env, void *arguments)
{
    return attach(env, arguments, false);
}

static jint JNICALL attach_current_thread_as_daemon(JavaVM *vm, void **env, void *arguments)
{
    return attach(env, arguments, true);
}

static jint JNICALL detach_current_thread(JavaVM *vm)
{
    Thread *t = attached_thread();
    if (!t)
        return JNI_OK;
    if (t->anchor.frame)
        return JNI_ERR; /* there are Java methods on the call stack */
    thread_leave_safe(t);
    thread_detach(t);
    return JNI_OK;
}

static jint JNICALL destroy_java_vm(JavaVM *vm)
{
    void *env;
    jint status = attach(&env, &(JavaVMAttachArgs){JNI_VERSION_10, "DestroyJavaVM", nullptr}, false);
    if (status != JNI_OK)
        return status;
    Thread *t = entry_begin(env);
    boot_run_shutdown(t);
    if (schedule_is_forked)
        _exit(0); /* the launcher's thread, which would do this, was not forked */
    end_vm(t);
    return JNI_OK;
}

static jint JNICALL get_env(JavaVM *vm, void **env, jint version)
{
    if (jvmti_is_version(version))
        return jvmti_new_environment(version, env);
    Thread *t = attached_thread();
    *env = t && jni_version_is_supported(version) ? env_of_thread(t) : nullptr;
    if (!t)
        return JNI_EDETACHED;
    return *env ? JNI_OK : JNI_EVERSION;
}

JavaVM *jni_java_vm(void)
{
    static const struct JNIInvokeInterface_ functions = {
        .DestroyJavaVM = destroy_java_vm,
        .AttachCurrentThread = attach_current_thread,
        .DetachCurrentThread = detach_current_thread,
        .GetEnv = get_env,
        .AttachCurrentThreadAsDaemon = attach_current_thread_as_daemon,
    };
    static JavaVM vm = &functions;
    return &vm;
}

static bool take_options(const JavaVMInitArgs *arguments)
{
    VECTOR(const char *) words = {};
    for (jint i = 0; i < arguments->nOptions; i++) {
        const JavaVMOption *option = &arguments->options[i];
        if (strcmp(option->optionString, "vfprintf") == 0)
            embedder_hooks.print = option->extraInfo;
        else if (strcmp(option->optionString, "exit") == 0)
            embedder_hooks.exit = option->extraInfo;
        else if (strcmp(option->optionString, "abort") == 0)
            embedder_hooks.abort = option->extraInfo;
        else
            VECTOR_PUSH(&words, option->optionString);
    }
    bool is_good = options_parse(words.items, words.count, arguments->ignoreUnrecognized);
    VECTOR_FREE(&words);
    return is_good && passes_check_flags();
}

JNIEXPORT jint JNICALL JNI_CreateJavaVM(JavaVM **vm, void **env, void *init_arguments)
{
    const JavaVMInitArgs *arguments = init_arguments;
    *vm = nullptr;
    *env = nullptr;
    if (arguments->version == JNI_VERSION_1_1 || !jni_version_is_supported(arguments->version))
        return JNI_EVERSION;
    if (!atomic_cas_u32(&vm_state, VM_ABSENT, VM_BOOTING))
        return vm_state == VM_ENDED ? JNI_ERR : JNI_EEXIST;
    clock_start();
    options.java_home = library_find_java_home();
    JdkRelease release;
    if (!take_options(arguments) || !jdk_release_read(options.java_home, &release)) {
        atomic_store_u32(&vm_state, VM_ABSENT);
        return JNI_EINVAL;
    }
    snapshot_open(options.java_home, release.version);
    if (options.share == SHARE_DUMP)
        snapshot_dump_prepare();
    options_add_vm_properties(release.version);
    crash_install_handlers(embedder_hooks.abort);
    library_load_libjava();
    agents_load();
    jvmti_end_loading();

    Thread *t = boot_create_vm();
    diagnostics_prepare();
    boot_start_library(t);
    jvmti_post_start(t);
    boot_start_system_loader(t);
    atomic_store_u32(&vm_state, VM_LIVE);
    deadlock_install_hooks();
    scheduler_begin_program(t); /* agents are part of it */
    jvmti_post_init(t);
    diagnostics_start(t);
    boot_fail_if_pending(t);
    if (options.share == SHARE_DUMP) {
        snapshot_dump(t);
        halt(t, 0);
    }
    thread_enter_safe(t);
    *vm = jni_java_vm();
    *env = env_of_thread(t);
    return JNI_OK;
}

JNIEXPORT jint JNICALL JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count)
{
    VmState state = atomic_load_u32(&vm_state);
    bool exists = state == VM_LIVE || (state == VM_BOOTING && thread_current());
    if (count)
        *count = exists;
    if (exists && capacity > 0)
        vms[0] = jni_java_vm();
    return JNI_OK;
}

JNIEXPORT jint JNICALL JNI_GetDefaultJavaVMInitArgs(void *arguments)
{
    jint version = *(jint *)arguments;
    if (version == JNI_VERSION_1_1)
        ((Jdk11InitArguments *)arguments)->java_stack_size = MAIN_C_STACK_BYTES;
    return version != JNI_VERSION_1_1 && jni_version_is_supported(version) ? JNI_OK : JNI_EVERSION;
}

/* Tenure has nothing to finish before the halt. */
JNIEXPORT void JNICALL JVM_BeforeHalt(void)
{
}

JNIEXPORT void JNICALL JVM_Halt(jint status)
{
    Thread *t = entry_begin(env_of_thread(thread_current()));
    if (status == 0)
        spurious_wake_check_debts(t);
    halt(t, status);
}
