/* ops.h: the register form's instructions. An instruction is a run of 16-bit units in one of three layouts:
 *
 *   plain:   op  [destination]  sources...  immediates...  [target]
 *   list:    op  count  word  sources...  destination  frame_slots
 *   switch:  op  source  count  lowest  default  targets...  [keys...]
 *
 * Words, counts of cases, keys and targets take two units. A target is the MetaAddress of an instruction. A slot is
 * written as its distance from the frame pointer, so slot n is -1 - n. A return finds the destination and the caller's
 * frame in the two units before its return address.
 *
 * A LINK_ op resolves its site, stores the immediates, and then replaces itself by an op of the same layout. That one
 * store is all that another thread can see change. */
#ifndef TENURE_INTERP_OPS_H
#define TENURE_INTERP_OPS_H
#include "base/arena.h"
#include "interp/fusions.h"

typedef uint16_t Unit;
typedef uint32_t UnalignedWord __attribute__((aligned(1), may_alias));
typedef uint64_t UnalignedLong __attribute__((aligned(2), may_alias));

enum {
    FX_SITE = 1 << 0,   /* may throw or collect, so it has a Site */
    FX_TARGET = 1 << 1, /* branches; one that goes backwards polls, and has a Site too */
    FX_ENDS = 1 << 2,   /* never falls through */
    FX_LIST = 1 << 3,
    FX_SWITCH = 1 << 4,
    FX_PUSHES = 1 << 5, /* may push a frame */
    FX_CALL = FX_SITE | FX_LIST | FX_PUSHES,
};

