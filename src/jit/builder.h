/* builder.h: what the parts of the graph builder share. It walks register form with a node for each slot, and walks
 * an inlined callee in the middle of its caller. Whatever is rare traps to the interpreter, which knows how to link,
 * throw and catch. */
#ifndef TENURE_JIT_BUILDER_H
#define TENURE_JIT_BUILDER_H
#include "base/map.h"
#include "interp/flow.h"
#include "jit/compilation.h"
#include "runtime/check.h"
#include <string.h>

typedef struct Region Region;

/* Control on its way to a region or back to a caller, from a block that still lacks its JUMP. */
typedef struct Edge {
    IrBlock *from;
    Node **values; /* by slot; or the one result */
    int32_t held_locks;
    struct Edge *next;
} Edge;

/* One method being walked. */
typedef struct Activation {
    struct Activation *caller;
    State *caller_state;
    const Code *code;
    const Flow *flow;
    uint16_t depth;
    uint32_t stack_slots; /* that it and its callers would take in the interpreter */
    float frequency_per_count;

    Region **region_at; /* by step */
    uint32_t step;
    Node **slots;
    State *state; /* before the step; NULL until needed */
    int32_t held_locks;
    Node *method_lock; /* of a synchronized method; NULL if it was locked before on-stack replacement */
    Edge *returns;
} Activation;

enum { REMEMBERED_CHECKS = 8 };

typedef struct {
    Compilation *compilation;
    Graph *graph;
    Arena *arena;
    Activation *activation;
    IrBlock *block; /* NULL after control has left it */
    Map flows;      /* by Code */
    VECTOR(Handle) objects;
    VECTOR(Node *) object_nodes;
    Node *not_null[REMEMBERED_CHECKS]; /* checked on the way here */
    uint32_t check_count;
    bool needs_every_phi; /* a cycle with two ways in has been met */
} Builder;

typedef struct {
    Node **nodes; /* by slot; the second of a long or a double is VOID */
    uint32_t count;
} Operands;

static inline const Step *current_step(const Builder *b)
{
    return &b->activation->flow->steps[b->activation->step];
}

static inline uint32_t current_offset(const Builder *b)
{
    return current_step(b)->ip - b->activation->code->instructions;
}

static inline uint32_t current_word(const Builder *b, uint32_t number)
{
    return unit_word(current_step(b)->decoded.immediates + (size_t)2 * number);
}

static inline Node *source(const Builder *b, uint32_t number)
{
    return b->activation->slots[slot_of_unit(current_step(b)->decoded.sources[number])];
}

static inline void set_result(Builder *b, Node *value)
{
    b->activation->slots[slot_of_unit(*current_step(b)->decoded.destination)] = value;
}

static inline bool has_trapped(const Builder *b, TrapReason reason)
{
    return profile_has_trapped(b->activation->code, current_offset(b), reason);
}

static inline Node *int_constant(Builder *b, int32_t value)
{
    return node_constant(b->graph, IR_I32, value);
}

static inline Node *null_constant(Builder *b)
{
    return node_constant(b->graph, IR_REF, 0);
}

/* build_nodes.c. Once control has left the block these make nodes that go nowhere, so callers need not check. */
Node *add_node(Builder *b, IrOp op, IrType type, uint32_t input_count, Node *const *inputs);
Node *add_with_state(Builder *b, IrOp op, IrType type, uint32_t input_count, Node *const *inputs);
Node *add_pure(Builder *b, IrOp op, IrType type, int64_t value, uint32_t input_count, Node *const *inputs);
Node *add_select(Builder *b, Relation relation, Node *left, Node *right, Node *then, Node *otherwise);
Node *add_load(Builder *b, Access access, Node *base, Node *index, int64_t displacement);
void add_store(Builder *b, Access access, Node *base, Node *index, int64_t displacement, Node *value);
Node *add_metadata_load(Builder *b, PlaceKind place, BasicType type, Node *base, size_t offset);
void add_guard(Builder *b, Relation relation, Node *left, Node *right, TrapReason reason);
void add_null_check(Builder *b, Node *object);
void add_trap(Builder *b, TrapReason reason);
bool is_known_not_null(const Builder *b, const Node *object);

