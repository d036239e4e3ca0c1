/* backtrace.c: records frames. Throwable.backtrace is a long[] of BacktraceFrames; or, when some of their classes can
 * be unloaded, an Object[] of that long[] and then a keeper from each such domain. Throwable.depth counts the frames.
 */
#include "runtime/backtrace.h"
#include "base/flags.h"
#include "gc/barrier.h"
#include "object/known.h"
#include "object/revision.h"
#include "runtime/allocate.h"
#include <string.h>

enum {
    USUAL_DEPTH = 128, /* deeper stacks are walked twice: to count, then to fill */
    RESERVED_DEPTH = 128,
    RESERVED_KEEPERS = 15,
    RECENT_DOMAINS = 4,
    BELOW_HIDDEN_FRAME = 1 << 30, /* in the PC of frame 0 */
};

static_assert(sizeof(BacktraceFrame) == sizeof(int64_t), "frames are kept in a long[]");

/* Remembers the last few domains, which is enough to give most traces one keeper for each. */
typedef struct {
    const Domain *recent[RECENT_DOMAINS];
    uint32_t count;
} DomainFilter;

static const ConstantPool *frame_pool(BacktraceFrame frame)
{
    return ((const MethodBody *)meta_pointer(frame.body))->pool;
}

static bool needs_keeper(DomainFilter *filter, const ConstantPool *pool)
{
    const Domain *domain = pool_domain(pool);
    if (domain->is_permanent)
        return false;
    for (int i = 0; i < RECENT_DOMAINS; i++) {
        if (filter->recent[i] == domain)
            return false;
    }
    filter->recent[filter->count++ % RECENT_DOMAINS] = domain;
    return true;
}

void backtrace_capture(Thread *t, Thread *thread, uint32_t max_depth, Backtrace *trace)
{
    DomainFilter filter = {};
    FRAMES_FOR_EACH (cursor, thread) {
        const Method *method = cursor.body->method;
        if (trace->count == max_depth)
            break;
        if (method_is_hidden(method))
            continue;
        if (needs_keeper(&filter, cursor.body->pool))
            handle_new(t, pool_keeper(cursor.body->pool));
        VECTOR_PUSH(trace, (BacktraceFrame){meta_address(cursor.body), cursor.pc});
    }
}

static void skip_own_methods(FrameCursor *cursor, const Class *throwable_class, const Symbol *name)
{
    while (cursor->body && cursor->body->method->name == name &&
           class_is_subtype(throwable_class, cursor->body->method->holder))
        frame_next(cursor);
}

/* Writes as many frames as fit in `capacity`, and returns how many the trace has. */
static uint32_t collect(FrameCursor cursor, BacktraceFrame *frames, uint32_t capacity)
{
    bool is_limited = flags.MaxJavaStackTraceDepth > 0 && flags.MaxJavaStackTraceDepth < ARRAY_MAX_LENGTH;
    uint32_t max_depth = is_limited ? (uint32_t)flags.MaxJavaStackTraceDepth : ARRAY_MAX_LENGTH;
    bool starts_hidden = cursor.body && method_is_hidden(cursor.body->method);
    uint32_t depth = 0;
    for (; cursor.body && depth < max_depth; frame_next(&cursor)) {
        if (method_is_hidden(cursor.body->method))
            continue;
        if (depth < capacity)
            frames[depth] = (BacktraceFrame){meta_address(cursor.body), cursor.pc};
        depth++;
    }
    if (depth && starts_hidden)
        frames[0].pc |= BELOW_HIDDEN_FRAME;
    return depth;
}

/* Stores the keepers that the frames need in `holder`. Returns the number of frames that it had room for. */
static uint32_t keep_classes(Object *holder, const BacktraceFrame *frames, uint32_t depth)
{
    DomainFilter filter = {};
    for (uint32_t i = 0; i < depth; i++) {
        if (!needs_keeper(&filter, frame_pool(frames[i])))
            continue;
        if ((int32_t)filter.count >= array_length(holder))
            return i;
        array_store_ref(holder, (int32_t)filter.count, pool_keeper(frame_pool(frames[i])));
    }
    return depth;
}