/* clang-format off */
#define INTEGER_OPS(X, T) \
    X(ADD_##T, 1, 2, 0, 0)        X(ADD_##T##_IMM, 1, 1, 2, 0) \
    X(MUL_##T, 1, 2, 0, 0)        X(MUL_##T##_IMM, 1, 1, 2, 0) \
    X(DIV_##T, 1, 2, 0, FX_SITE)  X(DIV_##T##_IMM, 1, 1, 2, 0) /* the divisor is above 0 */ \
    X(REM_##T, 1, 2, 0, FX_SITE)  X(REM_##T##_IMM, 1, 1, 2, 0) \
    X(AND_##T, 1, 2, 0, 0)        X(AND_##T##_IMM, 1, 1, 2, 0) \
    X(OR_##T, 1, 2, 0, 0)         X(OR_##T##_IMM, 1, 1, 2, 0) \
    X(XOR_##T, 1, 2, 0, 0)        X(XOR_##T##_IMM, 1, 1, 2, 0) \
    X(SHL_##T, 1, 2, 0, 0)        X(SHL_##T##_IMM, 1, 1, 2, 0) \
    X(SHR_##T, 1, 2, 0, 0)        X(SHR_##T##_IMM, 1, 1, 2, 0) \
    X(USHR_##T, 1, 2, 0, 0)       X(USHR_##T##_IMM, 1, 1, 2, 0) \
    X(SUB_##T, 1, 2, 0, 0)        X(NEG_##T, 1, 1, 0, 0)

#define FLOATING_OPS(X, T) \
    X(ADD_##T, 1, 2, 0, 0) X(SUB_##T, 1, 2, 0, 0) X(MUL_##T, 1, 2, 0, 0) X(DIV_##T, 1, 2, 0, 0) \
    X(REM_##T, 1, 2, 0, 0) X(NEG_##T, 1, 1, 0, 0) X(CMPL_##T, 1, 2, 0, 0) X(CMPG_##T, 1, 2, 0, 0)

/* In the order of Condition. References compare as I32. */
#define INTEGER_BRANCHES(X, T, sources, immediates) \
    X(IF_EQ_##T, 0, sources, immediates, FX_TARGET) X(IF_NE_##T, 0, sources, immediates, FX_TARGET) \
    X(IF_LT_##T, 0, sources, immediates, FX_TARGET) X(IF_GE_##T, 0, sources, immediates, FX_TARGET) \
    X(IF_GT_##T, 0, sources, immediates, FX_TARGET) X(IF_LE_##T, 0, sources, immediates, FX_TARGET)

/* Each is followed by its negation, which is taken for NaN. */
#define FLOATING_BRANCHES(X, T) \
    X(IF_EQ_##T, 0, 2, 0, FX_TARGET) X(IF_NE_##T, 0, 2, 0, FX_TARGET) \
    X(IF_LT_##T, 0, 2, 0, FX_TARGET) X(IF_NOT_LT_##T, 0, 2, 0, FX_TARGET) \
    X(IF_LE_##T, 0, 2, 0, FX_TARGET) X(IF_NOT_LE_##T, 0, 2, 0, FX_TARGET)

/* In the order of the bytecodes. */
#define CONVERSION_OPS(X) \
    X(I2L, 1, 1, 0, 0) X(I2F, 1, 1, 0, 0) X(I2D, 1, 1, 0, 0) X(L2I, 1, 1, 0, 0) X(L2F, 1, 1, 0, 0) \
    X(L2D, 1, 1, 0, 0) X(F2I, 1, 1, 0, 0) X(F2L, 1, 1, 0, 0) X(F2D, 1, 1, 0, 0) X(D2I, 1, 1, 0, 0) \
    X(D2L, 1, 1, 0, 0) X(D2F, 1, 1, 0, 0) X(I2B, 1, 1, 0, 0) X(I2C, 1, 1, 0, 0) X(I2S, 1, 1, 0, 0)

#define ELEMENT_OPS(X, name, results, sources) \
    X(name##_I32, results, sources, 0, FX_SITE) X(name##_I64, results, sources, 0, FX_SITE) \
    X(name##_F32, results, sources, 0, FX_SITE) X(name##_F64, results, sources, 0, FX_SITE) \
    X(name##_REF, results, sources, 0, FX_SITE) X(name##_I8, results, sources, 0, FX_SITE) \
    X(name##_U16, results, sources, 0, FX_SITE) X(name##_I16, results, sources, 0, FX_SITE)

#define GET_OPS(X, name, sources, immediates) \
    X(LINK_##name, 1, sources, immediates, FX_SITE) X(name##_I8, 1, sources, immediates, FX_SITE) \
    X(name##_U16, 1, sources, immediates, FX_SITE)  X(name##_I16, 1, sources, immediates, FX_SITE) \
    X(name##_32, 1, sources, immediates, FX_SITE)   X(name##_64, 1, sources, immediates, FX_SITE)

#define PUT_OPS(X, name, sources, immediates) \
    X(name##_BOOLEAN, 0, sources, immediates, FX_SITE) X(name##_8, 0, sources, immediates, FX_SITE) \
    X(name##_16, 0, sources, immediates, FX_SITE)      X(name##_32, 0, sources, immediates, FX_SITE) \
    X(name##_64, 0, sources, immediates, FX_SITE)      X(name##_REF, 0, sources, immediates, FX_SITE)

/* By the number of argument slots; _N takes any. */
#define CALL_OPS(X, name) \
    X(name##_1, 1, 0, 0, FX_CALL) X(name##_2, 1, 0, 0, FX_CALL) X(name##_3, 1, 0, 0, FX_CALL) \
    X(name##_4, 1, 0, 0, FX_CALL) X(name##_N, 1, 0, 0, FX_CALL)

/*  name, results, sources, immediate units, effects */
#define OPS(X) \
    X(MOVE, 1, 1, 0, 0) \
    X(CONST_32, 1, 0, 3, 0)              /* the bits, then the BasicType */ \
    X(CONST_64, 1, 0, 5, 0) \
    INTEGER_OPS(X, I32) INTEGER_OPS(X, I64) FLOATING_OPS(X, F32) FLOATING_OPS(X, F64) CONVERSION_OPS(X) \
    X(CMP_I64, 1, 2, 0, 0) \
    INTEGER_BRANCHES(X, I32, 2, 0) INTEGER_BRANCHES(X, I32_IMM, 1, 2) \
    INTEGER_BRANCHES(X, I64, 2, 0) INTEGER_BRANCHES(X, I64_IMM, 1, 2) \
    FLOATING_BRANCHES(X, F32) FLOATING_BRANCHES(X, F64) \
    X(GOTO, 0, 0, 0, FX_TARGET | FX_ENDS) \
    X(TABLE_SWITCH, 0, 1, 0, FX_SWITCH | FX_ENDS) \
    X(LOOKUP_SWITCH, 0, 1, 0, FX_SWITCH | FX_ENDS) \
    X(POLL, 0, 0, 0, FX_SITE) \
    X(RETURN, 0, 1, 0, FX_ENDS) \
    X(RETURN_BOOLEAN, 0, 1, 0, FX_ENDS) \
    X(RETURN_CONST, 0, 0, 2, FX_ENDS) \
    X(RETURN_VOID, 0, 0, 0, FX_ENDS) \
    X(THROW, 0, 1, 0, FX_SITE | FX_ENDS) \
    X(ARRAY_LENGTH, 1, 1, 0, FX_SITE) \
    ELEMENT_OPS(X, LOAD, 1, 2)           /* array, index */ \
    ELEMENT_OPS(X, STORE, 0, 3)          /* array, index, value */ \
    GET_OPS(X, GET_FIELD, 1, 2)          /* object; offset */ \
    GET_OPS(X, GET_STATIC, 0, 4)         /* offset, the mirror's root */ \
    X(LINK_PUT_FIELD, 0, 2, 2, FX_SITE)  /* value, object; offset */ \
    PUT_OPS(X, PUT_FIELD, 2, 2) PUT_OPS(X, PUT_FIELD_VOLATILE, 2, 2) \
    X(LINK_PUT_STATIC, 0, 1, 4, FX_SITE) \
    PUT_OPS(X, PUT_STATIC, 1, 4) PUT_OPS(X, PUT_STATIC_VOLATILE, 1, 4) \
    X(LINK_CONSTANT, 1, 0, 2, FX_SITE) \
    X(LOAD_ROOT, 1, 0, 2, FX_SITE) \
    X(LINK_NEW, 1, 0, 4, FX_SITE) \
    X(NEW, 1, 0, 4, FX_SITE)             /* class, size */ \
    X(LINK_NEW_ARRAY, 1, 1, 2, FX_SITE) \
    X(NEW_ARRAY, 1, 1, 2, FX_SITE)       /* length; the array's class */ \
    X(NEW_MULTI_ARRAY, 1, 0, 0, FX_SITE | FX_LIST) \
    X(LINK_CHECK_CAST, 0, 1, 2, FX_SITE) \
    X(CHECK_CAST, 0, 1, 2, FX_SITE) \
    X(LINK_INSTANCE_OF, 1, 1, 2, FX_SITE) \
    X(INSTANCE_OF, 1, 1, 2, FX_SITE) \
    X(INIT_OBJECT, 0, 1, 0, FX_SITE)     /* Object.<init>: registers a finalizer */ \
    X(MONITOR_ENTER, 0, 1, 0, FX_SITE) \
    X(MONITOR_EXIT, 0, 1, 0, FX_SITE) \
    X(UNLOCK_METHOD, 0, 0, 0, FX_SITE) \
    X(CHECK_UNLOCKED, 0, 0, 0, FX_SITE)  /* before a return: the frame holds no monitor */ \
    X(CHECK_STACK, 0, 0, 0, FX_SITE)     /* opens a method whose frame is too large for the slack */ \
    X(LINK_CALL, 1, 0, 0, FX_CALL) \
    CALL_OPS(X, CALL_STATIC)             /* the word is the callee's entry */ \
    CALL_OPS(X, CALL_DIRECT)             /* the same, with a receiver */ \
    CALL_OPS(X, CALL_VIRTUAL)            /* the vtable index */ \
    CALL_OPS(X, CALL_INTERFACE)          /* the selector */ \
    CALL_OPS(X, CALL_STATIC_INTRINSIC)   /* the callee's entry */ \
    CALL_OPS(X, CALL_DIRECT_INTRINSIC) \
    X(CALL_STATIC_0, 1, 0, 0, FX_CALL) \
    X(CALL_LINKED, 1, 0, 0, FX_CALL)     /* the CallLink */ \
    X(CALL_HANDLE, 1, 0, 0, FX_CALL)     /* the same, on a method or var handle */ \
    X(TRY_INTRINSIC, 0, 0, 0, 0)         /* opens a method that has one */ \
    X(RUN_BUILTIN, 1, 0, 0, FX_SITE | FX_LIST) \
    X(RUN_JNI, 1, 0, 0, FX_SITE | FX_LIST) \
    X(INVOKE_BASIC, 1, 0, 0, FX_SITE | FX_LIST | FX_ENDS) /* these hand their frame to the target */ \
    X(LINK_TO_DIRECT, 1, 0, 0, FX_SITE | FX_LIST | FX_ENDS) \
    X(LINK_TO_SELECTED, 1, 0, 0, FX_SITE | FX_LIST | FX_ENDS) \
    X(COUNT_ENTRY, 0, 0, 2, FX_SITE)     /* see profile.h */ \
    X(ENTER_COMPILED, 0, 0, 2, FX_SITE) \
    X(COUNT_LOOP, 0, 0, 4, FX_SITE) \
    X(COUNT_BLOCK, 0, 0, 4, 0) \
    X(PROFILE_RECEIVER, 0, 1, 11, 0) \
    X(YIELD_POINT, 0, 0, 9, FX_SITE)     /* see yield_points.h */ \
    X(EXIT_TO_COMPILED, 0, 0, 0, FX_ENDS) \
    X(EXIT, 0, 0, 0, FX_ENDS)            /* returns to C */
/* clang-format on */

#define AS_OP(name, results, sources, immediates, effects) OP_##name,
#define AS_FUSED_OP(first, second) OP_##first##__##second,
typedef enum { OPS(AS_OP) FUSIONS(AS_FUSED_OP) OP_COUNT } Op;

/* A condition's negation differs in the lowest bit. */
typedef enum { WHEN_EQ, WHEN_NE, WHEN_LT, WHEN_GE, WHEN_GT, WHEN_LE } Condition;

enum {
    MAX_COUNTED_ARGUMENTS = 4,
    LIST_WORD = 2,
    LIST_SOURCES = 4,
    SWITCH_COUNT = 2,
    SWITCH_LOWEST = 4,
    SWITCH_TARGETS = 6
};

typedef struct {
    const char *name;
    uint8_t results, sources, immediates, effects;
} OpInfo;

/* For ops that are not fused. */
extern const OpInfo op_info[];

/* The first op of a fused one; any other op itself. */
Op op_unfused(Op op);

static inline uint32_t unit_word(const Unit *units)
{
    return *(const UnalignedWord *)units;
}

static inline void unit_set_word(Unit *units, uint32_t word)
{
    *(UnalignedWord *)units = word;
}

static inline Unit unit_of_slot(uint32_t slot)
{
    return (Unit)~slot;
}

static inline uint32_t slot_of_unit(Unit unit)
{
    return (Unit)~unit;
}

typedef struct {
    Op op;           /* unfused */
    uint32_t length; /* in units */
    uint32_t source_count, target_count;
    const Unit *destination; /* NULL if none */
    const Unit *sources, *immediates;
    const Unit *targets; /* words; a switch's default is first */
} Decoded;

Decoded op_decode(const Unit *ip);
#endif
