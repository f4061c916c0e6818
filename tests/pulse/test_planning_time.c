/* Planning takes time in proportion to a chain's size, right up to the limits. The ratio of two
 * timings is noisy, so this is left to scripts/soak. */
#include "oracle/dice.h"
#include "support/running.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

/* `most` statements of a kind come near a limit. Each is printed with its number, then the last's.
 */
static const struct growth {
    const char *first, *statement;
    int most;
} growths[] = {
    {"w0=in\n", "w%d=w%d|avg k=20s,3 pad=causal,1\n", 255},
    {"w0=in\n", "w%d=w%d|add in\n", 255},
    {"w0=in\n", "w%d=w%d\n", 5000},
    {"", "param p%d=%d\n", 3800},
    {"", "# %d and %d\n", 4000},
};

static double seconds_to_plan(const struct growth *growth, int statements) {
    static char chain[PP_MAX_CHAIN_BYTES + 1];
    FILE *text = fmemopen(chain, sizeof chain, "w");
    fputs(growth->first, text);
    for (int i = 1; i <= statements; i++)
        fprintf(text, growth->statement, i, i - 1);
    fprintf(text, *growth->first ? "w%d|abs" : "abs", statements);
    ck_assert_int_eq(fclose(text), 0);

    const pp_input input = {.dtype = PP_F32, .rank = 1, .shape = {2}, .rate = 48000};
    double least = INFINITY;
    for (int attempt = 0; attempt < 20; attempt++) {
        pp_plan *plan = NULL;
        pp_error error;
        clock_t start = clock();
        pp_status status = pp_plan_parse(chain, &input, NULL, &plan, &error);
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
        ck_assert_msg(status == PP_OK, "%s", error.message);
        pp_plan_destroy(plan);
    }
    return least;
}

START_TEST(sixteen_times_the_chain_takes_about_sixteen_times_as_long) {
    const struct growth *growth = &growths[_i];
    double small = seconds_to_plan(growth, growth->most / 16);
    double large = seconds_to_plan(growth, growth->most);
    printf("%.2f ms, %.0f times as long, for %d of %s", large * 1e3, large / small, growth->most,
           growth->statement);
    fflush(stdout);
    ck_assert_double_lt(large, 48 * small); /* a square law would give 256 */
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("planning time");
    TCase *tcase = tcase_create("planning time");
    tcase_add_loop_test(tcase, sixteen_times_the_chain_takes_about_sixteen_times_as_long, 0,
                        COUNT_OF(growths));
    suite_add_tcase(suite, tcase);
    return suite;
}
