#include "support/running.h"

#include "oracle/oracle.h"

#include <stdlib.h>

pp_plan *plan_or_fail(const char *chain, const pp_input *input, const pp_options *options) {
    pp_plan *plan = NULL;
    pp_error error = {0};
    pp_status status = pp_plan_parse(chain, input, options, &plan, &error);
    ck_assert_msg(status == PP_OK, "'%s' was refused: %s", chain, error.message);
    return plan;
}

pp_stream *stream_or_fail(const pp_plan *plan) {
    pp_stream *stream = NULL;
    ck_assert_int_eq(pp_stream_create(plan, &stream), PP_OK);
    return stream;
}

struct outcome run_in_pulses(const pp_plan *plan, const void *in, size_t frames, size_t pulse) {
    const pp_plan_info *info = pp_plan_describe(plan);
    int64_t room = pp_plan_push_room(plan, frames) + pp_plan_flush_room(plan);
    size_t cells = (size_t)info->output.frame_cells;
    struct outcome outcome = {.values = allocate(room, info->output.frame_bytes)};
    if (info->has_indices) outcome.indices = allocate(room, cells * sizeof(int64_t));

    pp_stream *stream = stream_or_fail(plan);
    for (size_t at = 0, count = 1; count > 0; at += count) {
        count = frames - at < pulse ? frames - at : pulse;
        pp_in_buffer input = {.data = (const char *)in + at * info->input.frame_bytes};
        pp_out_buffer outs[2] = {
            {.data = (char *)outcome.values + outcome.frames * info->output.frame_bytes}};
        if (outcome.indices) outs[1].data = outcome.indices + outcome.frames * cells;
        int outputs = outcome.indices ? 2 : 1;
        size_t left = (size_t)room - outcome.frames, produced = 0;
        pp_status status =
            count ? pp_stream_push_buffers(stream, &input, 1, count, outs, outputs, left, &produced)
                  : pp_stream_flush_buffers(stream, outs, outputs, left, &produced);
        /* Check writes each assertion that passes to a file, which is too slow for this loop. */
        if (status != PP_OK) ck_abort_msg("at frame %zu: %s", at, pp_status_message(status));
        outcome.frames += produced;
    }
    ck_assert_int_eq(pp_stream_flush_count(stream), 0);
    pp_stream_destroy(stream);
    return outcome;
}

void outcome_free(struct outcome *outcome) {
    free(outcome->values);
    free(outcome->indices);
}
