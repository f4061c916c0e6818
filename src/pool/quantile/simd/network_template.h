/** Sorting networks, with a window in each lane. Both kinds are Batcher's merge exchange (Knuth's
 *  algorithm 5.2.2M): in each round, tap i meets tap i + distance wherever i & bit is `side`.
 *  Part of type_template.h. */

PP_INLINE void FN(exchange)(vec *low, vec *high) {
    const vec least = lesser(*low, *high);
    *high = greater(*low, *high);
    *low = least;
}

/* ---- Any number of taps, in memory ---- */

static void FN(sort_round)(char *work, size_t taps, size_t bit, size_t side, size_t distance) {
    for (size_t i = side; i + distance < taps; i = (((i | bit) + 1) & ~bit) | side) {
        char *first = work + i * PP_NETWORK_BYTES, *second = first + distance * PP_NETWORK_BYTES;
        EACH_VECTOR (v, PP_NETWORK_BYTES / VEC_BYTES) {
            vec low = vec_load(first + v * VEC_BYTES), high = vec_load(second + v * VEC_BYTES);
            FN(exchange)(&low, &high);
            vec_store(first + v * VEC_BYTES, low);
            vec_store(second + v * VEC_BYTES, high);
        }
    }
}

/* Up to PP_NETWORK_BYTES of one row. */
static PP_NOINLINE void FN(sort_and_pick)(char *dst, const char *src, size_t bytes,
                                          const pp_network_rows *rows) {
    const size_t taps = rows->taps;
    char *work = rows->work;
    vec nans[PP_NETWORK_BYTES / VEC_BYTES];
    for (size_t at = 0; at < PP_NETWORK_BYTES; at += VEC_BYTES) {
        vec count = {0};
        for (size_t tap = 0; tap < taps; tap++) {
            vec_store(work + tap * PP_NETWORK_BYTES + at,
                      at < bytes
                          ? FN(load_taps)(src + rows->tap_offsets[tap] + at, bytes - at, &count, 1)
                          : (vec){0});
        }
        nans[at / VEC_BYTES] = count;
    }
    size_t top = 1;
    while (2 * top < taps)
        top *= 2;
    for (size_t bit = top; bit; bit /= 2) {
        FN(sort_round)(work, taps, bit, 0, bit);
        for (size_t far = top; far > bit; far /= 2)
            FN(sort_round)(work, taps, bit, bit, far - bit);
    }
    for (size_t at = 0; at < bytes; at += VEC_BYTES) {
        FN(pick)
        (dst + at, bytes - at, work + at, PP_NETWORK_BYTES, taps, nans[at / VEC_BYTES], rows->rule);
    }
}

/* ---- The usual medians, in registers. The compiler drops what the middle tap does not need. ----
 */

#ifndef PP_POOL_QUANTILE_NETWORK_ONCE
#define PP_POOL_QUANTILE_NETWORK_ONCE
enum { UNROLLED_BITS = 3, MOST_UNROLLED_TAPS = 25 };
#endif

PP_INLINE void FN(unrolled_round)(vec *v, size_t taps, size_t step, size_t bit, size_t side,
                                  size_t distance) {
    EACH_VECTOR (i, taps) {
        if ((i & bit) == side && i + distance < taps)
            FN(exchange)(v + i * step, v + (i + distance) * step);
    }
}

/* Sorts up to 8 taps that are `step` apart. */
PP_INLINE void FN(unrolled_sort)(vec *v, size_t taps, size_t step) {
    EACH_VECTOR (outer, UNROLLED_BITS) {
        const size_t bit = (size_t)1 << (UNROLLED_BITS - 1 - outer);
        FN(unrolled_round)(v, taps, step, bit, 0, bit);
        EACH_VECTOR (inner, UNROLLED_BITS) {
            const size_t far = (size_t)1 << (UNROLLED_BITS - 1 - inner);
            if (far > bit && far < taps) FN(unrolled_round)(v, taps, step, bit, bit, far - bit);
        }
    }
}

