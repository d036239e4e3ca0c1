/* lock.c: pthread mutexes, each on its own cache line. They are held briefly, so a waiter spins before it sleeps. */
#include "base/lock.h"
#include <pthread.h>

#define AS_LOCK(name) {PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP},
#define AS_LOCK_NAME(name) "LOCK_" #name,

static struct {
    alignas(64) pthread_mutex_t mutex;
} locks[LOCK_COUNT] = {LOCKS(AS_LOCK)};

static const char *const lock_names[LOCK_COUNT] = {LOCKS(AS_LOCK_NAME)};

/* A bit for each lock that this thread holds; kept in the debug build only. */
static thread_local uint64_t held;
static_assert(LOCK_COUNT <= 64, "a bit for each lock");

LockId lock_acquire(LockId lock)
{
    if (TENURE_DEBUG) {
        if (held >> lock)
            fatal("%s taken while holding %s", lock_names[lock], lock_names[63 - __builtin_clzl(held)]);
        held |= UINT64_C(1) << lock;
    }
    pthread_mutex_lock(&locks[lock].mutex);
    return lock;
}

void lock_release(LockId lock)
{
    if (TENURE_DEBUG) {
        if (!(held >> lock & 1))
            fatal("%s released but not held", lock_names[lock]);
        held &= ~(UINT64_C(1) << lock);
    }
    pthread_mutex_unlock(&locks[lock].mutex);
}

bool lock_any_held(void)
{
    return TENURE_DEBUG && held;
}
