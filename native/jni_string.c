/* jni_string.c: the JNI functions for strings. */
#include "gc/heap.h"
#include "native/intrinsic.h"
#include "native/jni_table.h"
#include "runtime/java_string.h"

static jstring JNICALL new_string(JNIEnv *env, const jchar *units, jsize length)
{
    ENTER_JNI(t, env);
    return jni_local(t, string_from_utf16(t, units, length));
}

static jstring JNICALL new_string_utf(JNIEnv *env, const char *chars)
{
    ENTER_JNI(t, env);
    return chars ? jni_local(t, string_from_utf8(t, chars)) : nullptr;
}

static jsize JNICALL get_string_length(JNIEnv *env, jstring string)
{
    ENTER_VM(t, env);
    return string_view(jni_object(string)).length;
}

static size_t utf8_bytes(const Object *string)
{
    return string_utf8_bytes(string, 0, string_view(string).length);
}

static jsize JNICALL get_string_utf_length(JNIEnv *env, jstring string)
{
    ENTER_VM(t, env);
    size_t size_bytes = utf8_bytes(jni_object(string));
    return (jsize)MIN(size_bytes, INT32_MAX - 1);
}

/* Libraries rely on a terminating 0, which the specification does not promise. */
MAY_GC THROWS static jchar *copy_units(Thread *t, const Object *string)
{
    int32_t length = string_view(string).length;
    jchar *units = jni_allocate(t, ((size_t)length + 1) * sizeof(jchar));
    if (units) {
        string_copy_utf16(string, 0, length, units);
        units[length] = 0;
    }
    return units;
}

static const jchar *JNICALL get_string_chars(JNIEnv *env, jstring string, jboolean *is_copy)
{
    ENTER_JNI(t, env);
    jni_report_copy(is_copy, true);
    return copy_units(t, jni_object(string));
}

static void JNICALL release_string_chars(JNIEnv *env, jstring string, const jchar *units)
{
    mem_free((void *)units);
}

static const char *JNICALL get_string_utf_chars(JNIEnv *env, jstring reference, jboolean *is_copy)
{
    ENTER_JNI(t, env);
    const Object *string = jni_object(reference);
    char *chars = jni_allocate(t, utf8_bytes(string) + 1);
    if (chars)
        string_copy_utf8(string, 0, string_view(string).length, chars);
    jni_report_copy(is_copy, true);
    return chars;
}

static void JNICALL release_string_utf_chars(JNIEnv *env, jstring string, const char *chars)
{
    mem_free((void *)chars);
}

MAY_GC THROWS static bool check_region(Thread *t, jstring string, jsize start, jsize count)
{
    if (range_is_within(start, count, string_view(jni_object(string)).length))
        return true;
    exception_raise(t, JAVA_LANG "StringIndexOutOfBoundsException", nullptr);
    return false;
}

static void JNICALL get_string_region(JNIEnv *env, jstring string, jsize start, jsize count, jchar *units)
{
    ENTER_JNI(t, env);
    if (check_region(t, string, start, count))
        string_copy_utf16(jni_object(string), start, count, units);
}

static void JNICALL get_string_utf_region(JNIEnv *env, jstring string, jsize start, jsize count, char *chars)
{
    ENTER_JNI(t, env);
    if (check_region(t, string, start, count) && chars)
        string_copy_utf8(jni_object(string), start, count, chars);
}

/* Latin-1 has to be widened into a copy; UTF-16 is pinned where it lies. */
static const jchar *JNICALL get_string_critical(JNIEnv *env, jstring reference, jboolean *is_copy)
{
    ENTER_JNI(t, env);
    const Object *string = jni_object(reference);
    StringView view = string_view(string);
    jni_report_copy(is_copy, view.coder == CODER_LATIN1);
    if (view.coder == CODER_LATIN1)
        return copy_units(t, string);
    heap_pin(object_load_ref(string, offset_of.String_value));
    return (const jchar *)view.bytes;
}

static void JNICALL release_string_critical(JNIEnv *env, jstring reference, const jchar *units)
{
    ENTER_VM(t, env);
    const Object *string = jni_object(reference);
    if (string_view(string).coder == CODER_LATIN1)
        mem_free((void *)units);
    else
        heap_unpin(object_load_ref(string, offset_of.String_value));
}

void jni_install_strings(JniTable *table)
{
    table->NewString = new_string;
    table->NewStringUTF = new_string_utf;
    table->GetStringLength = get_string_length;
    table->GetStringUTFLength = get_string_utf_length;
    table->GetStringChars = get_string_chars;
    table->ReleaseStringChars = release_string_chars;
    table->GetStringUTFChars = get_string_utf_chars;
    table->ReleaseStringUTFChars = release_string_utf_chars;
    table->GetStringRegion = get_string_region;
    table->GetStringUTFRegion = get_string_utf_region;
    table->GetStringCritical = get_string_critical;
    table->ReleaseStringCritical = release_string_critical;
}
