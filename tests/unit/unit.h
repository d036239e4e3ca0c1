/* unit.h: cmocka, with the headers that it needs first, and a seeded generator for property tests. */
#ifndef TENURE_TESTS_UNIT_H
#define TENURE_TESTS_UNIT_H
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka does not declare that a failed assertion never returns. */
#ifdef __clang_analyzer__
#undef assert_non_null
#define assert_non_null(pointer) ((pointer) ? (void)0 : __builtin_trap())
#endif

/* Declares a test that takes no fixture. */
#define TEST(name) static void name([[maybe_unused]] void **fixture)

/* A number below `bound`, by xorshift; `seed` is not 0. */
static inline uint32_t random_below(uint64_t *seed, uint32_t bound)
{
    if (!bound)
        __builtin_trap();
    *seed ^= *seed << 13;
    *seed ^= *seed >> 7;
    *seed ^= *seed << 17;
    return (uint32_t)((*seed >> 16) % bound);
}
#endif
