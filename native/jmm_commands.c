/* jmm_commands.c: DiagnosticCommandMBean. */
#include "base/memory.h"
#include "diag/commands.h"
#include "native/jmm.h"
#include "runtime/java_string.h"

static const char *name_at(jint index)
{
    return commands[index].name;
}

jobjectArray jmm_get_command_names(JNIEnv *env)
{
    return jmm_new_names(env, command_count, name_at);
}

/* The names are those of jmm_get_command_names. */
void jmm_get_command_infos(JNIEnv *env, jobjectArray names, JmmCommandInfo *infos)
{
    ENTER_VM(t, env);
    for (int32_t i = 0; i < array_length(jni_object(names)); i++) {
        AUTO_FREE char *name = string_to_utf8(array_load_ref(jni_object(names), i));
        const Command *command = command_find(name);
        GUARANTEE(command);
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
    AUTO_FREE char *chars = string_to_utf8(jni_object(line));
    TEXT(output);
    return command_execute(t, chars ? chars : "", &output) ? jni_local(t, string_from_utf8(t, text_chars(&output)))
                                                           : NULL;
}
