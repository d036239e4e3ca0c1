/* library.c: loading native libraries, and the C conveniences that the JDK's own libraries import from the VM. */
#include "native/library.h"
#include "native/entry.h"
#include "native/invocation.h"
#include "runtime/exception.h"
#include "runtime/options.h"
#include <dlfcn.h>
#include <libgen.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static void *libjava;

/* The folder `depth` levels above a file, if it is a JDK's home; or else NULL. */
static char *home_above(const char *file, int depth)
{
    AUTO_FREE char *path = realpath(file, nullptr);
    if (!path)
        return nullptr;
    char *home = path;
    while (depth-- > 0)
        home = dirname(home);
    TEXT(modules);
    text_printf(&modules, "%s/lib/modules", home);
    return access(modules.chars, F_OK) == 0 ? mem_copy_string(home) : nullptr;
}

const char *library_find_java_home(void)
{
    Dl_info libjvm;
    GUARANTEE(dladdr(&libjava, &libjvm));
    const char *home = home_above(libjvm.dli_fname, 3);
    if (!home)
        home = home_above("/proc/self/exe", 2);
    if (!home)
        fail_startup("No JDK was found around %s. Install OpenJDK 17, then run lib/link-jdk in Tenure's home.",
                     libjvm.dli_fname);
    return home;
}

void library_load_libjava(void)
{
    TEXT(path);
    text_printf(&path, "%s/lib/libjava.so", options.java_home);
    libjava = dlopen(path.chars, RTLD_LAZY);
    if (!libjava)
        fail_startup("Unable to load native library: %s", dlerror());
}

void *library_find_in_libjava(const char *name)
{
    return dlsym(libjava, name);
}

jstring library_new_platform_string(JNIEnv *env, const char *chars)
{
    jstring (*decode)(JNIEnv *, const char *) = library_find_in_libjava("JNU_NewStringPlatform");
    return decode(env, chars);
}

/* The thread stays SAFE while the library's constructors run. */
JNIEXPORT void *JNICALL JVM_LoadLibrary(const char *path, jboolean throw_on_failure)
{
    void *library = dlopen(path, RTLD_LAZY);
    if (!library && throw_on_failure) {
        AUTO_FREE char *reason = mem_copy_string(dlerror());
        ENTER_VM(t, env_of_thread(thread_current()));
        exception_raise(t, JAVA_LANG "UnsatisfiedLinkError", "%s: %s", path, reason);
    }
    return library;
}

JNIEXPORT void JNICALL JVM_UnloadLibrary(void *library)
{
    dlclose(library);
}

JNIEXPORT void *JNICALL JVM_FindLibraryEntry(void *library, const char *name)
{
    return dlsym(library, name);
}

JNIEXPORT jboolean JNICALL JVM_IsSupportedJNIVersion(jint version)
{
    return jni_version_is_supported(version);
}

JNIEXPORT char *JNICALL JVM_NativePath(char *path)
{
    return path;
}

/* Raw monitors are for native code, whose thread is SAFE. */
JNIEXPORT void *JNICALL JVM_RawMonitorCreate(void)
{
    pthread_mutex_t *mutex = mem_try_alloc(sizeof(pthread_mutex_t));
    if (mutex)
        pthread_mutex_init(mutex, nullptr);
    return mutex;
}

JNIEXPORT void JNICALL JVM_RawMonitorDestroy(void *mutex)
{
    pthread_mutex_destroy(mutex);
    mem_free(mutex);
}

JNIEXPORT jint JNICALL JVM_RawMonitorEnter(void *mutex)
{
    return pthread_mutex_lock(mutex);
}

JNIEXPORT void JNICALL JVM_RawMonitorExit(void *mutex)
{
    pthread_mutex_unlock(mutex);
}

/* Unlike vsnprintf, gives -1 when the text is cut short. */
JNIEXPORT int jio_vsnprintf(char *buffer, size_t capacity, const char *format, va_list arguments)
{
    if ((intptr_t)capacity <= 0)
        return -1;
    int length = vsnprintf(buffer, capacity, format, arguments);
    return (size_t)length < capacity ? length : -1;
}

JNIEXPORT int jio_snprintf(char *buffer, size_t capacity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(buffer, capacity, format, arguments);
    va_end(arguments);
    return length;
}

JNIEXPORT int jio_vfprintf(FILE *stream, const char *format, va_list arguments)
{
    return embedder_hooks.print(stream, format, arguments);
}

JNIEXPORT int jio_fprintf(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vfprintf(stream, format, arguments);
    va_end(arguments);
    return length;
}
