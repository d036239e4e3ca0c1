/* jmm_commands.c: DiagnosticCommandMBean. */
#include "base/memory.h"
#include "diag/commands.h"
#include "native/jmm.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include <string.h>

static const char *name_at(jint index)
{
    return commands[index].name;
}

jobjectArray jmm_get_command_names(JNIEnv *env)
{
    return jmm_new_names(env, command_count, name_at);
}

MAY_GC THROWS static const Command *parse_command(Thread *t, const Object *line)
{
    AUTO_FREE char *chars = string_to_utf8(line);
    char *rest;
    const char *name = chars ? strtok_r(chars, " ", &rest) : NULL;
    const Command *command = name ? command_find(name) : NULL;
    const char *argument = command ? strtok_r(NULL, " ", &rest) : NULL;
    if (!command)
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "Unknown diagnostic command");
    else if (argument)
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "Unknown argument '%s' in diagnostic command.",
                        argument);
    return argument ? NULL : command;
}

void jmm_get_command_infos(JNIEnv *env, jobjectArray names, JmmCommandInfo *infos)
{
    ENTER_VM(t, env);
    for (int32_t i = 0; i < array_length(jni_object(names)); i++) {
        const Command *command = parse_command(t, array_load_ref(jni_object(names), i));
        if (!command)
            return;
        infos[i] = (JmmCommandInfo){
            .name = command->name,
            .description = command->description,
            .impact = command->impact,
            .permission_class = "java.lang.management.ManagementPermission",
            .permission_name = "monitor",
            .is_enabled = true,
        };
    }
}

/* `count` is the command's argument_count, which is 0. */
void jmm_get_command_arguments(JNIEnv *env, jstring name, void *infos, jint count)
{
}

/* The notification is of changes to the set of commands, which is fixed. */
void jmm_set_command_notifications(JNIEnv *env, jboolean is_enabled)
{
}

jstring jmm_execute_command(JNIEnv *env, jstring line)
{
    ENTER_VM(t, env);
    const Command *command = parse_command(t, jni_object(line));
    if (!command)
        return NULL;
    TEXT(output);
    command->run(t, &output);
    return jni_local(t, string_from_utf8(t, text_chars(&output)));
}
