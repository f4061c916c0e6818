/** The short_window kernels, one for each number of taps. Part of accumulator_template.h. */

/* One vector from each of `rows` rows. */
PP_INLINE void FN(step_down)(size_t taps, size_t rows, char *dst, const char *src, size_t row_bytes,
                             char *history, const pp_scale *scale) {
    const bool gathers = SUMS && (taps & (taps - 1));
    vec v[PP_SHORT_WINDOW_ROWS], sum[PP_SHORT_WINDOW_ROWS];
    EACH_VECTOR (i, rows) {
        v[i] = vec_load(src + i * row_bytes);
        sum[i] = v[i];
    }
    EACH_VECTOR (level, 3) {
        const size_t width = (size_t)1 << level;
        if (width >= taps) break;
        const size_t lag = pp_min_size(width, taps - width);
        const size_t rest = taps % width;
        vec line[MOST_HELD + PP_SHORT_WINDOW_ROWS];
        FN(line_up)(line, lag, history + (width - 1) * VEC_BYTES, v, (tile){rows, 0, true});
        if (gathers && taps & width) {
            EACH_VECTOR (i, rows)
                sum[i] = rest ? combine(sum[i], line[lag - rest + i]) : v[i];
        }
        FN(join_vectors)(v, line, rows);
    }
    vec *result = gathers ? sum : v;
    FN(rescale)(result, rows, scale);
    EACH_VECTOR (i, rows)
        vec_store(dst + i * row_bytes, result[i]);
}

/* A row's last vector steps back to end with it. */
PP_INLINE void FN(step_across)(size_t taps, size_t rows, char *dst, const char *src,
                               size_t row_bytes, char *history, const pp_scale *scale) {
    const size_t last = row_bytes - VEC_BYTES;
    for (size_t at = 0;; at = pp_min_size(at + VEC_BYTES, last)) {
        FN(step_down)(taps, rows, dst + at, src + at, row_bytes, history, scale);
        if (at == last) return;
        history += (taps - 1) * VEC_BYTES;
    }
}

PP_INLINE void FN(short_window)(size_t taps, char *dst, const char *src, size_t bytes,
                                const pp_short_window *doubling, char *state,
                                const pp_scale *scale) {
    const size_t row = doubling->row_bytes;
    char *history = state + doubling->history;
    for (; bytes >= PP_SHORT_WINDOW_ROWS * row; bytes -= PP_SHORT_WINDOW_ROWS * row) {
        FN(step_across)(taps, PP_SHORT_WINDOW_ROWS, dst, src, row, history, scale);
        dst += PP_SHORT_WINDOW_ROWS * row;
        src += PP_SHORT_WINDOW_ROWS * row;
    }
    for (size_t at = 0; at < bytes; at += row)
        FN(step_across)(taps, 1, dst + at, src + at, row, history, scale);
}

#define SHORT_WINDOW(taps)                                                                         \
    static void FN(short_window_##taps)(char *dst, const char *src, size_t bytes,                  \
                                        const pp_short_window *doubling, char *state,              \
                                        const pp_scale *scale) {                                   \
        FN(short_window)(taps, dst, src, bytes, doubling, state, scale);                           \
    }
SHORT_WINDOW(2)
SHORT_WINDOW(3)
SHORT_WINDOW(4)
SHORT_WINDOW(5)
SHORT_WINDOW(6)
SHORT_WINDOW(7)
SHORT_WINDOW(8)
#undef SHORT_WINDOW
