/* profile.h: what the interpreter tells the compiler. With the compiler on, the translator adds these instructions:
 *
 *   COUNT_ENTRY       before a method's own code, after only TRY_INTRINSIC; becomes ENTER_COMPILED
 *   COUNT_LOOP        at each block that a later instruction branches to; its second word is the address of code
 *                     compiled for that place, or 0
 *   COUNT_BLOCK       at each other block
 *   PROFILE_RECEIVER  before invokevirtual, invokeinterface and checkcast, with the object as its source
 *
 * The immediates of the first three begin with a word that counts executions; the last's are a ReceiverProfile.
 * Threads update them without locks, so they are approximate. */
#ifndef TENURE_INTERP_PROFILE_H
#define TENURE_INTERP_PROFILE_H
#include "interp/code.h"
#include "object/domain.h"

enum { PROFILED_CLASSES = 2 };

typedef struct __attribute__((packed, aligned(2), may_alias)) {
    MetaAddress classes[PROFILED_CLASSES]; /* the first seen; 0 if none, or if the class has been unloaded */
    uint32_t counts[PROFILED_CLASSES];
    uint32_t other_count;
    uint16_t has_seen_null;
} ReceiverProfile;

static ALWAYS_INLINE void profile_add_receiver(ReceiverProfile *profile, const Class *receiver)
{
    MetaAddress cls = meta_address(receiver);
    size_t rank = profile->classes[0] && profile->classes[0] != cls;
    if (UNLIKELY(!profile->classes[rank])) {
        receiver->domain->is_in_profiles = true;
        profile->classes[rank] = cls;
    }
    if (profile->classes[rank] == cls)
        profile->counts[rank]++;
    else
        profile->other_count++;
}

/* Why compiled code gave an activation back to the interpreter. */
typedef enum {
    /* The code is replaced. */
    TRAP_THROWS, /* the instruction is about to throw */
    TRAP_UNLINKED,
    TRAP_UNREACHED,
    TRAP_CLASS,     /* the profile's classes were not all; the trap adds this one */
    TRAP_CALL_SITE, /* a CallSite has been given another target */
    TRAP_HOISTED,   /* a check that was moved out of a loop failed */
    /* The code stays in use. */
    TRAP_SLOW_CASE, /* it needs the interpreter this once, as to fill a dispatch cache */
} TrapReason;

/* Whether compiled code has trapped for this reason with this instruction innermost. TRAP_THROWS answers true only
 * once it has been frequent. Thread-safe. */
bool profile_has_trapped(const Code *code, uint32_t offset, TrapReason reason);
#endif
