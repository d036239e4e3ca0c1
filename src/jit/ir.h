/* ir.h: the compiler's SSA form: blocks of ordered nodes. A node may rely on any guard that dominates it.
 * Constants float: they are in no block, and equal ones are one node. A reference is its 32-bit Ref, and is never
 * turned into an address that outlives one node. The upper half of a 32-bit value means nothing. */
#ifndef TENURE_JIT_IR_H
#define TENURE_JIT_IR_H
#include "base/text.h"
#include "object/handle.h"
#include "runtime/compiled.h"

typedef enum { IR_VOID, IR_I32, IR_I64, IR_F32, IR_F64, IR_REF } IrType;

/* A relation's negation differs in the lowest bit. Between floats, the even ones are false for NaN and their
 * negations true; only EQ, LT and LE and their negations compare floats. */
typedef enum { IS_EQ, IS_NE, IS_LT, IS_GE, IS_LE, IS_GT, IS_BELOW, IS_NOT_BELOW, IS_NOT_ABOVE, IS_ABOVE } Relation;

enum {
    IR_PURE = 1 << 0, /* a function of its inputs that cannot fault */
    IR_COMMUTES = 1 << 1,
    IR_PINNED = 1 << 2,   /* likewise, but may fault if moved above a guard */
    IR_READS = 1 << 3,    /* memory that can change */
    IR_WRITES = 1 << 4,   /* its own place */
    IR_CLOBBERS = 1 << 5, /* any place, or orders accesses to any */
    IR_MAY_GC = 1 << 6,   /* and may deoptimise on coming back */
    IR_EFFECT = 1 << 7,   /* stays though its value is unused */
    IR_ENDS = 1 << 8,     /* the last of its block */
};

