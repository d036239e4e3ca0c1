/* jni_reference.c: local, global and weak references.
 * Local references are places in the thread's handle area, a native method's argument slots, or the root of a static
 * native method's class, which is never deleted. Beside the area the
 * thread keeps a stack of notes, of which those from jni_notes_base up belong to the running native method:
 *
 *   place               DeleteLocalRef has emptied it, and the next local reference takes it
 *   top, limit, NULL    PushLocalFrame found the handle area so; the NULL hides the places noted below it */
#include "native/jni_table.h"

/* As HotSpot's MaxJNILocalCapacity. The area grows on demand, so a capacity is only checked. */
enum { MAX_LOCAL_CAPACITY = 1 << 16 };

jobject jni_local(Thread *t, const Object *object)
{
    if (!object)
        return nullptr;
    uint32_t count = t->jni_notes.count;
    if (count == t->jni_notes_base || !t->jni_notes.items[count - 1])
        return (jobject)handle_new(t, object).place;
    Ref *place = VECTOR_POP(&t->jni_notes);
    *place = ref_encode(object);
    return (jobject)place;
}

static bool is_class_root(const Ref *place)
{
    const Object *object = ref_decode_nonnull(*place);
    return object_class(object) == known.Class && mirror_class(object)->mirror == place;
}

static void delete_local(Thread *t, jobject reference)
{
    Ref *place = jni_handle(reference).place;
    if (!place || !*place || is_class_root(place))
        return;
    *place = 0;
    VECTOR_PUSH(&t->jni_notes, place);
}

void jni_restore_exception(Thread *t, jthrowable earlier)
{
    if (!exception_pending(t))
        exception_throw(t, jni_object(earlier));
    delete_local(t, earlier);
}

static jobject JNICALL new_local_ref(JNIEnv *env, jobject reference)
{
    ENTER_VM(t, env);
    return jni_local(t, jni_object(reference));
}

static void JNICALL delete_local_ref(JNIEnv *env, jobject reference)
{
    ENTER_VM(t, env);
    delete_local(t, reference);
}

static jint JNICALL ensure_local_capacity(JNIEnv *env, jint capacity)
{
    return capacity >= 0 && capacity <= MAX_LOCAL_CAPACITY ? JNI_OK : JNI_ERR;
}

static jint JNICALL push_local_frame(JNIEnv *env, jint capacity)
{
    if (ensure_local_capacity(env, capacity) != JNI_OK)
        return JNI_ERR;
    ENTER_VM(t, env);
    HandleScope scope = handle_scope_open(t);
    VECTOR_PUSH(&t->jni_notes, scope.top);
    VECTOR_PUSH(&t->jni_notes, scope.limit);
    VECTOR_PUSH(&t->jni_notes, nullptr);
    return JNI_OK;
}

static jobject JNICALL pop_local_frame(JNIEnv *env, jobject result)
{
    ENTER_VM(t, env);
    uint32_t count = t->jni_notes.count;
    while (count > t->jni_notes_base && t->jni_notes.items[count - 1])
        count--;
    if (count == t->jni_notes_base)
        return result; /* this native method has pushed no frame */
    Object *object = jni_object(result);
    t->jni_notes.count = count - 1;
    Ref *limit = VECTOR_POP(&t->jni_notes);
    Ref *top = VECTOR_POP(&t->jni_notes);
    handle_scope_close(&(HandleScope){&t->mutator.handles, top, limit});
    return jni_local(t, object);
}

static jobject new_global(JNIEnv *env, GlobalKind kind, jobject reference)
{
    ENTER_VM(t, env);
    Object *object = jni_object(reference);
    return object ? (jobject)global_handle_new(kind, object).place : nullptr;
}

static void delete_global(JNIEnv *env, GlobalKind kind, jobject reference)
{
    ENTER_VM(t, env);
    if (reference)
        global_handle_free(kind, jni_handle(reference));
}

static jobject JNICALL new_global_ref(JNIEnv *env, jobject reference)
{
    return new_global(env, GLOBAL_STRONG, reference);
}

static void JNICALL delete_global_ref(JNIEnv *env, jobject reference)
{
    delete_global(env, GLOBAL_STRONG, reference);
}

static jweak JNICALL new_weak_global_ref(JNIEnv *env, jobject reference)
{
    return new_global(env, GLOBAL_WEAK, reference);
}

static void JNICALL delete_weak_global_ref(JNIEnv *env, jweak reference)
{
    delete_global(env, GLOBAL_WEAK, reference);
}

static jboolean JNICALL is_same_object(JNIEnv *env, jobject first, jobject second)
{
    ENTER_VM(t, env);
    return jni_object(first) == jni_object(second);
}

static jobjectRefType JNICALL get_object_ref_type(JNIEnv *env, jobject reference)
{
    ENTER_VM(t, env);
    if (!reference)
        return JNIInvalidRefType;
    if (global_handle_is(GLOBAL_STRONG, jni_handle(reference)))
        return JNIGlobalRefType;
    return global_handle_is(GLOBAL_WEAK, jni_handle(reference)) ? JNIWeakGlobalRefType : JNILocalRefType;
}

void jni_install_references(JniTable *table)
{
    table->NewLocalRef = new_local_ref;
    table->DeleteLocalRef = delete_local_ref;
    table->EnsureLocalCapacity = ensure_local_capacity;
    table->PushLocalFrame = push_local_frame;
    table->PopLocalFrame = pop_local_frame;
    table->NewGlobalRef = new_global_ref;
    table->DeleteGlobalRef = delete_global_ref;
    table->NewWeakGlobalRef = new_weak_global_ref;
    table->DeleteWeakGlobalRef = delete_weak_global_ref;
    table->IsSameObject = is_same_object;
    table->GetObjectRefType = get_object_ref_type;
}
