/* deoptimize.c: see deoptimize.h. */
#include "runtime/deoptimize.h"
#include "base/vector.h"
#include "gc/barrier.h"
#include "runtime/allocate.h"
#include "runtime/box.h"
#include "runtime/compiled_frame.h"
#include "runtime/exception.h"
#include "threads/monitor.h"
#include <string.h>

typedef struct {
    FrameAnchor at;
    const CompiledSite *site;
    const Handle *objects; /* the virtual ones, made real */
} Source;

static Slot read_value(const Source *source, Location location)
{
    return location.kind == IN_VIRTUAL ? slot_of_object(handle_get(source->objects[location.index]))
                                       : compiled_frame_read(source->at, location);
}

static const VirtualObject *virtual_object(const CompiledSite *site, uint32_t index)
{
    const CompiledMethod *method = site_method(site);
    return compiled_link(method, ((const uint32_t *)compiled_link(method, site->virtual_objects))[index]);
}

MAY_GC THROWS static Object *allocate_object(Thread *t, const VirtualObject *shape)
{
    Class *cls = meta_pointer(shape->cls);
    if (class_is_array(cls))
        return array_new(t, cls, shape->length);
    if (shape->length != VIRTUAL_BOX)
        return object_new(t, cls);
    BasicType type = shape->fields[0].type;
    Slot value = compiled_frame_read(t->anchor, shape->fields[0].location);
    return box_in_cache(box_cache(type), type, type == TYPE_INT ? value.i : value.j) ?: object_new(t, cls);
}

MAY_GC THROWS static bool allocate_objects(Thread *t, const CompiledSite *site, Handle *objects)
{
    for (uint32_t i = 0; i < site->virtual_count; i++) {
        objects[i] = handle_new(t, allocate_object(t, virtual_object(site, i)));
        if (exception_pending(t))
            return false;
    }
    return true;
}

static void fill_objects(const Source *source)
{
    for (uint32_t i = 0; i < source->site->virtual_count; i++) {
        const VirtualObject *shape = virtual_object(source->site, i);
        Object *object = handle_get(source->objects[i]);
        for (const FieldValue *field = shape->fields; field < shape->fields + shape->field_count; field++) {
            Slot value = read_value(source, field->location);
            char *place = (char *)object + field->offset;
            memcpy(place, &value, (size_t)1 << basic_type_info[field->type].size_log2);
            if (field->type == TYPE_REFERENCE)
                card_mark(class_is_array(object_class(object)) ? place : (char *)object);
        }
    }
}

/* The lock stack is in the order of the frames, so the latest entry sinks below those of inlined callees. */
static void sink_latest_lock(LockStack *locks)
{
    HeldLock *held = locks->top - 1;
    HeldLock latest = *held;
    for (; held_lock_position(held - 1) > held_lock_position(&latest); held--)
        *held = held[-1];
    *held = latest;
}

/* Takes the monitors that the code left out. No other thread has seen their objects. */
MAY_GC static void relock(Thread *t, const Source *source, const Scope *scope)
{
    if (!scope)
        return;
    relock(t, source, scope_caller(source->site, scope));
    for (uint32_t i = 0; i < scope->lock_count; i++) {
        Handle object =
            handle_new(t, ref_decode(read_value(source, scope->values[scope->value_count + i].location).ref));
        monitor_enter(t, object, frame_position(t, source->at.frame) + scope->depth * sizeof(Frame));
        sink_latest_lock(&t->locks);
    }
}

static void drop_frame(Thread *t, FrameAnchor at)
{
    for (uint32_t depth = site_scope(anchor_compiled_site(at))->depth + 1; depth--;)
        for (Object *held; (held = monitor_last_held_by_frame(t, frame_position(t, at.frame) + depth * sizeof(Frame)));)
            monitor_exit(t, held);
    t->anchor = frame_caller(t, at, false);
}

/* A call is under way at its own site, and at the THROW that passes on what its callee threw. */
static bool is_suspended(const CompiledSite *site, const Unit *ip)
{
    return (site->kind == SITE_CALL || site->kind == SITE_THROW) && (op_info[op_unfused(*ip)].effects & FX_PUSHES);
}

static void rebuild_frames(Thread *t, const Source *source)
{
    NO_SAFEPOINT(t);
    /* The new frames overwrite the old, so all is read first. */
    uint32_t count = site_scope(source->site)->depth + 1;
    const Scope *scopes[count];
    Slot values[UNCHECKED_FRAME_BYTES / sizeof(Slot)];
    Slot *value = values;
    for (const Scope *scope = site_scope(source->site); scope; scope = scope_caller(source->site, scope)) {
        scopes[scope->depth] = scope;
        for (uint32_t i = scope->value_count; i--;)
            *value++ = read_value(source, scope->values[i].location);
    }

    Frame *frame = bridged_frame(source->at.frame);
    if (!frame) {
        frame = source->at.frame - BRIDGE_SLOTS;
        frame->return_ip = bridge_exit_ip;
    }
    uint32_t positions[count];
    for (uint32_t depth = 0; depth < count; depth++) {
        const Scope *scope = scopes[depth]; /* NOLINT(clang-analyzer-core.uninitialized.Assign): each depth has one */
        const Code *code = code_at_entry(scope->entry);
        const Unit *ip = code->instructions + scope->offset;
        frame->entry = scope->entry;
        for (uint32_t local = 0; code->dead_maps && local < code->local_count; local++)
            frame_slot(frame, local)->ref = 0; /* the profile reads dead locals that the code may not have kept */
        for (uint32_t i = 0; i < scope->value_count; i++)
            *frame_slot(frame, scope->values[i].slot) = *--value;
        positions[depth] = frame_position(t, frame);
        t->anchor = (FrameAnchor){frame, ip + is_suspended(source->site, ip)};
        if (depth + 1 < count) {
            frame -= code->slot_count + 1;
            frame->return_ip = meta_address(ip + op_decode(ip).length);
        }
    }

    uint32_t old_position = frame_position(t, source->at.frame);
    for (HeldLock *held = t->locks.base; held < t->locks.top; held++)
        if (held_lock_position(held) >= old_position)
            held->frame =
                positions[(held_lock_position(held) - old_position) / sizeof(Frame)] | (held->frame & HELD_FLAGS);
}

/* The interpreter resumes at the call, past the PROFILE_RECEIVER that would have seen the new class. */
static void profile_unexpected_receiver(FrameAnchor at)
{
    Unit *profile = (Unit *)at.ip - sizeof(ReceiverProfile) / sizeof(Unit);
    ASSERT(op_unfused(profile[-2]) == OP_PROFILE_RECEIVER);
    Ref receiver = frame_slot(at.frame, slot_of_unit(profile[-1]))->ref;
    profile_add_receiver((ReceiverProfile *)profile, object_class(ref_decode_nonnull(receiver)));
}

MAY_GC THROWS bool deoptimize(Thread *t)
{
    HANDLE_SCOPE(t);
    const CompiledSite *site = anchor_compiled_site(t->anchor);
    Handle objects[site->virtual_count + 1];
    Source source = {t->anchor, site, objects};
    Handle exception = handle_new(t, exception_take(t));
    if (!allocate_objects(t, site, objects)) {
        drop_frame(t, source.at);
        return false;
    }
    fill_objects(&source);
    relock(t, &source, site_scope(site));
    rebuild_frames(t, &source);
    if (site->kind == SITE_TRAP && site->reason == TRAP_CLASS)
        profile_unexpected_receiver(t->anchor);
    exception_throw(t, handle_get(exception));
    return true;
}
