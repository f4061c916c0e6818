#include "pool/raw_direct.h"

#include "delay/windows.h"
#include "pointwise/kernels.h"
#include "pulse/lower.h"

typedef struct raw_direct_step {
    pp_window_reader reader;
    const pp_pool_spec *spec;
    pp_direct_kernel *kernel;
    pp_divide_kernel *divide; /* NULL unless it is a mean */
    size_t frame_cells;
} raw_direct_step;

/* A window that lies across the end of the Delay's ring takes two calls. */
static void combine_taps(const raw_direct_step *self, char *dst, const pp_windows *windows,
                         size_t first_frame) {
    const size_t taps = (size_t)self->reader.window->kernel;
    const size_t dilation = (size_t)self->reader.window->dilation;
    pp_direct_rows rows = {.row_bytes = windows->frame_bytes,
                           .tap_step = (ptrdiff_t)(dilation * windows->frame_bytes),
                           .rows = 1};
    for (size_t done = 0, unbroken; done < taps; done += rows.taps) {
        const char *src = pp_windows_frame(windows, first_frame + done * dilation, &unbroken);
        rows.taps = taps - done;
        if ((rows.taps - 1) * dilation >= unbroken) rows.taps = (unbroken - 1) / dilation + 1;
        self->kernel(dst, done ? dst : NULL, src, &rows);
    }
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const raw_direct_step *self = (const raw_direct_step *)step;
    const pp_window *window = self->reader.window;
    const pp_windows *windows = pp_windows_of(step, pulses);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history;
    for (out->frames = 0; out->frames < windows->count; out->frames++) {
        char *dst = pp_output_end(step, pulses);
        combine_taps(self, self->divide ? scratch : dst, windows,
                     out->frames * (size_t)window->stride);
        if (!self->divide) continue;
        const int64_t divisor = pp_window_divisor(window, windows->first + (int64_t)out->frames,
                                                  windows->length, self->spec->include_pad);
        self->divide(dst, scratch, self->frame_cells, divisor, NULL);
    }
}

pp_step *pp_raw_direct_lower(pp_builder *builder, const pp_pool_node *pool) {
    const pp_isa isa = builder->plan.info.isa;
    raw_direct_step *self = pp_step_create(builder, sizeof *self, &pool->node);
    if (!self) return NULL;
    pp_window_reader_plan(&self->reader, &pool->spec->windows[0]);
    self->reader.step.process = process;
    self->spec = pool->spec;
    self->kernel = pp_accumulator_kernels_for(pool->spec->accumulator, isa)->direct;
    self->frame_cells = (size_t)pool->node.facts->frame_cells;
    if (pool->spec->op == PP_POOL_AVG) {
        self->divide = pp_type_kernels_for(pool->spec->dtype, isa)->divide;
        pp_reserve(&self->reader.step.scratch_layout, 1, self->reader.step.frame_bytes);
    }
    return &self->reader.step;
}
