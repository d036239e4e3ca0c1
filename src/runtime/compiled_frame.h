/* compiled_frame.h: compiled frames on the stack, and the bridges between them and interpreted ones.
 *
 *   into compiled code                          out of it
 *   | the interpreted frame's header |          | return address   |  a frame whose `entry` is 0
 *   | (padding) distance up to it    |          | result           |
 *   | return address: bridge_return  |          | interpreted frame that returns to EXIT_TO_COMPILED
 *
 * Both move the arguments down. The anchor of a compiled frame has its CompiledSite, plus 1, in place of an ip. */
#ifndef TENURE_RUNTIME_COMPILED_FRAME_H
#define TENURE_RUNTIME_COMPILED_FRAME_H
#include "base/bytes.h"
#include "gc/embedder.h"
#include "interp/frame.h"
#include "runtime/compiled.h"

/* The four bytes before a site's word, in either of its forms: see compiled.h. */
constexpr uint32_t SITE_NOP = 0x00841F0F;
constexpr uint32_t SITE_STUB_CALL = 0x57FF41 | offsetof(Thread, site_stub) << 24;
static_assert(offsetof(Thread, site_stub) <= INT8_MAX, "the call has a displacement of one byte");

static inline bool site_word_follows(const void *code)
{
    return *(const Bytes4 *)code == SITE_NOP || *(const Bytes4 *)code == SITE_STUB_CALL;
}

enum { BRIDGE_SLOTS = 2 };

/* Where compiled code returns to the interpreter. */
extern const char bridge_return[];

/* Goes on from the thread's anchor, or throws what is pending. It is jumped to, with rsp at Thread.interpreter_sp. */
void bridge_resume(void);

/* The return ip of an interpreted frame that compiled code called. */
extern MetaAddress bridge_exit_ip;

static inline bool anchor_is_compiled(FrameAnchor at)
{
    return (uintptr_t)at.ip & 1;
}

static inline const CompiledSite *anchor_compiled_site(FrameAnchor at)
{
    return (const CompiledSite *)((const char *)at.ip - 1);
}

static inline CompiledMethod *site_method(const CompiledSite *site)
{
    return (CompiledMethod *)((const char *)site - site->method_distance);
}

static inline const Scope *site_scope(const CompiledSite *site)
{
    return compiled_link(site_method(site), site->scope);
}

static inline const Scope *scope_caller(const CompiledSite *site, const Scope *scope)
{
    return scope->caller ? compiled_link(site_method(site), scope->caller) : nullptr;
}

/* The frame that pushed `return_address`, with a call whose site word is at `word`. */
static inline FrameAnchor anchor_at_site(const void *return_address, const char *word)
{
    int32_t distance; /* machine code aligns nothing */
    __builtin_memcpy(&distance, word, sizeof distance);
    const CompiledSite *site = (const CompiledSite *)(word + distance);
    return (FrameAnchor){(Frame *)((char *)return_address + sizeof(Frame) + site_method(site)->frame_bytes),
                         (const char *)site + 1};
}

/* Where the frame's latest call pushed its return address. */
static inline Frame *compiled_callee(FrameAnchor at)
{
    return (Frame *)((char *)at.frame - site_method(anchor_compiled_site(at))->frame_bytes) - 1;
}

/* What the site stub saved, below the return address that its call pushed. */
static inline Slot *saved_registers(FrameAnchor at)
{
    return (Slot *)compiled_callee(at) - REGISTER_COUNT;
}

/* The interpreted frame that a compiled one stands in for, or NULL if compiled code called it. */
static inline Frame *bridged_frame(const Frame *compiled)
{
    return *(const char *const *)compiled == bridge_return ? (Frame *)((char *)compiled + ((const size_t *)compiled)[1])
                                                           : nullptr;
}

/* The Java frame below this one, past entry frames if asked; or no frame. */
static inline FrameAnchor frame_caller(const Thread *thread, FrameAnchor at, bool skips_entries)
{
    enum { CALL_TO_SITE_WORD = 4 };
    if (!at.frame)
        unreachable();
    const Frame *callee = anchor_is_compiled(at) ? bridged_frame(at.frame) : at.frame;
    if (callee) {
        at = frame_suspended_caller(callee);
        if (at.frame->entry)
            return at;
        if (((const Unit *)at.ip)[1] == OP_EXIT)
            return skips_entries ? entry_frame_outer(thread, frame_as_entry(at.frame)) : at;
    }
    return anchor_at_site(at.frame, *(const char *const *)at.frame + CALL_TO_SITE_WORD);
}

/* The value at any but a virtual location. */
Slot compiled_frame_read(FrameAnchor at, Location location);

void compiled_frame_visit_roots(FrameAnchor at, RefVisitor *visitor);
void compiled_frame_visit_dead_slots(FrameAnchor at, DeadSlotVisitor *visitor);
#endif
