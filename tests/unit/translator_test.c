/* translator_test.c: the register form of hand-made bytecode, and its fusion. */
#include "base/flags.h"
#include "interp/fusion.h"
#include "register_form.h"
#include <string.h>

#define CHECK(descriptor, locals, expected, ...) \
    assert_instructions(translate(descriptor, (Bytecode){BYTES(__VA_ARGS__), .max_locals = (locals)}), expected)

TEST(test_loads_constants_and_stores_vanish_into_operands)
{
    CHECK("(II)I", 3, "ADD_I32 2= 0 1; RETURN 2", BC_ILOAD_0, BC_ILOAD_1, BC_IADD, BC_ISTORE_2, BC_ILOAD_2, BC_IRETURN);
    CHECK("(I)I", 1, "MUL_I32_IMM 1= 0 #5; RETURN 1", BC_ICONST_5, BC_ILOAD_0, BC_IMUL, BC_IRETURN);
    CHECK("(I)I", 1, "ADD_I32_IMM 1= 0 #-5; RETURN 1", BC_ILOAD_0, BC_ICONST_5, BC_ISUB, BC_IRETURN);
    CHECK("(II)I", 2, "SUB_I32 2= 1 0; RETURN 2", BC_ILOAD_0, BC_ILOAD_1, BC_SWAP, BC_ISUB, BC_IRETURN);
}

TEST(test_only_a_positive_divisor_becomes_an_immediate)
{
    CHECK("(I)I", 1, "DIV_I32_IMM 1= 0 #2; RETURN 1", BC_ILOAD_0, BC_ICONST_2, BC_IDIV, BC_IRETURN);
    CHECK("(I)I", 1, "CONST_32 2= #-1; DIV_I32 1= 0 2; RETURN 1", BC_ILOAD_0, BC_ICONST_M1, BC_IDIV, BC_IRETURN);
    CHECK("(I)I", 1, "CONST_32 2=; REM_I32 1= 0 2; RETURN 1", BC_ILOAD_0, BC_ICONST_0, BC_IREM, BC_IRETURN);
}

TEST(test_a_loaded_local_is_saved_before_it_is_overwritten)
{
    CHECK("(I)I", 1, "MOVE 1= 0; ADD_I32_IMM 0= 0 #1; RETURN 1", BC_ILOAD_0, BC_IINC, 0, 1, BC_IRETURN);
    CHECK("(II)V", 2, "MOVE 2= 0; MOVE 0= 1; MOVE 1= 2; RETURN_VOID", BC_ILOAD_0, BC_ILOAD_1, BC_ISTORE_0, BC_ISTORE_1,
          BC_RETURN);
}

TEST(test_results_are_narrowed_to_the_return_type)
{
    CHECK("(I)B", 1, "I2B 1= 0; RETURN 1", BC_ILOAD_0, BC_IRETURN);
    CHECK("()Z", 0, "RETURN_CONST #1", BC_ICONST_3, BC_IRETURN);
}

TEST(test_a_fused_comparison_keeps_the_order_of_nan)
{
    CHECK("(FF)V", 2, "IF_NOT_LT_F32 0 1 @2; RETURN_VOID; RETURN_VOID", BC_FLOAD_0, BC_FLOAD_1, BC_FCMPG, BC_IFGE,
          U2(4), BC_RETURN, BC_RETURN);
    CHECK("(FF)V", 2, "IF_LE_F32 1 0 @2; RETURN_VOID; RETURN_VOID", BC_FLOAD_0, BC_FLOAD_1, BC_FCMPL, BC_IFGE, U2(4),
          BC_RETURN, BC_RETURN);
}

TEST(test_operands_meet_in_one_slot_at_a_merge)
{
    CHECK("(II)I", 2, "IF_EQ_I32_IMM 0 @3; MOVE 2= 1; GOTO @4; CONST_32 2= #3; NEG_I32 2= 2; NEG_I32 2= 2; RETURN 2",
          BC_ILOAD_0, BC_IFEQ, U2(7), BC_ILOAD_1, BC_GOTO, U2(4), BC_ICONST_3, BC_INEG, BC_INEG, BC_IRETURN);
}

#define COUNT_DOWN BC_ILOAD_0, BC_IFLE, U2(9), BC_IINC, 0, 255, BC_GOTO, U2(-7), BC_RETURN

TEST(test_a_loop_repeats_its_test_at_its_foot)
{
    CHECK("(I)V", 1, "IF_LE_I32_IMM 0 @3; ADD_I32_IMM 0= 0 #-1; IF_GT_I32_IMM 0 @1; RETURN_VOID", COUNT_DOWN);
}

TEST(test_counters_appear_only_for_the_compiler)
{
    flags.UseCompiler = true;
    const Code *code = translate("(I)V", (Bytecode){BYTES(COUNT_DOWN), .max_locals = 1});
    flags.UseCompiler = false;
    assert_instructions(code, "COUNT_ENTRY; IF_LE_I32_IMM 0 @5; COUNT_LOOP; ADD_I32_IMM 0= 0 #-1; "
                              "IF_GT_I32_IMM 0 @2; COUNT_BLOCK; RETURN_VOID");
}

TEST(test_a_switch_that_goes_back_polls)
{
    CHECK("(I)V", 1, "POLL; TABLE_SWITCH 0 @2 @0; RETURN_VOID", BC_ILOAD_0, BC_TABLESWITCH, 0, 0, U4(19), U4(7), U4(7),
          U4(-1), BC_RETURN);
}

