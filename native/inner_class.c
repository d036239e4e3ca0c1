/* inner_class.c: the natives of java.lang.Class that name related classes: inner, enclosing, nestmates, permitted. */
#include "native/inner_class.h"
#include "gc/barrier.h"
#include "linker/access.h"
#include "linker/describe.h"
#include "linker/loader.h"
#include "linker/resolve.h"
#include "native/entry.h"
#include "native/reflected.h"
#include "object/revision.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"

static bool names(const ClassFile *file, uint16_t index, const Symbol *name)
{
    return index && constant_text(file, index) == name;
}

static const InnerClass *find_entry(const ClassFile *file, const Symbol *inner_name)
{
    for (uint32_t i = 0; i < file->inner_class_count; i++) {
        if (names(file, file->inner_classes[i].inner_class, inner_name))
            return &file->inner_classes[i];
    }
    return nullptr;
}

const InnerClass *inner_class_entry(const Class *cls)
{
    return cls->file ? find_entry(cls->file, cls->file->name) : nullptr;
}

JNIEXPORT jstring JNICALL JVM_GetSimpleBinaryName(JNIEnv *env, jclass mirror)
{
    ENTER_VM(t, env);
    const Class *cls = jni_class(mirror);
    pool_keep(t, cls->pool);
    const InnerClass *entry = inner_class_entry(cls);
    return entry && entry->name ? jni_local(t, string_intern_symbol(t, constant_utf8(cls->file, entry->name)))
                                : nullptr;
}

MAY_GC THROWS static bool check_outer_agrees(Thread *t, const Class *outer, const Class *inner, bool is_member)
{
    const InnerClass *entry = outer->file ? find_entry(outer->file, inner->name) : nullptr;
    if (entry && (is_member ? names(outer->file, entry->outer_class, outer->name) : !entry->outer_class)) {
        const Class *named = resolve_class(t, outer->pool, entry->inner_class);
        if (!named || named == inner)
            return named;
    }
    SCRATCH_ARENA(words);
    exception_raise(t, JAVA_LANG "IncompatibleClassChangeError", "%s and %s disagree on InnerClasses attribute",
                    describe_class(&words, outer), describe_class(&words, inner));
    return false;
}

/* A local or anonymous class has none, but its enclosing class must still list it. */
JNIEXPORT jclass JNICALL JVM_GetDeclaringClass(JNIEnv *env, jclass mirror)
{
    ENTER_VM(t, env);
    const Class *cls = jni_class(mirror);
    pool_keep(t, cls->pool);
    const InnerClass *entry = inner_class_entry(cls);
    uint16_t index = entry ? entry->outer_class ?: cls->file->enclosing_class : 0;
    const Class *outer = index ? resolve_class(t, cls->pool, index) : nullptr;
    if (!outer || !check_outer_agrees(t, outer, cls, entry->outer_class))
        return nullptr;
    return entry->outer_class ? jni_local_class(t, outer) : nullptr;
}

JNIEXPORT jobjectArray JNICALL JVM_GetDeclaredClasses(JNIEnv *env, jclass mirror)
{
    ENTER_VM(t, env);
    const Class *cls = jni_class(mirror);
    ConstantPool *pool = cls->pool;
    pool_keep(t, pool);
    uint32_t entry_count = pool ? pool->file->inner_class_count : 0;
    SCRATCH_ARENA(scratch);
    Class **members = ARENA_NEW(&scratch, Class *, entry_count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < entry_count; i++) {
        const InnerClass *entry = &pool->file->inner_classes[i];
        if (!names(pool->file, entry->outer_class, cls->name))
            continue;
        members[count] = resolve_class(t, pool, entry->inner_class);
        if (!members[count++])
            return nullptr;
    }
    return jni_local(t, reflect_classes(t, members, count));
}

/* The enclosing class; then the method's name and descriptor, or nulls. */
JNIEXPORT jobjectArray JNICALL JVM_GetEnclosingMethodInfo(JNIEnv *env, jclass mirror)
{
    ENTER_VM(t, env);
    const Class *cls = jni_class(mirror);
    pool_keep(t, cls->pool);
    const ClassFile *file = cls->file;
    const Class *enclosing =
        file && file->enclosing_class ? resolve_class(t, cls->pool, file->enclosing_class) : nullptr;
    jobjectArray info = enclosing ? jni_local(t, array_new(t, known.array_of[TYPE_REFERENCE], 3)) : nullptr;
    if (!info)
        return nullptr;
    array_store_ref(jni_object(info), 0, class_mirror(enclosing));
    for (int i = 1; i <= 2 && file->enclosing_method && !exception_pending(t); i++) {
        const Constant *method = &file->constants[file->enclosing_method];
        Object *text = string_intern_symbol(t, constant_utf8(file, i == 1 ? method->first : method->second));
        array_store_ref(jni_object(info), i, text);
    }
    return info;
}

JNIEXPORT jclass JNICALL JVM_GetNestHost(JNIEnv *env, jclass cls)
{
    ENTER_VM(t, env);
    return jni_local_class(t, class_nest_host(t, jni_class(cls)));
}

JNIEXPORT jboolean JNICALL JVM_AreNestMates(JNIEnv *env, jclass first, jclass second)
{
    ENTER_VM(t, env);
    return class_are_nestmates(t, jni_class(first), jni_class(second));
}

/* The classes of a list in `owner`'s file, without those that fail to resolve. A nest starts with its host, and leaves
 * out the classes that belong to another. */
MAY_GC THROWS static Object *reflect_list(Thread *t, Class *owner, IndexList list, bool is_nest)
{
    SCRATCH_ARENA(scratch);
    Class **classes = ARENA_NEW(&scratch, Class *, list.count + 1);
    ConstantPool *pool = owner->pool;
    pool_keep(t, pool);
    uint32_t count = 0;
    if (is_nest)
        classes[count++] = owner;
    for (uint32_t i = 0; i < list.count; i++) {
        Class *cls = resolve_class(t, pool, list.items[i]);
        if (cls && cls->file && (!is_nest || class_nest_host(t, cls) == owner))
            classes[count++] = cls;
        if (exception_pending(t) && exception_is_vm_error(exception_peek(t)))
            return nullptr;
        exception_take(t);
    }
    return reflect_classes(t, classes, count);
}

JNIEXPORT jobjectArray JNICALL JVM_GetNestMembers(JNIEnv *env, jclass cls)
{
    ENTER_VM(t, env);
    Class *host = class_nest_host(t, jni_class(cls));
    return host ? jni_local(t, reflect_list(t, host, host->file->nest_members, true)) : nullptr;
}

JNIEXPORT jobjectArray JNICALL JVM_GetPermittedSubclasses(JNIEnv *env, jclass mirror)
{
    ENTER_VM(t, env);
    Class *cls = jni_class(mirror);
    if (!cls->file || !cls->file->permitted_subclasses.items)
        return nullptr;
    return jni_local(t, reflect_list(t, cls, cls->file->permitted_subclasses, false));
}
