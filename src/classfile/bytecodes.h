/* bytecodes.h: one row for each instruction of JVMS 6, in opcode order. */
#ifndef TENURE_CLASSFILE_BYTECODES_H
#define TENURE_CLASSFILE_BYTECODES_H
#include "classfile/class_file.h"

/* Name; length, 0 if it varies; the types popped, deepest first, and pushed, NULL if they depend on an operand or on
 * the stack. A is any reference. */
#define BYTECODES(X)                        \
    X(NOP, 1, "", "")                       \
    X(ACONST_NULL, 1, "", "A")              \
    X(ICONST_M1, 1, "", "I")                \
    X(ICONST_0, 1, "", "I")                 \
    X(ICONST_1, 1, "", "I")                 \
    X(ICONST_2, 1, "", "I")                 \
    X(ICONST_3, 1, "", "I")                 \
    X(ICONST_4, 1, "", "I")                 \
    X(ICONST_5, 1, "", "I")                 \
    X(LCONST_0, 1, "", "J")                 \
    X(LCONST_1, 1, "", "J")                 \
    X(FCONST_0, 1, "", "F")                 \
    X(FCONST_1, 1, "", "F")                 \
    X(FCONST_2, 1, "", "F")                 \
    X(DCONST_0, 1, "", "D")                 \
    X(DCONST_1, 1, "", "D")                 \
    X(BIPUSH, 2, "", "I")                   \
    X(SIPUSH, 3, "", "I")                   \
    X(LDC, 2, nullptr, nullptr)             \
    X(LDC_W, 3, nullptr, nullptr)           \
    X(LDC2_W, 3, nullptr, nullptr)          \
    X(ILOAD, 2, "", "I")                    \
    X(LLOAD, 2, "", "J")                    \
    X(FLOAD, 2, "", "F")                    \
    X(DLOAD, 2, "", "D")                    \
    X(ALOAD, 2, "", "A")                    \
    X(ILOAD_0, 1, "", "I")                  \
    X(ILOAD_1, 1, "", "I")                  \
    X(ILOAD_2, 1, "", "I")                  \
    X(ILOAD_3, 1, "", "I")                  \
    X(LLOAD_0, 1, "", "J")                  \
    X(LLOAD_1, 1, "", "J")                  \
    X(LLOAD_2, 1, "", "J")                  \
    X(LLOAD_3, 1, "", "J")                  \
    X(FLOAD_0, 1, "", "F")                  \
    X(FLOAD_1, 1, "", "F")                  \
    X(FLOAD_2, 1, "", "F")                  \
    X(FLOAD_3, 1, "", "F")                  \
    X(DLOAD_0, 1, "", "D")                  \
    X(DLOAD_1, 1, "", "D")                  \
    X(DLOAD_2, 1, "", "D")                  \
    X(DLOAD_3, 1, "", "D")                  \
    X(ALOAD_0, 1, "", "A")                  \
    X(ALOAD_1, 1, "", "A")                  \
    X(ALOAD_2, 1, "", "A")                  \
    X(ALOAD_3, 1, "", "A")                  \
    X(IALOAD, 1, "AI", "I")                 \
    X(LALOAD, 1, "AI", "J")                 \
    X(FALOAD, 1, "AI", "F")                 \
    X(DALOAD, 1, "AI", "D")                 \
    X(AALOAD, 1, "AI", "A")                 \
    X(BALOAD, 1, "AI", "I")                 \
    X(CALOAD, 1, "AI", "I")                 \
    X(SALOAD, 1, "AI", "I")                 \
    X(ISTORE, 2, "I", "")                   \
    X(LSTORE, 2, "J", "")                   \
    X(FSTORE, 2, "F", "")                   \
    X(DSTORE, 2, "D", "")                   \
    X(ASTORE, 2, "A", "")                   \
    X(ISTORE_0, 1, "I", "")                 \
    X(ISTORE_1, 1, "I", "")                 \
    X(ISTORE_2, 1, "I", "")                 \
    X(ISTORE_3, 1, "I", "")                 \
    X(LSTORE_0, 1, "J", "")                 \
    X(LSTORE_1, 1, "J", "")                 \
    X(LSTORE_2, 1, "J", "")                 \
    X(LSTORE_3, 1, "J", "")                 \
    X(FSTORE_0, 1, "F", "")                 \
    X(FSTORE_1, 1, "F", "")                 \
    X(FSTORE_2, 1, "F", "")                 \
    X(FSTORE_3, 1, "F", "")                 \
    X(DSTORE_0, 1, "D", "")                 \
    X(DSTORE_1, 1, "D", "")                 \
    X(DSTORE_2, 1, "D", "")                 \
    X(DSTORE_3, 1, "D", "")                 \
    X(ASTORE_0, 1, "A", "")                 \
    X(ASTORE_1, 1, "A", "")                 \
    X(ASTORE_2, 1, "A", "")                 \
    X(ASTORE_3, 1, "A", "")                 \
    X(IASTORE, 1, "AII", "")                \
    X(LASTORE, 1, "AIJ", "")                \
    X(FASTORE, 1, "AIF", "")                \
    X(DASTORE, 1, "AID", "")                \
    X(AASTORE, 1, "AIA", "")                \
    X(BASTORE, 1, "AII", "")                \
    X(CASTORE, 1, "AII", "")                \
    X(SASTORE, 1, "AII", "")                \
    X(POP, 1, nullptr, nullptr)             \
    X(POP2, 1, nullptr, nullptr)            \
    X(DUP, 1, nullptr, nullptr)             \
    X(DUP_X1, 1, nullptr, nullptr)          \
    X(DUP_X2, 1, nullptr, nullptr)          \
    X(DUP2, 1, nullptr, nullptr)            \
    X(DUP2_X1, 1, nullptr, nullptr)         \
    X(DUP2_X2, 1, nullptr, nullptr)         \
    X(SWAP, 1, nullptr, nullptr)            \
    X(IADD, 1, "II", "I")                   \
    X(LADD, 1, "JJ", "J")                   \
    X(FADD, 1, "FF", "F")                   \
    X(DADD, 1, "DD", "D")                   \
    X(ISUB, 1, "II", "I")                   \
    X(LSUB, 1, "JJ", "J")                   \
    X(FSUB, 1, "FF", "F")                   \
    X(DSUB, 1, "DD", "D")                   \
    X(IMUL, 1, "II", "I")                   \
    X(LMUL, 1, "JJ", "J")                   \
    X(FMUL, 1, "FF", "F")                   \
    X(DMUL, 1, "DD", "D")                   \
    X(IDIV, 1, "II", "I")                   \
    X(LDIV, 1, "JJ", "J")                   \
    X(FDIV, 1, "FF", "F")                   \
    X(DDIV, 1, "DD", "D")                   \
    X(IREM, 1, "II", "I")                   \
    X(LREM, 1, "JJ", "J")                   \
    X(FREM, 1, "FF", "F")                   \
    X(DREM, 1, "DD", "D")                   \
    X(INEG, 1, "I", "I")                    \
    X(LNEG, 1, "J", "J")                    \
    X(FNEG, 1, "F", "F")                    \
    X(DNEG, 1, "D", "D")                    \
    X(ISHL, 1, "II", "I")                   \
    X(LSHL, 1, "JI", "J")                   \
    X(ISHR, 1, "II", "I")                   \
    X(LSHR, 1, "JI", "J")                   \
    X(IUSHR, 1, "II", "I")                  \
    X(LUSHR, 1, "JI", "J")                  \
    X(IAND, 1, "II", "I")                   \
    X(LAND, 1, "JJ", "J")                   \
    X(IOR, 1, "II", "I")                    \
    X(LOR, 1, "JJ", "J")                    \
    X(IXOR, 1, "II", "I")                   \
    X(LXOR, 1, "JJ", "J")                   \
    X(IINC, 3, "", "")                      \
    X(I2L, 1, "I", "J")                     \
    X(I2F, 1, "I", "F")                     \
    X(I2D, 1, "I", "D")                     \
    X(L2I, 1, "J", "I")                     \
    X(L2F, 1, "J", "F")                     \
    X(L2D, 1, "J", "D")                     \
    X(F2I, 1, "F", "I")                     \
    X(F2L, 1, "F", "J")                     \
    X(F2D, 1, "F", "D")                     \
    X(D2I, 1, "D", "I")                     \
    X(D2L, 1, "D", "J")                     \
    X(D2F, 1, "D", "F")                     \
    X(I2B, 1, "I", "I")                     \
    X(I2C, 1, "I", "I")                     \
    X(I2S, 1, "I", "I")                     \
    X(LCMP, 1, "JJ", "I")                   \
    X(FCMPL, 1, "FF", "I")                  \
    X(FCMPG, 1, "FF", "I")                  \
    X(DCMPL, 1, "DD", "I")                  \
    X(DCMPG, 1, "DD", "I")                  \
    X(IFEQ, 3, "I", "")                     \
    X(IFNE, 3, "I", "")                     \
    X(IFLT, 3, "I", "")                     \
    X(IFGE, 3, "I", "")                     \
    X(IFGT, 3, "I", "")                     \
    X(IFLE, 3, "I", "")                     \
    X(IF_ICMPEQ, 3, "II", "")               \
    X(IF_ICMPNE, 3, "II", "")               \
    X(IF_ICMPLT, 3, "II", "")               \
    X(IF_ICMPGE, 3, "II", "")               \
    X(IF_ICMPGT, 3, "II", "")               \
    X(IF_ICMPLE, 3, "II", "")               \
    X(IF_ACMPEQ, 3, "AA", "")               \
    X(IF_ACMPNE, 3, "AA", "")               \
    X(GOTO, 3, "", "")                      \
    X(JSR, 3, nullptr, nullptr)             \
    X(RET, 2, "", "")                       \
    X(TABLESWITCH, 0, "I", "")              \
    X(LOOKUPSWITCH, 0, "I", "")             \
    X(IRETURN, 1, "I", "")                  \
    X(LRETURN, 1, "J", "")                  \
    X(FRETURN, 1, "F", "")                  \
    X(DRETURN, 1, "D", "")                  \
    X(ARETURN, 1, "A", "")                  \
    X(RETURN, 1, "", "")                    \
    X(GETSTATIC, 3, nullptr, nullptr)       \
    X(PUTSTATIC, 3, nullptr, nullptr)       \
    X(GETFIELD, 3, nullptr, nullptr)        \
    X(PUTFIELD, 3, nullptr, nullptr)        \
    X(INVOKEVIRTUAL, 3, nullptr, nullptr)   \
    X(INVOKESPECIAL, 3, nullptr, nullptr)   \
    X(INVOKESTATIC, 3, nullptr, nullptr)    \
    X(INVOKEINTERFACE, 5, nullptr, nullptr) \
    X(INVOKEDYNAMIC, 5, nullptr, nullptr)   \
    X(NEW, 3, "", "A")                      \
    X(NEWARRAY, 2, "I", "A")                \
    X(ANEWARRAY, 3, "I", "A")               \
    X(ARRAYLENGTH, 1, "A", "I")             \
    X(ATHROW, 1, "A", "")                   \
    X(CHECKCAST, 3, "A", "A")               \
    X(INSTANCEOF, 3, "A", "I")              \
    X(MONITORENTER, 1, "A", "")             \
    X(MONITOREXIT, 1, "A", "")              \
    X(WIDE, 0, nullptr, nullptr)            \
    X(MULTIANEWARRAY, 4, nullptr, nullptr)  \
    X(IFNULL, 3, "A", "")                   \
    X(IFNONNULL, 3, "A", "")                \
    X(GOTO_W, 5, "", "")                    \
    X(JSR_W, 5, nullptr, nullptr)