TEST(test_each_jsr_gets_its_own_copy_of_the_subroutine)
{
    CHECK("(I)V", 2,
          "CONST_32 2=; GOTO @5; CONST_32 2=; GOTO @8; RETURN_VOID; MOVE 1= 2; ADD_I32_IMM 0= 0 #7; GOTO @2; "
          "MOVE 1= 2; ADD_I32_IMM 0= 0 #7; GOTO @4",
          BC_JSR, U2(7), BC_JSR, U2(4), BC_RETURN, BC_ASTORE_1, BC_IINC, 0, 7, BC_RET, 1);
}

TEST(test_unreachable_code_is_dropped)
{
    CHECK("()V", 0, "RETURN_VOID", BC_RETURN, BC_ACONST_NULL, BC_ATHROW);
}

TEST(test_sparse_locals_are_packed)
{
    CHECK("(I)I", UINT16_MAX, "MOVE 1= 0; RETURN 1", BC_ILOAD_0, BC_WIDE, BC_ISTORE, U2(60000), BC_WIDE, BC_ILOAD,
          U2(60000), BC_IRETURN);
}

enum { LONGEST = 4 };

#define AS_ROW(first, second) {OP_##first, OP_##second},
static const Unit rows[][2] = {FUSIONS(AS_ROW)};
enum { FIRST_FUSED = OP_COUNT - COUNT_OF(rows) };

/* Stores the plain ops that `op` runs, and returns how many. */
static size_t expand(Op op, Unit *ops)
{
    size_t count = 0;
    for (; op >= (Op)FIRST_FUSED; op = rows[op - FIRST_FUSED][1])
        ops[count++] = op_unfused(op);
    ops[count] = op;
    return count + 1;
}

TEST(test_no_fusion_holds_an_op_that_is_replaced)
{
    for (Op fused = (Op)FIRST_FUSED; fused < OP_COUNT; fused++) {
        Unit ops[COUNT_OF(rows)];
        size_t count = expand(fused, ops);
        assert_in_range(count, 2, LONGEST);
        for (size_t i = 0; i < count; i++) {
            assert_true(ops[i] != OP_COUNT_ENTRY && ops[i] != OP_ENTER_COMPILED);
            assert_true(strncmp(op_info[ops[i]].name, "LINK_", 5) != 0);
            assert_true(i == count - 1 || !(op_info[ops[i]].effects & FX_ENDS));
        }
    }
}

static size_t longest_match(const Unit *ops, size_t count)
{
    size_t longest = 1;
    for (Op fused = (Op)FIRST_FUSED; fused < OP_COUNT; fused++) {
        Unit row[LONGEST];
        size_t length = expand(fused, row);
        if (length <= count && !memcmp(row, ops, length * sizeof(Unit)))
            longest = MAX(longest, length);
    }
    return longest;
}

TEST(test_each_instruction_gets_the_longest_fusion_that_matches)
{
    enum { OPS_WANTED = 2000, ROOM = 16 * (OPS_WANTED + LONGEST) };
    static Unit ops[OPS_WANTED + LONGEST];
    SCRATCH_ARENA(arena);
    Code *code = arena_alloc(&arena, sizeof(Code) + ROOM * sizeof(Unit));
    uint64_t seed = 9;
    size_t count = 0;
    while (count < OPS_WANTED) /* rows, some with their last op left out */
        count += expand(FIRST_FUSED + random_below(&seed, COUNT_OF(rows)), ops + count) - random_below(&seed, 2);
    for (size_t i = 0; i < count; i++) {
        code->instructions[code->length] = ops[i];
        code->length += op_decode(code->instructions + code->length).length;
    }
    fusion_apply_all(code);
    const Unit *ip = code->instructions;
    for (size_t i = 0; i < count; i++, ip += op_decode(ip).length) {
        Unit runs[LONGEST];
        size_t length = expand(*ip, runs);
        assert_int_equal(length, longest_match(ops + i, count - i));
        assert_memory_equal(runs, ops + i, length * sizeof(Unit));
    }
}

int main(void)
{
    flags.UseCompiler = false;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_loads_constants_and_stores_vanish_into_operands),
        cmocka_unit_test(test_only_a_positive_divisor_becomes_an_immediate),
        cmocka_unit_test(test_a_loaded_local_is_saved_before_it_is_overwritten),
        cmocka_unit_test(test_results_are_narrowed_to_the_return_type),
        cmocka_unit_test(test_a_fused_comparison_keeps_the_order_of_nan),
        cmocka_unit_test(test_operands_meet_in_one_slot_at_a_merge),
        cmocka_unit_test(test_a_loop_repeats_its_test_at_its_foot),
        cmocka_unit_test(test_counters_appear_only_for_the_compiler),
        cmocka_unit_test(test_a_switch_that_goes_back_polls),
        cmocka_unit_test(test_each_jsr_gets_its_own_copy_of_the_subroutine),
        cmocka_unit_test(test_unreachable_code_is_dropped),
        cmocka_unit_test(test_sparse_locals_are_packed),
        cmocka_unit_test(test_no_fusion_holds_an_op_that_is_replaced),
        cmocka_unit_test(test_each_instruction_gets_the_longest_fusion_that_matches),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
