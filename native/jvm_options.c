/* jvm_options.c: hands the class library what the command line said: properties, arguments and assertion rules. */
#include "linker/loader.h"
#include "native/entry.h"
#include "native/library.h"
#include "runtime/options.h"
#include <string.h>

/* These use JNI, as a SAFE thread, because libjava decodes the platform's strings. */

static jobjectArray new_string_array(JNIEnv *env, uint32_t length)
{
    jclass string_class = (*env)->FindClass(env, "java/lang/String");
    return string_class ? (*env)->NewObjectArray(env, (jsize)length, string_class, nullptr) : nullptr;
}

static bool store_string(JNIEnv *env, jobjectArray array, jsize index, const char *chars)
{
    jstring string = library_new_platform_string(env, chars);
    if (!string)
        return false;
    (*env)->SetObjectArrayElement(env, array, index, string);
    (*env)->DeleteLocalRef(env, string);
    return true;
}

/* Keys and values in turn. */
JNIEXPORT jobjectArray JNICALL JVM_GetProperties(JNIEnv *env)
{
    jobjectArray array = new_string_array(env, options.properties.count * 2);
    jsize index = 0;
    VECTOR_FOR_EACH (property, &options.properties) {
        if (!array || !store_string(env, array, index, property->key) ||
            !store_string(env, array, index + 1, property->value))
            return nullptr;
        index += 2;
    }
    return array;
}

JNIEXPORT jobjectArray JNICALL JVM_GetVmArguments(JNIEnv *env)
{
    jobjectArray array = new_string_array(env, options.vm_arguments.count);
    for (uint32_t i = 0; array && i < options.vm_arguments.count; i++)
        if (!store_string(env, array, (jsize)i, options.vm_arguments.items[i]))
            return nullptr;
    return array;
}

JNIEXPORT jstring JNICALL JVM_GetTemporaryDirectory(JNIEnv *env)
{
    return (*env)->NewStringUTF(env, P_tmpdir);
}

static bool put_property(JNIEnv *env, jobject properties, const char *key, const char *value)
{
    jmethodID put = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, properties), "put",
                                        "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
    jstring key_string = put ? (*env)->NewStringUTF(env, key) : nullptr;
    jstring value_string = key_string ? library_new_platform_string(env, value ? value : "") : nullptr;
    if (value_string)
        (*env)->CallObjectMethod(env, properties, put, key_string, value_string);
    return !(*env)->ExceptionCheck(env);
}

JNIEXPORT jobject JNICALL JVM_InitAgentProperties(JNIEnv *env, jobject properties)
{
    TEXT(arguments);
    options_print_vm_arguments(&arguments);
    bool is_done = put_property(env, properties, "sun.java.command", options_property("sun.java.command")) &&
                   put_property(env, properties, "sun.jvm.flags", "") &&
                   put_property(env, properties, "sun.jvm.args", arguments.chars);
    return is_done ? properties : nullptr;
}

/* How closely the rule names the class: a longer package beats a shorter, and the class itself beats all. 0 if the
 * rule does not apply. The unnamed package has no subpackages. */
static size_t rule_specificity(const AssertionRule *rule, const char *class_name)
{
    if (!rule->is_package)
        return strcmp(rule->name, class_name) == 0 ? SIZE_MAX : 0;
    size_t length = strlen(rule->name);
    if (!length)
        return !strchr(class_name, '.');
    return strncmp(rule->name, class_name, length) == 0 && class_name[length] == '.' ? length : 0;
}

JNIEXPORT jboolean JNICALL JVM_DesiredAssertionStatus(JNIEnv *env, jclass unused, jclass mirror)
{
    ENTER_VM(t, env);
    const Class *cls = jni_class(mirror);
    if (class_is_array(cls) || class_is_primitive(cls))
        return false;
    bool is_enabled = cls->loader == loader_boot() ? options.assert_in_system_classes : options.assert_in_user_classes;
    if (!options.assertion_rules.count)
        return is_enabled;
    TEXT(name);
    class_print_name(&name, cls);
    size_t best = 1;
    VECTOR_FOR_EACH (rule, &options.assertion_rules) {
        size_t specificity = rule_specificity(rule, name.chars);
        if (specificity >= best) {
            best = specificity;
            is_enabled = rule->is_enabled;
        }
    }
    return is_enabled;
}

/* Fills one pair of parallel arrays of an AssertionStatusDirectives. The unnamed package is null. */
static bool store_rules(JNIEnv *env, jclass cls, jobject directives, bool is_package)
{
    uint32_t count = 0;
    VECTOR_FOR_EACH (rule, &options.assertion_rules)
        count += rule->is_package == is_package;
    jobjectArray names = new_string_array(env, count);
    jbooleanArray states = names ? (*env)->NewBooleanArray(env, (jsize)count) : nullptr;
    if (!states)
        return false;
    jsize index = 0;
    VECTOR_FOR_EACH (rule, &options.assertion_rules) {
        if (rule->is_package != is_package)
            continue;
        if (*rule->name && !store_string(env, names, index, rule->name))
            return false;
        (*env)->SetBooleanArrayRegion(env, states, index++, 1, &(jboolean){rule->is_enabled});
    }
    jfieldID names_field = (*env)->GetFieldID(env, cls, is_package ? "packages" : "classes", "[Ljava/lang/String;");
    jfieldID states_field = (*env)->GetFieldID(env, cls, is_package ? "packageEnabled" : "classEnabled", "[Z");
    (*env)->SetObjectField(env, directives, names_field, names);
    (*env)->SetObjectField(env, directives, states_field, states);
    return true;
}

JNIEXPORT jobject JNICALL JVM_AssertionStatusDirectives(JNIEnv *env, jclass unused)
{
    jclass cls = (*env)->FindClass(env, "java/lang/AssertionStatusDirectives");
    jobject directives = cls ? (*env)->AllocObject(env, cls) : nullptr;
    if (!directives || !store_rules(env, cls, directives, false) || !store_rules(env, cls, directives, true))
        return nullptr;
    (*env)->SetBooleanField(env, directives, (*env)->GetFieldID(env, cls, "deflt", "Z"),
                            options.assert_in_user_classes);
    return directives;
}
