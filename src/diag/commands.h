/* commands.h: the diagnostic commands, under the names that jcmd knows. None takes arguments. */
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
#endif
