/* hierarchy_test.c: subtype tests and method selection in random hierarchies, against the JVMS's own definitions. */
#include "linker/lookup.h"
#include "linker/module.h"
#include "linker/supertypes.h"
#include "unit.h"
#include <stdio.h>

enum { CLASSES = 48, MAX_INTERFACES = 3, PACKAGES = 3 };

static Arena arena = {.is_metadata = true};
static Package packages[PACKAGES];
static Class *classes[CLASSES];
static bool is_below[CLASSES][CLASSES];

/* Most classes declare `void m()`, with any access that they may. */
static void declare_method(uint64_t *seed, Class *cls)
{
    static const uint16_t in_class[] = {0, 0, 0, ACC_PUBLIC, ACC_PROTECTED, ACC_PRIVATE, ACC_STATIC, ACC_ABSTRACT};
    static const uint16_t in_interface[] = {ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT, ACC_PRIVATE};
    uint16_t access = class_is_interface(cls) ? in_interface[random_below(seed, COUNT_OF(in_interface))]
                                              : in_class[random_below(seed, COUNT_OF(in_class))];
    MemberInfo info = {.name = SYMBOL("m"), .descriptor = SYMBOL("()V"), .access = access};
    Method method = {.holder = cls, .name = info.name, .descriptor = info.descriptor, .access = access};
    cls->method_count = cls->super && random_below(seed, 2);
    cls->methods = arena_copy(&arena, &method, sizeof(method));
    ClassFile file = {.method_count = cls->method_count, .methods = arena_copy(&arena, &info, sizeof(info))};
    cls->file = arena_copy(&arena, &file, sizeof(file));
}

static Class *inherit(uint32_t number, uint32_t super)
{
    for (uint32_t i = 0; i < CLASSES; i++)
        is_below[number][i] |= is_below[super][i];
    return classes[super];
}

/* Odd numbers are interfaces. A superclass is usually a recent class, so that chains outgrow the display. */
static void make_class(uint64_t *seed, uint32_t number)
{
    char name[16];
    snprintf(name, sizeof(name), "C%u", random_below(seed, 1000));
    Class *cls = classes[number] = arena_alloc_aligned(&arena, sizeof(Class), CLASS_ALIGNMENT);
    cls->name = symbol_intern(name);
    cls->access = number % 2 ? ACC_INTERFACE : 0;
    cls->package = &packages[random_below(seed, PACKAGES)];
    for (uint32_t i = 0; i < CLASSES; i++)
        is_below[number][i] = i == number;
    if (number) {
        uint32_t reach = random_below(seed, 8) ? 1 : number / 2;
        cls->super = inherit(number, number % 2 ? 0 : number - 2 * (1 + random_below(seed, reach)));
    }
    cls->interfaces = ARENA_NEW(&arena, Class *, MAX_INTERFACES);
    cls->interface_count = number > 1 ? random_below(seed, MAX_INTERFACES) : 0;
    for (uint32_t i = 0; i < cls->interface_count; i++)
        cls->interfaces[i] = inherit(number, 2 * random_below(seed, number / 2) + 1);
    declare_method(seed, cls);
    supertypes_build(cls, &arena);
}

static void for_all_pairs(uint64_t seed, void (*check)(uint32_t lower, uint32_t upper))
{
    for (int round = 0; round < 100; round++) {
        for (uint32_t number = 0; number < CLASSES; number++)
            make_class(&seed, number);
        for (uint32_t pair = 0; pair < CLASSES * CLASSES; pair++)
            check(pair / CLASSES, pair % CLASSES);
        arena_release(&arena);
    }
}

static uint32_t deep_supertypes;

static void check_subtype(uint32_t lower, uint32_t upper)
{
    assert_int_equal(class_is_subtype(classes[lower], classes[upper]), is_below[lower][upper]);
    deep_supertypes += upper % 2 == 0 && is_below[lower][upper] && classes[upper]->display_index == DISPLAY_DEPTH;
}

