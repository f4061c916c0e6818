/* The textbook peers: a loop over time, and a direct pass over each pooled axis of the frame. */
#include "core/contender.h"
#include "core/support.h"
#include "textbook/loops.h"

#include <stdlib.h>

typedef enum arrangement { TIME_FIRST, FRAME_FIRST, PER_CHANNEL, ARRANGEMENTS } arrangement;

typedef struct textbook {
    time_pass time; /* first, so that a job with no other pass calls its loop directly */
    size_t (*time_loop)(void *pass, const void *in, void *out);
    const loops *loops;
    job task;
    int last_pooled_axis;
    size_t in_cells, out_cells;
    void *scratch[JOB_AXES]; /* for the output of each axis's pass */
} textbook;

static const char *const loop_names[TIME_LOOP_COUNT] = {
    "by pulse", "by frame", "by frame, from a ring", "by cell", "by frame", "by cell", "by cell"};

static void pool_frame_axes(const textbook *self, size_t frames, const void *in, void *out) {
    size_t outer = frames, inner = self->in_cells;
    for (int a = 1; a <= self->last_pooled_axis; a++) {
        const job_axis *axis = &self->task.axes[a];
        inner /= axis->size;
        if (axis_is_pooled(axis)) {
            void *target = a == self->last_pooled_axis ? out : self->scratch[a];
            self->loops->frame_axis(axis, outer, inner, in, target);
            in = target;
        }
        outer *= axis_windows(axis);
    }
}

static size_t push_time_first(void *state, const void *in, void *out) {
    textbook *self = state;
    size_t frames = self->time_loop(&self->time, in, self->scratch[0]);
    void *totals = self->time.keep_totals ? self->scratch[self->last_pooled_axis] : out;
    pool_frame_axes(self, frames, self->scratch[0], totals);
    if (totals != out) self->loops->finish(totals, frames * self->out_cells, self->time.scale, out);
    return frames;
}

static size_t push_frame_first(void *state, const void *in, void *out) {
    textbook *self = state;
    void *pooled = self->time.recent.frames ? history_next(&self->time.recent)
                                            : self->scratch[self->last_pooled_axis];
    pool_frame_axes(self, self->time.pulse, in, pooled);
    return self->time_loop(&self->time, pooled, out);
}

static void destroy(void *state) {
    textbook *self = state;
    history_destroy(&self->time.recent);
    free(self->time.ring);
    free(self->time.totals);
    free(self->time.ends);
    for (int a = 0; a < JOB_AXES; a++)
        free(self->scratch[a]);
    free(self);
}

/* Leaves out what cannot apply, and what cannot win but would take long to show it. */
static bool is_worth_trying(const job *j, time_loop loop) {
    const job_axis *time = j->axes;
    size_t cells = job_in_cells(j), taps_per_frame = time->kernel / time->stride;
    size_t work = taps_per_frame * cells * larger(axis_span(time), job_pulse(j));
    bool direct_is_quick = taps_per_frame <= 64 || work <= 2000000;
    switch (loop) {
    case DIRECT_BY_PULSE: return direct_is_quick && time->stride == 1 && job_pulse(j) > 1;
    case DIRECT_BY_FRAME: return direct_is_quick && cells > 1;
    case DIRECT_BY_RING: return direct_is_quick && cells >= 8;
    case DIRECT_BY_CELL: return direct_is_quick && cells <= 32;
    case RUNNING_BY_CELL: return time->dilation == 1 && cells <= 32;
    default: return true;
    }
}

