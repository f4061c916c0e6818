/** The kernels without history, fold and reduce. Part of lane_template.h. */

/* `count` vectors side by side, or `bytes` of a single one: `first`, then `taps` more. */
PP_INLINE void FN(fold_vectors)(char *dst, const char *first, const char *src, size_t taps,
                                ptrdiff_t tap_step, size_t count, size_t bytes, bool whole) {
    const vec zero = {0};
    vec v[4];
    for (size_t i = 0; i < count; i++)
        v[i] = FN(load)(first + i * VEC_BYTES, bytes, whole, zero);
    for (size_t tap = 0; tap < taps; tap++) {
        const char *at = src + (ptrdiff_t)tap * tap_step;
        for (size_t i = 0; i < count; i++) {
            v[i] = combine(v[i], FN(load)(at + i * VEC_BYTES, bytes, whole, zero));
        }
    }
    for (size_t i = 0; i < count; i++)
        FN(store)(dst + i * VEC_BYTES, v[i], bytes, whole);
}

PP_INLINE void FN(fold_row)(char *dst, const char *first, const char *src, size_t taps,
                            ptrdiff_t tap_step, size_t row_bytes) {
    size_t at = 0;
    for (; at + 4 * VEC_BYTES <= row_bytes; at += 4 * VEC_BYTES) {
        FN(fold_vectors)(dst + at, first + at, src + at, taps, tap_step, 4, 0, true);
    }
    if (row_bytes & 2 * VEC_BYTES) {
        FN(fold_vectors)(dst + at, first + at, src + at, taps, tap_step, 2, 0, true);
        at += 2 * VEC_BYTES;
    }
    if (row_bytes & VEC_BYTES) {
        FN(fold_vectors)(dst + at, first + at, src + at, taps, tap_step, 1, 0, true);
        at += VEC_BYTES;
    }
    if (!VEC_IS_LANE && row_bytes % VEC_BYTES) {
        FN(fold_vectors)
        (dst + at, first + at, src + at, taps, tap_step, 1, row_bytes % VEC_BYTES, false);
    }
}

PP_INLINE void FN(fold_rows)(char *dst, const char *first, ptrdiff_t first_step, const char *src,
                             size_t taps, pp_fold fold) {
    for (ptrdiff_t row = 0; row < (ptrdiff_t)fold.rows; row++) {
        FN(fold_row)
        (dst + row * fold.dst_step, first + row * first_step, src + row * fold.src_step, taps,
         fold.tap_step, fold.row_bytes);
    }
}

static void FN(fold)(char *dst, const char *seed, const char *src, const pp_fold *fold) {
    const char *first = seed ? seed : src;
    const ptrdiff_t first_step = seed ? fold->dst_step : fold->src_step;
    const size_t taps = fold->taps - !seed;
    if (!seed && taps) src += fold->tap_step;

    /* The commonest windows run without a loop over their taps. */
    if (!VEC_IS_LANE && taps == 1) {
        FN(fold_rows)(dst, first, first_step, src, 1, *fold);
    } else if (!VEC_IS_LANE && taps == 2) {
        FN(fold_rows)(dst, first, first_step, src, 2, *fold);
    } else {
        FN(fold_rows)(dst, first, first_step, src, taps, *fold);
    }
}

/* Joins `bytes` of `src` into the first of the lanes. */
PP_INLINE void FN(absorb)(char *lanes, const char *src, size_t bytes) {
    size_t at = 0;
    for (; at + VEC_BYTES <= bytes; at += VEC_BYTES) {
        vec_store(lanes + at, combine(vec_load(lanes + at), vec_load(src + at)));
    }
    if (!VEC_IS_LANE && at < bytes) {
        const vec v = vec_load(lanes + at);
        vec_store(lanes + at, combine(v, FN(load)(src + at, bytes - at, false, neutral(v))));
    }
}

/* Halves `bytes` of lanes down to `row_bytes`. */
PP_INLINE void FN(collapse)(char *dst, char *lanes, size_t bytes, size_t row_bytes) {
    while (bytes > row_bytes && (!VEC_SLIDES || bytes > VEC_BYTES)) {
        bytes /= 2;
        for (size_t at = 0; at < bytes; at += VEC_BYTES) {
            vec_store(lanes + at, combine(vec_load(lanes + at), vec_load(lanes + bytes + at)));
        }
    }
#if VEC_SLIDES
    if (row_bytes < VEC_BYTES) {
        vec v = vec_load(lanes);
        while (bytes > row_bytes) {
            bytes /= 2;
            v = combine(v, FN(slide)(v, v, bytes));
        }
        FN(store)(dst, v, row_bytes, false);
        return;
    }
#endif
    memcpy(dst, lanes, row_bytes);
}

static void FN(reduce)(char *dst, const char *src, const pp_fold *fold, size_t spread) {
    const pp_fold shape = *fold;
    const size_t lane_bytes = spread * shape.row_bytes;
    size_t rounds = shape.taps;
    for (size_t left = spread; left > 1; left /= 2)
        rounds /= 2;
    const size_t rest_bytes = (shape.taps & (spread - 1)) * shape.row_bytes;

    /* A halving may read one vector past the lanes; what it finds there is never used. */
    vec storage[PP_SPREAD_BYTES / VEC_BYTES + 1] = {0};
    char *lanes = (char *)storage;
    for (ptrdiff_t row = 0; row < (ptrdiff_t)shape.rows; row++) {
        const char *taps = src + row * shape.src_step;
        FN(fold_row)(lanes, taps, taps + lane_bytes, rounds - 1, (ptrdiff_t)lane_bytes, lane_bytes);
        FN(absorb)(lanes, taps + rounds * lane_bytes, rest_bytes);
        FN(collapse)(dst + row * shape.dst_step, lanes, lane_bytes, shape.row_bytes);
    }
}
