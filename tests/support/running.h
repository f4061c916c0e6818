/* Planning and running a chain in a line each, for tests that state their own results.
 * Any call to the library that fails here fails the test. */
#ifndef TESTS_SUPPORT_RUNNING_H
#define TESTS_SUPPORT_RUNNING_H

#include "pulsepool/pulsepool.h"
#include "support/suite.h"

pp_plan *plan_or_fail(const char *chain, const pp_input *input, const pp_options *options);
pp_stream *stream_or_fail(const pp_plan *plan);

struct outcome {
    size_t frames;
    void *values;
    int64_t *indices; /* NULL if the plan has none */
};

/* Pushes dense frames, `pulse` at a time, and flushes. */
struct outcome run_in_pulses(const pp_plan *plan, const void *in, size_t frames, size_t pulse);
void outcome_free(struct outcome *outcome);

#endif
