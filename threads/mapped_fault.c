/* mapped_fault.c: see mapped_fault.h.
 * Locking: one thread at a time covers pages, or it could take another's zeros for the file's page. */
#include "threads/mapped_fault.h"
#include "base/lock.h"
#include "threads/park.h"
#include "threads/safepoint.h"
#include <sys/mman.h>

enum { MAX_COVERS = 4 }; /* one instruction has two operands at most, each on two pages at most */

typedef struct {
    void *page;  /* NULL if unused */
    void *aside; /* the file's page, mapped elsewhere */
} Cover;

static volatile uint32_t owner_id; /* a Thread.native_id, or 0 */
static Cover covers[MAX_COVERS];
static uint32_t next_cover;

static void uncover(Cover *cover)
{
    if (cover->page)
        GUARANTEE(mremap(cover->aside, PAGE_BYTES, PAGE_BYTES, MREMAP_MAYMOVE | MREMAP_FIXED, cover->page) !=
                  MAP_FAILED);
    cover->page = nullptr;
}

/* Maps a page a second time. The first form is for shared mappings; private ones need the second, of Linux 5.13. */
static void *map_aside(void *page)
{
    void *aside = mremap(page, 0, PAGE_BYTES, MREMAP_MAYMOVE);
    return aside != MAP_FAILED ? aside
                               : mremap(page, PAGE_BYTES, PAGE_BYTES, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, nullptr);
}

bool mapped_fault_absorb(const void *address, uintptr_t pc)
{
    Thread *t = thread_current();
    uintptr_t page = align_down((uintptr_t)address, PAGE_BYTES);
    if (!t || t->state != THREAD_RUNNING || page == align_down(pc, PAGE_BYTES))
        return false;
    for (uint32_t other; (other = atomic_exchange_if_u32(&owner_id, 0, t->native_id)) && other != t->native_id;)
        park_while(&owner_id, other, NO_DEADLINE);

    Cover *cover = &covers[next_cover++ % MAX_COVERS];
    uncover(cover);
    *cover = (Cover){(void *)page, map_aside((void *)page)};
    if (cover->aside == MAP_FAILED || mmap(cover->page, PAGE_BYTES, PROT_READ | PROT_WRITE,
                                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
        return false;
    LOCK_SCOPE(LOCK_THREADS); /* whose holders touch no mapped file */
    safepoint_change_requests(t, REQUEST_FAULT, 0);
    return true;
}

void mapped_fault_uncover(Thread *t)
{
    if (LIKELY(!(t->requests & REQUEST_FAULT)) || owner_id != t->native_id)
        return;
    for (Cover *cover = covers; cover < covers + MAX_COVERS; cover++)
        uncover(cover);
    atomic_store_u32(&owner_id, 0);
    park_wake(&owner_id, PARK_ALL);
}
