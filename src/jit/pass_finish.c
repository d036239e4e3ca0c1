/* pass_finish.c: the last pass, which drops what only the other passes needed. */
#include "jit/passes.h"

bool pass_finish(Graph *graph)
{
    BLOCKS_FOR_EACH (block, graph)
        if (block->last->op == IR_JUMP)
            block->last->state = NULL;
    return pass_clean(graph);
}
