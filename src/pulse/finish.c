/** Turns a builder into a plan: adds the clock, drops unused stages, and lays out the state. */
#include "core/transpose.h"
#include "pulse/builder.h"
#include "pulse/flow.h"
#include "pulse/lower.h"

#define DEFAULT_MAX_STATE_BYTES (UINT64_C(4) << 30)

/* Leaves in the list only the stages that lead to the output, and counts each one's readers. */
static void keep_used(pp_plan *plan) {
    pp_wire *reversed = NULL;
    for (pp_wire *stage = plan->input->next, *next; stage; stage = next) {
        next = stage->next;
        stage->next = reversed;
        reversed = stage;
    }
    pp_wire *kept = NULL;
    for (pp_wire *stage = reversed, *earlier; stage; stage = earlier) {
        earlier = stage->next;
        if (stage->readers == 0 && stage != plan->output) continue;
        stage->inputs[0]->readers++;
        if (stage->inputs[1]) stage->inputs[1]->readers++;
        stage->next = kept;
        kept = stage;
    }
    plan->input->next = kept;
}

static pp_staging reserve_block(const pp_builder *builder, pp_state_layout *layout,
                                const pp_wire *wire) {
    const size_t bytes = wire->facts.frame_bytes;
    const int64_t frames = pp_builder_block(builder, wire, (int64_t)bytes, PP_BLOCK_BYTES);
    return (pp_staging){pp_reserve(layout, frames, bytes), (size_t)frames};
}

static size_t reserve_indices(pp_state_layout *layout, const pp_wire *wire, size_t frames) {
    return pp_reserve(layout, (int64_t)frames, (size_t)wire->facts.frame_cells * sizeof(int64_t));
}

static void place_stage(pp_builder *builder, pp_state_layout *layout, pp_wire *stage) {
    pp_plan *plan = &builder->plan;
    stage->state = pp_reserve(layout, stage->layout.bytes, 1);
    stage->first_part = plan->info.stage_count;
    plan->info.stage_count += stage->parts;
    if (stage == plan->output) return;
    const pp_staging block = reserve_block(builder, layout, stage);
    stage->buffer = block.offset;
    stage->capacity = block.frames;
    if (stage->indices) {
        stage->indices->port = stage->port;
        stage->indices->buffer = reserve_indices(layout, stage, block.frames);
        stage->readers += stage->indices->readers;
    }
}

static bool has_channels(const pp_facts *facts) {
    return facts->rank == 1 && facts->frame_cells > 1;
}

static int64_t lay_out(pp_builder *builder) {
    pp_plan *plan = &builder->plan;
    pp_state_layout layout = {offsetof(pp_stream, input)};
    for (pp_wire *wire = plan->input; wire; wire = wire->next) {
        wire->port = (size_t)layout.bytes;
        layout.bytes += (int64_t)sizeof(pp_port);
    }
    plan->params = pp_reserve(&layout, 2 * (int64_t)plan->info.param_count, sizeof(double));
    for (pp_wire *stage = plan->input->next; stage; stage = stage->next) {
        place_stage(builder, &layout, stage);
    }
    /* Staging holds nothing between calls, so a copy of the stream stops short of it. */
    plan->stream_bytes = (size_t)layout.bytes;
    plan->in_staging = reserve_block(builder, &layout, plan->input);
    pp_reserve(&layout, PP_TRANSPOSE_SLACK, 1);
    plan->out_staging = reserve_block(builder, &layout, plan->output);
    if (PP_SHORTCUTS && has_channels(&plan->input->facts) && has_channels(&plan->output->facts)) {
        plan->planar_frames =
            pp_at_most(plan->in_staging.frames,
                       pp_times((int64_t)plan->out_staging.frames, plan->output->timing.stride));
    }
    if (plan->output->has_indices) {
        plan->index_staging = reserve_indices(&layout, plan->output, plan->out_staging.frames);
    }
    pp_reserve(&layout, PP_TRANSPOSE_SLACK, 1);
    return pp_plus(layout.bytes, PP_ALIGNMENT - 1);
}

