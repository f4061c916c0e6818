/** A sliding window that is kept sorted. The entering tap replaces the leaving one with no branch,
 *  so the time does not depend on the signal:
 *
 *      kept[i]   = sorted[i] < leaving ? sorted[i] : sorted[i + 1]
 *      sorted[i] = min(kept[i], max(kept[i - 1], entering))
 *
 *  Part of type_template.h. */

/* Each vector holds the ranks just above those of the one before. `below` and `above` are what
 * would come before the first and after the last. */
PP_INLINE void FN(replace)(char *sorted, size_t vectors, vec below, vec above, vec leaving,
                           vec entering) {
    char *last = sorted + (vectors - 1) * VEC_BYTES;
    vec here = vec_load(sorted);
    vec floor = greater(where_below(below, leaving, below, here), entering);
    PP_UNROLLED_TWICE for (; sorted != last; sorted += VEC_BYTES) {
        const vec next = vec_load(sorted + VEC_BYTES);
        const vec kept = where_below(here, leaving, here, next);
        vec_store(sorted, lesser(kept, floor));
        floor = greater(kept, entering);
        here = next;
    }
    vec_store(last, lesser(where_below(here, leaving, here, above), floor));
}

/* A block of state is a vector that counts the NaNs, and then the sorted vectors. */
static void FN(reset_sorted)(const pp_slider *slider, char *state, size_t cells) {
    for (size_t cell = 0; cell < cells; cell += slider->block_cells) {
        const char *end = state + slider->block_bytes;
        vec_store(state, (vec){0});
        for (state += VEC_BYTES; state != end; state += VEC_BYTES)
            vec_store(state, splat(HIGHEST));
    }
}

/* ---- A cell in each lane. A vector of cells makes all its moves while it is in the cache. ---- */

static void FN(move_sorted_lanes)(const pp_slider *slider, char *state, const pp_moves *given) {
    const pp_moves moves = *given;
    const pp_quantile_rule rule = slider->rule;
    const size_t row_bytes = moves.cells * sizeof(LANE), taps = slider->taps;
    const size_t gained = (size_t)(moves.entering != NULL) - (moves.leaving != NULL);
    for (size_t at = 0; at < row_bytes; at += VEC_BYTES, state += slider->block_bytes) {
        const size_t bytes = row_bytes - at;
        char *sorted = state + VEC_BYTES;
        vec nans = vec_load(state);
        size_t real_taps = moves.real_taps, wanted = moves.wait, to = at;
        for (size_t move = 0, from = at; move < moves.count; move++, from += moves.src_step) {
            vec leaving = splat(HIGHEST), entering = leaving;
            if (moves.leaving) leaving = FN(load_taps)(moves.leaving + from, bytes, &nans, -1);
            if (moves.entering) entering = FN(load_taps)(moves.entering + from, bytes, &nans, 1);
            FN(replace)(sorted, taps, splat(LOWEST), splat(HIGHEST), leaving, entering);
            real_taps += gained;
            if (move != wanted) continue;
            FN(pick)(moves.dst + to, bytes, sorted, VEC_BYTES, real_taps, nans, &rule);
            wanted += moves.stride;
            to += moves.dst_step;
        }
        vec_store(state, nans);
    }
}

static void FN(plan_sorted_lanes)(pp_slider *slider) {
    slider->reset = FN(reset_sorted);
    slider->move = FN(move_sorted_lanes);
    slider->block_cells = LANES;
    slider->block_bytes = ((int64_t)slider->taps + 1) * VEC_BYTES;
}

/* ---- One cell's window fills the lanes. Its ranks run down the vectors in lane 0, then in lane 1,
 * and so on. So only the first and last vectors need neighbours from another lane. ---- */

/* The vector that starts `lanes` into `low`, and runs on into `high`. */
PP_INLINE vec FN(slid)(vec low, vec high, size_t lanes) {
#if VEC_PERMUTES
    return vec_slide(low, high, lanes * sizeof(LANE), sizeof(LANE));
#else
    return lanes == 1 ? vec_slide_by(low, high, sizeof(LANE))
                      : vec_slide_by(low, high, VEC_BYTES - sizeof(LANE));
#endif
}

PP_INLINE vec FN(load_tap)(const char *row, size_t at, size_t *nans, size_t change) {
    if (!row) return splat(HIGHEST);
    const LANE tap = *(const LANE *)(row + at);
    const bool is_nan = IS_FLOAT && isnan((double)tap);
    *nans += is_nan ? change : 0;
    return splat(is_nan ? HIGHEST : tap);
}

PP_INLINE const LANE *FN(ranked)(const char *sorted, size_t vectors, size_t rank) {
    const uint32_t lane = (uint32_t)rank / (uint32_t)vectors;
    return (const LANE *)(sorted + (rank - lane * vectors) * VEC_BYTES) + lane;
}

static void FN(move_sorted_vectors)(const pp_slider *slider, char *state, const pp_moves *given) {
    const pp_moves moves = *given;
    const size_t vectors = (size_t)slider->block_bytes / VEC_BYTES - 1;
    const size_t gained = (size_t)(moves.entering != NULL) - (moves.leaving != NULL);
    for (size_t at = 0; at < moves.cells * sizeof(LANE);
         at += sizeof(LANE), state += slider->block_bytes) {
        char *sorted = state + VEC_BYTES;
        size_t nans = *(size_t *)state, real_taps = moves.real_taps, wanted = moves.wait, to = at;
        /* Where the result lies, for windows of so many numbers. */
        size_t ranked_numbers = 0;
        const LANE *low = NULL, *high = NULL;
        double part = 0;
        for (size_t move = 0, from = at; move < moves.count; move++, from += moves.src_step) {
            const vec leaving = FN(load_tap)(moves.leaving, from, &nans, SIZE_MAX);
            const vec entering = FN(load_tap)(moves.entering, from, &nans, 1);
            const vec last = vec_load(sorted + (vectors - 1) * VEC_BYTES);
            FN(replace)
            (sorted, vectors, FN(slid)(splat(LOWEST), last, LANES - 1),
             FN(slid)(vec_load(sorted), splat(HIGHEST), 1), leaving, entering);
            real_taps += gained;
            if (move != wanted) continue;
            LANE *result = (LANE *)(moves.dst + to);
            wanted += moves.stride;
            to += moves.dst_step;
            const size_t numbers = real_taps - nans;
            const bool gives_nan = pp_gives_nan(&slider->rule, numbers, nans);
            if (gives_nan || numbers == 0) {
                *result = FN(unranked)(gives_nan);
                continue;
            }
            if (numbers != ranked_numbers) {
                const pp_rank rank = pp_rank_of(&slider->rule, ranked_numbers = numbers);
                part = rank.part;
                low = FN(ranked)(sorted, vectors, rank.low);
                high = part > 0 ? FN(ranked)(sorted, vectors, rank.low + 1) : low;
            }
            *result = (LANE)(low == high ? *low : FN(between)(*low, *high, part));
        }
        *(size_t *)state = nans;
    }
}

static void FN(plan_sorted_vectors)(pp_slider *slider) {
    slider->reset = FN(reset_sorted);
    slider->move = FN(move_sorted_vectors);
    slider->block_cells = 1;
    slider->block_bytes = (pp_ceil_div((int64_t)slider->taps, LANES) + 1) * VEC_BYTES;
}
