#include "chain/parsing.h"

#include <math.h>
#include <stdio.h>

/* On 3, -1, 4, 1, -5, 9 at 1 kHz. */
static const worked_chain stages[] = {
    {"max k=2", 5, {3, 4, 4, 1, 9}},
    {"min kernel=2 stride=2", 3, {-1, 1, -5}},
    {"sum k=2 d=2", 4, {7, 0, -1, 10}},
    {"sum kernel=2ms stride=3ms dilation=2ms", 2, {7, 10}},
    {"sum k=4 s=4 ceil", 2, {7, 4}},
    {"sum k=3 s=3 pad=1", 2, {2, 0}},
    {"sum k=3 s=3 pad=2ms:1ms", 3, {3, 4, 4}},
    {"sum k=3 s=3 pad=valid", 2, {6, 5}},
    {"sum k=4 s=2 pad=causal", 3, {2, 7, 9}},
    {"sum k=2 pad=same", 6, {2, 3, 5, -4, 4, 9}},
    {"sum k=2 pad=same_lower", 6, {3, 2, 3, 5, -4, 4}},
    {"sum k=all", 1, {11}},
    {"sum k=all pad=causal", 6, {3, 2, 6, 7, 2, 11}},
    {"avg k=4 s=4 pad=2", 2, {1, 2.25}},
    {"avg k=4 s=4 pad=2 include_pad", 2, {0.5, 2.25}},
    {"rms k=2 d=2 s=6", 1, {3.53553391}},
    {"lp k=2 d=2 s=6", 1, {5}},
    {"lp k=3 s=3 p=1", 2, {8, 15}},
    {"pad before=1 after=2ms", 9, {0, 3, -1, 4, 1, -5, 9, 0, 0}},
    {"pad before=1 mode=constant value=-inf", 7, {-INFINITY, 3, -1, 4, 1, -5, 9}},
    {"pad after=1 mode=edge", 7, {3, -1, 4, 1, -5, 9, 9}},
    {"pad before=1ms mode=reflect", 7, {-1, 3, -1, 4, 1, -5, 9}},
    {"delay n=1ms", 7, {0, 3, -1, 4, 1, -5, 9}},
    {"skip n=4ms", 2, {-5, 9}},
    {"abs", 6, {3, 1, 4, 1, 5, 9}},
    {"square", 6, {9, 1, 16, 1, 25, 81}},
    {"skip n=5 | sqrt", 1, {3}},
    {"skip n=4 | pow p=3", 2, {-125, 729}},
    {"skip n=4 | log", 2, {-23.02585093, 2.19722458}},
    {"skip n=4 | log floor=1", 2, {0, 2.19722458}},
    {"skip n=4 | db", 2, {-100, 9.54242509}},
    {"skip n=4 | db floor=50 amplitude", 2, {16.98970004, 19.08485019}},
    {"clamp min=0", 6, {3, 0, 4, 1, 0, 9}},
    {"param top=3.5; clamp max=top min=-2", 6, {3, -1, 3.5, 1, -2, 3.5}},
    {"cast to=u8 | cast to=f64", 6, {3, 0, 4, 1, 0, 9}},
    {"add 1", 6, {4, 0, 5, 2, -4, 10}},
    {"sub 1", 6, {2, -2, 3, 0, -6, 8}},
    {"absdiff 1", 6, {2, 2, 3, 0, 6, 8}},
    {"mul -2", 6, {-6, 2, -8, -2, 10, -18}},
    {"div 2", 6, {1.5, -0.5, 2, 0.5, -2.5, 4.5}},
    {"eq 1", 6, {0, 0, 0, 1, 0, 0}},
    {"eq nan", 6, {0}},
    {"gt 1", 6, {1, 0, 1, 0, 0, 1}},
    {"ge 1", 6, {1, 0, 1, 1, 0, 1}},
    {"lt 1", 6, {0, 1, 0, 0, 1, 0}},
    {"le 1", 6, {0, 1, 0, 1, 1, 0}},
    {"skip n=4 | concat in", 4, {-5, 3, 9, -1}},
    {"skip n=4 | concat in | slice from=1 to=all", 2, {3, -1}},
    {"skip n=4 | concat in | slice to=1", 2, {-5, 9}},
    {"skip n=4 | smooth up=0.5", 2, {-2.5, 3.25}},
    {"skip n=4 | smooth up=0.5 down=0.25 init=3", 2, {1, 5}},
    {"skip n=4 | smooth up=0ms down=2ms", 2, {-1.9673467, 9}},
    {"skip n=4 | smooth up=0.5 init=first", 2, {-5, 2}},
    {"param t=2ms; param c=0.5; skip n=4 | smooth up=c down=t", 2, {-1.9673467, 3.51632665}},
    {"decay by=0.5", 6, {3, 1.5, 4, 2, 1, 9}},
    {"gt 3 | hold for=2ms", 6, {0, 0, 1, 1, 0, 1}},
    {"param n=2.5; gt 3 | hold for=n", 6, {0, 0, 1, 1, 1, 1}},
    {"hold for=0", 6, {0}},
    {"debounce for=2", 6, {3, 0, 0, 1, 0, 0}},
    {"debounce for=0", 6, {3, -1, 4, 1, -5, 9}},
    {"skip n=1 | min k=2 s=9 | exp", 1, {0.36787944}},
    {"maximum 1", 6, {3, 1, 4, 1, 1, 9}},
    {"maximum nan | where 1 | eq in", 6, {0}},
    {"skip n=1 | minimum in", 5, {-1, -1, 1, -5, -5}},
    {"on = gt 1; where on else=7", 6, {3, 7, 4, 7, 7, 9}},
    {"on = gt 1; where on | sum k=all skipnan", 1, {16}},
    {"param on=0; where on else=2", 6, {2, 2, 2, 2, 2, 2}},
    {"cast to=i8 | mul 20.5 | cast to=f64", 6, {62, -21, 82, 21, -103, 127}},
    {"cast to=i8 | div 2 | cast to=f64", 6, {2, -1, 2, 1, -3, 5}},
    {"skip n=4 | concat in | mono", 2, {-1, 4}},
    {"pad before=2 after=1 mode=symmetric", 9, {-1, 3, 3, -1, 4, 1, -5, 9, 9}},
    {"skip n=5 | concat in axis=1 | pad axis=1 before=3 after=1 mode=symmetric",
     6,
     {3, 3, 9, 9, 3, 3}},
    {"skip n=5 | concat in | pad axis=-1 after=1 value=5 | slice axis=1 from=1", 2, {3, 5}},
};

