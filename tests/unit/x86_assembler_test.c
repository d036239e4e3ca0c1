/* x86_assembler_test.c: what the assembler writes, as Zydis reads it. */
#include "jit/x86_assembler.h"
#include "unit.h"
#include <Zydis/Zydis.h>

typedef struct {
    Arena arena;
    Assembler a;
    uint8_t *block;
    uint32_t position;
} Trial;

static Assembler *begin(Trial *trial)
{
    arena_release(&trial->arena);
    *trial = (Trial){.a.arena = &trial->arena};
    x86_begin(&trial->a, x86_fragment(&trial->a, 1));
    return &trial->a;
}

static void finish(Trial *trial)
{
    x86_jump(&trial->a, nullptr);
    x86_lay_out(&trial->a, 0);
    trial->block = arena_alloc(&trial->arena, trial->a.data_end);
    x86_copy_out(&trial->a, trial->block);
    x86_release(&trial->a);
}

static ZydisDisassembledInstruction read_next(Trial *trial)
{
    ZydisDisassembledInstruction read;
    assert_true(
        ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, trial->position, trial->block + trial->position,
                                           trial->a.instructions_end - trial->position, &read)));
    trial->position += read.info.length;
    return read;
}

static void expect(Trial *trial, const char *const *lines, size_t count)
{
    finish(trial);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(read_next(trial).text, lines[i]);
    assert_int_equal(trial->position, trial->a.instructions_end);
    arena_release(&trial->arena);
}

#define EXPECT(trial, ...) expect(trial, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static ZydisRegister wide_register(Register reg)
{
    return reg == NO_REGISTER ? ZYDIS_REGISTER_NONE : ZYDIS_REGISTER_RAX + reg;
}

static void check_address(Trial *trial, Register reg, Operand address)
{
    x86_emit(begin(trial), X86_LOAD | WIDE, reg, address);
    finish(trial);
    ZydisDisassembledInstruction read = read_next(trial);
    assert_int_equal(trial->position, trial->a.instructions_end);
    assert_int_equal(read.operands[0].reg.value, wide_register(reg));
    assert_int_equal(read.operands[1].mem.base, wide_register(address.base));
    assert_int_equal(read.operands[1].mem.index, wide_register(address.index));
    assert_int_equal(read.operands[1].mem.scale, address.index == NO_REGISTER ? 0 : 1 << address.scale);
    assert_int_equal(read.operands[1].mem.disp.value, address.value);
}

TEST(test_every_base_and_index_is_addressed)
{
    static const int32_t displacements[] = {0, 1, -128, 127, 128, -129, INT32_MIN, INT32_MAX};
    Trial trial = {};
    uint64_t seed = 1;
    for (int base = RAX; base <= R15 + 1; base++)
        for (int index = RAX; index <= R15 + 1; index++)
            for (size_t i = 0; index != RSP && i < COUNT_OF(displacements); i++)
                check_address(&trial, random_below(&seed, 16),
                              at_index(base > R15 ? NO_REGISTER : base, index > R15 ? NO_REGISTER : index,
                                       random_below(&seed, 4), displacements[i]));
    arena_release(&trial.arena);
}

