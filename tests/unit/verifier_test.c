/* verifier_test.c: the type checker on the JDK's classes, whole and mutated. tests/java/classfile has each rule. */
#include "classfile/bytecodes.h"
#include "jdk_classes.h"
#include <stdio.h>

TEST(test_the_classes_that_start_up_uses_are_sound)
{
    FILE *list = fopen(TENURE_JDK "/lib/classlist", "r");
    assert_non_null(list);
    int count = 0;
    for (char name[512]; fgets(name, sizeof name, list);) {
        name[strcspn(name, " \n")] = '\0';
        if (!jdk_class(name))
            continue;
        TEXT(loaded);
        ClassError error = {};
        if (!verify_against_jdk(jdk_class(name), &loaded, &error))
            fail_msg("%s: %s", name, text_chars(&error.message));
        count++;
    }
    fclose(list);
    assert_true(count > 500);
}

TEST(test_mutants_are_judged_without_harm)
{
    const char *const names[] = {"java/util/ArrayDeque", "java/util/concurrent/FutureTask", "java/lang/FdLibm$Pow"};
    uint64_t seed = 4;
    int sound = 0, ill_typed = 0;
    for (size_t i = 0; i < 6000; i++) {
        Bytes whole = jdk_bytes(names[i % COUNT_OF(names)]);
        AUTO_FREE uint8_t *copy = mutated_copy(whole, &seed);
        SCRATCH_ARENA(arena);
        TEXT(loaded);
        ClassError error = {};
        const ClassFile *file = class_file_parse(&arena, (Bytes){copy, whole.length}, (ParseOptions){}, &error);
        if (file) {
            bool is_sound = verify_against_jdk(file, &loaded, &error);
            assert_true(error.error_class ? !is_sound && strstr(error.message.chars, "Location:")
                                          : !error.message.length);
            sound += is_sound;
            ill_typed += error.error_class != nullptr;
            class_file_release(file);
        }
        text_free(&error.message);
    }
    assert_true(sound > 200 && ill_typed > 200);
}

/* Verifies a static method of a class that is otherwise java.lang.Void. */
static bool verify_code(const char *descriptor, Bytecode bytecode, Text *loaded, ClassError *error)
{
    ClassFile file = *jdk_class("java/lang/Void");
    AUTO_RELEASE const Symbol *type = symbol_acquire(descriptor, strlen(descriptor));
    file.methods = &(MemberInfo){SYMBOL("run"), type, .access = ACC_STATIC, .bytecode = &bytecode};
    file.method_count = 1;
    return verify_against_jdk(&file, loaded, error);
}

/* A method that returns its argument. */
static void check_loads(const char *descriptor, bool is_sound, const char *expected)
{
    TEXT(loaded);
    ClassError error = {};
    Bytecode bytecode = {(const uint8_t[]){BC_ALOAD_0, BC_ARETURN}, 2, .max_stack = 1, .max_locals = 1};
    assert_int_equal(verify_code(descriptor, bytecode, &loaded, &error), is_sound);
    assert_string_equal(text_chars(&loaded), expected);
    assert_int_equal(!error.error_class, is_sound || strstr(expected, "Missing") != nullptr);
    text_free(&error.message);
}

TEST(test_classes_are_loaded_only_when_the_answer_needs_them)
{
    check_loads("(Lp/Missing;)Lp/Missing;", true, "");
    check_loads("([[Lp/Missing;)[Ljava/lang/Object;", true, "");
    check_loads("(Lp/Missing;)Ljava/util/List;", true, "java/util/List ");
    check_loads("([I)Ljava/io/Serializable;", true, "java/io/Serializable ");
    check_loads("([I)Ljava/util/List;", false, "java/util/List ");
    check_loads("([Z)[B", false, "");
    check_loads("(Ljava/lang/Byte;)Ljava/lang/Number;", true, "java/lang/Number java/lang/Byte ");
    check_loads("(Ljava/lang/Number;)Ljava/lang/Byte;", false, "java/lang/Byte java/lang/Number ");
    check_loads("(Ljava/lang/Byte;)Lp/Missing;", false, "p/Missing ");
}

/* The test would take hours if its cost were the product of the three limits. */
TEST(test_the_most_locals_frames_and_handlers_at_once)
{
    enum { LIMIT = UINT16_MAX, LAST_PC = LIMIT - 1, FULL_FRAME = 255, SAME_WITH_ONE_ITEM = 64, ITEM_OBJECT = 7 };
    static uint8_t code[LIMIT];
    code[LAST_PC - 1] = BC_RETURN;
    code[LAST_PC] = BC_ATHROW;
    static ExceptionHandler handlers[LIMIT];
    for (size_t i = 0; i < LIMIT; i++)
        handlers[i] = (ExceptionHandler){0, LAST_PC, LAST_PC, 0};
    const ClassFile *file = jdk_class("java/lang/Void");
    /* A full frame of tops, then a `same` frame for each instruction but the handler; both are written as zeros. */
    enum { MAP_BYTES = 9 + LIMIT + LAST_PC + 3 };
    static uint8_t map[4 + MAP_BYTES] = {
        0, MAP_BYTES >> 16, MAP_BYTES >> 8 & 0xFF, MAP_BYTES & 0xFF, 0xFF, 0xFF, FULL_FRAME, 0, 0, 0xFF, 0xFF};
    memcpy(map + sizeof map - 4, (uint8_t[]){SAME_WITH_ONE_ITEM, ITEM_OBJECT, 0, (uint8_t)file->super_class}, 4);
    Bytecode bytecode = {code,
                         LIMIT,
                         .stack_map = map,
                         .handlers = handlers,
                         .max_stack = 1,
                         .max_locals = LIMIT,
                         .handler_count = LIMIT};
    TEXT(loaded);
    ClassError error = {};
    assert_false(verify_code("()V", bytecode, &loaded, &error));
    assert_string_equal(text_chars(&error.message),
                        "Bad type on operand stack\nException Details:\n  Location:\n"
                        "    java/lang/Void.run()V @65534: athrow\n  Reason:\n"
                        "    Type 'java/lang/Object' is not assignable to 'java/lang/Throwable'");
    text_free(&error.message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_classes_that_start_up_uses_are_sound),
        cmocka_unit_test(test_mutants_are_judged_without_harm),
        cmocka_unit_test(test_classes_are_loaded_only_when_the_answer_needs_them),
        cmocka_unit_test(test_the_most_locals_frames_and_handlers_at_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
