/* sharing.c: see sharing.h. */
#include "threads/sharing.h"
#include "base/map.h"
#include "threads/safepoint.h"

enum { MAX_NOTES = 1 << 18 };

/* A value in the map; its identity is never 0. */
typedef union {
    struct {
        uint32_t identity : 30, state : 2;
        uint16_t user, escape_count; /* the first to use it, and that seat's count then */
    };
    void *word;
} Note;

static Map notes;

static Note find_note(const Object *object)
{
    static uint32_t pause_number;
    if (pause_number != safepoint_pause_number() || notes.count >= MAX_NOTES)
        map_free(&notes);
    pause_number = safepoint_pause_number();
    return (Note){.word = map_get(&notes, object)};
}

static Note new_note(const Seat *seat, SharingState state)
{
    return (Note){.identity = notes.count + 1, .state = state, (uint16_t)seat->number, seat->escape_count};
}

static bool is_private(const Seat *seat, Note note)
{
    return note.word && note.state == SHARING_PRIVATE && note.user == (uint16_t)seat->number &&
           note.escape_count == seat->escape_count;
}

void sharing_note_new(const Seat *seat, const Object *object)
{
    if (!find_note(object).word)
        map_put(&notes, object, new_note(seat, SHARING_PRIVATE).word);
}

Sharing sharing_note_use(Seat *seat, const Object *object, const Object *stored)
{
    if (stored && is_private(seat, find_note(stored)) && !is_private(seat, find_note(object)))
        sharing_note_escape(seat);
    Note old = find_note(object), note = old.word ? old : new_note(seat, SHARING_ESCAPED);
    if (note.user != (uint16_t)seat->number)
        note.state = SHARING_SHARED;
    else if (note.state == SHARING_PRIVATE && !is_private(seat, note))
        note.state = SHARING_ESCAPED;
    if (note.word != old.word)
        map_put(&notes, object, note.word);
    return (Sharing){note.state, note.identity};
}
