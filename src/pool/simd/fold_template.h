/** The kernels without history, fold and reduce. Part of lane_template.h. */

/* `first`, then `taps` more. */
PP_INLINE void FN(fold_column)(column part, char *dst, const char *first, const char *src,
                               size_t taps, ptrdiff_t tap_step) {
    vec v[COLUMN_VECTORS];
    FN(get)(v, part, first);
    FN(join_rows)(v, part, src, tap_step, taps);
    FN(put)(dst, part, v);
}

PP_INLINE void FN(fold_down)(column part, char *dst, const char *first, ptrdiff_t first_step,
                             const char *src, size_t taps, const pp_fold *fold) {
    for (ptrdiff_t row = 0; row < (ptrdiff_t)fold->rows; row++) {
        FN(fold_column)
        (part, dst + row * fold->dst_step, first + row * first_step, src + row * fold->src_step,
         taps, fold->tap_step);
    }
}

/* Short rows are done a column at a time, all the way down, so that no row has to be cut up. */
PP_INLINE void FN(fold_rows)(char *dst, const char *first, ptrdiff_t first_step, const char *src,
                             size_t taps, pp_fold fold) {
    const size_t rows = fold.rows;
    if (fold.row_bytes > COLUMN_VECTORS * PP_ALIGNMENT) fold.rows = 1;
    for (ptrdiff_t row = 0; row < (ptrdiff_t)rows; row += (ptrdiff_t)fold.rows) {
        EACH_COLUMN(fold.row_bytes, FN(fold_down), dst + row * fold.dst_step,
                    first + row * first_step, first_step, src + row * fold.src_step, taps, &fold);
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

/* The lanes of one column: `rounds` whole rows of them, and one more for those before `rest`. */
PP_INLINE void FN(spread_column)(column part, char *lanes, const char *src, size_t rounds,
                                 size_t lane_bytes, size_t rest) {
    vec v[COLUMN_VECTORS];
    FN(get)(v, part, src);
    FN(join_rows)(v, part, src + lane_bytes, (ptrdiff_t)lane_bytes, rounds - 1);
    src += rounds * lane_bytes;
    EACH_VECTOR (i, part.count) {
        const size_t at = part.at + i * VEC_BYTES;
        if (at < rest)
            v[i] =
                combine(v[i], FN(load)(src + at, rest - at, at + VEC_BYTES <= rest, neutral(v[i])));
        vec_store(lanes + at, v[i]);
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
    const size_t rounds = (uint32_t)shape.taps / (uint32_t)spread;
    const size_t rest_bytes = (shape.taps & (spread - 1)) * shape.row_bytes;

    /* A halving may read one vector past the lanes; what it finds there is never used. */
    vec storage[PP_SPREAD_BYTES / VEC_BYTES + 2];
    char *lanes = (char *)storage;
    if (!VEC_IS_LANE) storage[(lane_bytes - 1) / VEC_BYTES + 1] = (vec){0};
    for (ptrdiff_t row = 0; row < (ptrdiff_t)shape.rows; row++) {
        EACH_COLUMN(lane_bytes, FN(spread_column), lanes, src + row * shape.src_step, rounds,
                    lane_bytes, rest_bytes);
        FN(collapse)(dst + row * shape.dst_step, lanes, lane_bytes, shape.row_bytes);
    }
}
