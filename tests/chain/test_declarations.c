/* require and label: what they refuse, what they tell a host, and that they cost nothing. */
#include "chain/parsing.h"
#include "pulsepool/require.h"

#include <stdio.h>
#include <string.h>

static pp_requirement requirement_of(const char *chain) {
    pp_requirement needs;
    pp_error error;
    ck_assert_msg(pp_chain_requirement(chain, &needs, &error) == PP_OK, "%s", error.message);
    return needs;
}

START_TEST(a_host_learns_all_that_is_required_of_the_input) {
    const pp_requirement needs = requirement_of(
        "\xEF\xBB\xBF# require rate=1\r\nparam g=2; input key\n"
        "x = require rate=16000 channels = 1 : 6 | require plane=y | abs # ; require rate=2\n"
        "output y = in | require channels=2:8 range=full; in|require dtype=u8 track=video "
        "rate=16000");
    ck_assert(needs.rate == 16000 && needs.dtype == PP_U8);
    ck_assert(needs.least_channels == 2 && needs.most_channels == 6);
    ck_assert_str_eq(needs.plane, "y");
    ck_assert(needs.range == PP_RANGE_FULL && needs.track == PP_TRACK_VIDEO);
}
END_TEST

START_TEST(what_is_required_of_other_streams_is_not_the_hosts_concern) {
    static const char *const chains[] = {"",
                                         "abs | require rate=8",
                                         "input key; key | require rate=8",
                                         "x = max k=2 s=2; x | require rate=8",
                                         "require = abs; require | require rate=8",
                                         "kurtosis | | ="};
    for (int i = 0; i < COUNT_OF(chains); i++)
        ck_assert_msg(requirement_of(chains[i]).rate == 0, "%s", chains[i]);
}
END_TEST

