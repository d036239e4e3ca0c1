/* jni_table.h: what the parts of the JNI function table share (JNI specification, chapter 4).
 * A jobject is a Handle's place, a jmethodID a Method and a jfieldID a Field. */
#ifndef TENURE_NATIVE_JNI_TABLE_H
#define TENURE_NATIVE_JNI_TABLE_H
#include "native/entry.h"
#include "runtime/exception.h"

typedef struct JNINativeInterface_ JniTable;

/* Each fills in its part. */
void jni_install_arrays(JniTable *table);
void jni_install_calls(JniTable *table);
void jni_install_classes(JniTable *table);
void jni_install_fields(JniTable *table);
void jni_install_references(JniTable *table);
void jni_install_strings(JniTable *table);

/*  in function names    C type    BasicType    member of Slot */
#define JNI_PRIMITIVES(X)                 \
    X(Boolean, jboolean, TYPE_BOOLEAN, i) \
    X(Byte, jbyte, TYPE_BYTE, i)          \
    X(Char, jchar, TYPE_CHAR, i)          \
    X(Short, jshort, TYPE_SHORT, i)       \
    X(Int, jint, TYPE_INT, i)             \
    X(Long, jlong, TYPE_LONG, j)          \
    X(Float, jfloat, TYPE_FLOAT, f)       \
    X(Double, jdouble, TYPE_DOUBLE, d)

/* A value from C, in the low bits of `bits`, as Java holds it. Any jboolean but 0 is true. */
static inline Slot jni_to_slot(BasicType type, uint64_t bits)
{
    switch (type) {
    case TYPE_BOOLEAN:
        return slot_of_int((jboolean)bits != 0);
    case TYPE_BYTE:
        return slot_of_int((jbyte)bits);
    case TYPE_CHAR:
        return slot_of_int((jchar)bits);
    case TYPE_SHORT:
        return slot_of_int((jshort)bits);
    case TYPE_REFERENCE:
        return (Slot){.bits = bits ? *(const Ref *)bits : 0};
    default:
        return (Slot){.bits = bits};
    }
}

/* The local references of one call of a native method. */
typedef struct {
    HandleScope handles;
    uint32_t outer_notes_base;
} LocalScope;

static inline LocalScope local_scope_open(Thread *t)
{
    LocalScope scope = {handle_scope_open(t), t->jni_notes_base};
    t->jni_notes_base = t->jni_notes.count;
    return scope;
}

static inline void local_scope_close(Thread *t, const LocalScope *scope)
{
    t->jni_notes.count = t->jni_notes_base;
    t->jni_notes_base = scope->outer_notes_base;
    handle_scope_close(&scope->handles);
}

typedef struct {
    Thread *thread;
    jthrowable earlier;
} JniEntry;

/* Throws `earlier` again unless a newer exception is pending, and deletes it. */
void jni_restore_exception(Thread *t, jthrowable earlier);

MAY_GC static ALWAYS_INLINE JniEntry jni_entry_begin(JNIEnv *env)
{
    Thread *t = entry_begin(env);
    return (JniEntry){t, exception_pending(t) ? jni_local(t, exception_take(t)) : nullptr};
}

static ALWAYS_INLINE void jni_entry_end(JniEntry *entry)
{
    if (UNLIKELY(entry->earlier))
        jni_restore_exception(entry->thread, entry->earlier);
    entry_end(&entry->thread);
}

/* ENTER_VM for a function that may throw. Libraries, the JDK's among them, call such functions with an exception
 * pending, so that one is set aside meanwhile. */
#define ENTER_JNI(t, env)                                                              \
    JniEntry jni_entry __attribute__((cleanup(jni_entry_end))) = jni_entry_begin(env); \
    Thread *t = jni_entry.thread

static inline void jni_report_copy(jboolean *is_copy, bool copied)
{
    if (is_copy)
        *is_copy = copied;
}

/* Memory that native code gives back through a Release function. */
MAY_GC THROWS void *jni_allocate(Thread *t, size_t size_bytes);
#endif
