/** The kernel of the van Herk/Gil-Werman method, which pool/van_herk.h describes. For each new row
 *  it
 *    1. stores the row in the ring, and combines it into the prefix of its block;
 *    2. turns one more row of the block before into a suffix, working backwards;
 *    3. gives the window: an older suffix, then the whole blocks in the middle, then the prefix.
 *  Part of accumulator_template.h. */

/* `part` is the column in `src` and `dst`, and `kept` is the same column in the state. */
PP_INLINE void FN(van_herk_down)(column part, column kept, char *dst, const char *src,
                                 const pp_van_herk_rows *rows, const pp_scale *scale) {
    vec prefix[COLUMN_VECTORS], suffix[COLUMN_VECTORS], middle[COLUMN_VECTORS], v[COLUMN_VECTORS];
    const size_t step = rows->ring_step;
    if (rows->padding) {
        EACH_VECTOR (i, part.count)
            prefix[i] = suffix[i] = IS_SUM ? (vec){0} : vec_load(rows->padding);
    } else {
        FN(load_column)(prefix, kept, rows->prefix);
        FN(load_column)(suffix, kept, rows->suffix + step);
    }
    FN(load_column)(middle, kept, rows->middle);
    for (size_t in_ring = 0, at = 0; in_ring < rows->count * step;
         in_ring += step, at += rows->row_bytes) {
        FN(load_column)(v, part, src + at);
        FN(store_column)(rows->newest + in_ring, kept, v);
        EACH_VECTOR (i, part.count)
            prefix[i] = combine(prefix[i], v[i]);

        FN(combine_row)(suffix, kept, rows->suffix - in_ring);
        FN(store_column)(rows->suffix - in_ring, kept, suffix);

        if (!dst) continue;
        FN(load_column)(v, kept, rows->oldest + in_ring);
        EACH_VECTOR (i, part.count)
            v[i] = combine(combine(v[i], middle[i]), prefix[i]);
        FN(apply_scale)(v, part.count, scale);
        FN(store_column)(dst + at, part, v);
    }
    FN(store_column)(rows->prefix, kept, prefix);
}

/* The state pads each row to whole vectors of the machine, so there the end of a row needs no
 * partial access. */
PP_INLINE void FN(van_herk_column)(column part, char *dst, const char *src,
                                   const pp_van_herk_rows *rows, const pp_scale *scale) {
    if (!VEC_IS_PLANES && !part.whole && rows->bytes == rows->row_bytes) {
        FN(van_herk_down)(part, whole_column(part.at, 1), dst, src, rows, scale);
    } else {
        FN(van_herk_down)(part, part, dst, src, rows, scale);
    }
}

static void FN(van_herk)(char *dst, const char *src, const pp_van_herk_rows *rows,
                         const pp_scale *scale) {
    /* The stores cannot alias local copies, so their fields stay in registers. */
    const pp_van_herk_rows copy = *rows;
    const pp_scale scale_copy = scale ? *scale : (pp_scale){.divides = false};
    EACH_COLUMN(copy.bytes, FN(van_herk_column), dst, src, &copy, scale ? &scale_copy : NULL);
}
