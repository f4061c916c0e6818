/** Combines a long block of rows into one row, as a tree, so that the error of a float sum grows
 *  only with the logarithm of the length. `pairwise` runs its vectors along the rows. `spread` is
 *  for narrow rows that lie end to end, and puts several in a vector. Part of
 *  accumulator_template.h. */

#ifndef PP_POOL_SIMD_PAIRWISE_ONCE
#define PP_POOL_SIMD_PAIRWISE_ONCE
/* The most vectors of partial results that `spread` keeps in registers, and their halvings. */
enum { SPREAD_HALVINGS = 3, SPREAD_VECTORS = 1 << SPREAD_HALVINGS };

/* The usual round, or as much of it as fits there. */
#define SPREAD_ROUND_VECTORS                                                                       \
    (PP_ROUND_BYTES / VEC_BYTES < SPREAD_VECTORS ? PP_ROUND_BYTES / VEC_BYTES : SPREAD_VECTORS)
#endif

/* ---- Pairwise ---- */

/* `top` is the row of the stack where the current leaf belongs. */
PP_INLINE void FN(pairwise_column)(column part, char *dst, const char *src, char *top,
                                   const char *stack, const pp_pairwise_rows *rows) {
    const size_t step = rows->row_bytes;
    const size_t leaf_mask = ((size_t)1 << rows->leaf_bits) - 1;
    const size_t end = rows->at + rows->count;
    for (size_t at = rows->at; at < end; top += step) {
        /* Start a leaf from its first row, or resume one that the last call left unfinished. */
        const size_t leaf_end = pp_min_size((at | leaf_mask) + 1, end);
        vec v[COLUMN_VECTORS];
        FN(load_column)(v, part, at & leaf_mask ? top : src);
        if (!(at & leaf_mask)) at++, src += step;
        FN(combine_rows)(v, part, src, (ptrdiff_t)step, leaf_end - at);
        src += (leaf_end - at) * step;
        at = leaf_end;

        /* A complete leaf absorbs one subtree for each trailing 1 in its number, as a carry would.
         * The block's last leaf absorbs all that remain. */
        const bool last = at == rows->length;
        size_t carry = at & leaf_mask ? 0 : (at >> rows->leaf_bits) - 1;
        for (; last ? top != stack : carry & 1; carry >>= 1) {
            top -= step;
            FN(combine_row)(v, part, top);
        }
        FN(store_column)(last ? dst : top, part, v);
    }
}

static void FN(pairwise)(char *dst, const char *src, char *stack, const pp_pairwise_rows *rows) {
    /* The stores cannot alias a local copy, so its fields stay in registers. */
    const pp_pairwise_rows copy = *rows;
    char *top = stack + pp_pairwise_depth(copy.at, copy.leaf_bits) * copy.row_bytes;
    EACH_COLUMN(copy.bytes, FN(pairwise_column), dst, src, top, stack, &copy);
}

/* ---- Spread ----
 * A window's taps are read in rounds of `spread` rows, and each round is combined into as many rows
 * of partial results. Those are then halved, upper half into lower, until one row is left. */

/* One column of the partial results: `rounds` whole rounds, and `rest_bytes` of another. */
PP_INLINE void FN(combine_rounds)(vec *v, column part, const char *src, size_t rounds,
                                  size_t round_bytes, size_t rest_bytes) {
    FN(load_column)(v, part, src);
    FN(combine_rows)(v, part, src + round_bytes, (ptrdiff_t)round_bytes, rounds - 1);
    if (rest_bytes == 0) return;
    src += rounds * round_bytes;
    EACH_VECTOR (i, part.count) {
        const size_t at = part.at + i * VEC_BYTES;
        if (at < rest_bytes)
            v[i] = combine(v[i], FN(load)(src + at, rest_bytes - at, at + VEC_BYTES <= rest_bytes,
                                          identity_for(v[i])));
    }
}

PP_INLINE void FN(spread_column)(column part, char *partials, const char *src, size_t rounds,
                                 size_t round_bytes, size_t rest_bytes) {
    vec v[COLUMN_VECTORS];
    FN(combine_rounds)(v, part, src, rounds, round_bytes, rest_bytes);
    EACH_VECTOR (i, part.count)
        vec_store(partials + part.at + i * VEC_BYTES, v[i]);
}

#if VEC_PERMUTES
/* Halves the first `bytes` of `v` down to one row, and stores it. */
PP_INLINE void FN(halve_vector)(char *dst, vec v, size_t bytes, size_t row_bytes) {
    while (bytes > row_bytes) {
        bytes /= 2;
        v = combine(v, vec_slide(v, v, bytes, sizeof(LANE)));
    }
    FN(store)(dst, v, row_bytes, row_bytes == VEC_BYTES);
}

