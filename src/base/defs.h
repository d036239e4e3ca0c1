/* defs.h: the marks, assertions and arithmetic that every room uses. */
#ifndef TENURE_BASE_DEFS_H
#define TENURE_BASE_DEFS_H
#include <stddef.h>
#include <stdint.h>

/* Allocates in the heap, blocks or runs Java: every raw Object pointer and Ref dies at the call. */
#define MAY_GC
/* May return NULL or false with an exception pending on the thread. */
#define THROWS

#define NORETURN __attribute__((noreturn))
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CONCAT_EXPANDED(a, b) a##b
#define CONCAT(a, b) CONCAT_EXPANDED(a, b)

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)
#define GB ((size_t)1 << 30)
#define PAGE_BYTES (4 * KB)

#ifndef TENURE_DEBUG
#define TENURE_DEBUG 0
#endif

/* A broken VM invariant: prints the message and aborts. */
NORETURN PRINTF_LIKE(1) void fatal(const char *format, ...);

/* A fault of the user's that stops the VM from starting: prints the message and exits with 1. */
NORETURN PRINTF_LIKE(1) void fail_startup(const char *format, ...);

/* GUARANTEE is checked in every build, ASSERT in the debug build. */
#define GUARANTEE(condition) (LIKELY(condition) ? (void)0 : fatal("%s:%d: %s", __FILE_NAME__, __LINE__, #condition))
#define ASSERT(condition) (TENURE_DEBUG ? GUARANTEE(condition) : (void)0)

/* `alignment` is a power of two. */
static inline size_t align_up(size_t value, size_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline size_t align_down(size_t value, size_t alignment)
{
    return value & ~(alignment - 1);
}
#endif
