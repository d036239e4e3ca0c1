/* pass_predicate.c: range-check elimination. A guard that bounds a linear function of a loop's counter holds on every
 * turn if it holds for the first and the last value and the function does not wrap around between them. The function
 * moves by less than 2^32 in all, so it does not wrap exactly when its two ends are in order. */
#include "jit/loops.h"
#include <stdlib.h>

static const float LEAST_TURNS = 3;
static const float LEAST_SHARE = 0.25F; /* of the turns, for a guard that not all of them pass */

typedef struct {
    Graph *graph;
    const IrLoop *loop;
    CountedLoop counted;
    Relation relation;   /* between the counter and the limit, wherever the test has been passed; never NE */
    Node *last, *travel; /* the counter's last value, and a bound on its distance from the first; made on demand */
} Predication;

static Node *constant(const Predication *p, int64_t value)
{
    return node_constant(p->graph, IR_I32, value);
}

static Node *compute(const Predication *p, IrOp op, Node *a, Node *b)
{
    return block_add_value(p->graph, p->counted.preheader, op, IR_I32, b ? 2 : 1, (Node *[]){a, b});
}

static void require(const Predication *p, Relation relation, Node *a, Node *b)
{
    preheader_add_guard(p->graph, p->counted.preheader, relation, a, b);
}

/* A loop that tests at its head may never come to its guards, and must not trap for them. */
static Node *if_body_runs(const Predication *p, Node *value, Node *otherwise)
{
    const CountedLoop *c = &p->counted;
    return c->tests_next
               ? value
               : block_add_select(p->graph, c->preheader, p->relation, c->initial, c->limit, value, otherwise);
}

static void find_last_value(Predication *p)
{
    const CountedLoop *c = &p->counted;
    bool ascends = c->step > 0;
    if (c->tests_next)
        require(p, p->relation, c->initial, c->limit);
    else if (c->relation == IS_NE)
        require(p, ascends ? IS_LE : IS_GE, c->initial, c->limit);
    int64_t inward = p->relation == IS_LT ? -1 : p->relation == IS_GT;
    int64_t overshoot = c->step + inward;
    if (overshoot)
        require(p, ascends ? IS_LE : IS_GE, c->limit, constant(p, (ascends ? INT32_MAX : INT32_MIN) - overshoot));
    Node *bound = if_body_runs(p, compute(p, IR_ADD, c->limit, constant(p, inward)), c->initial);
    p->travel = ascends ? compute(p, IR_SUB, bound, c->initial) : compute(p, IR_SUB, c->initial, bound);
    p->last = bound;
    if (llabs(c->step) > 1) {
        require(p, IS_GE, p->travel, constant(p, 0));
        p->last =
            compute(p, ascends ? IR_SUB : IR_ADD, bound, compute(p, IR_REM, p->travel, constant(p, llabs(c->step))));
    }
}

static bool predicate(Predication *p, Relation relation, Node *varying, Node *bound)
{
    if (varying->type != IR_I32)
        return false;
    bool is_upper_bound = relation == IS_LT || relation == IS_LE || relation == IS_BELOW || relation == IS_NOT_ABOVE;
    if (!(is_upper_bound || relation == IS_GT || relation == IS_GE) || !loop_is_invariant(p->loop, bound))
        return false;
    int64_t factor = loop_factor_of(&p->counted, varying);
    if (!factor)
        return false;
    if (!p->last)
        find_last_value(p);
    if (llabs(factor) > 1)
        require(p, IS_NOT_ABOVE, p->travel, constant(p, INT32_MAX / llabs(factor)));
    bool grows = (factor > 0) == (p->counted.step > 0);
    Node *lowest = loop_value_at(p->graph, &p->counted, varying, grows ? p->counted.initial : p->last);
    Node *highest = loop_value_at(p->graph, &p->counted, varying, grows ? p->last : p->counted.initial);
    int64_t no_bound = relation >= IS_BELOW ? -1 : is_upper_bound ? INT32_MAX : INT32_MIN;
    require(p, relation, is_upper_bound ? highest : lowest, if_body_runs(p, bound, constant(p, no_bound)));
    require(p, relation >= IS_BELOW ? IS_NOT_ABOVE : IS_LE, lowest, highest);
    return true;
}

/* As in `if (i > 0) ... a[i - 1]`, where the guard holds only on the turns that come to it. */
static bool branches_on_counter(const Predication *p, const Node *node)
{
    return node->op == IR_BRANCH && node != p->counted.test &&
           (loop_factor_of(&p->counted, node->inputs[0]) || loop_factor_of(&p->counted, node->inputs[1]));
}

static bool predicate_loop(Predication *p)
{
    const CountedLoop *c = &p->counted;
    bool may_skip_values = false;
    bool has_changed = false;
    LOOP_FOR_EACH (block, p->graph, p->loop) {
        bool is_likely = block_dominates(block, c->latch) ||
                         (!may_skip_values && block->frequency >= LEAST_SHARE * p->loop->header->frequency);
        bool is_tested =
            c->tests_next || (block != c->test->block && block_dominates(c->onward ?: c->test->block, block));
        for (Node *node = block->first; node && is_likely && block->loop == p->loop; node = node->next) {
            if (node == c->test) {
                is_tested = true;
            } else if (node->op == IR_GUARD && is_tested && node->reason != TRAP_SLOW_CASE &&
                       (predicate(p, node->relation, node->inputs[0], node->inputs[1]) ||
                        predicate(p, relation_swap(node->relation), node->inputs[1], node->inputs[0]))) {
                node_unlink(node);
                has_changed = true;
            }
        }
        may_skip_values |= branches_on_counter(p, block->last);
    }
    return has_changed;
}

bool pass_predicate(Graph *graph)
{
    bool has_changed = false;
    for (uint32_t i = graph->is_irreducible ? 0 : graph->block_count; i--;) {
        const IrBlock *header = graph->blocks[i];
        Predication p = {.graph = graph, .loop = header->loop};
        const CountedLoop *c = &p.counted;
        if (!block_is_header(header) || !loop_find_counter(p.loop, &p.counted) || c->counter->type != IR_I32 ||
            !c->preheader->last->state || header->frequency < LEAST_TURNS * c->preheader->frequency)
            continue;
        p.relation = c->relation != IS_NE ? c->relation : c->step > 0 ? IS_LT : IS_GT;
        has_changed |= predicate_loop(&p);
    }
    return has_changed;
}
