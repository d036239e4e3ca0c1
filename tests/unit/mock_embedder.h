/* mock_embedder.h: the least that the collector needs of a VM: threads whose only roots are handles, a few classes and
 * one weak table. A process has one heap, so each scenario runs in a child process of its own. */
#ifndef TENURE_TESTS_MOCK_EMBEDDER_H
#define TENURE_TESTS_MOCK_EMBEDDER_H
#include "base/atomics.h"
#include "base/clock.h"
#include "base/flags.h"
#include "gc/blocks.h"
#include "gc/embedder.h"
#include "gc/heap.h"
#include "gc/statistics.h"
#include "object/handle.h"
#include "unit.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOCK_THREADS = 5000,
    NODE_FIELDS = 3,
    NODE_ID_OFFSET = 12,
    NODE_BYTES = 24,
    REFERENT_OFFSET = 8,
    NEXT_OFFSET = 16,
    DISCOVERED_OFFSET = 20,
    TIMESTAMP_OFFSET = 24,
};

static const uint32_t node_offsets[NODE_FIELDS] = {8, 16, 20};

static struct {
    Mutator threads[MOCK_THREADS];
    uint32_t thread_count, sleeping_count; /* the last threads sleep */
    uint32_t thread_visits;
    Ref weak_table[4];
    int unloadings;
    void (*while_aside)(void); /* what other threads do while one counts as stopped */
    Domain *boot;
    Class *node, *bytes, *references, *mirror, *loader, *soft, *weak, *final, *phantom;
    char output[1 << 16]; /* of the last scenario */
} mock;

static Thread *const main_thread = (Thread *)mock.threads;

void embedder_stop_world([[maybe_unused]] Thread *t)
{
}

bool embedder_await_other_pause([[maybe_unused]] Thread *t)
{
    return false;
}

void embedder_step_aside([[maybe_unused]] Thread *t)
{
    if (mock.while_aside)
        mock.while_aside();
}

void embedder_step_back([[maybe_unused]] Thread *t)
{
}

void embedder_await_change([[maybe_unused]] volatile uint32_t *word, [[maybe_unused]] uint32_t seen)
{
    fail_msg("there is no other thread to wait for");
}

void embedder_announce_change([[maybe_unused]] volatile uint32_t *word)
{
}

void embedder_resume_world([[maybe_unused]] Thread *t)
{
    for (uint32_t i = mock.sleeping_count; i < mock.thread_count; i++)
        mock.threads[mock.thread_count - 1 - i].roots_are_old = false;
}

void embedder_prepare_collection(void)
{
}

uint32_t embedder_thread_count(void)
{
    return mock.thread_count;
}

Thread *embedder_thread(uint32_t index)
{
    return (Thread *)&mock.threads[index];
}

void embedder_visit_thread(Thread *thread, RefVisitor *visitor, [[maybe_unused]] bool keep_classes)
{
    atomic_add_u32(&mock.thread_visits, 1);
    handle_area_visit(&thread_mutator(thread)->handles, visitor);
}

void embedder_visit_dead_slots([[maybe_unused]] Thread *thread, [[maybe_unused]] DeadSlotVisitor *visitor)
{
}

void embedder_note_dead_bytes([[maybe_unused]] DeadVariable variable, [[maybe_unused]] size_t size_bytes,
                              [[maybe_unused]] uint64_t pause)
{
}

void embedder_visit_weak_tables(WeakVisitor *weak)
{
    for (size_t i = 0; i < COUNT_OF(mock.weak_table); i++)
        weak->visitor.visit(&weak->visitor, &mock.weak_table[i]);
}

void embedder_unload_classes(void)
{
    mock.unloadings++;
}

static inline Class *mock_class(Domain *domain, Shape shape, uint32_t instance_bytes)
{
    static const RefRun node_runs[] = {{8, 1}, {16, 2}};
    Class *cls = arena_alloc_aligned(&domain->arena, sizeof(Class), CLASS_ALIGNMENT);
    cls->name = SYMBOL("Mock");
    cls->shape = shape;
    cls->instance_bytes = instance_bytes;
    cls->element_size_log2 = shape == SHAPE_REFERENCE_ARRAY ? 2 : 0;
    cls->ref_runs = node_runs;
    cls->ref_run_count = instance_bytes ? COUNT_OF(node_runs) : 0;
    cls->domain = domain;
    cls->next_in_domain = domain->classes;
    domain->classes = cls;
    return cls;
}