TEST(test_subtype_test_agrees_with_the_declarations)
{
    for_all_pairs(1, check_subtype);
    assert_true(deep_supertypes > 0);
}

static Method *instance_method(const Class *cls)
{
    return cls->method_count && !(cls->methods->access & (ACC_STATIC | ACC_PRIVATE)) ? cls->methods : nullptr;
}

/* JVMS 5.4.5, word for word. */
static bool can_override(const Method *lower, const Method *upper)
{
    if (upper->access & (ACC_PUBLIC | ACC_PROTECTED) || lower->holder->package == upper->holder->package)
        return true;
    for (const Class *between = lower->holder->super; between != upper->holder; between = between->super) {
        const Method *middle = instance_method(between);
        if (middle && can_override(lower, middle) && can_override(middle, upper))
            return true;
    }
    return false;
}

static bool is_maximally_specific(uint32_t receiver, uint32_t interface)
{
    for (uint32_t other = 1; other < CLASSES; other += 2) {
        if (other != interface && is_below[receiver][other] && is_below[other][interface] &&
            instance_method(classes[other]))
            return false;
    }
    return is_below[receiver][interface] && instance_method(classes[interface]);
}

/* JVMS 5.4.6, step 2. */
static const Method *select_by_definition(uint32_t receiver, const Method *resolved)
{
    for (const Class *cls = classes[receiver]; cls; cls = cls->super) {
        if (instance_method(cls) && can_override(cls->methods, resolved))
            return cls->methods;
    }
    const Method *selected = nullptr;
    uint32_t count = 0;
    for (uint32_t interface = 1; interface < CLASSES; interface += 2) {
        if (is_maximally_specific(receiver, interface) && !(classes[interface]->methods->access & ACC_ABSTRACT)) {
            selected = classes[interface]->methods;
            count++;
        }
    }
    return count == 1 ? selected : nullptr;
}

static uint32_t selected_defaults;

static void check_selection(uint32_t receiver, uint32_t holder)
{
    const Method *resolved = instance_method(classes[holder]);
    if (receiver % 2 || !resolved || !is_below[receiver][holder])
        return;
    const Method *selected = method_find_selected(resolved, classes[receiver]);
    assert_ptr_equal(selected, select_by_definition(receiver, resolved));
    selected_defaults += selected && class_is_interface(selected->holder);
}

TEST(test_selection_agrees_with_the_specification)
{
    for_all_pairs(2, check_selection);
    assert_true(selected_defaults > 0);
}

TEST(test_index_finds_each_overload_and_no_other)
{
    enum { METHODS = 500 };
    MemberInfo *infos = ARENA_NEW(&arena, MemberInfo, METHODS);
    for (uint32_t i = 0; i < METHODS; i++) {
        char descriptor[16];
        snprintf(descriptor, sizeof(descriptor), "(LT%u;)V", i);
        infos[i] =
            (MemberInfo){.name = i % 2 ? SYMBOL("odd") : SYMBOL("even"), .descriptor = symbol_intern(descriptor)};
    }
    for (uint32_t count = 0; count <= METHODS; count += 1 + count / 8) {
        ClassFile file = {.method_count = count, .methods = infos};
        Class cls = {.file = &file, .methods = ARENA_NEW(&arena, Method, count)};
        class_index_members(&cls, &arena);
        for (uint32_t i = 0; i < METHODS; i++) {
            assert_ptr_equal(class_declared_method(&cls, infos[i].name, infos[i].descriptor),
                             i < count ? &cls.methods[i] : nullptr);
            assert_null(class_declared_method(&cls, infos[i ^ 1].name, infos[i].descriptor));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_subtype_test_agrees_with_the_declarations),
        cmocka_unit_test(test_selection_agrees_with_the_specification),
        cmocka_unit_test(test_index_finds_each_overload_and_no_other),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
