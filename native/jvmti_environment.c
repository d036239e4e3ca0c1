/* jvmti_environment.c: JVMTI's environments, their capabilities and storage, and the table of functions. */
#include "native/jvmti_environment.h"
#include "native/agents.h"

Environment *jvmti_environments;

static const jvmtiCapabilities potential_capabilities = {
    .can_redefine_classes = 1,
    .can_redefine_any_class = 1,
    .can_retransform_classes = 1,
    .can_retransform_any_class = 1,
    .can_generate_all_class_hook_events = 1,
    .can_set_native_method_prefix = 1,
    .can_maintain_original_method_order = 1,
};

static jvmtiError copy_out(void *result, const void *value, size_t size_bytes)
{
    if (!result)
        return JVMTI_ERROR_NULL_POINTER;
    memcpy(result, value, size_bytes);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL get_potential_capabilities(jvmtiEnv *env, jvmtiCapabilities *capabilities)
{
    return copy_out(capabilities, &potential_capabilities, sizeof *capabilities);
}

static jvmtiError JNICALL get_capabilities(jvmtiEnv *env, jvmtiCapabilities *capabilities)
{
    return copy_out(capabilities, &environment_of(env)->capabilities, sizeof *capabilities);
}

static jvmtiError change_capabilities(jvmtiEnv *env, const jvmtiCapabilities *capabilities, bool adds)
{
    if (!capabilities)
        return JVMTI_ERROR_NULL_POINTER;
    const uint8_t *named = (const uint8_t *)capabilities, *potential = (const uint8_t *)&potential_capabilities;
    uint8_t *held = (uint8_t *)&environment_of(env)->capabilities;
    for (size_t i = 0; adds && i < sizeof *capabilities; i++)
        if (named[i] & ~potential[i])
            return JVMTI_ERROR_NOT_AVAILABLE;
    for (size_t i = 0; i < sizeof *capabilities; i++)
        held[i] = adds ? held[i] | named[i] : held[i] & ~named[i];
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL add_capabilities(jvmtiEnv *env, const jvmtiCapabilities *capabilities)
{
    return change_capabilities(env, capabilities, true);
}

static jvmtiError JNICALL relinquish_capabilities(jvmtiEnv *env, const jvmtiCapabilities *capabilities)
{
    return change_capabilities(env, capabilities, false);
}

static jvmtiError JNICALL allocate(jvmtiEnv *env, jlong size_bytes, unsigned char **block)
{
    if (!block)
        return JVMTI_ERROR_NULL_POINTER;
    if (size_bytes < 0)
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    *block = size_bytes ? mem_try_alloc((size_t)size_bytes) : nullptr;
    return *block || !size_bytes ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

static jvmtiError JNICALL deallocate(jvmtiEnv *env, unsigned char *block)
{
    mem_free(block);
    return JVMTI_ERROR_NONE;
}

jvmtiError jvmti_return_string(const char *text, char **result)
{
    *result = mem_copy_string(text);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL set_environment_storage(jvmtiEnv *env, const void *data)
{
    environment_of(env)->storage = (void *)data;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL get_environment_storage(jvmtiEnv *env, void **data)
{
    return copy_out(data, &environment_of(env)->storage, sizeof *data);
}

/* A thread can reach only its own storage, which it names by NULL. */
static jvmtiError JNICALL set_thread_storage(jvmtiEnv *env, jthread thread, const void *data)
{
    if (thread)
        return JVMTI_ERROR_NOT_AVAILABLE;
    return pthread_setspecific(environment_of(env)->thread_storage, data) ? JVMTI_ERROR_OUT_OF_MEMORY
                                                                          : JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL get_thread_storage(jvmtiEnv *env, jthread thread, void **data)
{
    void *stored = pthread_getspecific(environment_of(env)->thread_storage);
    return thread ? JVMTI_ERROR_NOT_AVAILABLE : copy_out(data, &stored, sizeof stored);
}

static jvmtiError JNICALL get_version_number(jvmtiEnv *env, jint *version)
{
    return copy_out(version, &(jint){JVMTI_VERSION}, sizeof *version);
}

/* It stays in the list, where it does nothing. */
static jvmtiError JNICALL dispose_environment(jvmtiEnv *env)
{
    Environment *environment = environment_of(env);
    environment->enabled_events = 0;
    environment->capabilities = (jvmtiCapabilities){};
    environment->native_prefixes = nullptr;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL lack_capability(jvmtiEnv *env)
{
    return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
}

static jvmtiError JNICALL lack_function(jvmtiEnv *env)
{
    return JVMTI_ERROR_NOT_AVAILABLE;
}

/* clang-format off */
/* The functions that need a capability which is never granted. */
#define OPTIONAL_FUNCTIONS(X) \
    X(SuspendThread) X(SuspendThreadList) X(ResumeThread) X(ResumeThreadList) X(StopThread) X(InterruptThread) \
    X(GetOwnedMonitorInfo) X(GetOwnedMonitorStackDepthInfo) X(GetCurrentContendedMonitor) X(PopFrame) \
    X(NotifyFramePop) X(ForceEarlyReturnObject) X(ForceEarlyReturnInt) X(ForceEarlyReturnLong) \
    X(ForceEarlyReturnFloat) X(ForceEarlyReturnDouble) X(ForceEarlyReturnVoid) X(FollowReferences) \
    X(IterateThroughHeap) X(GetTag) X(SetTag) X(GetObjectsWithTags) X(IterateOverObjectsReachableFromObject) \
    X(IterateOverReachableObjects) X(IterateOverHeap) X(IterateOverInstancesOfClass) X(GetLocalObject) \
    X(GetLocalInstance) X(GetLocalInt) X(GetLocalLong) X(GetLocalFloat) X(GetLocalDouble) X(SetLocalObject) \
    X(SetLocalInt) X(SetLocalLong) X(SetLocalFloat) X(SetLocalDouble) X(SetBreakpoint) X(ClearBreakpoint) \
    X(SetFieldAccessWatch) X(ClearFieldAccessWatch) X(SetFieldModificationWatch) X(ClearFieldModificationWatch) \
    X(GetSourceFileName) X(GetConstantPool) X(GetSourceDebugExtension) X(GetObjectMonitorUsage) X(IsFieldSynthetic) \
    X(GetLineNumberTable) X(GetLocalVariableTable) X(GetBytecodes) X(IsMethodSynthetic) \
    X(GetCurrentThreadCpuTimerInfo) X(GetCurrentThreadCpuTime) X(GetThreadCpuTimerInfo) X(GetThreadCpuTime) \
    X(SetHeapSamplingInterval) X(GenerateEvents)
/* clang-format on */

static struct jvmtiInterface_1_ table;

static void fill_table(void)
{
    for (void **slot = (void **)&table; slot < (void **)(&table + 1); slot++)
        *slot = lack_function;
#define AS_REFUSAL(name) *(void **)&table.name = lack_capability;
    OPTIONAL_FUNCTIONS(AS_REFUSAL)
    table.GetPotentialCapabilities = get_potential_capabilities;
    table.GetCapabilities = get_capabilities;
    table.AddCapabilities = add_capabilities;
    table.RelinquishCapabilities = relinquish_capabilities;
    table.Allocate = allocate;
    table.Deallocate = deallocate;
    table.SetEnvironmentLocalStorage = set_environment_storage;
    table.GetEnvironmentLocalStorage = get_environment_storage;
    table.SetThreadLocalStorage = set_thread_storage;
    table.GetThreadLocalStorage = get_thread_storage;
    table.GetVersionNumber = get_version_number;
    table.DisposeEnvironment = dispose_environment;
    jvmti_add_event_functions(&table);
    jvmti_add_class_functions(&table);
    jvmti_add_system_functions(&table);
}

bool jvmti_is_version(jint version)
{
    return (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI;
}

jint jvmti_new_environment(jint version, void **env)
{
    static pthread_once_t filled = PTHREAD_ONCE_INIT;
    *env = nullptr;
    if ((version & ~JVMTI_VERSION_MASK_MICRO) > JVMTI_VERSION || !(version & JVMTI_VERSION_MASK_MAJOR))
        return JNI_EVERSION;
    if (jvmti_phase != JVMTI_PHASE_ONLOAD && jvmti_check_live())
        return JNI_EDETACHED;
    pthread_once(&filled, fill_table);
    pthread_key_t key;
    if (pthread_key_create(&key, nullptr) != 0)
        return JNI_ENOMEM;
    Environment *environment = mem_alloc(sizeof(Environment));
    *environment = (Environment){.functions = &table, .thread_storage = key};
    Environment **link = &jvmti_environments;
    while (!atomic_cas_pointer(link, nullptr, environment))
        link = &(*link)->next;
    *env = environment;
    return JNI_OK;
}
