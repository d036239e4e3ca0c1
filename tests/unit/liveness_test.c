/* liveness_test.c: the maps of hand-made bytecode. */
#include "base/flags.h"
#include "register_form.h"

#define OBJECT "Ljava/lang/Object;"
#define CALL BC_INVOKESTATIC, U2(CALLEE)
/* A call that reads no variable, in five bytes. */
#define PAUSE BC_ACONST_NULL, CALL, BC_POP

static void print_map(Text *text, const Code *code, RootMap map)
{
    const char *separator = "";
    text_append(text, "{");
    for (uint32_t slot = 0; slot < code->slot_count; slot++) {
        if (code_map_has(code, map, slot)) {
            text_printf(text, "%s%u", separator, slot);
            separator = " ";
        }
    }
    text_append(text, "}");
}

/* A site reads "pc:{entry map}", and a call goes on with "{suspended map}". */
static void assert_maps(const char *descriptor, Bytecode bytecode, const char *expected)
{
    const Code *code = translate(descriptor, bytecode);
    TEXT(text);
    for (const Site *site = code->sites; site < code->sites + code->site_count; site++) {
        text_printf(&text, "%s%u:", text.length ? " " : "", (unsigned)site->pc);
        print_map(&text, code, site->entry_map);
        if (op_info[op_unfused(code->instructions[site->offset])].effects & FX_PUSHES)
            print_map(&text, code, site->suspended_map);
    }
    assert_string_equal(text_chars(&text), expected);
}

#define CHECK(descriptor, locals, expected, ...) \
    assert_maps(descriptor, (Bytecode){BYTES(__VA_ARGS__), .max_locals = (locals)}, expected)

TEST(test_an_argument_belongs_to_the_callee_once_it_runs)
{
    CHECK("(" OBJECT ")V", 1, "1:{0}{}", BC_ALOAD_0, CALL, BC_POP, BC_RETURN);
}

TEST(test_a_variable_is_a_root_until_its_last_read)
{
    CHECK("(" OBJECT ")V", 1, "1:{0 1}{0} 6:{0}{} 11:{1}{}", PAUSE, BC_ALOAD_0, CALL, BC_POP, PAUSE, BC_RETURN);
}

TEST(test_the_variable_that_takes_the_result_is_dead_during_the_call)
{
    CHECK("(" OBJECT ")" OBJECT, 1, "1:{0}{}", BC_ALOAD_0, CALL, BC_ASTORE_0, BC_ALOAD_0, BC_ARETURN);
}

TEST(test_a_waiting_operand_is_a_root)
{
    CHECK("(" OBJECT ")" OBJECT, 1, "1:{0}{} 5:{1 2}{1}", BC_ALOAD_0, CALL, PAUSE, BC_ARETURN);
}

TEST(test_live_numbers_are_not_roots)
{
    CHECK("(J" OBJECT ")J", 3, "1:{2 3}{2} 6:{2}{}", PAUSE, BC_ALOAD_2, CALL, BC_POP, BC_LLOAD_0, BC_LRETURN);
    CHECK("(" OBJECT ")I", 1, "3:{1}{}", BC_ICONST_1, BC_ISTORE_0, PAUSE, BC_ILOAD_0, BC_IRETURN);
}

TEST(test_a_read_at_the_head_of_a_loop_keeps_a_variable_all_round)
{
    CHECK("(" OBJECT ")V", 1, "1:{0}{0} 6:{0 1}{0} 10:{0}", BC_ALOAD_0, CALL, BC_POP, PAUSE, BC_GOTO, U2(-10));
}

TEST(test_a_handler_keeps_what_it_reads_only_within_its_range)
{
    Bytecode bytecode = {
        BYTES(BC_ACONST_NULL, CALL, BC_ASTORE_0, PAUSE, BC_ACONST_NULL, BC_ARETURN, BC_POP, BC_ALOAD_0, BC_ARETURN),
        .max_locals = 1, .handler_count = 1, .handlers = &(ExceptionHandler){0, 5, 12, 0}};
    assert_maps("(" OBJECT ")" OBJECT, bytecode, "1:{0 1}{0} 6:{1}{}");
}

TEST(test_a_caught_exception_is_a_root)
{
    Bytecode bytecode = {BYTES(PAUSE, BC_RETURN, PAUSE, BC_ATHROW), .handler_count = 1,
                         .handlers = &(ExceptionHandler){0, 5, 6, 0}};
    assert_maps("()V", bytecode, "1:{0}{} 7:{0 1}{0} 11:{0}");
}

TEST(test_large_frames_have_maps_of_several_words)
{
    CHECK("(" OBJECT ")" OBJECT, 200, "4:{130 200}{130}", BC_ALOAD_0, BC_ASTORE, 130, PAUSE, BC_ALOAD, 130, BC_ARETURN);
}

TEST(test_each_call_of_a_subroutine_has_its_own_maps)
{
    CHECK("(" OBJECT ")V", 2, "4:{0}{} 14:{0 2}{0} 18:{0} 14:{2}{} 18:{}", BC_JSR, U2(12), BC_ALOAD_0, CALL, BC_POP,
          BC_JSR, U2(4), BC_RETURN, BC_ASTORE_1, PAUSE, BC_RET, 1);
}

TEST(test_dead_locals_are_kept_only_if_they_are_references_on_every_path)
{
    flags.KeepDeadLocals = true;
    CHECK("(" OBJECT OBJECT ")V", 2, "7:{0 2}{0}", BC_ALOAD_0, BC_IFNULL, U2(5), BC_ICONST_1, BC_ISTORE_1, PAUSE,
          BC_RETURN);
    flags.KeepDeadLocals = false;
}

int main(void)
{
    flags.UseCompiler = false;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_argument_belongs_to_the_callee_once_it_runs),
        cmocka_unit_test(test_a_variable_is_a_root_until_its_last_read),
        cmocka_unit_test(test_the_variable_that_takes_the_result_is_dead_during_the_call),
        cmocka_unit_test(test_a_waiting_operand_is_a_root),
        cmocka_unit_test(test_live_numbers_are_not_roots),
        cmocka_unit_test(test_a_read_at_the_head_of_a_loop_keeps_a_variable_all_round),
        cmocka_unit_test(test_a_handler_keeps_what_it_reads_only_within_its_range),
        cmocka_unit_test(test_a_caught_exception_is_a_root),
        cmocka_unit_test(test_large_frames_have_maps_of_several_words),
        cmocka_unit_test(test_each_call_of_a_subroutine_has_its_own_maps),
        cmocka_unit_test(test_dead_locals_are_kept_only_if_they_are_references_on_every_path),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