START_TEST(each_word_means_its_stage) {
    check_worked_chain(&stages[_i]);
}
END_TEST

/* On 20 frames of [8,9]. */
static const struct {
    const char *chain;
    int64_t length, shape[2];
} windows[] = {
    {"max k=3", 18, {8, 9}},
    {"max k=1,2,3", 20, {7, 7}},
    {"max k=1 s=2,4", 10, {2, 9}},
    {"max k=1,1,2 d=1,1,4", 20, {8, 5}},
    {"max k=3,3,3 pad=1", 20, {6, 7}},
    {"max k=3,3,3 pad=causal", 20, {6, 7}},
    {"max k=3,3,3 pad=valid,2:1,same", 18, {9, 9}},
    {"max k=3,3,3 pad=same", 20, {8, 9}},
    {"max k=3,3,3 pad=same_lower", 20, {8, 9}},
    {"max k=3,3,3 pad=same,0", 20, {6, 7}},
    {"max k=3,all,3 pad=same", 20, {1, 9}},
    {"max k=all,3,all pad=same", 1, {8, 1}},
    {"max k = 3, 3 ,3 pad= 0, 2 : 1", 18, {9, 7}},
};

START_TEST(a_list_runs_over_the_axes_time_first) {
    const pp_input input = {
        .dtype = PP_F32, .rank = 2, .shape = {8, 9}, .has_length = true, .length = 20};
    const pp_facts facts = output_of(windows[_i].chain, &input);
    ck_assert_int_eq(facts.length, windows[_i].length);
    ck_assert_int_eq(facts.shape[0], windows[_i].shape[0]);
    ck_assert_int_eq(facts.shape[1], windows[_i].shape[1]);
}
END_TEST

START_TEST(a_list_may_have_all_eight_axes_and_no_more) {
    const pp_input input = {.dtype = PP_F32, .rank = 7, .shape = {1, 1, 1, 1, 1, 1, 3}};
    ck_assert_int_eq(output_of("max k=1,1,1,1,1,1,1,2", &input).shape[6], 2);
    ck_assert_str_eq(refused("max k=1,1,1,1,1,1,1,2,1", &input).argument, "kernel");
}
END_TEST

START_TEST(cast_takes_every_type) {
    for (int dtype = PP_F16; dtype <= PP_U64; dtype++) {
        char chain[20];
        snprintf(chain, sizeof chain, "cast to=%s", pp_dtype_name((pp_dtype)dtype));
        ck_assert_int_eq(output_of(chain, &stereo).dtype, dtype);
    }
}
END_TEST

START_TEST(the_last_stage_may_give_indices) {
    static const char *const chains[] = {"abs | max k=2 indices", "top = min k=2 indices; top",
                                         "max k=2 indices; param unused=1 # done"};
    for (int i = 0; i < COUNT_OF(chains); i++) {
        pp_plan *plan = accepted(chains[i], &stereo);
        ck_assert(pp_plan_describe(plan)->has_indices);
        pp_plan_destroy(plan);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("chain stages");
    TCase *tests = tcase_create("stages");
    tcase_add_loop_test(tests, each_word_means_its_stage, 0, COUNT_OF(stages));
    tcase_add_loop_test(tests, a_list_runs_over_the_axes_time_first, 0, COUNT_OF(windows));
    tcase_add_test(tests, a_list_may_have_all_eight_axes_and_no_more);
    tcase_add_test(tests, cast_takes_every_type);
    tcase_add_test(tests, the_last_stage_may_give_indices);
    suite_add_tcase(suite, tests);
    return suite;
}
