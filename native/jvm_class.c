/* jvm_class.c: the natives of java.lang.Class that describe the class itself and list its members. */
#include "gc/barrier.h"
#include "native/array_copy.h"
#include "native/entry.h"
#include "native/inner_class.h"
#include "native/intrinsic.h"
#include "native/reflected.h"
#include "object/revision.h"
#include "runtime/allocate.h"
#include "runtime/java_string.h"

static const Class *receiver_class(Arguments arguments)
{
    return mirror_class(argument_receiver(arguments));
}

/* A nested class has the modifiers of its InnerClasses entry, and an array the visibility of its element. */
static int32_t find_modifiers(const Class *cls)
{
    const Class *element = class_element(cls);
    const InnerClass *entry = inner_class_entry(element);
    int32_t modifiers = (entry ? entry->access : element->access) & ~(ACC_SUPER | ACC_MODULE);
    return cls == element ? modifiers
                          : (modifiers & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)) | ACC_ABSTRACT | ACC_FINAL;
}

/* ACC_SUPER is no modifier, so it can mark the answer as known. */
static int32_t modifiers_of(const Class *cls)
{
    if (!cls->modifiers)
        ((Class *)cls)->modifiers = find_modifiers(cls) | ACC_SUPER;
    return cls->modifiers & ~ACC_SUPER;
}

static bool is_hidden(const Class *cls)
{
    return cls->is_hidden && !class_is_array(cls);
}

static int32_t access_flags_of(const Class *cls)
{
    return cls->access;
}

