/* jmm_commands.c: DiagnosticCommandMBean. The names that it passes are those of jmm_get_command_names. */
#include "base/memory.h"
#include "diag/commands.h"
#include "native/jmm.h"
#include "runtime/java_string.h"

/* NULL past the last. */
static const char *name_at(jint index)
{
    for (const Command *command = commands; command != commands + command_count; command++) {
        if (command->access != ACCESS_ATTACH_ONLY && index-- == 0)
            return command->name;
    }
    return nullptr;
}

jobjectArray jmm_get_command_names(JNIEnv *env)
{
    jint count = 0;
    while (name_at(count))
        count++;
    return jmm_new_names(env, count, name_at);
}

static const Command *command_named(const Object *name)
{
    AUTO_FREE char *chars = string_to_utf8(name);
    const Command *command = command_find(chars);
    GUARANTEE(command);
    return command;
}

void jmm_get_command_infos(JNIEnv *env, jobjectArray names, JmmCommandInfo *infos)
{
    static const JmmPermission permissions[] = {
        [ACCESS_MONITOR] = {"java.lang.management.ManagementPermission", "monitor", nullptr},
        [ACCESS_CONTROL] = {"java.lang.management.ManagementPermission", "control", nullptr},
        [ACCESS_PROPERTIES] = {"java.util.PropertyPermission", "*", "read"},
    };
    ENTER_VM(t, env);
    for (int32_t i = 0; i < array_length(jni_object(names)); i++) {
        const Command *command = command_named(array_load_ref(jni_object(names), i));
        infos[i] = (JmmCommandInfo){command->name, command->description, command->impact, permissions[command->access],
                                    .is_enabled = true};
        PARAMETERS_FOR_EACH (parameter, command)
            infos[i].parameter_count++;
    }
}

void jmm_get_command_parameters(JNIEnv *env, jstring name, JmmParameterInfo *infos, jint count)
{
    ENTER_VM(t, env);
    const Parameter *parameters = command_named(jni_object(name))->parameters;
    for (jint i = 0, position = 0; i < count; i++) {
        bool is_option = parameters[i].role == PARAMETER_OPTION;
        infos[i] = (JmmParameterInfo){
            .name = parameters[i].name,
            .description = parameters[i].description,
            .type = parameter_type_name(parameters[i].type),
            .default_value = parameters[i].type == PARAMETER_BOOLEAN ? "false" : nullptr,
            .is_mandatory = parameters[i].role == PARAMETER_MANDATORY_ARGUMENT,
            .is_option = is_option,
            .position = is_option ? -1 : position++,
        };
    }
}

/* The notification is of changes to the set of commands, which is fixed. */
void jmm_set_command_notifications(JNIEnv *env, jboolean is_enabled)
{
}

jstring jmm_execute_command(JNIEnv *env, jstring line)
{
    ENTER_VM(t, env);
    AUTO_FREE char *chars = string_to_utf8(jni_object(line));
    /* The bean has checked the permission of the first command only. */
    for (char *newline = chars; newline && (newline = strchr(newline, '\n'));)
        *newline = ' ';
    TEXT(output);
    if (!commands_execute(t, chars ?: "", false, &output))
        return nullptr;
    return jni_local(t, string_from_utf8(t, text_chars(&output)));
}
