/* unit.h: cmocka, with the headers that it needs first, and a seeded generator for property tests. */
#ifndef TENURE_TESTS_UNIT_H
#define TENURE_TESTS_UNIT_H
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Declares a test that takes no fixture. */
#define TEST(name) static void name([[maybe_unused]] void **fixture)

/* A number below `bound`, by xorshift; `seed` is not 0. */
static inline uint32_t random_below(uint64_t *seed, uint32_t bound)
{
    *seed ^= *seed << 13;
    *seed ^= *seed >> 7;
    *seed ^= *seed << 17;
    return (uint32_t)((*seed >> 16) % bound);
}
#endif
