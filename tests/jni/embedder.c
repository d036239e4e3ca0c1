/* embedder.c: a C program that creates a VM, calls it from two threads and destroys it.
 * Usage: embedder LIBJVM [VM OPTION]... */
#include "natives.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition)

static void check(int holds, const char *claim)
{
    if (!holds) {
        fprintf(stderr, "not true: %s\n", claim);
        exit(1);
    }
}

static void check_property(JNIEnv *env)
{
    jclass system = JNI(FindClass, "java/lang/System");
    jmethodID get = JNI(GetStaticMethodID, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring value = JNI(CallStaticObjectMethod, system, get, JNI(NewStringUTF, "greeting"));
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
    CHECK(value && strcmp(CHARS(value), "hello") == 0);
}

static void check_exception(JNIEnv *env)
{
    jclass integer = JNI(FindClass, "java/lang/Integer");
    jmethodID parse = JNI(GetStaticMethodID, integer, "parseInt", "(Ljava/lang/String;)I");
    CHECK(JNI(CallStaticIntMethod, integer, parse, JNI(NewStringUTF, "-42")) == -42);
    JNI(CallStaticIntMethod, integer, parse, JNI(NewStringUTF, "many"));
    jthrowable thrown = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    CHECK(thrown && JNI(IsInstanceOf, thrown, JNI(FindClass, "java/lang/NumberFormatException")));
}

static void *visit(void *argument)
{
    JavaVM *vm = argument;
    JNIEnv *env;
    CHECK((*vm)->AttachCurrentThread(vm, (void **)&env, nullptr) == JNI_OK);
    check_property(env);
    CHECK((*vm)->DetachCurrentThread(vm) == JNI_OK);
    CHECK((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) == JNI_EDETACHED);
    return nullptr;
}

int main(int count, char **words)
{
    void *library = count > 1 ? dlopen(words[1], RTLD_NOW | RTLD_GLOBAL) : nullptr;
    CHECK(library != nullptr);
    typeof(JNI_CreateJavaVM) *create = dlsym(library, "JNI_CreateJavaVM");
    typeof(JNI_GetCreatedJavaVMs) *list = dlsym(library, "JNI_GetCreatedJavaVMs");
    JavaVMOption options[count];
    options[0] = (JavaVMOption){"-Dgreeting=hello", nullptr};
    for (int i = 2; i < count; i++)
        options[i - 1] = (JavaVMOption){words[i], nullptr};
    JavaVMInitArgs arguments = {JNI_VERSION_10, count - 1, options, JNI_FALSE};

    JavaVM *vm, *other;
    JNIEnv *env, *other_env;
    jsize vm_count;
    CHECK(list(&other, 1, &vm_count) == JNI_OK && vm_count == 0);
    CHECK(create(&vm, (void **)&env, &arguments) == JNI_OK);
    CHECK(list(&other, 1, &vm_count) == JNI_OK && vm_count == 1 && other == vm);
    CHECK(create(&other, (void **)&other_env, &arguments) == JNI_EEXIST);
    check_property(env);
    check_exception(env);

    pthread_t thread;
    CHECK(pthread_create(&thread, nullptr, visit, vm) == 0 && pthread_join(thread, nullptr) == 0);
    CHECK((*vm)->DestroyJavaVM(vm) == JNI_OK);
    CHECK(list(&other, 1, &vm_count) == JNI_OK && vm_count == 0);
    return 0;
}
