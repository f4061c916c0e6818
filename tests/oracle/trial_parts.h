/* What the files of a trial share. */
#ifndef TESTS_ORACLE_TRIAL_PARTS_H
#define TESTS_ORACLE_TRIAL_PARTS_H

#include "oracle/host_buffer.h"
#include "oracle/trial.h"

struct trial {
    const struct example *example;
    const struct series *expected;
    struct dice *dice;
    struct verdict *verdict;

    /* Each frame as it was first seen, which every later sight of it must equal. */
    unsigned char *first_values;
    int64_t *first_indices;
    int64_t frames_with_values;

    guarded plan_memory, stream_memory[2];
    host_buffer in, out, indices;
};

/* Records the fault, and returns false. */
bool trial_fail(struct trial *trial, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Judges `count` dense frames from number `first` on. A frame below 0 is a clocked plan's delay. */
bool judge_values(struct trial *trial, int64_t first, int64_t count, const unsigned char *values);
bool judge_indices(struct trial *trial, int64_t first, int64_t count, const int64_t *indices);

/* Takes the example through a stream of `plan`. */
bool drive_stream(struct trial *trial, const pp_plan *plan);

static inline size_t frame_bytes(const wire_form *form) {
    return (size_t)frame_cells(form) * cell_bytes(form->dtype);
}

#endif
