/* saved_code.c: see saved_code.h. */
#include "interp/saved_code.h"
#include "base/atomics.h"
#include "base/bitset.h"
#include "base/flags.h"
#include "linker/snapshot.h"
#include "object/known.h"
#include "runtime/compiler.h"
#include "threads/yield_point.h"

bool saved_code_suits_flags(void)
{
    return flags.UseCompiler && !flags.KeepDeadLocals && !flags.PrintLivenessMaps && !yield_points.are_on;
}

MAY_GC THROWS static const Code *translate_afresh(Thread *t, const MethodBody *body)
{
    MethodBody copy = *body;
    copy.code = nullptr;
    return code_translate(t, &copy);
}

static void move_targets(Code *code, uint32_t distance)
{
    Decoded decoded;
    for (Unit *ip = code->instructions; ip < code->instructions + code->length; ip += decoded.length) {
        decoded = op_decode(ip);
        Unit *target = (Unit *)decoded.targets;
        for (uint32_t i = 0; i < decoded.target_count; i++, target += 2)
            unit_set_word(target, unit_word(target) + distance);
    }
}

static uint32_t count_catches(const Code *code)
{
    uint32_t last = 0;
    for (uint32_t i = 0; i < code->site_count; i++)
        last = MAX(last, (uint32_t)code->sites[i].catches);
    while (code->catches[last].target)
        last++;
    return last + 1;
}

static uint32_t count_map_words(const Code *code)
{
    const DeadMaps *dead = meta_pointer(code->dead_maps);
    uint32_t last = dead[code->site_count - 1].suspended_map; /* the last map that was made */
    return last + bitset_words(code->slot_count + 1);
}

/* A copy that stands alone: no part of it points at the original. */
static Code *copy_code(const Code *original, Arena *written, Arena *constant)
{
    Code *code = arena_copy(written, original, code_bytes(original));
    uint32_t distance = code_entry(code) - code_entry(original), catch_count = count_catches(original);
    move_targets(code, distance);
    Catch *catches = arena_copy(constant, original->catches, catch_count * sizeof(Catch));
    for (uint32_t i = 0; i < catch_count; i++)
        catches[i].target += catches[i].target ? distance : 0;
    code->catches = catches;
    if (original->sites)
        code->sites = arena_copy(constant, original->sites, original->site_count * sizeof(Site));
    if (original->map_words)
        code->map_words = arena_copy(constant, original->map_words, count_map_words(original) * sizeof(uint64_t));
    code->dead_maps = 0;
    code->body = nullptr;
    code->machine_entry = nullptr;
    code->intrinsic = nullptr;
    return code;
}

/* Before any site is linked, only these two ops hold an address of metadata. Sets each to the address that it needs
 * in `method`, or to 0 if that is NULL, and returns whether there was any. */
static bool bind_metadata(Code *code, const Bytecode *bytecode, const Method *method)
{
    bool has_any = false;
    for (uint32_t i = 0; i < code->site_count; i++) {
        Decoded decoded = op_decode(code->instructions + code->sites[i].offset);
        if (decoded.op != OP_LOAD_ROOT && decoded.op != OP_NEW_ARRAY)
            continue;
        const void *metadata = nullptr;
        if (method && decoded.op == OP_LOAD_ROOT)
            metadata = method->holder->mirror;
        else if (method)
            metadata = known.array_of[bytecode->code[code->sites[i].pc + 1]];
        unit_set_word((Unit *)decoded.immediates, meta_address(metadata));
        has_any = true;
    }
    return has_any;
}

MAY_GC THROWS bool saved_code_write(Thread *t, const MethodBody *body, SavedBytecode *saved, SavedCodeArenas arenas)
{
    const Code *fresh = translate_afresh(t, body);
    if (!fresh)
        return false;
    Code *code = copy_code(fresh, arenas.written, arenas.constant);
    saved->code = meta_address(code);
    if (fresh->dead_maps)
        saved->dead_maps =
            meta_address(arena_copy(arenas.rare, meta_pointer(fresh->dead_maps), fresh->site_count * sizeof(DeadMaps)));
    saved->has_intrinsic = fresh->intrinsic;
    saved->has_finalizer = body->method->holder->has_finalizer;
    saved->names_metadata = bind_metadata(code, body->bytecode, nullptr);
    return true;
}

/* The debug build's check that the translator has not come to depend on something else. */
MAY_GC static bool equals_fresh_translation(Thread *t, const Code *code)
{
    Code *fresh = (Code *)translate_afresh(t, code->body);
    move_targets(fresh, code_entry(code) - code_entry(fresh));
    return fresh->length == code->length && fresh->site_count == code->site_count &&
           memcmp(fresh->instructions, code->instructions, code->length * sizeof(Unit)) == 0 &&
           (!code->site_count || memcmp(fresh->sites, code->sites, code->site_count * sizeof(Site)) == 0);
}

MAY_GC Code *saved_code_take(Thread *t, MethodBody *body, bool has_intrinsic)
{
    if (!snapshot_holds(body->bytecode) || !saved_code_suits_flags())
        return nullptr;
    const SavedBytecode *saved = (const SavedBytecode *)body->bytecode;
    Code *code = meta_pointer(saved->code);
    if (!code || saved->has_intrinsic != has_intrinsic || saved->has_finalizer != body->method->holder->has_finalizer ||
        !atomic_cas_pointer(&code->body, nullptr, body))
        return nullptr;
    code->machine_entry = interpret_stub;
    code->dead_maps = flags.ProfileDeadSlots ? saved->dead_maps : 0;
    if (saved->names_metadata)
        bind_metadata(code, body->bytecode, body->method);
    ASSERT(equals_fresh_translation(t, code));
    return code;
}
