/* descriptor_test.c: the grammar of names and descriptors, and reading them. */
#include "classfile/descriptor.h"
#include "classfile/syntax.h"
#include "unit.h"
#include <string.h>

/* Each word of `words` must get the answer `expected`. */
static void check_words(bool (*is_legal)(const char *), bool expected, const char *words)
{
    for (const char *at = words; *at;) {
        TEXT(word);
        text_append_bytes(&word, at, strcspn(at, " "));
        if (is_legal(text_chars(&word)) != expected)
            fail_msg("wrong answer for \"%s\"", text_chars(&word));
        at += word.length + (at[word.length] == ' ');
    }
}

TEST(test_names)
{
    check_words(syntax_is_class_name, true, "A p/q/A a-b <x> [I [[Lp/A;");
    check_words(syntax_is_class_name, false, " /A A/ p//A p.A A; p/[A [ [V [A [L; [Lp/A [II");
    check_words(syntax_is_field_name, true, "a 1 <a> a-b");
    check_words(syntax_is_field_name, false, " a.b a;b a[b a/b");
    check_words(syntax_is_method_name, true, "a <init> <clinit> a-b");
    check_words(syntax_is_method_name, false, " <a> a< a> <init>x a/b");
}

TEST(test_descriptors)
{
    check_words(syntax_is_field_descriptor, true, "I Z LA; Lp/A; [[J LA)B;");
    check_words(syntax_is_field_descriptor, false, " V [V II A L; LA Lp.A; L/A; LA/; L[I; [ ()V");
    check_words(syntax_is_method_descriptor, true, "()V (IJ)[I (LA)B;)LC;");
    check_words(syntax_is_method_descriptor, false, " V ( () (V)V (I ()VV ()[V (LA)V ()II");
}

TEST(test_at_most_255_dimensions)
{
    char descriptor[MAX_ARRAY_DIMENSIONS + 3] = {};
    memset(descriptor, '[', MAX_ARRAY_DIMENSIONS + 1);
    descriptor[MAX_ARRAY_DIMENSIONS + 1] = 'I';
    assert_false(syntax_is_field_descriptor(descriptor));
    assert_true(syntax_is_field_descriptor(descriptor + 1));
}

#define IS_UTF8(literal, allows_overlong) \
    syntax_is_utf8((const uint8_t *)(literal), sizeof(literal) - 1, allows_overlong)

TEST(test_modified_utf8)
{
    assert_true(IS_UTF8("plain text, then \xC0\x80 \xC3\xA9 \xED\xA0\xBD", false));
    assert_false(IS_UTF8("a zero\0 in the first word", true));
    assert_false(IS_UTF8("\x80", true));
    assert_false(IS_UTF8("\xF0\x9F\x98\x80", true));
    assert_false(IS_UTF8("\xE2\x82", true));
    assert_false(IS_UTF8("\xC3(", true));
    assert_false(IS_UTF8("\xC1\x81", false));
    assert_false(IS_UTF8("\xE0\x80\x80", false));
    assert_true(IS_UTF8("\xC1\x81", true));
}

TEST(test_a_parenthesis_in_a_class_name_does_not_end_the_parameters)
{
    const char *descriptor = "(J[DLp/A)B;)[[Lp/C;";
    assert_int_equal(descriptor_parameter_count(descriptor), 3);
    assert_int_equal(descriptor_parameter_slots(descriptor), 4);
    assert_int_equal(descriptor_type(descriptor_result(descriptor)), TYPE_REFERENCE);
    TEXT(text);
    text_append(&text, "a/b ");
    descriptor_print_parameters(&text, descriptor);
    text_append(&text, " -> ");
    descriptor_print_type(&text, descriptor_result(descriptor));
    assert_string_equal(text_chars(&text), "a/b long, double[], p.A)B -> p.C[][]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_names),
        cmocka_unit_test(test_descriptors),
        cmocka_unit_test(test_at_most_255_dimensions),
        cmocka_unit_test(test_modified_utf8),
        cmocka_unit_test(test_a_parenthesis_in_a_class_name_does_not_end_the_parameters),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
