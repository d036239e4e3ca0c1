/* atomics.h: the one atomics layer, over libatomic_ops. Read-modify-write operations are full barriers. */
#ifndef TENURE_BASE_ATOMICS_H
#define TENURE_BASE_ATOMICS_H
#include "base/defs.h"
#include <atomic_ops.h>

/* Defines atomic_{load,store,cas,exchange_if,add,swap}_NAME. Loads acquire and stores release; exchange_if is a
 * CAS that returns what it found; add and swap return the old value. */
#define DEFINE_ATOMICS(name, Type, AoType, prefix)                                               \
    static inline Type atomic_load_##name(const volatile Type *cell)                             \
    {                                                                                            \
        return prefix##load_acquire((const volatile AoType *)cell);                              \
    }                                                                                            \
    static inline void atomic_store_##name(volatile Type *cell, Type value)                      \
    {                                                                                            \
        prefix##store_release((volatile AoType *)cell, value);                                   \
    }                                                                                            \
    static inline bool atomic_cas_##name(volatile Type *cell, Type expected, Type value)         \
    {                                                                                            \
        return prefix##compare_and_swap_full((volatile AoType *)cell, expected, value);          \
    }                                                                                            \
    static inline Type atomic_exchange_if_##name(volatile Type *cell, Type expected, Type value) \
    {                                                                                            \
        return prefix##fetch_compare_and_swap_full((volatile AoType *)cell, expected, value);    \
    }                                                                                            \
    static inline Type atomic_add_##name(volatile Type *cell, Type amount)                       \
    {                                                                                            \
        return prefix##fetch_and_add_full((volatile AoType *)cell, amount);                      \
    }                                                                                            \
    static inline Type atomic_swap_##name(volatile Type *cell, Type value)                       \
    {                                                                                            \
        Type old = *cell;                                                                        \
        while (!atomic_cas_##name(cell, old, value))                                             \
            old = *cell;                                                                         \
        return old;                                                                              \
    }

DEFINE_ATOMICS(u8, uint8_t, unsigned char, AO_char_)
DEFINE_ATOMICS(u16, uint16_t, unsigned short, AO_short_)
DEFINE_ATOMICS(u32, uint32_t, unsigned, AO_int_)
DEFINE_ATOMICS(u64, uint64_t, AO_t, AO_)

/* `cell` is the address of a pointer of any type. */
static inline void *atomic_load_pointer(const volatile void *cell)
{
    return (void *)atomic_load_u64(cell);
}

static inline void atomic_store_pointer(volatile void *cell, const void *value)
{
    atomic_store_u64(cell, (uint64_t)value);
}

static inline bool atomic_cas_pointer(volatile void *cell, const void *expected, const void *value)
{
    return atomic_cas_u64(cell, (uint64_t)expected, (uint64_t)value);
}

/* Orders earlier stores before later loads. A locked add is several times cheaper than the mfence of AO_nop_full. */
static inline void atomic_fence(void)
{
    volatile uint32_t cell = 0;
    atomic_add_u32(&cell, 0);
}

/* Orders everything else, which on x86-64 only the C compiler could reorder. */
static inline void atomic_order(void)
{
    AO_compiler_barrier();
}

static inline void atomic_spin_pause(void)
{
    __builtin_ia32_pause();
}
#endif
