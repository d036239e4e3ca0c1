/* sharing.h: guesses which objects threads share, so that the seeded scheduler spends no switches on the others.
 * An object is *private* from its allocation until its thread stores a private object in one that is not, or starts a
 * thread: all its private objects then count as escaped. No answer depends on an address. Each pause forgets all. */
#ifndef TENURE_THREADS_SHARING_H
#define TENURE_THREADS_SHARING_H
#include "threads/seat.h"

typedef enum { SHARING_PRIVATE, SHARING_ESCAPED, SHARING_SHARED } SharingState;

typedef struct {
    SharingState state; /* SHARED once a second thread has used it */
    uint32_t identity;
} Sharing;

void sharing_note_new(const Seat *seat, const Object *object);

/* Notes that the seat uses `object`, and stores `stored` in it if that is not NULL. */
Sharing sharing_note_use(Seat *seat, const Object *object, const Object *stored);

static inline void sharing_note_escape(Seat *seat)
{
    seat->escape_count++;
}
#endif
