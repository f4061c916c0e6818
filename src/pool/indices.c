#include "pool/indices.h"

#include <assert.h>

#include "pool/tiling.h"

void pp_pool_plan_indices(const pp_builder *builder, pp_pool_step *pool, const pp_pool_spec *spec) {
    const bool has_keys = spec->accumulator == PP_ARGMAX_KEY;
    pool->indexing.kernels = pp_argmax_kernels_for(spec->dtype, spec->op == PP_POOL_MIN,
                                                   spec->accumulator, pool->accumulator.isa);
    pool->indexing.places = has_keys ? pp_argmax_places(builder) : INT64_MAX;
    /* spec.c leaves half the places free, and a chunk must fit in those. */
    assert(pool->indexing.places / 2 > PP_TILE_BYTES / (int64_t)sizeof(pp_argmax_key));
    if (has_keys && spec->extent != PP_TIME_WINDOW) {
        pool->indexing.oldest_indices =
            pp_reserve(&pool->step.history_layout, (int64_t)pool->out_cells, sizeof(int64_t));
    }
}

void pp_pool_unpack(const pp_pool_step *pool, const char *history, char *values, int64_t *indices,
                    const char *lanes, size_t frames, size_t first_cell, size_t cells) {
    const uint64_t base = ((const pp_pool_history *)history)->base_index;
    pool->indexing.kernels->unpack(values, indices, lanes, frames * cells, (int64_t)base);
    if (!pool->indexing.oldest_indices || base == PP_FIRST_BASE_INDEX) return;
    const int64_t *oldest = (const int64_t *)(history + pool->indexing.oldest_indices) + first_cell;
    for (; frames--; indices += cells) {
        for (size_t i = 0; i < cells; i++)
            indices[i] = indices[i] == (int64_t)base ? oldest[i] : indices[i];
    }
}

/* With k=all the best cell may be of any age, so its index is kept apart before its place is lost.
 * The two buffers of a tile each have room for as many indices as keys. */
static void keep_oldest_indices(const pp_pool_step *pool, char *history, char *scratch) {
    const size_t most_cells = pool->tiling.buffer_bytes / sizeof(pp_argmax_key);
    const char *best = history + pool->time.cumulative.values;
    int64_t *indices = (int64_t *)(scratch + pool->tiling.buffer_bytes);
    int64_t *oldest = (int64_t *)(history + pool->indexing.oldest_indices);
    for (size_t first = 0; first < pool->out_cells; first += most_cells) {
        const size_t cells = pp_min_size(most_cells, pool->out_cells - first);
        pp_pool_unpack(pool, history, scratch, indices, best + first * sizeof(pp_argmax_key), 1,
                       first, cells);
        for (size_t i = 0; i < cells; i++)
            oldest[first + i] = indices[i];
    }
}

void pp_pool_move_base(const pp_pool_step *pool, char *history, char *scratch) {
    pp_pool_history *now = (pp_pool_history *)history;
    if (!pool->indexing.kernels->rebase) return;
    if (pool->indexing.oldest_indices) keep_oldest_indices(pool, history, scratch);
    const int64_t oldest_frame = now->position.arrived - (pool->pad.window.span - 1);
    const uint64_t by = pp_pool_place_of(pool, history, oldest_frame) - 1;
    const size_t lane_bytes = (size_t)pool->step.history_layout.bytes - pool->lanes;
    pool->indexing.kernels->rebase(history + pool->lanes, lane_bytes / sizeof(pp_argmax_key),
                                   by < PP_ARGMAX_PLACES ? by : PP_ARGMAX_PLACES);
    now->base_index += by;
}