/* Ends the block with a branch. Goes on in the block where the relation holds, and returns the other; either is NULL
 * if it cannot be reached. */
IrBlock *add_branch(Builder *b, Relation relation, Node *left, Node *right, float probability);
void continue_in(Builder *b, IrBlock *block);

/* Leaves the block with a value, to be joined later; and joins, giving the value. Values may be NULL. */
void leave_with(Builder *b, Edge **edges, Node *value);
Node *join_values(Builder *b, Edge *edges);

/* Ends each edge's block with a jump to a new one, and goes on there; and merges one of their values. */
void join_edges(Builder *b, Edge *edges);
Node *merge_value(Builder *b, const Edge *edges, uint32_t index);

State *state_before(Builder *b);
State *state_during_call(Builder *b);

/* build_constants.c */
Node *object_constant(Builder *b, Object *object);
Node *class_constant(Builder *b, const Class *cls);
Object *constant_object(const Builder *b, const Node *node);
Node *class_of(Builder *b, Node *object);

/* An array of primitives has no subtypes, which spares a store to a byte[] its test for a boolean[]. */
void note_declared_type(Node *value, const char *descriptor);

/* The value of a field of a constant object, or an element of a constant array, if it will not change; else NULL. */
Node *fold_field(Builder *b, const Field *field, Node *object);
Node *fold_element(Builder *b, Node *array, BasicType type, const Node *index);

/* build_flow.c */
/* Walks a callee, and returns its result. */
MAY_GC Node *build_inline(Builder *b, const Code *callee, Operands arguments);

/* Leaves the block for the region that starts at a step; and how often that region has run. */
void flow_to(Builder *b, uint32_t step);
uint32_t count_at(const Activation *activation, uint32_t index);

/* Whether the current step of the activation may jump to the handler at `step`. */
bool is_open_handler(const Activation *activation, uint32_t step);

/* build_throw.c. The exception is not null. */
void build_throw(Builder *b, Node *exception, State *state);
void build_catch_after(Builder *b, Node *call);

/* The instruction throws unless the relation holds. The details, which may be NULL, are the Check's. */
void add_check(Builder *b, Relation relation, Node *left, Node *right, Check check, Node *first, Node *second);

/* build_osr.c: gives the slots their parameters, and counts the monitors held, at a loop's head. */
void build_osr_entry(Builder *b, uint32_t step);

/* build_step.c, build_memory.c, build_call.c */
MAY_GC void build_step(Builder *b);
void build_memory_step(Builder *b);
MAY_GC void build_call(Builder *b);

/* The type of what a step writes, if it is no MOVE. */
IrType step_result_type(const Code *code, const Step *step);

/* What the interpreter has seen of the current step's object; all zeros if nothing. */
ReceiverProfile current_profile(const Builder *b);

Node *build_instance_of(Builder *b, Node *object, Class *cls);

/* Deoptimising there takes the new object as the instruction's result, unless the node is marked NEW_IS_PART. */
Node *build_new(Builder *b, Class *cls);
Node *build_new_array(Builder *b, Class *cls, Node *length);

typedef struct {
    const char *holder, *name, *descriptor;
} JdkMethodName;

/* For a method of the boot loader. */
static inline bool method_is_named(const Method *method, const JdkMethodName *name)
{
    return name->name[0] == method->name->chars[0] && !strcmp(name->name, method->name->chars) &&
           !strcmp(name->holder, method->holder->name->chars) && !strcmp(name->descriptor, method->descriptor->chars);
}

/* build_shortcut.c: for a method with an intrinsic. Control stays in the block where the call must still be made. */
void build_shortcut(Builder *b, const Method *method, Operands arguments, Edge **answers);
Node *build_float_remainder(Builder *b, Node *dividend, Node *divisor); /* of two F64 */

/* build_intrinsic.c: false if the method is not one that the builder spells out itself. */
bool build_intrinsic(Builder *b, const Method *method, Operands arguments, Node **result);
bool build_unsafe(Builder *b, const Method *method, Operands arguments, Node **result);
#endif