static time_pass time_pass_create(const job *j, time_loop loop, size_t cells, size_t total_bytes) {
    const job_axis *time = j->axes;
    size_t frame_bytes = cells * pp_dtype_bytes(j->dtype);
    time_pass p = {.cells = cells,
                   .pulse = job_pulse(j),
                   .kernel = time->kernel,
                   .stride = time->stride,
                   .dilation = time->dilation,
                   .scale = 1 / (double)job_taps(j),
                   .wait = job_first_wait(j)};
    p.totals = allocate(larger(p.pulse, p.dilation) * cells * total_bytes);
    if (loop == DEQUE_BY_CELL) {
        for (p.length = 1; p.length < p.kernel;)
            p.length *= 2;
        size_t entry_bytes = 2 * larger(pp_dtype_bytes(j->dtype), sizeof(uint32_t));
        p.ring = allocate(cells * p.dilation * p.length * entry_bytes);
        p.ends = allocate(cells * p.dilation * 2 * sizeof *p.ends);
    } else if (loop == DIRECT_BY_RING || loop == RUNNING_BY_FRAME || loop == RUNNING_BY_CELL) {
        p.length = loop == DIRECT_BY_RING ? axis_span(time) : p.kernel * p.dilation;
        p.ring = allocate(p.length * frame_bytes);
    } else {
        p.recent = history_create(j, frame_bytes);
    }
    return p;
}

static bool create_dense(const job *j, time_loop loop, arrangement order, contender *made) {
    const loops *chosen = loops_for(j->dtype, j->op);
    bool pools_frames = job_pools_frames(j);
    bool widens = chosen->total_bytes > pp_dtype_bytes(j->dtype);
    if (!chosen->time[loop] || !is_worth_trying(j, loop)) return false;
    if (order == FRAME_FIRST && (!pools_frames || widens)) return false;

    textbook *self = allocate(sizeof *self);
    self->task = *j;
    self->loops = chosen;
    self->time_loop = chosen->time[loop];
    self->in_cells = job_in_cells(j);
    self->out_cells = job_out_cells(j);
    self->time = time_pass_create(j, loop, order == FRAME_FIRST ? self->out_cells : self->in_cells,
                                  chosen->total_bytes);
    self->time.keep_totals = widens && pools_frames;
    size_t frames = order == FRAME_FIRST ? job_pulse(j) : job_room(j), cells = self->in_cells;
    for (int a = 0; pools_frames && a <= j->rank; a++) {
        if (!axis_is_pooled(&j->axes[a])) continue;
        if (a > 0) cells = cells / j->axes[a].size * axis_windows(&j->axes[a]);
        self->scratch[a] = allocate(frames * cells * chosen->total_bytes);
        self->last_pooled_axis = a;
    }

    *made = (contender){self, self->time_loop, destroy, 1, ""};
    append(made->method, sizeof made->method, "%s", loop_names[loop]);
    if (pools_frames) {
        made->push = order == FRAME_FIRST ? push_frame_first : push_time_first;
        append(made->method, sizeof made->method, ", time %s",
               order == FRAME_FIRST ? "last" : "first");
    }
    return true;
}

static bool create_mono(const job *j, int loop, contender *made) {
    return create_dense(j, (time_loop)loop, TIME_FIRST, made);
}

/* `way` counts the arrangements of loop `first`, then those of the loops after it. */
static bool create(const job *j, time_loop first, int way, contender *made) {
    time_loop loop = (time_loop)((int)first + way / ARRANGEMENTS);
    arrangement order = (arrangement)(way % ARRANGEMENTS);
    if (order != PER_CHANNEL) return !j->planar && create_dense(j, loop, order, made);
    return (j->planar || (j->either_layout && job_channels(j) > 1)) &&
           per_channel_create(&(peer){.create = create_mono}, j, (int)loop, made);
}

static bool create_direct(const job *j, int way, contender *made) {
    return create(j, DIRECT_BY_PULSE, way, made);
}

static bool create_running(const job *j, int way, contender *made) {
    return create(j, RUNNING_BY_FRAME, way, made);
}

static bool create_deque(const job *j, int way, contender *made) {
    return create(j, DEQUE_BY_CELL, way, made);
}

const peer direct_loop_peer = {"C direct loop", 4 * ARRANGEMENTS, create_direct};
const peer running_sum_peer = {"C running sum", 2 * ARRANGEMENTS, create_running};
const peer deque_peer = {"C deque", ARRANGEMENTS, create_deque};
