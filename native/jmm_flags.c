/* jmm_flags.c: HotSpotDiagnosticMXBean's VM options. */
#include "base/memory.h"
#include "diag/vm_option.h"
#include "native/jmm.h"
#include "runtime/java_string.h"

enum { JMM_BOOLEAN = 1, JMM_STRING, JMM_LONG, JMM_DOUBLE };

static const jint origins[] = {
    [ORIGIN_DEFAULT] = 1,     [ORIGIN_COMMAND_LINE] = 2, [ORIGIN_MANAGEMENT] = 3, [ORIGIN_ENVIRONMENT] = 4,
    [ORIGIN_CONFIG_FILE] = 5, [ORIGIN_ERGONOMIC] = 6,    [ORIGIN_ATTACH] = 7,
};

static const char *name_at(jint index)
{
    return vm_option_at(index).name;
}

/* -1 if there is none. */
static jint index_of(const Object *name)
{
    AUTO_FREE char *chars = string_to_utf8(name);
    return chars ? vm_option_find(chars) : -1;
}

MAY_GC THROWS static void describe(Thread *t, VmOption option, JmmFlag *result)
{
    result->name = jni_local(t, string_from_utf8(t, option.name));
    result->is_writable = result->is_external = option.is_writable;
    result->origin = origins[option.origin];
    switch (option.kind) {
    case FLAG_KIND_BOOL:
        result->type = JMM_BOOLEAN;
        result->value.z = *(const FlagTypeBOOL *)option.value;
        break;
    case FLAG_KIND_INT:
    case FLAG_KIND_SIZE:
        result->type = JMM_LONG;
        result->value.j = *(const FlagTypeINT *)option.value;
        break;
    case FLAG_KIND_DOUBLE:
        result->type = JMM_DOUBLE;
        result->value.d = *(const FlagTypeDOUBLE *)option.value;
        break;
    case FLAG_KIND_STRING:
        result->type = JMM_STRING;
        if (result->name)
            result->value.l = jni_local(t, string_from_utf8(t, *(const FlagTypeSTRING *)option.value ?: ""));
        break;
    }
}

jobjectArray jmm_get_flag_names(JNIEnv *env)
{
    return jmm_new_names(env, vm_option_count, name_at);
}

/* Describes the named flags, or with no names all. Returns how many exist; the entry of any other has no name. */
jint jmm_get_flags(JNIEnv *env, jobjectArray names, JmmFlag *results, jint count)
{
    ENTER_VM(t, env);
    memset(results, 0, (size_t)count * sizeof(JmmFlag));
    count = MIN(count, names ? array_length(jni_object(names)) : vm_option_count);
    jint found = 0;
    for (jint i = 0; i < count && !exception_pending(t); i++) {
        jint index = names ? index_of(array_load_ref(jni_object(names), i)) : i;
        if (index >= 0) {
            describe(t, vm_option_at(index), &results[i]);
            found++;
        }
    }
    return exception_pending(t) ? 0 : found;
}

/* The class library has looked the flag up, and passes a value of its type. */
void jmm_set_flag(JNIEnv *env, jstring name, jvalue value)
{
    ENTER_VM(t, env);
    VmOption option = vm_option_at(index_of(jni_object(name)));
    AUTO_FREE char *string = option.kind == FLAG_KIND_STRING ? string_to_utf8(jni_object(value.l)) : nullptr;
    TEXT(text);
    flag_print_typed_value(&text, option.kind, option.kind == FLAG_KIND_STRING ? (const void *)&string : &value);
    vm_option_set(t, option.name, text_chars(&text), ORIGIN_MANAGEMENT);
}
