/* jvm_verifier.c: runs the JDK's libverify on old class files, and gives it the read-only views of a class that it
 * imports. It asks only about classes with files, and checks a pool entry's tag before it asks for its parts.
 * The strings that it gets are the class's own symbols, so there is nothing to release. */
#include "linker/access.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "linker/verify.h"
#include "native/jni_table.h"
#include "object/method.h"
#include "runtime/exception.h"
#include "runtime/options.h"
#include <dlfcn.h>
#include <string.h>

typedef enum { VERDICT_ILL_TYPED, VERDICT_SOUND, VERDICT_OUT_OF_MEMORY, VERDICT_MALFORMED } Verdict;

/* Returns a Verdict. */
typedef jboolean (*VerifyFunction)(JNIEnv *env, jclass cls, char *message, jint message_bytes, jint major_version);

/* For a SAFE thread. NULL leaves the reason in `message`. */
static VerifyFunction load_libverify(char *message, size_t message_bytes)
{
    static VerifyFunction loaded;
    VerifyFunction verify = atomic_load_pointer(&loaded);
    if (verify)
        return verify;
    TEXT(path);
    text_printf(&path, "%s/lib/libverify.so", options.java_home);
    void *library = dlopen(path.chars, RTLD_LAZY);
    verify = library ? dlsym(library, "VerifyClassForMajorVersion") : nullptr;
    if (verify)
        atomic_store_pointer(&loaded, verify);
    else
        snprintf(message, message_bytes, "Could not link verifier: %s", dlerror());
    return verify;
}

MAY_GC THROWS bool native_verify_by_inference(Thread *t, Class *cls, const char *complaint)
{
    LocalScope locals = local_scope_open(t);
    char message[512] = "";
    jclass mirror = jni_local(t, class_mirror(cls));
    thread_enter_safe(t);
    VerifyFunction verify = load_libverify(message, sizeof message);
    Verdict verdict = verify ? verify(env_of_thread(t), mirror, message, sizeof message, cls->file->major_version)
                             : VERDICT_ILL_TYPED;
    thread_leave_safe(t);
    local_scope_close(t, &locals);
    if (exception_pending(t))
        return false;
    if (verdict == VERDICT_OUT_OF_MEMORY)
        exception_raise_out_of_memory(t, "no native memory to verify a class");
    else if (verdict != VERDICT_SOUND)
        exception_raise(t, verdict == VERDICT_MALFORMED ? CLASS_FORMAT_ERROR : VERIFY_ERROR, "%s",
                        complaint ? complaint : message);
    return verdict == VERDICT_SOUND;
}

/* The caller's reference keeps the result alive. */
static const Class *class_of(JNIEnv *env, jclass cls)
{
    ENTER_VM(t, env);
    return jni_class(cls);
}

static const ClassFile *file_of(JNIEnv *env, jclass cls)
{
    return class_of(env, cls)->file;
}

static const MemberInfo *method_at(JNIEnv *env, jclass cls, jint index)
{
    return &file_of(env, cls)->methods[index];
}

static const Bytecode *bytecode_at(JNIEnv *env, jclass cls, jint index)
{
    static const Bytecode none;
    const Bytecode *bytecode = method_at(env, cls, index)->bytecode;
    return bytecode ? bytecode : &none;
}

JNIEXPORT jclass JNICALL JVM_FindClassFromClass(JNIEnv *env, const char *name, jboolean initialize, jclass from)
{
    ENTER_VM(t, env);
    Class *user = from ? jni_class(from) : known.Object;
    AUTO_RELEASE const Symbol *symbol = symbol_acquire_string(name);
    /* A hidden class cannot be loaded by the name in its file. */
    Class *found = user->file && user->file->name == symbol ? user : loader_load(t, user->loader, symbol);
    return found && (!initialize || class_initialize(t, found)) ? jni_local(t, class_mirror(found)) : nullptr;
}

