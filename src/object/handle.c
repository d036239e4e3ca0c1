/* handle.c: the chunks of a thread's handle area, and the two tables of global handles.
 * Locking: LOCK_GLOBAL_HANDLES guards the tables. A free place in them holds null. */
#include "object/handle.h"
#include "base/lock.h"
#include "base/vector.h"

enum { CHUNK_HANDLES = 252, FIRST_SEGMENT_HANDLES = 256, MAX_SEGMENTS = 32 };

/* The chunks below an area's own are full; those above it are empty spares. */
struct HandleChunk {
    HandleChunk *below, *above;
    Ref places[CHUNK_HANDLES];
};

static void visit_places(Ref *first, const Ref *end, RefVisitor *visitor)
{
    for (Ref *place = first; place != end; place++)
        if (*place)
            visitor->visit(visitor, place);
}

static void free_chunks_from(HandleChunk *chunk)
{
    while (chunk) {
        HandleChunk *above = chunk->above;
        mem_free(chunk);
        chunk = above;
    }
}

void handle_area_grow(HandleArea *area)
{
    /* With no limit, the area is empty and `chunk` is the lowest spare. */
    HandleChunk *chunk = area->limit ? area->chunk->above : area->chunk;
    if (!chunk) {
        chunk = mem_alloc(sizeof(HandleChunk));
        chunk->below = area->chunk;
        chunk->above = nullptr;
        if (area->chunk)
            area->chunk->above = chunk;
    }
    *area = (HandleArea){chunk->places, chunk->places + CHUNK_HANDLES, chunk};
}

void handle_area_shrink(HandleArea *area, Ref *limit)
{
    HandleChunk *chunk = area->chunk;
    while (chunk->below && chunk->places + CHUNK_HANDLES != limit)
        chunk = chunk->below;
    /* One spare stays, so that a scope at the edge of a chunk does not allocate each time. */
    if (chunk->above) {
        free_chunks_from(chunk->above->above);
        chunk->above->above = nullptr;
    }
    area->chunk = chunk;
    area->limit = limit;
}

void handle_area_visit(HandleArea *area, RefVisitor *visitor)
{
    if (!area->limit)
        return;
    visit_places(area->chunk->places, area->top, visitor);
    for (HandleChunk *chunk = area->chunk->below; chunk; chunk = chunk->below)
        visit_places(chunk->places, chunk->places + CHUNK_HANDLES, visitor);
}

bool handle_area_contains(const HandleArea *area, Handle handle)
{
    for (const HandleChunk *chunk = area->limit ? area->chunk : nullptr; chunk; chunk = chunk->below) {
        const Ref *end = chunk == area->chunk ? area->top : chunk->places + CHUNK_HANDLES;
        if (handle.place >= chunk->places && handle.place < end)
            return true;
    }
    return false;
}

void handle_area_free(HandleArea *area)
{
    HandleChunk *lowest = area->chunk;
    while (lowest && lowest->below)
        lowest = lowest->below;
    free_chunks_from(lowest);
    *area = (HandleArea){};
}

/* Each segment is twice the size of the one before, so a table has few. */
typedef struct {
    struct {
        Ref *first, *top;
    } segments[MAX_SEGMENTS];
    uint32_t segment_count;
    Ref *limit; /* of the last segment */
    VECTOR(Ref *) free_places;
} GlobalTable;

static GlobalTable global_tables[GLOBAL_WEAK + 1];

static Ref *take_place(GlobalTable *table)
{
    if (table->free_places.count)
        return VECTOR_POP(&table->free_places);
    if (!table->segment_count || table->segments[table->segment_count - 1].top == table->limit) {
        size_t count = (size_t)FIRST_SEGMENT_HANDLES << table->segment_count;
        Ref *first = mem_alloc(count * sizeof(Ref));
        table->segments[table->segment_count].first = table->segments[table->segment_count].top = first;
        table->segment_count++;
        table->limit = first + count;
    }
    return table->segments[table->segment_count - 1].top++;
}

Handle global_handle_new(GlobalKind kind, const Object *object)
{
    LOCK_SCOPE(LOCK_GLOBAL_HANDLES);
    Ref *place = take_place(&global_tables[kind]);
    *place = ref_encode(object);
    return (Handle){place};
}

void global_handle_free(GlobalKind kind, Handle handle)
{
    if (!handle.place)
        return;
    LOCK_SCOPE(LOCK_GLOBAL_HANDLES);
    *handle.place = 0;
    VECTOR_PUSH(&global_tables[kind].free_places, handle.place);
}

bool global_handle_is(GlobalKind kind, Handle handle)
{
    LOCK_SCOPE(LOCK_GLOBAL_HANDLES);
    const GlobalTable *table = &global_tables[kind];
    for (uint32_t i = 0; i < table->segment_count; i++)
        if (handle.place >= table->segments[i].first && handle.place < table->segments[i].top)
            return true;
    return false;
}

uint32_t global_handles_extent(GlobalKind kind)
{
    const GlobalTable *table = &global_tables[kind];
    uint32_t extent = 0;
    for (uint32_t i = 0; i < table->segment_count; i++)
        extent += (uint32_t)(table->segments[i].top - table->segments[i].first);
    return extent;
}

void global_handles_visit_range(GlobalKind kind, uint32_t first, uint32_t end, RefVisitor *visitor)
{
    const GlobalTable *table = &global_tables[kind];
    for (uint32_t i = 0; i < table->segment_count; i++) {
        Ref *places = table->segments[i].first;
        uint32_t count = (uint32_t)(table->segments[i].top - places);
        visit_places(places + MIN(first, count), places + MIN(end, count), visitor);
        first -= MIN(first, count);
        end -= MIN(end, count);
    }
}

void global_handles_visit(GlobalKind kind, RefVisitor *visitor)
{
    global_handles_visit_range(kind, 0, UINT32_MAX, visitor);
}
