/* mul and div of short integers are worked out in f32 where that rounds as f64 does. */
#include "oracle/dice.h"
#include "support/running.h"

#include <stdio.h>
#include <string.h>

enum { CELLS = 65536 };

static const char *const products[] = {"mul 3", "mul -257", "mul 0.1",   "mul next",
                                       "div 2", "div 6",    "div 43691", "div -65535",
                                       "div 0", "div 0.4",  "div next"};

START_TEST(every_16_bit_cell_gives_what_f64_does) {
    static uint16_t in[CELLS];
    for (uint32_t i = 0; i < CELLS; i++)
        in[i] = (uint16_t)(i * (2 * i + 1)); /* each value once, and neighbours of every size */
    const pp_input input = {.dtype = _i % 2 ? PP_U16 : PP_I16};
    struct outcome outcomes[2];
    for (int wide = 0; wide < 2; wide++) {
        char chain[128];
        snprintf(chain, sizeof chain, "x = %s; next = x | skip n=1; x | %s | cast to=%s",
                 wide ? "cast to=f64" : "in", products[_i / 2], pp_dtype_name(input.dtype));
        pp_plan *plan = plan_or_fail(chain, &input, NULL);
        outcomes[wide] = run_in_pulses(plan, in, CELLS, 4096);
        pp_plan_destroy(plan);
    }
    ck_assert_int_eq(
        memcmp(outcomes[0].values, outcomes[1].values, outcomes[0].frames * sizeof *in), 0);
    outcome_free(&outcomes[0]);
    outcome_free(&outcomes[1]);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("integer products");
    TCase *tcase = tcase_create("integer products");
    tcase_add_loop_test(tcase, every_16_bit_cell_gives_what_f64_does, 0, 2 * COUNT_OF(products));
    suite_add_tcase(suite, tcase);
    return suite;
}