TEST(test_prefixes_and_byte_registers)
{
    Trial trial = {};
    Assembler *a = begin(&trial);
    x86_emit(a, X86_MOVZX_BYTE, RAX, in_register(RSI));
    x86_emit(a, X86_MOVSX_BYTE, R9, in_register(RBX));
    x86_emit(a, (X86_STORE & ~1) | BYTE_REGISTER, RDI, at_base(RBX, 0));
    x86_emit(a, X86_CMPXCHG | PREFIX_66, R10, at_base(R13, 0));
    x86_emit(a, X86_XADD | WIDE, RAX, at_base(R12, 0));
    x86_emit(a, X86_SET | IF_NOT_ABOVE, 0, in_register(RBP));
    x86_emit(a, X86_SHLX | WIDE | R14 << VEX_REGISTER_SHIFT, R8, at_index(R9, R10, 2, 0));
    x86_emit(a, X86_SARX | RCX << VEX_REGISTER_SHIFT, RDX, in_register(RBX));
    x86_emit(a, X86_SHRX | RSI << VEX_REGISTER_SHIFT, RDX, in_register(R11));
    x86_emit(a, X86_LZCNT | WIDE, R8, in_register(RDI));
    x86_emit(a, SSE_TRUNCATE | PREFIX_F2 | WIDE, R11, in_register(XMM15));
    x86_emit_short(a, X86_BSWAP | WIDE, R13);
    x86_emit_short(a, X86_CDQ | WIDE, 0);
    x86_emit(a, VEX | SSE_ADD | PREFIX_F2 | 9 << VEX_REGISTER_SHIFT, XMM15, in_register(XMM1));
    x86_emit(a, VEX | SSE_DIV | PREFIX_F3 | 2 << VEX_REGISTER_SHIFT, XMM0, in_register(XMM15));
    x86_emit_with_immediate(a, X86_RORX | WIDE, R9, in_register(RBX), 7, 1);
    EXPECT(&trial, "movzx eax, sil", "movsx r9d, bl", "mov [rbx], dil", "lock cmpxchg [r13], r10w",
           "lock xadd [r12], rax", "setbe bpl", "shlx r8, [r9+r10*4], r14", "sarx edx, ebx, ecx", "shrx edx, r11d, esi",
           "lzcnt r8, rdi", "cvttsd2si r11, xmm15", "bswap r13", "cqo", "vaddsd xmm15, xmm9, xmm1",
           "vdivss xmm0, xmm2, xmm15", "rorx r9, rbx, 0x07");
}

TEST(test_moves_between_all_kinds_of_place)
{
    Trial trial = {};
    Assembler *a = begin(&trial);
    x86_move(a, WIDE, in_register(R8), in_register(R8));
    x86_move(a, WIDE, in_register(R8), immediate(0));
    x86_move(a, WIDE, in_register(R8), immediate(5));
    x86_move(a, WIDE, in_register(R8), immediate(-1));
    x86_move(a, 0, in_register(R8), immediate(-1));
    x86_move(a, WIDE, in_register(XMM1), in_register(R9));
    x86_move(a, 0, in_register(R9), in_register(XMM15));
    x86_move(a, 0, at_base(RSP, 0), at_base(RBP, 0));
    x86_load_bits(a, RCX, UINT64_C(1) << 32);
    a->keeps_flags = true;
    x86_move(a, WIDE, in_register(R8), immediate(0));
    EXPECT(&trial, "xor r8d, r8d", "mov r8d, 0x05", "mov r8, 0xFFFFFFFFFFFFFFFF", "mov r8d, 0xFFFFFFFF",
           "movq xmm1, r9", "movd r9d, xmm15", "movss xmm15, dword ptr [rbp]", "movss [rsp], xmm15",
           "mov rcx, 0x100000000", "mov r8d, 0x00");
}

TEST(test_homes_and_labels_are_settled_late)
{
    Trial trial = {};
    Home near = {}, far = {};
    Label label = {};
    Assembler *a = begin(&trial);
    x86_move(a, 0, in_register(RBX), at_home(&near, 0));
    x86_arithmetic(a, ALU_CMP, 0, at_home(&far, 4), immediate(1));
    x86_emit_optional(a, X86_STORE, RSI, &far, POLICY_EARLY);
    x86_emit_optional(a, X86_STORE, RDI, &far, POLICY_LATE);
    x86_arithmetic(a, ALU_CMP, 0, at_label(&label, 8), immediate(0x1000));
    near.displacement = 0x78;
    far = (Home){0x7C, POLICY_LATE};
    label.position = 0x400;
    EXPECT(&trial, "mov ebx, [rsp+0x78]", "cmp dword ptr [rsp+0x80], 0x01", "mov [rsp+0x7C], edi",
           "cmp dword ptr [0x0000000000000408], 0x1000");
}

TEST(test_a_branch_is_short_exactly_while_it_reaches)
{
    Trial trial = {};
    for (uint32_t gap = 120; gap < 135; gap++) {
        Assembler *a = begin(&trial);
        Fragment *target = x86_label(a);
        x86_branch(a, IF_LESS, target);
        for (uint32_t i = 0; i < gap; i++)
            x86_emit_short(a, X86_CDQ, 0);
        x86_begin(a, target);
        x86_emit_short(a, X86_RET, 0);
        finish(&trial);
        ZydisDisassembledInstruction read = read_next(&trial);
        assert_int_equal(read.info.mnemonic, ZYDIS_MNEMONIC_JL);
        assert_int_equal(read.info.length, gap <= INT8_MAX ? 2 : 6);
        assert_int_equal(read.operands[0].imm.value.s, gap);
    }
    arena_release(&trial.arena);
}

