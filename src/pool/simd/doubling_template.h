/** The doubling method, for sliding windows. Each level combines its input with that input's own
 *  past, which makes the windows longer:
 *
 *      level 0     a[i] = x[i] op x[i - 1]     windows of 2
 *      level 1     b[i] = a[i] op a[i - 2]     windows of 4
 *      level 2     c[i] = b[i] op b[i - 4]     windows of 8
 *
 *  A max of 7 is b[i] op b[i - 3], since its taps may overlap. A sum of 7 must not count a tap
 *  twice, so it is gathered from one window of each binary digit: x[i] + a[i - 1] + b[i - 3].
 *
 *  The stream goes through in tiles of a few vectors, and a tile passes every level without leaving
 *  the registers. Below, `v` is a level's input and then its output, and `gathered` is the gathered
 *  sum, or NULL if there is none. Part of accumulator_template.h. */

#ifndef PP_POOL_SIMD_DOUBLING_ONCE
#define PP_POOL_SIMD_DOUBLING_ONCE
/* `count` consecutive vectors of the stream, which hold `bytes`. The last need not be `whole`. */
typedef struct tile {
    size_t count, bytes;
    bool whole;
} tile;

#define last_vector_bytes(part) ((part).bytes - ((part).count - 1) * VEC_BYTES)
#define TILE_BYTES (VEC_TILE * VEC_BYTES)

/* The most vectors in a tile that also needs registers for a gathered sum. */
#define GATHERING_TILE (VEC_REGISTERS / 4)

/* The most vectors of history that a held level has. Sliding lanes narrower than VEC_SLIDE_UNIT
 * takes several instructions, so for those a ring is quicker beyond one vector. */
enum { MOST_HELD_VECTORS = 4 };
#if VEC_PERMUTES
#define HELD_VECTORS (sizeof(LANE) >= VEC_SLIDE_UNIT ? MOST_HELD_VECTORS : 1U)
#else
#define HELD_VECTORS 0
#endif
#endif

/* ---- Held levels, whose short history is loaded whole and shifted in registers ---- */

/* Fills `recent` with the `held` vectors of history followed by the tile, and stores the last
 * `held` vectors' worth of that as the new history. */
PP_INLINE void FN(extend_history)(vec *recent, size_t held, char *history, const vec *v,
                                  tile part) {
    EACH_VECTOR (i, held)
        recent[i] = vec_load(history + i * VEC_BYTES);
    EACH_VECTOR (i, part.count)
        recent[held + i] = v[i];
    EACH_VECTOR (i, held) {
        const vec *kept = recent + part.count + i;
#if VEC_PERMUTES
        if (!part.whole) {
            vec_store(history + i * VEC_BYTES,
                      vec_slide(kept[-1], kept[0], last_vector_bytes(part), sizeof(LANE)));
            continue;
        }
#endif
        vec_store(history + i * VEC_BYTES, kept[0]);
    }
}

/* The last vector goes first. Its input is then no longer needed, so the result can take that
 * register. */
PP_INLINE void FN(combine_vectors)(vec *total, const vec *others, size_t count) {
    EACH_VECTOR (j, count) {
        const size_t i = count - 1 - j;
        total[i] = combine(total[i], others[i]);
    }
}

#if VEC_PERMUTES
/* Combines into `total` the vectors that start `bytes` into `others`. Where `bytes` is often 0, a
 * branch that skips the slides is worth its code. */
PP_INLINE void FN(combine_slid)(vec *total, const vec *others, tile part, size_t bytes,
                                bool often_zero) {
    if (often_zero && part.whole && bytes == 0) {
        FN(combine_vectors)(total, others, part.count);
        return;
    }
    EACH_VECTOR (j, part.count) {
        const size_t i = part.count - 1 - j;
        total[i] = combine(total[i], vec_slide(others[i], others[i + 1], bytes, sizeof(LANE)));
    }
}

/* Combines into `total` the level's input as it was `lag_bytes` ago. Registers cannot be indexed,
 * so each number of whole vectors has its own branch. */
