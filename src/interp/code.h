/* code.h: a method body's register form, with the maps and handlers of its sites. Lies in the method's domain. */
#ifndef TENURE_INTERP_CODE_H
#define TENURE_INTERP_CODE_H
#include "interp/ops.h"
#include "runtime/native_method.h"

/* The slots that hold roots: the bits themselves if the frame has at most 32 slots, else an index into map_words. */
typedef uint32_t RootMap;
enum { INLINE_MAP_SLOTS = 32 };

/* An instruction that can throw or collect. */
typedef struct {
    uint64_t offset : 24;  /* in units */
    uint64_t catches : 24; /* its first entry in Code.catches; entry 0 is the empty list */
    uint64_t pc : 16;
    RootMap entry_map;     /* before the instruction has had any effect */
    RootMap suspended_map; /* while the frame that it pushed is running */
} Site;

/* With -XX:+ProfileDeadSlots: the locals that hold a reference which will not be read, as a Site has the others. */
typedef struct {
    RootMap entry_map, suspended_map;
    RootMap next_map; /* before the following instruction, if the site may go on to that */
} DeadMaps;

/* A list of handlers ends with target 0. A handler finds its exception in the first slot after the locals. */
typedef struct {
    MetaAddress target;
    uint32_t class_index; /* 0 catches everything */
} Catch;

struct Code {
    MethodBody *body;
    Site *sites; /* by offset */
    const Catch *catches;
    const uint64_t *map_words;
    uint32_t site_count, length;
    Builtin builtin;
    Intrinsic intrinsic;
    MetaAddress entrances, traps; /* the compiler's lists: see jit/entrance.h and jit/traps.h */
    const void *machine_entry;    /* compiled code, or the stub that interprets: see runtime/compiled.h */
    int32_t hotness;              /* counted down by code of the quick budget */
    bool call_sites_change;       /* its code has met TRAP_CALL_SITE too often to assume any target again */
    bool awaits_fusion;           /* see fusion.h */
    uint16_t local_count, slot_count;
    uint16_t argument_slots; /* the method's, nearer at hand */
    MetaAddress dead_maps;   /* DeadMaps for each site; or 0 */
    uint32_t getter_offset;  /* if the method only returns a 32-bit field of its receiver; else 0 */
    Unit instructions[];
};

/* Frames and call sites name a Code by the address of its first instruction. */
static inline MetaAddress code_entry(const Code *code)
{
    return meta_address(code->instructions);
}

static inline Code *code_at_entry(MetaAddress entry)
{
    return meta_pointer(entry - offsetof(Code, instructions));
}

/* The class word of a NEW or NEW_ARRAY has this in its low byte while the site is pretenured. It leads from the
 * thread to the buffer, and does no harm as the age of an old object. */
enum { NEW_BUFFER_SCALE = 8, NEW_IN_OLD_BUFFER = offsetof(Mutator, old_buffer) / NEW_BUFFER_SCALE };
static_assert(offsetof(Mutator, buffer) == 0 && (NEW_IN_OLD_BUFFER & ~HEADER_AGE_MASK) == 0, "it is an age");

static inline Class *class_of_new(uint32_t word)
{
    return meta_pointer(word & ~(uint32_t)UINT8_MAX);
}

static inline bool new_is_pretenured(uint32_t word)
{
    return (uint8_t)word;
}

/* Translates a body of a linked class. It collects only in order to throw. */
MAY_GC THROWS Code *code_translate(Thread *t, MethodBody *body);

MAY_GC THROWS static inline Code *code_of_method(Thread *t, const Method *method)
{
    Code *code = method->body->code;
    return LIKELY(code) ? code : code_translate(t, method->body);
}

/* The site of the instruction that contains the unit at `ip`. */
const Site *code_site(const Code *code, const Unit *ip);

/* The pool index of the bytecode behind a site. */
uint32_t code_pool_index(const Code *code, const Site *site);

static inline bool code_map_has(const Code *code, RootMap map, uint32_t slot)
{
    return 1 & (code->slot_count <= INLINE_MAP_SLOTS ? map >> slot : code->map_words[map + slot / 64] >> slot % 64);
}
#endif
