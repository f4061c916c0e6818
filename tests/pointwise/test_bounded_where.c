/* `small = abs | lt N; where small` runs as one step, with the bits of the three. */
#include "oracle/dice.h"
#include "support/running.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static const double cells[] = {0,  -0.0,    0.1,    -0.1,     0.099,     1e-45, -1e-320, 2,
                               -3, FLT_MAX, -1e300, INFINITY, -INFINITY, NAN,   -NAN,    0.5};

static const struct {
    const char *bound;
    int f32_steps, f64_steps;
} bounds[] = {{"inf", 1, 1},   {"0.1", 1, 1}, {"1e39", 1, 1}, {"1e-45", 1, 1},
              {"1e-60", 3, 1}, {"0", 3, 3},   {"-1", 3, 3}};

static struct outcome run(bool as_param, const char *bound, pp_dtype dtype, int *stages) {
    float narrow[COUNT_OF(cells)];
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        narrow[i] = fabs(cells[i]) == 1e300 ? -INFINITY : (float)cells[i];
    char chain[128];
    snprintf(chain, sizeof chain, "param bound=%s; small = abs | lt %s; where small else=7", bound,
             as_param ? "bound" : bound);
    pp_plan *plan = plan_or_fail(chain, &(pp_input){.dtype = dtype}, NULL);
    *stages = pp_plan_describe(plan)->stage_count;
    struct outcome outcome =
        run_in_pulses(plan, dtype == PP_F32 ? (const void *)narrow : cells, COUNT_OF(cells), 11);
    pp_plan_destroy(plan);
    return outcome;
}

/* A bound that is a param is never taken in. */
START_TEST(it_equals_the_three_steps) {
    const pp_dtype dtype = _i % 2 ? PP_F32 : PP_F64;
    int stages, ignored;
    struct outcome fused = run(false, bounds[_i / 2].bound, dtype, &stages);
    struct outcome apart = run(true, bounds[_i / 2].bound, dtype, &ignored);
    ck_assert_int_eq(stages, dtype == PP_F32 ? bounds[_i / 2].f32_steps : bounds[_i / 2].f64_steps);
    ck_assert_uint_eq(fused.frames, COUNT_OF(cells));
    ck_assert_mem_eq(fused.values, apart.values, COUNT_OF(cells) * pp_dtype_bytes(dtype));
    outcome_free(&fused);
    outcome_free(&apart);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("a bounded where");
    TCase *tcase = tcase_create("a bounded where");
    tcase_add_loop_test(tcase, it_equals_the_three_steps, 0, 2 * COUNT_OF(bounds));
    suite_add_tcase(suite, tcase);
    return suite;
}
