/* gc_graph_test.c: seeded random object graphs, changed at random and compared with a model that never moves. */
#include "base/vector.h"
#include "mock_embedder.h"

enum { ROOT_COUNT = 600, PIN_COUNT = 6, TABLE_LENGTH = 20000, HEADER_BITS = HEADER_LOCKED };

typedef struct {
    const Class *cls;
    int32_t length; /* of `edges`, or of the bytes */
    uint32_t *edges;
    uint32_t visit;
    Ref address; /* at that visit */
} ModelObject;

/* An object's id is its hash. Id 0 is null. */
static VECTOR(ModelObject) model;
static Handle roots[ROOT_COUNT];
static uint32_t root_ids[ROOT_COUNT], visit;
static Object *pinned[PIN_COUNT];
static uint64_t seed;
static int step_count;

static bool is_domain_root(int root)
{
    return root % 10 == 1;
}

static void set_root(int root, Object *object)
{
    root_ids[root] = object ? object->hash : 0;
    if (is_domain_root(root))
        domain_set_root(roots[root].place, object);
    else
        handle_set(roots[root], object);
}

static Ref *edge_slot(Object *object, int32_t edge)
{
    const Class *cls = object_class(object);
    if (cls == mock.references)
        return ARRAY_ELEMENTS(object, Ref) + edge;
    if (cls == mock.mirror)
        return &OBJECT_FIELD(object, Ref, cls->instance_bytes) + edge;
    return &OBJECT_FIELD(object, Ref, node_offsets[edge]);
}

static void store(Object *object, int32_t edge, Object *target)
{
    model.items[object->hash].edges[edge] = target ? target->hash : 0;
    if (object_class(object) == mock.references)
        array_store_ref(object, edge, target);
    else
        object_store_ref(object, (size_t)((char *)edge_slot(object, edge) - (char *)object), target);
}

static Object *new_object(Thread *t, const Class *cls, int32_t length)
{
    size_t size_bytes = cls == mock.mirror
                            ? align_up(cls->instance_bytes + (size_t)length * sizeof(Ref), OBJECT_ALIGNMENT)
                            : (cls->instance_bytes ?: array_size_bytes(cls, length));
    Object *object = mock_allocate(t, cls, size_bytes);
    if (!object)
        return nullptr;
    const char *body = (const char *)(object + 1);
    assert_true(body[0] == 0 && memcmp(body, body + 1, size_bytes - sizeof(Object) - 1) == 0);
    object->hash = model.count;
    object->class_word |= HEADER_BITS;
    if (cls == mock.mirror) {
        OBJECT_FIELD(object, uint32_t, offset_of.Class_size_bytes) = (uint32_t)size_bytes;
        OBJECT_FIELD(object, int32_t, offset_of.Class_static_ref_count) = length;
    } else if (!cls->instance_bytes) {
        ((Array *)object)->length = length;
    }
    for (int32_t i = 0; cls == mock.bytes && i < length; i++)
        ARRAY_ELEMENTS(object, uint8_t)[i] = (uint8_t)(object->hash + (uint32_t)i);
    uint32_t *edges = cls == mock.bytes ? nullptr : mem_alloc_zeroed((size_t)length + 1, sizeof(uint32_t));
    VECTOR_PUSH(&model, (ModelObject){.cls = cls, .length = length, .edges = edges});
    return object;
}

/* Mostly small, some that span blocks, a few large. */
static int32_t random_length(uint32_t element_bytes)
{
    uint32_t roll = random_below(&seed, 1000);
    uint32_t most_bytes = roll < 940 ? 100 : roll < 990 ? 3000 : roll < 998 ? 100000 : 300000;
    return (int32_t)(random_below(&seed, most_bytes) / element_bytes);
}

