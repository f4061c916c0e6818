/* Each stated limit: what is just inside it plans, and what is past it is refused cheaply. */
#include "oracle/dice.h"
#include "support/counting_allocator.h"
#include "support/running.h"

#include <string.h>
#if RUNS_BARE
#include <sys/resource.h>
#endif

static const pp_input bytes = {.dtype = PP_U8, .pulse = 1};
static const pp_options any_state = {.max_state_bytes = UINT64_MAX};

static void assert_refused(const char *chain, const pp_input *input, const pp_options *options) {
    pp_plan *plan = NULL;
    pp_error error = {0};
    allocator_start(0);
    pp_status status = pp_plan_parse(chain, input, options, &plan, &error);
    allocator_counts counts = allocator_stop();
    ck_assert_msg(status == PP_ERROR_LIMIT, "'%.100s' gave status %d: %s", chain, status,
                  error.message);
    ck_assert_ptr_null(plan);
    ck_assert_str_ne(error.message, "");
    ck_assert_uint_lt(counts.largest_request, 1 << 20);
    ck_assert_int_eq(counts.blocks_freed, counts.blocks_made);
}

static pp_plan_info info_of(const char *chain, const pp_input *input, const pp_options *options) {
    pp_plan *plan = plan_or_fail(chain, input, options);
    pp_plan_info info = *pp_plan_describe(plan);
    pp_plan_destroy(plan);
    return info;
}

START_TEST(chain_text_stops_at_64_kib) {
    static char chain[PP_MAX_CHAIN_BYTES + 2] = "abs";
    memset(chain + 3, ' ', PP_MAX_CHAIN_BYTES - 3);
    info_of(chain, &bytes, NULL);
    chain[PP_MAX_CHAIN_BYTES] = ' ';
    assert_refused(chain, &bytes, NULL);
}
END_TEST

START_TEST(a_chain_stops_at_256_stages) {
    static const char stage[] = "avg k=3,2 pad=0:1,same |";
    static char chain[(PP_MAX_STAGES + 1) * sizeof stage];
    size_t length = sizeof stage - 1;
    for (size_t i = 0; i <= PP_MAX_STAGES; i++)
        memcpy(chain + i * length, stage, length);
    pp_input input = {.dtype = PP_U8, .rank = 1, .shape = {2}};
    chain[(PP_MAX_STAGES + 1) * length - 1] = '\0';
    assert_refused(chain, &input, NULL);
    chain[PP_MAX_STAGES * length - 1] = '\0';
    ck_assert_int_eq(info_of(chain, &input, NULL).output.lookahead, 2 * (int64_t)PP_MAX_STAGES);
}
END_TEST

START_TEST(a_span_and_a_stride_stop_at_2_to_the_31_less_1) {
    pp_plan_info longest = info_of("max k=2147483647 s=2147483647", &bytes, NULL);
    ck_assert_int_eq(longest.output.stride, PP_MAX_COUNT);
    ck_assert_int_eq(longest.output.lookahead, PP_MAX_COUNT - 1);
    assert_refused("max k=2147483648 s=2147483647", &bytes, &any_state);
    assert_refused("max k=1 s=2147483648", &bytes, &any_state);
    assert_refused("max k=2 d=2147483647", &bytes, &any_state);
    assert_refused("max k=2147483647 d=2147483647", &bytes, &any_state);
}
END_TEST

#define STRIDE_2_60 "max k=1 s=1073741824 | max k=1 s=1073741824"

START_TEST(the_total_stride_stops_at_2_to_the_62) {
    ck_assert_int_eq(info_of(STRIDE_2_60 " | max k=1 s=4", &bytes, NULL).output.stride, INT64_C(1)
                                                                                            << 62);
    assert_refused(STRIDE_2_60 " | max k=1 s=5", &bytes, &any_state);
    assert_refused(STRIDE_2_60 " | max k=1 s=16", &bytes, &any_state); /* 0, if it wrapped */
}
END_TEST

START_TEST(the_lookahead_stops_at_2_to_the_62) {
    ck_assert_int_eq(info_of(STRIDE_2_60 " | max k=5", &bytes, NULL).output.lookahead, INT64_C(1)
                                                                                           << 62);
    assert_refused(STRIDE_2_60 " | max k=6", &bytes, &any_state);
    assert_refused(STRIDE_2_60 " | skip n=16", &bytes, &any_state);
    assert_refused(STRIDE_2_60 " | delay n=16", &bytes, &any_state);
}
END_TEST

