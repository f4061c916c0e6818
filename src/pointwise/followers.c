/** Followers: stages whose every cell keeps a level. */
#include <float.h>
#include <math.h>

#include "core/copy.h"
#include "pointwise/kernels.h"
#include "pulse/lower.h"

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
    pp_fill(history, step->frame_bytes, &follower->first_level,
            pp_dtype_bytes(follower->node.facts->dtype));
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

static pp_step *lower(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.reset = reset};
    const pp_type_kernels *kernels =
        pp_type_kernels_for(node->facts->dtype, builder->plan.info.isa);
    follower_step *self = pp_step_create(builder, sizeof *self, node);
    if (!self) return NULL;
    self->step.kind = &kind;
    self->step.process = process;
    self->follower = (const follower_node *)node;
    self->kernel = self->follower->decays ? kernels->decay : kernels->smooth;
    self->frame_cells = (size_t)node->facts->frame_cells;
    pp_reserve(&self->step.history_layout, 1, node->facts->frame_bytes);
    return &self->step;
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
    static const pp_operation operation = {.kind = "Follow", .lower = lower};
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
