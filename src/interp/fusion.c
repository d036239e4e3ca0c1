#include "interp/fusion.h"
#include "base/atomics.h"
#include "base/flags.h"

/* The most instructions that one fused op runs. */
enum { LONGEST_FUSION = 4, PAIR_TABLE_SIZE = 1024 };

typedef struct {
    Unit first, second, fused; /* `fused` is 0 in a vacant entry */
} Pair;

#define AS_PAIR(first, second) {OP_##first, OP_##second, OP_##first##__##second},
static const Pair pairs[] = {FUSIONS(AS_PAIR)};
static_assert(2 * COUNT_OF(pairs) <= PAIR_TABLE_SIZE, "the table stays half empty");

static Pair pair_table[PAIR_TABLE_SIZE];
static Unit shortened[OP_COUNT]; /* for a fused op, the longest op that runs only a start of it */

static Pair *find_pair(Unit first, Unit second)
{
    for (uint32_t probe = (first * 1031U + second) * 2654435761U >> 16;; probe++) {
        Pair *entry = &pair_table[probe % PAIR_TABLE_SIZE];
        if (!entry->fused || (entry->first == first && entry->second == second))
            return entry;
    }
}

/* The longest op that runs `first` and then all or a start of `second`; `first` itself if there is no such fusion. */
static Op longest_fusion(Op first, Op second)
{
    for (;; second = shortened[second]) {
        Op fused = find_pair(first, second)->fused;
        if (fused || second == op_unfused(second))
            return fused ? fused : first;
    }
}

[[gnu::constructor]] static void index_pairs(void)
{
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Pair pair = pairs[i];
        *find_pair(pair.first, pair.second) = pair;
        bool is_two_ops = pair.second == op_unfused(pair.second);
        shortened[pair.fused] = is_two_ops ? pair.first : longest_fusion(pair.first, shortened[pair.second]);
    }
}

static void fuse(Unit *ip, const Unit *next)
{
    Op first = op_unfused(*ip);
    Op fused = longest_fusion(first, *next);
    if (fused != first)
        atomic_store_u16(ip, fused);
}

/* Fuses the instructions that start from `ip` to `last`. Each is tried again as those after it grow. */
static void fuse_range(Code *code, Unit *ip, const Unit *last)
{
    Unit *recent[LONGEST_FUSION] = {ip};
    for (const Unit *end = code->instructions + code->length; ip <= last;) {
        ip += op_decode(ip).length;
        if (ip == end)
            break;
        for (int i = LONGEST_FUSION - 1; i > 0; i--)
            recent[i] = recent[i - 1];
        recent[0] = ip;
        for (int i = 1; i < LONGEST_FUSION && recent[i]; i++) {
            Unit before = *recent[i];
            fuse(recent[i], recent[i - 1]);
            if (*recent[i] == before)
                break;
        }
    }
}

void fusion_apply_all(Code *code)
{
    fuse_range(code, code->instructions, code->instructions + code->length);
}

static void note_getter(Code *code)
{
    const Unit *ip = code->instructions;
    if (op_unfused(*ip) == OP_COUNT_ENTRY)
        ip += op_decode(ip).length;
    Decoded load = op_decode(ip);
    if (load.op != OP_GET_FIELD_32 || slot_of_unit(load.sources[0]) != 0 || method_is_static(code->body->method))
        return;
    Decoded leave = op_decode(ip + load.length);
    if (leave.op == OP_RETURN && leave.sources[0] == *load.destination)
        code->getter_offset = unit_word(load.immediates);
}

void fusion_apply_around(Code *code, const Site *site)
{
    if (site - code->sites <= 1)
        note_getter(code);
    if (flags.UseCompiler) {
        code->awaits_fusion = true;
        return;
    }
    /* Instructions can only be found forwards, so start from a site far enough back. */
    bool is_near_start = site - code->sites < LONGEST_FUSION - 1;
    uint32_t start = is_near_start ? 0 : site[1 - LONGEST_FUSION].offset;
    fuse_range(code, code->instructions + start, code->instructions + site->offset);
}

void fusion_catch_up(Code *code)
{
    if (!code->awaits_fusion)
        return;
    code->awaits_fusion = false;
    fusion_apply_all(code);
}
