/* pass_fences.c: a full fence keeps a volatile store ahead of later volatile loads (JLS 17.4.4), and x86 keeps stores
 * in order by itself. So of two full fences with no such load and no way out between them, the second serves both. */
#include "jit/passes.h"

static bool can_pass_fence(const Node *node)
{
    return node_has(node, IR_PURE | IR_PINNED) || node->op == IR_STORE || node->op == IR_FENCE ||
           (node->op == IR_LOAD && !node->access.is_volatile);
}

bool pass_fences(Graph *graph)
{
    bool has_changed = false;
    BLOCKS_FOR_EACH (block, graph) {
        Node *earlier = nullptr;
        NODES_FOR_EACH (node, block) {
            if (node->op == IR_FENCE && node->value) {
                if (earlier) {
                    earlier->value = 0;
                    has_changed = true;
                }
                earlier = node;
            } else if (!can_pass_fence(node)) {
                earlier = nullptr;
            }
        }
    }
    return has_changed;
}
