/* A plan's tables: in the caller's memory, and read by many threads at once. */
#include "oracle/dice.h"
#include "oracle/pages.h"
#include "support/running.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 40000, THREADS = 4, BANDS = 40, SPECTRA = (FRAMES - 400) / 160 + 1 };

static const char chain[] = "stft n=400 hop=160 | mel bands=40";
static const pp_input input = {.dtype = PP_F32, .rate = 16000};

typedef struct job {
    const pp_plan *plan;
    float in[FRAMES], out[SPECTRA][BANDS];
    size_t produced;
} job;

static void *run_job(void *argument) {
    job *work = argument;
    pp_stream *stream = NULL;
    pp_stream_create(work->plan, &stream);
    pp_stream_push(stream, work->in, FRAMES, work->out, SPECTRA, &work->produced);
    pp_stream_destroy(stream);
    return NULL;
}

static pp_status plan_in(void *memory, size_t bytes, pp_plan **plan) {
    pp_builder *builder = NULL;
    const pp_wire *output = NULL;
    pp_status status = pp_builder_init(memory, bytes, &input, NULL, &builder, NULL);
    if (!status)
        status = pp_builder_parse(builder, pp_builder_input(builder), chain, &output, NULL);
    return status ? status : pp_builder_finish(builder, output, plan, NULL);
}

START_TEST(threads_share_a_plan_in_read_only_memory) {
    static job jobs[THREADS];
    pp_plan *on_heap = plan_or_fail(chain, &input, NULL), *shared = NULL;
    const size_t bytes = pp_plan_describe(on_heap)->plan_bytes;
    char *memory = pages_allocate(bytes + 1);
    pages_allow(memory, bytes + 1, ACCESS_READ_WRITE);
    ck_assert_int_eq(plan_in(memory + 1, bytes, &shared), PP_OK);
    pages_allow(memory, bytes + 1, ACCESS_READ);

    pthread_t threads[THREADS];
    struct dice dice = dice_from_seed(1);
    for (int i = 0; i < THREADS; i++) {
        jobs[i].plan = shared;
        for (int t = 0; t < FRAMES; t++)
            jobs[i].in[t] = (float)roll(&dice, -1000, 1000);
    }
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_job, &jobs[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        struct outcome alone = run_in_pulses(on_heap, jobs[i].in, FRAMES, 64);
        ck_assert_uint_eq(jobs[i].produced, SPECTRA);
        ck_assert_mem_eq(jobs[i].out, alone.values, sizeof jobs[i].out);
        outcome_free(&alone);
    }
    pages_free(memory, bytes + 1);
    pp_plan_destroy(on_heap);
}
END_TEST

START_TEST(memory_that_ends_within_any_table_is_refused) {
    pp_plan *plan = plan_or_fail(chain, &input, NULL);
    const size_t enough = pp_plan_describe(plan)->plan_bytes;
    pp_plan_destroy(plan);
    for (size_t bytes = 64; bytes < enough - 64; bytes += 64) {
        void *memory = malloc(bytes);
        ck_assert_int_eq(plan_in(memory, bytes, &plan), PP_ERROR_MEMORY);
        free(memory);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("spectral sharing");
    TCase *tests = tcase_create("sharing");
    tcase_add_test(tests, threads_share_a_plan_in_read_only_memory);
    tcase_add_test(tests, memory_that_ends_within_any_table_is_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
