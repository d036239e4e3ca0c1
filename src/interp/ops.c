#include "interp/ops.h"

#define AS_OP_INFO(name, results, sources, immediates, effects) {#name, results, sources, immediates, effects},
const OpInfo op_info[] = {OPS(AS_OP_INFO)};

#define AS_FIRST_OP(first, second) OP_##first,
static const Unit first_ops[] = {FUSIONS(AS_FIRST_OP)};

Op op_unfused(Op op)
{
    return op < COUNT_OF(op_info) ? op : first_ops[op - COUNT_OF(op_info)];
}

Decoded op_decode(const Unit *ip)
{
    Decoded decoded = {.op = op_unfused(*(const volatile Unit *)ip)};
    const OpInfo *info = &op_info[decoded.op];
    const Unit *end;
    if (info->effects & FX_LIST) {
        decoded.source_count = ip[1];
        decoded.immediates = ip + LIST_WORD;
        decoded.sources = ip + LIST_SOURCES;
        decoded.destination = decoded.sources + decoded.source_count;
        end = decoded.destination + 2;
    } else if (info->effects & FX_SWITCH) {
        size_t cases = unit_word(ip + SWITCH_COUNT);
        decoded.source_count = 1;
        decoded.sources = ip + 1;
        decoded.target_count = cases + 1;
        decoded.targets = ip + SWITCH_TARGETS;
        decoded.immediates = decoded.targets + 2 * (cases + 1);
        end = decoded.immediates + (decoded.op == OP_LOOKUP_SWITCH ? 2 * cases : 0);
    } else {
        decoded.destination = info->results ? ip + 1 : nullptr;
        decoded.source_count = info->sources;
        decoded.sources = ip + 1 + info->results;
        decoded.immediates = decoded.sources + info->sources;
        decoded.target_count = (info->effects & FX_TARGET) != 0;
        decoded.targets = decoded.immediates + info->immediates;
        end = decoded.targets + (size_t)2 * decoded.target_count;
    }
    decoded.length = end - ip;
    return decoded;
}
