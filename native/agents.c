/* agents.c: see agents.h. -javaagent is the JDK's own agent, libinstrument. */
#include "native/agents.h"
#include "base/flags.h"
#include "diag/attach_operations.h"
#include "native/invocation.h"
#include "native/jni_table.h"
#include "runtime/boot.h"
#include "runtime/exception.h"
#include <dlfcn.h>

typedef jint (*AgentEntry)(JavaVM *vm, char *arguments, void *reserved);

typedef struct Library {
    void *handle;
    struct Library *next;
} Library;

static Library *started;

static void *open_library(const AgentOption *agent, Text *problem)
{
    if (!agent->is_path && strcmp(agent->library, "jdwp") == 0) {
        text_append(problem, "Tenure does not support JDWP, so no debugger can be attached");
        return nullptr;
    }
    TEXT(path);
    text_printf(&path, "%s/lib/lib%s.so", options.java_home, agent->library);
    void *library = dlopen(agent->is_path ? agent->library : path.chars, RTLD_LAZY);
    if (!library && !agent->is_path)
        library = dlopen(path.chars + strlen(options.java_home) + strlen("/lib/"), RTLD_LAZY);
    if (!library)
        text_printf(problem, "Could not find agent library %s %s, with error: %s", agent->library,
                    agent->is_path ? "in absolute path" : "on the library path", dlerror());
    return library;
}

static bool start(const AgentOption *agent, const char *entry_name, int *status, Text *problem)
{
    void *library = open_library(agent, problem);
    if (!library)
        return false;
    AgentEntry entry = dlsym(library, entry_name);
    if (!entry) {
        text_printf(problem, "Could not find %s function in the agent library: %s", entry_name, agent->library);
        dlclose(library);
        return false;
    }
    AUTO_FREE char *arguments = agent->arguments ? mem_copy_string(agent->arguments) : nullptr;
    *status = entry(jni_java_vm(), arguments, nullptr);
    if (*status == JNI_OK) {
        Library *record = mem_alloc(sizeof(Library));
        do
            *record = (Library){library, atomic_load_pointer(&started)};
        while (!atomic_cas_pointer(&started, record->next, record));
    }
    return true;
}

void agents_load(void)
{
    TEXT(problem);
    VECTOR_FOR_EACH (agent, &options.agents) {
        int status;
        if (!start(agent, "Agent_OnLoad", &status, &problem))
            fail_startup("%s", problem.chars);
        if (status != JNI_OK)
            fail_startup("agent library failed to init: %s", agent->library);
    }
}

MAY_GC THROWS bool agent_attach(Thread *t, const AgentOption *agent, int *status, Text *problem)
{
    if (!flags.EnableDynamicAgentLoading) {
        text_append(problem, "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch "
                             "target VM.");
        return false;
    }
    if (strcmp(agent->library, "instrument") == 0 && !boot_load_module(t, "java.instrument"))
        return false;
    LocalScope locals = local_scope_open(t);
    thread_enter_safe(t);
    bool has_run = start(agent, "Agent_OnAttach", status, problem);
    thread_leave_safe(t);
    local_scope_close(t, &locals);
    exception_take(t);
    return has_run;
}

MAY_GC void agents_note_end(Thread *t)
{
    static volatile uint32_t has_ended;
    if (!atomic_cas_u32(&has_ended, false, true))
        return;
    jvmti_post_death(t);
    thread_enter_safe(t);
    for (const Library *library = atomic_load_pointer(&started); library; library = library->next) {
        void (*unload)(JavaVM *vm) = dlsym(library->handle, "Agent_OnUnload");
        if (unload)
            unload(jni_java_vm());
    }
    thread_leave_safe(t);
}
