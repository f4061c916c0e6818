/* The property tests are worth only as much as what they draw, and a trial's power to fail. */
#include "oracle/generate.h"
#include "oracle/trial.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

static float ramp[] = {1, 2, 3, 4, 5, 6};

static struct example pool_of_ramp(pp_pool_op op, bool indices) {
    struct example example = {.input = (unsigned char *)ramp};
    example.chain.wires[0] =
        (wire_form){PP_F32, .axes = 1, .extent = {COUNT_OF(ramp)}, .stride = 1};
    struct step pool = {.kind = STEP_POOL, .pool = unit_pool(op)};
    pool.pool.kernel[0] = 3;
    pool.pool.indices = indices;
    ck_assert_int_eq(chain_append(&example.chain, &pool), 1);
    return example;
}

static void assert_fault(const struct example *example, struct series *expected,
                         const char *fault) {
    struct dice dice = dice_from_seed(1);
    struct verdict verdict;
    ck_assert(!trial_matches(example, expected, &dice, &verdict));
    ck_assert_msg(strstr(verdict.fault, fault), "the fault was: %s", verdict.fault);
    series_free(expected);
}

START_TEST(a_sum_is_bounded_by_the_stated_tolerance) {
    struct example example = pool_of_ramp(PP_POOL_SUM, false);
    struct series expected = oracle_evaluate(&example);
    ck_assert_double_eq(expected.cells[3].range.low, (float)(15 - 15 * 4e-6));
    ck_assert_double_eq(expected.cells[3].range.high, (float)(15 + 15 * 4e-6));
    series_free(&expected);
}
END_TEST

START_TEST(a_value_that_is_one_bit_off_fails) {
    struct example example = pool_of_ramp(PP_POOL_MAX, false);
    struct series expected = oracle_evaluate(&example);
    expected.cells[3].range = exactly(nextafterf(6, 7));
    assert_fault(&example, &expected, "frame 3, cell 0 is 6,");
}
END_TEST

START_TEST(a_wrong_index_fails) {
    struct example example = pool_of_ramp(PP_POOL_MIN, true);
    struct series expected = oracle_evaluate(&example);
    expected.indices[2]++;
    assert_fault(&example, &expected, "has index 2, not 3");
}
END_TEST

enum { DRAWS = 1000 };

/* As sets of bits. */
struct drawn {
    unsigned kinds, pool_ops, dtypes, cells;
};

static struct drawn draw_many(struct scope scope) {
    struct drawn drawn = {0};
    for (uint64_t seed = 0; seed < DRAWS; seed++) {
        struct dice dice = dice_from_seed(seed);
        struct example example;
        draw_example(&dice, &scope, &example);
        free(example.input);
        const struct step *last = &example.chain.steps[example.chain.step_count - 1];
        drawn.kinds |= 1U << last->kind;
        drawn.pool_ops |= 1U << last->pool.op;
        drawn.dtypes |= 1U << example.chain.wires[0].dtype;
        drawn.cells |= 1U << frame_cells(&example.chain.wires[0]);
    }
    return drawn;
}

static unsigned all_from(int first, int last) {
    return (2U << last) - (1U << first);
}

START_TEST(a_scope_draws_all_that_it_names_and_nothing_else) {
    struct drawn pools = draw_many((struct scope){.pools = 1});
    ck_assert_uint_eq(pools.kinds, 1U << STEP_POOL);
    ck_assert_uint_eq(pools.pool_ops, all_from(PP_POOL_MAX, PP_POOL_STD));
    ck_assert_uint_eq(pools.dtypes, all_from(PP_F16, PP_U64));
    ck_assert_uint_eq(pools.cells, all_from(1, 17));
    ck_assert_uint_eq(draw_many((struct scope){.shifts = 1}).kinds, all_from(STEP_PAD, STEP_SKIP));
    ck_assert_uint_eq(draw_many((struct scope){.maps = 1, .joins = 1}).kinds &
                          ~all_from(STEP_POOL, STEP_SKIP),
                      all_from(STEP_ABS, STEP_DECAY));
}
END_TEST

static uint64_t next_constant_bits(struct dice *dice) {
    return dice->state;
}

START_TEST(dice_that_always_fall_alike_still_finish_a_trial) {
    struct dice dice = {.next_bits = next_constant_bits, .state = _i ? UINT64_MAX : 0};
    struct scope scope = {
        .most_moves = 4, .pools = 1, .shifts = 1, .maps = 1, .joins = 1, .params = true};
    struct example example;
    struct verdict verdict;
    draw_example(&dice, &scope, &example);
    ck_assert_msg(trial_passes(&example, &dice, &verdict), "%s", verdict.fault);
    free(example.input);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("trial");
    TCase *tcase = tcase_create("trial");
    tcase_add_test(tcase, a_sum_is_bounded_by_the_stated_tolerance);
    tcase_add_test(tcase, a_value_that_is_one_bit_off_fails);
    tcase_add_test(tcase, a_wrong_index_fails);
    tcase_add_test(tcase, a_scope_draws_all_that_it_names_and_nothing_else);
    tcase_add_loop_test(tcase, dice_that_always_fall_alike_still_finish_a_trial, 0, 2);
    suite_add_tcase(suite, tcase);
    return suite;
}
