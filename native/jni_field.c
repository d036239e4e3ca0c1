/* jni_field.c: the JNI functions that read and write fields. Static fields lie in their holder's mirror. */
#include "gc/barrier.h"
#include "native/jni_table.h"

static uint32_t offset_of_id(jfieldID id)
{
    return ((const Field *)id)->offset;
}

static jobject statics_of_id(jfieldID id)
{
    return (jobject)((const Field *)id)->holder->mirror;
}

/* For a reference that is not null. */
static Object *holder_of(jobject reference)
{
    return ref_decode_nonnull(*jni_handle(reference).place);
}

static jobject JNICALL GetObjectField(JNIEnv *env, jobject object, jfieldID id)
{
    ENTER_VM(t, env);
    return jni_local(t, object_load_ref(holder_of(object), offset_of_id(id)));
}

static void JNICALL SetObjectField(JNIEnv *env, jobject object, jfieldID id, jobject value)
{
    ENTER_VM(t, env);
    object_store_ref(holder_of(object), offset_of_id(id), jni_object(value));
}

#define DEFINE_PRIMITIVE_ACCESS(Name, Type, type, member)                                                      \
    static Type JNICALL Get##Name##Field(JNIEnv *env, jobject object, jfieldID id)                             \
    {                                                                                                          \
        ENTER_VM(t, env);                                                                                      \
        return OBJECT_FIELD(holder_of(object), Type, offset_of_id(id));                                        \
    }                                                                                                          \
    static void JNICALL Set##Name##Field(JNIEnv *env, jobject object, jfieldID id, Type value)                 \
    {                                                                                                          \
        ENTER_VM(t, env);                                                                                      \
        OBJECT_FIELD(holder_of(object), Type, offset_of_id(id)) = (type) == TYPE_BOOLEAN ? value != 0 : value; \
    }

#define DEFINE_STATIC_ACCESS(Name, Type, ...)                                                    \
    static Type JNICALL GetStatic##Name##Field(JNIEnv *env, jclass cls, jfieldID id)             \
    {                                                                                            \
        return Get##Name##Field(env, statics_of_id(id), id);                                     \
    }                                                                                            \
    static void JNICALL SetStatic##Name##Field(JNIEnv *env, jclass cls, jfieldID id, Type value) \
    {                                                                                            \
        Set##Name##Field(env, statics_of_id(id), id, value);                                     \
    }

JNI_PRIMITIVES(DEFINE_PRIMITIVE_ACCESS)
JNI_PRIMITIVES(DEFINE_STATIC_ACCESS)
DEFINE_STATIC_ACCESS(Object, jobject)

#define INSTALL_ACCESS(Name, ...)                           \
    table->Get##Name##Field = Get##Name##Field;             \
    table->Set##Name##Field = Set##Name##Field;             \
    table->GetStatic##Name##Field = GetStatic##Name##Field; \
    table->SetStatic##Name##Field = SetStatic##Name##Field;

void jni_install_fields(JniTable *table)
{
    JNI_PRIMITIVES(INSTALL_ACCESS)
    INSTALL_ACCESS(Object)
}
