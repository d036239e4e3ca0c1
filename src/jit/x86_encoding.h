/* x86_encoding.h: the registers, operands and opcodes of x86-64, and the bytes of one instruction. */
#ifndef TENURE_JIT_X86_ENCODING_H
#define TENURE_JIT_X86_ENCODING_H
#include "base/defs.h"

typedef uint8_t Register;
enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15, XMM0, XMM1, XMM15 = 31 };
enum { NO_REGISTER = 32, HEAP_BASE = R12, CURRENT_THREAD = R15, SCRATCH_XMM = XMM15, MAX_INSTRUCTION_BYTES = 16 };

/* A condition's negation differs in the lowest bit. */
typedef enum {
    IF_OVERFLOW,
    IF_BELOW = 2,
    IF_NOT_BELOW,
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_NOT_ABOVE,
    IF_ABOVE,
    IF_NEGATIVE,
    IF_NOT_NEGATIVE,
    IF_UNORDERED,
    IF_LESS = 12,
    IF_NOT_LESS,
    IF_NOT_GREATER,
    IF_GREATER,
} X86Condition;

typedef enum { ALU_ADD, ALU_OR, ALU_AND = 4, ALU_SUB, ALU_XOR, ALU_CMP } Arithmetic;
typedef enum { SHIFT_ROL, SHIFT_SHL = 4, SHIFT_SHR, SHIFT_SAR = 7 } Shift;

/* The digits that extend X86_UNARY, X86_INDIRECT, X86_BIT_IMMEDIATE and X86_PREFETCH. */
enum { DIGIT_TEST, DIGIT_NOT = 2, DIGIT_NEG, DIGIT_IMUL = 5, DIGIT_IDIV = 7 };
enum { DIGIT_CALL = 2, DIGIT_JUMP = 4 };
enum { DIGIT_TO_SECOND_LEVEL = 2 };

/* The last byte of the opcode, and flags. Clearing the lowest bit of many gives their form for bytes. */
typedef uint32_t Opcode;
enum {
    MAP_0F = 1 << 8,
    MAP_0F38 = 2 << 8,
    MAP_0F3A = 3 << 8, /* only with VEX */
    PREFIX_66 = 1 << 10,
    PREFIX_F3 = 2 << 10,
    PREFIX_F2 = 3 << 10,
    WIDE = 1 << 12,
    BYTE_REGISTER = 1 << 13,
    BYTE_OPERAND = 1 << 14,
    LOCKED = 1 << 15,
    VEX = 1 << 16,
    VEX_REGISTER_SHIFT = 17, /* where a VEX instruction's third register goes */
    VEX_256 = 1 << 21,
    EVEX_512 = 1 << 22,    /* with VEX: AVX-512's form of it */
    EVEX_MASKED = 1 << 23, /* by k1 */
    EVEX_ZEROING = 1 << 24,

    X86_XOR_BYTE = 0x32 | BYTE_REGISTER | BYTE_OPERAND,
    X86_MOVSXD = 0x63 | WIDE,
    X86_IMUL_IMMEDIATE = 0x69,
    X86_ALU_BYTE_IMMEDIATE = 0x80 | BYTE_OPERAND,
    X86_TEST = 0x85,
    X86_XCHG = 0x87,
    X86_STORE = 0x89,
    X86_LOAD = 0x8B,
    X86_LEA = 0x8D,
    X86_CDQ = 0x99,
    X86_RET = 0xC3,
    X86_STORE_BYTE_IMMEDIATE = 0xC6 | BYTE_OPERAND,
    X86_STORE_IMMEDIATE = 0xC7,
    X86_SHIFT_BY_CL = 0xD3,
    X86_CALL = 0xE8,
    X86_UNARY_BYTE = 0xF6 | BYTE_OPERAND,
    X86_UNARY = 0xF7,
    X86_INDIRECT = 0xFF,
    X86_PREFETCH = MAP_0F | 0x18,
    X86_CMOV = MAP_0F | 0x40,
    X86_SET = MAP_0F | 0x90 | BYTE_OPERAND,
    X86_IMUL = MAP_0F | 0xAF,
    X86_CMPXCHG = MAP_0F | 0xB1 | LOCKED,
    X86_MOVZX_BYTE = MAP_0F | 0xB6 | BYTE_OPERAND,
    X86_MOVZX_WORD = MAP_0F | 0xB7,
    X86_POPCNT = PREFIX_F3 | MAP_0F | 0xB8,
    X86_BSF = MAP_0F | 0xBC,
    X86_BSR = MAP_0F | 0xBD,
    X86_TZCNT = PREFIX_F3 | X86_BSF,
    X86_LZCNT = PREFIX_F3 | X86_BSR,
    X86_MOVSX_BYTE = MAP_0F | 0xBE | BYTE_OPERAND,
    X86_MOVSX_WORD = MAP_0F | 0xBF,
    X86_XADD = MAP_0F | 0xC1 | LOCKED,
    X86_BSWAP = MAP_0F | 0xC8,
    X86_RORX = VEX | PREFIX_F2 | MAP_0F3A | 0xF0,
    X86_SHLX = VEX | PREFIX_66 | MAP_0F38 | 0xF7,
    X86_SARX = VEX | PREFIX_F3 | MAP_0F38 | 0xF7,
    X86_SHRX = VEX | PREFIX_F2 | MAP_0F38 | 0xF7,

