#include "pulse/drain.h"

#include <assert.h>

static int64_t count_of(const pp_step *step, const int64_t *arrived, bool ended) {
    return step->kind->count ? step->kind->count(step, arrived, ended) : arrived[step->inputs[0]];
}

/* A step that has had its pass has all its frames, whatever has arrived in this one. */
static bool is_kept(const pp_stream *stream, const pp_step *step) {
    return PP_WITH_PASSES && stream->progress.pass > 0 && pp_sits_out(stream, step->output) &&
           stream->plan->wires[step->output].node->operation->outlasts_pass;
}

void pp_count_wires(pp_stream *stream, int64_t *counts, int64_t arrived, bool ended) {
    counts[0] = arrived;
    for (pp_step *const *step = stream->plan->steps; *step; step++) {
        const int64_t count = is_kept(stream, *step) ? *(int64_t *)pp_history_of(stream, *step)
                                                     : count_of(*step, counts, ended);
        for (unsigned i = 0; i < (*step)->output_count; i++)
            counts[(*step)->output + i] = count;
    }
}

void pp_accounts_reset(pp_stream *stream) {
    for (unsigned wire = 0; wire < stream->plan->wire_count; wire++) {
        pp_accounts(stream, PP_GIVEN)[wire] = pp_accounts(stream, PP_DUE)[wire] = 0;
        pp_accounts(stream, PP_TOTAL)[wire] = INT64_MAX;
    }
}

void pp_accounts_end(pp_stream *stream) {
    const pp_plan *plan = stream->plan;
    int64_t *given = pp_accounts(stream, PP_GIVEN);
    if (stream->progress.is_steady) pp_count_wires(stream, given, stream->progress.arrived, false);
    pp_count_wires(stream, pp_accounts(stream, PP_TOTAL), stream->progress.arrived, true);
    for (unsigned wire = 0; wire < plan->wire_count; wire++) {
        const pp_timing *timing = &plan->wires[wire].node->timing;
        pp_accounts(stream, PP_DUE)[wire] =
            pp_plus(pp_times(given[wire], timing->stride), timing->lookahead);
    }
    stream->progress.is_steady = false;
    stream->progress.ended = true;
}

static bool is_finished(pp_stream *stream, unsigned wire) {
    return pp_accounts(stream, PP_GIVEN)[wire] == pp_accounts(stream, PP_TOTAL)[wire];
}

static int64_t owed_by(pp_stream *stream, const pp_step *step, bool may_have_ended) {
    if (!step->kind->drain || pp_sits_out(stream, step->output)) return 0;
    const int64_t *given = pp_accounts(stream, PP_GIVEN);
    const bool ended = may_have_ended && is_finished(stream, step->inputs[step->input_count - 1]);
    return count_of(step, given, ended) - given[step->output];
}

/* For each wire, the most frames that its step may give in the next cycle if it has to be drained.
 */
static int64_t *clear_quotas(pp_stream *stream) {
    return memset(pp_tallies(stream), 0, stream->plan->wire_count * sizeof(int64_t));
}

static int64_t room_on(const pp_plan *plan, unsigned wire) {
    return pp_frames_in_block(plan->wires[wire].node, plan->staged_frames);
}

void pp_choose_no_drain(pp_stream *stream, size_t frames) {
    clear_quotas(stream);
    pp_accounts(stream, PP_GIVEN)[0] += (int64_t)frames;
}

bool pp_choose_front_drain(pp_stream *stream) {
    const pp_step *last = NULL;
    for (pp_step *const *step = stream->plan->running; *step; step++) {
        if (owed_by(stream, *step, false) > 0) last = *step;
    }
    if (!last) return false;
    clear_quotas(stream)[last->output] =
        pp_min(owed_by(stream, last, false), room_on(stream->plan, last->output));
    return true;
}

/* Marks the wires whose further frames can reach an output, or outlast the pass. The longer side
 * of a join that has ended is not one of them, however much padding it has left. */
