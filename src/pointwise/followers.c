/** Followers: stages whose every cell keeps a level. */
#include "pointwise/followers.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/copy.h"
#include "pointwise/map_node.h"
#include "pointwise/pixels.h"
#include "pulse/lower.h"

/* From here on, a frame's last, partial vector matters little. */
enum { WIDE_FRAME_CELLS = 64 };

typedef struct follower_node {
    pp_node node;
    pp_follower factors;
    double first_level; /* its first bytes are a cell of the stream's type */
    bool decays;
} follower_node;

/* Its history is a frame of levels. */
typedef struct follower_step {
    pp_step step;
    const follower_node *follower;
    pp_follow_kernel *kernel;
    size_t frame_cells;
} follower_step;

static void reset(const pp_step *step, char *history) {
    const follower_node *follower = ((const follower_step *)step)->follower;
    const size_t cell_bytes = pp_dtype_bytes(follower->node.facts->dtype);
    pp_fill(history, ((const follower_step *)step)->frame_cells * cell_bytes,
            &follower->first_level, cell_bytes);
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const follower_step *self = (const follower_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)scratch;
    out->frames = in->frames;
    self->kernel(out->buffer, in->data, in->frames, self->frame_cells, history,
                 &self->follower->factors);
}

/* The kernel for wide frames of `dtype`, if there is one. */
static pp_follow_kernel *wide_kernel(const pp_builder *builder, const follower_node *follower,
                                     pp_dtype dtype) {
    if (!PP_SHORTCUTS || follower->decays) return NULL;
    return PP_TABLE_FOR(pp_pixel_kernels, builder->plan.info.isa)->smooth[dtype];
}

static pp_step *create_step(pp_builder *builder, const pp_node *host, const follower_node *follower,
                            pp_follow_kernel *kernel) {
    static const pp_step_kind kind = {.reset = reset};
    follower_step *self = pp_step_create(builder, sizeof *self, host);
    if (!self) return NULL;
    self->step.kind = &kind;
    self->step.process = process;
    self->follower = follower;
    self->kernel = kernel;
    self->frame_cells = (size_t)host->facts->frame_cells;
    pp_reserve(&self->step.history_layout, 1, follower->node.facts->frame_bytes);
    return &self->step;
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    const follower_node *follower = (const follower_node *)node;
    const pp_dtype dtype = node->facts->dtype;
    const pp_type_kernels *kernels = pp_type_kernels_for(dtype, builder->plan.info.isa);
    pp_follow_kernel *wide = wide_kernel(builder, follower, dtype);
    if (wide && node->facts->frame_cells >= WIDE_FRAME_CELLS)
        return create_step(builder, node, follower, wide);
    return create_step(builder, node, follower,
                       follower->decays ? kernels->decay : kernels->smooth);
}

static const pp_operation operation = {
    .kind = "Follow", .reads_rows = pp_row_by_row, .lower = lower};

/* By the row, so that the answer is the same for a band. */
static bool has_wide_rows(const pp_facts *facts) {
    return facts->rank > 1 && facts->frame_cells / facts->shape[0] >= WIDE_FRAME_CELLS;
}

static bool starts_in_range(const follower_node *follower, pp_dtype pixels) {
    float level;
    memcpy(&level, &follower->first_level, sizeof level);
    return level >= 0 && level <= (float)(pixels == PP_U8 ? UINT8_MAX : UINT16_MAX);
}

const pp_node *pp_smoothed_pixels(const pp_builder *builder, const pp_node *host) {
    const pp_node *smooth = pp_map_cast_source(host);
    if (!smooth || smooth->operation != &operation || smooth->facts->dtype != PP_F32) return NULL;
    const pp_node *cast = smooth->inputs[0], *pixels = pp_map_cast_source(cast);
    const pp_dtype dtype = host->facts->dtype;
    const bool is_alone = smooth->readers == 1 && cast->readers == 1;
    return pixels && pixels->facts->dtype == dtype && is_alone &&
                   wide_kernel(builder, (const follower_node *)smooth, dtype) &&
                   has_wide_rows(host->facts) &&
                   starts_in_range((const follower_node *)smooth, dtype)
               ? pixels
               : NULL;
}

pp_step *pp_smoothed_pixels_lower(pp_builder *builder, pp_node *host) {
    pp_node *smooth = host->inputs[0];
    const follower_node *follower = (const follower_node *)smooth;
    host->method = smooth->method = smooth->inputs[0]->method = "fused";
    return create_step(builder, host, follower, wide_kernel(builder, follower, host->facts->dtype));
}

static bool admit(pp_builder *builder, const pp_wire *source, const char *name) {
    if (!pp_builder_admit(builder, source)) return false;
    const pp_dtype dtype = source->facts->dtype;
    return dtype == PP_F32 || dtype == PP_F64 ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                           "%s needs f32 or f64, and the stream is %s; put 'cast to=f32' before it",
                           name, pp_dtype_name(dtype));
}

static bool check_factor(pp_builder *builder, double factor, const char *argument) {
    return (factor >= 0 && factor <= 1) ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, argument,
                           "a follower's factor must be from 0 to 1");
}

static const pp_node *add_follower(pp_builder *builder, const pp_node *source, bool decays,
                                   pp_follower factors, double first_level) {
    follower_node *follower =
        pp_node_open(builder, sizeof *follower, &operation, source, decays ? "decay" : "smooth");
    if (!follower) return NULL;
    follower->decays = decays;
    follower->factors = factors;
    pp_store_number(&follower->first_level, source->facts->dtype, first_level);
    return pp_node_close(builder, &follower->node);
}

const pp_wire *pp_add_smooth(pp_builder *builder, const pp_wire *source, double up, double down,
                             double init) {
    if (!admit(builder, source, "smooth") || !check_factor(builder, up, "up") ||
        !check_factor(builder, down, "down"))
        return NULL;
    if (!isfinite(init) || (source->facts->dtype == PP_F32 && fabs(init) > FLT_MAX))
        return pp_builder_fail(
            builder, PP_ERROR_CHAIN, "init",
            "smooth must start from a level that is finite in the stream's type");
    return add_follower(builder, source, false, (pp_follower){.up = up, .down = down}, init);
}

const pp_wire *pp_add_decay(pp_builder *builder, const pp_wire *source, double by) {
    if (!admit(builder, source, "decay") || !check_factor(builder, by, "by")) return NULL;
    return add_follower(builder, source, true, (pp_follower){.down = by}, NAN);
}
