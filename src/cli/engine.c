#include "engine.h"

#include "base/allocate.h"
#include "base/block.h"
#include "base/threads.h"
#include "settings.h"
#include "values.h"

#include <inttypes.h>

static bool check_status(pp_status status, failure *why) {
    if (status == PP_ERROR_LENGTH)
        return fail(why, "the input's length changed while it was read, and the chain rests on it; "
                         "wait until the input is complete");
    return status == PP_OK || fail(why, "%s", pp_status_message(status));
}

static bool start_stream(engine *work, int plane, failure *why) {
    const pp_plan *plan = work->plan->planes[plane];
    if (pp_stream_create(plan, &work->streams[plane]) != PP_OK)
        return fail(why, "out of memory: the chain needs %s of state",
                    describe_bytes((double)plan_state_bytes(work->plan)).text);
    pp_stream_lend_threads(work->streams[plane], run_in_parallel, NULL);
    for (int param = 0; param < pp_plan_describe(plan)->param_count; param++) {
        const double value = settings_value(work->plan->request.given, plan, param);
        if (!check_status(pp_stream_set(work->streams[plane], param, value), why)) return false;
    }
    return true;
}

static bool resize_room(engine *work, int output, size_t frames, failure *why) {
    block_free(&work->results[output]);
    work->rooms[output] = frames;
    return block_allocate(&work->results[output], &work->plan->outputs[output].format, frames, why);
}

bool engine_start(engine *work, const chain_plan *plan, failure *why) {
    *work = (engine){.plan = plan};
    for (int plane = 0; plane < plan->plane_count; plane++)
        if (!start_stream(work, plane, why)) return false;
    for (int i = 0; i < plan->output_count; i++)
        if (plan->outputs[i].file &&
            !resize_room(work, i, usual_pulse(&plan->outputs[i].format), why))
            return false;
    return true;
}

/* Grows an output's block to `needed` frames. A push must have room for all of its output at once,
 * and the first push also gives all the frames that `pad` or `delay` put in front. */
static bool make_room(engine *work, int output, int64_t needed, failure *why) {
    const planned_output *planned = &work->plan->outputs[output];
    if (!planned->file || (uint64_t)needed <= work->rooms[output]) return true;
    const double bytes = (double)needed * (double)frame_bytes(&planned->format);
    const double limit = plan_memory_limit(work->plan);
    if (bytes <= limit) return resize_room(work, output, (size_t)needed, why);
    return refuse(why,
                  "the chain gives %" PRId64 " frames (%s) at once, over the limit of %s; put "
                  "fewer frames in front, or spread them out with --clocked, or raise --max-state",
                  needed, describe_bytes(bytes).text, describe_bytes(limit).text);
}

/* Pushes, or flushes if `in` is NULL. Time is pooled alike on all planes, so each gives the same
 * number of frames. */
static pp_status advance(engine *work, int plane, const pp_in_buffer in[], size_t frames) {
    const int count = work->plan->output_count;
    pp_out_port out[MAX_OUTPUTS];
    for (int i = 0; i < count; i++)
        out[i] =
            (pp_out_port){.buffer.data = work->results[i].planes[plane], .room = work->rooms[i]};
    pp_stream *stream = work->streams[plane];
    const pp_status status =
        in ? pp_stream_push_ports(stream, in, work->plan->input_count, frames, out, count)
           : pp_stream_flush_ports(stream, out, count);
    for (int i = 0; i < count; i++)
        work->results[i].frames = out[i].buffer.data ? out[i].produced : 0;
    return status;
}

bool engine_push(engine *work, const frame_block blocks[], failure *why) {
    const chain_plan *plan = work->plan;
    const size_t frames = blocks[0].frames;
    /* Room for this push's exact count. The plan's bound would be too much, as it allows in every
     * push for the leading frames that only the first one gives. */
    for (int i = 0; i < plan->output_count; i++)
        if (!make_room(work, i, pp_stream_output_push_count(work->streams[0], i, frames), why))
            return false;
    for (int plane = 0; plane < plan->plane_count; plane++) {
        pp_in_buffer in[MAX_INPUTS];
        for (int i = 0; i < plan->input_count; i++)
            in[i] = (pp_in_buffer){.data = blocks[i].planes[plan_input_plane(plan, i, plane)]};
        if (!check_status(advance(work, plane, in, frames), why)) return false;
    }
    return true;
}

bool engine_reserve(engine *work, failure *why) {
    const chain_plan *plan = work->plan;
    for (int i = 0; i < plan->output_count; i++) {
        if (!make_room(work, i, pp_plan_output_room(plan->planes[0], i, (size_t)plan->pulse), why))
            return false;
        touch_memory(work->results[i].planes[0],
                     work->rooms[i] * frame_bytes(&plan->outputs[i].format));
    }
    return true;
}

void engine_push_reserved(engine *work, const void *cells, size_t frames) {
    advance(work, 0, &(pp_in_buffer){.data = cells}, frames);
}

bool engine_rewind(engine *work, failure *why) {
    for (int plane = 0; plane < work->plan->plane_count; plane++)
        if (!check_status(pp_stream_rewind(work->streams[plane]), why)) return false;
    return true;
}

bool engine_flush(engine *work, failure *why) {
    /* A flush stops when one output is full, and how far the others have then come may differ from
     * plane to plane. So there they get room for all that remains. */
    if (work->plan->plane_count > 1 &&
        work->plan->output_count > 1 + plan_info(work->plan)->has_indices)
        for (int i = 0; i < work->plan->output_count; i++)
            if (!make_room(work, i, pp_stream_output_flush_count(work->streams[0], i), why))
                return false;
    for (int plane = 0; plane < work->plan->plane_count; plane++)
        if (!check_status(advance(work, plane, NULL, 0), why)) return false;
    return true;
}

bool engine_has_results(const engine *work) {
    for (int i = 0; i < work->plan->output_count; i++)
        if (work->results[i].frames > 0) return true;
    return false;
}

void engine_close(engine *work) {
    for (int plane = 0; plane < MAX_PLANES; plane++)
        pp_stream_destroy(work->streams[plane]);
    for (int i = 0; i < MAX_OUTPUTS; i++)
        block_free(&work->results[i]);
    *work = (engine){0};
}
