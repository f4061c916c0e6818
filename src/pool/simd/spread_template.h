/** The reduce kernel. Part of accumulator_template.h. */

/* The lanes of one column: `rounds` whole rows of them, and one more for those before `rest`. */
PP_INLINE void FN(spread)(vec *v, column part, const char *src, size_t rounds, size_t lane_bytes,
                          size_t rest) {
    FN(get)(v, part, src);
    FN(join_rows)(v, part, src + lane_bytes, (ptrdiff_t)lane_bytes, rounds - 1);
    if (rest == 0) return;
    src += rounds * lane_bytes;
    EACH_VECTOR (i, part.count) {
        const size_t at = part.at + i * VEC_BYTES;
        if (at < rest)
            v[i] =
                combine(v[i], FN(load)(src + at, rest - at, at + VEC_BYTES <= rest, neutral(v[i])));
    }
}

PP_INLINE void FN(spread_column)(column part, char *lanes, const char *src, size_t rounds,
                                 size_t lane_bytes, size_t rest) {
    vec v[COLUMN_VECTORS];
    FN(spread)(v, part, src, rounds, lane_bytes, rest);
    EACH_VECTOR (i, part.count)
        vec_store(lanes + part.at + i * VEC_BYTES, v[i]);
}

#if VEC_SLIDES
PP_INLINE void FN(collapse_vector)(char *dst, vec v, size_t bytes, size_t row_bytes) {
    while (bytes > row_bytes) {
        bytes /= 2;
        v = combine(v, vec_slide(v, v, bytes, sizeof(LANE)));
    }
    FN(store)(dst, v, row_bytes, row_bytes == VEC_BYTES);
}

/* A round of `count` vectors never leaves the registers. With a count of 0 it is less than one. */
PP_INLINE void FN(reduce_held)(size_t count, char *dst, const char *src, pp_direct_rows shape,
                               size_t lane_bytes, size_t rounds, size_t rest) {
    const size_t width = count > COLUMN_VECTORS ? COLUMN_VECTORS : count ? count : 1;
    const size_t columns = count > width ? 2 : 1;
    for (ptrdiff_t row = 0; row < (ptrdiff_t)shape.rows; row++) {
        const char *block = src + row * shape.src_step;
        vec v[2 * COLUMN_VECTORS];
        EACH_VECTOR (i, columns) {
            FN(spread)
            (v + i * width, (column){i * width * VEC_BYTES, width, lane_bytes, count > 0}, block,
             rounds, lane_bytes, rest);
        }
        EACH_VECTOR (halving, 3) {
            EACH_VECTOR (i, count >> (halving + 1))
                v[i] = combine(v[i], v[(count >> (halving + 1)) + i]);
        }
        FN(collapse_vector)
        (dst + row * shape.dst_step, v[0], count ? VEC_BYTES : lane_bytes, shape.row_bytes);
    }
}
#endif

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
        FN(collapse_vector)(dst, vec_load(lanes), bytes, row_bytes);
        return;
    }
#endif
    memcpy(dst, lanes, row_bytes);
}

static PP_NOINLINE void FN(reduce_any)(char *dst, const char *src, const pp_direct_rows *fold,
                                       size_t spread) {
    const pp_direct_rows shape = *fold;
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

#if VEC_SLIDES
#define REDUCE_HELD(name, count)                                                                   \
    static PP_NOINLINE void FN(name)(char *dst, const char *src, const pp_direct_rows *fold,       \
                                     size_t spread) {                                              \
        FN(reduce_held)                                                                            \
        (count, dst, src, *fold, (count) ? (count)*VEC_BYTES : spread * fold->row_bytes,           \
         (uint32_t)fold->taps / (uint32_t)spread, (fold->taps & (spread - 1)) * fold->row_bytes);  \
    }
REDUCE_HELD(reduce_part, 0)
REDUCE_HELD(reduce_one, 1)
REDUCE_HELD(reduce_two, 2)
REDUCE_HELD(reduce_round, PP_ROUND_BYTES / VEC_BYTES < 8 ? PP_ROUND_BYTES / VEC_BYTES : 8)
#undef REDUCE_HELD
#endif

static void FN(reduce)(char *dst, const char *src, const pp_direct_rows *fold, size_t spread) {
    pp_spread_kernel *kernel = FN(reduce_any);
#if VEC_SLIDES
    const size_t bytes = spread * fold->row_bytes;
    /* Argmax pairs gain too little to be worth the code. */
    if (sizeof(LANE) < sizeof(pp_argmax_pair) && fold->row_bytes <= VEC_BYTES) {
        if (bytes < VEC_BYTES) kernel = FN(reduce_part);
        if (bytes == VEC_BYTES) kernel = FN(reduce_one);
        if (bytes == 2 * VEC_BYTES) kernel = FN(reduce_two);
        if (bytes == pp_min_size(PP_ROUND_BYTES, 8 * VEC_BYTES)) kernel = FN(reduce_round);
    }
#endif
    kernel(dst, src, fold, spread);
}
