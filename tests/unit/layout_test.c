/* layout_test.c: field layouts of random hierarchies. */
#include "linker/layout.h"
#include "unit.h"
#include <string.h>

enum { MAX_FIELDS = 12, MAX_DEPTH = 6, MAX_BYTES = 8 << 10, STATICS_START = 96 };

static Arena arena;

/* One letter for each field: a descriptor's, preceded by 's' if static or by 'c' if contended. */
static Class *lay_out(Class *super, const char *letters, uint16_t class_annotations)
{
    Class *cls = ARENA_NEW(&arena, Class, 1);
    cls->super = super;
    cls->file = arena_copy(&arena, &(ClassFile){.vm_annotations = class_annotations}, sizeof(ClassFile));
    cls->fields = ARENA_NEW(&arena, Field, strlen(letters));
    for (const char *at = letters; *at; at++) {
        MemberInfo *info = ARENA_NEW(&arena, MemberInfo, 1);
        info->access = *at == 's' ? ACC_STATIC : 0;
        info->vm_annotations = *at == 'c' ? VM_CONTENDED : 0;
        at += *at == 's' || *at == 'c';
        cls->fields[cls->field_count++] = (Field){.holder = cls, .info = info, .type = descriptor_type(at)};
    }
    layout_instance_fields(cls, &arena);
    layout_static_fields(cls, STATICS_START);
    return cls;
}

static uint32_t size_of(const Field *field)
{
    return 1U << basic_type_info[field->type].size_log2;
}

/* Marks the field's bytes with its type, and returns their number. */
static uint32_t occupy(uint8_t *bytes, const Field *field, uint32_t start, uint32_t end)
{
    assert_int_equal(field->offset % size_of(field), 0);
    assert_in_range(field->offset, start, end - size_of(field));
    for (uint32_t i = 0; i < size_of(field); i++) {
        assert_int_equal(bytes[field->offset + i], 0);
        bytes[field->offset + i] = field->type;
    }
    return size_of(field);
}

/* Returns the bytes that the header and the fields need. */
static uint32_t check_instance(const Class *cls)
{
    uint8_t bytes[MAX_BYTES] = {};
    uint32_t used = sizeof(Object), end = cls->instance_bytes;
    for (const Class *holder = cls; holder; holder = holder->super) {
        for (const Field *field = holder->fields; field < holder->fields + holder->field_count; field++)
            used += field_is_static(field) ? 0 : occupy(bytes, field, sizeof(Object), end);
    }
    uint32_t previous_end = 0;
    for (const RefRun *run = cls->ref_runs; run && run < cls->ref_runs + cls->ref_run_count; run++) {
        assert_true(run->offset >= previous_end);
        previous_end = run->offset + run->count * sizeof(Ref);
        for (uint32_t at = run->offset; at < previous_end; at++) {
            assert_int_equal(bytes[at], TYPE_REFERENCE);
            bytes[at] = 0;
        }
    }
    assert_null(memchr(bytes, TYPE_REFERENCE, sizeof(bytes)));
    return used;
}

static void check_statics(const Class *cls)
{
    uint8_t bytes[MAX_BYTES] = {};
    uint32_t used = STATICS_START;
    for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++)
        used += field_is_static(field) ? occupy(bytes, field, STATICS_START, cls->mirror_bytes) : 0;
    assert_int_equal(cls->mirror_bytes, align_up(used, OBJECT_ALIGNMENT));
    for (uint32_t at = STATICS_START; at < cls->mirror_bytes; at++)
        assert_int_equal(bytes[at] == TYPE_REFERENCE, at < STATICS_START + cls->static_ref_count * sizeof(Ref));
}

static Class *random_subclass(uint64_t *seed, Class *super, char prefix)
{
    char letters[2 * MAX_FIELDS + 1] = {}, *at = letters;
    for (uint32_t count = random_below(seed, MAX_FIELDS); count; count--) {
        if (!random_below(seed, 4))
            *at++ = prefix;
        *at++ = "ZBCSIFJDLLLL"[random_below(seed, 12)];
    }
    return lay_out(super, letters, 0);
}

TEST(test_fields_never_overlap_and_waste_less_than_a_word)
{
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        Class *cls = nullptr;
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            cls = random_subclass(&seed, cls, 's');
            assert_int_equal(cls->instance_bytes, align_up(check_instance(cls), OBJECT_ALIGNMENT));
            check_statics(cls);
        }
        arena_release(&arena);
    }
}

TEST(test_reference_runs_are_exact_around_padding)
{
    uint64_t seed = 2;
    for (int round = 0; round < 500; round++) {
        Class *cls = nullptr;
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            cls = random_subclass(&seed, cls, 'c');
            assert_true(check_instance(cls) <= cls->instance_bytes);
        }
        arena_release(&arena);
    }
}

TEST(test_interleaved_references_make_one_run)
{
    const Class *cls = lay_out(nullptr, "LBLJLILSL", 0);
    assert_int_equal(cls->ref_run_count, 1);
    assert_int_equal(cls->ref_runs[0].count, 5);
}

TEST(test_contended_field_is_padded_from_all_others)
{
    Class *cls = lay_out(nullptr, "IcBI", 0);
    const Class *subclass = lay_out(cls, "B", 0);
    assert_true(cls->fields[1].offset >= cls->fields[2].offset + CONTENDED_PADDING_BYTES);
    assert_true(subclass->fields[0].offset > cls->fields[1].offset + CONTENDED_PADDING_BYTES);
}

TEST(test_contended_class_is_padded_at_both_ends)
{
    const Class *cls = lay_out(nullptr, "J", VM_CONTENDED);
    assert_int_equal(cls->fields[0].offset, sizeof(Object) + CONTENDED_PADDING_BYTES);
    assert_int_equal(cls->instance_bytes, cls->fields[0].offset + sizeof(int64_t) + CONTENDED_PADDING_BYTES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_fields_never_overlap_and_waste_less_than_a_word),
        cmocka_unit_test(test_reference_runs_are_exact_around_padding),
        cmocka_unit_test(test_interleaved_references_make_one_run),
        cmocka_unit_test(test_contended_field_is_padded_from_all_others),
        cmocka_unit_test(test_contended_class_is_padded_at_both_ends),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
