/* jvmti_events.c: the phases, and the four events: VMStart, VMInit, VMDeath and ClassFileLoadHook. */
#include "linker/registry.h"
#include "native/agents.h"
#include "native/jni_table.h"
#include "native/jvmti_environment.h"
#include "runtime/call.h"
#include "runtime/exception.h"

volatile jvmtiPhase jvmti_phase = JVMTI_PHASE_ONLOAD;

#define EVENT_BIT(name) (UINT64_C(1) << (JVMTI_EVENT_##name - JVMTI_MIN_EVENT_TYPE_VAL))

static const uint64_t posted_events =
    EVENT_BIT(VM_START) | EVENT_BIT(VM_INIT) | EVENT_BIT(VM_DEATH) | EVENT_BIT(CLASS_FILE_LOAD_HOOK);

/* No capability stands for these, so none can be named as missing. */
static const uint64_t absent_events = EVENT_BIT(THREAD_START) | EVENT_BIT(THREAD_END) | EVENT_BIT(CLASS_LOAD) |
                                      EVENT_BIT(CLASS_PREPARE) | EVENT_BIT(DYNAMIC_CODE_GENERATED) |
                                      EVENT_BIT(DATA_DUMP_REQUEST) | EVENT_BIT(RESOURCE_EXHAUSTED);

/* A callback runs as a native method does, and what it throws is dropped. */
MAY_GC static LocalScope callback_begin(Thread *t)
{
    LocalScope locals = local_scope_open(t);
    thread_enter_safe(t);
    return locals;
}

MAY_GC static void callback_end(Thread *t, LocalScope *locals)
{
    thread_leave_safe(t);
    local_scope_close(t, locals);
    exception_take(t);
}

/* For the events that have no arguments of their own, and VMInit. */
MAY_GC static void post(Thread *t, uint64_t event)
{
    HANDLE_SCOPE(t);
    ENVIRONMENTS_FOR_EACH (each) {
        jvmtiEventCallbacks callbacks = each->callbacks;
        jvmtiEventVMStart plain = event == EVENT_BIT(VM_START) ? callbacks.VMStart : callbacks.VMDeath;
        if (!(each->enabled_events & event))
            continue;
        jthread thread = jni_local(t, ref_decode(t->object));
        LocalScope locals = callback_begin(t);
        if (event == EVENT_BIT(VM_INIT) && callbacks.VMInit)
            callbacks.VMInit(&each->functions, env_of_thread(t), thread);
        else if (event != EVENT_BIT(VM_INIT) && plain)
            plain(&each->functions, env_of_thread(t));
        callback_end(t, &locals);
    }
}

void jvmti_end_loading(void)
{
    jvmti_phase = JVMTI_PHASE_PRIMORDIAL;
}

MAY_GC void jvmti_post_start(Thread *t)
{
    jvmti_phase = JVMTI_PHASE_START;
    post(t, EVENT_BIT(VM_START));
}

MAY_GC void jvmti_post_init(Thread *t)
{
    jvmti_phase = JVMTI_PHASE_LIVE;
    post(t, EVENT_BIT(VM_INIT));
}

MAY_GC void jvmti_post_death(Thread *t)
{
    post(t, EVENT_BIT(VM_DEATH));
    jvmti_phase = JVMTI_PHASE_DEAD;
}

/* Returns whether the agent gave other bytes. */
MAY_GC static bool run_hook(Thread *t, Environment *environment, Definition *definition, const Class *redefined,
                            Arena *scratch)
{
    jvmtiEventClassFileLoadHook hook = environment->callbacks.ClassFileLoadHook;
    if (!hook || !(environment->enabled_events & EVENT_BIT(CLASS_FILE_LOAD_HOOK)))
        return false;
    HANDLE_SCOPE(t);
    jclass mirror = jni_local_class(t, redefined);
    jobject loader = jni_local(t, loader_object(definition->loader));
    jobject protection_domain = jni_local(t, handle_get(definition->protection_domain));
    jint length = 0;
    unsigned char *data = nullptr;
    LocalScope locals = callback_begin(t);
    hook(&environment->functions, env_of_thread(t), mirror, loader,
         definition->name ? definition->name->chars : nullptr, protection_domain, (jint)definition->bytes.length,
         definition->bytes.data, &length, &data);
    callback_end(t, &locals);
    if (!data)
        return false;
    definition->bytes = (Bytes){arena_copy(scratch, data, (size_t)MAX(length, 0)), (uint32_t)MAX(length, 0)};
    mem_free(data);
    return true;
}