/* For rounds of exactly `count` vectors, or with a count of 0, of less than one. */
PP_INLINE void FN(spread_in_registers)(size_t count, char *dst, const char *src,
                                       pp_direct_rows shape, size_t round_bytes, size_t rounds,
                                       size_t rest_bytes) {
    const size_t width = count > COLUMN_VECTORS ? COLUMN_VECTORS : count ? count : 1;
    const size_t columns = count > width ? SPREAD_VECTORS / COLUMN_VECTORS : 1;
    for (ptrdiff_t row = 0; row < (ptrdiff_t)shape.rows; row++) {
        const char *window = src + row * shape.src_step;
        vec v[SPREAD_VECTORS];
        EACH_VECTOR (i, columns) {
            const column part =
                count ? whole_column(i * width * VEC_BYTES, width) : partial_column(0, round_bytes);
            FN(combine_rounds)(v + i * width, part, window, rounds, round_bytes, rest_bytes);
        }
        EACH_VECTOR (halving, SPREAD_HALVINGS) {
            EACH_VECTOR (i, count >> (halving + 1))
                v[i] = combine(v[i], v[(count >> (halving + 1)) + i]);
        }
        FN(halve_vector)
        (dst + row * shape.dst_step, v[0], count ? VEC_BYTES : round_bytes, shape.row_bytes);
    }
}
#endif

/* Halves `bytes` of partial results down to one row, and copies it to `dst`. */
PP_INLINE void FN(halve_partials)(char *dst, char *partials, size_t bytes, size_t row_bytes) {
    while (bytes > row_bytes && (!VEC_PERMUTES || bytes > VEC_BYTES)) {
        bytes /= 2;
        for (size_t at = 0; at < bytes; at += VEC_BYTES) {
            vec_store(partials + at,
                      combine(vec_load(partials + at), vec_load(partials + bytes + at)));
        }
    }
#if VEC_PERMUTES
    if (row_bytes < VEC_BYTES) {
        FN(halve_vector)(dst, vec_load(partials), bytes, row_bytes);
        return;
    }
#endif
    memcpy(dst, partials, row_bytes);
}

static PP_NOINLINE void FN(spread_in_memory)(char *dst, const char *src, const pp_direct_rows *rows,
                                             size_t spread) {
    const pp_direct_rows shape = *rows;
    const size_t round_bytes = spread * shape.row_bytes;
    const size_t rounds = (uint32_t)shape.taps / (uint32_t)spread;
    const size_t rest_bytes = (shape.taps & (spread - 1)) * shape.row_bytes;

    /* A halving may read one vector past the partial results. Those lanes never reach `dst`. */
    vec storage[PP_SPREAD_BYTES / VEC_BYTES + 2];
    char *partials = (char *)storage;
    if (!VEC_IS_LANE) storage[0] = (vec){0}; /* GCC cannot tell that a round is never empty */
    if (!VEC_IS_LANE) storage[(round_bytes - 1) / VEC_BYTES + 1] = (vec){0};
    for (ptrdiff_t row = 0; row < (ptrdiff_t)shape.rows; row++) {
        EACH_COLUMN(round_bytes, FN(spread_column), partials, src + row * shape.src_step, rounds,
                    round_bytes, rest_bytes);
        FN(halve_partials)(dst + row * shape.dst_step, partials, round_bytes, shape.row_bytes);
    }
}

#if VEC_UNROLLS
#define SPREAD_IN_REGISTERS(name, count)                                                           \
    static PP_NOINLINE void FN(name)(char *dst, const char *src, const pp_direct_rows *shape,      \
                                     size_t spread) {                                              \
        FN(spread_in_registers)                                                                    \
        (count, dst, src, *shape, (count) ? (count)*VEC_BYTES : spread * shape->row_bytes,         \
         (uint32_t)shape->taps / (uint32_t)spread,                                                 \
         (shape->taps & (spread - 1)) * shape->row_bytes);                                         \
    }
SPREAD_IN_REGISTERS(spread_partial, 0)
SPREAD_IN_REGISTERS(spread_one, 1)
SPREAD_IN_REGISTERS(spread_two, 2)
SPREAD_IN_REGISTERS(spread_round, SPREAD_ROUND_VECTORS)
#undef SPREAD_IN_REGISTERS
#endif

static void FN(spread)(char *dst, const char *src, const pp_direct_rows *shape, size_t spread) {
    pp_spread_kernel *kernel = FN(spread_in_memory);
#if VEC_UNROLLS
    const size_t round_bytes = spread * shape->row_bytes;
    if (shape->row_bytes <= VEC_BYTES) {
        if (round_bytes < VEC_BYTES) kernel = FN(spread_partial);
        if (round_bytes == VEC_BYTES) kernel = FN(spread_one);
        if (round_bytes == 2 * VEC_BYTES) kernel = FN(spread_two);
        if (round_bytes == SPREAD_ROUND_VECTORS * VEC_BYTES) kernel = FN(spread_round);
    }
#endif
    kernel(dst, src, shape, spread);
}