    X86_VROUNDSD = VEX | PREFIX_66 | MAP_0F3A | 0x0B,
    X86_VFMADD231SS = VEX | PREFIX_66 | MAP_0F38 | 0xB9,
    X86_MOVAPS = MAP_0F | 0x28,
    X86_UCOMISS = MAP_0F | 0x2E,
    X86_ANDPS = MAP_0F | 0x54,
    X86_ORPS = MAP_0F | 0x56,
    X86_XORPS = MAP_0F | 0x57,
    X86_MOVD_TO_XMM = PREFIX_66 | MAP_0F | 0x6E,
    X86_MOVD_FROM_XMM = PREFIX_66 | MAP_0F | 0x7E,

    /* With PREFIX_F3 for a float and PREFIX_F2 for a double. */
    SSE_LOAD = MAP_0F | 0x10,
    SSE_STORE = MAP_0F | 0x11,
    SSE_FROM_INTEGER = MAP_0F | 0x2A,
    SSE_TRUNCATE = MAP_0F | 0x2C,
    SSE_SQRT = MAP_0F | 0x51,
    SSE_ADD = MAP_0F | 0x58,
    SSE_MUL = MAP_0F | 0x59,
    SSE_TO_OTHER_PRECISION = MAP_0F | 0x5A,
    SSE_SUB = MAP_0F | 0x5C,
    SSE_MIN = MAP_0F | 0x5D,
    SSE_DIV = MAP_0F | 0x5E,
    SSE_MAX = MAP_0F | 0x5F,
    SSE_COMPARE = MAP_0F | 0xC2,
};

/* A place in the finished block, and the last place that refers to it. */
typedef struct {
    uint32_t position, referrer;
} Label;

/* Which of a home's optional instructions are present. */
typedef enum { POLICY_NONE, POLICY_EARLY, POLICY_LATE } HomePolicy;

/* A place in the frame, whose distance from rsp is not known until all code has been written. */
typedef struct {
    int32_t displacement;
    uint8_t policy; /* HomePolicy */
} Home;

typedef enum { OPERAND_REGISTER, OPERAND_IMMEDIATE, OPERAND_MEMORY, OPERAND_HOME, OPERAND_LABEL } OperandKind;

typedef struct {
    uint8_t kind;
    Register base, index; /* a register operand is its `base` */
    uint8_t scale;
    int32_t value; /* a displacement, or the immediate */
    union {
        const Home *home;
        Label *label;
    };
} Operand;

static inline Operand in_register(Register reg)
{
    return (Operand){.kind = OPERAND_REGISTER, .base = reg, .index = NO_REGISTER};
}

static inline Operand immediate(int32_t value)
{
    return (Operand){.kind = OPERAND_IMMEDIATE, .value = value};
}

/* Either register may be NO_REGISTER. */
static inline Operand at_index(Register base, Register index, uint32_t scale, int32_t displacement)
{
    return (Operand){.kind = OPERAND_MEMORY, .base = base, .index = index, .scale = scale, .value = displacement};
}

static inline Operand at_base(Register base, int32_t displacement)
{
    return at_index(base, NO_REGISTER, 0, displacement);
}

static inline Operand at_home(const Home *home, int32_t displacement)
{
    return (Operand){.kind = OPERAND_HOME, .base = RSP, .index = NO_REGISTER, .value = displacement, .home = home};
}

static inline Operand at_label(Label *label, int32_t displacement)
{
    return (Operand){
        .kind = OPERAND_LABEL, .base = NO_REGISTER, .index = NO_REGISTER, .value = displacement, .label = label};
}

static inline bool operand_is(Operand operand, Register reg)
{
    return operand.kind == OPERAND_REGISTER && operand.base == reg;
}

static inline bool operand_is_memory(Operand operand)
{
    return operand.kind >= OPERAND_MEMORY;
}

static inline bool fits_int8(int64_t value)
{
    return value == (int8_t)value;
}

static inline bool fits_int32(int64_t value)
{
    return value == (int32_t)value;
}

static inline Opcode sse_precision(Opcode width)
{
    return width ? PREFIX_F2 : PREFIX_F3;
}

static inline Opcode store_opcode(Opcode width, Register reg)
{
    return reg >= XMM0 ? SSE_STORE | sse_precision(width) : X86_STORE | width;
}

/* Each writes an instruction, but for any immediate, and returns its end. A home gets one byte of displacement and a
 * label four, all zeros. */
uint8_t *x86_encode(uint8_t *at, Opcode opcode, uint8_t reg, Operand operand);
uint8_t *x86_encode_short(uint8_t *at, Opcode opcode, Register reg);
uint8_t *x86_encode_padding(uint8_t *at, uint32_t bytes);

/* The optional instructions that the processor has. */
typedef struct {
    bool has_popcnt, has_lzcnt, has_bmi1, has_bmi2, has_avx2, has_fma;
    bool has_avx512; /* as of Ice Lake and Zen 4, which it does not slow down */
} X86Features;

/* Found as the library loads. Tests clear it, to reach the code for older processors. */
extern X86Features x86_features;
#endif
