/* A weighted sum of rows. Included once for each TYPE, whose C type is LANE.
 *
 * A tile is `width` vectors. `part` is 0, or the bytes of a tile that is less than one vector. */

PP_INLINE vec TYPED(load)(const char *at, size_t part) {
#if VEC_PERMUTES
    if (part) return vec_load_part(at, part, (vec){0}, sizeof(LANE));
#endif
    (void)part;
    return vec_load(at);
}

/* The terms from `first` up to `end`, one after another. */
PP_INLINE void TYPED(sum_run)(vec *sums, size_t width, size_t part, const char *src,
                              const pp_terms *terms, size_t first, size_t end) {
    EACH_VECTOR (i, width)
        sums[i] = TYPED(vec_splat)(0);
    for (size_t term = first; term < end; term++) {
        const vec weight = TYPED(vec_splat)(((const LANE *)terms->weights)[term]);
        const char *row = src + terms->offsets[term];
        EACH_VECTOR (i, width) {
            const vec cells = TYPED(load)(row + i * VEC_BYTES, part);
            sums[i] = TYPED(vec_sum)(sums[i], TYPED(vec_mul)(cells, weight));
        }
    }
}

PP_INLINE void TYPED(sum_groups)(vec *sums, size_t width, size_t part, const char *src,
                                 const pp_terms *terms) {
    vec group[VEC_TILE], run[VEC_TILE];
    EACH_VECTOR (i, width)
        sums[i] = TYPED(vec_splat)(0);
    for (size_t first = 0; first < terms->count;) {
        const size_t group_end = pp_min_size(first + GROUP_TERMS, terms->count);
        EACH_VECTOR (i, width)
            group[i] = TYPED(vec_splat)(0);
        for (; first < group_end; first += RUN_TERMS) {
            TYPED(sum_run)
            (run, width, part, src, terms, first, pp_min_size(first + RUN_TERMS, group_end));
            EACH_VECTOR (i, width)
                group[i] = TYPED(vec_sum)(group[i], run[i]);
        }
        EACH_VECTOR (i, width)
            sums[i] = TYPED(vec_sum)(sums[i], group[i]);
    }
}

PP_INLINE void TYPED(sum_tile)(char *dst, size_t width, size_t part, const char *src,
                               const pp_terms *terms) {
    vec sums[VEC_TILE];
    if (terms->count <= RUN_TERMS) {
        TYPED(sum_run)(sums, width, part, src, terms, 0, terms->count);
    } else {
        TYPED(sum_groups)(sums, width, part, src, terms);
    }
    EACH_VECTOR (i, width)
        vec_store_up_to(dst + i * VEC_BYTES, sums[i], part ? part : VEC_BYTES, sizeof(LANE));
}

/* Covers the bytes from `at` on with tiles. The last may overlap cells that are done. */
PP_INLINE void TYPED(sum_tiles)(char *dst, const char *src, size_t at, size_t bytes, size_t width,
                                const pp_terms *terms) {
    for (const size_t tile = width * VEC_BYTES; at < bytes; at += tile) {
        at = pp_min_size(at, bytes - tile);
        TYPED(sum_tile)(dst + at, width, 0, src + at, terms);
    }
}

static void TYPED(weighted_sum)(char *dst, const char *src, size_t bytes, const pp_terms *given) {
    const pp_terms terms = *given;
    const size_t tile = VEC_TILE * VEC_BYTES, half = (VEC_TILE + 1) / 2;
    /* What is left after the whole tiles takes one more of them, or narrower ones if they do. */
    const size_t rest = bytes % tile;
    const size_t done = bytes > tile && rest > half * VEC_BYTES ? bytes : bytes - rest;
    TYPED(sum_tiles)(dst, src, 0, done, VEC_TILE, &terms);
    if (bytes >= half * VEC_BYTES) {
        TYPED(sum_tiles)(dst, src, done, bytes, half, &terms);
    } else if (VEC_TILE > 4 && bytes >= 2 * VEC_BYTES) {
        TYPED(sum_tiles)(dst, src, done, bytes, 2, &terms);
    } else if (VEC_IS_LANE || bytes >= VEC_BYTES) {
        TYPED(sum_tiles)(dst, src, done, bytes, 1, &terms);
    } else if (VEC_PERMUTES && bytes) {
        TYPED(sum_tile)(dst, 1, bytes, src, &terms);
    } else {
        /* Without masks, part of a vector loads more slowly than its cells do. */
        pp_weighted_sum_kernels_c.TYPE(dst, src, bytes, given);
    }
}

#undef TYPE
#undef LANE
