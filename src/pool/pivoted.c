#include "pool/pivoted.h"

#include <math.h>

#include "delay/windows.h"
#include "pool/pivoted_kernels.h"
#include "pulse/lower.h"

typedef struct pivoted_step {
    pp_window_reader reader;
    const pp_pool_spec *spec;
    pp_pivoted_kernel *kernel;
    int64_t block;
    size_t cells, plane_step;
    size_t suffixes; /* an offset in the history */
} pivoted_step;

/* Below, frames are numbered from the first real one. */

static const float *frame_at(const pivoted_step *self, const pp_recent_frames *recent,
                             int64_t frame) {
    if (frame < 0 || frame >= recent->length) return NULL;
    const int64_t position = frame + self->reader.window->before;
    const bool is_wrapped = position >= recent->wrap;
    return (const float *)(is_wrapped ? recent->wrapped : recent->frames) +
           (size_t)(position - (is_wrapped ? recent->wrap : recent->first)) * self->cells;
}

/* Past the end the pivot is the last frame, which every window with a tap still holds. */
static void start_block(const pivoted_step *self, double *planes, const pp_recent_frames *recent,
                        int64_t frame) {
    const size_t step = self->plane_step;
    const float *pivots = frame_at(self, recent, pp_min(frame, recent->length - 1));
    memcpy(planes, planes + PP_NEWER_PIVOT * step, PP_NEWER_PIVOT * step * sizeof *planes);
    memset(planes + PP_NEWER_SUM * step, 0,
           (PP_PIVOTED_PLANES - PP_NEWER_SUM) * step * sizeof *planes);
    for (size_t cell = 0; cell < self->cells; cell++)
        planes[PP_NEWER_PIVOT * step + cell] = pivots[cell];
    if (frame == 0) memcpy(planes, planes + PP_NEWER_PIVOT * step, step * sizeof *planes);
}

/* Lowers `count` so that frames going up from `rising` and down from `falling` all keep to their
 * side of `edge`. */
static int64_t short_of(int64_t count, int64_t edge, int64_t rising, int64_t falling) {
    if (rising < edge) count = pp_min(count, edge - rising);
    return falling >= edge ? pp_min(count, falling - edge + 1) : count;
}

static void choose_results(pp_pivoted_rows *rows, const pivoted_step *self, int64_t frame,
                           int64_t length) {
    const pp_window *window = self->reader.window;
    const int64_t past = frame + window->before - (window->kernel - 1);
    rows->stride = (size_t)window->stride;
    rows->wait = (size_t)(past <= 0 || window->stride == 1
                              ? pp_max(-past, 0)
                              : window->stride - 1 - (past - 1) % window->stride);
    /* Where padding cuts windows short, each has a divisor of its own. */
    const int64_t last = frame + (int64_t)rows->wait;
    const int64_t taps = pp_min(last + 1, length) - pp_max(last + 1 - window->kernel, 0);
    if (taps < window->kernel) rows->count = pp_min_size(rows->count, rows->wait + 1);
    rows->per_tap = 1 / (double)taps;
    rows->per_degree = taps > self->spec->ddof ? 1 / (double)(taps - self->spec->ddof) : NAN;
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const pivoted_step *self = (const pivoted_step *)step;
    const pp_window *window = self->reader.window;
    const pp_recent_frames *recent = pp_recent_frames_of(step, pulses);
    const int64_t end = recent->end - window->before;
    const size_t suffix_step = 2 * self->plane_step;
    pp_pulse *out = pp_output_of(step, pulses);
    (void)scratch;
    out->frames = 0;
    for (int64_t frame = pp_max(recent->first_new - window->before, 0); frame < end;) {
        const int64_t phase = frame % self->block;
        if (phase == 0) start_block(self, (double *)history, recent, frame);
        /* An even window's shortest suffix is empty, and an odd one's has one frame. */
        const int64_t older = frame - 2 * phase - window->kernel % 2;
        const bool is_empty = older == frame;
        int64_t count = is_empty ? 1 : pp_min(self->block - phase, end - frame);
        count = short_of(count, recent->length, frame, older);
        count = short_of(count, recent->wrap - window->before, frame, older);
        /* Suffixes are made shortest first, and used longest first. So blocks take turns to run up
         * and down the same slots. */
        const bool runs_down = frame / self->block % 2;
        const size_t slot = (size_t)(runs_down ? self->block - 1 - phase : phase);
        pp_pivoted_rows rows = {.count = (size_t)count,
                                .row_cells = self->cells,
                                .entering = frame_at(self, recent, frame),
                                .older = is_empty ? NULL : frame_at(self, recent, older),
                                .planes = (double *)history,
                                .plane_step = self->plane_step,
                                .suffixes =
                                    (double *)(history + self->suffixes) + slot * suffix_step,
                                .suffix_step = (runs_down ? -1 : 1) * (ptrdiff_t)suffix_step,
                                .dst = (float *)pp_output_end(step, pulses),
                                .takes_root = self->spec->op == PP_POOL_STD};
        choose_results(&rows, self, frame, recent->length);
        pp_pivoted_kernels_c.slide(&rows, self->kernel(&rows, 0));
        out->frames += pp_strides_ended(rows.count, rows.wait, window->stride);
        frame += (int64_t)rows.count;
    }
}

static void reset(const pp_step *step, char *history) {
    memset(history, 0, (size_t)step->history_layout.bytes);
}

pp_step *pp_pivoted_lower(pp_builder *builder, const pp_pool_node *pool) {
    static const pp_step_kind kind = {.count = pp_count_windows, .reset = reset};
    pivoted_step *self = pp_step_create(builder, sizeof *self, &pool->node);
    if (!self) return NULL;
    pp_step *step = &self->reader.step;
    step->kind = &kind;
    step->process = process;
    self->spec = pool->spec;
    self->reader.window = &pool->spec->windows[0];
    self->kernel = PP_TABLE_FOR(pp_pivoted_kernels, builder->plan.info.isa)->slide;
    self->block = self->reader.window->kernel / 2;
    self->cells = (size_t)pool->node.facts->frame_cells;
    /* Rows of a vector or more start on a cache line. */
    const int64_t row_bytes = (int64_t)self->cells * (int64_t)sizeof(double);
    self->plane_step = (size_t)((row_bytes < PP_ALIGNMENT ? row_bytes : pp_align(row_bytes)) /
                                (int64_t)sizeof(double));
    pp_reserve(&step->history_layout, (int64_t)self->plane_step,
               PP_PIVOTED_PLANES * sizeof(double));
    self->suffixes =
        pp_reserve(&step->history_layout, pp_times(self->block, (int64_t)self->plane_step),
                   2 * sizeof(double));
    return step;
}