/* So that inserted code can call its agent: see "Bytecode Instrumentation of code in modules" in JVMTI. */
MAY_GC static void let_module_read_agents(Thread *t, const Definition *definition)
{
    const Package *package = definition->name ? package_find_of_class(definition->loader, definition->name) : nullptr;
    if (!package || !package->module->name || package->module->reads_agents)
        return;
    package->module->reads_agents = true;
    HANDLE_SCOPE(t);
    Class *modules = loader_load(t, loader_boot(), SYMBOL("jdk/internal/module/Modules"));
    if (modules)
        call_named(t, modules, SYMBOL("transformedByAgent"), SYMBOL("(Ljava/lang/Module;)V"),
                   handle_new(t, module_object(package->module)));
    if (exception_take(t))
        package->module->reads_agents = false;
}

MAY_GC void jvmti_transform(Thread *t, Definition *definition, const Class *redefined, bool is_retransformation,
                            Arena *scratch)
{
    bool has_changed = false;
    ENVIRONMENTS_FOR_EACH (each)
        if (!each->capabilities.can_retransform_classes && !is_retransformation)
            has_changed |= run_hook(t, each, definition, redefined, scratch);
    Bytes basis = definition->bytes;
    ENVIRONMENTS_FOR_EACH (each)
        if (each->capabilities.can_retransform_classes)
            has_changed |= run_hook(t, each, definition, redefined, scratch);
    if (has_changed) {
        definition->basis = basis;
        definition->is_in_image = false;
        definition->parsed = nullptr;
        let_module_read_agents(t, definition);
    }
}

MAY_GC static void transform_on_load(Thread *t, Definition *definition, Arena *scratch)
{
    if (jvmti_phase == JVMTI_PHASE_START || jvmti_phase == JVMTI_PHASE_LIVE)
        jvmti_transform(t, definition, nullptr, false, scratch);
}

static jvmtiError JNICALL set_event_callbacks(jvmtiEnv *env, const jvmtiEventCallbacks *callbacks, jint size_bytes)
{
    if (size_bytes < 0)
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    jvmtiEventCallbacks all = {};
    if (callbacks)
        memcpy(&all, callbacks, MIN((size_t)size_bytes, sizeof all));
    environment_of(env)->callbacks = all;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL set_event_notification_mode(jvmtiEnv *env, jvmtiEventMode mode, jvmtiEvent event,
                                                      jthread thread, ...)
{
    if (event < JVMTI_MIN_EVENT_TYPE_VAL || event > JVMTI_MAX_EVENT_TYPE_VAL)
        return JVMTI_ERROR_INVALID_EVENT_TYPE;
    uint64_t bit = UINT64_C(1) << (event - JVMTI_MIN_EVENT_TYPE_VAL);
    if ((mode != JVMTI_ENABLE && mode != JVMTI_DISABLE) || (thread && event != JVMTI_EVENT_CLASS_FILE_LOAD_HOOK))
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    if (mode == JVMTI_ENABLE && !(bit & posted_events))
        return bit & absent_events ? JVMTI_ERROR_NOT_AVAILABLE : JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    if (thread)
        return JVMTI_ERROR_NOT_AVAILABLE;
    volatile uint64_t *enabled = &environment_of(env)->enabled_events;
    uint64_t before;
    do
        before = *enabled;
    while (!atomic_cas_u64(enabled, before, mode == JVMTI_ENABLE ? before | bit : before & ~bit));
    if (*enabled & EVENT_BIT(CLASS_FILE_LOAD_HOOK))
        class_load_hook = transform_on_load;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL get_phase(jvmtiEnv *env, jvmtiPhase *phase)
{
    if (!phase)
        return JVMTI_ERROR_NULL_POINTER;
    *phase = jvmti_phase;
    return JVMTI_ERROR_NONE;
}

void jvmti_add_event_functions(struct jvmtiInterface_1_ *table)
{
    table->SetEventCallbacks = set_event_callbacks;
    table->SetEventNotificationMode = set_event_notification_mode;
    table->GetPhase = get_phase;
}
