/* command.c: parses a command's words, and describes them. */
#include "diag/command.h"
#include "base/flags.h"
#include "runtime/exception.h"

#define ILLEGAL_ARGUMENT JAVA_LANG "IllegalArgumentException"
#define BLANKS " \t\r"

const char *parameter_type_name(ParameterType type)
{
    static const char *const names[] = {"BOOLEAN", "INT", "STRING"};
    return names[type];
}

/* Cuts the next word off `*rest`, and closes it up over its quotes. NULL if a quote stays open. */
static char *cut_word(char **rest)
{
    char *word = *rest, *from = word, *to = word, quote = 0;
    for (; *from && (quote || !strchr(BLANKS, *from)); from++) {
        bool starts_value = from == word || from[-1] == '=';
        if (quote ? *from == quote : starts_value && strchr("\"'", *from))
            quote = quote ? 0 : *from;
        else
            *to++ = *from;
    }
    *rest = from + strspn(from, BLANKS);
    *to = '\0';
    return quote ? nullptr : word;
}

/* The parameter that the word names, or else the first argument that has no value yet; or NULL. */
static const Parameter *match_word(const Command *command, const char *word, const char *const *values,
                                   const char **value)
{
    size_t key_length = strcspn(word, "=");
    PARAMETERS_FOR_EACH (parameter, command) {
        if (strlen(parameter->name) != key_length || !has_prefix(word, parameter->name) ||
            (parameter->role != PARAMETER_OPTION && !word[key_length]))
            continue;
        *value = word[key_length] ? word + key_length + 1 : parameter->type == PARAMETER_BOOLEAN ? "true" : "";
        return parameter;
    }
    *value = word;
    bool looks_like_option = word[0] == '-' && word[1] >= 'A';
    PARAMETERS_FOR_EACH (parameter, command) {
        if (!looks_like_option && parameter->role != PARAMETER_OPTION && !values[parameter - command->parameters])
            return parameter;
    }
    return nullptr;
}

static bool suits(ParameterType type, const char *value)
{
    size_t number;
    if (type == PARAMETER_BOOLEAN)
        return value_is_true(value) || strcasecmp(value, "false") == 0;
    return type == PARAMETER_STRING ||
           (!value[strspn(value, "0123456789")] && parse_size(value, &number) && number <= INT32_MAX);
}

MAY_GC THROWS static void take_word(Thread *t, const Command *command, const char *word, const char **values)
{
    const char *value;
    const Parameter *parameter = match_word(command, word, values, &value);
    if (!parameter)
        exception_raise(t, ILLEGAL_ARGUMENT, "Unknown argument '%s' in diagnostic command.", word);
    else if (values[parameter - command->parameters])
        exception_raise(t, ILLEGAL_ARGUMENT, "The argument '%s' is given twice.", parameter->name);
    else if (!suits(parameter->type, value))
        exception_raise(t, ILLEGAL_ARGUMENT, "The argument '%s' takes %s, not '%s'.", parameter->name,
                        parameter->type == PARAMETER_INT ? "a whole number" : "true or false", value);
    else
        values[parameter - command->parameters] = value;
}

MAY_GC THROWS bool command_run(Thread *t, const Command *command, const char *words, Text *output)
{
    AUTO_FREE char *copy = mem_copy_string(words + strspn(words, BLANKS));
    const char *values[MAX_PARAMETERS] = {};
    for (char *rest = copy; *rest && !exception_pending(t);) {
        const char *word = cut_word(&rest);
        if (word)
            take_word(t, command, word, values);
        else
            exception_raise(t, ILLEGAL_ARGUMENT, "A quote is not closed in the diagnostic command.");
    }
    PARAMETERS_FOR_EACH (parameter, command) {
        if (parameter->role == PARAMETER_MANDATORY_ARGUMENT && !values[parameter - command->parameters] &&
            !exception_pending(t))
            exception_raise(t, ILLEGAL_ARGUMENT, "The argument '%s' is mandatory.", parameter->name);
    }
    if (!exception_pending(t))
        command->run(t, values, output);
    return !exception_pending(t);
}

void command_print_help(Text *text, const Command *command)
{
    TEXT(usage);
    TEXT(arguments);
    TEXT(options);
    PARAMETERS_FOR_EACH (parameter, command) {
        bool is_mandatory = parameter->role == PARAMETER_MANDATORY_ARGUMENT;
        if (parameter->role != PARAMETER_OPTION)
            text_printf(&usage, is_mandatory ? " <%s>" : " [<%s>]", parameter->name);
        text_printf(parameter->role == PARAMETER_OPTION ? &options : &arguments, "\t%s : %s%s (%s)\n", parameter->name,
                    is_mandatory ? "" : "[optional] ", parameter->description, parameter_type_name(parameter->type));
    }
    text_printf(text, "%s\n%s\n\nImpact: %s\n\nSyntax : %s%s%s\n", command->name, command->description, command->impact,
                command->name, options.length ? " [options]" : "", text_chars(&usage));
    if (arguments.length)
        text_printf(text, "\nArguments:\n%s", arguments.chars);
    if (options.length)
        text_printf(text, "\nOptions: (written as <key> or <key>=<value>)\n%s", options.chars);
}