START_TEST(a_frame_stops_at_2_to_the_31_less_1_cells) {
    pp_input input = {.dtype = PP_U8, .rank = 2, .shape = {32768, 65536}, .pulse = 1};
    assert_refused("abs", &input, &any_state);
    input.shape[1] = 32768;
    assert_refused("concat in", &input, &any_state);
    assert_refused("max k=1,32769 pad=0,32768", &input, &any_state);
    input.shape[0] = input.shape[1] = INT64_C(1) << 32;
    assert_refused("abs", &input, &any_state);
    if (sizeof(size_t) < 8) return; /* the state would not fit */
    input = (pp_input){.dtype = PP_U8, .rank = 1, .shape = {PP_MAX_COUNT}, .pulse = 1};
    ck_assert_int_eq(info_of("abs", &input, &any_state).output.frame_cells, PP_MAX_COUNT);
}
END_TEST

START_TEST(a_divisor_on_the_frame_axes_stops_at_2_to_the_31_less_1) {
    const pp_input cell = {PP_U8, .rank = 2, .shape = {1, 1}};
    assert_refused("avg k=all,65536,32768 pad=0,65535:0,32767:0 include_pad", &cell, NULL);
    info_of("avg k=all,65535,32768 pad=0,65534:0,32767:0 include_pad", &cell, NULL);
}
END_TEST

/* Frame by frame, this padding would be 8 TB. */
START_TEST(a_flush_passes_over_the_padding_of_a_long_stride) {
    enum { CELLS = 1000 };
    static float frames[2][CELLS];
    frames[0][7] = 1, frames[1][7] = 4;
    const pp_input wide = {PP_F32, .rank = 1, .shape = {CELLS}};
    pp_plan *plan = plan_or_fail("avg k=2000000000 s=2000000000 ceil", &wide, NULL);
    struct outcome outcome = run_in_pulses(plan, frames, 2, 1);
    ck_assert_uint_eq(outcome.frames, 1);
    ck_assert_float_eq(((float *)outcome.values)[7], 2.5F);
    outcome_free(&outcome);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(a_level_that_f32_cannot_hold_is_refused) {
    pp_plan *plan;
    ck_assert_int_eq(
        pp_plan_parse("smooth up=0.5 init=1e39", &(pp_input){.dtype = PP_F32}, NULL, &plan, NULL),
        PP_ERROR_CHAIN);
    info_of("smooth up=0.5 init=1e39", &(pp_input){.dtype = PP_F64}, NULL);
}
END_TEST

START_TEST(state_stops_at_4_gib_unless_an_option_moves_the_limit) {
    pp_input input = {.dtype = PP_U8, .rank = 1, .shape = {1 << 20}, .pulse = 1};
    assert_refused("max k=5000", &input, NULL);
    if (sizeof(size_t) < 8)
        assert_refused("max k=5000", &input, &any_state);
    else
        ck_assert_uint_gt(info_of("max k=5000", &input, &any_state).state_bytes, UINT32_MAX);

    size_t needed = info_of("max k=5", &input, NULL).state_bytes;
    info_of("max k=5", &input, &(pp_options){.max_state_bytes = needed});
    assert_refused("max k=5", &input, &(pp_options){.max_state_bytes = needed - 1});
}
END_TEST

START_TEST(state_that_64_bits_cannot_count_is_refused) {
    pp_input input = {.dtype = PP_F64, .rank = 1, .shape = {PP_MAX_COUNT}, .pulse = 1};
    assert_refused("sum k=2147483647", &input, &any_state);
    assert_refused("median k=2147483647", &input, &any_state);
    assert_refused("var k=2147483647 skipnan", &input, &any_state);
    assert_refused("fir taps=1,1 d=2147483646", &input, &any_state);
    input = (pp_input){.dtype = PP_F64, .has_length = true, .length = INT64_C(1) << 61};
    assert_refused("median k=all", &input, &any_state);
}
END_TEST

/* A statement that leads to no output is checked, but builds no table. */
static const struct {
    const char *inside, *past;
} edges[] = {
    {"hold for=2147483647", "hold for=2147483648"},
    {"debounce for=2147483.647s", "debounce for=2147483.648s"},
    {"median k=2 d=2147483646", "median k=2 d=2147483647"},
    {"std k=2147483647 s=2147483647 skipnan", "std k=2147483648 s=2147483647 skipnan"},
    {"fir taps=1,1 d=2147483646", "fir taps=1,1 d=2147483647"},
    {"fir taps=1 s=2147483647", "fir taps=1 s=2147483648"},
    {"x = pad axis=1 after=2147483643; in", "x = pad axis=1 after=2147483644; in"},
    {"x = pad axis=1 after=2147483639 | concat in axis=1; in",
     "x = pad axis=1 after=2147483640 | concat in axis=1; in"},
    {STRIDE_2_60 " | repeat n=2 | max k=1 s=8", STRIDE_2_60 " | repeat n=2 | max k=1 s=9"},
    {"skip n=1e-12us", "skip n=1e-13us"},
    {"skip n=1e12h", "skip n=2e12h"},
#if WITH_SPECTRAL
    {"x = pad axis=1 after=4092 | dct; in", "pad axis=1 after=24925 | dct n=673"},
    {"x = pad axis=1 after=16777212 | dct n=1; in", "pad axis=1 after=16777213 | dct n=1"},
    {"x = stft n=1048576 align=start; in", "stft n=1048577 align=start"},
#endif
};

START_TEST(a_stages_own_count_stops_at_its_limit) {
    const pp_input input = {PP_F32, .rank = 1, .shape = {4}, .rate = 1000, .pulse = 1};
    /* Where size_t has 32 bits, the longest windows and the largest frames do not fit. */
    if (sizeof(size_t) >= 8) info_of(edges[_i].inside, &input, &any_state);
    assert_refused(edges[_i].past, &input, &any_state);
}
END_TEST

START_TEST(a_further_inputs_frame_stops_at_2_to_the_31_less_1_cells) {
    const pp_side_input key = {"key", PP_U8, .rank = 1, .shape = {(int64_t)PP_MAX_COUNT + _i}};
    pp_builder *builder = NULL;
    ck_assert_int_eq(pp_builder_create(&bytes, &any_state, &builder, NULL), PP_OK);
    pp_add_input(builder, &key);
    if (_i || sizeof(size_t) >= 8)
        ck_assert_int_eq(pp_builder_status(builder, NULL), _i ? PP_ERROR_LIMIT : PP_OK);
    pp_builder_destroy(builder);
}
END_TEST

/* Each holds something else: a stored stream, a heap, moments, an output's delay, and stripes.
 * All stay under the 2 GiB that a 32-bit machine can address. */
static const char *const stateful_chains[] = {"median k=all", "median k=1400", "std k=50 skipnan",
                                              "input key; output late = key | delay n=99; in",
                                              "smooth up=0.5 | max k=1,3,3 pad=same"};

START_TEST(the_state_limit_counts_all_that_a_stream_holds) {
    const pp_input video = {PP_F32, .rank = 2, .shape = {256, 256}, .has_length = true,
                            .length = 3000};
    pp_options options = {.workers = 4, .max_state_bytes = UINT64_MAX};
    options.max_state_bytes = info_of(stateful_chains[_i], &video, &options).state_bytes;
    info_of(stateful_chains[_i], &video, &options);
    options.max_state_bytes--;
    assert_refused(stateful_chains[_i], &video, &options);
}
END_TEST

#if RUNS_BARE
/* Each test is a process of its own, which the system ends after a second of work. */
static void cap_memory_and_time(void) {
    const rlim_t most_bytes = 256 << 20;
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){most_bytes, most_bytes}), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){1, 1}), 0);
}
#endif

