/** The quantile kernels of one type. kernels.c includes this once for each, after defining TYPE and
 *  LANE, and either IS_FLOAT or the type's LOWEST and HIGHEST. It undefines those names. */

#define FN(name) PP_PASTE(name, TYPE)
#define LANES (VEC_BYTES / sizeof(LANE))
#define where_below FN(vec_where_below)

#ifdef IS_FLOAT
#define LOWEST ((LANE)-INFINITY)
#define HIGHEST ((LANE)INFINITY)
#define splat FN(vec_splat)
#define lesser FN(vec_at_most)
#define greater FN(vec_at_least)
#define where_nan FN(vec_where_nan)
#else
#define IS_FLOAT 0
#define splat(x)                                                                                   \
    vec_splat_u32(sizeof(LANE) == 1 ? (uint8_t)(x)*0x01010101U : (uint16_t)(x)*0x10001U)
#define lesser FN(vec_min)
#define greater FN(vec_max)
#endif

static PP_NOINLINE vec FN(load_part)(const char *at, size_t bytes) {
    return vec_load_part(at, bytes, (vec){0}, sizeof(LANE));
}

static PP_NOINLINE void FN(store_part)(char *at, vec v, size_t bytes) {
    vec_store_part(at, v, bytes, sizeof(LANE));
}

/* Up to a vector of taps, with NaN as the highest value. Adds `change` to `nans` for each NaN. */
PP_INLINE vec FN(load_taps)(const char *at, size_t bytes, vec *nans, int change) {
    const vec v = bytes >= VEC_BYTES ? vec_load(at) : FN(load_part)(at, bytes);
#if IS_FLOAT
    *nans = FN(vec_sum)(*nans, where_nan(v, splat((LANE)change), (vec){0}));
    return where_nan(v, splat(HIGHEST), v);
#else
    (void)nans, (void)change;
    return v;
#endif
}

/* A count is a float that is not negative, so its bits are above 0 just where it is. */
PP_INLINE bool FN(has_nans)(vec nans) {
    return IS_FLOAT && vec_any_above_i32(nans, (vec){0});
}

PP_INLINE LANE FN(between)(LANE low, LANE high, double part) {
#if IS_FLOAT
    return (LANE)pp_between(low, high, part);
#else
    /* Adding just under a half, and then truncating, rounds ties away from zero. */
    const double value = (1 - part) * low + part * high;
    return (LANE)(int32_t)(value + (value < 0 ? -0x1.fffffffffffffp-2 : 0x1.fffffffffffffp-2));
#endif
}

/* The result of a window that has nothing to rank, or must give NaN. */
PP_INLINE LANE FN(unranked)(bool gives_nan) {
#if IS_FLOAT
    if (gives_nan) return (LANE)NAN;
#endif
    (void)gives_nan;
    return 0;
}

/* For windows that each have their own number of taps to rank. Only the middle loop is scalar. */
static PP_NOINLINE vec FN(pick_each)(const char *sorted, size_t rank_step, size_t real_taps,
                                     vec nans, const pp_quantile_rule *rule) {
#if IS_FLOAT
    const vec numbers = FN(vec_sub)(splat((LANE)(ptrdiff_t)real_taps), nans);
    LANE last[LANES], lows[LANES], highs[LANES];
    double parts[LANES];
    int32_t low_ranks[LANES], high_ranks[LANES];
    vec_store(last, greater(FN(vec_sub)(numbers, splat(1)), (vec){0}));
    PP_VECTORISED for (size_t lane = 0; lane < LANES; lane++) {
        const double position = last[lane] * rule->q;
        low_ranks[lane] = (int32_t)position;
        parts[lane] = position - low_ranks[lane];
        high_ranks[lane] = (int32_t)(low_ranks[lane] + (parts[lane] > 0 ? 1.0 : 0.0));
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        lows[lane] = ((const LANE *)(sorted + (size_t)low_ranks[lane] * rank_step))[lane];
        highs[lane] = ((const LANE *)(sorted + (size_t)high_ranks[lane] * rank_step))[lane];
    }
    PP_VECTORISED for (size_t lane = 0; lane < LANES; lane++) lows[lane] =
        FN(between)(lows[lane], highs[lane], parts[lane]);
    const vec nan = splat((LANE)NAN);
    const vec ranked = where_below((vec){0}, numbers, vec_load(lows), (vec){0});
    const vec result = where_below(numbers, splat((LANE)rule->min_count), nan, ranked);
    return rule->skipnan ? result : where_below((vec){0}, nans, nan, result);
#else
    /* Integers differ from the usual only in a window with no taps. */
    (void)sorted, (void)rank_step, (void)real_taps, (void)nans, (void)rule;
    return (vec){0};
#endif
}

static PP_NOINLINE vec FN(pick_between)(const char *low, const char *high, double part) {
    LANE results[LANES];
    PP_VECTORISED for (size_t lane = 0; lane < LANES; lane++) results[lane] =
        FN(between)(((const LANE *)low)[lane], ((const LANE *)high)[lane], part);
    return vec_load(results);
}

/* Gives up to a vector of results. `sorted` has a vector for each rank, `rank_step` apart. */
PP_INLINE void FN(pick)(char *dst, size_t bytes, const char *sorted, size_t rank_step,
                        size_t real_taps, vec nans, const pp_quantile_rule *rule) {
    vec result;
    if (real_taps == 0 || pp_gives_nan(rule, real_taps, 0) ||
        (rule->skipnan && FN(has_nans)(nans))) {
        result = FN(pick_each)(sorted, rank_step, real_taps, nans, rule);
    } else {
        const pp_rank rank = pp_rank_of(rule, real_taps);
        const char *low = sorted + rank.low * rank_step;
        result = rank.part > 0 ? FN(pick_between)(low, low + rank_step, rank.part) : vec_load(low);
#if IS_FLOAT
        result = where_below((vec){0}, nans, splat((LANE)NAN), result);
#endif
    }
    if (bytes >= VEC_BYTES) {
        vec_store(dst, result);
    } else {
        FN(store_part)(dst, result, bytes);
    }
}

#include "pool/quantile/simd/network_template.h"
#include "pool/quantile/simd/sorted_template.h"

static const pp_quantile_type_kernels FN(kernels) = {.sorted_lanes = FN(plan_sorted_lanes),
                                                     .sorted_vectors = FN(plan_sorted_vectors),
                                                     .network = FN(network),
                                                     .vector_cells = LANES};

#undef where_nan
#undef greater
#undef lesser
#undef splat
#undef HIGHEST
#undef LOWEST
#undef IS_FLOAT
#undef LANE
#undef TYPE