JNIEXPORT jboolean JNICALL JVM_IsInterface(JNIEnv *env, jclass cls)
{
    return class_is_interface(class_of(env, cls));
}

JNIEXPORT jboolean JNICALL JVM_IsSameClassPackage(JNIEnv *env, jclass first, jclass second)
{
    return class_same_package(class_of(env, first), class_of(env, second));
}

JNIEXPORT const char *JNICALL JVM_GetClassNameUTF(JNIEnv *env, jclass cls)
{
    ENTER_VM(t, env);
    const Class *named = jni_class(cls);
    return (named->file ? named->file->name : named->name)->chars;
}

JNIEXPORT void JNICALL JVM_ReleaseUTF(const char *chars)
{
}

JNIEXPORT jint JNICALL JVM_GetClassFieldsCount(JNIEnv *env, jclass cls)
{
    return file_of(env, cls)->field_count;
}

JNIEXPORT jint JNICALL JVM_GetFieldIxModifiers(JNIEnv *env, jclass cls, jint index)
{
    return file_of(env, cls)->fields[index].access;
}

JNIEXPORT jint JNICALL JVM_GetClassMethodsCount(JNIEnv *env, jclass cls)
{
    return file_of(env, cls)->method_count;
}

JNIEXPORT const char *JNICALL JVM_GetMethodIxNameUTF(JNIEnv *env, jclass cls, jint index)
{
    return method_at(env, cls, index)->name->chars;
}

JNIEXPORT const char *JNICALL JVM_GetMethodIxSignatureUTF(JNIEnv *env, jclass cls, jint index)
{
    return method_at(env, cls, index)->descriptor->chars;
}

JNIEXPORT jint JNICALL JVM_GetMethodIxModifiers(JNIEnv *env, jclass cls, jint index)
{
    return method_at(env, cls, index)->access;
}

JNIEXPORT jboolean JNICALL JVM_IsConstructorIx(JNIEnv *env, jclass cls, jint index)
{
    return method_at(env, cls, index)->name == SYMBOL("<init>");
}

/* Tenure adds no methods to a class. */
JNIEXPORT jboolean JNICALL JVM_IsVMGeneratedMethodIx(JNIEnv *env, jclass cls, jint index)
{
    return JNI_FALSE;
}

JNIEXPORT jint JNICALL JVM_GetMethodIxArgsSize(JNIEnv *env, jclass cls, jint index)
{
    return class_of(env, cls)->methods[index].argument_slots;
}

JNIEXPORT jint JNICALL JVM_GetMethodIxLocalsCount(JNIEnv *env, jclass cls, jint index)
{
    return bytecode_at(env, cls, index)->max_locals;
}

JNIEXPORT jint JNICALL JVM_GetMethodIxMaxStack(JNIEnv *env, jclass cls, jint index)
{
    return bytecode_at(env, cls, index)->max_stack;
}

JNIEXPORT jint JNICALL JVM_GetMethodIxByteCodeLength(JNIEnv *env, jclass cls, jint index)
{
    return (jint)bytecode_at(env, cls, index)->length;
}

JNIEXPORT void JNICALL JVM_GetMethodIxByteCode(JNIEnv *env, jclass cls, jint index, unsigned char *code)
{
    const Bytecode *bytecode = bytecode_at(env, cls, index);
    if (bytecode->length)
        memcpy(code, bytecode->code, bytecode->length);
}

JNIEXPORT jint JNICALL JVM_GetMethodIxExceptionTableLength(JNIEnv *env, jclass cls, jint index)
{
    return bytecode_at(env, cls, index)->handler_count;
}

typedef struct {
    jint start_pc, end_pc, handler_pc, catch_type;
} ExceptionTableEntry;

