/** Runs a section. */
#include "pulse/section.h"

#include "delay/param.h"
#include "pulse/drain.h"

/* One cycle through a section. */
typedef struct section_cycle {
    const pp_section *section;
    pp_stream *stream;
    size_t *drained; /* the frames that each member is drained of; NULL in a steady stream */
    int first_stripe;
} section_cycle;

/* One stripe of that. */
typedef struct worker {
    const section_cycle *cycle;
    const pp_stripe_rows *stripe;
    char *scratch;
    pp_pulse *pulses;
    pp_row_cursor *cursors;
    bool keeps_accounts;
} worker;

PP_INLINE const char *input_rows(const worker *self, const pp_member *member, unsigned side,
                                 size_t row) {
    const pp_member_input *input = &member->inputs[side];
    if (input->member == PP_NO_MEMBER)
        return self->cycle->stream->pulses[member->step->inputs[side]].data +
               row * input->row_bytes;
    const pp_row_cursor *source = &self->cursors[input->member];
    return source->rows + (row - source->first_held) * input->row_bytes;
}

/* Where a member's next band goes in its buffer. The rows that are still wanted move up to make
 * room, so that a window finds its rows side by side. */
PP_INLINE char *make_room(const worker *self, int index, size_t rows) {
    const pp_member *member = &self->cycle->section->members[index];
    pp_row_cursor *cursor = &self->cursors[index];
    char *buffer = self->scratch + member->buffer;
    cursor->rows = buffer;
    const size_t first =
        member->keeps_rows
            ? pp_first_row_wanted(self->cycle->section, self->stripe, self->cursors, index)
            : cursor->next;
    if (first == cursor->next) {
        cursor->first_held = first;
    } else if (cursor->next + rows - cursor->first_held > member->buffer_rows) {
        memmove(buffer, buffer + (first - cursor->first_held) * member->row_bytes,
                (cursor->next - first) * member->row_bytes);
        cursor->first_held = first;
    }
    return buffer + (cursor->next - cursor->first_held) * member->row_bytes;
}

/* Every band owes the same frames, so the first one asks the accounts for all. */
static PP_NOINLINE void drain_band(const worker *self, int index, char *step_scratch) {
    const pp_step *step = self->cycle->section->members[index].step;
    pp_pulse *out = pp_output_of(step, self->pulses);
    size_t *drained = &self->cycle->drained[index];
    if (self->keeps_accounts && self->cursors[index].next == self->stripe[index].first) {
        *drained = pp_frames_to_drain(self->cycle->stream, step, out->frames);
        pp_account_for(self->cycle->stream, step, out->frames + *drained);
    }
    pp_drain(step, self->cursors[index].history, step_scratch, self->pulses, *drained);
}

static void give_own_rows(const worker *self, int index, const char *band, size_t rows) {
    const pp_member *member = &self->cycle->section->members[index];
    const size_t start = self->cursors[index].next, bytes = member->row_bytes;
    const size_t first = pp_max_size(start, self->stripe[index].own_first);
    const size_t end = pp_min_size(start + rows, self->stripe[index].own_end);
    if (first >= end) return;
    memcpy(self->cycle->stream->pulses[member->step->output].buffer + first * bytes,
           band + (first - start) * bytes, (end - first) * bytes);
}

