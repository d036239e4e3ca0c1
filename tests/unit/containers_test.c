/* containers_test.c: maps, symbols, vectors and texts, against plain arrays as models. */
#include "base/map.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/vector.h"
#include "unit.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEYS = 3000 };

static const void *key_of(uint32_t number)
{
    return (const void *)(((uintptr_t)number + 1) * 256);
}

static bool is_odd_and_count(MapEntry *entry, void *visits)
{
    ++*(uint32_t *)visits;
    return (uintptr_t)entry->value % 2;
}

TEST(test_map_agrees_with_an_array)
{
    static uintptr_t model[KEYS];
    Map map = {};
    uint64_t seed = 1;
    for (uintptr_t step = 1; step <= 100000; step++) {
        uint32_t number = random_below(&seed, KEYS);
        assert_int_equal(map_get(&map, key_of(number)), model[number]);
        model[number] = random_below(&seed, 3) ? step : 0;
        if (model[number])
            map_put(&map, key_of(number), (void *)step);
        else
            map_remove(&map, key_of(number));
        if (step % 5000)
            continue;
        uint32_t visits = 0, before = map.count, left = 0;
        map_remove_if(&map, is_odd_and_count, &visits);
        assert_int_equal(visits, before);
        for (uint32_t i = 0; i < KEYS; i++) {
            model[i] = model[i] % 2 ? 0 : model[i];
            left += model[i] != 0;
        }
        assert_int_equal(map.count, left);
    }
    map_free(&map);
    assert_null(map_get(&map, key_of(0)));
}

static const Symbol *acquire_numbered(uint32_t number)
{
    char name[64];
    return symbol_acquire(name, (size_t)snprintf(name, sizeof name, "%0*u", (int)(number % 40), number));
}

TEST(test_symbols_keep_their_address_while_others_come_and_go)
{
    static const Symbol *held[100000];
    uint64_t seed = 2;
    for (int step = 0; step < 400000; step++) {
        uint32_t number = random_below(&seed, COUNT_OF(held));
        const Symbol *symbol = acquire_numbered(number);
        if (!held[number]) {
            assert_int_equal(symbol->references, 1);
            held[number] = symbol;
            continue;
        }
        assert_ptr_equal(symbol, held[number]);
        symbol_release(symbol);
        symbol_release(symbol);
        held[number] = nullptr;
    }
}

TEST(test_interned_symbol_outlives_its_releases)
{
    const Symbol *symbol = symbol_acquire("java/lang/Objects", strlen("java/lang/Object"));
    assert_ptr_equal(SYMBOL("java/lang/Object"), symbol);
    symbol_release(symbol);
    assert_ptr_not_equal(symbol_intern("java/lang/Objecu"), symbol);
    assert_string_equal(symbol->chars, "java/lang/Object");
    assert_int_equal(symbol_intern("")->length, 0);
}

TEST(test_a_symbol_too_long_for_low_memory_is_cut_between_characters)
{
    char *text = calloc(GB, 1);
    assert_non_null(text);
    memcpy(text + SYMBOL_MAX_LENGTH - 1, "\xC3\xA9", sizeof "\xC3\xA9");
    AUTO_RELEASE const Symbol *symbol = symbol_acquire(text, GB);
    free(text);
    assert_int_equal(symbol->length, SYMBOL_MAX_LENGTH - 1);
}

TEST(test_every_byte_of_a_symbol_affects_its_hash)
{
    char name[48];
    for (size_t length = 1; length <= sizeof name; length++) {
        memset(name, 'a', length);
        AUTO_RELEASE const Symbol *plain = symbol_acquire(name, length);
        for (size_t i = 0; i < length; i++) {
            name[i] = 'b';
            AUTO_RELEASE const Symbol *changed = symbol_acquire(name, length);
            assert_int_not_equal(changed->hash, plain->hash);
            name[i] = 'a';
        }
    }
}

TEST(test_vector_may_push_its_own_element)
{
    VECTOR(int) vector = {};
    VECTOR_PUSH(&vector, 1);
    for (int i = 1; i < 1000; i++)
        VECTOR_PUSH(&vector, vector.items[i - 1] + 1);
    int sum = 0;
    VECTOR_FOR_EACH (item, &vector)
        sum += *item;
    assert_int_equal(sum, 500500);
    assert_int_equal(VECTOR_POP(&vector), 1000);
    VECTOR_FREE(&vector);
}

TEST(test_text_is_whole_at_every_length)
{
    for (int width = 1; width < 600; width++) {
        TEXT(text);
        assert_string_equal(text_chars(&text), "");
        text_append(&text, "<");
        text_printf(&text, "%*d", width, 7);
        text_append_bytes(&text, ">>", 1);
        assert_int_equal(text.length, width + 2);
        assert_string_equal(text.chars + width, "7>");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_map_agrees_with_an_array),
        cmocka_unit_test(test_symbols_keep_their_address_while_others_come_and_go),
        cmocka_unit_test(test_interned_symbol_outlives_its_releases),
        cmocka_unit_test(test_a_symbol_too_long_for_low_memory_is_cut_between_characters),
        cmocka_unit_test(test_every_byte_of_a_symbol_affects_its_hash),
        cmocka_unit_test(test_vector_may_push_its_own_element),
        cmocka_unit_test(test_text_is_whole_at_every_length),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
