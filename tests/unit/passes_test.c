/* passes_test.c: each pass acts where it should, and holds back where it must. */
#include "hand_graph.h"

TEST(test_analysis_nests_loops_and_keeps_them_together)
{
    start_graph();
    Node *limit = parameter(IR_I32);
    Node *outer = open_loop();
    Node *inner = open_loop();
    close_loop(inner, limit);
    close_loop(outer, limit);
    finish(outer);
    assert_false(graph->is_irreducible);
    assert_ptr_equal(inner->block->loop->parent, outer->block->loop);
    assert_int_equal(inner->block->loop->end_order - inner->block->order, 2);
    assert_int_equal(outer->block->loop->end_order - outer->block->order, 5);
    assert_true(block_dominates(inner->block, here));
}

TEST(test_cycle_with_two_ways_in_is_no_loop)
{
    start_graph();
    IrBlock *first = graph_new_block(graph, 1);
    IrBlock *second = graph_new_block(graph, 1);
    IrBlock *other = branch(IS_EQ, parameter(IR_I32), number(0), 0.5F);
    jump(first);
    here = other;
    jump(second);
    here = first;
    jump(second);
    here = second;
    jump(first);
    graph_analyze(graph);
    assert_true(graph->is_irreducible);
    assert_null(first->loop);
    assert_ptr_equal(second->dominator, graph->entry);
}

TEST(test_verifier_finds_a_use_that_is_not_dominated)
{
    start_graph();
    Node *x = parameter(IR_I32);
    IrBlock *other = branch(IS_EQ, x, number(0), 0.5F);
    Node *sum = binary(IR_ADD, x, x);
    join(other);
    finish(sum);
    TEXT(complaint);
    assert_false(graph_verify(graph, &complaint));
}

TEST(test_only_dominating_tests_decide_a_guard)
{
    start_graph();
    Node *x = parameter(IR_I32);
    IrBlock *other = branch(IS_BELOW, x, number(10), 0.5F);
    const Node *implied = guard(IS_LT, binary(IR_ADD, x, number(5)), number(15));
    join(other);
    const Node *needed = guard(IS_GE, x, number(0));
    finish(x);
    run(pass_number);
    assert_null(implied->block);
    assert_non_null(needed->block);
}

TEST(test_guard_that_must_fail_becomes_a_trap)
{
    start_graph();
    Node *object = parameter(IR_REF);
    guard(IS_EQ, object, null());
    guard(IS_NE, object, null());
    finish(load_field(object, 8));
    run(pass_number);
    assert_int_equal(count_ops(IR_TRAP, 0), 1);
    assert_int_equal(count_ops(IR_LOAD, 0), 0);
}

TEST(test_store_is_forwarded_until_its_place_may_change)
{
    enum { OTHER_FIELD, POLL, NEW_OBJECT, FIRST_BARRIER, SAME_FIELD = FIRST_BARRIER, FENCE, VOLATILE_LOAD, CASES };
    for (int between = 0; between < CASES; between++) {
        start_graph();
        Node *object = parameter(IR_REF);
        Node *other = parameter(IR_REF);
        store_field(object, 8, number(7));
        if (between == POLL || between == FENCE)
            add(between == POLL ? IR_POLL : IR_FENCE, IR_VOID, 0, nullptr);
        else if (between == VOLATILE_LOAD)
            load_field(other, 12)->access.is_volatile = true;
        else
            store_field(between == NEW_OBJECT ? new_object() : other, between == OTHER_FIELD ? 12 : 8, number(1));
        const Node *end = finish(load_field(object, 8));
        run(pass_number);
        assert_int_equal(end->inputs[0]->op, between < FIRST_BARRIER ? IR_CONSTANT : IR_LOAD);
    }
}

TEST(test_new_object_is_zero_until_written)
{
    start_graph();
    Node *object = new_object();
    store_field(object, 8, number(0));
    store_field(object, 12, number(5));
    store_field(object, 12, number(0));
    const Node *end = finish(load_field(object, 8));
    run(pass_number);
    assert_ptr_equal(end->inputs[0], number(0));
    assert_int_equal(count_ops(IR_STORE, 0), 2);
}

