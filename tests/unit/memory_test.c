/* memory_test.c: what native memory and locks do when things go wrong. Each case runs in a child process. */
#include "base/lock.h"
#include "base/memory.h"
#include "unit.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int wait_status_of(void (*run)(void))
{
    pid_t child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){});
        run();
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

#ifndef __SANITIZE_ADDRESS__ /* which cannot run under a limit on data */
static void exhaust_and_recover(void)
{
    char *before = mem_copy_string("kept");
    struct rlimit limit;
    getrlimit(RLIMIT_DATA, &limit);
    setrlimit(RLIMIT_DATA, &(struct rlimit){32 * MB, limit.rlim_max});
    while (mem_try_alloc(4 * KB))
        continue;
    GUARANTEE(!mem_is_exhausted());
    char *grown = mem_realloc(mem_realloc(before, 8 * KB), 16 * KB), *zeroed = mem_alloc_zeroed(8, KB);
    GUARANTEE(strcmp(grown, "kept") == 0 && !zeroed[8 * KB - 1] && mem_is_exhausted());
    mem_free(zeroed);
    /* Lasting blocks do not keep passing ones from being used again. */
    for (size_t i = 0; i < 10000; i++) {
        char *passing = memset(mem_alloc(i * 100), 1, i * 100);
        zeroed = mem_alloc_zeroed(8, KB);
        mem_free(passing);
        GUARANTEE(!zeroed[0] && !zeroed[8 * KB - 1]);
        mem_free(zeroed);
    }
    GUARANTEE(strcmp(grown, "kept") == 0);
    mem_free(grown);
    GUARANTEE(!mem_is_exhausted());
}

TEST(test_reserve_serves_when_malloc_fails)
{
    assert_int_equal(wait_status_of(exhaust_and_recover), 0);
}
#endif

static void lock_in_order(void)
{
    LOCK_SCOPE(LOCK_HEAP);
    LOCK_SCOPE(LOCK_LOG);
    GUARANTEE(lock_any_held() == TENURE_DEBUG);
}

static void lock_out_of_order(void)
{
    LOCK_SCOPE(LOCK_LOG);
    LOCK_SCOPE(LOCK_HEAP);
}

TEST(test_debug_build_aborts_on_locks_out_of_order)
{
    assert_int_equal(wait_status_of(lock_in_order), 0);
    assert_int_equal(WTERMSIG(wait_status_of(lock_out_of_order)), TENURE_DEBUG ? SIGABRT : 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifndef __SANITIZE_ADDRESS__
        cmocka_unit_test(test_reserve_serves_when_malloc_fails),
#endif
        cmocka_unit_test(test_debug_build_aborts_on_locks_out_of_order),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
