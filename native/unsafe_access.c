/* unsafe_access.c: Unsafe's loads, stores and atomic updates. All are intrinsics that never decline, and that goes for
 * the library's wrappers with weaker orderings too: on x86-64 only a volatile store needs a fence. */
#include "base/atomics.h"
#include "gc/barrier.h"
#include "native/intrinsic.h"
#include "native/unsafe.h"
#include "object/class.h"

enum { BASE_SLOT = 1, VALUE_SLOT = 4 };

#define CELL(Type) ((Type *)unsafe_address(arguments, BASE_SLOT))
#define VALUE(number, slots) argument(arguments, VALUE_SLOT + (number) * (slots)).bits

static void after_primitive_store(Arguments arguments)
{
}

static void after_reference_store(Arguments arguments)
{
    const Object *base = argument_object(arguments, BASE_SLOT);
    card_mark(class_is_array(object_class(base)) ? CELL(void) : base);
}

#define ACCESSORS(kind, Type, loaded, after_store)                      \
    typedef volatile Type Unaligned_##kind __attribute__((aligned(1))); \
    INTRINSIC(get_##kind)                                               \
    {                                                                   \
        Type value = *CELL(Unaligned_##kind);                           \
        return done_long(loaded);                                       \
    }                                                                   \
    INTRINSIC(put_##kind)                                               \
    {                                                                   \
        *CELL(Unaligned_##kind) = (Type)VALUE(0, 1);                    \
        after_store(arguments);                                         \
        return done_void();                                             \
    }                                                                   \
    INTRINSIC(put_volatile_##kind)                                      \
    {                                                                   \
        put_##kind(t, arguments);                                       \
        atomic_fence();                                                 \
        return done_void();                                             \
    }

ACCESSORS(boolean, uint8_t, value != 0, after_primitive_store)
ACCESSORS(byte, int8_t, value, after_primitive_store)
ACCESSORS(char, uint16_t, value, after_primitive_store)
ACCESSORS(short, int16_t, value, after_primitive_store)
ACCESSORS(int, int32_t, value, after_primitive_store)
ACCESSORS(long, int64_t, value, after_primitive_store)
ACCESSORS(reference, Ref, value, after_reference_store)

#define UPDATES(kind, width, slots, after_store)                                                               \
    INTRINSIC(compare_and_set_##kind)                                                                          \
    {                                                                                                          \
        bool is_set = atomic_cas_u##width(CELL(uint##width##_t), VALUE(0, slots), VALUE(1, slots));            \
        after_store(arguments);                                                                                \
        return done_long(is_set);                                                                              \
    }                                                                                                          \
    INTRINSIC(compare_and_exchange_##kind)                                                                     \
    {                                                                                                          \
        uint64_t found = atomic_exchange_if_u##width(CELL(uint##width##_t), VALUE(0, slots), VALUE(1, slots)); \
        after_store(arguments);                                                                                \
        return done_long((int64_t)found);                                                                      \
    }                                                                                                          \
    INTRINSIC(get_and_set_##kind)                                                                              \
    {                                                                                                          \
        uint64_t found = atomic_swap_u##width(CELL(uint##width##_t), VALUE(0, slots));                         \
        after_store(arguments);                                                                                \
        return done_long((int64_t)found);                                                                      \
    }

UPDATES(int, 32, 1, after_primitive_store)
UPDATES(long, 64, 2, after_primitive_store)
UPDATES(reference, 32, 1, after_reference_store)

INTRINSIC_VALUE(get_and_add_int, slot_of_int(atomic_add_u32(CELL(uint32_t), VALUE(0, 1))))
INTRINSIC_VALUE(get_and_add_long, slot_of_long(atomic_add_u64(CELL(uint64_t), VALUE(0, 2))))
INTRINSIC_VALUE(full_fence, (atomic_fence(), SLOT_VOID))
INTRINSIC_VALUE(partial_fence, SLOT_VOID)

/* The forms that take a byte order after the usual arguments. */
#define ORDERED_ACCESSORS(kind, Type, width, slots)                                                        \
    INTRINSIC(get_ordered_##kind)                                                                          \
    {                                                                                                      \
        Type value = *CELL(Unaligned_##kind);                                                              \
        return done_long(argument(arguments, VALUE_SLOT).i ? (Type)__builtin_bswap##width(value) : value); \
    }                                                                                                      \
    INTRINSIC(put_ordered_##kind)                                                                          \
    {                                                                                                      \
        Type value = (Type)VALUE(0, 1);                                                                    \
        *CELL(Unaligned_##kind) =                                                                          \
            argument(arguments, VALUE_SLOT + (slots)).i ? (Type)__builtin_bswap##width(value) : value;     \
        return done_void();                                                                                \
    }

ORDERED_ACCESSORS(char, uint16_t, 16, 1)
ORDERED_ACCESSORS(short, int16_t, 16, 1)
ORDERED_ACCESSORS(int, int32_t, 32, 1)
ORDERED_ACCESSORS(long, int64_t, 64, 2)

/* clang-format off */
#define ROW(name, parameters, result, function) {name, "(" UNSAFE_PLACE parameters ")" result, nullptr, function}

#define ACCESSOR_ROWS(Name, T, kind) \
    ROW("get" Name, "", T, get_##kind),           ROW("put" Name, T, "V", put_##kind), \
    ROW("get" Name "Opaque", "", T, get_##kind),  ROW("put" Name "Opaque", T, "V", put_##kind), \
    ROW("get" Name "Acquire", "", T, get_##kind), ROW("put" Name "Release", T, "V", put_##kind), \
    ROW("get" Name "Volatile", "", T, get_##kind), ROW("put" Name "Volatile", T, "V", put_volatile_##kind)

#define UPDATE_ROWS_WITH(Name, Order, T, kind) \
    ROW("weakCompareAndSet" Name Order, T T, "Z", compare_and_set_##kind), \
    ROW("compareAndExchange" Name Order, T T, T, compare_and_exchange_##kind), \
    ROW("getAndSet" Name Order, T, T, get_and_set_##kind)

#define UPDATE_ROWS(Name, T, kind) \
    ROW("compareAndSet" Name, T T, "Z", compare_and_set_##kind), \
    ROW("weakCompareAndSet" Name "Plain", T T, "Z", compare_and_set_##kind), \
    UPDATE_ROWS_WITH(Name, "", T, kind), UPDATE_ROWS_WITH(Name, "Acquire", T, kind), \
    UPDATE_ROWS_WITH(Name, "Release", T, kind)

#define UNALIGNED_ROWS(Name, T, kind) \
    ROW("get" Name "Unaligned", "", T, get_##kind),          ROW("put" Name "Unaligned", T, "V", put_##kind), \
    ROW("get" Name "Unaligned", "Z", T, get_ordered_##kind), ROW("put" Name "Unaligned", T "Z", "V", put_ordered_##kind)

BUILTINS(UNSAFE_CLASS,
    ACCESSOR_ROWS("Reference", "Ljava/lang/Object;", reference), ACCESSOR_ROWS("Int", "I", int),
    ACCESSOR_ROWS("Long", "J", long), ACCESSOR_ROWS("Boolean", "Z", boolean), ACCESSOR_ROWS("Byte", "B", byte),
    ACCESSOR_ROWS("Char", "C", char), ACCESSOR_ROWS("Short", "S", short), ACCESSOR_ROWS("Float", "F", int),
    ACCESSOR_ROWS("Double", "D", long),
    UPDATE_ROWS("Reference", "Ljava/lang/Object;", reference), UPDATE_ROWS("Int", "I", int),
    UPDATE_ROWS("Long", "J", long),
    UNALIGNED_ROWS("Char", "C", char), UNALIGNED_ROWS("Short", "S", short), UNALIGNED_ROWS("Int", "I", int),
    UNALIGNED_ROWS("Long", "J", long),
    ROW("getAndAddInt", "I", "I", get_and_add_int), ROW("getAndAddLong", "J", "J", get_and_add_long),
    {"fullFence", "()V", nullptr, full_fence}, {"loadFence", "()V", nullptr, partial_fence},
    {"storeFence", "()V", nullptr, partial_fence}, {"storeStoreFence", "()V", nullptr, partial_fence});
/* clang-format on */
