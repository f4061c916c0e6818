/** A pool under the runner, which may have little room for it, and pads it at both ends. */
#include "pulse/pool_chunk.h"

void pp_pool_stage_reset(const pp_wire *wire, char *state) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    const pp_time_method *method = pool->time.method;
    *position_in(state) = (pp_time_position){0, (size_t)pp_pulse_pad_wait(&pool->pad)};
    if (method && method->reset) method->reset(&pool->time, state);
    if (!PP_WITH_FRAME_POOLS) return;
    for (int i = 0; i < pool->pass_count; i++)
        pp_frame_axis_reset(&pool->passes[i].axis, &pool->lanes, state);
    if (pool->frame_divisor == 0) pp_pool_fill_divisors(pool, state);
}

/* Cuts the next chunk from `offered` frames, so that its results fit the room and the buffers. */
static void cut(pool_chunk *chunk, size_t offered, size_t room, bool is_padding) {
    const pp_pool_stage *pool = chunk->pool;
    const size_t tile_frames = pool->tiling.frames;
    const bool reads_in_place = !is_padding && only_pools_time(pool);
    const size_t frames = pp_min_size(offered, !tile_frames     ? 1
                                               : reads_in_place ? MOST_CHUNK_FRAMES
                                                                : tile_frames);
    if (pool->reach == PP_REACH_WHOLE) chunk->position.wait = is_padding ? 0 : frames;
    chunk->has_full_windows = !is_padding && chunk->first_window >= pool->pad.first_full;
    choose_finish(chunk);
    room = pp_min_size(room, chunk->finishes && tile_frames ? tile_frames : frames);
    chunk->frames =
        pp_at_most(before_gap(chunk, frames),
                   (int64_t)chunk->position.wait + (int64_t)room * pool->pad.window.stride);
    count_results(chunk);
}

/* Feeds up to `offered` frames, or frames of padding if `frames` is NULL. Returns how many. */
static size_t feed(const pp_pool_stage *pool, char *state, const pp_turn *turn, const char *frames,
                   size_t offered, size_t *made) {
    const pp_facts *output = &pool->wire.facts;
    size_t fed = 0;
    while (fed < offered) {
        fed += skip_gap(pool, state, offered - fed);
        if (!frames && pool->time.method && pool->time.method->skip)
            fed += pass_over(state, pool->time.method->skip(&pool->time, state));
        pool_chunk chunk = {
            .pool = pool,
            .state = state,
            .position = *position_in(state),
            .first_window = turn->port->produced + (int64_t)*made,
            .input_total = turn->input_total,
            .out = turn->out + *made * output->frame_bytes,
            .indices = turn->indices ? turn->indices + *made * (size_t)output->frame_cells : NULL};
        cut(&chunk, offered - fed, turn->room - *made, !frames);
        if (chunk.frames == 0) break;
        if (frames) {
            pp_pool_run_frames(&chunk, frames + fed * pool->wire.inputs[0]->facts.frame_bytes);
        } else {
            pp_pool_run_padding(&chunk);
        }
        move_past(&chunk);
        fed += chunk.frames;
        *made += chunk.results;
    }
    return fed;
}

size_t pp_pool_stage_run(const pp_wire *wire, char *state, pp_turn *turn) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    size_t made = 0;
    const size_t taken = feed(pool, state, turn, turn->in[0].frames, turn->in[0].count, &made);
    pp_offer_take(&turn->in[0], taken, wire->inputs[0]->facts.frame_bytes);

    const int64_t length = turn->input_total;
    const int64_t padded = position_in(state)->arrived - length;
    if (padded >= 0) {
        const int64_t tail =
            pool->reach == PP_REACH_WHOLE ? length > 0 : pp_pulse_pad_tail(&pool->pad, length);
        if (made < turn->room) feed(pool, state, turn, NULL, (size_t)(tail - padded), &made);
    }
    return made;
}
