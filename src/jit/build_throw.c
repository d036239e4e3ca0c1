/* build_throw.c: sends an exception straight to a handler that has run before, in this method or one that it was
 * inlined into. Any other exception is left to the unwinder. */
#include "jit/builder.h"
#include "linker/resolve.h"
#include "threads/thread.h"

static const Catch *handlers_of(const Activation *activation)
{
    return flow_catches(activation->flow, &activation->flow->steps[activation->step]);
}

/* The caller, unless leaving this method means releasing a monitor. */
static Activation *unwound(const Activation *activation)
{
    return activation->held_locks ? nullptr : activation->caller;
}

/* How often the handlers that the current step can jump to have run, in the graph's terms. */
static float handler_frequency(const Builder *b)
{
    float frequency = 0;
    for (const Activation *activation = b->activation; activation; activation = unwound(activation)) {
        for (const Catch *handler = handlers_of(activation); handler->target; handler++) {
            uint32_t step = flow_step_of(activation->flow, handler->target);
            if (is_open_handler(activation, step))
                frequency += (float)count_at(activation, step) * activation->frequency_per_count;
        }
    }
    return frequency;
}

static void enter_handler(Builder *b, Activation *catcher, uint32_t step, Node *exception)
{
    Activation *thrower = b->activation;
    Node **slot = &catcher->slots[catcher->code->local_count];
    Node *outside = *slot;
    *slot = exception;
    b->activation = catcher;
    flow_to(b, step);
    b->activation = thrower;
    *slot = outside;
}

/* Tests the handlers in order. Control stays in the block, or joins `unhandled`, when none of them is jumped to. */
static void try_handlers(Builder *b, Node *exception, Edge **unhandled)
{
    for (Activation *activation = b->activation; activation && b->block; activation = unwound(activation)) {
        for (const Catch *handler = handlers_of(activation); handler->target && b->block; handler++) {
            IrBlock *other = nullptr;
            uint32_t step = flow_step_of(activation->flow, handler->target);
            bool is_open = is_open_handler(activation, step);
            if (handler->class_index) {
                Class *caught = resolved_class(activation->code->body->pool, handler->class_index);
                if (!caught)
                    return;
                other = add_branch(b, IS_NE, build_instance_of(b, exception, caught), int_constant(b, 0),
                                   is_open ? 0.9F : 0.01F);
            }
            if (is_open)
                enter_handler(b, activation, step, exception);
            else
                leave_with(b, unhandled, nullptr);
            continue_in(b, other);
        }
    }
}

void build_throw(Builder *b, Node *exception, State *state)
{
    if (handler_frequency(b) > 0) {
        Edge *unhandled = nullptr;
        try_handlers(b, exception, &unhandled);
        leave_with(b, &unhandled, nullptr);
        join_edges(b, unhandled);
    }
    add_node(b, IR_THROW, IR_VOID, INPUTS(exception))->state = state;
}

/* A check is a guard until it has been seen to fail. Its exception is then made only if something will look at it. */
void add_check(Builder *b, Relation relation, Node *left, Node *right, Check check, Node *first, Node *second)
{
    Class *cls = has_trapped(b, TRAP_THROWS) ? check_exception_class(check) : nullptr;
    if (!cls) {
        add_guard(b, relation, left, right, TRAP_THROWS);
        return;
    }
    IrBlock *passed = add_branch(b, relation ^ 1, left, right, 0.05F);
    if (b->block) {
        Node *none = int_constant(b, 0);
        Node *exception = add_with_state(b, IR_NEW_EXCEPTION, IR_REF, INPUTS(first ?: none, second ?: none));
        exception->reason = check;
        exception->is_not_null = exception->is_exact = true;
        exception->cls = cls;
        build_throw(b, exception, state_before(b));
    }
    continue_in(b, passed);
}

void build_catch_after(Builder *b, Node *call)
{
    float frequency = handler_frequency(b);
    if (!b->block || frequency <= 0)
        return;
    call->reason = CALL_TAKES_EXCEPTIONS;
    Node *thread = add_node(b, IR_THREAD, IR_I64, 0, nullptr);
    Access access = {.type = TYPE_REFERENCE, .place = PLACE_ANY, .is_volatile = true};
    Node *exception = add_load(b, access, thread, nullptr, offsetof(Thread, mutator.pending_exception));
    IrBlock *returned = add_branch(b, IS_NE, exception, null_constant(b), MIN(frequency / b->block->frequency, 0.3F));
    access.type = TYPE_INT;
    add_store(b, access, thread, nullptr, offsetof(Thread, mutator.pending_exception), int_constant(b, 0));
    build_throw(b, exception, call->state);
    continue_in(b, returned);
}