JNIEXPORT void JNICALL JVM_GetMethodIxExceptionTableEntry(JNIEnv *env, jclass cls, jint index, jint row,
                                                          ExceptionTableEntry *entry)
{
    ExceptionHandler handler = method_at(env, cls, index)->bytecode->handlers[row];
    *entry = (ExceptionTableEntry){handler.start_pc, handler.end_pc, handler.handler_pc, handler.catch_type};
}

static Bytes declared_exceptions(JNIEnv *env, jclass cls, jint index)
{
    const ClassFile *file = file_of(env, cls);
    return attribute_find(file, file->methods[index].attributes, SYMBOL("Exceptions"));
}

JNIEXPORT jint JNICALL JVM_GetMethodIxExceptionsCount(JNIEnv *env, jclass cls, jint index)
{
    Bytes exceptions = declared_exceptions(env, cls, index);
    return exceptions.data ? read_u16(exceptions.data) : 0;
}

JNIEXPORT void JNICALL JVM_GetMethodIxExceptionIndexes(JNIEnv *env, jclass cls, jint index, unsigned short *indexes)
{
    Bytes exceptions = declared_exceptions(env, cls, index);
    for (uint32_t offset = 2; offset < exceptions.length; offset += 2)
        *indexes++ = read_u16(exceptions.data + offset);
}

JNIEXPORT jint JNICALL JVM_GetClassCPEntriesCount(JNIEnv *env, jclass cls)
{
    return file_of(env, cls)->constant_count;
}

JNIEXPORT void JNICALL JVM_GetClassCPTypes(JNIEnv *env, jclass cls, unsigned char *tags)
{
    const ClassFile *file = file_of(env, cls);
    memcpy(tags, file->tags, file->constant_count);
}

JNIEXPORT const char *JNICALL JVM_GetCPClassNameUTF(JNIEnv *env, jclass cls, jint index)
{
    return constant_text(file_of(env, cls), (uint32_t)index)->chars;
}

JNIEXPORT const char *JNICALL JVM_GetCPMethodClassNameUTF(JNIEnv *env, jclass cls, jint index)
{
    const ClassFile *file = file_of(env, cls);
    return constant_text(file, file->constants[index].first)->chars;
}

JNIEXPORT const char *JNICALL JVM_GetCPMethodNameUTF(JNIEnv *env, jclass cls, jint index)
{
    return constant_member_name(file_of(env, cls), (uint32_t)index)->chars;
}

JNIEXPORT const char *JNICALL JVM_GetCPMethodSignatureUTF(JNIEnv *env, jclass cls, jint index)
{
    return constant_member_descriptor(file_of(env, cls), (uint32_t)index)->chars;
}

JNIEXPORT const char *JNICALL JVM_GetCPFieldClassNameUTF(JNIEnv *env, jclass cls, jint index)
{
    return JVM_GetCPMethodClassNameUTF(env, cls, index);
}

JNIEXPORT const char *JNICALL JVM_GetCPFieldSignatureUTF(JNIEnv *env, jclass cls, jint index)
{
    return JVM_GetCPMethodSignatureUTF(env, cls, index);
}

/* These two give the flags of the member that an entry names if `holder` itself declares it, and otherwise -1. */
JNIEXPORT jint JNICALL JVM_GetCPFieldModifiers(JNIEnv *env, jclass cls, jint index, jclass holder)
{
    const ClassFile *file = file_of(env, cls);
    const Field *field = class_declared_field(class_of(env, holder), constant_member_name(file, (uint32_t)index),
                                              constant_member_descriptor(file, (uint32_t)index));
    return field ? field->info->access : -1;
}

JNIEXPORT jint JNICALL JVM_GetCPMethodModifiers(JNIEnv *env, jclass cls, jint index, jclass holder)
{
    const ClassFile *file = file_of(env, cls);
    const Method *method = class_declared_method(class_of(env, holder), constant_member_name(file, (uint32_t)index),
                                                 constant_member_descriptor(file, (uint32_t)index));
    return method ? method->access : -1;
}
