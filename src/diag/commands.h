/* commands.h: the diagnostic commands, under the names that jcmd knows. */
#ifndef TENURE_DIAG_COMMANDS_H
#define TENURE_DIAG_COMMANDS_H
#include "base/text.h"
#include "threads/thread.h"

typedef struct {
    const char *name, *description, *impact;
    MAY_GC void (*run)(Thread *t, Text *output);
} Command;

extern const Command commands[];
extern const int command_count;

/* NULL if there is none. */
const Command *command_find(const char *name);

/* Runs "NAME", or "help NAME". Any other line is an IllegalArgumentException. */
MAY_GC THROWS bool command_execute(Thread *t, const char *line, Text *output);
#endif
