/* stack_walker.c: the natives of StackWalker. Java consumes the frames from inside JVM_CallStackWalk, and asks for more
 * with an anchor, which is the address of that call's cursor. */
#include "gc/barrier.h"
#include "linker/member_name.h"
#include "native/entry.h"
#include "runtime/backtrace.h"
#include "runtime/call.h"
#include "runtime/exception.h"

/* StackStreamFactory's modes. */
enum { FILL_CLASS_REFS_ONLY = 0x2, GET_CALLER_CLASS = 0x4, SHOW_HIDDEN_FRAMES = 0x20 };

static bool belongs_to_walker(const Class *cls)
{
    const Symbol *abstract_walker = SYMBOL("java/lang/StackStreamFactory$AbstractStackWalker");
    return cls->name == SYMBOL("java/lang/StackWalker") || cls->name == abstract_walker ||
           (cls->super && cls->super->name == abstract_walker);
}

static void skip_hidden(FrameCursor *cursor, int64_t mode)
{
    bool shows_hidden = (mode & SHOW_HIDDEN_FRAMES) && !(mode & GET_CALLER_CLASS);
    while (!shows_hidden && cursor->body && method_is_hidden(cursor->body->method))
        frame_next(cursor);
}

/* `frames` is a Class[], or holds blank StackFrameInfos. Returns the index after the last one filled. */
static int32_t fill_batch(FrameCursor *cursor, int64_t mode, Object *frames, int32_t start, int32_t count)
{
    int32_t index = start;
    for (; index - start < count && index < array_length(frames); index++, frame_next(cursor)) {
        skip_hidden(cursor, mode);
        if (!cursor->body)
            break;
        Method *method = cursor->body->method;
        if (mode & FILL_CLASS_REFS_ONLY) {
            array_store_ref(frames, index, class_mirror(method->holder));
            continue;
        }
        Object *info = array_load_ref(frames, index);
        member_name_set_method(object_load_ref(info, offset_of.StackFrameInfo_memberName), method, method->holder,
                               true);
        OBJECT_FIELD(info, uint32_t, offset_of.StackFrameInfo_bci) = cursor->pc;
    }
    return index;
}

JNIEXPORT jobject JNICALL JVM_CallStackWalk(JNIEnv *env, jobject walker, jlong mode, jint skip_count, jint count,
                                            jint start, jobjectArray frames)
{
    ENTER_VM(t, env);
    FrameCursor cursor = frame_first(t);
    while (cursor.body && belongs_to_walker(cursor.body->method->holder))
        frame_next(&cursor);
    for (jint i = 0; i < skip_count && cursor.body; i++)
        frame_next(&cursor);
    skip_hidden(&cursor, mode);
    if ((mode & GET_CALLER_CLASS) && cursor.body && (cursor.body->method->vm_annotations & VM_CALLER_SENSITIVE)) {
        TEXT(signature);
        method_print_signature(&signature, cursor.body->method);
        exception_raise(t, JAVA_LANG "UnsupportedOperationException",
                        "StackWalker::getCallerClass called from @CallerSensitive '%s' method", text_chars(&signature));
        return nullptr;
    }
    int32_t end = fill_batch(&cursor, mode, jni_object(frames), start, count);

    /* The newest frame is that of callStackWalk, whose class declares doStackWalk. */
    Slot result =
        call_named(t, frame_first(t).body->method->holder, SYMBOL("doStackWalk"), SYMBOL("(JIIII)Ljava/lang/Object;"),
                   jni_handle(walker), (int64_t)(uintptr_t)&cursor, skip_count, count, start, end);
    return exception_pending(t) ? nullptr : jni_local(t, ref_decode(result.ref));
}

/* Java has checked that the walk is still open, and is this thread's. */
JNIEXPORT jint JNICALL JVM_MoreStackWalk(JNIEnv *env, jobject walker, jlong mode, jlong anchor, jint count, jint start,
                                         jobjectArray frames)
{
    ENTER_VM(t, env);
    return fill_batch((FrameCursor *)(uintptr_t)anchor, mode, jni_object(frames), start, count);
}

JNIEXPORT void JNICALL JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame_info)
{
    ENTER_VM(t, env);
    const Object *info = jni_object(frame_info);
    const Method *method = member_name_method(object_load_ref(info, offset_of.StackFrameInfo_memberName));
    BacktraceFrame frame = {meta_address(method->body), OBJECT_FIELD(info, uint32_t, offset_of.StackFrameInfo_bci)};
    backtrace_fill_element(t, jni_handle(element), frame);
}