Suite *test_suite(void) {
    Suite *suite = suite_create("limits");
    TCase *tcase = tcase_create("limits");
#if RUNS_BARE
    tcase_add_checked_fixture(tcase, cap_memory_and_time, NULL);
#endif
    tcase_add_test(tcase, chain_text_stops_at_64_kib);
    tcase_add_test(tcase, a_chain_stops_at_256_stages);
    tcase_add_test(tcase, a_span_and_a_stride_stop_at_2_to_the_31_less_1);
    tcase_add_test(tcase, the_total_stride_stops_at_2_to_the_62);
    tcase_add_test(tcase, the_lookahead_stops_at_2_to_the_62);
    tcase_add_test(tcase, a_frame_stops_at_2_to_the_31_less_1_cells);
    tcase_add_test(tcase, a_divisor_on_the_frame_axes_stops_at_2_to_the_31_less_1);
    tcase_add_test(tcase, a_flush_passes_over_the_padding_of_a_long_stride);
    tcase_add_test(tcase, a_level_that_f32_cannot_hold_is_refused);
    tcase_add_test(tcase, state_stops_at_4_gib_unless_an_option_moves_the_limit);
    tcase_add_test(tcase, state_that_64_bits_cannot_count_is_refused);
    tcase_add_loop_test(tcase, a_stages_own_count_stops_at_its_limit, 0, COUNT_OF(edges));
    tcase_add_loop_test(tcase, a_further_inputs_frame_stops_at_2_to_the_31_less_1_cells, 0, 2);
    tcase_add_loop_test(tcase, the_state_limit_counts_all_that_a_stream_holds, 0,
                        COUNT_OF(stateful_chains));
    suite_add_tcase(suite, tcase);
    return suite;
}