#define AS_BYTECODE(name, length, pops, pushes) BC_##name,
typedef enum { BYTECODES(AS_BYTECODE) BYTECODE_COUNT } Opcode;
static_assert(BC_IINC == 132 && BC_JSR_W == 201, "rows are in opcode order");

typedef struct {
    const char *name, *pops, *pushes;
    uint8_t length;
} BytecodeInfo;

extern const BytecodeInfo bytecode_info[BYTECODE_COUNT];

/* An instruction with its spelling removed: iload_1 and wide iload are ILOAD, ldc_w is LDC, goto_w is GOTO, jsr_w is
 * JSR, and iconst_N and bipush are SIPUSH. */
typedef struct {
    Opcode opcode;
    uint32_t length;
    uint32_t index; /* of a local or a pool entry; newarray's type */
    int32_t value;  /* SIPUSH's and IINC's constant; the dimensions; invokeinterface's count; a switch's case count */
    int32_t target; /* the PC that a branch goes to, or a switch's default; not checked against the code's length */
} Instruction;

/* False if the opcode is unknown, or the instruction is malformed or runs past the end of the code. */
bool bytecode_decode(const Bytecode *bytecode, uint32_t pc, Instruction *instruction);

typedef struct {
    int32_t key, target;
} SwitchCase;

/* Case `number` of the switch at `pc`, which bytecode_decode has accepted. */
SwitchCase bytecode_switch_case(const Bytecode *bytecode, uint32_t pc, uint32_t number);

/* Appends the mnemonic as the JVMS spells it. */
void bytecode_print_name(Text *text, Opcode opcode);

/* Whether the opcode is one of the if* family; and whether control never reaches the instruction after it. */
bool bytecode_is_conditional(Opcode opcode);
bool bytecode_ends_flow(Opcode opcode);
#endif
