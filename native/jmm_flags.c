/* jmm_flags.c: HotSpotDiagnosticMXBean's VM options: Tenure's flags, then the facts that libraries ask HotSpot for. */
#include "base/flags.h"
#include "base/memory.h"
#include "native/jmm.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include <string.h>

enum { JMM_BOOLEAN = 1, JMM_STRING, JMM_LONG, JMM_DOUBLE };

static const jint origins[] = {
    [ORIGIN_DEFAULT] = 1,     [ORIGIN_COMMAND_LINE] = 2, [ORIGIN_MANAGEMENT] = 3,
    [ORIGIN_ENVIRONMENT] = 4, [ORIGIN_CONFIG_FILE] = 5,  [ORIGIN_ERGONOMIC] = 6,
};

/* No option changes these. The collector passes for Serial, as its beans do. */
static const struct {
    const char *name;
    jint type;
    jvalue value;
} facts[] = {
    {"CompactStrings", JMM_BOOLEAN, {.z = true}},
    {"ObjectAlignmentInBytes", JMM_LONG, {.j = OBJECT_ALIGNMENT}},
    {"UseCompressedClassPointers", JMM_BOOLEAN, {.z = sizeof(MetaAddress) == 4}},
    {"UseCompressedOops", JMM_BOOLEAN, {.z = sizeof(Ref) == 4}},
    {"UseG1GC", JMM_BOOLEAN, {.z = false}},
    {"UseParallelGC", JMM_BOOLEAN, {.z = false}},
    {"UseSerialGC", JMM_BOOLEAN, {.z = true}},
    {"UseShenandoahGC", JMM_BOOLEAN, {.z = false}},
    {"UseZGC", JMM_BOOLEAN, {.z = false}},
};

jint jmm_flag_count(void)
{
    return FLAG_COUNT + COUNT_OF(facts);
}

static const char *name_at(jint index)
{
    return index < FLAG_COUNT ? flag_info[index].name : facts[index - FLAG_COUNT].name;
}

/* -1 if there is none. */
static jint index_of(const Object *name)
{
    AUTO_FREE char *chars = string_to_utf8(name);
    jint index = jmm_flag_count();
    while (index-- && !(chars && strcmp(name_at(index), chars) == 0))
        continue;
    return index;
}

/* Whether the VM reads the flag afresh at each use. */
static bool is_writable(jint index)
{
    return index == FLAG_ShowCodeDetailsInExceptionMessages;
}

MAY_GC THROWS static void describe_flag(Thread *t, FlagId id, JmmFlag *result)
{
    const void *value = (const char *)&flags + flag_info[id].offset;
    result->origin = origins[flag_origin(id)];
    switch (flag_info[id].kind) {
    case FLAG_KIND_BOOL:
        result->type = JMM_BOOLEAN;
        result->value.z = *(const FlagTypeBOOL *)value;
        break;
    case FLAG_KIND_INT:
    case FLAG_KIND_SIZE:
        result->type = JMM_LONG;
        result->value.j = *(const FlagTypeINT *)value;
        break;
    case FLAG_KIND_DOUBLE:
        result->type = JMM_DOUBLE;
        result->value.d = *(const FlagTypeDOUBLE *)value;
        break;
    case FLAG_KIND_STRING:
        result->type = JMM_STRING;
        if (*(const FlagTypeSTRING *)value)
            result->value.l = jni_local(t, string_from_utf8(t, *(const FlagTypeSTRING *)value));
        break;
    }
}

MAY_GC THROWS static void describe(Thread *t, jint index, JmmFlag *result)
{
    result->name = jni_local(t, string_from_utf8(t, name_at(index)));
    result->is_writable = result->is_external = is_writable(index);
    if (index >= FLAG_COUNT) {
        result->type = facts[index - FLAG_COUNT].type;
        result->value = facts[index - FLAG_COUNT].value;
        result->origin = origins[ORIGIN_DEFAULT];
    } else if (result->name) {
        describe_flag(t, index, result);
    }
}

jobjectArray jmm_get_flag_names(JNIEnv *env)
{
    return jmm_new_names(env, jmm_flag_count(), name_at);
}

/* Describes the named flags, or with no names all. Returns how many exist; the entry of any other has no name. */
jint jmm_get_flags(JNIEnv *env, jobjectArray names, JmmFlag *results, jint count)
{
    ENTER_VM(t, env);
    memset(results, 0, (size_t)count * sizeof(JmmFlag));
    count = MIN(count, names ? array_length(jni_object(names)) : jmm_flag_count());
    jint found = 0;
    for (jint i = 0; i < count && !exception_pending(t); i++) {
        jint index = names ? index_of(array_load_ref(jni_object(names), i)) : i;
        if (index >= 0) {
            describe(t, index, &results[i]);
            found++;
        }
    }
    return exception_pending(t) ? 0 : found;
}

void jmm_set_flag(JNIEnv *env, jstring name, jvalue value)
{
    ENTER_VM(t, env);
    jint index = index_of(jni_object(name));
    if (is_writable(index) && flag_info[index].kind == FLAG_KIND_BOOL)
        flag_set(index, value.z ? "true" : "false", ORIGIN_MANAGEMENT);
    else
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "This flag is not writeable.");
}
