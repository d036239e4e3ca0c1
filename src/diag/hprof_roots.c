/* hprof_roots.c: the stacks of a heap dump, and its roots. A thread's serial number is its index in the list plus one,
 * and that of its trace one more. A frame's id is made of its method body and its PC, so threads share frames. */
#include "diag/hprof.h"
#include "gc/embedder.h"
#include "linker/loader.h"
#include "runtime/backtrace.h"
#include "threads/thread_list.h"

enum { TAG_FRAME = 0x04, TAG_TRACE = 0x05 };
enum {
    ROOT_JNI_GLOBAL = 0x01,
    ROOT_JNI_LOCAL = 0x02,
    ROOT_JAVA_FRAME = 0x03,
    ROOT_MONITOR = 0x07,
    ROOT_THREAD = 0x08,
};
enum { LINE_UNKNOWN = -1, LINE_NATIVE = -3, NO_FRAME = -1 };

static uint32_t thread_serial(const Thread *thread)
{
    return thread->list_index + 1;
}

static const void *add_frame(Hprof *dump, Map *frames, const MethodBody *body, uint32_t pc)
{
    const void *id = (const void *)((uintptr_t)meta_address(body) << 32 | pc);
    if (map_get(frames, id))
        return id;
    map_put(frames, id, dump);
    const Method *method = body->method;
    const Symbol *names[] = {method->name, method->descriptor,
                             method->holder->file->source_file ?: SYMBOL("Unknown Source")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        hprof_add_name(dump, names[i]);
    int line = body->bytecode ? bytecode_line_number(body->pool->file, body->bytecode, pc) : LINE_NATIVE;
    const HprofClass *holder = map_get(&dump->classes, method->holder);
    HprofStream *stream = &dump->stream;
    hprof_begin_record(stream, TAG_FRAME, HPROF_ID_BYTES + sizeof names + 4 + 4);
    hprof_put_id(stream, id);
    hprof_put_elements(stream, names, COUNT_OF(names), HPROF_ID_BYTES);
    hprof_put(stream, holder->serial, 4);
    hprof_put(stream, (uint32_t)(line ?: LINE_UNKNOWN), 4);
    return id;
}

typedef VECTOR(const void *) FrameIds;

static void write_trace(HprofStream *stream, uint32_t serial_of_thread, const FrameIds *ids)
{
    hprof_begin_record(stream, TAG_TRACE, 3 * 4 + (size_t)ids->count * HPROF_ID_BYTES);
    hprof_put(stream, HPROF_NO_TRACE + serial_of_thread, 4);
    hprof_put(stream, serial_of_thread, 4);
    hprof_put(stream, ids->count, 4);
    VECTOR_FOR_EACH (id, ids)
        hprof_put_id(stream, *id);
}

static const MethodBody *out_of_memory_constructor(void)
{
    const Class *error = loader_find(loader_boot(), SYMBOL("java/lang/OutOfMemoryError"));
    return class_declared_method(error, SYMBOL("<init>"), SYMBOL("()V"))->body;
}

void hprof_list_stacks(Hprof *dump, const Thread *exhausted)
{
    Map frames = {};
    FrameIds ids = {};
    write_trace(&dump->stream, 0, &ids);
    THREADS_FOR_EACH (thread) {
        ids.count = 0;
        if (thread == exhausted)
            VECTOR_PUSH(&ids, add_frame(dump, &frames, out_of_memory_constructor(), 0));
        FRAMES_FOR_EACH (cursor, thread)
            VECTOR_PUSH(&ids, add_frame(dump, &frames, cursor.body, cursor.pc));
        write_trace(&dump->stream, thread_serial(thread), &ids);
    }
    VECTOR_FREE(&ids);
    map_free(&frames);
}

/* Writes each place that it is shown as a root of one kind. */
typedef struct {
    RefVisitor visitor;
    HprofStream *stream;
    uint8_t kind;
    uint64_t detail; /* two serial numbers, a thread and a depth, or the id of a global reference */
    Map written;     /* of the present thread's objects */
} RootWriter;

static void write_root(RefVisitor *visitor, Ref *place)
{
    RootWriter *writer = (RootWriter *)visitor;
    const Object *object = ref_decode(*place);
    if (!object || (writer->kind == ROOT_JNI_LOCAL && map_get(&writer->written, object)))
        return;
    bool has_detail = writer->kind != ROOT_MONITOR;
    hprof_begin_item(writer->stream, 1 + HPROF_ID_BYTES + has_detail * sizeof writer->detail);
    hprof_put(writer->stream, writer->kind, 1);
    hprof_put_id(writer->stream, object);
    if (has_detail)
        hprof_put(writer->stream, writer->kind == ROOT_JNI_GLOBAL ? (uintptr_t)place : writer->detail, 8);
    map_put(&writer->written, object, writer);
}

static RefVisitor *as_kind(RootWriter *writer, uint8_t kind, const Thread *thread, uint32_t number)
{
    writer->kind = kind;
    writer->detail = (uint64_t)thread_serial(thread) << 32 | number;
    return &writer->visitor;
}

/* What no frame or monitor accounts for is held by the thread's C code. Readers insist that a root's thread has an
 * object, so the roots of one that has none yet count as global. */
static void write_thread_roots(RootWriter *writer, Thread *thread, uint32_t depth)
{
    if (thread->object) {
        write_root(as_kind(writer, ROOT_THREAD, thread, HPROF_NO_TRACE + thread_serial(thread)), &thread->object);
        FRAMES_FOR_EACH (cursor, thread)
            frame_visit_roots(&cursor, as_kind(writer, ROOT_JAVA_FRAME, thread, depth++));
    }
    for (HeldLock *held = thread->locks.base; held != thread->locks.top; held++)
        write_root(as_kind(writer, ROOT_MONITOR, thread, 0), &held->object);
    uint8_t kind = thread->object ? ROOT_JNI_LOCAL : ROOT_JNI_GLOBAL;
    embedder_visit_thread(thread, as_kind(writer, kind, thread, (uint32_t)NO_FRAME), true);
    map_free(&writer->written);
}

void hprof_write_roots(Hprof *dump, const Thread *exhausted)
{
    RootWriter writer = {.visitor = {write_root}, .stream = &dump->stream};
    THREADS_FOR_EACH (thread)
        write_thread_roots(&writer, thread, thread == exhausted);
    writer.kind = ROOT_JNI_GLOBAL;
    global_handles_visit(GLOBAL_STRONG, &writer.visitor);
    map_free(&writer.written);
}