PP_INLINE void FN(combine_held_lag)(vec *total, const vec *recent, size_t held, tile part,
                                    size_t lag_bytes) {
    _Static_assert(MOST_HELD_VECTORS == 4, "there is a branch for each held vector");
    if (held == 1 || lag_bytes <= VEC_BYTES) {
        FN(combine_slid)(total, recent + held - 1, part, VEC_BYTES - lag_bytes, held == 1);
    } else if (lag_bytes <= 2 * VEC_BYTES) {
        FN(combine_slid)(total, recent + 2, part, 2 * VEC_BYTES - lag_bytes, true);
    } else if (lag_bytes <= 3 * VEC_BYTES) {
        FN(combine_slid)(total, recent + 1, part, 3 * VEC_BYTES - lag_bytes, false);
    } else {
        FN(combine_slid)(total, recent, part, 4 * VEC_BYTES - lag_bytes, true);
    }
}

/* A held level has at most one lag for its output, and one for the gathered sum. */
PP_INLINE void FN(held_level)(vec *v, vec *gathered, tile part, const pp_level *level, char *state,
                              size_t held) {
    vec recent[MOST_HELD_VECTORS + VEC_TILE];
    FN(extend_history)(recent, held, state + level->history.origin, v, part);
    if (gathered && level->gathered.count)
        FN(combine_held_lag)(gathered, recent, held, part, level->gathered.first_bytes);
    if (!gathered || level->lags.count)
        FN(combine_held_lag)(v, recent, held, part, level->lags.first_bytes);
}
#endif

/* ---- Ringed levels, whose history is a ring in the state: see delay/overlap.h ---- */

/* Combines into `total` the level's input as it was at each of `lags`. There are up to three. */
PP_INLINE void FN(combine_ring_lags)(vec *total, size_t count, const pp_lags *lags,
                                     const pp_level *level, const char *ring, size_t cursor) {
    size_t lag_bytes = lags->first_bytes;
    if (lags->count & 1) {
        const char *at = ring + pp_overlap_back(&level->history, cursor, lag_bytes);
        EACH_VECTOR (i, count)
            total[i] = combine(total[i], vec_load(at + i * VEC_BYTES));
        lag_bytes += level->step_bytes;
    }
    if (lags->count & 2) {
        const char *at = ring + pp_overlap_back(&level->history, cursor, lag_bytes);
        const char *older =
            ring + pp_overlap_back(&level->history, cursor, lag_bytes + level->step_bytes);
        EACH_VECTOR (i, count) {
            total[i] = combine(
                total[i], combine(vec_load(at + i * VEC_BYTES), vec_load(older + i * VEC_BYTES)));
        }
    }
}

/* The ring has room to spare, so it takes whole vectors even from a partial tile. */
PP_INLINE void FN(ringed_level)(vec *v, vec *gathered, tile part, const pp_level *level,
                                char *state) {
    char *ring = state + level->history.origin;
    size_t *kept_cursor = (size_t *)(state + level->cursor);
    const size_t cursor = *kept_cursor;
    *kept_cursor = cursor + part.bytes;
    EACH_VECTOR (i, part.count)
        vec_store(ring + cursor + i * VEC_BYTES, v[i]);
    if (pp_overlap_mirrors(&level->history, cursor, part.bytes)) {
        *kept_cursor = pp_overlap_advance(&level->history, cursor, part.bytes, TILE_BYTES);
        char *mirror = ring + cursor - level->history.capacity;
        EACH_VECTOR (i, part.count)
            vec_store(mirror + i * VEC_BYTES, v[i]);
    }
    if (gathered)
        FN(combine_ring_lags)(gathered, part.count, &level->gathered, level, ring, cursor);
    FN(combine_ring_lags)(v, part.count, &level->lags, level, ring, cursor);
}

/* ---- One tile through all the levels ---- */

PP_INLINE void FN(doubling_tile)(tile part, bool gathers, char *dst, const char *src,
                                 const pp_doubling *doubling, char *state, const pp_scale *scale) {
    vec v[VEC_TILE], sums[VEC_TILE];
    vec *gathered = gathers ? sums : NULL;
    const size_t last_bytes = last_vector_bytes(part);
    EACH_VECTOR (i, part.count) {
        const bool whole = i + 1 < part.count || last_bytes == VEC_BYTES;
        v[i] = FN(load)(src + i * VEC_BYTES, last_bytes, whole, (vec){0});
        sums[i] = identity_for(v[i]);
    }
    const pp_level *level = doubling->levels;
#if VEC_PERMUTES
    for (; level != doubling->held; level++)
        FN(held_level)(v, gathered, part, level, state, 1);
    for (; HELD_VECTORS > 1 && level != doubling->ringed; level++)
        FN(held_level)(v, gathered, part, level, state, MOST_HELD_VECTORS);
#endif
    for (; level != doubling->end; level++)
        FN(ringed_level)(v, gathered, part, level, state);
    if (!dst) return;
    vec *result = gathers ? sums : v;
    FN(apply_scale)(result, part.count, scale);
    EACH_VECTOR (i, part.count) {
        const bool whole = i + 1 < part.count || last_bytes == VEC_BYTES;
        FN(store)(dst + i * VEC_BYTES, result[i], last_bytes, whole);
    }
}

