/* When the library allocates, how much it needs, and what it does with too little. */
#include "oracle/generate.h"
#include "oracle/guarded.h"
#include "pulse/rig.h"
#include "support/counting_allocator.h"
#include "support/running.h"

#include <stdlib.h>
#include <string.h>

enum { FRAMES = 500 };

static const float *some_frames(void) {
    static float cells[FRAMES * 4];
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        cells[i] = (float)(i * 37 % 101) - 50;
    return cells;
}

START_TEST(the_allocator_sees_the_librarys_own_calls) {
    pp_plan *plan = plan_or_fail("max k=1000", &four_channels, NULL);
    pp_stream *stream = NULL;
    allocator_start(0);
    pp_stream_create(plan, &stream);
    pp_stream_destroy(stream);
    allocator_counts counts = allocator_stop();
    ck_assert_int_gt(counts.blocks_made, 0);
    ck_assert_int_eq(counts.blocks_freed, counts.blocks_made);
    ck_assert_uint_ge(counts.largest_request, sizeof(float) * 4 * 999);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(real_time_calls_leave_the_allocator_alone) {
    int with_workers = 0;
    for (int i = 0; i < workload_count(); i++) {
        struct workload workload = workload_create(i);
        with_workers += pp_plan_describe(workload.plan)->workers > 1;
        struct rig rig = rig_create(&workload);
        allocator_start(0);
        bool passed = rig_run(&rig);
        allocator_counts counts = allocator_stop();
        ck_assert_msg(passed, "a call failed in:\n%s", workload.chain);
        ck_assert_msg(counts.requests == 0 && counts.blocks_freed == 0, "the heap was used in:\n%s",
                      workload.chain);
        rig_free(&rig);
        workload_free(&workload);
    }
    ck_assert_int_gt(with_workers, workload_count() / 10);
}
END_TEST

/* Every ninth workload takes in each stage, and every third does so with bands and without. */
static int workload_step(void) {
    return test_scale() < 1 ? 9 : 3;
}

static void fail_each_allocation(const struct workload *workload) {
    for (int failing = 1;; failing++) {
        pp_plan *plan = NULL;
        pp_stream *stream = NULL;
        pp_error error = {0};
        allocator_start(failing);
        pp_status planning = workload->forcing.band_rows
                                 ? workload_plan(workload, NULL, 0, &plan, &error)
                                 : pp_plan_parse(workload->chain, &workload->facts,
                                                 &workload->options, &plan, &error);
        pp_status status = planning == PP_OK ? pp_stream_create(plan, &stream) : planning;
        pp_stream_destroy(stream);
        pp_plan_destroy(plan);
        allocator_counts counts = allocator_stop();

        ck_assert_int_eq(counts.blocks_freed, counts.blocks_made);
        if (counts.requests < failing) {
            ck_assert_int_eq(status, PP_OK);
            ck_assert_int_gt(failing, 2);
            return;
        }
        const bool is_explained = error.status == status && strstr(error.message, "memory");
        ck_assert_msg(status == PP_ERROR_MEMORY && (planning == PP_OK || is_explained),
                      "request %d gave status %d, '%s', in:\n%s", failing, status, error.message,
                      workload->chain);
    }
}

START_TEST(each_failed_allocation_is_an_error_and_leaks_nothing) {
    for (int i = 0; i < workload_count(); i += workload_step()) {
        struct workload workload = workload_create(i);
        fail_each_allocation(&workload);
        workload_free(&workload);
    }
}
END_TEST

START_TEST(a_plan_fits_in_the_bytes_that_it_states) {
    guarded memory = {0};
    for (int i = 0; i < workload_count(); i += workload_step()) {
        struct workload workload = workload_create(i);
        const size_t bytes = pp_plan_describe(workload.plan)->plan_bytes;
        pp_plan *plan = NULL;
        pp_error error;
        ck_assert_msg(workload_plan(&workload, guarded_place_at_end(&memory, bytes), bytes, &plan,
                                    &error) == PP_OK,
                      "%s in:\n%s", error.message, workload.chain);
        workload_free(&workload);
    }
    guarded_free(&memory);
}
END_TEST

#if WITH_SPECTRAL
START_TEST(frequencies_without_memory_are_an_error) {
    pp_plan *plan = plan_or_fail("stft n=8", &four_channels, NULL);
    for (int failing = 1; failing <= 2; failing++) {
        allocator_start(failing);
        const pp_status status = pp_plan_frequencies(plan, 0, NULL, 0);
        const allocator_counts counts = allocator_stop();
        ck_assert_int_eq(status, counts.requests < failing ? PP_OK : PP_ERROR_MEMORY);
        ck_assert_int_eq(counts.blocks_freed, counts.blocks_made);
    }
    pp_plan_destroy(plan);
}
END_TEST
#endif

/* A typed chain that has most kinds of stage, for memory that the caller supplies. */
static pp_status build_in(void *memory, size_t bytes, pp_plan **plan, pp_error *error) {
    pp_builder *builder = NULL;
    pp_status status = pp_builder_init(memory, bytes, &four_channels, NULL, &builder, error);
    if (status != PP_OK) return status;
    const pp_wire *in = pp_builder_input(builder), *least = pp_add_param(builder, "least", 3);
    const pp_wire *wire =
        pp_add_clamp(builder, pp_add_abs(builder, in), least, pp_add_number(builder, 40));
    wire = pp_add_pad(builder, wire, &(pp_pad){.before = 2, .after = 2, .mode = PP_PAD_REFLECT});
    wire = pp_add_pool(builder, wire,
                       &(pp_pool){.op = PP_POOL_AVG, .kernel = {70, PP_ALL}, .after = {9}});
    wire = pp_add_join(builder, in, PP_JOIN_DIV, pp_add_decay(builder, wire, 0.5));
    return pp_builder_finish(builder, wire, plan, error);
}

START_TEST(a_plan_and_a_stream_in_the_callers_memory_need_no_heap) {
    static unsigned char plan_memory[1 << 16], state_memory[1 << 18];
    pp_plan *plan = NULL;
    pp_stream *stream = NULL;
    allocator_start(0);
    pp_status planning = build_in(plan_memory + 1, sizeof plan_memory - 1, &plan, NULL);
    pp_status starting = pp_stream_init(plan, state_memory + 1, sizeof state_memory - 1, &stream);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
    allocator_counts counts = allocator_stop();
    ck_assert_int_eq(planning, PP_OK);
    ck_assert_int_eq(starting, PP_OK);
    ck_assert_int_eq(counts.requests, 0);
    ck_assert_int_eq(counts.blocks_freed, 0);
}
END_TEST

static bool runs_like(const pp_plan *plan, const struct outcome *wanted) {
    struct outcome got = run_in_pulses(plan, some_frames(), FRAMES, 64);
    size_t bytes = wanted->frames * pp_plan_describe(plan)->output.frame_bytes;
    bool is_same = got.frames == wanted->frames && memcmp(got.values, wanted->values, bytes) == 0;
    outcome_free(&got);
    return is_same;
}

START_TEST(a_builder_in_any_amount_of_memory_works_or_says_it_has_too_little) {
    static unsigned char plenty[1 << 16];
    pp_plan *plan = NULL;
    ck_assert_int_eq(build_in(plenty, sizeof plenty, &plan, NULL), PP_OK);
    size_t enough = pp_plan_describe(plan)->plan_bytes;
    struct outcome wanted = run_in_pulses(plan, some_frames(), FRAMES, 64);
    ck_assert_uint_gt(wanted.frames, 0);

    struct dice dice = dice_from_seed(1);
    guarded memory = {0};
    for (size_t bytes = 0; bytes < enough + 64; bytes++) {
        pp_error error = {0};
        pp_status status = build_in(guarded_place(&memory, bytes, &dice), bytes, &plan, &error);
        bool is_clean_refusal = bytes < enough && status == PP_ERROR_MEMORY &&
                                error.status == status && error.message[0];
        if (status == PP_OK ? !runs_like(plan, &wanted) : !is_clean_refusal)
            ck_abort_msg("%zu bytes of %zu gave status %d: %s", bytes, enough, status,
                         error.message);
        if (!guarded_margins_are_untouched(&memory)) ck_abort_msg("%zu bytes were overrun", bytes);
    }
    guarded_free(&memory);
    outcome_free(&wanted);
}
END_TEST

static size_t state_bytes_for(const char *chain, bool has_length, int64_t length) {
    pp_input input = four_channels;
    input.has_length = has_length;
    input.length = length;
    pp_plan *plan = plan_or_fail(chain, &input, &may_rewind);
    size_t bytes = pp_plan_describe(plan)->state_bytes;
    pp_plan_destroy(plan);
    return bytes;
}

START_TEST(state_does_not_grow_with_the_streams_length) {
    size_t endless = state_bytes_for(stage_chains[_i], false, 0);
    ck_assert_uint_le(state_bytes_for(stage_chains[_i], true, 1000), endless);
    ck_assert_uint_le(state_bytes_for(stage_chains[_i], true, INT64_C(1) << 50), endless);
    ck_assert_uint_lt(endless, 1 << 18);
}
END_TEST

START_TEST(an_unused_statement_costs_no_state) {
    ck_assert_uint_eq(state_bytes_for("unused = max k=100000; avg k=8", false, 0),
                      state_bytes_for("avg k=8", false, 0));
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("memory");
    TCase *tcase = tcase_create("memory");
    tcase_add_test(tcase, the_allocator_sees_the_librarys_own_calls);
    tcase_add_test(tcase, real_time_calls_leave_the_allocator_alone);
    tcase_add_test(tcase, each_failed_allocation_is_an_error_and_leaks_nothing);
    tcase_add_test(tcase, a_plan_fits_in_the_bytes_that_it_states);
#if WITH_SPECTRAL
    tcase_add_test(tcase, frequencies_without_memory_are_an_error);
#endif
    tcase_add_test(tcase, a_plan_and_a_stream_in_the_callers_memory_need_no_heap);
    tcase_add_test(tcase, a_builder_in_any_amount_of_memory_works_or_says_it_has_too_little);
    tcase_add_loop_test(tcase, state_does_not_grow_with_the_streams_length, 0, stage_chain_count);
    tcase_add_test(tcase, an_unused_statement_costs_no_state);
    suite_add_tcase(suite, tcase);
    return suite;
}
