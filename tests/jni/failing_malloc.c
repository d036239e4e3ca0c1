/* failing_malloc.c: fails the first native allocation of a step, then the second, until the step finishes untouched;
 * and all that again with every later allocation failing too. Each trial is a fork of one VM, so all start alike.
 * A trial must succeed or throw OutOfMemoryError, and the step must then work once memory is back.
 * Usage: failing_malloc [VM OPTION]... */
#include "natives.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { UNTOUCHED = 10, SURVIVED, WRONG, TRIAL_SECONDS = 60 };

static thread_local long countdown; /* to the allocation that fails; 0 if none is to */
static thread_local bool keeps_failing, has_failed;

static bool must_fail(void)
{
    if (!countdown || --countdown)
        return false;
    countdown = keeps_failing;
    has_failed = true;
    errno = ENOMEM;
    return true;
}

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);

void *malloc(size_t size)
{
    return must_fail() ? nullptr : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return must_fail() ? nullptr : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return must_fail() ? nullptr : __libc_realloc(ptr, size);
}

void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    return must_fail() ? MAP_FAILED : (void *)syscall(SYS_mmap, addr, len, prot, flags, fd, offset);
}

static jclass starved;

static bool call_java(JNIEnv *env, const char *name)
{
    jmethodID method = JNI(GetStaticMethodID, starved, name, "()Z");
    return method && JNI(CallStaticBooleanMethod, starved, method);
}

static bool use_strings(JNIEnv *env, const char *text)
{
    jstring string = JNI(NewStringUTF, text);
    const char *chars = string ? JNI(GetStringUTFChars, string, nullptr) : nullptr;
    if (!chars)
        return false;
    bool is_same = strcmp(chars, text) == 0;
    JNI(ReleaseStringUTFChars, string, chars);
    const jchar *units = JNI(GetStringChars, string, nullptr);
    if (!units)
        return false;
    jstring copy = JNI(NewString, units, JNI(GetStringLength, string));
    JNI(ReleaseStringChars, string, units);
    units = copy ? JNI(GetStringCritical, copy, nullptr) : nullptr;
    if (!units)
        return false;
    is_same &= units[0] == (jchar)text[0];
    JNI(ReleaseStringCritical, copy, units);
    return is_same;
}

static bool use_arrays_and_buffers(JNIEnv *env, const char *text)
{
    jintArray array = JNI(NewIntArray, 1000);
    jint *elements = array ? JNI(GetIntArrayElements, array, nullptr) : nullptr;
    if (!elements)
        return false;
    elements[999] = 7;
    JNI(ReleaseIntArrayElements, array, elements, 0);
    jint last = 0;
    JNI(GetIntArrayRegion, array, 999, 1, &last);
    jobject buffer = JNI(NewDirectByteBuffer, (void *)text, 4);
    return last == 7 && buffer && JNI(GetDirectBufferAddress, buffer) == text;
}

static bool use_references(JNIEnv *env, const char *unused)
{
    enum { COUNT = 600 };
    if (JNI(PushLocalFrame, COUNT) != JNI_OK)
        return false;
    bool is_sound = true;
    for (int i = 0; i < COUNT && is_sound; i++) {
        jobject local = JNI(NewLocalRef, starved), global = JNI(NewGlobalRef, local);
        is_sound = JNI(IsSameObject, global, JNI(NewWeakGlobalRef, starved)) && JNI(MonitorEnter, local) == JNI_OK;
    }
    for (int i = 0; i < COUNT && is_sound; i++)
        is_sound = JNI(MonitorExit, starved) == JNI_OK;
    JNI(PopLocalFrame, nullptr);
    return is_sound;
}

static jint add_one(JNIEnv *env, jclass cls, jint value)
{
    return value + 1;
}

static bool register_native(JNIEnv *env, const char *caller)
{
    return JNI(RegisterNatives, starved, &(JNINativeMethod){"registered", "(I)I", add_one}, 1) == JNI_OK &&
           call_java(env, caller);
}

static bool find_class(JNIEnv *env, const char *name)
{
    jclass cls = JNI(FindClass, name);
    jmethodID constructor = cls ? JNI(GetMethodID, cls, "<init>", "()V") : nullptr;
    jfieldID field = constructor ? JNI(GetFieldID, cls, "grid", "[[I") : nullptr;
    return field && JNI(NewObject, cls, constructor) && JNI(ToReflectedField, cls, field, JNI_FALSE);
}

typedef struct {
    bool (*run)(JNIEnv *env, const char *argument);
    const char *argument;
} Step;

static const Step steps[] = {
    {call_java, "defineInNewLoader"},    {call_java, "loadFromTheJdk"},  {call_java, "startThread"},
    {find_class, "jni/Starved$Square"},  {use_strings, "caf\xC3\xA9"},   {use_arrays_and_buffers, "arrays"},
    {register_native, "callRegistered"}, {use_references, "references"},
};

static int run_trial(JNIEnv *env, const Step *step, long number)
{
    alarm(TRIAL_SECONDS);
    countdown = number;
    bool is_done = step->run(env, step->argument);
    countdown = 0;
    jthrowable thrown = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    jmethodID is_out_of_memory = JNI(GetStaticMethodID, starved, "isOutOfMemory", "(Ljava/lang/Throwable;)Z");
    if (thrown ? !has_failed || !JNI(CallStaticBooleanMethod, starved, is_out_of_memory, thrown) : !is_done) {
        if (thrown)
            JNI(Throw, thrown);
    } else if (step->run(env, step->argument)) {
        return has_failed ? SURVIVED : UNTOUCHED;
    }
    JNI(ExceptionDescribe);
    return WRONG;
}

/* Returns the number of trials that went wrong. */
static int sweep(JNIEnv *env, const Step *step)
{
    int wrong_count = 0;
    for (long number = 1; wrong_count < 3; number++) {
        int status = 0;
        if (fork() == 0)
            _exit(run_trial(env, step, number));
        wait(&status);
        if (WIFEXITED(status) && WEXITSTATUS(status) == UNTOUCHED) {
            printf("%s: %ld allocations failed %s\n", step->argument, number - 1, keeps_failing ? "for good" : "once");
            break;
        }
        if (!WIFEXITED(status) || WEXITSTATUS(status) != SURVIVED) {
            printf("%s: WRONG at allocation %ld, with status 0x%x\n", step->argument, number, status);
            wrong_count++;
        }
    }
    return wrong_count;
}

int main(int count, char **words)
{
    /* A fork has no other thread, so nothing may need one. */
    JavaVMOption options[count + 3];
    int option_count = 0;
    for (char **word = (char *[]){"-Xint", "-Xms64m", "-XX:ParallelGCThreads=1", "-XX:-UsePerfData", nullptr}; *word;
         word++)
        options[option_count++] = (JavaVMOption){*word, nullptr};
    for (int i = 1; i < count; i++)
        options[option_count++] = (JavaVMOption){words[i], nullptr};
    JavaVM *vm;
    JNIEnv *env;
    if (JNI_CreateJavaVM(&vm, (void **)&env, &(JavaVMInitArgs){JNI_VERSION_10, option_count, options, JNI_FALSE}) ||
        !(starved = JNI(FindClass, "jni/Starved")))
        return 1;
    setvbuf(stdout, nullptr, _IONBF, 0);
    int wrong_count = 0;
    for (const Step *step = steps; step != steps + sizeof steps / sizeof *steps; step++) {
        for (int kind = 0; kind < 2; kind++) {
            keeps_failing = kind;
            wrong_count += sweep(env, step);
        }
    }
    return wrong_count != 0;
}