PP_INLINE void run_band(void *context, int index, size_t rows) {
    const worker *self = context;
    const pp_section *section = self->cycle->section;
    const pp_member *member = &section->members[index];
    const pp_step *step = member->step;
    pp_row_cursor *cursor = &self->cursors[index];
    pp_pulse *out = pp_output_of(step, self->pulses);
    char *step_scratch = self->scratch + section->step_scratch;

    const size_t first_read = pp_first_row_read(member, cursor->next);
    for (unsigned side = 0; side < member->input_count; side++)
        self->pulses[step->inputs[side]].data = input_rows(self, member, side, first_read);
    out->data = out->buffer = member->readers ? make_room(self, index, rows)
                                              : self->cycle->stream->pulses[step->output].buffer +
                                                    cursor->next * member->row_bytes;
    if (member->window) {
        step->kind->process_rows(step, cursor->history, step_scratch, self->pulses, cursor->next,
                                 rows);
    } else {
        step->process(step, cursor->history, step_scratch, self->pulses);
    }
    if (self->cycle->drained) drain_band(self, index, step_scratch);
    if (!member->window) {
        /* The counters at the head of the next band's history were last seen a frame ago. */
        cursor->history += step->history_layout.bytes;
        PP_PREFETCH(cursor->history);
    }
    if (out->frames == 0) return;

    /* Rows that are lent out of another member's buffer would not outlast its next band. */
    const bool may_stay_lent = member->readers && !member->keeps_rows &&
                               (member->inputs[0].member == PP_NO_MEMBER ||
                                out->data != pp_input_of(step, self->pulses, 0)->data);
    if (may_stay_lent) {
        cursor->rows = out->data;
    } else {
        pp_pulse_gather(out, step->frame_bytes);
    }
    if (member->leaves && member->readers) give_own_rows(self, index, out->data, rows);
}

static char *scratch_of(const section_cycle *cycle, int stripe) {
    const pp_section *section = cycle->section;
    return cycle->stream->scratch + section->workers + (size_t)stripe * section->worker_bytes;
}

static void run_stripe(void *work, int task) {
    const section_cycle *cycle = work;
    const pp_section *section = cycle->section;
    const int stripe = cycle->first_stripe + task;
    char *scratch = scratch_of(cycle, stripe);
    worker self = {.cycle = cycle,
                   .stripe = section->stripes + (ptrdiff_t)stripe * section->member_count,
                   .scratch = scratch,
                   .pulses = (pp_pulse *)(scratch + section->pulses),
                   .cursors = (pp_row_cursor *)(scratch + section->cursors),
                   .keeps_accounts = stripe == 0};
    memcpy(self.pulses, cycle->stream->pulses, cycle->stream->plan->wire_count * sizeof(pp_pulse));
    for (int i = 0; i < section->member_count; i++) {
        const pp_step *step = section->members[i].step;
        const size_t first = self.stripe[i].first;
        self.cursors[i] = (pp_row_cursor){.next = first,
                                          .first_held = first,
                                          .history = pp_history_of(cycle->stream, step) +
                                                     self.stripe[i].first_history *
                                                         (size_t)step->history_layout.bytes};
    }
    pp_each_band(section, self.stripe, self.cursors, run_band, &self);
}

/* The first band to meet a param's change takes it up, and so writes what all the others read. */
static bool has_param_change(const pp_section *section, const pp_stream *stream) {
    for (const pp_member *member = section->members;
         member < section->members + section->member_count; member++) {
        for (unsigned i = member->input_count; i < member->step->input_count; i++) {
            const unsigned wire = member->step->inputs[i];
            if (stream->plan->wires[wire].node->is_operand &&
                pp_param_will_change(&stream->pulses[wire]))
                return true;
        }
    }
    return false;
}

void pp_section_process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const pp_section *section = (const pp_section *)step;
    pp_stream *stream = (pp_stream *)((char *)pulses - offsetof(pp_stream, pulses));
    section_cycle cycle = {
        .section = section,
        .stream = stream,
        .drained = stream->progress.is_steady ? NULL : (size_t *)(scratch + section->drained)};
    (void)history;
    if (cycle.drained || has_param_change(section, stream)) {
        run_stripe(&cycle, 0);
        cycle.first_stripe = 1;
    }
    const int tasks = section->stripe_count - cycle.first_stripe;
    if (stream->parallel_for && tasks > 1) {
        stream->parallel_for(stream->host, run_stripe, &cycle, tasks);
    } else {
        for (int task = 0; task < tasks; task++)
            run_stripe(&cycle, task);
    }

    const pp_pulse *made = (const pp_pulse *)(scratch_of(&cycle, 0) + section->pulses);
    for (int i = 0; i < section->member_count; i++) {
        const unsigned wire = section->members[i].step->output;
        pulses[wire].frames = made[wire].frames;
        pulses[wire].data = pulses[wire].buffer;
    }
}