PP_INLINE vec FN(middle_of_three)(vec a, vec b, vec c) {
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

/* The taps as a square, whose rows and then columns are sorted. Only the rising diagonal and the
 * two beside it can then hold the median (Kolte, Smith and Su). */
PP_INLINE vec FN(middle_of_square)(vec *v, size_t side) {
    EACH_VECTOR (row, side)
        FN(unrolled_sort)(v + row * side, side, 1);
    EACH_VECTOR (column, side)
        FN(unrolled_sort)(v + column, side, side);
    if (side == 3) return FN(middle_of_three)(v[2], v[4], v[6]);
    FN(unrolled_sort)(v + 4, side, side - 1);
    return FN(middle_of_three)(greater(greater(v[3], v[7]), greater(v[11], v[15])), v[12],
                               lesser(lesser(v[9], v[13]), lesser(v[17], v[21])));
}

PP_INLINE vec FN(middle_of)(vec *v, size_t taps) {
    if (taps == 9 || taps == 25) return FN(middle_of_square)(v, taps == 9 ? 3 : 5);
    FN(unrolled_sort)(v, taps, 1);
    return v[taps / 2];
}

/* Rows of a vector or more, whose last vector may overlap the one before. A NaN gives NaN. */
PP_INLINE void FN(unrolled_medians)(size_t taps, char *dst, const char *src,
                                    const pp_network_rows *given) {
    const pp_network_rows rows = *given;
    const size_t last = rows.row_bytes - VEC_BYTES;
    ptrdiff_t offsets[MOST_UNROLLED_TAPS];
    EACH_VECTOR (i, taps)
        offsets[i] = rows.tap_offsets[i];
    for (ptrdiff_t row = 0; row < (ptrdiff_t)rows.rows; row++) {
        const char *from = src + row * rows.src_step;
        char *to = dst + row * rows.dst_step;
        for (size_t at = 0;; at = pp_min_size(at + VEC_BYTES, last)) {
            vec v[MOST_UNROLLED_TAPS], nan = {0};
            EACH_VECTOR (i, taps) {
                v[i] = vec_load(from + at + offsets[i]);
#if IS_FLOAT
                nan = vec_or(nan, where_nan(v[i], vec_splat_u32(UINT32_MAX), (vec){0}));
#endif
            }
            vec_store(to + at, vec_or(FN(middle_of)(v, taps), nan));
            if (at == last) break;
        }
    }
}

static bool FN(any_nan)(const char *cells, size_t bytes) {
    bool any = false;
    for (size_t i = 0; IS_FLOAT && i < bytes / sizeof(LANE); i++)
        any |= ((const LANE *)cells)[i] != ((const LANE *)cells)[i];
    return any;
}

static void FN(network)(char *dst, const char *src, const pp_network_rows *rows) {
    const bool is_unrolled =
        rows->row_bytes >= VEC_BYTES && pp_has_unrolled_network(rows->rule, (int64_t)rows->taps);
    switch (is_unrolled ? rows->taps : 0) {
    case 3: FN(unrolled_medians)(3, dst, src, rows); break;
    case 5: FN(unrolled_medians)(5, dst, src, rows); break;
    case 7: FN(unrolled_medians)(7, dst, src, rows); break;
    case 9: FN(unrolled_medians)(9, dst, src, rows); break;
    case 25: FN(unrolled_medians)(25, dst, src, rows); break;
    default: break;
    }
    if (is_unrolled && !rows->rule->skipnan) return;
    /* After an unrolled network, only the windows that met a NaN are left to do. */
    for (ptrdiff_t row = 0; row < (ptrdiff_t)rows->rows; row++) {
        for (size_t at = 0; at < rows->row_bytes; at += PP_NETWORK_BYTES) {
            const size_t bytes = pp_min_size(rows->row_bytes - at, PP_NETWORK_BYTES);
            char *to = dst + row * rows->dst_step + at;
            if (!is_unrolled || FN(any_nan)(to, bytes))
                FN(sort_and_pick)(to, src + row * rows->src_step + at, bytes, rows);
        }
    }
}