START_TEST(a_wrong_requirement_is_refused_before_planning) {
    static const char *const chains[][2] = {
        {"require rate=8; require rate=9", "rate"},
        {"require channels=1:2 | require channels=3", "channels"},
        {"require plane=y; require plane=u", "plane"},
        {"require dtype=float", "dtype"},
        {"require track=sound", "track"}};
    pp_requirement needs;
    pp_error error;
    for (int i = 0; i < COUNT_OF(chains); i++) {
        ck_assert_int_eq(pp_chain_requirement(chains[i][0], &needs, &error), PP_ERROR_CHAIN);
        ck_assert_str_eq(error.argument, chains[i][1]);
    }
    ck_assert_int_eq(pp_chain_requirement(NULL, &needs, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_chain_requirement("in", NULL, NULL), PP_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_rate_is_met_as_it_is_commonly_written) {
    const pp_input ntsc = {.dtype = PP_U8, .rate = 30000, .rate_divisor = 1001};
    pp_plan_destroy(
        accepted("require rate=29.97 channels=1 dtype=u8 plane=y range=limited", &ntsc));
    pp_plan_destroy(accepted("max k=3 s=3 | require rate=16000 channels=1:2", &stereo));
    ck_assert_str_eq(refused("require rate=30", &ntsc).argument, "rate");
    ck_assert_ptr_nonnull(
        strstr(refused("require rate=30", &(pp_input){.dtype = PP_U8}).message, "not known"));
}
END_TEST

/* On stereo. */
static const char *const labelled[][2] = {
    {"label names=L,R", "L R"},
    {"label names = dB(A) , x/y | abs | max k=3 | cast to=u8", "dB(A) x/y"},
    {"label names=L,R | label names=a,b", "a b"},
    {"label names=L,R | slice to=1", "L"},
    {"label names=L,R | slice from=1", "R"},
    {"m = mono | label names=mid; x = m | abs | label names=size; m | concat x", "mid size"},
    {"x = label names=L,R; y = x | slice to=1; x | concat y", "L R L"},
    {"x = label names=L,R; max k=1,all | mul x", "L R"},
    {"x = label names=L,R; x | concat in", ""},
    {"label names=L,R | max k=1,2", ""},
    {"label names=L,R | pad axis=1 after=1", ""},
    {"label names=L,R | mono", ""},
    {"x = abs; y = x | label names=L,R; y | sub x | max k=1; x", ""},
};

static void assert_labels(const pp_facts *facts, const char *expected) {
    char names[64] = "";
    const int64_t count = facts->rank ? facts->shape[facts->rank - 1] : 1;
    for (int64_t i = 0; facts->labels && i < count; i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), i ? " %s" : "%s",
                 facts->labels[i]);
    ck_assert_str_eq(names, expected);
}

START_TEST(labels_follow_their_cells) {
    pp_plan *plan = accepted(labelled[_i][0], &stereo);
    assert_labels(&pp_plan_describe(plan)->output, labelled[_i][1]);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(along_another_axis_labels_stay_if_both_sides_agree) {
    const pp_input rows = {.dtype = PP_F32, .rank = 2, .shape = {3, 2}};
    static const char *const chains[][2] = {
        {"x = label names=a,b; y = abs | label names=a,b; x | concat y axis=1 | slice axis=1 to=2",
         "a b"},
        {"x = label names=a,b; y = label names=b,a; x | concat y axis=1", ""}};
    for (int i = 0; i < COUNT_OF(chains); i++) {
        pp_plan *plan = accepted(chains[i][0], &rows);
        assert_labels(&pp_plan_describe(plan)->output, chains[i][1]);
        pp_plan_destroy(plan);
    }
}
END_TEST

START_TEST(each_output_has_its_own_labels) {
    pp_plan *plan = accepted(
        "x = abs; output a = x | label names=a,b; output c = x | label names=c,d; x", &stereo);
    static const char *const expected[] = {"", "a b", "c d"};
    for (int i = 0; i < COUNT_OF(expected); i++) {
        pp_port_info port;
        ck_assert_int_eq(pp_plan_output(plan, i, &port), PP_OK);
        assert_labels(&port.facts, expected[i]);
    }
    pp_plan_destroy(plan);
}
END_TEST

static const char *const same_plans[][2] = {
    {"in", "require channels=2 | label names=a,b"},
    {"abs | sqrt | mul 2", "label names=a,b | abs | label names=c,d | sqrt | require dtype=f32 | "
                           "mul 2 | label names=e,f"},
    {"cast to=u8 | cast to=f32 | avg k=9", "cast to=u8 | cast to=f32 | label names=a,b | avg k=9"},
};

START_TEST(neither_changes_what_runs) {
    pp_plan *plain = accepted(same_plans[_i][0], &stereo),
            *declared = accepted(same_plans[_i][1], &stereo);
    ck_assert_int_eq(pp_plan_describe(declared)->stage_count, pp_plan_describe(plain)->stage_count);
    ck_assert_uint_eq(pp_plan_describe(declared)->state_bytes,
                      pp_plan_describe(plain)->state_bytes);
    pp_stage_info a, b;
    for (int i = 0; pp_plan_stage(plain, i, &a) == PP_OK; i++) {
        ck_assert_int_eq(pp_plan_stage(declared, i, &b), PP_OK);
        ck_assert_str_eq(b.kind, a.kind);
        ck_assert_int_eq(b.runs_in, a.runs_in);
    }
    pp_plan_destroy(plain);
    pp_plan_destroy(declared);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("declarations");
    TCase *tests = tcase_create("declarations");
    tcase_add_test(tests, a_host_learns_all_that_is_required_of_the_input);
    tcase_add_test(tests, what_is_required_of_other_streams_is_not_the_hosts_concern);
    tcase_add_test(tests, a_wrong_requirement_is_refused_before_planning);
    tcase_add_test(tests, a_rate_is_met_as_it_is_commonly_written);
    tcase_add_loop_test(tests, labels_follow_their_cells, 0, COUNT_OF(labelled));
    tcase_add_test(tests, along_another_axis_labels_stay_if_both_sides_agree);
    tcase_add_test(tests, each_output_has_its_own_labels);
    tcase_add_loop_test(tests, neither_changes_what_runs, 0, COUNT_OF(same_plans));
    suite_add_tcase(suite, tests);
    return suite;
}
