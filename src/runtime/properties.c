/* properties.c: the system properties that the VM hands to System.initPhase1. */
#include "base/flags.h"
#include "runtime/jdk_release.h"
#include "runtime/options.h"
#include <search.h>
#include <stdlib.h>

/* Where Debian's JDK looks for JNI libraries, after LD_LIBRARY_PATH. */
#define SYSTEM_LIBRARY_PATH                                                                                 \
    "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:" \
    "/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib"

/* A key's place in options.properties. It is no symbol, since the options decide whether the snapshot's are used. */
typedef struct {
    const char *key;
    uint32_t index;
} Position;

static void *positions; /* a tree of tsearch's */

static int compare_positions(const void *first, const void *second)
{
    return strcmp(((const Position *)first)->key, ((const Position *)second)->key);
}

static Property *find_property(const char *key)
{
    const Position *const *found = tfind(&(Position){.key = key}, &positions, compare_positions);
    return found ? &options.properties.items[(*found)->index] : nullptr;
}

const char *options_property(const char *key)
{
    const Property *property = find_property(key);
    return property ? property->value : nullptr;
}

void options_set_property(const char *key, const char *value)
{
    char *copy = mem_copy_string(value);
    Property *property = find_property(key);
    if (property) {
        mem_free((char *)property->value);
        property->value = copy;
        return;
    }
    Position *position = mem_alloc(sizeof *position);
    *position = (Position){mem_copy_string(key), options.properties.count};
    if (!tsearch(position, &positions, compare_positions))
        fail_startup("There is not enough memory for the system properties");
    VECTOR_PUSH(&options.properties, (Property){position->key, copy});
}

/* Leaves a value from -D alone. */
static PRINTF_LIKE(2) void set_default(const char *key, const char *format, ...)
{
    if (options_property(key))
        return;
    TEXT(value);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&value, format, arguments);
    va_end(arguments);
    options_set_property(key, value.chars);
}

void options_add_vm_properties(const char *jdk_version)
{
    options_set_property("java.vm.specification.name", "Java Virtual Machine Specification");
    options_set_property("java.vm.specification.vendor", "Oracle Corporation");
    options_set_property("java.vm.specification.version", JDK_FEATURE_VERSION);
    options_set_property("java.vm.name", "Tenure 64-Bit Server VM");
    options_set_property("java.vm.vendor", "Tenure");
    /* Libraries read the JDK's version from this, so it must begin with that. */
    set_default("java.vm.version", "%s-tenure-" TENURE_VERSION, jdk_version);
    const char *compiling_mode = flags.CompileEagerly ? "compiled mode" : "mixed mode";
    options_set_property("java.vm.info", flags.UseCompiler ? compiling_mode : "interpreted mode");
    if (flags.UseCompiler)
        options_set_property("sun.management.compiler", "Tenure 64-Bit Compiler");
    options_set_property("jdk.debug", TENURE_DEBUG ? "fastdebug" : "release");

    const char *library_path = secure_getenv("LD_LIBRARY_PATH");
    set_default("java.library.path", "%s%s" SYSTEM_LIBRARY_PATH, library_path ? library_path : "",
                library_path ? ":" : "");
    set_default("java.class.path", "%s", getenv("CLASSPATH") ? getenv("CLASSPATH") : "");
    set_default("java.home", "%s", options.java_home);

    /* A value from -D adds to the JDK's own folder. */
    const char *more_libraries = options_property("sun.boot.library.path");
    TEXT(libraries);
    text_printf(&libraries, "%s/lib", options.java_home);
    if (more_libraries)
        text_printf(&libraries, ":%s", more_libraries);
    options_set_property("sun.boot.library.path", libraries.chars);

    if (options.boot_class_path)
        options_set_property("jdk.boot.class.path.append", options.boot_class_path);
    if (flag_is_set(FLAG_MaxDirectMemorySize))
        set_default("sun.nio.MaxDirectMemorySize", "%zu", flags.MaxDirectMemorySize);
}
