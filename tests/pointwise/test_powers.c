/* exp and pow in f32, over every exponent and at every kind of special value, against libm in f64.
 */
#include "oracle/dice.h"
#include "support/running.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SPREAD = 20000 };

static const float specials[] = {0,
                                 -0.0F,
                                 1,
                                 -1,
                                 FLT_TRUE_MIN,
                                 FLT_MIN,
                                 FLT_MAX,
                                 1 - FLT_EPSILON / 2,
                                 1 + FLT_EPSILON,
                                 INFINITY,
                                 -INFINITY,
                                 NAN,
                                 88.72F,
                                 88.73F,
                                 -87.4F,
                                 -103.9F,
                                 -104.1F};
static const double exponents[] = {-0.75, 0.5,  1. / 3, 1,      3,     -2, -3,       2,
                                   -1,    40.5, -1e7,   1e-300, 1e300, 0,  INFINITY, -INFINITY};

static float in[COUNT_OF(specials) + SPREAD];

static void spread_over_all_floats(void) {
    memcpy(in, specials, sizeof specials);
    for (uint32_t i = 0; i < SPREAD; i++) {
        const uint32_t bits = i * (0x7f800000 / SPREAD) | i << 31;
        memcpy(&in[COUNT_OF(specials) + i], &bits, sizeof bits);
    }
}

static struct outcome run(const char *chain, pp_dtype dtype, const void *cells, size_t count) {
    pp_plan *plan = plan_or_fail(chain, &(pp_input){.dtype = dtype}, NULL);
    const struct outcome outcome = run_in_pulses(plan, cells, count, 1001);
    pp_plan_destroy(plan);
    return outcome;
}

static void assert_near(const char *chain, float x, float got, double wanted) {
    const float rounded = (float)wanted;
    const bool is_near = fabs(got - wanted) <= 2.5e-7 * fabs(wanted) + FLT_TRUE_MIN;
    const bool is_right = isnan(wanted) ? isnan(got)
                                        : (got == rounded || (isfinite(wanted) && is_near)) &&
                                              !signbit(got) == !signbit(wanted);
    if (!is_right) ck_abort_msg("'%s' of %a is %.9g, not %.9g", chain, x, got, wanted);
}

START_TEST(exp_is_within_two_ulps_from_zero_to_infinity) {
    spread_over_all_floats();
    for (size_t i = 0; _i && i < SPREAD; i++)
        in[COUNT_OF(specials) + i] = (float)i * 200 / (float)SPREAD - 110;
    struct outcome outcome = run("exp", PP_F32, in, COUNT_OF(in));
    for (size_t i = 0; i < COUNT_OF(in); i++)
        assert_near("exp", in[i], ((const float *)outcome.values)[i], exp((double)in[i]));
    outcome_free(&outcome);
}
END_TEST

START_TEST(pow_is_within_two_ulps_and_has_the_same_bits_as_a_param) {
    char fixed[64], turned[64];
    snprintf(fixed, sizeof fixed, "pow p=%.17g", exponents[_i]);
    snprintf(turned, sizeof turned, "param p=%.17g; pow p=p", exponents[_i]);
    spread_over_all_floats();
    struct outcome number = run(fixed, PP_F32, in, COUNT_OF(in));
    struct outcome param = run(turned, PP_F32, in, COUNT_OF(in));
    for (size_t i = 0; i < COUNT_OF(in); i++)
        assert_near(fixed, in[i], ((const float *)number.values)[i], pow(in[i], exponents[_i]));
    ck_assert_int_eq(memcmp(number.values, param.values, sizeof in), 0);
    outcome_free(&number);
    outcome_free(&param);
}
END_TEST

START_TEST(whole_powers_of_whole_numbers_are_exact) {
    float bases[256];
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        bases[i] = (float)i - 128;
    struct outcome cubes = run("pow p=3", PP_F32, bases, COUNT_OF(bases));
    struct outcome roots = run("square | pow p=0.5", PP_F32, bases, COUNT_OF(bases));
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        ck_assert_float_eq(((const float *)cubes.values)[i], bases[i] * bases[i] * bases[i]);
        ck_assert_float_eq(((const float *)roots.values)[i], fabsf(bases[i]));
    }
    outcome_free(&cubes);
    outcome_free(&roots);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("powers");
    TCase *tcase = tcase_create("powers");
    tcase_add_loop_test(tcase, exp_is_within_two_ulps_from_zero_to_infinity, 0, 2);
    tcase_add_loop_test(tcase, pow_is_within_two_ulps_and_has_the_same_bits_as_a_param, 0,
                        COUNT_OF(exponents));
    tcase_add_test(tcase, whole_powers_of_whole_numbers_are_exact);
    suite_add_tcase(suite, tcase);
    return suite;
}
