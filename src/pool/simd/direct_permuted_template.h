/** The fold of picked rows: two vectors hold several windows, and a permute lines up each tap of
 *  them all. Part of accumulator_template.h. */

PP_INLINE vec FN(fold_windows)(vec low, vec high, vec order, size_t taps, size_t tap_step) {
    vec v = vec_pick(low, high, order, 0, sizeof(LANE));
    for (size_t tap = 1; tap < taps; tap++)
        v = combine(v, vec_pick(low, high, order, tap * tap_step, sizeof(LANE)));
    return v;
}

/* A step may write more than its rows, which the next step overwrites. */
PP_INLINE void FN(fold_picked_as)(char *dst, const char *src, const pp_shuffle *windows,
                                  size_t rows, size_t taps, size_t tap_step) {
    const vec order = vec_load(windows->order);
    const size_t src_step = windows->vector_rows * windows->src_step;
    const size_t dst_step = windows->vector_rows * windows->row_bytes;
    const size_t src_end = (rows - 1) * windows->src_step + windows->span_bytes;
    const size_t dst_end = rows * windows->row_bytes;
    size_t from = 0, to = 0;
    for (; from + 2 * VEC_BYTES <= src_end && to + VEC_BYTES <= dst_end;
         from += src_step, to += dst_step) {
        vec_store(dst + to, FN(fold_windows)(vec_load(src + from), vec_load(src + from + VEC_BYTES),
                                             order, taps, tap_step));
    }
    for (; to < dst_end; from += src_step, to += dst_step) {
        const size_t left = src_end - from;
        const vec low = vec_load_up_to(src + from, left, sizeof(LANE));
        const vec high = left > VEC_BYTES ? vec_load_up_to(src + from + VEC_BYTES, left - VEC_BYTES,
                                                           sizeof(LANE))
                                          : low;
        vec_store_up_to(dst + to, FN(fold_windows)(low, high, order, taps, tap_step), dst_end - to,
                        sizeof(LANE));
    }
}

static void FN(fold_picked)(char *dst, const char *src, const pp_shuffle *windows, size_t rows,
                            size_t taps, size_t tap_step) {
    if (taps == 2) {
        FN(fold_picked_as)(dst, src, windows, rows, 2, tap_step);
    } else {
        FN(fold_picked_as)(dst, src, windows, rows, taps, tap_step);
    }
}
