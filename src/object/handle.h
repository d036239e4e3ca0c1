/* handle.h: references that C code holds across a collection.
 * A handle points at a place that the collector updates: in the thread's handle area, a native method's frame, a
 * domain, or the global tables. A jobject is such a pointer too. */
#ifndef TENURE_OBJECT_HANDLE_H
#define TENURE_OBJECT_HANDLE_H
#include "object/mutator.h"

typedef struct {
    Ref *place; /* NULL stands for null */
} Handle;

#define NULL_HANDLE ((Handle){nullptr})

void handle_area_grow(HandleArea *area);
/* Frees the chunks above the one that ends at `limit`. */
void handle_area_shrink(HandleArea *area, Ref *limit);
void handle_area_visit(HandleArea *area, RefVisitor *visitor);
bool handle_area_contains(const HandleArea *area, Handle handle);
void handle_area_free(HandleArea *area);

static inline Handle handle_new(Thread *t, const Object *object)
{
    HandleArea *area = &thread_mutator(t)->handles;
    if (UNLIKELY(area->top == area->limit))
        handle_area_grow(area);
    *area->top = ref_encode(object);
    return (Handle){area->top++};
}

static inline Object *handle_get(Handle handle)
{
    return handle.place ? ref_decode(*handle.place) : nullptr;
}

/* For a handle from handle_new. */
static inline void handle_set(Handle handle, const Object *object)
{
    *handle.place = ref_encode(object);
}

typedef struct {
    HandleArea *area;
    Ref *top, *limit;
} HandleScope;

static inline HandleScope handle_scope_open(Thread *t)
{
    HandleArea *area = &thread_mutator(t)->handles;
    return (HandleScope){area, area->top, area->limit};
}

static inline void handle_scope_close(const HandleScope *scope)
{
    if (UNLIKELY(scope->area->limit != scope->limit))
        handle_area_shrink(scope->area, scope->limit);
    scope->area->top = scope->top;
}

/* Handles made from here on die when the C scope closes. */
#define HANDLE_SCOPE(t)                                                                                \
    HandleScope CONCAT(handle_scope_, __LINE__) __attribute__((cleanup(handle_scope_close), unused)) = \
        handle_scope_open(t)

/* Handles that last until freed. A weak one reads null once its object is phantom reachable. Thread-safe. */
typedef enum { GLOBAL_STRONG, GLOBAL_WEAK } GlobalKind;
Handle global_handle_new(GlobalKind kind, const Object *object);
void global_handle_free(GlobalKind kind, Handle handle);
bool global_handle_is(GlobalKind kind, Handle handle);
void global_handles_visit(GlobalKind kind, RefVisitor *visitor);

/* For sharing a visit out: a kind's places, used or free, are numbered from 0 up to its extent. */
uint32_t global_handles_extent(GlobalKind kind);
void global_handles_visit_range(GlobalKind kind, uint32_t first, uint32_t end, RefVisitor *visitor);
#endif
