/* command.h: what a diagnostic command is, and the syntax of jcmd's lines: NAME [option[=value]...] [argument...].
 * Either kind of quotes keeps blanks in a word. */
#ifndef TENURE_DIAG_COMMAND_H
#define TENURE_DIAG_COMMAND_H
#include "base/text.h"
#include "threads/thread.h"

typedef enum { PARAMETER_BOOLEAN, PARAMETER_INT, PARAMETER_STRING } ParameterType;
typedef enum { PARAMETER_OPTION, PARAMETER_ARGUMENT, PARAMETER_MANDATORY_ARGUMENT } ParameterRole;

typedef struct {
    const char *name; /* NULL ends a list */
    ParameterType type;
    ParameterRole role;
    const char *description;
} Parameter;

/* What a caller of DiagnosticCommandMBean needs under a security manager. That bean hides the ATTACH_ONLY commands,
 * since a remote client should not write files or open ports. */
typedef enum { ACCESS_MONITOR, ACCESS_CONTROL, ACCESS_PROPERTIES, ACCESS_ATTACH_ONLY } CommandAccess;

enum { MAX_PARAMETERS = 32 };

typedef struct {
    const char *name, *description, *impact;
    CommandAccess access;
    /* `values` follow the parameters, and suit their types. One that the line left out is NULL. */
    MAY_GC THROWS void (*run)(Thread *t, const char *const *values, Text *output);
    const Parameter *parameters; /* may be NULL */
} Command;

#define PARAMETERS_FOR_EACH(parameter, command) \
    for (const Parameter *parameter = (command)->parameters; parameter && parameter->name; parameter++)

static inline bool value_is_true(const char *value)
{
    return value && strcasecmp(value, "true") == 0;
}

/* Runs the command with the words that follow its name. Bad ones are an IllegalArgumentException. */
MAY_GC THROWS bool command_run(Thread *t, const Command *command, const char *words, Text *output);

void command_print_help(Text *text, const Command *command);

/* "BOOLEAN", "INT" or "STRING". */
const char *parameter_type_name(ParameterType type);
#endif
