/* log and db in f32, over every exponent and at every kind of special value, against libm in f64.
 */
#include "oracle/dice.h"
#include "support/running.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SPREAD = 20000 };

static const float specials[] = {
    0, -0.0F, 1, -1, FLT_TRUE_MIN, FLT_MIN, FLT_MAX, 1 - FLT_EPSILON / 2, INFINITY, -INFINITY, NAN};
static const float floors[] = {1e-10F, 3, 1e-42F, 0, -1, -INFINITY, INFINITY};

static void assert_logarithms(const float *in, size_t count, bool is_db, float floor, pp_isa isa) {
    char chain[64];
    snprintf(chain, sizeof chain, "%s floor=%.17g", is_db ? "db" : "log", floor);
    pp_plan *plan = plan_or_fail(chain, &(pp_input){.dtype = PP_F32}, &(pp_options){.isa = isa});
    struct outcome outcome = run_in_pulses(plan, in, count, 1001);
    ck_assert_uint_eq(outcome.frames, count);
    for (size_t i = 0; i < count; i++) {
        double x = in[i] < floor ? floor : in[i], wanted = is_db ? 10 * log10(x) : log(x);
        double got = ((const float *)outcome.values)[i];
        bool is_right = isfinite(wanted) ? fabs(got - wanted) <= 4e-6 * (1 + fabs(wanted))
                                         : got == wanted || (isnan(got) && isnan(wanted));
        if (!is_right)
            ck_abort_msg("'%s' of %a on %s is %.9g, not %.9g", chain, in[i], pp_isa_name(isa), got,
                         wanted);
    }
    outcome_free(&outcome);
    pp_plan_destroy(plan);
}

START_TEST(they_keep_their_bound_from_subnormals_to_infinity) {
    static float in[COUNT_OF(specials) + SPREAD];
    memcpy(in, specials, sizeof specials);
    for (uint32_t i = 0; i < SPREAD; i++) {
        uint32_t bits = i * (0x7f800000 / SPREAD);
        memcpy(&in[COUNT_OF(specials) + i], &bits, sizeof bits);
    }
    for (pp_isa isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++)
        if (pp_isa_resolve(isa) == isa)
            assert_logarithms(in, COUNT_OF(in), _i % 2, floors[_i / 2], isa);
}
END_TEST

START_TEST(powers_of_ten_are_round_decibels) {
    const float in[] = {0, 1e-6F, 0.001F, 0.01F, 0.1F, 1, 10, 100, 1000, 1e6F};
    const float wanted[] = {-100, -60, -30, -20, -10, 0, 10, 20, 30, 60};
    pp_plan *plan = plan_or_fail("db", &(pp_input){.dtype = PP_F32}, NULL);
    struct outcome outcome = run_in_pulses(plan, in, COUNT_OF(in), COUNT_OF(in));
    for (size_t i = 0; i < COUNT_OF(in); i++)
        ck_assert_float_eq(((const float *)outcome.values)[i], wanted[i]);
    outcome_free(&outcome);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("logarithms");
    TCase *tcase = tcase_create("logarithms");
    tcase_add_loop_test(tcase, they_keep_their_bound_from_subnormals_to_infinity, 0,
                        2 * COUNT_OF(floors));
    tcase_add_test(tcase, powers_of_ten_are_round_decibels);
    suite_add_tcase(suite, tcase);
    return suite;
}