static Object *new_random_object(void)
{
    Thread *t = embedder_thread(random_below(&seed, 4) ? 0 : random_below(&seed, mock.thread_count));
    uint32_t roll = random_below(&seed, 100);
    if (roll < 70)
        return new_object(t, mock.node, NODE_FIELDS);
    if (roll < 78)
        return new_object(t, mock.weak, 1);
    if (roll < 80)
        return new_object(t, mock.mirror, (int32_t)random_below(&seed, 300));
    return roll < 90 ? new_object(t, mock.bytes, random_length(1)) : new_object(t, mock.references, random_length(4));
}

typedef VECTOR(uint32_t) IdVector;

static void reach(IdVector *reached, uint32_t id, Ref ref)
{
    assert_true(!id == !ref);
    ModelObject *expected = &model.items[id];
    if (id && expected->visit != visit) {
        expected->visit = visit;
        expected->address = ref;
        VECTOR_PUSH(reached, id);
    }
    assert_true(expected->address == ref);
}

static void compare_object(IdVector *reached, uint32_t id)
{
    const ModelObject *expected = &model.items[id];
    Object *object = ref_decode(expected->address);
    assert_true(object->hash == id && object_class(object) == expected->cls);
    assert_true((object->class_word & (CLASS_ALIGNMENT - 1) & ~HEADER_AGE_MASK) == HEADER_BITS);
    for (int32_t i = 0; i < expected->length && expected->cls != mock.weak; i++) {
        if (expected->cls != mock.bytes)
            reach(reached, expected->edges[i], *edge_slot(object, i));
        else if (ARRAY_ELEMENTS(object, uint8_t)[i] != (uint8_t)(id + (uint32_t)i))
            fail_msg("byte %d of object %u has changed", i, id);
    }
}

static void compare_with_model(bool has_collected_fully)
{
    IdVector reached = {};
    visit++;
    for (int root = 0; root < ROOT_COUNT; root++)
        reach(&reached, root_ids[root], *roots[root].place);
    for (uint32_t i = 0; i < reached.count; i++)
        compare_object(&reached, reached.items[i]);
    VECTOR_FOR_EACH (id, &reached) {
        if (model.items[*id].cls != mock.weak)
            continue;
        const ModelObject *target = &model.items[model.items[*id].edges[0]];
        Ref referent = *edge_slot(ref_decode(model.items[*id].address), 0);
        if (target->visit == visit)
            assert_true(referent == target->address);
        else
            assert_true(!referent || (!has_collected_fully && &model.items[ref_decode(referent)->hash] == target));
    }
    for (int pin = 0; pin < PIN_COUNT; pin++)
        assert_ptr_equal(pinned[pin], handle_get(roots[ROOT_COUNT - 1 - pin]));
    VECTOR_FREE(&reached);
}

static void drop_pending_references(void)
{
    for (Object *next = nullptr, *reference = heap_take_pending_references(); reference; reference = next) {
        assert_true(object_class(reference) == mock.weak && !object_load_ref(reference, REFERENT_OFFSET));
        next = object_load_ref(reference, DISCOVERED_OFFSET);
        object_store_ref(reference, DISCOVERED_OFFSET, nullptr);
    }
}

/* Root 0 holds the table; the last roots hold the pinned objects. */
static int random_root(void)
{
    return 1 + (int)random_below(&seed, ROOT_COUNT - PIN_COUNT - 1);
}

static void repin(Object *object)
{
    int pin = (int)random_below(&seed, PIN_COUNT);
    if (pinned[pin])
        heap_unpin(pinned[pin]);
    heap_pin(object);
    pinned[pin] = object;
    set_root(ROOT_COUNT - 1 - pin, object);
}

static void allocate_step(void)
{
    Object *object = new_random_object();
    drop_pending_references();
    if (!object) {
        for (int32_t i = 0; i < TABLE_LENGTH; i++)
            store(handle_get(roots[0]), i, nullptr);
        for (int i = 0; i < ROOT_COUNT; i++)
            set_root(random_root(), nullptr);
        return;
    }
    if (object_class(object) != mock.bytes && model.items[object->hash].length && random_below(&seed, 3) == 0)
        store(object, 0, handle_get(roots[random_root()]));
    set_root(random_root(), object);
    if (random_below(&seed, 3000) == 0)
        repin(object);
}