/* Inputs are listed after each op, then what `value` holds. Arithmetic is Java's, in the node's type. */
/* clang-format off */
#define IR_OPS(X) \
    X(CONSTANT, IR_PURE)                   /* ; the bits, an int sign-extended. A reference is null */ \
    X(OBJECT, IR_PURE)                     /* ; an index into Graph.objects */ \
    X(PARAMETER, IR_EFFECT)                /* ; the frame slot. First in the entry block */ \
    X(PHI, 0)                              /* one for each predecessor. First in their block */ \
    X(ADD, IR_PURE | IR_COMMUTES) X(SUB, IR_PURE) X(MUL, IR_PURE | IR_COMMUTES) X(NEG, IR_PURE) \
    X(DIV, IR_PINNED) X(REM, IR_PINNED)    /* an integer divisor is not 0, but may be -1. REM is never of floats */ \
    X(AND, IR_PURE | IR_COMMUTES) X(OR, IR_PURE | IR_COMMUTES) X(XOR, IR_PURE | IR_COMMUTES) \
    X(SHL, IR_PURE) X(SHR, IR_PURE) X(USHR, IR_PURE) X(ROTATE_LEFT, IR_PURE) /* the count is an I32 */ \
    X(MULTIPLY_HIGH, IR_PURE | IR_COMMUTES) /* signed, I64 only */ \
    X(CONVERT, IR_PURE)                    /* x, from its type to the node's, as i2l and its like do */ \
    X(NARROW, IR_PURE)                     /* x; TYPE_BYTE, TYPE_CHAR or TYPE_SHORT */ \
    X(REINTERPRET, IR_PURE)                /* x: the same bits, between I32 and F32 or I64 and F64 */ \
    X(SQRT, IR_PURE) X(FLOAT_ABS, IR_PURE) \
    X(ROUND, IR_PURE)                      /* an F64; a Rounding */ \
    X(MIN, IR_PURE) X(MAX, IR_PURE)        /* of floats, as Math has them. Integers take a SELECT */ \
    X(FUSED_MULTIPLY_ADD, IR_PURE)         /* a, b, c */ \
    X(BIT_COUNT, IR_PURE) X(LEADING_ZEROS, IR_PURE) X(TRAILING_ZEROS, IR_PURE) /* an I32, of an I32 or an I64 */ \
    X(REVERSE_BYTES, IR_PURE) \
    X(SELECT, IR_PURE)                     /* a, b, then, else; relation. The results are not floats */ \
    X(FLOAT_REM, IR_PURE)                  /* F64 only; calls C, so no register survives */ \
    X(CLASS_OF, IR_PINNED)                 /* object: the I32 MetaAddress of its class */ \
    X(ARRAY_LENGTH, IR_PINNED) \
    X(IS_SUBTYPE, IR_PINNED)               /* class, super; 0, or a constant secondary super's hash + 2^32: 0 or 1 */ \
    X(FIND_INTERFACE, IR_READS)            /* class; the selector: dispatch_find_interface */ \
    X(THREAD, IR_PURE)                     /* the I64 address of the Thread */ \
    X(ADDRESS_OF, IR_PINNED)               /* object: an I64. Only the back end makes it: see x86_addresses.c */ \
    X(LOAD, IR_READS)                      /* base, index; the displacement: see Access */ \
    X(STORE, IR_WRITES | IR_EFFECT)        /* base, index, x */ \
    X(COMPARE_EXCHANGE, IR_CLOBBERS | IR_EFFECT) /* base, index, expected, x: what it found */ \
    X(FETCH_ADD, IR_CLOBBERS | IR_EFFECT)  /* base, index, x */ \
    X(SWAP, IR_CLOBBERS | IR_EFFECT)       /* base, index, x */ \
    X(FENCE, IR_CLOBBERS | IR_EFFECT)      /* ; 1 if it must order stores before loads, else it emits nothing */ \
    X(NEW, IR_MAY_GC)                      /* class, a constant; the size in bytes */ \
    X(NEW_ARRAY, IR_MAY_GC | IR_EFFECT)    /* class, a constant; length, not negative; element_size_log2 */ \
    X(BOX, IR_MAY_GC)                      /* class, x, valueOf's cache, its length; as NEW's. See pass_boxes.c */ \
    X(NEW_EXCEPTION, IR_MAY_GC)            /* two I32 details of the Check that is its `reason` */ \
    X(RUNTIME, IR_CLOBBERS | IR_MAY_GC | IR_EFFECT) /* a site's operands; the SiteKind */ \
    X(LOCK, IR_CLOBBERS | IR_MAY_GC | IR_EFFECT)   /* object, held by the innermost frame of `state` */ \
    X(UNLOCK, IR_CLOBBERS | IR_MAY_GC | IR_EFFECT) /* object */ \
    X(CALL, IR_CLOBBERS | IR_MAY_GC | IR_EFFECT)   /* entry, then one for each argument slot; see below */ \
    X(VECTOR_LOOP, IR_CLOBBERS | IR_EFFECT) /* see vector_loop.h */ \
    X(GUARD, IR_EFFECT)                    /* a, b; traps unless the relation holds */ \
    X(POLL, IR_MAY_GC | IR_EFFECT) \
    X(COUNT, IR_MAY_GC | IR_EFFECT)        /* ; the MetaAddress of an int32_t to count down: see SITE_HOT */ \
    X(KEEP_ALIVE, IR_EFFECT)               /* object */ \
    X(VIRTUAL, 0)                          /* only in states, in no block: see VirtualShape */ \
    X(JUMP, IR_ENDS) \
    X(BRANCH, IR_ENDS)                     /* a, b; to successor 0 if the relation holds, else to 1 */ \
    X(SWITCH, IR_ENDS)                     /* key: see SwitchTable */ \
    X(RETURN, IR_ENDS)                     /* nothing, or the result */ \
    X(THROW, IR_ENDS | IR_MAY_GC)          /* exception, not null */ \
    X(TRAP, IR_ENDS)
/* clang-format on */

/* A CALL's input for the second slot of a long or a double is the VOID constant, and is not stored. If its `value` is
 * not 0 it is an Intrinsic to try first, on the Java stack, with the arguments where the call would leave them. */

/* As SSE4.1 numbers them. */
typedef enum { ROUND_TO_EVEN, ROUND_DOWN, ROUND_UP } Rounding;

/* Where a box has its value. */
enum { BOX_VALUE_OFFSET = sizeof(Object) };

#define AS_IR_OP(name, effects) IR_##name,
typedef enum { IR_OPS(AS_IR_OP) IR_OP_COUNT } IrOp;

typedef struct {
    const char *name;
    uint16_t effects;
} IrOpInfo;

extern const IrOpInfo ir_op_info[IR_OP_COUNT];

