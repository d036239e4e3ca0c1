/* commands.h: the diagnostic commands, under the names that jcmd knows. */
#ifndef TENURE_DIAG_COMMANDS_H
#define TENURE_DIAG_COMMANDS_H
#include "diag/command.h"

extern const Command commands[];
extern const int command_count;

/* NULL if there is none. */
const Command *command_find(const char *name);

/* Runs each line in turn. An unknown command is an IllegalArgumentException. */
MAY_GC THROWS bool commands_execute(Thread *t, const char *lines, bool is_from_attach, Text *output);

/* Appends the system properties, or the agent properties, in the format of Properties.store. */
MAY_GC THROWS bool commands_print_properties(Thread *t, bool of_agents, Text *output);
#endif