static void step(void)
{
    uint32_t roll = random_below(&seed, 100);
    Object *object = handle_get(roots[roll < 12 ? 0 : random_root()]);
    if (roll >= 30 || !object) {
        allocate_step();
        return;
    }
    const ModelObject *holder = &model.items[object->hash];
    if (holder->cls == mock.bytes || holder->cls == mock.weak || !holder->length)
        return;
    int32_t edge = (int32_t)random_below(&seed, (uint32_t)holder->length);
    if (roll % 4)
        store(object, edge, handle_get(roots[random_root()]));
    else
        set_root(random_root(), ref_decode(*edge_slot(object, edge)));
}

static void churn(void)
{
    mock.thread_count = 40;
    VECTOR_PUSH(&model, (ModelObject){});
    for (int root = 0; root < ROOT_COUNT; root++) {
        roots[root] = is_domain_root(root) ? (Handle){domain_add_root(mock.boot, nullptr)}
                      : root % 10 == 2     ? global_handle_new(GLOBAL_STRONG, nullptr)
                                           : handle_new(embedder_thread((uint32_t)root % mock.thread_count), nullptr);
    }
    set_root(0, new_object(main_thread, mock.references, TABLE_LENGTH));
    for (int i = 1; i <= step_count; i++) {
        step();
        if (i % (step_count / 12))
            continue;
        compare_with_model(false);
        if (i % (step_count / 3) == 0) {
            heap_collect_fully(main_thread, "Test", random_below(&seed, 2));
            drop_pending_references();
            compare_with_model(true);
        }
    }
    assert_true(collection_count(COLLECTOR_YOUNG) >= 3);
}

static void churn_with_each_worker_count(const char *settings, int steps)
{
    static const int worker_counts[] = {1, 2, 8, 32};
    static uint64_t runs;
    for (size_t i = 0; i < COUNT_OF(worker_counts); i++) {
        TEXT(all_settings);
        text_printf(&all_settings, "ParallelGCThreads=%d %s", worker_counts[i], settings);
        seed = ++runs * UINT64_C(0x9E3779B97F4A7C15);
        step_count = steps;
        expect_success(text_chars(&all_settings), churn);
    }
}

TEST(test_graph_survives_adaptive_tenuring)
{
    churn_with_each_worker_count(VERIFIED "GCTimeRatio=0", 240000);
}

TEST(test_graph_survives_ageing)
{
    churn_with_each_worker_count(VERIFIED "NewSize=3m MaxNewSize=3m SurvivorRatio=1 UseAdaptiveSizePolicy=false",
                                 120000);
}

TEST(test_graph_survives_a_heap_too_small_to_copy_into)
{
    churn_with_each_worker_count(VERIFIED "MaxHeapSize=5m", 120000);
}

TEST(test_graph_survives_stress)
{
    churn_with_each_worker_count(VERIFIED "GCStressInterval=500", 36000);
}

TEST(test_graph_survives_pretenuring)
{
    churn_with_each_worker_count(VERIFIED "PretenureSizeThreshold=1k MaxNewSize=1m", 60000);
}

TEST(test_graph_survives_unverified)
{
    churn_with_each_worker_count("InitialHeapSize=24m MaxHeapSize=24m", 900000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_graph_survives_adaptive_tenuring),
        cmocka_unit_test(test_graph_survives_ageing),
        cmocka_unit_test(test_graph_survives_a_heap_too_small_to_copy_into),
        cmocka_unit_test(test_graph_survives_stress),
        cmocka_unit_test(test_graph_survives_pretenuring),
        cmocka_unit_test(test_graph_survives_unverified),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
