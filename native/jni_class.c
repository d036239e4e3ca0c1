/* jni_class.c: the JNI functions that find and define classes, find their members and register natives. */
#include "classfile/syntax.h"
#include "linker/describe.h"
#include "linker/initialize.h"
#include "linker/loader.h"
#include "linker/resolve.h"
#include "native/jni_binding.h"
#include "native/jni_table.h"
#include "native/reflected.h"
#include "runtime/call.h"
#include "runtime/stack_walk.h"
#include <string.h>

JNIEXPORT jclass JNICALL JVM_DefineClass(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                         jsize length, jobject protection_domain);

static jclass JNICALL define_class(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length)
{
    return JVM_DefineClass(env, name, loader, bytes, length, nullptr);
}

static Loader *system_loader(void)
{
    const Field *field = class_declared_field(known.ClassLoader, SYMBOL("scl"), SYMBOL("Ljava/lang/ClassLoader;"));
    return loader_of(object_load_ref(class_mirror(known.ClassLoader), field->offset));
}

/* The running native method's loader; in JNI_OnLoad, that of the class that loads the library. */
MAY_GC THROWS static Loader *context_loader(Thread *t)
{
    FrameCursor caller = frame_first(t);
    if (!caller.body)
        return system_loader();
    Class *holder = caller.body->method->holder;
    if (holder->loader != loader_boot() || holder->name != SYMBOL("jdk/internal/loader/NativeLibraries"))
        return holder->loader;
    Slot mirror = call_named(t, holder, SYMBOL("getFromClass"), SYMBOL("()Ljava/lang/Class;"));
    if (exception_pending(t))
        return nullptr;
    return mirror.ref ? mirror_class(ref_decode(mirror.ref))->loader : system_loader();
}

static jclass JNICALL find_class(JNIEnv *env, const char *name)
{
    ENTER_JNI(t, env);
    if (!name) {
        exception_raise(t, JAVA_LANG "NoClassDefFoundError", "No class name given");
        return nullptr;
    }
    AUTO_RELEASE const Symbol *symbol = symbol_acquire_string(name);
    Loader *loader = context_loader(t);
    Class *cls = loader ? loader_load(t, loader, symbol) : nullptr;
    return cls && class_initialize(t, cls) ? jni_local_class(t, cls) : nullptr;
}

static jclass JNICALL get_superclass(JNIEnv *env, jclass cls)
{
    ENTER_VM(t, env);
    return jni_local_class(t, reflected_superclass(jni_class(cls)));
}

static jboolean JNICALL is_assignable_from(JNIEnv *env, jclass cls, jclass super)
{
    ENTER_VM(t, env);
    return class_is_subtype(jni_class(cls), jni_class(super));
}

static jclass JNICALL get_object_class(JNIEnv *env, jobject object)
{
    ENTER_VM(t, env);
    return jni_local_class(t, object_class(jni_object(object)));
}

static jboolean JNICALL is_instance_of(JNIEnv *env, jobject reference, jclass cls)
{
    ENTER_VM(t, env);
    const Object *object = jni_object(reference);
    return !object || class_is_subtype(object_class(object), jni_class(cls));
}

static jobject JNICALL get_module(JNIEnv *env, jclass cls)
{
    ENTER_JNI(t, env);
    const Object *mirror = jni_object(cls);
    if (mirror && object_class(mirror) == known.Class)
        return jni_local(t, object_load_ref(mirror, offset_of.Class_module));
    if (mirror)
        exception_raise(t, JAVA_LANG "IllegalArgumentException", "Invalid class");
    else
        exception_raise(t, JAVA_LANG "NullPointerException", "class is null");
    return nullptr;
}

/* The look-up would make a signature-polymorphic method for any descriptor, so it must be a valid one. */
static Method *look_up_method(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    Method *method =
        syntax_is_method_descriptor(descriptor->chars) ? class_lookup_method(cls, name, descriptor) : nullptr;
    return method && !method->polymorphic && method->descriptor == descriptor ? method : nullptr;
}

static jmethodID find_method(JNIEnv *env, jclass mirror, const char *name, const char *descriptor, bool is_static)
{
    ENTER_JNI(t, env);
    Class *cls = jni_class(mirror);
    if (!class_initialize(t, cls))
        return nullptr;
    AUTO_RELEASE const Symbol *name_symbol = symbol_acquire_string(name ?: "<init>");
    AUTO_RELEASE const Symbol *descriptor_symbol = symbol_acquire_string(descriptor);
    Method *method = look_up_method(cls, name_symbol, descriptor_symbol);
    if (method && method_is_static(method) == is_static)
        return (jmethodID)method;
    exception_raise(t, JAVA_LANG "NoSuchMethodError", "%s%s%s%s.%s%s", is_static ? "static " : "", cls->file ? "L" : "",
                    cls->name->chars, cls->file ? ";" : "", name_symbol->chars, descriptor);
    return nullptr;
}

static jmethodID JNICALL get_method_id(JNIEnv *env, jclass cls, const char *name, const char *descriptor)
{
    return find_method(env, cls, name, descriptor, false);
}