static inline void mock_boot(void)
{
    clock_start();
    heap_initialize();
    mock.thread_count = 1;
    mock.boot = domain_new(true);
    mock.node = mock_class(mock.boot, SHAPE_INSTANCE, NODE_BYTES);
    mock.bytes = mock_class(mock.boot, SHAPE_PRIMITIVE_ARRAY, 0);
    mock.references = mock_class(mock.boot, SHAPE_REFERENCE_ARRAY, 0);
    known.array_of[TYPE_LONG] = mock_class(mock.boot, SHAPE_PRIMITIVE_ARRAY, 0);
    known.array_of[TYPE_LONG]->element_size_log2 = 3;
    mock.mirror = mock_class(mock.boot, SHAPE_MIRROR, 40);
    mock.loader = mock_class(mock.boot, SHAPE_LOADER, 32);
    mock.soft = mock_class(mock.boot, SHAPE_SOFT_REFERENCE, 32);
    mock.weak = mock_class(mock.boot, SHAPE_WEAK_REFERENCE, NODE_BYTES);
    mock.final = mock_class(mock.boot, SHAPE_FINAL_REFERENCE, NODE_BYTES);
    mock.phantom = mock_class(mock.boot, SHAPE_PHANTOM_REFERENCE, NODE_BYTES);
    offset_of = (KnownOffsets){.Class_vm_class = 24,
                               .Class_size_bytes = 32,
                               .Class_static_ref_count = 36,
                               .ClassLoader_vm_domain = 24,
                               .Reference_referent = REFERENT_OFFSET,
                               .Reference_next = NEXT_OFFSET,
                               .Reference_discovered = DISCOVERED_OFFSET,
                               .SoftReference_timestamp = TIMESTAMP_OFFSET};
}

/* NULL when the heap is exhausted. */
static inline Object *mock_allocate(Thread *t, const Class *cls, size_t size_bytes)
{
    Object *object = heap_try_allocate(t, size_bytes) ?: heap_allocate(t, size_bytes, false).object;
    if (object)
        object->header = meta_address(cls);
    return object;
}

static inline Object *mock_new(const Class *cls)
{
    return mock_allocate(main_thread, cls, cls->instance_bytes);
}

static inline Object *mock_array(const Class *cls, int32_t length)
{
    Object *array = mock_allocate(main_thread, cls, array_size_bytes(cls, length));
    if (array)
        ((Array *)array)->length = length;
    return array;
}

static inline Handle hold(const Object *object)
{
    assert_non_null(object);
    return handle_new(main_thread, object);
}

static inline uint64_t collection_count(Collector collector)
{
    return heap_statistics().collectors[collector].count;
}

static inline void collect_fully(void)
{
    heap_collect_fully(main_thread, "Test", false);
}

/* Allocates garbage until there has been a young collection. */
static inline void collect_young(void)
{
    for (uint64_t before = collection_count(COLLECTOR_YOUNG); collection_count(COLLECTOR_YOUNG) == before;)
        assert_non_null(mock_array(mock.bytes, 2000));
}

/* Returns the child's wait status, and leaves what it printed in mock.output. `settings` is like "Name=1 Other=true".
 */
static inline int run_scenario(const char *settings, void (*scenario)(void))
{
    FILE *output = tmpfile();
    assert_non_null(output);
    fflush(nullptr);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(output), STDERR_FILENO);
        setenv("CMOCKA_TEST_ABORT", "1", true);
        setrlimit(RLIMIT_CORE, &(struct rlimit){});
        signal(SIGSEGV, SIG_DFL);
        char name[64], value[64];
        for (int length = 0; sscanf(settings, " %63[^=]=%63s%n", name, value, &length) == 2; settings += length)
            assert_true(flag_find(name) != FLAG_COUNT && flag_set(flag_find(name), value, ORIGIN_COMMAND_LINE));
        mock_boot();
        scenario();
        fflush(nullptr);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(fseek(output, 0, SEEK_SET), 0);
    mock.output[fread(mock.output, 1, sizeof(mock.output) - 1, output)] = '\0';
    fclose(output);
    return status;
}

static inline void expect_success(const char *settings, void (*scenario)(void))
{
    int status = run_scenario(settings, scenario);
    if (status != 0)
        fail_msg("status 0x%x with %s:\n%s", status, settings, mock.output);
}

/* Declares a test whose body runs on a fresh heap with these settings. */
#define HEAP_TEST(name, settings)                  \
    static void name##_scenario(void);             \
    TEST(name)                                     \
    {                                              \
        expect_success(settings, name##_scenario); \
    }                                              \
    static void name##_scenario(void)

#define VERIFIED "VerifyBeforeGC=true VerifyAfterGC=true "
#endif
