/** The doubling kernel. A tile of vectors climbs all the levels without leaving the registers.
 *  Part of accumulator_template.h. */

PP_INLINE void FN(climb)(tile part, bool gathers, char *dst, const char *src,
                         const pp_doubling *doubling, char *state, const pp_scale *scale) {
    vec v[VEC_TILE], gathered[VEC_TILE];
    vec *sum = gathers ? gathered : NULL;
    const size_t last_bytes = last_bytes_of(part);
    EACH_VECTOR (i, part.count) {
        const bool whole = i + 1 < part.count || last_bytes == VEC_BYTES;
        v[i] = FN(load)(src + i * VEC_BYTES, last_bytes, whole, (vec){0});
        gathered[i] = neutral(v[i]);
    }
    const pp_level *level = doubling->levels;
#if VEC_SLIDES
    for (; level != doubling->held; level++)
        FN(step_held)(v, sum, part, level, state, 1);
    for (; HELD_VECTORS > 1 && level != doubling->ringed; level++)
        FN(step_held)(v, sum, part, level, state, MOST_HELD);
#endif
    for (; level != doubling->end; level++)
        FN(step_ringed)(v, sum, part, level, state);
    if (!dst) return;
    vec *result = gathers ? gathered : v;
    FN(rescale)(result, part.count, scale);
    EACH_VECTOR (i, part.count) {
        const bool whole = i + 1 < part.count || last_bytes == VEC_BYTES;
        FN(store)(dst + i * VEC_BYTES, result[i], last_bytes, whole);
    }
}

/* A function for each size of tile, as one that held them all would be slow to enter. */
#define CLIMB(name, count, whole)                                                                  \
    static PP_NOINLINE void FN(name)(char *dst, const char *src, size_t bytes,                     \
                                     const pp_doubling *doubling, char *state,                     \
                                     const pp_scale *scale) {                                      \
        const tile part = {count, (whole) ? (count)*VEC_BYTES : bytes, whole};                     \
        const bool gathers = SUMS && (count) <= GATHERING_TILE && doubling->gathers;               \
        if (PP_SHORTCUTS && gathers) {                                                             \
            FN(climb)(part, true, dst, src, doubling, state, scale);                               \
        } else {                                                                                   \
            FN(climb)(part, gathers, dst, src, doubling, state, scale);                            \
        }                                                                                          \
    }
CLIMB(climb_tile, VEC_TILE, true)
#if VEC_IS_LANE
CLIMB(climb_lane, 1, true)
#else
CLIMB(climb_half_tile, VEC_TILE / 2, true)
CLIMB(climb_up_to_one, 1, false)
CLIMB(climb_up_to_two, 2, false)
CLIMB(climb_up_to_three, 3, false)
CLIMB(climb_up_to_four, 4, false)
#endif
#undef CLIMB

/* The kernel for the start of `bytes`. `taken` gets how many of them it takes. */
PP_INLINE pp_doubling_kernel *FN(climb_for)(size_t bytes, const pp_doubling *doubling,
                                            size_t *taken) {
    *taken = VEC_TILE * VEC_BYTES;
    if (bytes >= *taken && !(SUMS && VEC_TILE > GATHERING_TILE && doubling->gathers))
        return FN(climb_tile);
#if VEC_IS_LANE
    *taken = VEC_BYTES;
    return VEC_TILE > 1 ? FN(climb_lane) : FN(climb_tile);
#else
    *taken /= 2;
    if (bytes >= *taken) return FN(climb_half_tile);
    *taken = bytes;
    return bytes <= VEC_BYTES       ? FN(climb_up_to_one)
           : bytes <= 2 * VEC_BYTES ? FN(climb_up_to_two)
           : bytes <= 3 * VEC_BYTES ? FN(climb_up_to_three)
                                    : FN(climb_up_to_four);
#endif
}

static PP_NOINLINE void FN(climb_tiles)(char *dst, const char *src, size_t bytes,
                                        const pp_doubling *doubling, char *state,
                                        const pp_scale *scale) {
    for (size_t at = 0, taken; at < bytes; at += taken) {
        pp_doubling_kernel *climb = FN(climb_for)(bytes - at, doubling, &taken);
        climb(dst ? dst + at : NULL, src + at, taken, doubling, state, scale);
    }
}

static void FN(doubling)(char *dst, const char *src, size_t bytes, const pp_doubling *doubling,
                         char *state, const pp_scale *scale) {
    size_t taken;
    pp_doubling_kernel *climb = FN(climb_for)(bytes, doubling, &taken);
    if (!PP_SHORTCUTS || taken != bytes || bytes == 0) climb = FN(climb_tiles);
    climb(dst, src, bytes, doubling, state, scale);
}
