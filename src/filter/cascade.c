#include "filter/cascade.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "pulse/lower.h"

enum {
    /* Faded tails are cut off at multiples of this stream position, so the pulse has no say. */
    SETTLE_FRAMES = 128,
    /* A kernel goes down one vector of cells at a time, so a run's frames should stay in cache. */
    RUN_BYTES = 2 * PP_BLOCK_BYTES,
    LEAST_RUN_FRAMES = 4,
    MOST_WIDTHS = 4
};

/* A tail has faded once it is this far below its peak, or below 1 if the peak was higher. */
static const double faded = 0x1p-100;

typedef struct cascade_node {
    pp_node node;
    size_t count;
    pp_biquad biquads[PP_MOST_BIQUADS];
} cascade_node;

typedef struct cascade_step {
    pp_step step;
    const cascade_node *cascade;
    /* From the widest vectors down. Each takes the cells that are too few for the one before. */
    pp_cascade_kernel *kernels[MOST_WIDTHS];
    size_t frame_cells, run_frames;
} cascade_step;

typedef struct cascade_history {
    size_t unsettled_frames;
    _Alignas(PP_ALIGNMENT) double planes[]; /* the kernels' state, and then each biquad's peak */
} cascade_history;

static size_t state_planes(const cascade_node *cascade) {
    return 2 * (cascade->count + 1);
}

static void reset(const pp_step *step, char *history) {
    const cascade_step *self = (const cascade_step *)step;
    cascade_history *now = (cascade_history *)history;
    const size_t state_cells = state_planes(self->cascade) * self->frame_cells;
    now->unsettled_frames = 0;
    memset(now->planes, 0, state_cells * sizeof(double));
    for (size_t i = 0; i < self->cascade->count * self->frame_cells; i++)
        now->planes[state_cells + i] = DBL_MIN / faded;
}

/* Puts a biquad to rest if its output has faded, before it can become subnormal and slow, or if it
 * has overflowed. Both outputs go together, as zeroing one alone would strike the filter anew. */
static void settle(const cascade_step *self, cascade_history *now) {
    const size_t cells = self->frame_cells;
    double *peaks = now->planes + state_planes(self->cascade) * cells;
    for (size_t i = 1; i <= self->cascade->count; i++, peaks += cells) {
        double *last = now->planes + 2 * i * cells, *before = last + cells;
        for (size_t cell = 0; cell < cells; cell++) {
            const double level = fabs(last[cell]) + fabs(before[cell]);
            if (level > peaks[cell]) peaks[cell] = level < 1 ? level : 1;
            if (level < peaks[cell] * faded || !isfinite(last[cell])) last[cell] = before[cell] = 0;
        }
    }
    now->unsettled_frames = 0;
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const cascade_step *self = (const cascade_step *)step;
    cascade_history *now = (cascade_history *)history;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    pp_cascade_run run = {.dst = out->buffer,
                          .src = in->data,
                          .frame_cells = self->frame_cells,
                          .biquads = self->cascade->biquads,
                          .state = now->planes};
    (void)scratch;
    out->frames = in->frames;
    for (size_t left = in->frames; left; left -= run.frames) {
        run.frames =
            pp_min_size(pp_min_size(left, self->run_frames), SETTLE_FRAMES - now->unsettled_frames);
        for (size_t cell = 0, width = 0; cell < run.frame_cells; width++)
            cell = self->kernels[width](&run, cell);
        run.src += run.frames * step->frame_bytes;
        run.dst += run.frames * step->frame_bytes;
        now->unsettled_frames += run.frames;
        if (now->unsettled_frames == SETTLE_FRAMES) settle(self, now);
    }
}

static pp_isa narrower(pp_isa isa) {
    return isa == PP_ISA_AVX512 ? PP_ISA_AVX2 : isa == PP_ISA_AVX2 ? PP_ISA_SSE2 : PP_ISA_C;
}

static void choose_kernels(cascade_step *self, pp_dtype dtype, pp_isa isa) {
    pp_cascade_kernel **next = self->kernels;
    for (size_t left = self->frame_cells; left; isa = narrower(isa)) {
        const pp_cascade_kernels *table = PP_TABLE_FOR(pp_cascade_kernels, isa);
        if (left < table->lanes) continue;
        *next++ = (dtype == PP_F32 ? table->f32 : table->f64)[self->cascade->count - 1];
        left %= table->lanes;
    }
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.reset = reset};
    const cascade_node *cascade = (const cascade_node *)node;
    cascade_step *self = pp_step_create(builder, sizeof *self, node);
    if (!self) return NULL;
    self->step.kind = &kind;
    self->step.process = process;
    self->cascade = cascade;
    self->frame_cells = (size_t)node->facts->frame_cells;
    self->run_frames = pp_max_size(RUN_BYTES / node->facts->frame_bytes, LEAST_RUN_FRAMES);
    choose_kernels(self, node->facts->dtype, builder->plan.info.isa);
    pp_reserve(&self->step.history_layout, 1, sizeof(cascade_history));
    pp_reserve(&self->step.history_layout, node->facts->frame_cells,
               (state_planes(cascade) + cascade->count) * sizeof(double));
    return &self->step;
}

const pp_node *pp_cascade_add(pp_builder *builder, const pp_node *source, const char *name,
                              const pp_biquad *biquads, size_t count) {
    static const pp_operation operation = {
        .kind = "Filter", .reads_rows = pp_row_by_row, .lower = lower};
    cascade_node *cascade = pp_node_open(builder, sizeof *cascade, &operation, source, name);
    if (!cascade) return NULL;
    cascade->count = count;
    memcpy(cascade->biquads, biquads, count * sizeof *biquads);
    return pp_node_close(builder, &cascade->node);
}
