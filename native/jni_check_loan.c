/* jni_check_loan.c: finds overruns of the copies that native code borrows, and releases of anything else.
 * Locking: LOCK_LIBRARIES guards the table of loans. */
#include "base/lock.h"
#include "base/map.h"
#include "native/jni_check.h"

enum { GUARD_BYTES = 64, GUARD_VALUE = 0xAB };

typedef struct {
    void *original;
    size_t size_bytes;
    const char *lender;
    alignas(16) uint8_t bytes[]; /* a guard, the elements and a guard */
} Loan;

static Map loans; /* by the address of their elements */

void *jni_loan_begin(void *original, size_t size_bytes, const char *lender)
{
    if (!original)
        return nullptr;
    Loan *loan = mem_alloc(sizeof(Loan) + size_bytes + 2 * (size_t)GUARD_BYTES);
    *loan = (Loan){original, size_bytes, lender};
    memset(loan->bytes, GUARD_VALUE, size_bytes + 2 * (size_t)GUARD_BYTES);
    void *elements = memcpy(loan->bytes + GUARD_BYTES, original, size_bytes);
    LOCK_SCOPE(LOCK_LIBRARIES);
    map_put(&loans, elements, loan);
    return elements;
}

static Loan *find_loan(const void *elements, bool removes)
{
    LOCK_SCOPE(LOCK_LIBRARIES);
    Loan *loan = elements ? map_get(&loans, elements) : nullptr;
    if (loan && removes)
        map_remove(&loans, elements);
    return loan;
}

static bool is_intact(const uint8_t *guard)
{
    return guard[0] == GUARD_VALUE && memcmp(guard, guard + 1, GUARD_BYTES - 1) == 0;
}

void *jni_loan_end(const JniCheck *check, const void *elements, size_t size_bytes, const char *lender, jint mode)
{
    if (mode != 0 && mode != JNI_COMMIT && mode != JNI_ABORT)
        jni_check_fail(check, "the mode %d is none of 0, JNI_COMMIT and JNI_ABORT", mode);
    Loan *loan = find_loan(elements, mode != JNI_COMMIT);
    if (!loan || strcmp(loan->lender, lender) != 0)
        jni_check_fail(check, "%p did not come from %s, or has been released already", elements, lender);
    if (size_bytes != loan->size_bytes)
        jni_check_fail(check, "%p was got from another object", elements);
    if (!is_intact(loan->bytes) || !is_intact(loan->bytes + GUARD_BYTES + size_bytes))
        jni_check_fail(check, "native code has written outside the %zu bytes that it got", size_bytes);
    void *original = memcpy(loan->original, elements, size_bytes);
    if (mode != JNI_COMMIT)
        mem_free(loan);
    return original;
}
