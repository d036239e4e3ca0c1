/* schedule_seed.h: what a run takes from its seed in place of the machine: sizes, clocks, random bytes and hashes.
 * tenure-stress includes this too. */
#ifndef TENURE_THREADS_SCHEDULE_SEED_H
#define TENURE_THREADS_SCHEDULE_SEED_H
#include <stdint.h>

typedef struct Thread Thread;

/* Until the program starts its first thread, a seed of this or more acts only by its quotient by this. So the seeds
 * with one quotient share their start. */
#define SEEDS_PER_START INT64_C(1000000000)

/* `t` is about to start one of the program's threads. The first ends a shared start. */
void seed_note_program_thread(Thread *t);

/* Where the identity hashes of a seat's thread begin. */
uint64_t seed_hash_state(uint32_t seat_number);
#endif
