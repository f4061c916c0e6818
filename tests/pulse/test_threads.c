/* One plan serves many threads at once, and so may one frame. Built with ThreadSanitizer, this
 * finds a race that happens to leave the results alone too. */
#include "oracle/dice.h"
#include "pulse/rig.h"
#include "support/running.h"

#include <pthread.h>
#include <string.h>

enum { THREADS = 4 };

/* Returns the rig, or NULL after a failure. Check's assertions take a lock, which would hide a
 * race, so there are none here. */
static void *use_the_plan(void *argument) {
    struct rig *rig = argument;
    const pp_plan *plan = rig->workload->plan;
    pp_stream *stream = NULL;
    pp_stage_info stage;
    bool ok = pp_stream_create(plan, &stream) == PP_OK && pp_plan_stage(plan, 0, &stage) == PP_OK;
    pp_stream_destroy(stream);
    return ok && rig_run(rig) ? rig : NULL;
}

static void assert_threads_agree(const struct workload *workload) {
    struct rig rigs[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        rigs[i] = rig_create(workload);
    int started = 0, passed = 0;
    while (started < THREADS &&
           pthread_create(&threads[started], NULL, use_the_plan, &rigs[started]) == 0)
        started++;
    for (int i = 0; i < started; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        passed += result != NULL;
    }
    ck_assert_int_eq(passed, THREADS);

    struct rig alone = rig_create(workload);
    ck_assert(rig_run(&alone));
    for (int i = 0; i < THREADS; i++) {
        ck_assert_msg(memcmp(rigs[i].values, alone.values, alone.values_bytes) == 0,
                      "thread %d differs in:\n%s", i, workload->chain);
        rig_free(&rigs[i]);
    }
    rig_free(&alone);
}

START_TEST(threads_that_share_a_plan_get_what_one_alone_gets) {
    /* Every seventh workload still takes in each stage and instruction set. */
    for (int i = 0; i < workload_count(); i += 7) {
        struct workload workload = workload_create(i);
        assert_threads_agree(&workload);
        workload_free(&workload);
    }
}
END_TEST

typedef struct share {
    pp_task *task;
    void *work;
    int index;
} share;

static void *run_share(void *argument) {
    const share *mine = argument;
    mine->task(mine->work, mine->index);
    return NULL;
}

/* `host` counts the threads. */
static void on_new_threads(void *host, pp_task *task, void *work, int count) {
    share shares[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < count; i++) {
        shares[i] = (share){task, work, i};
        if (pthread_create(&threads[i], NULL, run_share, &shares[i])) abort();
    }
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    *(int *)host += count;
}

enum { FRAMES = 9, ROWS = 300, COLUMNS = 512, CELLS = ROWS * COLUMNS };

static const char *const video_chains[] = {
    "param level=9; slow = cast to=f32 | smooth up=0.3 | cast to=u8;"
    "absdiff slow | gt level | min k=1,3,3 pad=same | max k=1,5,5 pad=same",
    "param level=9; near = max k=3 pad=same | avg k=1,3,3 pad=same; near | sub in | clamp "
    "min=level",
    "param level=9; p = pad before=1 mode=edge; absdiff p | add level | cast to=f32 | avg "
    "k=1,all,all"};

/* Turns the param now and then. Returns the bytes written. */
static size_t run_video(const char *chain, int workers, int *threads, const uint8_t *video,
                        char *out) {
    const pp_input input = {.dtype = PP_U8, .rank = 2, .shape = {ROWS, COLUMNS}};
    pp_plan *plan = plan_or_fail(chain, &input, &(pp_options){.workers = workers});
    pp_stream *stream = stream_or_fail(plan);
    const size_t bytes = pp_plan_describe(plan)->output.frame_bytes;
    size_t made = 0, produced;
    ck_assert_int_eq(pp_stream_lend_threads(stream, on_new_threads, threads), PP_OK);
    for (size_t frame = 0; frame < FRAMES; frame++, made += produced) {
        if (frame % 4 == 3) ck_assert_int_eq(pp_stream_set(stream, 0, (double)frame), PP_OK);
        ck_assert(
            !pp_stream_push(stream, video + frame * CELLS, 1, out + made * bytes, 1, &produced));
    }
    ck_assert(!pp_stream_flush(stream, out + made * bytes, FRAMES, &produced));
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
    return (made + produced) * bytes;
}

START_TEST(threads_that_share_a_frame_get_what_one_alone_gets) {
    static uint8_t video[FRAMES * CELLS];
    static _Alignas(float) char alone[FRAMES * CELLS], shared[FRAMES * CELLS];
    struct dice dice = dice_from_seed(1);
    for (size_t i = 0; i < sizeof video; i++)
        video[i] = (uint8_t)roll(&dice, 0, 60);
    int threads = 0;
    const size_t bytes = run_video(video_chains[_i], 1, &threads, video, alone);
    ck_assert_int_eq(threads, 0);
    ck_assert_uint_eq(run_video(video_chains[_i], THREADS, &threads, video, shared), bytes);
    ck_assert_int_gt(threads, 0);
    ck_assert(memcmp(alone, shared, bytes) == 0);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("threads");
    TCase *tcase = tcase_create("threads");
    tcase_add_test(tcase, threads_that_share_a_plan_get_what_one_alone_gets);
    tcase_add_loop_test(tcase, threads_that_share_a_frame_get_what_one_alone_gets, 0,
                        COUNT_OF(video_chains));
    suite_add_tcase(suite, tcase);
    return suite;
}
