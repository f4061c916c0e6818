#include "support/property.h"

#include "oracle/trial.h"
#include "pool/methods.h"
#include "pool/quantile/methods.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_REACHED = 5 };

/* Check hands a test nothing but an index. */
static const struct property *all_properties;

static int64_t case_count(const struct property *property) {
    const char *cases = getenv("PULSEPOOL_TEST_CASES");
    if (cases) return strtoll(cases, NULL, 10);
    return scaled_cases(property->cases);
}

/* Says whether the oracle had anything to hold the result to. */
static bool try_seed(const struct property *property, uint64_t seed, bool is_alone) {
    struct dice dice = dice_from_seed(seed);
    struct example example;
    struct verdict verdict;
    draw_example(&dice, &property->scope, &example);
    if (is_alone) example_print(&example, stdout);
    /* After a crash, Check names the last line that it was told of: let that be the seed. */
    _mark_point(property->name, (int)(seed % INT32_MAX));
    bool passed = trial_passes(&example, &dice, &verdict);
    free(example.input);
    if (!passed) {
        if (!is_alone) example_print(&example, stdout);
        ck_abort_msg("%s\n(%s)\nRepeat it with CK_RUN_CASE='%s' PULSEPOOL_TEST_SEED=%" PRIu64
                     " PULSEPOOL_TEST_CASES=1",
                     verdict.fault, verdict.run, property->name, seed);
    }
    return verdict.bound_cells > 0;
}

static bool plans_method(const struct property *property, uint64_t seed, const char *method) {
    struct dice dice = dice_from_seed(seed);
    struct example example;
    draw_example(&dice, &property->scope, &example);
    free(example.input);
    const pp_input input = chain_input(&example.chain);
    pp_builder *builder;
    pp_plan *plan;
    ck_assert_int_eq(pp_builder_create(&input, NULL, &builder, NULL), PP_OK);
    force_planner(builder, example.forcing);
    ck_assert_int_eq(pp_builder_finish(builder, chain_build(&example.chain, builder), &plan, NULL),
                     PP_OK);
    pp_stage_info stage;
    bool found = false;
    for (int i = 0; pp_plan_stage(plan, i, &stage) == PP_OK; i++)
        found |= strcmp(stage.method, method) == 0;
    pp_plan_destroy(plan);
    return found;
}

/* Fails when a change to the planner leaves a method's own property with next to nothing to try. */
START_TEST(the_examples_reach_their_method) {
    const struct property *property = &all_properties[_i];
    const char *method = strstr(property->name, " by ") + strlen(" by ");
    int reached = 0;
    for (int seed = 1; seed <= property->cases && reached < LEAST_REACHED; seed++)
        reached += plans_method(property, (uint64_t)seed, method);
    ck_assert_int_eq(reached, LEAST_REACHED);
}
END_TEST

START_TEST(streams_equal_the_oracle) {
    const struct property *property = &all_properties[_i];
    int64_t cases = case_count(property), telling = 0;
    printf("%s: %" PRId64 " examples from seed %" PRIu64 "\n", property->name, cases,
           seed_of_case(0));
    fflush(stdout);
    for (int64_t i = 0; i < cases; i++)
        telling += try_seed(property, seed_of_case(i), cases == 1);
    ck_assert_int_gt(cases, 0);
    ck_assert_msg(cases < 20 || 2 * telling > cases,
                  "only %" PRId64 " examples had a result that could be wrong", telling);
}
END_TEST

/* Some methods have only vector kernels, and one of those needs a permute. */
static bool machine_has(struct forcing forcing) {
    const pp_isa best = pp_isa_resolve(PP_ISA_BEST);
    const int method = forcing.pool_method, quantile = forcing.quantile_method;
    if (quantile > PP_QUANTILE_SELECTION && quantile < PP_QUANTILE_TWO_HEAPS)
        return best != PP_ISA_C;
    if (method == PP_METHOD_PERMUTED_DIRECT) return best != PP_ISA_C && best != PP_ISA_SSE2;
    return method != PP_METHOD_SHORT_WINDOW || best != PP_ISA_C;
}

void add_properties(Suite *suite, const struct property *properties, size_t count) {
    all_properties = properties;
    for (int i = 0; i < (int)count; i++) {
        TCase *tcase = tcase_create(properties[i].name);
        tcase_add_loop_test(tcase, streams_equal_the_oracle, i, i + 1);
        if (strstr(properties[i].name, " by ") && machine_has(properties[i].scope.forcing))
            tcase_add_loop_test(tcase, the_examples_reach_their_method, i, i + 1);
        suite_add_tcase(suite, tcase);
    }
}
