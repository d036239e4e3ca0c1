/* class_file_test.c: the parser on the JDK's classes, whole, cut short and mutated. */
#include "classfile/attribute.h"
#include "jdk_classes.h"

/* Between them they have every attribute that javac writes for the JDK. */
static const char *const samples[] = {
    "java/lang/Object",
    "java/lang/Deprecated",
    "java/util/Optional",
    "java/util/function/Function",
    "java/lang/constant/ConstantDesc",
    "java/util/Collections$1",
    "java/lang/Byte",
    "sun/security/pkcs/SignerInfo$AlgorithmInfo",
};

/* The error's class, or NULL. A file that passes has its lazily read tables read. */
static const char *parse_verdict(Bytes bytes, ParseOptions options, Text *message)
{
    SCRATCH_ARENA(arena);
    ClassError error = {};
    const ClassFile *file = class_file_parse(&arena, bytes, options, &error);
    if (file) {
        Bytes again = class_file_bytes(&arena, file);
        assert_int_equal(again.length, bytes.length);
        assert_memory_equal(again.data, bytes.data, bytes.length);
    }
    assert_true(!file != !error.error_class);
    for (uint32_t i = 0; file && i < file->method_count; i++) {
        const MemberInfo *method = &file->methods[i];
        assert_true(!method->bytecode == !!(method->access & (ACC_NATIVE | ACC_ABSTRACT)));
        if (method->bytecode) {
            assert_true(bytecode_line_number(file, method->bytecode, 1) >= -1);
            bytecode_local_name(file, method->bytecode, 1, 0);
        }
        Bytes signature = attribute_find(file, method->attributes, SYMBOL("Signature"));
        assert_true(!signature.data || constant_is(file, read_u16(signature.data), CONSTANT_UTF8));
    }
    if (file)
        class_file_release(file);
    text_append(message, text_chars(&error.message));
    text_free(&error.message);
    return error.error_class;
}

TEST(test_structure_is_read)
{
    const ClassFile *file = jdk_class("java/lang/Byte");
    assert_int_equal(file->major_version, VERSION_17);
    assert_int_equal(file->access, ACC_PUBLIC | ACC_FINAL | ACC_SUPER);
    assert_string_equal(constant_text(file, file->super_class)->chars, "java/lang/Number");
    assert_string_equal(constant_text(file, file->interfaces.items[0])->chars, "java/lang/Comparable");
    assert_string_equal(constant_text(file, file->nest_members.items[0])->chars, "java/lang/Byte$ByteCache");
    assert_string_equal(file->source_file->chars, "Byte.java");
    assert_int_equal(file->constants[declared_member(file, "MIN_VALUE", "B")->constant_value].bits, 0xFFFFFF80);
    assert_null(file->permitted_subclasses.items);
    assert_true(jdk_class("java/lang/constant/ConstantDesc")->permitted_subclasses.count > 0);
}

TEST(test_debug_tables_are_read_on_demand)
{
    const ClassFile *file = jdk_class("java/lang/Object");
    const Bytecode *equals = declared_member(file, "equals", "(Ljava/lang/Object;)Z")->bytecode;
    assert_string_equal(bytecode_local_name(file, equals, 0, 1)->chars, "obj");
    assert_null(bytecode_local_name(file, equals, equals->length, 1));
    assert_null(bytecode_local_name(file, equals, 0, 2));
    const Bytecode *wait = declared_member(file, "wait", "()V")->bytecode;
    assert_int_equal(bytecode_line_number(file, wait, wait->length - 1), bytecode_line_number(file, wait, 1) + 1);
}

TEST(test_only_privileged_classes_speak_to_the_vm)
{
    assert_int_equal(declared_member(jdk_class("java/lang/String"), "value", "[B")->vm_annotations, VM_STABLE);
    const ClassFile *method = jdk_class("java/lang/reflect/Method");
    const char *descriptor = "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";
    assert_int_equal(declared_member(method, "invoke", descriptor)->vm_annotations,
                     VM_CALLER_SENSITIVE | VM_FORCE_INLINE);
    SCRATCH_ARENA(arena);
    const ClassFile *plain =
        class_file_parse(&arena, jdk_bytes("java/lang/reflect/Method"), (ParseOptions){}, &(ClassError){});
    assert_int_equal(declared_member(plain, "invoke", descriptor)->vm_annotations, 0);
    class_file_release(plain);
}

TEST(test_a_file_cut_at_any_byte_is_truncated)
{
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        Bytes whole = jdk_bytes(samples[i]);
        assert_non_null(whole.data);
        for (uint32_t length = 1; length < whole.length; length++) {
            AUTO_FREE uint8_t *copy = memcpy(mem_alloc(length), whole.data, length);
            TEXT(message);
            ParseOptions options = {.is_trusted = length % 2};
            assert_string_equal(parse_verdict((Bytes){copy, length}, options, &message), CLASS_FORMAT_ERROR);
            assert_string_equal(text_chars(&message), "Truncated class file");
        }
    }
}

TEST(test_a_refused_file_keeps_no_symbols)
{
    Bytes whole = jdk_bytes("java/util/Optional");
    AUTO_RELEASE const Symbol *name = symbol_acquire("orElseGet", strlen("orElseGet"));
    uint32_t references = name->references;
    TEXT(message);
    assert_non_null(parse_verdict((Bytes){whole.data, whole.length - 1}, (ParseOptions){}, &message));
    assert_int_equal(name->references, references);
}

TEST(test_mutants_pass_or_get_a_message)
{
    uint64_t seed = 1;
    uint32_t refused = 0, total = 20000;
    for (uint32_t i = 0; i < total; i++) {
        Bytes whole = jdk_bytes(samples[i % COUNT_OF(samples)]);
        AUTO_FREE uint8_t *copy = mutated_copy(whole, &seed);
        ParseOptions options = {.is_trusted = i % 3 == 0, .is_privileged = true};
        TEXT(message);
        bool is_refused = parse_verdict((Bytes){copy, whole.length}, options, &message);
        assert_int_equal(is_refused, message.length > 0);
        refused += is_refused;
    }
    assert_in_range(refused, total / 4, total - total / 10);
}

TEST(test_preview_files_need_permission)
{
    Bytes whole = jdk_bytes("java/lang/Deprecated");
    GUARANTEE(whole.data);
    AUTO_FREE uint8_t *copy = memcpy(mem_alloc(whole.length), whole.data, whole.length);
    copy[4] = copy[5] = UINT8_MAX;
    TEXT(message);
    assert_null(parse_verdict((Bytes){copy, whole.length}, (ParseOptions){.allows_preview = true}, &message));
    assert_string_equal(parse_verdict((Bytes){copy, whole.length}, (ParseOptions){}, &message),
                        "java/lang/UnsupportedClassVersionError");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_structure_is_read),
        cmocka_unit_test(test_debug_tables_are_read_on_demand),
        cmocka_unit_test(test_only_privileged_classes_speak_to_the_vm),
        cmocka_unit_test(test_a_file_cut_at_any_byte_is_truncated),
        cmocka_unit_test(test_a_refused_file_keeps_no_symbols),
        cmocka_unit_test(test_mutants_pass_or_get_a_message),
        cmocka_unit_test(test_preview_files_need_permission),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
