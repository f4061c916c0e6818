/** The direct method: each window is computed straight from its taps, from first to last. `direct`
 *  runs its vectors along the rows. `direct_permuted` is for strided windows of rows so narrow that
 *  several share a vector. Part of accumulator_template.h. */

#ifndef PP_POOL_SIMD_DIRECT_ONCE
#define PP_POOL_SIMD_DIRECT_ONCE
/* Rows this long are worth a call each. Shorter ones go a column at a time, down all the rows. */
enum { LONG_ROW_BYTES = 512 };

/* A window starts from its seed if it has one, and otherwise from its first tap. This is the tap to
 * combine next. A lone tap has none after it, and no pointer may be formed there. */
PP_INLINE const char *next_tap(const char *seed, const char *src, const pp_direct_rows *shape) {
    return seed || shape->taps == 1 ? src : src + shape->tap_step;
}
#endif

/* dst = `first`, combined with `taps` more rows from `src` on. */
PP_INLINE void FN(direct_column)(column part, char *dst, const char *first, const char *src,
                                 size_t taps, ptrdiff_t tap_step) {
    vec v[COLUMN_VECTORS];
    FN(load_column)(v, part, first);
    FN(combine_rows)(v, part, src, tap_step, taps);
    FN(store_column)(dst, part, v);
}

/* ---- A row at a time ---- */

/* Windows of two and three rows are the commonest, and get copies with no loop over the taps. */
static PP_NOINLINE void FN(direct_row)(char *dst, const char *first, const char *src, size_t bytes,
                                       size_t taps, ptrdiff_t tap_step) {
    if (VEC_UNROLLS && taps == 1) {
        EACH_COLUMN(bytes, FN(direct_column), dst, first, src, 1, tap_step);
    } else if (VEC_UNROLLS && taps == 2) {
        EACH_COLUMN(bytes, FN(direct_column), dst, first, src, 2, tap_step);
    } else {
        EACH_COLUMN(bytes, FN(direct_column), dst, first, src, taps, tap_step);
    }
}

static PP_NOINLINE void FN(direct_by_rows)(char *dst, const char *seed, const char *src,
                                           const pp_direct_rows *shape) {
    for (ptrdiff_t row = 0; row < (ptrdiff_t)shape->rows; row++) {
        const char *window = src + row * shape->src_step;
        FN(direct_row)
        (dst + row * shape->dst_step, seed ? seed + row * shape->dst_step : window,
         next_tap(seed, window, shape), shape->row_bytes, shape->taps - !seed, shape->tap_step);
    }
}

/* ---- A column at a time ---- */

#if VEC_UNROLLS
PP_INLINE void FN(direct_down)(column part, char *dst, const char *src, pp_direct_rows shape,
                               size_t taps) {
    for (ptrdiff_t row = 0; row < (ptrdiff_t)shape.rows; row++) {
        const char *first = src + row * shape.src_step;
        FN(direct_column)
        (part, dst + row * shape.dst_step, first, first + shape.tap_step, taps - 1, shape.tap_step);
    }
}

/* A function for each width of column: a single one would have many registers to save. */
#define DIRECT_DOWN(name, part)                                                                    \
    static PP_NOINLINE void FN(name)(char *dst, const char *src, const pp_direct_rows *shape,      \
                                     size_t bytes) {                                               \
        (void)bytes;                                                                               \
        if (shape->taps == 2) {                                                                    \
            FN(direct_down)(part, dst, src, *shape, 2);                                            \
        } else if (shape->taps == 3) {                                                             \
            FN(direct_down)(part, dst, src, *shape, 3);                                            \
        } else {                                                                                   \
            FN(direct_down)(part, dst, src, *shape, shape->taps);                                  \
        }                                                                                          \
    }
DIRECT_DOWN(direct_down_widest, whole_column(0, COLUMN_VECTORS))
DIRECT_DOWN(direct_down_two, whole_column(0, 2))
DIRECT_DOWN(direct_down_one, whole_column(0, 1))
DIRECT_DOWN(direct_down_partial, partial_column(0, bytes))
#undef DIRECT_DOWN

