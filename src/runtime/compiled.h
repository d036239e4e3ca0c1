/* compiled.h: machine code as the rest of the VM sees it: its calling convention, its frames and its sites.
 *
 * Compiled frames lie in the thread's stack region, with rsp in it. r15 is the Thread and r12 is heap_base; no other
 * register survives a call. Arguments go where the interpreter puts them, so a frame looks the same from both sides:
 *
 *   frame -> | return address |   rsp on entry, 8 past a multiple of 16
 *            | argument 0 ... |   whole slots, written by the caller below its rsp; the callee's from then on
 *            | spills         |
 *   rsp   -> +----------------+   frame - frame_bytes, a multiple of 16
 *
 * A signal handler may overwrite what lies over 128 bytes below rsp, so only NEAR_ARGUMENT_SLOTS are written there. The
 * rest wait in the thread's far_arguments, from where the callee moves them to their slots before it does anything
 * else.
 *
 * A call is `eax = the callee's entry; call [Code.machine_entry]`, and any result comes back in rax as a Slot's bits.
 * A prologue that finds rsp below poll_limit does `jmp [Thread.interpret_stub]`, with eax and rsp as it got them.
 * A frame, and the interpreted frames that it may turn into, take at most UNCHECKED_FRAME_BYTES.
 *
 * Each site has a site word in the code, holding the distance from the word to its CompiledSite:
 *
 *   a call:    call ...                      0F 1F 84 00  <site word>    an 8-byte nop
 *   any other: call [r15 + Thread.site_stub] 41 FF 57 xx  <site word>    comes back, if at all, after the word
 *
 * The site stub saves and restores every register but the flags and all but the low 8 bytes of vector registers.
 * Invalidation turns the first form into the second, so that a frame deoptimises when its callee returns. */
#ifndef TENURE_RUNTIME_COMPILED_H
#define TENURE_RUNTIME_COMPILED_H
#include "interp/profile.h"

enum { RED_ZONE_SLOTS = 16, NEAR_ARGUMENT_SLOTS = RED_ZONE_SLOTS - 1 };

/* Registers 0 to 15 are the general ones as x86 numbers them, and 16 to 31 are xmm0 to xmm15. */
enum { REGISTER_COUNT = 32 };

typedef enum {
    IN_REGISTER,
    IN_FRAME,   /* slot `index`, as frame_slot counts */
    IN_LITERAL, /* literals[index] */
    IN_OBJECT,  /* objects[index] */
    IN_VIRTUAL, /* the site's virtual object `index` */
    /* Only among a site's roots, under -XX:+ProfileDeadSlots: nothing will read these, so they are weak. */
    DEAD_IN_REGISTER,
    DEAD_IN_FRAME,
} LocationKind;

typedef struct {
    uint16_t kind : 3; /* LocationKind */
    uint16_t index : 13;
} Location;

typedef struct {
    uint16_t slot;
    Location location;
} SlotValue;

/* One interpreted frame. The links below are byte offsets from the CompiledMethod, with 0 for none. */
typedef struct Scope {
    uint32_t caller;   /* a Scope, suspended at its call; none for the compiled method's own */
    MetaAddress entry; /* of the Code */
    uint32_t offset;   /* of the instruction, in units */
    uint16_t pc;       /* of its bytecode, if it has a Site */
    uint16_t depth;    /* 0 for the compiled method's own. Its monitors are held at the frame's position + 8 * depth */
    uint16_t value_count;
    uint16_t lock_count; /* after the values: objects that it holds, but whose locking was left out */
    SlotValue values[];
} Scope;

typedef struct {
    uint32_t offset;
    Location location;
    uint16_t type; /* BasicType */
} FieldValue;

/* The `length` of what Integer.valueOf or Long.valueOf would have given, which may be a box from their caches. */
enum { VIRTUAL_BOX = -1 };

/* An object that was never allocated. Fields that are not listed are zero. */
typedef struct {
    MetaAddress cls;
    int32_t length; /* of an array */
    uint32_t field_count;
    FieldValue fields[];
} VirtualObject;

