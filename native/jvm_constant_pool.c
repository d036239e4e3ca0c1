/* jvm_constant_pool.c: jdk.internal.reflect.ConstantPool, through which Java parses annotations. Its opaque
 * `constantPoolOop`, which each native is passed as `pool`, is the class's mirror. */
#include "gc/barrier.h"
#include "linker/loader.h"
#include "linker/resolve.h"
#include "native/entry.h"
#include "native/reflected.h"
#include "object/revision.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"

JNIEXPORT jobject JNICALL JVM_GetClassConstantPool(JNIEnv *env, jclass mirror)
{
    ENTER_VM(t, env);
    Class *cls =
        jni_class(mirror)->file ? loader_load(t, loader_boot(), SYMBOL("jdk/internal/reflect/ConstantPool")) : nullptr;
    Object *pool = cls ? object_instantiate(t, cls, JAVA_LANG "InstantiationError") : nullptr;
    if (pool) {
        const Field *field = class_declared_field(cls, SYMBOL("constantPoolOop"), SYMBOL("Ljava/lang/Object;"));
        object_store_ref(pool, field->offset, jni_object(mirror));
    }
    return jni_local(t, pool);
}

static const ClassFile *file_of(jobject pool)
{
    return class_first_pool(jni_class(pool))->file;
}

/* The file, if the entry has this tag. */
MAY_GC THROWS static const ClassFile *file_with(Thread *t, jobject pool, jint index, ConstantTag tag)
{
    const ClassFile *file = file_of(pool);
    return reflect_check_constant(t, file, index, tag) ? file : nullptr;
}

/* The file, if the entry has one of the tags from `first` to `last`. */
MAY_GC THROWS static const ClassFile *file_with_any(Thread *t, jobject pool, jint index, ConstantTag first,
                                                    ConstantTag last)
{
    while (first < last && !constant_is(file_of(pool), index, first))
        first++;
    return file_with(t, pool, index, first);
}

MAY_GC THROWS static const ClassFile *file_with_member(Thread *t, jobject pool, jint index)
{
    return file_with_any(t, pool, index, CONSTANT_FIELDREF, CONSTANT_INTERFACE_METHODREF);
}

JNIEXPORT jint JNICALL JVM_ConstantPoolGetSize(JNIEnv *env, jobject self, jobject pool)
{
    ENTER_VM(t, env);
    return file_of(pool)->constant_count;
}

JNIEXPORT jbyte JNICALL JVM_ConstantPoolGetTagAt(JNIEnv *env, jobject self, jobject pool, jint index)
{
    ENTER_VM(t, env);
    const ClassFile *file = file_of(pool);
    if (index > 0 && index < file->constant_count)
        return (jbyte)file->tags[index];
    reflect_check_constant(t, file, index, CONSTANT_UTF8);
    return 0;
}

static Slot number_at(JNIEnv *env, jobject pool, jint index, ConstantTag tag)
{
    ENTER_VM(t, env);
    const ClassFile *file = file_with(t, pool, index, tag);
    return (Slot){.bits = file ? constant_number(file, index) : 0};
}

JNIEXPORT jint JNICALL JVM_ConstantPoolGetIntAt(JNIEnv *env, jobject self, jobject pool, jint index)
{
    return number_at(env, pool, index, CONSTANT_INTEGER).i;
}

JNIEXPORT jlong JNICALL JVM_ConstantPoolGetLongAt(JNIEnv *env, jobject self, jobject pool, jint index)
{
    return number_at(env, pool, index, CONSTANT_LONG).j;
}

JNIEXPORT jfloat JNICALL JVM_ConstantPoolGetFloatAt(JNIEnv *env, jobject self, jobject pool, jint index)
{
    return number_at(env, pool, index, CONSTANT_FLOAT).f;
}

JNIEXPORT jdouble JNICALL JVM_ConstantPoolGetDoubleAt(JNIEnv *env, jobject self, jobject pool, jint index)
{
    return number_at(env, pool, index, CONSTANT_DOUBLE).d;
}

JNIEXPORT jstring JNICALL JVM_ConstantPoolGetStringAt(JNIEnv *env, jobject self, jobject pool, jint index)
{
    ENTER_VM(t, env);
    const ClassFile *file = file_with(t, pool, index, CONSTANT_STRING);
    return file ? jni_local(t, string_intern_symbol(t, constant_text(file, index))) : nullptr;
}

JNIEXPORT jstring JNICALL JVM_ConstantPoolGetUTF8At(JNIEnv *env, jobject self, jobject pool, jint index)
{
    ENTER_VM(t, env);
    const ClassFile *file = file_with(t, pool, index, CONSTANT_UTF8);
    return file ? jni_local(t, string_from_utf8(t, constant_utf8(file, index)->chars)) : nullptr;
}