static void mark_wanted(pp_stream *stream, int64_t *wanted) {
    const pp_plan *plan = stream->plan;
    for (int i = 0; pp_is_last_pass(stream) && i < pp_output_count(&plan->graph); i++)
        wanted[plan->graph.outputs[i].node->wire] = true;
    for (const pp_node *node = plan->graph.last; node; node = node->previous) {
        const pp_step *step = node->step;
        if (!step) continue;
        if (PP_WITH_PASSES && node->operation->outlasts_pass)
            wanted[step->output] = !pp_sits_out(stream, step->output);
        wanted[step->output] &= !is_finished(stream, step->output);
        for (unsigned i = 0; i < step->input_count; i++)
            wanted[step->inputs[i]] |= wanted[step->output];
    }
}

bool pp_choose_tail_drain(pp_stream *stream) {
    const pp_plan *plan = stream->plan;
    int64_t *due = pp_accounts(stream, PP_DUE);
    int64_t *quotas = clear_quotas(stream);
    mark_wanted(stream, quotas);

    bool owes = false;
    int64_t now = INT64_MAX;
    for (pp_step *const *step = plan->running; *step; step++) {
        const unsigned wire = (*step)->output;
        if (!quotas[wire] || owed_by(stream, *step, true) <= 0) continue;
        owes = true;
        if (!plan->wires[wire].node->timing.only_at_end) now = pp_min(now, due[wire]);
    }
    /* Time jumps to the first frame that is owed, and is counted from there so as not to overflow.
     * The cycle then covers a block of it. */
    for (unsigned wire = 0; wire < plan->wire_count; wire++) {
        const pp_timing *timing = &plan->wires[wire].node->timing;
        if (now < INT64_MAX) due[wire] = pp_plus(due[wire], -now);
        const int64_t idle = timing->only_at_end || now == INT64_MAX ? 0 : pp_max(due[wire], 0);
        if (quotas[wire])
            quotas[wire] = pp_ceil_div((int64_t)plan->staged_frames - idle, timing->stride);
    }
    return owes;
}

size_t pp_frames_to_drain(pp_stream *stream, const pp_step *step, size_t given) {
    const int64_t allowed = pp_tallies(stream)[step->output];
    const int64_t due = allowed > 0 ? pp_min(owed_by(stream, step, true), allowed) : 0;
    return (size_t)pp_max(due - (int64_t)given, 0);
}

void pp_drain(const pp_step *step, char *history, char *scratch, pp_pulse *pulses, size_t frames) {
    if (frames == 0) return;
    pp_pulse *outputs = pp_output_of(step, pulses);
    pp_pulse_gather(outputs, step->frame_bytes);
    step->kind->drain(step, history, scratch, pulses, frames);
    for (unsigned i = 0; i < step->output_count; i++)
        outputs[i].frames += frames;
}

void pp_account_for(pp_stream *stream, const pp_step *step, size_t frames) {
    for (unsigned wire = step->output; wire < step->output + step->output_count; wire++) {
        int64_t *due = &pp_accounts(stream, PP_DUE)[wire];
        pp_accounts(stream, PP_GIVEN)[wire] += (int64_t)frames;
        *due =
            pp_plus(*due, pp_times((int64_t)frames, stream->plan->wires[wire].node->timing.stride));
        assert((int64_t)frames <= room_on(stream->plan, wire));
        assert(pp_accounts(stream, PP_GIVEN)[wire] <= pp_accounts(stream, PP_TOTAL)[wire]);
    }
}

void pp_drain_step(pp_stream *stream, const pp_step *step) {
    const pp_pulse *output = pp_output_of(step, stream->pulses);
    pp_drain(step, pp_history_of(stream, step), stream->scratch, stream->pulses,
             pp_frames_to_drain(stream, step, output->frames));
    pp_account_for(stream, step, output->frames);
}
