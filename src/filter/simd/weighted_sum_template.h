/* A weighted sum of rows. Included once for each TYPE, whose C type is LANE. */

PP_INLINE vec TYPED(load)(const char *tile_start, tile shape, size_t i) {
#if VEC_PERMUTES
    if (shape.part) return vec_load_part(tile_start, shape.part, (vec){0}, sizeof(LANE));
#endif
    return vec_load(tile_start + (i + 1 < shape.width ? i * VEC_BYTES : shape.last));
}

PP_INLINE vec TYPED(add_term)(vec sum, vec cells, vec weight) {
    sum = TYPED(vec_sum)(sum, TYPED(vec_mul)(cells, weight));
    IN_REGISTER(sum);
    return sum;
}

/* Two terms whose rows are a vector apart, in the order that they would take one by one. */
PP_INLINE void TYPED(add_pair)(vec *sums, const char *row, const LANE *weights) {
    const vec first = TYPED(vec_splat)(weights[0]), second = TYPED(vec_splat)(weights[1]);
    EACH_VECTOR (i, VEC_TILE + 1) {
        vec cells = vec_load(row + i * VEC_BYTES);
        IN_REGISTER(cells);
        if (i > 0) sums[i - 1] = TYPED(add_term)(sums[i - 1], cells, second);
        if (i < VEC_TILE) sums[i] = TYPED(add_term)(sums[i], cells, first);
    }
}

PP_INLINE void TYPED(sum_tile)(const run *r, size_t at, tile shape) {
    const LANE *weights = r->terms.weights;
    const char *src = r->src + at;
    vec sums[VEC_TILE];
    EACH_VECTOR (i, shape.width)
        sums[i] = TYPED(vec_splat)(0);
    size_t term = 0;
    if (VEC_BYTES == PP_PAIR_BYTES && shape.width == VEC_TILE) {
        for (; term < r->terms.paired; term += 2)
            TYPED(add_pair)(sums, src + r->terms.offsets[term], weights + term);
    }
    for (; term < r->terms.count; term++) {
        const vec weight = TYPED(vec_splat)(weights[term]);
        const char *row = src + r->terms.offsets[term];
        EACH_VECTOR (i, shape.width)
            sums[i] = TYPED(add_term)(sums[i], TYPED(load)(row, shape, i), weight);
    }
    if (r->earlier) {
        EACH_VECTOR (i, shape.width)
            sums[i] = TYPED(vec_sum)(sums[i], TYPED(load)(r->earlier + at, shape, i));
    }
    EACH_VECTOR (i, shape.width) {
        vec_store_up_to(r->dst + at + (i + 1 < shape.width ? i * VEC_BYTES : shape.last), sums[i],
                        shape.part ? shape.part : VEC_BYTES, sizeof(LANE));
    }
}

static PP_NOINLINE void TYPED(sum_run)(const run *given, size_t bytes) {
    const run r = *given;
    size_t at = 0;
    for (; at + VEC_TILE * VEC_BYTES <= bytes; at += VEC_TILE * VEC_BYTES)
        TYPED(sum_tile)(&r, at, (tile){.width = VEC_TILE, .last = (VEC_TILE - 1) * VEC_BYTES});
    if (VEC_PERMUTES && bytes < VEC_BYTES) {
        TYPED(sum_tile)(&r, 0, (tile){.width = 1, .part = bytes});
        return;
    }
    /* What is left goes in narrower tiles. The last vector may overlap cells that are done. */
    while (VEC_TILE > 1 && at < bytes) {
        at = pp_min_size(at, bytes - VEC_BYTES);
        const size_t last = pp_min_size(bytes - VEC_BYTES - at, 3 * VEC_BYTES);
        if (VEC_TILE > 4 && last > 2 * VEC_BYTES) {
            TYPED(sum_tile)(&r, at, (tile){.width = 4, .last = last});
        } else if (last > VEC_BYTES) {
            TYPED(sum_tile)(&r, at, (tile){.width = 3, .last = last});
        } else if (last > 0) {
            TYPED(sum_tile)(&r, at, (tile){.width = 2, .last = last});
        } else {
            TYPED(sum_tile)(&r, at, (tile){.width = 1});
        }
        at += last + VEC_BYTES;
    }
}

/* More terms than a run has, on a chunk of the cells. */
static PP_NOINLINE void TYPED(sum_groups)(char *dst, const char *src, size_t bytes,
                                          const pp_terms *terms) {
    _Alignas(VEC_BYTES) LANE partial[2][CHUNK_BYTES / sizeof(LANE)];
    run r = {.src = src};
    for (size_t first = 0, turn = 0; first < terms->count; first += RUN_TERMS, turn = !turn) {
        const size_t end = pp_min_size(first + RUN_TERMS, terms->count);
        const bool ends_group = end % GROUP_TERMS == 0 || end == terms->count;
        r.earlier = first % GROUP_TERMS ? r.dst : NULL;
        r.dst = ends_group && first < GROUP_TERMS ? dst : (char *)partial[turn];
        r.terms = (pp_terms){.count = end - first,
                             .paired = pp_min_size(pp_max_size(terms->paired, first), end) - first,
                             .weights = (const LANE *)terms->weights + first,
                             .offsets = terms->offsets + first};
        TYPED(sum_run)(&r, bytes);
        if (!ends_group || r.dst == dst) continue;
        PP_VECTORISED for (size_t i = 0; i < bytes / sizeof(LANE); i++)((LANE *)dst)[i] +=
            partial[turn][i];
    }
}

static void TYPED(weighted_sum)(char *dst, const char *src, size_t bytes, const pp_terms *terms) {
    const size_t most = terms->count > RUN_TERMS ? CHUNK_BYTES : bytes;
    for (size_t at = 0; at < bytes; at += most) {
        const size_t some = pp_min_size(bytes - at, most);
        if (!VEC_IS_LANE && !VEC_PERMUTES && some < VEC_BYTES) {
            /* Without masks, part of a vector loads more slowly than its cells do. */
            pp_weighted_sum_kernels_c.TYPE(dst + at, src + at, some, terms);
        } else if (terms->count > RUN_TERMS) {
            TYPED(sum_groups)(dst + at, src + at, some, terms);
        } else {
            TYPED(sum_run)(&(run){.dst = dst + at, .src = src + at, .terms = *terms}, some);
        }
    }
}

#undef TYPE
#undef LANE
