/* thread_memory.c: maps, recycles and binds the memory of threads. */
#include "threads/thread_memory.h"
#include "base/clock.h"
#include "base/flags.h"
#include "base/lock.h"
#include "base/memory.h"
#include "runtime/compiler.h"
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SIGNAL_STACK_BYTES = 64 << 10,
    MIN_REGION_BYTES = 64 << 10,
    MAX_REGION_BYTES = 1 << 30, /* positions take 32 bits */
    MIN_NATIVE_STACK_BYTES = 1 << 20,
    NATIVE_RESERVE_BYTES = 192 << 10, /* what the VM and JNI code may use below native_stack_limit */
    WARM_BYTES = 16 << 10,            /* what a spare region keeps committed */
    MAX_WARM_SPARES = 16,
    FIRST_LOCK_STACK_ENTRIES = 8,
};

static thread_local Thread *current;

/* Warm spares keep a mapping of the default size, which saves the next thread its system calls and page faults. */
static Thread *warm_spares, *bare_spares;
static uint32_t warm_spare_count;

Thread *thread_current(void)
{
    return current;
}

static size_t mapping_bytes_for(size_t stack_bytes)
{
    size_t wanted = stack_bytes ? stack_bytes : (size_t)flags.ThreadStackSize * KB;
    size_t region_bytes = MAX(MIN(wanted ? wanted : MB, MAX_REGION_BYTES), MIN_REGION_BYTES);
    return STACK_SLACK_BYTES + align_up(region_bytes, PAGE_BYTES) + SIGNAL_STACK_BYTES;
}

static Thread *take_spare(bool may_be_warm)
{
    LOCK_SCOPE(LOCK_THREADS);
    Thread **list = may_be_warm && warm_spares ? &warm_spares : &bare_spares;
    Thread *t = *list;
    if (t) {
        *list = t->next_spare;
        warm_spare_count -= t->mapping != nullptr;
    }
    return t;
}

static char *map_stacks(size_t size_bytes)
{
    char *mapping = mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return nullptr;
    madvise(mapping, size_bytes, MADV_NOHUGEPAGE);
    return mapping;
}

Thread *thread_allocate(size_t stack_bytes)
{
    if (stack_bytes > MAX_REGION_BYTES && stack_bytes / PAGE_BYTES > (size_t)sysconf(_SC_PHYS_PAGES))
        return nullptr;
    size_t mapping_bytes = mapping_bytes_for(stack_bytes);
    Thread *t = take_spare(mapping_bytes == mapping_bytes_for(0));
    char *mapping = t ? t->mapping : nullptr;
    if (!t)
        t = mem_try_alloc(align_up(sizeof(Thread), 64));
    if (!t)
        return nullptr;
    *t = (Thread){
        .state = THREAD_SAFE,
        .spins_to_skip = 1, /* a first wait is often a long one */
        .mapping = mapping ? mapping : map_stacks(mapping_bytes),
        .mapping_bytes = mapping_bytes,
        .start_uptime_nanos = clock_uptime_nanos(),
    };
    if (!t->mapping) {
        thread_free(t);
        return nullptr;
    }
    t->stack = (StackRegion){t->mapping + mapping_bytes - SIGNAL_STACK_BYTES, t->mapping + STACK_SLACK_BYTES};
    t->site_stub = site_stub;
    t->interpret_stub = interpret_stub;
    t->poll_limit = (uintptr_t)t->stack.limit;
    lock_stack_grow(&t->locks);
    return t;
}

static bool keep_warm(Thread *t)
{
    if (!t->mapping || t->mapping_bytes != mapping_bytes_for(0))
        return false;
    madvise(t->mapping, (size_t)(t->stack.top - WARM_BYTES - t->mapping), MADV_DONTNEED);
    LOCK_SCOPE(LOCK_THREADS);
    if (warm_spare_count == MAX_WARM_SPARES)
        return false;
    t->next_spare = warm_spares;
    warm_spares = t;
    warm_spare_count++;
    return true;
}

void thread_free(Thread *t)
{
    handle_area_free(&t->mutator.handles);
    VECTOR_FREE(&t->jni_notes);
    if (t->locks.base)
        mem_free(t->locks.base - 1);
    if (keep_warm(t))
        return;
    if (t->mapping)
        munmap(t->mapping, t->mapping_bytes);
    t->mapping = nullptr;
    LOCK_SCOPE(LOCK_THREADS);
    t->next_spare = bare_spares;
    bare_spares = t;
}

size_t thread_native_stack_bytes(const Thread *t)
{
    return MAX(t->mapping_bytes, MIN_NATIVE_STACK_BYTES) + NATIVE_RESERVE_BYTES;
}

static char *find_native_stack_limit(void)
{
    pthread_attr_t attributes;
    void *lowest = nullptr;
    size_t size_bytes = 0;
    GUARANTEE(pthread_getattr_np(pthread_self(), &attributes) == 0);
    pthread_attr_getstack(&attributes, &lowest, &size_bytes);
    pthread_attr_destroy(&attributes);
    return (char *)lowest + MIN(size_bytes / 2, NATIVE_RESERVE_BYTES);
}

void thread_bind(Thread *t)
{
    current = t;
    t->native_stack_limit = find_native_stack_limit();
    t->pthread = pthread_self();
    atomic_store_u32(&t->native_id, (uint32_t)gettid());

    /* A thread that belongs to another runtime keeps the signal stack that it came with. */
    stack_t ours = {.ss_sp = t->stack.top, .ss_size = SIGNAL_STACK_BYTES}, former;
    t->has_signal_stack = sigaltstack(&ours, &former) == 0;
    if (t->has_signal_stack && !(former.ss_flags & SS_DISABLE))
        t->has_signal_stack = sigaltstack(&former, nullptr) != 0;
}

void thread_unbind(Thread *t)
{
    if (t->has_signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, nullptr);
    current = nullptr;
}

void lock_stack_grow(LockStack *locks)
{
    size_t count = (size_t)(locks->top - locks->base);
    size_t entries = MAX(2 * (count + 1), FIRST_LOCK_STACK_ENTRIES);
    HeldLock *block = mem_realloc(locks->base ? locks->base - 1 : nullptr, entries * sizeof(HeldLock));
    block[0] = (HeldLock){};
    *locks = (LockStack){.top = block + 1 + count, .limit = block + entries, .base = block + 1};
}
