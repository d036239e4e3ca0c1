/* lock.h: the VM's own mutexes. None is ever held across a safepoint, a call into Java or a park, so the collector
 * may take any of them. A thread takes them in the order of the table; the debug build checks both rules.
 * Whatever must wait for long uses threads/park.h or a Java monitor. */
#ifndef TENURE_BASE_LOCK_H
#define TENURE_BASE_LOCK_H
#include "base/defs.h"

#define LOCKS(X)      \
    X(TURN)           \
    X(THREADS)        \
    X(LIBRARIES)      \
    X(LOADERS)        \
    X(MODULES)        \
    X(COMPILER)       \
    X(CALL_LINKS)     \
    X(DISPATCH)       \
    X(MONITORS)       \
    X(INTERN)         \
    X(GLOBAL_HANDLES) \
    X(SAMPLES)        \
    X(HEAP)           \
    X(DOMAINS)        \
    X(SYMBOLS)        \
    X(METADATA)       \
    X(PERF_DATA)      \
    X(LOG)            \
    X(RESERVE)

#define AS_LOCK_ID(name) LOCK_##name,
typedef enum { LOCKS(AS_LOCK_ID) LOCK_COUNT } LockId;

/* Returns `lock`. */
LockId lock_acquire(LockId lock);
void lock_release(LockId lock);

/* Whether the calling thread holds any lock; known in the debug build only. */
bool lock_any_held(void);

static inline void lock_release_indirect(const LockId *variable)
{
    lock_release(*variable);
}

/* Holds the lock until the scope closes. */
#define LOCK_SCOPE(lock) \
    LockId CONCAT(held_, __LINE__) __attribute__((cleanup(lock_release_indirect), unused)) = lock_acquire(lock)
#endif