/* A function for each size of tile: one that held them all would save many registers on entry. The
 * two calls make a copy for each value of `gathers`, except in a build for size. */
#define DOUBLING_TILE(name, vectors, is_whole)                                                     \
    static PP_NOINLINE void FN(name)(char *dst, const char *src, size_t bytes, const void *plan,   \
                                     char *state, const pp_scale *scale) {                         \
        const pp_doubling *doubling = plan;                                                        \
        const tile part = {.count = (vectors),                                                     \
                           .bytes = (is_whole) ? (vectors)*VEC_BYTES : bytes,                      \
                           .whole = (is_whole)};                                                   \
        const bool gathers = IS_SUM && (vectors) <= GATHERING_TILE && doubling->gathers;           \
        if (PP_SHORTCUTS && !VEC_IS_PLANES && gathers) {                                           \
            FN(doubling_tile)(part, true, dst, src, doubling, state, scale);                       \
        } else {                                                                                   \
            FN(doubling_tile)(part, gathers, dst, src, doubling, state, scale);                    \
        }                                                                                          \
    }
DOUBLING_TILE(doubling_full_tile, VEC_TILE, true)
#if VEC_IS_LANE
DOUBLING_TILE(doubling_one_lane, 1, true)
#else
DOUBLING_TILE(doubling_half_tile, VEC_TILE / 2, true)
DOUBLING_TILE(doubling_up_to_one, 1, false)
#endif
#if VEC_UNROLLS
DOUBLING_TILE(doubling_up_to_two, 2, false)
DOUBLING_TILE(doubling_up_to_three, 3, false)
DOUBLING_TILE(doubling_up_to_four, 4, false)
#endif
#undef DOUBLING_TILE

/* ---- The stream, cut into tiles ---- */

/* The function for the first tile of `bytes`. `taken` gets the bytes in that tile. */
PP_INLINE pp_sliding_kernel *FN(tile_kernel_for)(size_t bytes, const pp_doubling *doubling,
                                                 size_t *taken) {
    *taken = TILE_BYTES;
    if (bytes >= *taken && !(IS_SUM && VEC_TILE > GATHERING_TILE && doubling->gathers))
        return FN(doubling_full_tile);
#if VEC_IS_LANE
    *taken = VEC_BYTES;
    return VEC_TILE > 1 ? FN(doubling_one_lane) : FN(doubling_full_tile);
#else
    *taken /= 2;
    if (bytes >= *taken) return FN(doubling_half_tile);
    *taken = bytes;
#if !VEC_UNROLLS
    *taken = pp_min_size(bytes, VEC_BYTES);
    return FN(doubling_up_to_one);
#else
    return bytes <= VEC_BYTES       ? FN(doubling_up_to_one)
           : bytes <= 2 * VEC_BYTES ? FN(doubling_up_to_two)
           : bytes <= 3 * VEC_BYTES ? FN(doubling_up_to_three)
                                    : FN(doubling_up_to_four);
#endif
#endif
}

static PP_NOINLINE void FN(doubling_tiles)(char *dst, const char *src, size_t bytes,
                                           const void *doubling, char *state,
                                           const pp_scale *scale) {
    for (size_t at = 0, taken; at < bytes; at += taken) {
        pp_sliding_kernel *kernel = FN(tile_kernel_for)(bytes - at, doubling, &taken);
        kernel(dst ? dst + at : NULL, src + at, taken, doubling, state, scale);
    }
}

/* A small pulse is often a single tile, and then skips the loop. */
static void FN(doubling)(char *dst, const char *src, size_t bytes, const void *doubling,
                         char *state, const pp_scale *scale) {
    size_t taken;
    pp_sliding_kernel *kernel = FN(tile_kernel_for)(bytes, doubling, &taken);
    if (!PP_SHORTCUTS || taken != bytes || bytes == 0) kernel = FN(doubling_tiles);
    kernel(dst, src, bytes, doubling, state, scale);
}