TEST(test_avx512_forms_and_their_displacements)
{
    enum {
        ADD_INTS = VEX | EVEX_512 | PREFIX_66 | MAP_0F | 0xFE,
        LOAD_LONGS = VEX | EVEX_512 | PREFIX_F3 | MAP_0F | 0x6F | WIDE
    };
    Trial trial = {};
    Assembler *a = begin(&trial);
    x86_emit(a, ADD_INTS | 9 << VEX_REGISTER_SHIFT, XMM0 + 12, in_register(XMM0 + 3));
    x86_emit(a, ADD_INTS | EVEX_MASKED | 1 << VEX_REGISTER_SHIFT, XMM1, in_register(XMM15));
    x86_emit(a, LOAD_LONGS | EVEX_MASKED | EVEX_ZEROING, XMM0, at_index(R13, R9, 3, 0));
    x86_emit(a, LOAD_LONGS, XMM0, at_base(RSP, -8));
    EXPECT(&trial, "vpaddd zmm12, zmm9, zmm3", "vpaddd zmm1 {k1}, zmm1, zmm15",
           "vmovdqu64 zmm0 {k1} {z}, zmmword ptr [r13+r9*8]", "vmovdqu64 zmm0, zmmword ptr [rsp-0x08]");
}

TEST(test_a_patchable_call_keeps_its_displacement_within_16_bytes)
{
    Trial trial = {};
    for (uint32_t before = 0; before < 32; before++) {
        Label target = {.position = 0x1000};
        Assembler *a = begin(&trial);
        for (uint32_t i = 0; i < before; i++)
            x86_emit_short(a, X86_CDQ, 0);
        x86_patchable_call(a, &target);
        finish(&trial);
        ZydisDisassembledInstruction read;
        do
            read = read_next(&trial);
        while (read.info.mnemonic != ZYDIS_MNEMONIC_CALL);
        assert_string_equal(read.text, "call 0x0000000000001000");
        assert_int_equal((trial.position - 4) / 16, (trial.position - 1) / 16);
    }
    arena_release(&trial.arena);
}

TEST(test_a_loop_is_turned_to_end_at_its_test_and_slow_paths_go_last)
{
    Trial trial = {};
    Assembler *a = begin(&trial);
    Fragment *head = x86_fragment(a, 4), *slow = x86_fragment(a, 0), *end = x86_fragment(a, 1);
    x86_begin(a, head);
    x86_emit(a, X86_TEST, RCX, in_register(RCX));
    x86_branch(a, IF_EQUAL, end);
    x86_arithmetic(a, ALU_SUB, 0, in_register(RCX), immediate(1));
    x86_fork(a, IF_OVERFLOW, slow, head);
    x86_begin(a, slow);
    x86_emit_short(a, X86_CDQ, 0);
    x86_jump(a, head);
    x86_begin(a, end);
    x86_emit_short(a, X86_RET, 0);
    EXPECT(&trial, "jmp 0x0000000000000007", "sub ecx, 0x01", "jo 0x000000000000000C", "test ecx, ecx",
           "jnz 0x0000000000000002", "ret", "cdq", "jmp 0x0000000000000007");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_base_and_index_is_addressed),
        cmocka_unit_test(test_prefixes_and_byte_registers),
        cmocka_unit_test(test_moves_between_all_kinds_of_place),
        cmocka_unit_test(test_homes_and_labels_are_settled_late),
        cmocka_unit_test(test_a_branch_is_short_exactly_while_it_reaches),
        cmocka_unit_test(test_avx512_forms_and_their_displacements),
        cmocka_unit_test(test_a_patchable_call_keeps_its_displacement_within_16_bytes),
        cmocka_unit_test(test_a_loop_is_turned_to_end_at_its_test_and_slow_paths_go_last),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
