/* bytecodes_test.c: the decoder of instructions. */
#include "classfile/bytecodes.h"
#include "unit.h"

#define CODE(...) ((Bytecode){.code = (const uint8_t[]){__VA_ARGS__}, .length = sizeof((uint8_t[]){__VA_ARGS__})})

/* The instruction at `pc` is the last, so any shorter code must be refused. */
static void check_decoding(Bytecode bytecode, uint32_t pc, Instruction expected)
{
    Instruction actual;
    expected.length = bytecode.length - pc;
    assert_true(bytecode_decode(&bytecode, pc, &actual));
    assert_memory_equal(&actual, &expected, sizeof actual);
    while (bytecode.length-- > pc)
        assert_false(bytecode_decode(&bytecode, pc, &actual));
}

static bool is_refused(Bytecode bytecode)
{
    return !bytecode_decode(&bytecode, 0, &(Instruction){});
}

TEST(test_spellings_are_removed)
{
    check_decoding(CODE(BC_ICONST_M1), 0, (Instruction){BC_SIPUSH, .value = -1});
    check_decoding(CODE(BC_BIPUSH, 0x80), 0, (Instruction){BC_SIPUSH, .value = -128});
    check_decoding(CODE(BC_SIPUSH, 0x80, 0), 0, (Instruction){BC_SIPUSH, .value = -32768});
    check_decoding(CODE(BC_DLOAD_2), 0, (Instruction){BC_DLOAD, .index = 2});
    check_decoding(CODE(BC_ASTORE_3), 0, (Instruction){BC_ASTORE, .index = 3});
    check_decoding(CODE(BC_LDC_W, 1, 2), 0, (Instruction){BC_LDC, .index = 258});
    check_decoding(CODE(BC_WIDE, BC_RET, 1, 0), 0, (Instruction){BC_RET, .index = 256});
    check_decoding(CODE(BC_WIDE, BC_IINC, 1, 0, 0xFF, 0), 0, (Instruction){BC_IINC, .index = 256, .value = -256});
    check_decoding(CODE(BC_NOP, BC_GOTO_W, 0xFF, 0xFF, 0xFF, 0xFF), 1, (Instruction){BC_GOTO, .target = 0});
    check_decoding(CODE(BC_NOP, BC_IFNULL, 0xFF, 0xFD), 1, (Instruction){BC_IFNULL, .target = -2});
    check_decoding(CODE(BC_INVOKEINTERFACE, 0, 7, 3, 0), 0, (Instruction){BC_INVOKEINTERFACE, .index = 7, .value = 3});
}

#define WORD(value) \
    (uint8_t)((uint32_t)(value) >> 24), (uint8_t)((value) >> 16), (uint8_t)((value) >> 8), (uint8_t)(value)

TEST(test_switches_are_aligned)
{
    Bytecode table = CODE(BC_NOP, BC_TABLESWITCH, 0, 0, WORD(9), WORD(-1), WORD(0), WORD(5), WORD(-1));
    check_decoding(table, 1, (Instruction){BC_TABLESWITCH, .value = 2, .target = 10});
    assert_int_equal(bytecode_switch_case(&table, 1, 0).key, -1);
    assert_int_equal(bytecode_switch_case(&table, 1, 0).target, 6);
    assert_int_equal(bytecode_switch_case(&table, 1, 1).target, 0);
    Bytecode lookup = CODE(BC_NOP, BC_NOP, BC_NOP, BC_LOOKUPSWITCH, WORD(1), WORD(1), WORD(70000), WORD(2));
    check_decoding(lookup, 3, (Instruction){BC_LOOKUPSWITCH, .value = 1, .target = 4});
    assert_int_equal(bytecode_switch_case(&lookup, 3, 0).key, 70000);
    assert_int_equal(bytecode_switch_case(&lookup, 3, 0).target, 5);
}

TEST(test_malformed_instructions_are_refused)
{
    assert_true(is_refused(CODE(BYTECODE_COUNT)));
    assert_true(is_refused(CODE(BC_WIDE, BC_IADD, 0, 0)));
    assert_true(is_refused(CODE(BC_TABLESWITCH, 0, 0, 0, WORD(0), WORD(1), WORD(0))));
    assert_true(is_refused(CODE(BC_TABLESWITCH, 0, 0, 0, WORD(0), WORD(INT32_MIN), WORD(INT32_MAX))));
    assert_true(is_refused(CODE(BC_LOOKUPSWITCH, 0, 0, 0, WORD(0), WORD(-1))));
    assert_true(is_refused(CODE(BC_LOOKUPSWITCH, 0, 0, 0, WORD(0), WORD(1 << 29))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_spellings_are_removed),
        cmocka_unit_test(test_switches_are_aligned),
        cmocka_unit_test(test_malformed_instructions_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