/* Places of different kinds never overlap; nor do fields at different displacements, or elements of different types. */
typedef enum {
    PLACE_FIELD,     /* the index is the constant 0 */
    PLACE_ELEMENT,   /* the displacement is ARRAY_BASE_OFFSET, until pass_finish */
    PLACE_IMMUTABLE, /* metadata that never changes */
    PLACE_METADATA,  /* metadata that no STORE changes, but a call or a trap may */
    PLACE_ANY,       /* Unsafe's, which overlaps all */
} PlaceKind;

enum { FIELD_TAGS = 53 };

/* The address is base + (index << scale) + value. A REF base is an object, an I32 one a MetaAddress, an I64 one an
 * address. An I32 index is not negative; an I64 one is anything. Loads extend as the type says, and stores truncate.
 * Storing a reference marks a card: the element's own, if the base is an array. */
typedef struct {
    uint8_t type;      /* BasicType; a boolean is a byte */
    uint8_t field_tag; /* from 1 to FIELD_TAGS, and always the same for one field; or 0 */
    uint8_t place : 4; /* PlaceKind */
    uint8_t scale : 4;
    bool base_may_be_null : 1; /* PLACE_ANY with a REF base, where null stands for address 0 */
    bool spares_fields : 1;    /* PLACE_ANY within an array of primitives, or outside the heap */
    bool is_volatile : 1;      /* never merged, moved or removed, and no later load moves above it */
    bool needs_no_card : 1;
} Access;

typedef struct Node Node;
typedef struct IrBlock IrBlock;

/* How to carry on in the interpreter: the live slots of one frame. For a CALL, and in `caller`, those that are live
 * while the callee runs; for anything else, those that are live before the instruction. Nodes may share a state. */
typedef struct State {
    struct State *caller;
    const Code *code; /* only passes that run before the back end may look into it */
    uint32_t offset;
    uint16_t pc, depth;
    uint16_t value_count, lock_count; /* as in Scope */
    const uint16_t *slots;
    Node **values;
    const uint64_t *live; /* NULL; or the slots that will be read, if the others are for -XX:+ProfileDeadSlots */
    uint32_t mark;        /* for the pass at hand: see graph_new_mark */
    struct State *image;  /* state_map's own */
} State;

/* Key `keys[n]` goes to successor `successors[n]`, and any other to successor 0. Keys ascend. */
typedef struct {
    uint32_t count;
    const int32_t *keys;
    const uint32_t *successors;
} SwitchTable;

/* A VIRTUAL node's inputs are the values of these fields. Within one state and its callers, one object is one node. */
typedef struct {
    MetaAddress cls;
    int32_t length;
    const uint32_t *offsets;
    const uint8_t *types; /* BasicType */
} VirtualShape;

struct Node {
    uint8_t op;       /* IrOp */
    uint8_t type;     /* IrType */
    uint8_t relation; /* Relation */
    /* A GUARD's or a TRAP's TrapReason; a NEW_EXCEPTION's Check; an allocation's NEW_IS_PART or NEW_IS_PRETENURED;
     * a call's CALL_TAKES_EXCEPTIONS; or whether an OBJECT is an array from a @Stable field. */
    uint8_t reason;
    Access access;
    uint32_t id;
    uint32_t input_count;
    Node **inputs;
    union {
        int64_t value;
        const SwitchTable *table;
        const VirtualShape *shape;
        const struct VectorProgram *program;
    };
    /* Of a GUARD, a TRAP and whatever may collect. A JUMP that enters a loop from outside has the state at the loop's
     * head, for checks that are moved there, unless such a check has trapped; the back end ignores it. */
    State *state;
    const struct Origin *origin; /* see origins.h */
    IrBlock *block;
    Node *previous, *next;
    Node *replacement; /* set when the node gives way to another: see node_resolve */

    uint32_t mark; /* as a state's */

    /* What holds of an integer or a reference wherever it is defined. */
    bool is_not_negative;
    bool is_not_null, is_exact;
    Class *cls; /* unless null, it is an instance of this; NULL if nothing is known */
};

typedef struct IrLoop IrLoop;

/* No block is a successor twice over, so an edge is named by its two ends. No edge is critical: each successor of a
 * BRANCH or a SWITCH has no other predecessor. */
struct IrBlock {
    uint32_t id;
    uint32_t predecessor_count, successor_count;
    IrBlock **predecessors, **successors;
    Node *first, *last;
    float frequency; /* expected runs for each of the entry block */