MAY_GC THROWS static Class *class_at(Thread *t, const Class *cls, uint32_t index, bool may_load)
{
    ConstantPool *pool = class_first_pool(cls);
    if (may_load)
        return resolve_class(t, pool, index);
    return resolved_class(pool, index) ?: loader_find(cls->loader, constant_text(pool->file, index));
}

static jclass get_class_at(JNIEnv *env, jobject pool, jint index, bool may_load)
{
    ENTER_VM(t, env);
    if (!file_with(t, pool, index, CONSTANT_CLASS))
        return nullptr;
    return jni_local_class(t, class_at(t, jni_class(pool), index, may_load));
}

static jobject get_member_at(JNIEnv *env, jobject pool, jint index, bool is_field, bool may_load)
{
    ENTER_VM(t, env);
    const ClassFile *file = is_field ? file_with(t, pool, index, CONSTANT_FIELDREF)
                                     : file_with_any(t, pool, index, CONSTANT_METHODREF, CONSTANT_INTERFACE_METHODREF);
    const Class *named = file ? class_at(t, jni_class(pool), file->constants[index].first, may_load) : nullptr;
    if (!named)
        return nullptr;
    const Symbol *name = constant_member_name(file, index);
    const Symbol *descriptor = constant_member_descriptor(file, index);
    Field *field = is_field ? class_lookup_field(named, name, descriptor) : nullptr;
    Method *method = is_field ? nullptr : class_declared_method(named, name, descriptor);
    if (field || method)
        return jni_local(t, field ? reflect_field(t, field) : reflect_method(t, method));
    exception_raise(t, JAVA_LANG "RuntimeException", "Unable to look up %s in target class",
                    is_field ? "field" : "method");
    return nullptr;
}

#define DEFINE_LOOKUPS(name, lookup, ...)                                                         \
    JNIEXPORT jobject JNICALL name(JNIEnv *env, jobject self, jobject pool, jint index)           \
    {                                                                                             \
        return lookup(env, pool, index __VA_OPT__(, ) __VA_ARGS__, true);                         \
    }                                                                                             \
    JNIEXPORT jobject JNICALL name##IfLoaded(JNIEnv *env, jobject self, jobject pool, jint index) \
    {                                                                                             \
        return lookup(env, pool, index __VA_OPT__(, ) __VA_ARGS__, false);                        \
    }

/* Each also defines JVM_ConstantPoolGetClassAtIfLoaded, or its like. */
DEFINE_LOOKUPS(JVM_ConstantPoolGetClassAt, get_class_at)
DEFINE_LOOKUPS(JVM_ConstantPoolGetFieldAt, get_member_at, true)
DEFINE_LOOKUPS(JVM_ConstantPoolGetMethodAt, get_member_at, false)

JNIEXPORT jint JNICALL JVM_ConstantPoolGetClassRefIndexAt(JNIEnv *env, jobject self, jobject pool, jint index)
{
    ENTER_VM(t, env);
    const ClassFile *file = file_with_member(t, pool, index);
    return file ? file->constants[index].first : 0;
}

JNIEXPORT jint JNICALL JVM_ConstantPoolGetNameAndTypeRefIndexAt(JNIEnv *env, jobject self, jobject pool, jint index)
{
    ENTER_VM(t, env);
    const ClassFile *file = file_of(pool);
    bool has_one = constant_is(file, index, CONSTANT_INVOKE_DYNAMIC) || file_with_member(t, pool, index);
    return has_one ? file->constants[index].second : 0;
}

MAY_GC THROWS static jobjectArray new_strings(Thread *t, const Symbol *const *texts, int32_t count)
{
    jobjectArray array = jni_local(t, array_new_of(t, known.String, count));
    for (int32_t i = 0; i < count && !exception_pending(t); i++) {
        Object *string = string_from_utf8(t, texts[i]->chars);
        array_store_ref(jni_object(array), i, string);
    }
    return array;
}

JNIEXPORT jobjectArray JNICALL JVM_ConstantPoolGetMemberRefInfoAt(JNIEnv *env, jobject self, jobject pool, jint index)
{
    ENTER_VM(t, env);
    const ClassFile *file = file_with_member(t, pool, index);
    if (!file)
        return nullptr;
    const Symbol *texts[] = {constant_text(file, file->constants[index].first), constant_member_name(file, index),
                             constant_member_descriptor(file, index)};
    return new_strings(t, texts, COUNT_OF(texts));
}

JNIEXPORT jobjectArray JNICALL JVM_ConstantPoolGetNameAndTypeRefInfoAt(JNIEnv *env, jobject self, jobject pool,
                                                                       jint index)
{
    ENTER_VM(t, env);
    const ClassFile *file = file_with(t, pool, index, CONSTANT_NAME_AND_TYPE);
    if (!file)
        return nullptr;
    const Symbol *texts[] = {constant_text(file, index), constant_utf8(file, file->constants[index].second)};
    return new_strings(t, texts, COUNT_OF(texts));
}