TEST(test_loop_over_a_whole_array_needs_no_bounds_check)
{
    start_graph();
    Node *array = parameter(IR_REF);
    Node *length = add(IR_ARRAY_LENGTH, IR_I32, INPUTS(array));
    guard(IS_GT, length, number(0));
    Node *i = open_loop();
    Node *element = load_element(array, i);
    close_loop(i, length);
    finish(element);
    run(pass_number);
    assert_int_equal(count_ops(IR_GUARD, 1), 0);
}

TEST(test_branch_on_a_phi_of_constants_is_threaded)
{
    start_graph();
    Node *object = parameter(IR_REF);
    join(branch(IS_EQ, object, null(), 0.5F));
    Node *flag = add(IR_PHI, IR_I32, INPUTS(number(0), number(1)));
    IrBlock *other = branch(IS_NE, flag, number(0), 0.5F);
    store_field(object, 8, flag);
    join(other);
    finish(flag);
    assert_true(run(pass_thread));
    assert_int_equal(count_ops(IR_BRANCH, 0), 1);
    assert_ptr_equal(graph->entry->successors[1]->first->inputs[2], number(1));
}

TEST(test_state_gets_a_local_objects_fields_and_lock)
{
    start_graph();
    Node *x = parameter(IR_I32);
    Node *object = new_object();
    add(IR_LOCK, IR_VOID, INPUTS(object));
    store_field(object, 12, x);
    Node *check = guard(IS_NE, x, number(0));
    check->state = state_of(INPUTS(object));
    store_field(object, 12, number(3));
    add(IR_UNLOCK, IR_VOID, INPUTS(object));
    const Node *end = finish(load_field(object, 12));
    assert_true(run(pass_escape));
    assert_int_equal(count_ops(IR_NEW, 0) + count_ops(IR_LOCK, 0) + count_ops(IR_UNLOCK, 0), 0);
    assert_ptr_equal(end->inputs[0], number(3));
    assert_int_equal(check->state->lock_count, 1);
    assert_ptr_equal(check->state->values[0], check->state->values[1]);
    assert_ptr_equal(check->state->values[0]->inputs[0], x);
}

TEST(test_merged_objects_are_replaced_unless_one_keeps_two_names)
{
    for (int keeps_name = 0; keeps_name < 2; keeps_name++) {
        start_graph();
        Node *x = parameter(IR_I32);
        Node *first = new_object();
        IrBlock *other = branch(IS_EQ, x, number(0), 0.5F);
        Node *second = new_object();
        join(other);
        Node *merged = add(IR_PHI, IR_REF, INPUTS(second, first));
        store_field(merged, 8, x);
        finish(load_field(keeps_name ? first : merged, 8));
        run(pass_escape);
        assert_int_equal(count_ops(IR_NEW, 0), keeps_name ? 2 : 0);
    }
}

TEST(test_load_leaves_a_loop_only_with_its_null_check)
{
    for (int may_move_checks = 0; may_move_checks < 2; may_move_checks++) {
        start_graph();
        Node *object = parameter(IR_REF);
        Node *i = open_loop();
        const Node *check = guard(IS_NE, object, null());
        close_loop(i, load_field(object, 8));
        finish(i);
        if (!may_move_checks)
            graph->entry->last->state = nullptr;
        run(pass_hoist);
        assert_int_equal(count_ops(IR_LOAD, 1), !may_move_checks);
        assert_int_equal(check->reason == TRAP_HOISTED, may_move_checks);
    }
}

TEST(test_load_stays_in_a_loop_that_may_write_its_place)
{
    start_graph();
    Node *object = parameter(IR_REF);
    Node *other = parameter(IR_REF);
    Node *i = open_loop();
    store_field(other, 8, i);
    close_loop(i, load_field(object, 8));
    finish(i);
    assert_false(run(pass_hoist));
}

TEST(test_field_that_each_turn_reads_and_writes_is_carried_unless_another_store_may_reach_it)
{
    for (int stores = 1; stores <= 2; stores++) {
        start_graph();
        Node *object = parameter(IR_REF);
        Node *other = parameter(IR_REF);
        Node *i = open_loop();
        store_field(object, 8, binary(IR_ADD, load_field(object, 8), i));
        if (stores == 2)
            store_field(other, 8, i);
        close_loop(i, number(100));
        finish(i);
        run(pass_hoist);
        assert_int_equal(count_ops(IR_LOAD, 1), stores - 1);
        assert_int_equal(count_ops(IR_STORE, 1), stores);
    }
}

