/* entrance.h: a place where a method can go over to compiled code, its start or a loop's head, and what has become of
 * the attempts to compile it. Entrances lie in their method's domain, and are made when they first grow warm.
 * Locking: LOCK_COMPILER guards changes. */
#ifndef TENURE_JIT_ENTRANCE_H
#define TENURE_JIT_ENTRANCE_H
#include "object/revision.h"
#include "runtime/compiled.h"

typedef struct Installed Installed;

typedef struct {
    Code *code;
    Unit *counter;        /* its COUNT_ENTRY or COUNT_LOOP */
    Installed *installed; /* the code that it leads to, or NULL */
    MetaAddress next;     /* of the same Code */
    int32_t osr_offset;
    uint32_t cold_count;   /* executions that no longer count towards compiling it */
    uint32_t heat;         /* while queued: what waiting has cost, in interpreted calls */
    uint32_t queue_number; /* its index in the queue, plus one; or 0 */
    uint8_t budget;        /* Budget: of its next compilation */
    uint8_t replacements;  /* how often traps have condemned its code */
    uint8_t losses;        /* how often it has been sent back to the interpreter */
    uint8_t refusals;      /* compilations in a row that could not be installed */
    uint8_t call_site_replacements;
    bool is_being_compiled;
    bool has_failed[BUDGET_FULL + 1];
} Entrance;

static inline Domain *code_domain(const Code *code)
{
    return pool_domain(code->body->pool);
}

static inline uint32_t counter_executions(const Unit *counter)
{
    return unit_word(counter + 1);
}

/* The method's COUNT_ENTRY or ENTER_COMPILED, or NULL if it has none. */
Unit *code_entry_counter(Code *code);

/* Finds or makes the entrance at a counter. */
Entrance *entrance_at(Code *code, Unit *counter);

/* Leads new activations to `method`, or to the interpreter if that is NULL. */
void entrance_redirect(const Entrance *entrance, const CompiledMethod *method);

/* Whether a running thread could see half of a redirection, which must then wait for a pause. */
bool entrance_needs_pause(const Entrance *entrance);

/* Makes it earn its next compilation anew: the more often this has happened, the longer that takes, up to
 * a wait that dwarfs any compilation. So a server that unloads classes for years still gets its code back. */
void entrance_cool(Entrance *entrance);

/* Whether it has run `threshold` times since it last cooled, or as many more as its losses call for. */
bool entrance_is_warm(const Entrance *entrance, uint64_t threshold);

/* Counts up, and stops at the largest value. */
static inline void count_event(uint8_t *count)
{
    *count += *count < UINT8_MAX;
}
#endif
