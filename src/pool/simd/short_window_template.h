/** Sliding windows of up to 8 taps, on rows of a vector or more. These kernels combine in the same
 *  order as the doubling, so the results are bit-identical. But they take one vector from each of
 *  several consecutive rows, so a lag is just another register, and needs no slide and no ring.
 *
 *  Each vector across the row has `taps - 1` vectors of history. The level whose input is windows
 *  of `width` taps keeps its own from vector `width - 1` on. Part of accumulator_template.h. */

#ifndef PP_POOL_SIMD_SHORT_WINDOW_ONCE
#define PP_POOL_SIMD_SHORT_WINDOW_ONCE
enum { SHORT_WINDOW_LEVELS = 3, SHORT_WINDOW_LONGEST_LAG = PP_SHORT_WINDOW_TAPS / 2 };
_Static_assert(1 << SHORT_WINDOW_LEVELS == PP_SHORT_WINDOW_TAPS, "each level doubles the window");
#endif

/* One vector from each of `rows` rows. `taps` and `rows` are constants, so all of this unrolls. */
PP_INLINE void FN(short_window_column)(size_t taps, size_t rows, char *dst, const char *src,
                                       size_t row_bytes, char *history, const pp_scale *scale) {
    const bool gathers = IS_SUM && (taps & (taps - 1));
    vec v[PP_SHORT_WINDOW_ROWS], gathered[PP_SHORT_WINDOW_ROWS];
    EACH_VECTOR (i, rows) {
        v[i] = vec_load(src + i * row_bytes);
        gathered[i] = v[i];
    }
    EACH_VECTOR (level, SHORT_WINDOW_LEVELS) {
        const size_t width = (size_t)1 << level;
        if (width >= taps) break;
        const size_t lag = pp_min_size(width, taps - width);
        const size_t taps_gathered = taps % width;
        vec recent[SHORT_WINDOW_LONGEST_LAG + PP_SHORT_WINDOW_ROWS];
        const tile part = {.count = rows, .whole = true};
        FN(extend_history)(recent, lag, history + (width - 1) * VEC_BYTES, v, part);
        if (gathers && taps & width) {
            EACH_VECTOR (i, rows)
                gathered[i] =
                    taps_gathered ? combine(gathered[i], recent[lag - taps_gathered + i]) : v[i];
        }
        FN(combine_vectors)(v, recent, rows);
    }
    vec *result = gathers ? gathered : v;
    FN(apply_scale)(result, rows, scale);
    EACH_VECTOR (i, rows)
        vec_store(dst + i * row_bytes, result[i]);
}

/* A row's last vector ends with the row, and so may overlap the one before. */
PP_INLINE void FN(short_window_rows)(size_t taps, size_t rows, char *dst, const char *src,
                                     size_t row_bytes, char *history, const pp_scale *scale) {
    const size_t last = row_bytes - VEC_BYTES;
    for (size_t at = 0;; at = pp_min_size(at + VEC_BYTES, last)) {
        FN(short_window_column)(taps, rows, dst + at, src + at, row_bytes, history, scale);
        if (at == last) return;
        history += (taps - 1) * VEC_BYTES;
    }
}

PP_INLINE void FN(short_window)(size_t taps, char *dst, const char *src, size_t bytes,
                                const pp_short_window *shape, char *state, const pp_scale *scale) {
    const size_t row_bytes = shape->row_bytes;
    char *history = state + shape->history;
    for (; bytes >= PP_SHORT_WINDOW_ROWS * row_bytes; bytes -= PP_SHORT_WINDOW_ROWS * row_bytes) {
        FN(short_window_rows)(taps, PP_SHORT_WINDOW_ROWS, dst, src, row_bytes, history, scale);
        dst += PP_SHORT_WINDOW_ROWS * row_bytes;
        src += PP_SHORT_WINDOW_ROWS * row_bytes;
    }
    for (size_t at = 0; at < bytes; at += row_bytes)
        FN(short_window_rows)(taps, 1, dst + at, src + at, row_bytes, history, scale);
}

#define SHORT_WINDOW(taps)                                                                         \
    static void FN(short_window_##taps)(char *dst, const char *src, size_t bytes,                  \
                                        const void *shape, char *state, const pp_scale *scale) {   \
        FN(short_window)(taps, dst, src, bytes, shape, state, scale);                              \
    }
SHORT_WINDOW(2)
SHORT_WINDOW(3)
SHORT_WINDOW(4)
SHORT_WINDOW(5)
SHORT_WINDOW(6)
SHORT_WINDOW(7)
SHORT_WINDOW(8)
#undef SHORT_WINDOW