PP_INLINE void FN(direct_down_any)(column part, char *dst, const char *src,
                                   const pp_direct_rows *shape) {
    (!part.whole       ? FN(direct_down_partial)
     : part.count == 1 ? FN(direct_down_one)
     : part.count == 2 ? FN(direct_down_two)
                       : FN(direct_down_widest))(dst + part.at, src + part.at, shape, part.bytes);
}

static PP_NOINLINE void FN(direct_by_columns)(char *dst, const char *src,
                                              const pp_direct_rows *shape) {
    EACH_COLUMN(shape->row_bytes, FN(direct_down_any), dst, src, shape);
}
#endif

/* Every branch ends in a tail call, so choosing among them costs only a few instructions. */
static void FN(direct)(char *dst, const char *seed, const char *src, const pp_direct_rows *shape) {
    const size_t bytes = shape->row_bytes;
    if (PP_SHORTCUTS && shape->rows == 1) {
        FN(direct_row)
        (dst, seed ? seed : src, next_tap(seed, src, shape), bytes, shape->taps - !seed,
         shape->tap_step);
#if VEC_UNROLLS
    } else if (!seed && shape->taps > 1 && bytes < LONG_ROW_BYTES) {
        const bool whole = bytes >= VEC_BYTES;
        if (!whole || bytes == VEC_BYTES || bytes == 2 * VEC_BYTES ||
            bytes == COLUMN_VECTORS * VEC_BYTES) {
            const column only = {.count = bytes / VEC_BYTES, .whole = whole, .bytes = bytes};
            FN(direct_down_any)(only, dst, src, shape);
        } else {
            FN(direct_by_columns)(dst, src, shape);
        }
#endif
    } else {
        FN(direct_by_rows)(dst, seed, src, shape);
    }
}

/* ---- Several windows to a vector ---- */

#if VEC_PERMUTES
/* `low` and `high` hold several windows, and `order` selects the first tap of each. The same order,
 * moved along, selects each later tap. */
PP_INLINE vec FN(permuted_windows)(vec low, vec high, vec order, size_t taps, size_t tap_step) {
    vec v = vec_permute(low, high, order, 0, sizeof(LANE));
    for (size_t tap = 1; tap < taps; tap++)
        v = combine(v, vec_permute(low, high, order, tap * tap_step, sizeof(LANE)));
    return v;
}

/* The results need not fill a vector. The first loop stores all of it anyway, and the next store
 * overwrites the excess. The second loop takes over near the end of either buffer. */
PP_INLINE void FN(permuted_rows)(char *dst, const char *src, const pp_shuffle *windows, size_t rows,
                                 size_t taps, size_t tap_step) {
    const vec order = vec_load(windows->order);
    const size_t src_step = windows->vector_rows * windows->src_step;
    const size_t dst_step = windows->vector_rows * windows->row_bytes;
    const size_t src_end = (rows - 1) * windows->src_step + windows->span_bytes;
    const size_t dst_end = rows * windows->row_bytes;
    size_t from = 0, to = 0;
    for (; from + 2 * VEC_BYTES <= src_end && to + VEC_BYTES <= dst_end;
         from += src_step, to += dst_step) {
        vec_store(dst + to,
                  FN(permuted_windows)(vec_load(src + from), vec_load(src + from + VEC_BYTES),
                                       order, taps, tap_step));
    }
    for (; to < dst_end; from += src_step, to += dst_step) {
        const size_t left = src_end - from;
        const vec low = vec_load_up_to(src + from, left, sizeof(LANE));
        const vec high = left > VEC_BYTES ? vec_load_up_to(src + from + VEC_BYTES, left - VEC_BYTES,
                                                           sizeof(LANE))
                                          : low;
        vec_store_up_to(dst + to, FN(permuted_windows)(low, high, order, taps, tap_step),
                        dst_end - to, sizeof(LANE));
    }
}

static void FN(direct_permuted)(char *dst, const char *src, const pp_shuffle *windows, size_t rows,
                                size_t taps, size_t tap_step) {
    if (taps == 2) {
        FN(permuted_rows)(dst, src, windows, rows, 2, tap_step);
    } else {
        FN(permuted_rows)(dst, src, windows, rows, taps, tap_step);
    }
}
#endif
