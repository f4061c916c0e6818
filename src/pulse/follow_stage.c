/** Followers: stages whose every cell keeps a level. */
#include <float.h>
#include <math.h>

#include "core/copy.h"
#include "pulse/builder.h"

typedef struct follow_stage {
    pp_wire wire;
    pp_follow_kernel *follow;
    pp_follower follower;
    double first_level; /* a cell of the stream's type */
} follow_stage;

static void reset(const pp_wire *wire, char *state) {
    pp_fill(state, wire->facts.frame_bytes, &((const follow_stage *)wire)->first_level,
            pp_dtype_bytes(wire->facts.dtype));
}

static size_t flow(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                   const pp_flow_extras *extras) {
    const follow_stage *stage = (const follow_stage *)wire;
    (void)extras;
    stage->follow(out, in, frames, (size_t)wire->facts.frame_cells, state, &stage->follower);
    return frames;
}

static const pp_type_kernels *admit(pp_builder *builder, const pp_wire *source, const char *name) {
    if (!pp_builder_admit(builder, source)) return NULL;
    const pp_dtype dtype = source->facts.dtype;
    if (dtype == PP_F32 || dtype == PP_F64)
        return pp_type_kernels_for(dtype, builder->plan.info.isa);
    return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                           "%s needs f32 or f64, and the stream is %s; put 'cast to=f32' before it",
                           name, pp_dtype_name(dtype));
}

static bool check_factor(pp_builder *builder, double factor, const char *argument) {
    return (factor >= 0 && factor <= 1) ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, argument,
                           "a follower's factor must be from 0 to 1");
}

static const pp_wire *add_follower(pp_builder *builder, const pp_wire *source, const char *name,
                                   pp_follow_kernel *follow, pp_follower follower,
                                   double first_level) {
    static const pp_stage_ops ops = {pp_ready_in_step, reset, pp_run_in_step, NULL};
    follow_stage *stage = pp_stage_open(builder, sizeof *stage, &ops, source, "Follow", name);
    if (!stage) return NULL;
    stage->wire.flow = flow;
    stage->follow = follow;
    stage->follower = follower;
    pp_store_number(&stage->first_level, source->facts.dtype, first_level);
    pp_reserve(&stage->wire.layout, 1, source->facts.frame_bytes);
    return pp_stage_close(builder, &stage->wire);
}

const pp_wire *pp_add_smooth(pp_builder *builder, const pp_wire *source, double up, double down,
                             double init) {
    const pp_type_kernels *kernels = admit(builder, source, "smooth");
    if (!kernels || !check_factor(builder, up, "up") || !check_factor(builder, down, "down"))
        return NULL;
    if (!isfinite(init) || (source->facts.dtype == PP_F32 && fabs(init) > FLT_MAX))
        return pp_builder_fail(
            builder, PP_ERROR_CHAIN, "init",
            "smooth must start from a level that is finite in the stream's type");
    return add_follower(builder, source, "smooth", kernels->smooth, (pp_follower){up, down}, init);
}

const pp_wire *pp_add_decay(pp_builder *builder, const pp_wire *source, double by) {
    const pp_type_kernels *kernels = admit(builder, source, "decay");
    if (!kernels || !check_factor(builder, by, "by")) return NULL;
    return add_follower(builder, source, "decay", kernels->decay, (pp_follower){0, by}, NAN);
}
