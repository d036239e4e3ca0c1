/* jni_binding.c: finds a native method's function by its mangled name. */
#include "native/jni_binding.h"
#include "base/memory.h"
#include "linker/describe.h"
#include "linker/loader.h"
#include "linker/resolve.h"
#include "native/agents.h"
#include "native/library.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include <string.h>

static bool is_alphanumeric(uint16_t unit)
{
    return (unit >= '0' && unit <= '9') || (unit >= 'A' && unit <= 'Z') || (unit >= 'a' && unit <= 'z');
}

/* False if a digit from 0 to 3 would follow a separator, where it would read as an escape. */
static bool append_mangled(Text *text, const char *chars, size_t size_bytes)
{
    AUTO_FREE uint16_t *buffer = nullptr;
    StringView view;
    if (!view_of_utf8(chars, size_bytes, &view, &buffer))
        return false;
    for (int32_t i = 0; i < view.length; i++) {
        uint16_t unit = view_unit(view, i);
        if (unit >= '0' && unit <= '3' && (i == 0 || view_unit(view, i - 1) == '/'))
            return false;
        if (is_alphanumeric(unit))
            text_append_bytes(text, &(char){(char)unit}, 1);
        else if (unit == '/')
            text_append(text, "_");
        else if (unit == '_' || unit == ';' || unit == '[')
            text_append(text, unit == '_' ? "_1" : unit == ';' ? "_2" : "_3");
        else
            text_printf(text, "_0%04x", unit);
    }
    return true;
}

/* Returns how many of the two names the method has. */
static int mangle(const Method *method, const char *name, Text *short_name, Text *long_name)
{
    text_append(short_name, "Java_");
    if (!append_mangled(short_name, method->holder->name->chars, method->holder->name->length))
        return 0;
    text_append(short_name, "_");
    if (!append_mangled(short_name, name, strlen(name)))
        return 0;
    text_printf(long_name, "%s__", short_name->chars);
    const char *descriptor = method->descriptor->chars;
    return append_mangled(long_name, descriptor + 1, (size_t)(descriptor_result(descriptor) - descriptor) - 2) ? 2 : 1;
}

MAY_GC THROWS static void *ask_loader(Thread *t, const Loader *loader, const char *name)
{
    HANDLE_SCOPE(t);
    Handle string = handle_new(t, string_from_utf8(t, name));
    if (exception_pending(t))
        return nullptr;
    Slot address =
        call_named(t, known.ClassLoader, SYMBOL("findNative"), SYMBOL("(Ljava/lang/ClassLoader;Ljava/lang/String;)J"),
                   handle_new(t, loader_object(loader)), string);
    return exception_pending(t) ? nullptr : (void *)address.bits;
}

MAY_GC THROWS static void *search(Thread *t, const Method *method, const char *name)
{
    TEXT(short_name);
    TEXT(long_name);
    int count = mangle(method, name, &short_name, &long_name);
    const char *names[] = {short_name.chars, long_name.chars};
    const Loader *loader = method->holder->loader;
    void *function = nullptr;
    for (int i = 0; i < count && !function && loader == loader_boot(); i++)
        function = library_find_in_libjava(names[i]);
    for (int i = 0; i < count && !function && !exception_pending(t); i++)
        function = ask_loader(t, loader, names[i]);
    return function;
}

/* An agent wraps a native method by giving it a prefix, and its old name to a method that is not native. */
static const char *wrapper_name(const Method *method)
{
    const char *name = jvmti_strip_native_prefixes(method->name->chars);
    if (name == method->name->chars)
        return nullptr;
    AUTO_RELEASE const Symbol *symbol = symbol_acquire_string(name);
    const Method *wrapper = class_lookup_method(method->holder, symbol, method->descriptor);
    return wrapper && !(wrapper->access & ACC_NATIVE) ? name : nullptr;
}

MAY_GC THROWS void *binding_search(Thread *t, const Method *method)
{
    void *function = search(t, method, method->name->chars);
    const char *wrapper = function || exception_pending(t) ? nullptr : wrapper_name(method);
    if (wrapper)
        function = search(t, method, wrapper);
    if (!function && !exception_pending(t)) {
        SCRATCH_ARENA(words);
        exception_raise(t, JAVA_LANG "UnsatisfiedLinkError", "'%s'", describe_method(&words, method));
    }
    return function;
}
