/** The scan kernel, for the method of scan.h. Part of accumulator_template.h. */

/* `part` is the column in the source and the result, and `kept` the same one in the state. */
PP_INLINE void FN(scan_down)(column part, column kept, char *dst, const char *src,
                             const pp_van_herk_rows *rows, const pp_scale *scale) {
    vec prefix[COLUMN_VECTORS], suffix[COLUMN_VECTORS], middle[COLUMN_VECTORS], v[COLUMN_VECTORS];
    const size_t step = rows->ring_step;
    if (rows->padding) {
        EACH_VECTOR (i, part.count)
            prefix[i] = suffix[i] = vec_load(rows->padding);
    } else {
        FN(get)(prefix, kept, rows->prefix);
        FN(get)(suffix, kept, rows->suffix + step);
    }
    FN(get)(middle, kept, rows->middle);
    for (size_t at = 0, io = 0; at < rows->count * step; at += step, io += rows->row_bytes) {
        FN(get)(v, part, src + io);
        FN(put)(rows->newest + at, kept, v);
        EACH_VECTOR (i, part.count)
            prefix[i] = combine(prefix[i], v[i]);
        FN(join)(suffix, kept, rows->suffix - at);
        FN(put)(rows->suffix - at, kept, suffix);
        if (!dst) continue;
        FN(get)(v, kept, rows->oldest + at);
        EACH_VECTOR (i, part.count)
            v[i] = combine(combine(v[i], middle[i]), prefix[i]);
        FN(rescale)(v, part.count, scale);
        FN(put)(dst + io, part, v);
    }
    FN(put)(rows->prefix, kept, prefix);
}

/* The state pads each row to whole vectors, so the end of a whole row needs no mask there. */
PP_INLINE void FN(scan_column)(column part, char *dst, const char *src,
                               const pp_van_herk_rows *rows, const pp_scale *scale) {
    if (!part.whole && rows->bytes == rows->row_bytes) {
        FN(scan_down)(part, (column){part.at, 1, 0, true}, dst, src, rows, scale);
    } else {
        FN(scan_down)(part, part, dst, src, rows, scale);
    }
}

static void FN(scan)(char *dst, const char *src, const pp_van_herk_rows *rows,
                     const pp_scale *scale) {
    const pp_van_herk_rows own = *rows;
    const pp_scale own_scale = scale ? *scale : (pp_scale){.divides = false};
    EACH_COLUMN(own.bytes, FN(scan_column), dst, src, &own, scale ? &own_scale : NULL);
}