static jmethodID JNICALL get_static_method_id(JNIEnv *env, jclass cls, const char *name, const char *descriptor)
{
    return find_method(env, cls, name, descriptor, true);
}

/* Unlike resolution, JNI passes over a field of the other kind that hides the wanted one. */
static jfieldID find_field(JNIEnv *env, jclass mirror, const char *name, const char *descriptor, bool is_static)
{
    ENTER_JNI(t, env);
    Class *cls = jni_class(mirror);
    if (!class_initialize(t, cls))
        return nullptr;
    AUTO_RELEASE const Symbol *name_symbol = symbol_acquire_string(name);
    AUTO_RELEASE const Symbol *descriptor_symbol = symbol_acquire_string(descriptor);
    for (const Class *start = cls; start; start = start->super) {
        Field *field = class_lookup_field(start, name_symbol, descriptor_symbol);
        if (!field)
            break;
        if (field_is_static(field) == is_static)
            return !is_static || class_initialize(t, field->holder) ? (jfieldID)field : nullptr;
    }
    SCRATCH_ARENA(words);
    if (is_static)
        exception_raise(t, JAVA_LANG "NoSuchFieldError", "%s", name);
    else
        exception_raise(t, JAVA_LANG "NoSuchFieldError", "%s.%s %s", describe_class(&words, cls), name, descriptor);
    return nullptr;
}

static jfieldID JNICALL get_field_id(JNIEnv *env, jclass cls, const char *name, const char *descriptor)
{
    return find_field(env, cls, name, descriptor, false);
}

static jfieldID JNICALL get_static_field_id(JNIEnv *env, jclass cls, const char *name, const char *descriptor)
{
    return find_field(env, cls, name, descriptor, true);
}

static jmethodID JNICALL from_reflected_method(JNIEnv *env, jobject executable)
{
    ENTER_JNI(t, env);
    Method *method = reflected_method(jni_object(executable));
    return class_initialize(t, method->holder) ? (jmethodID)method : nullptr;
}

static jfieldID JNICALL from_reflected_field(JNIEnv *env, jobject reflected)
{
    ENTER_JNI(t, env);
    Field *field = reflected_field(jni_object(reflected));
    return class_initialize(t, field->holder) ? (jfieldID)field : nullptr;
}

static jobject JNICALL to_reflected_method(JNIEnv *env, jclass cls, jmethodID id, jboolean is_static)
{
    ENTER_JNI(t, env);
    return jni_local(t, reflect_method(t, (Method *)id));
}

static jobject JNICALL to_reflected_field(JNIEnv *env, jclass cls, jfieldID id, jboolean is_static)
{
    ENTER_JNI(t, env);
    return jni_local(t, reflect_field(t, (Field *)id));
}

MAY_GC THROWS static bool register_native(Thread *t, const Class *cls, const JNINativeMethod *row)
{
    AUTO_RELEASE const Symbol *name = symbol_acquire_string(row->name);
    AUTO_RELEASE const Symbol *descriptor = symbol_acquire_string(row->signature);
    Method *method = look_up_method(cls, name, descriptor);
    if (method && method->access & ACC_NATIVE) {
        binding_set(method, row->fnPtr);
        return true;
    }
    SCRATCH_ARENA(words);
    if (syntax_is_method_descriptor(row->signature))
        exception_raise(t, JAVA_LANG "NoSuchMethodError", "Method '%s' %s",
                        describe_method_reference(&words, cls, name, descriptor),
                        method ? "is not declared as native" : "name or signature does not match");
    else
        exception_raise(t, JAVA_LANG "NoSuchMethodError", "Method %s.%s%s not found", describe_class(&words, cls),
                        row->name, row->signature);
    return false;
}

static jint JNICALL register_natives(JNIEnv *env, jclass cls, const JNINativeMethod *rows, jint count)
{
    ENTER_JNI(t, env);
    for (jint i = 0; i < count; i++) {
        if (!register_native(t, jni_class(cls), &rows[i]))
            return JNI_ERR;
    }
    return JNI_OK;
}

static jint JNICALL unregister_natives(JNIEnv *env, jclass mirror)
{
    ENTER_VM(t, env);
    const Class *cls = jni_class(mirror);
    for (Method *method = cls->methods; method != cls->methods + cls->method_count; method++) {
        if (method->access & ACC_NATIVE)
            binding_set(method, nullptr);
    }
    return JNI_OK;
}

void jni_install_classes(JniTable *table)
{
    table->DefineClass = define_class;
    table->FindClass = find_class;
    table->GetSuperclass = get_superclass;
    table->IsAssignableFrom = is_assignable_from;
    table->GetObjectClass = get_object_class;
    table->IsInstanceOf = is_instance_of;
    table->GetModule = get_module;
    table->GetMethodID = get_method_id;
    table->GetStaticMethodID = get_static_method_id;
    table->GetFieldID = get_field_id;
    table->GetStaticFieldID = get_static_field_id;
    table->FromReflectedMethod = from_reflected_method;
    table->FromReflectedField = from_reflected_field;
    table->ToReflectedMethod = to_reflected_method;
    table->ToReflectedField = to_reflected_field;
    table->RegisterNatives = register_natives;
    table->UnregisterNatives = unregister_natives;
}