    /* From graph_analyze. */
    uint32_t order; /* its index in Graph.blocks */
    IrBlock *dominator;
    IrLoop *loop;                  /* the innermost, or NULL */
    uint32_t tree_start, tree_end; /* what it dominates, itself first, in a preorder of the dominator tree */
};

struct IrLoop {
    IrBlock *header;
    IrLoop *parent;
    uint32_t depth;     /* from 1 */
    uint32_t end_order; /* its blocks are Graph.blocks[header->order] up to this one, not included */
};

typedef struct Graph {
    Arena *arena;
    Arena scratch; /* for a pass's own tables; graph_optimize empties it after each */
    Budget budget;
    IrBlock *entry;
    uint32_t node_count, block_ids;
    uint32_t parameter_slots; /* the slots that the caller wrote */
    uint32_t max_depth;       /* of any state; the frame has more slots than this */
    bool checks_stack;        /* false for on-stack replacement */
    uint32_t object_count;
    Handle *objects;             /* distinct; only the builder and the installer may look through them */
    const struct Origin *origin; /* of the nodes being made */

    /* From graph_analyze. */
    IrBlock **blocks; /* the reachable ones, in reverse postorder with each loop's blocks together */
    uint32_t block_count;
    bool is_irreducible; /* some cycle has two ways in, and is no IrLoop */

    /* graph.c's own. */
    Node **constants;
    uint32_t constant_count, constant_capacity, last_mark;
} Graph;

Graph *graph_new(Arena *arena, Budget budget);
IrBlock *graph_new_block(Graph *graph, float frequency);
void graph_add_edge(Graph *graph, IrBlock *from, IrBlock *to);

/* Also takes the edge's input out of each phi of `to`. */
void graph_remove_edge(IrBlock *from, IrBlock *to);

/* A number that no state's or node's `mark` has yet. */
uint32_t graph_new_mark(Graph *graph);

/* Drops unreachable blocks, and finds the order, the dominators and the loops. */
void graph_analyze(Graph *graph);

/* In no block yet. Copies `inputs`. */
Node *node_new(Graph *graph, IrOp op, IrType type, uint32_t input_count, Node *const *inputs);
Node *node_constant(Graph *graph, IrType type, int64_t bits);
void node_add_input(Graph *graph, Node *phi, Node *input);
void node_append(IrBlock *block, Node *node);
void node_insert_before(Node *place, Node *node);
void node_unlink(Node *node);

#define INPUTS(...) COUNT_OF(((Node *[]){__VA_ARGS__})), ((Node *[]){__VA_ARGS__})

/* There are no lists of uses: a pass sets `replacement`, reads inputs through this, and leaves no replaced node in any
 * input or state when it ends. */
static inline Node *node_resolve(Node *node)
{
    while (node->replacement)
        node = node->replacement;
    return node;
}

static inline bool block_dominates(const IrBlock *a, const IrBlock *b)
{
    return a->tree_start <= b->tree_start && b->tree_start < a->tree_end;
}

static inline bool loop_contains(const IrLoop *loop, const IrBlock *block)
{
    return loop->header->order <= block->order && block->order < loop->end_order;
}

/* The index of `from` among the predecessors of `to`. */
uint32_t block_predecessor_index(const IrBlock *to, const IrBlock *from);

static inline bool node_has(const Node *node, uint16_t effects)
{
    return ir_op_info[node->op].effects & effects;
}

static inline bool node_is_constant(const Node *node)
{
    return node->op == IR_CONSTANT;
}

IrType ir_type_of(BasicType type);

static inline bool ir_type_is_float(IrType type)
{
    return type == IR_F32 || type == IR_F64;
}

/* Local rewrites of a PURE or PINNED node that is in no block, or is about to be replaced: returns a constant, an
 * existing node, or `node` itself, whose op, inputs and value it may have changed. It makes no other nodes. */
Node *ir_fold(Graph *graph, Node *node);

/* Whether the relation is known to hold (1), known not to (0), or unknown (-1), from the two nodes alone. */
int ir_decide(Relation relation, const Node *a, const Node *b);

/* One line for each block and each node. Needs graph_analyze. */
void graph_print(Text *text, const Graph *graph);
#endif
