/* management_agent.h: starts the JDK's JMX agent, which serves the management beans to other processes. */
#ifndef TENURE_DIAG_MANAGEMENT_AGENT_H
#define TENURE_DIAG_MANAGEMENT_AGENT_H
#include "diag/command.h"

/* At start-up: starts the agent if a com.sun.management property was given. */
MAY_GC THROWS bool management_agent_start_if_wanted(Thread *t);

/* The ManagementAgent commands. The parameters are those of the first. */
extern const Parameter management_agent_parameters[];
MAY_GC THROWS void management_agent_start_remote(Thread *t, const char *const *values, Text *output);
MAY_GC THROWS void management_agent_start_local(Thread *t, const char *const *values, Text *output);
MAY_GC THROWS void management_agent_stop_remote(Thread *t, const char *const *values, Text *output);
MAY_GC THROWS void management_agent_print_status(Thread *t, const char *const *values, Text *output);
#endif
