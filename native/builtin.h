/* builtin.h: the tables that name the VM's own implementations of JDK methods. A method with a builtin
 * is never looked up in a library, and RegisterNatives leaves it alone. */
#ifndef TENURE_NATIVE_BUILTIN_H
#define TENURE_NATIVE_BUILTIN_H
#include "runtime/native_method.h"

typedef struct {
    const char *name, *descriptor;
    Builtin builtin;     /* for a native method; NULL leaves it to JNI */
    Intrinsic intrinsic; /* may be NULL */
} BuiltinMethod;

typedef struct {
    const char *class_name;
    const BuiltinMethod *methods;
    size_t count;
} BuiltinClass;

/* For a native method that needs no work here. Its result, if it has one, is 0. */
Slot builtin_do_nothing(Thread *t, Arguments arguments);

/* Registers rows of BuiltinMethod for a class of the JDK; any file may, and several for one class. The linker
 * gathers them in the section `tenure_builtins`. */
#define BUILTINS(class_name, ...)                                                    \
    static const BuiltinMethod CONCAT(builtin_methods_, __LINE__)[] = {__VA_ARGS__}; \
    static const BuiltinClass CONCAT(builtin_class_, __LINE__)                       \
        __attribute__((used, section("tenure_builtins"), aligned(8))) = {            \
            class_name, CONCAT(builtin_methods_, __LINE__), COUNT_OF(CONCAT(builtin_methods_, __LINE__))}
#endif
