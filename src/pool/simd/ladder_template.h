/** The ladder kernel. A tile of vectors climbs all the rungs without leaving the registers.
 *  Part of lane_template.h. */

/* total = total op what the rung's input was at each of `lags`, before the tile `v`. */
PP_INLINE void FN(recall)(vec *total, const vec *v, size_t count, pp_lags lags, size_t step_bytes,
                          const pp_overlap *history, const char *ring, size_t cursor) {
#if VEC_SLIDES
    if (history->capacity == 0) {
        /* Such a rung has one lag at most. Going down lets `total` be `v`. */
        EACH_VECTOR (j, count) {
            const size_t i = count - 1 - j;
            total[i] = combine(total[i], vec_slide(i ? v[i - 1] : vec_load(ring), v[i],
                                                   VEC_BYTES - lags.first_bytes, sizeof(LANE)));
        }
        return;
    }
#endif
    (void)v;
    do {
        const char *at = ring + pp_overlap_back(history, cursor, lags.first_bytes);
        EACH_VECTOR (i, count)
            total[i] = combine(total[i], vec_load(at + i * VEC_BYTES));
        lags.first_bytes += step_bytes;
    } while (--lags.count);
}

/* `sum` gathers the rungs that the window's digits call for. */
PP_INLINE void FN(step)(vec *v, vec *sum, size_t count, const pp_rung *rung,
                        const pp_overlap *history, const char *ring, size_t cursor) {
    if (SUMS && rung->starts) {
        EACH_VECTOR (i, count)
            sum[i] = v[i];
    }
    if (SUMS && rung->gathered.count) {
        FN(recall)(sum, v, count, rung->gathered, rung->step_bytes, history, ring, cursor);
        if (rung->ends) {
            EACH_VECTOR (i, count)
                v[i] = sum[i];
            return;
        }
    }
    FN(recall)(v, v, count, rung->lags, rung->step_bytes, history, ring, cursor);
}

PP_INLINE void FN(climb)(vec *v, size_t count, size_t bytes, bool whole, const pp_ladder *ladder,
                         char *state) {
    vec sum[VEC_TILE] = {0};
    size_t *cursors = (size_t *)(state + ladder->cursors);
    const pp_rung *end = ladder->rungs + ladder->rung_count;
    for (const pp_rung *rung = ladder->rungs; rung < end; rung++, cursors++) {
        const pp_overlap history = rung->history;
        char *ring = state + history.origin;
#if VEC_SLIDES
        if (history.capacity == 0) {
            const vec newest =
                whole ? v[count - 1] : vec_slide(vec_load(ring), v[0], bytes, sizeof(LANE));
            FN(step)(v, sum, count, rung, &history, ring, 0);
            vec_store(ring, newest);
            continue;
        }
#endif
        (void)whole;
        const size_t cursor = *cursors;
        *cursors = pp_overlap_advance(&history, cursor, bytes, VEC_TILE * VEC_BYTES);
        EACH_VECTOR (i, count)
            vec_store(ring + cursor + i * VEC_BYTES, v[i]);
        if (pp_overlap_mirrors(&history, cursor, bytes)) {
            char *mirror = ring + cursor - history.capacity;
            EACH_VECTOR (i, count)
                vec_store(mirror + i * VEC_BYTES, v[i]);
        }
        FN(step)(v, sum, count, rung, &history, ring, cursor);
    }
}

/* Takes `count` vectors from `at` on, or with a count of 0 the part of one that is left. */
PP_INLINE size_t FN(ladder_tile)(char *dst, const char *src, size_t at, size_t count, size_t end,
                                 const pp_ladder *ladder, char *state, const pp_scale *scale) {
    const bool whole = count > 0;
    const size_t bytes = whole ? count * VEC_BYTES : end - at;
    const vec zero = {0};
    vec v[VEC_TILE];
    count += !whole;
    EACH_VECTOR (i, count)
        v[i] = FN(load)(src + at + i * VEC_BYTES, bytes, whole, zero);
    FN(climb)(v, count, bytes, whole, ladder, state);
    if (dst) {
        FN(rescale)(v, count, scale);
        EACH_VECTOR (i, count)
            FN(store)(dst + at + i * VEC_BYTES, v[i], bytes, whole);
    }
    return at + bytes;
}

static void FN(ladder)(char *dst, const char *src, size_t bytes, const pp_ladder *ladder,
                       char *state, const pp_scale *scale) {
    size_t at = 0;
    while (at + VEC_TILE * VEC_BYTES <= bytes) {
        at = FN(ladder_tile)(dst, src, at, VEC_TILE, bytes, ladder, state, scale);
    }
    if (VEC_TILE > 4 && bytes & 4 * VEC_BYTES) {
        at = FN(ladder_tile)(dst, src, at, 4, bytes, ladder, state, scale);
    }
    if (!VEC_IS_LANE && bytes & 2 * VEC_BYTES) {
        at = FN(ladder_tile)(dst, src, at, 2, bytes, ladder, state, scale);
    }
    while (at + VEC_BYTES <= bytes)
        at = FN(ladder_tile)(dst, src, at, 1, bytes, ladder, state, scale);
    if (!VEC_IS_LANE && at < bytes) FN(ladder_tile)(dst, src, at, 0, bytes, ladder, state, scale);
}