/* Code marks no card as it initialises an object, or this many of an array's elements. An object from a site may be
 * old, so the site marks those. */
enum { PREMARKED_ELEMENTS = 16 };

/* Code starts at a multiple of this. */
enum { CODE_ALIGNMENT = 64 };

/* What the site stub does. If the frame must deoptimise afterwards, the first three run their instruction again, and
 * the rest take it as done, with their result. */
typedef enum {
    SITE_TRAP,
    SITE_POLL,
    SITE_HOT, /* Code.hotness of the compiled method has gone below zero */
    SITE_CALL,
    SITE_NEW,                /* class */
    SITE_NEW_ARRAY,          /* class, length */
    SITE_LOCK,               /* object */
    SITE_UNLOCK,             /* object */
    SITE_THROW,              /* exception */
    SITE_NEW_EXCEPTION,      /* the details of the Check that is its `reason`. It runs its instruction again too */
    SITE_NEW_MULTI_ARRAY,    /* class, an int[] of the counts */
    SITE_REGISTER_FINALIZER, /* object */
} SiteKind;

enum { SITE_KIND_COUNT = SITE_REGISTER_FINALIZER + 1 };

/* The `reason` of a SITE_NEW or a SITE_NEW_ARRAY that is only a part of its instruction, and so runs it again. */
enum { NEW_IS_PART = 1 };

/* The `reason` of a SITE_CALL that tests for a pending exception when its callee returns, so that the unwinder need
 * only return to it. */
enum { CALL_TAKES_EXCEPTIONS = 1 };

/* The `reason` of a SITE_NEW or SITE_NEW_ARRAY that uses the old buffer. Stores into its object mark their cards. */
enum { NEW_IS_PRETENURED = NEW_IS_PART + 1 };

typedef struct {
    uint32_t method_distance; /* back to the CompiledMethod */
    uint32_t scope;           /* the innermost */
    uint32_t virtual_objects; /* `virtual_count` links to VirtualObjects */
    uint8_t kind;             /* SiteKind */
    uint8_t reason;           /* TrapReason */
    uint8_t result_register;
    uint8_t virtual_count;
    Location operands[2];
    uint16_t root_count;
    Location roots[]; /* each register and frame slot that holds a live reference, once; the operands' included */
} CompiledSite;

/* A call of a known method. It is generated as a direct call of its fallback, and jit/direct_calls.h aims it at the
 * callee's code. Distances are back from the record. */
typedef struct {
    MetaAddress callee;         /* its entry */
    uint32_t end_distance;      /* to the return address */
    uint32_t fallback_distance; /* to a jump to the interpret stub */
    MetaAddress next, previous; /* DirectCalls, once installed */
} DirectCall;

typedef enum { BUDGET_QUICK, BUDGET_FULL } Budget;

enum { NO_OSR = -1 };

/* The head of one block that holds the code and all its tables, and that can be copied anywhere 64-aligned. */
typedef struct CompiledMethod {
    uint32_t size_bytes;
    uint32_t instructions, instruction_bytes; /* a link; the entry is the first instruction */
    uint32_t literals;                        /* a link to uint64_t[] */
    /* A link to Ref[object_count]: the objects that the code uses, and the mirrors of the classes that it names. They
     * are weak, and the code dies with any of them; its running frames keep them alive. */
    uint32_t objects, object_count;
    uint32_t call_sites, call_site_count;     /* a link to the links to the site words of SITE_CALLs */
    uint32_t direct_calls, direct_call_count; /* a link to DirectCall[] */
    uint32_t frame_bytes;

    /* Filled in on installation. */
    Code *code;
    struct Installed *installed;
    int32_t osr_offset; /* of the COUNT_LOOP that it starts at, with all the frame's slots as arguments; or NO_OSR */
    uint8_t budget;     /* Budget */
    bool is_outdated;   /* see compiler_note_outdated */
    bool is_invalid;    /* see compiled_method_invalidate */
} CompiledMethod;

/* What a link of `method` leads to. */
static inline void *compiled_link(const CompiledMethod *method, uint32_t link)
{
    return (char *)method + link;
}
#endif