/* The value for Throwable.backtrace, or NULL. Until then, the frames being on the stack keeps their classes. */
MAY_GC static Object *with_keepers(Thread *t, Object *array)
{
    uint32_t depth = (uint32_t)array_length(array);
    DomainFilter filter = {};
    for (uint32_t i = 0; i < depth; i++)
        needs_keeper(&filter, frame_pool(ARRAY_ELEMENTS(array, BacktraceFrame)[i]));
    if (!filter.count)
        return array;
    HANDLE_SCOPE(t);
    Handle frames = handle_new(t, array);
    Object *holder = array_new_or_null(t, known.array_of[TYPE_REFERENCE], (int32_t)filter.count + 1);
    if (holder) {
        array_store_ref(holder, 0, handle_get(frames));
        keep_classes(holder, ARRAY_ELEMENTS(ref_decode_nonnull(*frames.place), BacktraceFrame), depth);
    }
    return holder;
}

MAY_GC void backtrace_fill_throwable(Thread *t, Handle throwable)
{
    const Class *cls = object_class(handle_get(throwable));
    FrameCursor origin = frame_first(t);
    skip_own_methods(&origin, cls, SYMBOL("fillInStackTrace"));
    skip_own_methods(&origin, cls, SYMBOL("<init>"));

    BacktraceFrame usual[USUAL_DEPTH];
    uint32_t depth = collect(origin, usual, USUAL_DEPTH);
    Object *trace = array_new_or_null(t, known.array_of[TYPE_LONG], (int32_t)depth);
    if (trace) {
        if (depth <= USUAL_DEPTH)
            memcpy(ARRAY_ELEMENTS(trace, BacktraceFrame), usual, depth * sizeof(BacktraceFrame));
        else
            collect(origin, ARRAY_ELEMENTS(trace, BacktraceFrame), depth);
        trace = with_keepers(t, trace);
    }
    object_store_ref(handle_get(throwable), offset_of.Throwable_backtrace, trace);
    OBJECT_FIELD(handle_get(throwable), uint32_t, offset_of.Throwable_depth) = trace ? depth : 0;
}

MAY_GC THROWS bool backtrace_reserve(Thread *t, Handle throwable)
{
    Object *holder = array_new(t, known.array_of[TYPE_REFERENCE], 1 + RESERVED_KEEPERS);
    if (!holder)
        return false;
    object_store_ref(handle_get(throwable), offset_of.Throwable_backtrace, holder);
    Object *frames = array_new(t, known.array_of[TYPE_LONG], RESERVED_DEPTH);
    if (frames)
        array_store_ref(object_load_ref(handle_get(throwable), offset_of.Throwable_backtrace), 0, frames);
    return frames != nullptr;
}

void backtrace_fill_reserved(Thread *t, Object *throwable)
{
    Object *holder = ref_decode_nonnull(OBJECT_FIELD(throwable, Ref, offset_of.Throwable_backtrace));
    BacktraceFrame *frames = ARRAY_ELEMENTS(ref_decode_nonnull(ARRAY_ELEMENTS(holder, Ref)[0]), BacktraceFrame);
    uint32_t depth = collect(frame_first(t), frames, RESERVED_DEPTH);
    OBJECT_FIELD(throwable, uint32_t, offset_of.Throwable_depth) =
        keep_classes(holder, frames, MIN(depth, RESERVED_DEPTH));
}

static const Object *frame_array(const Object *throwable)
{
    const Object *trace = object_load_ref(throwable, offset_of.Throwable_backtrace);
    return trace && object_class(trace)->shape == SHAPE_REFERENCE_ARRAY ? array_load_ref(trace, 0) : trace;
}

uint32_t backtrace_depth(const Object *throwable)
{
    const Object *frames = frame_array(throwable);
    return frames ? MIN(OBJECT_FIELD(throwable, uint32_t, offset_of.Throwable_depth), (uint32_t)array_length(frames))
                  : 0;
}

BacktraceFrame backtrace_frame(const Object *throwable, uint32_t index)
{
    BacktraceFrame frame = ARRAY_ELEMENTS(frame_array(throwable), BacktraceFrame)[index];
    frame.pc &= ~(uint32_t)BELOW_HIDDEN_FRAME;
    return frame;
}

bool backtrace_starts_at_origin(const Object *throwable)
{
    return backtrace_depth(throwable) &&
           !(ARRAY_ELEMENTS(frame_array(throwable), BacktraceFrame)->pc & BELOW_HIDDEN_FRAME);
}
