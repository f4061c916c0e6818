/* One plan serves many threads at once. Built with ThreadSanitizer, this finds a race that happens
 * to leave the results alone too. */
#include "pulse/workloads.h"
#include "support/suite.h"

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
    /* Every third workload still takes in each stage and instruction set. */
    for (int i = 0; i < workload_count(); i += 3) {
        struct workload workload = workload_create(i);
        assert_threads_agree(&workload);
        workload_free(&workload);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("threads");
    TCase *tcase = tcase_create("threads");
    tcase_add_test(tcase, threads_that_share_a_plan_get_what_one_alone_gets);
    suite_add_tcase(suite, tcase);
    return suite;
}
