/* reference.c: the natives of java.lang.ref.Reference, and of the thread that enqueues the cleared ones. */
#include "gc/heap.h"
#include "native/entry.h"
#include "native/intrinsic.h"
#include "runtime/after_collection.h"

/* Collections stop the world, so a referent needs no barrier to read or to clear. */
static Ref *referent_of(Object *reference)
{
    return &OBJECT_FIELD(reference, Ref, offset_of.Reference_referent);
}

static Slot refers_to(Thread *t, Arguments arguments)
{
    return slot_of_int(*referent_of(argument_receiver(arguments)) == argument(arguments, 1).ref);
}

INTRINSIC(refers_to_directly)
{
    return INTRINSIC_DONE(refers_to(t, arguments));
}

static Slot clear_referent(Thread *t, Arguments arguments)
{
    *referent_of(argument_receiver(arguments)) = 0;
    return SLOT_VOID;
}

BUILTINS("java/lang/ref/Reference", {"refersTo0", "(Ljava/lang/Object;)Z", refers_to, refers_to_directly},
         {"clear0", "()V", clear_referent, nullptr});
BUILTINS("java/lang/ref/PhantomReference", {"refersTo0", "(Ljava/lang/Object;)Z", refers_to, refers_to_directly});

JNIEXPORT jboolean JNICALL JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object)
{
    ENTER_VM(t, env);
    return *referent_of(jni_object(reference)) == ref_encode(jni_object(object));
}

JNIEXPORT jboolean JNICALL JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object)
{
    return JVM_ReferenceRefersTo(env, reference, object);
}

JNIEXPORT void JNICALL JVM_ReferenceClear(JNIEnv *env, jobject reference)
{
    ENTER_VM(t, env);
    *referent_of(jni_object(reference)) = 0;
}

/* ---- The Reference Handler */

JNIEXPORT void JVM_WaitForReferencePendingList(JNIEnv *env)
{
    ENTER_VM(t, env);
    after_collection_await_references(t);
}

JNIEXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env)
{
    ENTER_VM(t, env);
    return heap_has_pending_references();
}

JNIEXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env)
{
    ENTER_VM(t, env);
    return jni_local(t, heap_take_pending_references());
}