static void check_state(pp_builder *builder, int64_t bytes) {
    const uint64_t asked = builder->options.max_state_bytes;
    const uint64_t limit = asked ? asked : DEFAULT_MAX_STATE_BYTES;
    builder->plan.info.state_bytes = (size_t)bytes;
    if (bytes >= PTRDIFF_MAX) {
        pp_builder_fail(builder, PP_ERROR_LIMIT, NULL,
                        "a stream would need more state than this machine can address; use "
                        "shorter windows and delays, or smaller frames");
    } else if ((uint64_t)bytes > limit) {
        pp_builder_fail(builder, PP_ERROR_LIMIT, NULL,
                        "a stream would need %llu bytes of state, past the limit of %llu; use "
                        "shorter windows and delays, or raise the limit",
                        (unsigned long long)bytes, (unsigned long long)limit);
    }
}

static bool have_same_frames(const pp_facts *a, const pp_facts *b) {
    bool same = a->dtype == b->dtype && a->rank == b->rank;
    for (int axis = 0; same && axis < a->rank; axis++)
        same = a->shape[axis] == b->shape[axis];
    return same;
}

/* `result` is the output before any Delay that the clock needs. */
static void summarise(pp_plan *plan, const pp_wire *result, bool clocked) {
    pp_plan_info *info = &plan->info;
    const pp_timing timing = result->timing;
    info->input = plan->input->facts;
    info->output = result->facts;
    info->delay = pp_timing_delay(timing);
    info->clocked = clocked;
    info->has_indices = result->has_indices;
    plan->flush_room = pp_plus(timing.early, timing.only_at_end ? 0 : timing.tail);
    if (clocked) {
        const int64_t held = pp_timing_lead(timing, pp_timing_clock(timing));
        plan->flush_room = pp_plus(plan->flush_room, pp_plus(info->delay, held));
        if (info->output.has_length)
            info->output.length = pp_plus(info->output.length, info->delay);
    }
    for (const pp_wire *stage = plan->input->next; stage; stage = stage->next) {
        info->needs_length |= stage->needs_length;
    }
    plan->most_input = info->needs_length ? info->input.length : PP_MAX_POSITION;
    plan->safe_frames = timing.only_at_end ? 0 : PP_MAX_POSITION / timing.stride;
    plan->in_misalignment = pp_dtype_bytes(info->input.dtype) - 1;
    plan->out_misalignment = pp_dtype_bytes(info->output.dtype) - 1;
    plan->allows_in_place =
        clocked && timing.stride == 1 && have_same_frames(&info->input, &info->output);
}

static void complete(pp_builder *builder, const pp_wire *result) {
    const bool clocked = builder->options.clocked;
    if (!pp_wire_facts(result) || result->owner != builder) {
        pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL,
                        "the output must be a stream of this builder");
        return;
    }
    if (clocked && result->timing.only_at_end) {
        pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                        "k=all gives its result only at the end, which cannot be clocked; with "
                        "pad=causal it gives the running result at every frame");
        return;
    }
    /* Some stage has to write to the caller's buffer. */
    if (!result->ops) result = pp_lower_skip(builder, result, 0);
    if (!result) return;
    const pp_wire *output = clocked ? pp_lower_clock(builder, result) : result;
    if (!output) return;
    builder->plan.output = (pp_wire *)output;
    keep_used(&builder->plan);
    summarise(&builder->plan, result, clocked);
    check_state(builder, lay_out(builder));
    pp_flow_plan(&builder->plan);
}

pp_status pp_builder_finish(pp_builder *builder, const pp_wire *output, pp_plan **plan,
                            pp_error *error) {
    if (builder && !plan)
        pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL, "there is nowhere to put the plan");
    if (builder && builder->error.status == PP_OK) complete(builder, output);
    const pp_status status = pp_builder_status(builder, error);
    if (status != PP_OK) pp_builder_destroy(builder);
    if (plan) *plan = status == PP_OK ? &builder->plan : NULL;
    return status;
}
