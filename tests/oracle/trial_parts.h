/* What the files of a trial share. */
#ifndef TESTS_ORACLE_TRIAL_PARTS_H
#define TESTS_ORACLE_TRIAL_PARTS_H

#include "oracle/host_buffer.h"
#include "oracle/printf_like.h"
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
    host_buffer side_inputs[PP_MAX_PORTS], other_outputs[PP_MAX_PORTS + 1];
};

/* Records the fault, and returns false. */
bool trial_fail(struct trial *trial, const char *format, ...) PRINTF_LIKE(2, 3);

/* Judges `count` dense frames from number `first` on. A frame below 0 is a clocked plan's delay. */
bool judge_values(struct trial *trial, int64_t first, int64_t count, const unsigned char *values);
bool judge_indices(struct trial *trial, int64_t first, int64_t count, const int64_t *indices);

/* Which of the plan's outputs is the chain's last wire, the one on trial. */
int output_on_trial(const struct chain *chain, const pp_plan *plan);

/* A push of `frames` frames from frame `first` on, or a flush if `in` is NULL, through the calls
 * for ports. `outs` are for the output on trial and its indices. Each other output is skipped or
 * has just the room that it needs. False after a fault. */
struct port_call {
    const pp_in_buffer *in;
    int64_t first, frames;
    const pp_out_buffer *outs;
    int out_count;
    size_t room, produced;
    pp_status status;
};

bool call_on_ports(struct trial *trial, const pp_plan *plan, pp_stream *stream,
                   struct port_call *call);

/* Takes the example through a stream of `plan`. */
bool drive_stream(struct trial *trial, const pp_plan *plan);

static inline size_t frame_bytes(const wire_form *form) {
    return (size_t)frame_cells(form) * cell_bytes(form->dtype);
}

#endif
