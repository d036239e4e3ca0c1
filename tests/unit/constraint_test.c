/* constraint_test.c: loader constraints, against a plain partition of the loaders as the model. */
#include "linker/access.h"
#include "linker/constraint.h"
#include "linker/registry.h"
#include "unit.h"

enum { LOADERS = 12, VERSIONS = 2 };

static Loader loaders[LOADERS];
static Domain domain = {.is_marked = true};
static Class first_version, second_version;
static Class *const versions[VERSIONS] = {&first_version, &second_version};

static void reset(void)
{
    for (int i = 0; i < LOADERS; i++) {
        constraints_free(&loaders[i]);
        map_free(&loaders[i].classes);
    }
    for (int i = 0; i < VERSIONS; i++) {
        versions[i]->name = SYMBOL("p/Shared");
        versions[i]->domain = &domain;
    }
    domain.is_marked = true;
}

static bool load(Loader *loader, Class *cls)
{
    if (constraint_settle(loader, cls) != cls)
        return false;
    map_put(&loader->classes, cls->name, cls);
    return true;
}

static bool constrain(Loader *first, Loader *second)
{
    TEXT(culprit);
    bool holds = loaders_constrain(first, second, SYMBOL("(ILjava/util/List;[[Lp/Shared;)V"), &culprit);
    assert_string_equal(text_chars(&culprit), holds ? "" : "p/Shared");
    return holds;
}

/* What some loader of the part has loaded, or NULL. */
static const Class *loaded_in_part(const uint32_t *parts, uint32_t part)
{
    const Class *cls = nullptr;
    for (int i = 0; i < LOADERS && !cls; i++)
        cls = parts[i] == part ? map_get(&loaders[i].classes, SYMBOL("p/Shared")) : nullptr;
    return cls;
}

static void take_random_step(uint64_t *seed, uint32_t *parts)
{
    uint32_t first = random_below(seed, LOADERS), second = random_below(seed, LOADERS);
    const Class *settled = loaded_in_part(parts, parts[first]);
    if (!random_below(seed, 4) && !map_get(&loaders[first].classes, SYMBOL("p/Shared"))) {
        Class *cls = versions[random_below(seed, VERSIONS)];
        assert_int_equal(load(&loaders[first], cls), !settled || settled == cls);
        return;
    }
    uint32_t joined = parts[second];
    const Class *other = loaded_in_part(parts, joined);
    bool holds = !settled || !other || settled == other;
    assert_int_equal(constrain(&loaders[first], &loaders[second]), holds);
    for (int i = 0; holds && i < LOADERS; i++)
        parts[i] = parts[i] == joined ? parts[first] : parts[i];
}

TEST(test_constraints_agree_with_a_partition)
{
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        reset();
        uint32_t parts[LOADERS];
        for (uint32_t i = 0; i < LOADERS; i++)
            parts[i] = i;
        for (int step = 0; step < 24; step++)
            take_random_step(&seed, parts);
    }
}

TEST(test_unloaded_class_no_longer_binds_but_the_group_remains)
{
    reset();
    assert_true(constrain(&loaders[0], &loaders[1]) && constrain(&loaders[1], &loaders[2]));
    assert_true(load(&loaders[0], &first_version));
    assert_false(load(&loaders[1], &second_version));
    domain.is_marked = false;
    constraints_forget_dead(&loaders[1]);
    assert_true(load(&loaders[1], &second_version));
    assert_false(load(&loaders[2], &first_version));
}

TEST(test_letters_inside_a_name_start_no_other_name)
{
    assert_false(descriptor_needs_constraints(SYMBOL("(Ljava/util/LinkedList;J)[Ljava/lang/Long;")));
    assert_true(descriptor_needs_constraints(SYMBOL("(Ljava/lang/Long;)Ljavax/Long;")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_constraints_agree_with_a_partition),
        cmocka_unit_test(test_unloaded_class_no_longer_binds_but_the_group_remains),
        cmocka_unit_test(test_letters_inside_a_name_start_no_other_name),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
