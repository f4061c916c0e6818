/** The fold kernel. Part of accumulator_template.h. The commonest windows run with no loop over
 * taps. */

PP_INLINE void FN(fold_column)(column part, char *dst, const char *first, const char *src,
                               size_t taps, ptrdiff_t tap_step) {
    vec v[COLUMN_VECTORS];
    FN(get)(v, part, first);
    FN(join_rows)(v, part, src, tap_step, taps);
    FN(put)(dst, part, v);
}

/* dst = `first`, then `taps` more from `src` on. */
static PP_NOINLINE void FN(fold_row)(char *dst, const char *first, const char *src, size_t bytes,
                                     size_t taps, ptrdiff_t tap_step) {
    if (!VEC_IS_LANE && taps == 1) {
        EACH_COLUMN(bytes, FN(fold_column), dst, first, src, 1, tap_step);
    } else if (!VEC_IS_LANE && taps == 2) {
        EACH_COLUMN(bytes, FN(fold_column), dst, first, src, 2, tap_step);
    } else {
        EACH_COLUMN(bytes, FN(fold_column), dst, first, src, taps, tap_step);
    }
}

/* The tap after the one that starts a fold, if there is any. */
PP_INLINE const char *FN(second_tap)(const char *seed, const char *src,
                                     const pp_direct_rows *fold) {
    return seed || fold->taps == 1 ? src : src + fold->tap_step;
}

static PP_NOINLINE void FN(fold_rows)(char *dst, const char *seed, const char *src,
                                      const pp_direct_rows *fold) {
    for (ptrdiff_t row = 0; row < (ptrdiff_t)fold->rows; row++) {
        const char *taps = src + row * fold->src_step;
        FN(fold_row)
        (dst + row * fold->dst_step, seed ? seed + row * fold->dst_step : taps,
         FN(second_tap)(seed, taps, fold), fold->row_bytes, fold->taps - !seed, fold->tap_step);
    }
}

#if !VEC_IS_LANE
PP_INLINE void FN(fold_down)(column part, char *dst, const char *src, pp_direct_rows fold,
                             size_t taps) {
    for (ptrdiff_t row = 0; row < (ptrdiff_t)fold.rows; row++) {
        const char *first = src + row * fold.src_step;
        FN(fold_column)
        (part, dst + row * fold.dst_step, first, first + fold.tap_step, taps - 1, fold.tap_step);
    }
}

/* One column of all the rows. A function for each width, as one for all would be slow to enter. */
#define FOLD_WIDTH(name, count, whole)                                                             \
    static PP_NOINLINE void FN(name)(char *dst, const char *src, const pp_direct_rows *fold,       \
                                     size_t bytes) {                                               \
        const column part = {0, count, bytes, whole};                                              \
        if (fold->taps == 2) {                                                                     \
            FN(fold_down)(part, dst, src, *fold, 2);                                               \
        } else if (fold->taps == 3) {                                                              \
            FN(fold_down)(part, dst, src, *fold, 3);                                               \
        } else {                                                                                   \
            FN(fold_down)(part, dst, src, *fold, fold->taps);                                      \
        }                                                                                          \
    }
FOLD_WIDTH(fold_four, COLUMN_VECTORS, true)
FOLD_WIDTH(fold_two, 2, true)
FOLD_WIDTH(fold_one, 1, true)
FOLD_WIDTH(fold_part, 1, false)
#undef FOLD_WIDTH

PP_INLINE void FN(fold_width)(column part, char *dst, const char *src, const pp_direct_rows *fold) {
    (!part.whole       ? FN(fold_part)
     : part.count == 1 ? FN(fold_one)
     : part.count == 2 ? FN(fold_two)
                       : FN(fold_four))(dst + part.at, src + part.at, fold, part.bytes);
}

static PP_NOINLINE void FN(fold_columns)(char *dst, const char *src, const pp_direct_rows *fold) {
    EACH_COLUMN(fold->row_bytes, FN(fold_width), dst, src, fold);
}
#endif

/* Every branch ends in its call, so that choosing costs a few instructions. */
static void FN(fold)(char *dst, const char *seed, const char *src, const pp_direct_rows *fold) {
    const size_t bytes = fold->row_bytes;
    if (PP_SHORTCUTS && fold->rows == 1) {
        FN(fold_row)
        (dst, seed ? seed : src, FN(second_tap)(seed, src, fold), bytes, fold->taps - !seed,
         fold->tap_step);
#if !VEC_IS_LANE
    } else if (!seed && fold->taps > 1 && bytes < LONG_ROW_BYTES) {
        const bool whole = bytes >= VEC_BYTES;
        if (!whole || bytes == VEC_BYTES || bytes == 2 * VEC_BYTES || bytes == 4 * VEC_BYTES) {
            FN(fold_width)((column){0, bytes / VEC_BYTES, bytes, whole}, dst, src, fold);
        } else {
            FN(fold_columns)(dst, src, fold);
        }
#endif
    } else {
        FN(fold_rows)(dst, seed, src, fold);
    }
}
