/* x86_encoding.c: prefixes, ModRM and SIB bytes (Intel SDM volume 2, chapter 2). */
#include "jit/x86_encoding.h"
#include <string.h>
#include <sys/platform/x86.h>

enum { REX = 0x40, REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };
enum { MOD_DISPLACEMENT_8 = 0x40, MOD_DISPLACEMENT_32 = 0x80, MOD_REGISTER = 0xC0, RM_SIB = 4, RM_NO_BASE = 5 };

X86Features x86_features;

/* The C library has already asked CPUID, which is slow under a hypervisor; and GLIBC_TUNABLES can hide features. */
__attribute__((constructor)) static void find_features(void)
{
    bool has_avx2 = CPU_FEATURE_ACTIVE(AVX2), has_bmi2 = CPU_FEATURE_ACTIVE(BMI2);
    x86_features =
        (X86Features){.has_popcnt = CPU_FEATURE_ACTIVE(POPCNT),
                      .has_lzcnt = CPU_FEATURE_ACTIVE(LZCNT),
                      .has_bmi1 = CPU_FEATURE_ACTIVE(BMI1),
                      .has_bmi2 = has_bmi2,
                      .has_avx2 = has_avx2,
                      .has_fma = CPU_FEATURE_ACTIVE(FMA),
                      .has_avx512 = has_avx2 && has_bmi2 && CPU_FEATURE_ACTIVE(AVX512F) &&
                                    CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512DQ) &&
                                    CPU_FEATURE_ACTIVE(AVX512_VBMI2) && CPU_FEATURE_ACTIVE(AVX512_VPOPCNTDQ)};
}

static inline uint8_t *encode_opcode(uint8_t *at, Opcode opcode, uint32_t rex)
{
    uint32_t map = opcode >> 8 & 3, prefix = opcode >> 10 & 3;
    if (opcode & VEX) {
        uint32_t last = (~opcode >> VEX_REGISTER_SHIFT & 15) << 3 | (opcode & VEX_256 ? 4 : 0) | prefix;
        if (opcode & EVEX_512) {
            *at++ = 0x62;
            *at++ = (~rex & 7) << 5 | 0x10 | map;
            *at++ = (opcode & WIDE ? 0x80 : 0) | last | 4;
            *at++ = (opcode & EVEX_ZEROING ? 0x80 : 0) | 0x48 | (opcode & EVEX_MASKED ? 1 : 0);
        } else if (map == MAP_0F >> 8 && !(opcode & WIDE) && !(rex & (REX_X | REX_B))) {
            *at++ = 0xC5;
            *at++ = (rex & REX_R ? 0 : 0x80) | last;
        } else {
            *at++ = 0xC4;
            *at++ = (~rex & 7) << 5 | map;
            *at++ = (opcode & WIDE ? 0x80 : 0) | last;
        }
    } else {
        if (opcode & LOCKED)
            *at++ = 0xF0;
        if (prefix)
            *at++ = (const uint8_t[]){0, 0x66, 0xF3, 0xF2}[prefix];
        rex |= opcode & WIDE ? REX_W : 0;
        if (rex)
            *at++ = REX | rex;
        if (map)
            *at++ = 0x0F;
        if (map == MAP_0F38 >> 8)
            *at++ = 0x38;
    }
    *at++ = (uint8_t)opcode;
    return at;
}

static uint8_t *encode_int32(uint8_t *at, int32_t value)
{
    memcpy(at, &value, sizeof value);
    return at + sizeof value;
}

/* AVX-512 multiplies a one-byte displacement by the size of the operand, so it gets none but 0. */
static uint8_t *encode_address(uint8_t *at, uint32_t reg_bits, Operand operand, bool is_evex)
{
    uint32_t index_bits = operand.index == NO_REGISTER ? RM_SIB << 3 : operand.scale << 6 | (operand.index & 7) << 3;
    if (operand.base == NO_REGISTER) {
        *at++ = reg_bits | RM_SIB;
        *at++ = index_bits | RM_NO_BASE;
        return encode_int32(at, operand.value);
    }
    uint32_t base_bits = operand.base & 7;
    uint32_t mod = !fits_int8(operand.value) || (is_evex && operand.value) ? MOD_DISPLACEMENT_32
                   : operand.value || base_bits == RM_NO_BASE              ? MOD_DISPLACEMENT_8
                                                                           : 0;
    if (operand.index != NO_REGISTER || base_bits == RM_SIB) {
        *at++ = mod | reg_bits | RM_SIB;
        *at++ = index_bits | base_bits;
    } else {
        *at++ = mod | reg_bits | base_bits;
    }
    if (mod == MOD_DISPLACEMENT_8)
        *at++ = (uint8_t)operand.value;
    return mod == MOD_DISPLACEMENT_32 ? encode_int32(at, operand.value) : at;
}

uint8_t *x86_encode(uint8_t *at, Opcode opcode, uint8_t reg, Operand operand)
{
    ASSERT(operand.kind != OPERAND_IMMEDIATE && operand.index != RSP);
    uint32_t rex = (reg & 8 ? REX_R : 0) | (operand.index & 8 ? REX_X : 0) | (operand.base & 8 ? REX_B : 0);
    /* Without a REX prefix, byte registers 4 to 7 are ah to bh. */
    if ((opcode & BYTE_REGISTER && reg >= RSP) ||
        (opcode & BYTE_OPERAND && operand.kind == OPERAND_REGISTER && operand.base >= RSP))
        rex |= REX;
    at = encode_opcode(at, opcode, rex);
    uint32_t reg_bits = (reg & 7) << 3;
    switch (operand.kind) {
    case OPERAND_REGISTER:
        *at++ = MOD_REGISTER | reg_bits | (operand.base & 7);
        return at;
    case OPERAND_HOME:
        *at++ = MOD_DISPLACEMENT_8 | reg_bits | RM_SIB;
        *at++ = RM_SIB << 3 | RSP;
        *at++ = 0;
        return at;
    case OPERAND_LABEL:
        *at++ = reg_bits | RM_NO_BASE;
        return encode_int32(at, 0);
    default:
        return encode_address(at, reg_bits, operand, opcode & EVEX_512);
    }
}

uint8_t *x86_encode_short(uint8_t *at, Opcode opcode, Register reg)
{
    return encode_opcode(at, opcode | (reg & 7), reg & 8 ? REX_B : 0);
}

uint8_t *x86_encode_padding(uint8_t *at, uint32_t bytes)
{
    static const uint8_t nops[][8] = {{0x90},
                                      {0x66, 0x90},
                                      {0x0F, 0x1F, 0x00},
                                      {0x0F, 0x1F, 0x40},
                                      {0x0F, 0x1F, 0x44},
                                      {0x66, 0x0F, 0x1F, 0x44},
                                      {0x0F, 0x1F, 0x80},
                                      {0x0F, 0x1F, 0x84}};
    while (bytes) {
        uint32_t length = MIN(bytes, COUNT_OF(nops));
        at = mempcpy(at, nops[length - 1], length);
        bytes -= length;
    }
    return at;
}