TEST(test_stores_share_a_fence_unless_a_volatile_load_is_between)
{
    start_graph();
    Node *object = parameter(IR_REF);
    Node *fences[3];
    for (int i = 0; i < 3; i++) {
        load_field(object, 12)->access.is_volatile = i == 2;
        store_field(object, 8, number(i))->access.is_volatile = true;
        fences[i] = add(IR_FENCE, IR_VOID, 0, nullptr);
        fences[i]->value = 1;
    }
    finish(number(0));
    assert_true(run(pass_fences));
    assert_true(!fences[0]->value && fences[1]->value && fences[2]->value);
}

TEST(test_only_linear_indexes_are_checked_before_the_loop)
{
    start_graph();
    Node *length = parameter(IR_I32);
    Node *offset = parameter(IR_I32);
    Node *limit = parameter(IR_I32);
    Node *i = open_loop();
    const Node *linear = guard(IS_BELOW, binary(IR_SUB, offset, binary(IR_MUL, i, number(3))), length);
    const Node *square = guard(IS_BELOW, binary(IR_MUL, i, i), length);
    close_loop(i, limit);
    finish(i);
    assert_true(run(pass_predicate));
    assert_null(linear->block);
    assert_non_null(square->block->loop);
}

TEST(test_only_a_balanced_diamond_becomes_a_select)
{
    for (int is_balanced = 0; is_balanced < 2; is_balanced++) {
        start_graph();
        Node *a = parameter(IR_I32);
        Node *b = parameter(IR_I32);
        join(branch(IS_LT, a, b, is_balanced ? 0.4F : 0.01F));
        finish(add(IR_PHI, IR_I32, INPUTS(a, b)));
        run(pass_select);
        assert_int_equal(count_ops(IR_SELECT, 0), is_balanced);
        assert_int_equal(count_ops(IR_BRANCH, 0), !is_balanced);
    }
}

TEST(test_unrolled_loop_polls_once_a_turn)
{
    start_graph();
    Node *object = parameter(IR_REF);
    Node *limit = parameter(IR_I32);
    Node *i = open_loop();
    store_field(object, 8, i);
    close_loop(i, limit);
    finish(i);
    assert_true(run(pass_unroll));
    assert_int_equal(count_ops(IR_STORE, 1), 8 + 1);
    assert_int_equal(count_ops(IR_POLL, 1), 1 + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_analysis_nests_loops_and_keeps_them_together),
        cmocka_unit_test(test_cycle_with_two_ways_in_is_no_loop),
        cmocka_unit_test(test_verifier_finds_a_use_that_is_not_dominated),
        cmocka_unit_test(test_only_dominating_tests_decide_a_guard),
        cmocka_unit_test(test_guard_that_must_fail_becomes_a_trap),
        cmocka_unit_test(test_store_is_forwarded_until_its_place_may_change),
        cmocka_unit_test(test_new_object_is_zero_until_written),
        cmocka_unit_test(test_loop_over_a_whole_array_needs_no_bounds_check),
        cmocka_unit_test(test_branch_on_a_phi_of_constants_is_threaded),
        cmocka_unit_test(test_state_gets_a_local_objects_fields_and_lock),
        cmocka_unit_test(test_merged_objects_are_replaced_unless_one_keeps_two_names),
        cmocka_unit_test(test_load_leaves_a_loop_only_with_its_null_check),
        cmocka_unit_test(test_load_stays_in_a_loop_that_may_write_its_place),
        cmocka_unit_test(test_field_that_each_turn_reads_and_writes_is_carried_unless_another_store_may_reach_it),
        cmocka_unit_test(test_stores_share_a_fence_unless_a_volatile_load_is_between),
        cmocka_unit_test(test_only_linear_indexes_are_checked_before_the_loop),
        cmocka_unit_test(test_only_a_balanced_diamond_becomes_a_select),
        cmocka_unit_test(test_unrolled_loop_polls_once_a_turn),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
