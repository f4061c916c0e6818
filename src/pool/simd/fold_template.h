/** The kernels without history, fold and reduce. Part of lane_template.h. */

PP_INLINE void FN(fold_down)(column part, char *dst, const char *first, const char *src,
                             fold_steps steps) {
    for (ptrdiff_t row = 0; row < (ptrdiff_t)steps.rows; row++) {
        vec v[COLUMN_VECTORS];
        FN(get)(v, part, first + row * steps.first);
        FN(join_rows)(v, part, src + row * steps.src, steps.tap, steps.taps);
        FN(put)(dst + row * steps.dst, part, v);
    }
}

/* `first`, then more taps. The commonest windows run without a loop over them. */
PP_INLINE void FN(fold_taps)(column part, char *dst, const char *first, const char *src,
                             const fold_steps *steps) {
    if (!VEC_IS_LANE && steps->taps == 1) {
        FN(fold_down)(part, dst, first, src, with_taps(*steps, 1));
    } else if (!VEC_IS_LANE && steps->taps == 2) {
        FN(fold_down)(part, dst, first, src, with_taps(*steps, 2));
    } else {
        FN(fold_down)(part, dst, first, src, *steps);
    }
}

/* A function for each width, as one that held all their loops would be slow to enter. */
#define FOLD_WIDTH(name, count, whole)                                                             \
    static PP_NOINLINE void FN(name)(char *dst, const char *first, const char *src,                \
                                     const fold_steps *steps, size_t bytes) {                      \
        FN(fold_taps)((column){0, count, bytes, whole}, dst, first, src, steps);                   \
    }
FOLD_WIDTH(fold_four, COLUMN_VECTORS, true)
FOLD_WIDTH(fold_two, 2, true)
FOLD_WIDTH(fold_one, 1, true)
FOLD_WIDTH(fold_part, 1, false)
#undef FOLD_WIDTH

PP_INLINE void FN(fold_column)(column part, char *dst, const char *first, const char *src,
                               const fold_steps *steps) {
    (!part.whole       ? FN(fold_part)
     : part.count == 1 ? FN(fold_one)
     : part.count == 2
         ? FN(fold_two)
         : FN(fold_four))(dst + part.at, first + part.at, src + part.at, steps, part.bytes);
}

static void FN(fold)(char *dst, const char *seed, const char *src, const pp_fold *fold) {
    const char *first = seed ? seed : src;
    const fold_steps down = {
        fold->rows,     fold->taps - !seed, seed ? fold->dst_step : fold->src_step,
        fold->src_step, fold->dst_step,     fold->tap_step};
    if (!seed && down.taps) src += down.tap;

    /* A long row is itself rows of whole columns. The rest goes a column at a time, down all rows.
     */
    const size_t width = (VEC_TILE > 1 ? COLUMN_VECTORS : 1) * VEC_BYTES;
    size_t done = 0;
    if (fold->row_bytes >= (down.rows > 1 ? LONG_ROW_BYTES : 2 * width)) {
        const ptrdiff_t step = (ptrdiff_t)width;
        const fold_steps along = {fold->row_bytes / width, down.taps, step, step, step, down.tap};
        for (ptrdiff_t row = 0; row < (ptrdiff_t)down.rows; row++) {
            FN(fold_column)
            ((column){0, width / VEC_BYTES, 0, true}, dst + row * down.dst,
             first + row * down.first, src + row * down.src, &along);
        }
        done = along.rows * width;
    }
    const size_t rest = fold->row_bytes - done;
    EACH_COLUMN(rest, FN(fold_column), dst + done, first + done, src + done, &down);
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
            v = combine(v, vec_slide(v, v, bytes, sizeof(LANE)));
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