/* A question about one class, as an intrinsic that never declines. */
#define DEFINE_QUERY(question)                                \
    INTRINSIC(question##_directly)                            \
    {                                                         \
        return done_int(question(receiver_class(arguments))); \
    }

/* The same, and as the function that libjava imports. */
#define DEFINE_EXPORTED_QUERY(Type, name, question)      \
    DEFINE_QUERY(question)                               \
    JNIEXPORT Type JNICALL name(JNIEnv *env, jclass cls) \
    {                                                    \
        ENTER_VM(t, env);                                \
        return question(jni_class(cls));                 \
    }

DEFINE_QUERY(class_is_interface)
DEFINE_EXPORTED_QUERY(jboolean, JVM_IsArrayClass, class_is_array)
DEFINE_EXPORTED_QUERY(jboolean, JVM_IsPrimitiveClass, class_is_primitive)
DEFINE_EXPORTED_QUERY(jboolean, JVM_IsHiddenClass, is_hidden)
DEFINE_EXPORTED_QUERY(jboolean, JVM_IsRecord, class_is_record)
DEFINE_EXPORTED_QUERY(jint, JVM_GetClassModifiers, modifiers_of)
DEFINE_EXPORTED_QUERY(jint, JVM_GetClassAccessFlags, access_flags_of)

INTRINSIC(is_instance)
{
    const Object *object = argument_object(arguments, 1);
    return done_int(object && class_is_subtype(object_class(object), receiver_class(arguments)));
}

INTRINSIC(cast)
{
    const Object *object = argument_object(arguments, 1);
    bool fits = !object || class_is_subtype(object_class(object), receiver_class(arguments));
    return (IntrinsicResult){argument(arguments, 1), fits};
}

INTRINSIC(is_assignable_from)
{
    const Object *other = argument_object(arguments, 1);
    return other ? done_int(class_is_subtype(mirror_class(other), receiver_class(arguments))) : INTRINSIC_DECLINED;
}

INTRINSIC(get_superclass)
{
    const Class *super = reflected_superclass(receiver_class(arguments));
    return INTRINSIC_DONE((Slot){.bits = super ? *super->mirror : 0});
}

INTRINSIC(get_access_flags)
{
    return argument(arguments, 0).ref ? access_flags_of_directly(t, arguments) : INTRINSIC_DECLINED;
}

BUILTINS("java/lang/Class", {"isInterface", "()Z", nullptr, class_is_interface_directly},
         {"isArray", "()Z", nullptr, class_is_array_directly},
         {"isPrimitive", "()Z", nullptr, class_is_primitive_directly}, {"isHidden", "()Z", nullptr, is_hidden_directly},
         {"isRecord0", "()Z", nullptr, class_is_record_directly},
         {"getModifiers", "()I", nullptr, modifiers_of_directly},
         {"isInstance", "(Ljava/lang/Object;)Z", nullptr, is_instance},
         {"cast", "(Ljava/lang/Object;)Ljava/lang/Object;", nullptr, cast},
         {"isAssignableFrom", "(Ljava/lang/Class;)Z", nullptr, is_assignable_from},
         {"getSuperclass", "()Ljava/lang/Class;", nullptr, get_superclass});
BUILTINS("jdk/internal/reflect/Reflection", {"getClassAccessFlags", "(Ljava/lang/Class;)I", nullptr, get_access_flags});

JNIEXPORT jstring JNICALL JVM_InitClassName(JNIEnv *env, jclass cls)
{
    ENTER_VM(t, env);
    return jni_local(t, string_of_class_name(t, jni_class(cls)));
}

JNIEXPORT jobjectArray JNICALL JVM_GetClassInterfaces(JNIEnv *env, jclass mirror)
{
    ENTER_VM(t, env);
    const Class *cls = jni_class(mirror);
    if (class_is_array(cls))
        return jni_local(t, reflect_classes(t, (Class *[]){known.Cloneable, known.Serializable}, 2));
    return jni_local(t, reflect_classes(t, cls->interfaces, cls->interface_count));
}

MAY_GC THROWS static Object *copy_signers(Thread *t, const Class *cls)
{
    const Object *signers = object_load_ref(class_mirror(cls), offset_of.Class_signers);
    if (!signers)
        return nullptr;
    HANDLE_SCOPE(t);
    Handle original = handle_new(t, signers);
    Object *copy = array_new(t, object_class(signers), array_length(signers));
    if (copy)
        array_copy_unchecked(handle_get(original), 0, copy, 0, array_length(copy));
    return copy;
}

JNIEXPORT jobjectArray JNICALL JVM_GetClassSigners(JNIEnv *env, jclass cls)
{
    ENTER_VM(t, env);
    return jni_local(t, copy_signers(t, jni_class(cls)));
}

JNIEXPORT void JNICALL JVM_SetClassSigners(JNIEnv *env, jclass cls, jobjectArray signers)
{
    ENTER_VM(t, env);
    if (jni_class(cls)->file)
        object_store_ref(jni_object(cls), offset_of.Class_signers, jni_object(signers));
}

JNIEXPORT jobject JNICALL JVM_GetProtectionDomain(JNIEnv *env, jclass cls)
{
    ENTER_VM(t, env);
    const Object *mirror = class_mirror(class_element(jni_class(cls)));
    return jni_local(t, object_load_ref(mirror, offset_of.Class_protection_domain));
}

JNIEXPORT jstring JNICALL JVM_GetClassSignature(JNIEnv *env, jclass mirror)
{
    ENTER_VM(t, env);
    const Class *cls = jni_class(mirror);
    pool_keep(t, cls->pool);
    return cls->file ? jni_local(t, reflect_signature(t, cls->file, cls->file->attributes)) : nullptr;
}

static jbyteArray get_attribute(JNIEnv *env, jclass mirror, const Symbol *name)
{
    ENTER_VM(t, env);
    const Class *cls = jni_class(mirror);
    pool_keep(t, cls->pool);
    return cls->file ? jni_local(t, reflect_attribute(t, cls->file, cls->file->attributes, name)) : nullptr;
}

JNIEXPORT jbyteArray JNICALL JVM_GetClassAnnotations(JNIEnv *env, jclass cls)
{
    return get_attribute(env, cls, SYMBOL("RuntimeVisibleAnnotations"));
}

JNIEXPORT jbyteArray JNICALL JVM_GetClassTypeAnnotations(JNIEnv *env, jclass cls)
{
    return get_attribute(env, cls, SYMBOL("RuntimeVisibleTypeAnnotations"));
}

static jobjectArray get_members(JNIEnv *env, jclass cls, MemberKind kind, bool public_only)
{
    ENTER_VM(t, env);
    return jni_local(t, reflect_members(t, jni_class(cls), kind, public_only));
}

JNIEXPORT jobjectArray JNICALL JVM_GetClassDeclaredFields(JNIEnv *env, jclass cls, jboolean public_only)
{
    return get_members(env, cls, MEMBER_FIELD, public_only);
}

JNIEXPORT jobjectArray JNICALL JVM_GetClassDeclaredMethods(JNIEnv *env, jclass cls, jboolean public_only)
{
    return get_members(env, cls, MEMBER_METHOD, public_only);
}

JNIEXPORT jobjectArray JNICALL JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass cls, jboolean public_only)
{
    return get_members(env, cls, MEMBER_CONSTRUCTOR, public_only);
}

/* Java asks only a record. */
JNIEXPORT jobjectArray JNICALL JVM_GetRecordComponents(JNIEnv *env, jclass cls)
{
    return get_members(env, cls, MEMBER_RECORD_COMPONENT, false);
}
