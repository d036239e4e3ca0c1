/* management_agent.c: calls into jdk.internal.agent.Agent. */
#include "diag/management_agent.h"
#include "base/flags.h"
#include "linker/loader.h"
#include "runtime/boot.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"

#define PREFIX "com.sun.management."
#define PROPERTY(name) {name, PARAMETER_STRING, PARAMETER_OPTION, "Sets " PREFIX name}

const Parameter management_agent_parameters[] = {
    PROPERTY("config.file"),
    PROPERTY("jmxremote.host"),
    PROPERTY("jmxremote.port"),
    PROPERTY("jmxremote.rmi.port"),
    PROPERTY("jmxremote.ssl"),
    PROPERTY("jmxremote.registry.ssl"),
    PROPERTY("jmxremote.authenticate"),
    PROPERTY("jmxremote.password.file"),
    PROPERTY("jmxremote.access.file"),
    PROPERTY("jmxremote.login.config"),
    PROPERTY("jmxremote.ssl.enabled.cipher.suites"),
    PROPERTY("jmxremote.ssl.enabled.protocols"),
    PROPERTY("jmxremote.ssl.need.client.auth"),
    PROPERTY("jmxremote.ssl.config.file"),
    PROPERTY("jmxremote.autodiscovery"),
    PROPERTY("jdp.port"),
    PROPERTY("jdp.address"),
    PROPERTY("jdp.source_addr"),
    PROPERTY("jdp.ttl"),
    PROPERTY("jdp.pause"),
    PROPERTY("jdp.name"),
    {0},
};
static_assert(COUNT_OF(management_agent_parameters) <= MAX_PARAMETERS, "command_run has room for the values");

MAY_GC THROWS static Class *load_agent(Thread *t)
{
    return boot_load_module(t, "jdk.management.agent")
               ? loader_load(t, loader_boot(), SYMBOL("jdk/internal/agent/Agent"))
               : nullptr;
}

MAY_GC THROWS static bool call_agent(Thread *t, const Symbol *name)
{
    Class *agent = load_agent(t);
    if (agent)
        call_named(t, agent, name, SYMBOL("()V"));
    return !exception_pending(t);
}

MAY_GC THROWS bool management_agent_start_if_wanted(Thread *t)
{
    return !flags.ManagementServer || call_agent(t, SYMBOL("startAgent"));
}

MAY_GC THROWS void management_agent_start_remote(Thread *t, const char *const *values, Text *output)
{
    HANDLE_SCOPE(t);
    TEXT(settings);
    for (size_t i = 0; management_agent_parameters[i].name; i++) {
        if (values[i])
            text_printf(&settings, "%s" PREFIX "%s=%s", settings.length ? "," : "", management_agent_parameters[i].name,
                        values[i]);
    }
    Class *agent = load_agent(t);
    Handle string = handle_new(t, agent ? string_from_utf8(t, text_chars(&settings)) : nullptr);
    if (!exception_pending(t))
        call_named(t, agent, SYMBOL("startRemoteManagementAgent"), SYMBOL("(Ljava/lang/String;)V"), string);
}

MAY_GC THROWS void management_agent_start_local(Thread *t, const char *const *values, Text *output)
{
    call_agent(t, SYMBOL("startLocalManagementAgent"));
}

MAY_GC THROWS void management_agent_stop_remote(Thread *t, const char *const *values, Text *output)
{
    call_agent(t, SYMBOL("stopRemoteManagementAgent"));
}

MAY_GC THROWS void management_agent_print_status(Thread *t, const char *const *values, Text *output)
{
    Class *agent = load_agent(t);
    if (!agent)
        return;
    Slot status = call_named(t, agent, SYMBOL("getManagementAgentStatus"), SYMBOL("()Ljava/lang/String;"));
    AUTO_FREE char *chars = exception_pending(t) ? nullptr : string_to_utf8(ref_decode(status.ref));
    text_printf(output, "%s\n", chars ?: "");
}
