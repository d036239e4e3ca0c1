/* string_test.c: modified UTF-8 and the table of interned strings, on a heap that is one allocation buffer. */
#include "base/memory.h"
#include "gc/barrier.h"
#include "runtime/intern.h"
#include "runtime/java_string.h"
#include "threads/thread.h"
#include "unit.h"
#include <stdio.h>
#include <sys/mman.h>

enum { HEAP_BYTES = 64 << 20, MANY = 20000 };

static Thread thread;

static int make_heap([[maybe_unused]] void **fixture)
{
    static Arena metadata = {.is_metadata = true};
    char *memory = mmap(nullptr, (size_t)CARD_TABLE_BYTES + HEAP_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    heap_base = memory + CARD_TABLE_BYTES;
    thread.mutator.buffer = (AllocationBuffer){.top = heap_base + OBJECT_ALIGNMENT, .limit = heap_base + HEAP_BYTES};
    known.array_of[TYPE_BYTE] = arena_alloc_aligned(&metadata, sizeof(Class), CLASS_ALIGNMENT);
    known.String = arena_alloc_aligned(&metadata, sizeof(Class), CLASS_ALIGNMENT);
    known.String->instance_bytes = 16;
    offset_of.String_value = 8;
    offset_of.String_coder = 12;
    return memory == MAP_FAILED;
}

static void check_decoding(const char *chars, Coder coder, const uint16_t *expected, int32_t length)
{
    uint16_t units[8];
    const Object *string = string_from_utf8(&thread, chars);
    assert_int_equal(string_view(string).coder, coder);
    assert_int_equal(string_length(string), length);
    string_copy_utf16(string, 0, length, units);
    assert_memory_equal(units, expected, length * sizeof(uint16_t));
}

TEST(test_utf8_is_decoded_into_the_narrowest_coder)
{
    check_decoding("a\xC0\x80\xC3\xBF", CODER_LATIN1, (uint16_t[]){'a', 0, 0xFF}, 3);
    check_decoding("\xC4\x80\xE2\x82\xAC", CODER_UTF16, (uint16_t[]){0x100, 0x20AC}, 2);
    check_decoding("\xED\xA0\xBD\xED\xB8\x80", CODER_UTF16, (uint16_t[]){0xD83D, 0xDE00}, 2);
    check_decoding("\xF0\x9F\x98\x80", CODER_UTF16, (uint16_t[]){0xD83D, 0xDE00}, 2);
}

TEST(test_stray_bytes_stand_for_themselves)
{
    check_decoding("\x80z\xE2\x82", CODER_LATIN1, (uint16_t[]){0x80, 'z', 0xE2, 0x82}, 4);
}

TEST(test_every_unit_survives_encoding)
{
    static uint16_t units[UINT16_MAX + 1], decoded[UINT16_MAX + 1];
    for (size_t i = 0; i < COUNT_OF(units); i++)
        units[i] = (uint16_t)i;
    AUTO_FREE char *chars = string_to_utf8(string_from_utf16(&thread, units, COUNT_OF(units)));
    const Object *string = string_from_utf8(&thread, chars);
    assert_int_equal(string_length(string), COUNT_OF(units));
    string_copy_utf16(string, 0, COUNT_OF(units), decoded);
    assert_memory_equal(units, decoded, sizeof units);
}

static Object *intern_number(int number)
{
    char chars[16];
    assert_true(snprintf(chars, sizeof chars, "%d", number) > 0);
    HANDLE_SCOPE(&thread);
    return string_intern(&thread, handle_new(&thread, string_from_utf8(&thread, chars)));
}

TEST(test_a_symbol_and_a_string_intern_alike)
{
    Object *string =
        string_intern(&thread, handle_new(&thread, string_from_utf16(&thread, (uint16_t[]){'c', 0xE9}, 2)));
    assert_ptr_equal(string_intern_symbol(&thread, symbol_intern("c\xC3\xA9")), string);
}

static Ref first_young, first_dead;
static uint32_t visit_count;

static bool is_young(Ref ref)
{
    return ref >= first_young;
}

static void count_and_clear([[maybe_unused]] RefVisitor *self, Ref *place)
{
    visit_count++;
    *place = *place >= first_dead ? 0 : *place;
}

static uint32_t collect(bool young_only)
{
    visit_count = 0;
    intern_table_visit(&(WeakVisitor){{count_and_clear}, is_young, young_only, nullptr});
    return visit_count;
}

static Ref next_ref(void)
{
    return ref_encode((Object *)thread.mutator.buffer.top);
}

TEST(test_young_pauses_visit_only_young_entries_across_growth)
{
    static Object *strings[MANY];
    collect(false);
    assert_int_equal(intern_table_count(), 0);
    first_dead = UINT32_MAX;
    for (int i = 0; i < MANY; i++) {
        first_young = i == MANY / 4 ? next_ref() : first_young;
        first_dead = i == MANY / 2 ? next_ref() : first_dead;
        strings[i] = intern_number(i);
    }
    assert_int_equal(collect(true), MANY);
    assert_int_equal(collect(true), MANY / 4);
    assert_int_equal(collect(false), MANY / 2);
    assert_int_equal(intern_table_count(), MANY / 2);
    for (int i = 0; i < MANY; i++)
        assert_int_equal(intern_number(i) == strings[i], i < MANY / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_utf8_is_decoded_into_the_narrowest_coder),
        cmocka_unit_test(test_stray_bytes_stand_for_themselves),
        cmocka_unit_test(test_every_unit_survives_encoding),
        cmocka_unit_test(test_a_symbol_and_a_string_intern_alike),
        cmocka_unit_test(test_young_pauses_visit_only_young_entries_across_growth),
    };
    return cmocka_run_group_tests(tests, make_heap, nullptr);
}
