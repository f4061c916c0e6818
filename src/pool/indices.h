/** The indices of a pool: the places in its lanes, counted from a base that moves with the stream.
 *
 *  A key has room for 2^29 places. Before they run out, the base moves up to the oldest cell that a
 *  window can still need, and one loop over the history lowers every place by as much. */
#ifndef PP_POOL_INDICES_H
#define PP_POOL_INDICES_H

#include "pool/step.h"

/** One below the first cell's, so that place 0 can stand for a cell from before the base. */
#define PP_FIRST_BASE_INDEX UINT64_MAX

void pp_pool_plan_indices(const pp_builder *builder, pp_pool_step *pool, const pp_pool_spec *spec);

/** The place of the first cell of frame `frame`. */
static inline uint64_t pp_pool_place_of(const pp_pool_step *pool, const char *history,
                                        int64_t frame) {
    return (uint64_t)frame * pool->in_cells - ((const pp_pool_history *)history)->base_index;
}

void pp_pool_move_base(const pp_pool_step *pool, char *history, char *scratch);

/** Makes sure that the next `frames` frames have places. They must fit a tile, or be one frame. */
static inline void pp_pool_make_places(const pp_pool_step *pool, char *history, char *scratch,
                                       size_t frames) {
    const int64_t end = ((const pp_pool_history *)history)->position.arrived + (int64_t)frames;
    if (pp_pool_place_of(pool, history, end) > (uint64_t)pool->indexing.places)
        pp_pool_move_base(pool, history, scratch);
}

/** The finish of `frames` results, for `cells` of each from `first_cell` on. */
void pp_pool_unpack(const pp_pool_step *pool, const char *history, char *values, int64_t *indices,
                    const char *lanes, size_t frames, size_t first_cell, size_t cells);

#endif
