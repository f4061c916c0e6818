/** The mel kernels. A band has four partial sums, of every fourth bin, and ends as
 *  (s0 + s1) + (s2 + s3). Part of kernels.c. */
#include "spectral/simd/points.h"

enum { SUMS = PP_MEL_QUAD };

#if VEC_IS_LANE
#define load_bins(bins, firsts, sum) ((bins)[(firsts)[0] + (sum)])
#define add_pairs vec_sum_f32
#else
/* A quad holds one band's four sums. Vector `sum` has bands sum, sum + 4, ..., which add_pairs
 * leaves in order. */
PP_INLINE vec load_bins(const float *bins, const uint32_t *firsts, size_t sum) {
    const float *quads[LANES / SUMS];
    EACH_VECTOR (i, LANES / SUMS)
        quads[i] = bins + firsts[sum + SUMS * i];
    return vec_load_quads(quads);
}

PP_INLINE vec add_pairs(vec a, vec b) {
    return vec_sum_f32(vec_even_u32(a, b), vec_odd_u32(a, b));
}
#endif

static void mel(float *bands, const float *bins, const pp_mel_groups *groups) {
    const uint32_t *starts = groups->starts;
    const char *taps = groups->taps;
    for (size_t band = 0, count = groups->bands; band < count; band += LANES) {
        vec sums[SUMS];
        EACH_VECTOR (i, SUMS)
            sums[i] = vec_splat_f32(0);
        for (uint32_t quads = *starts++; quads--; starts += LANES, taps += SUMS * POINT_BYTES) {
            EACH_VECTOR (i, SUMS) {
                const vec weighed =
                    vec_mul_if_any_f32(load_bins(bins, starts, i), vec_load(taps + i * VEC_BYTES),
                                       vec_load(taps + (SUMS + i) * VEC_BYTES));
                sums[i] = vec_sum_f32(sums[i], weighed);
            }
        }
        vec_store_up_to((char *)(bands + band),
                        add_pairs(add_pairs(sums[0], sums[1]), add_pairs(sums[2], sums[3])),
                        (count - band) * sizeof(float), sizeof(float));
    }
}

/* Adds a tap to each of the first `count` sums. */
PP_INLINE void add_taps(vec *sums, const float *levels, const uint32_t *places,
                        const float *weights, size_t count) {
    EACH_VECTOR (i, SUMS) {
        if (i >= count) break;
        sums[i] = vec_sum_f32(sums[i], vec_mul_if_any_f32(vec_load(levels + places[i]),
                                                          vec_splat_f32(weights[i]),
                                                          vec_splat_u32(PP_MEL_AUDIBLE_BITS)));
    }
}

static void mel_of_lanes(char *bands, const float *levels, const uint32_t *places,
                         const pp_mel_bands *bank) {
    const float *weights = bank->weights;
    for (const pp_mel_band *band = bank->bands, *end = band + bank->count; band < end;
         band++, bands += VEC_BYTES) {
        const uint32_t *place = places + band->first_bin;
        size_t left = band->bin_count;
        vec sums[SUMS];
        EACH_VECTOR (i, SUMS)
            sums[i] = vec_splat_f32(0);
        for (; left >= SUMS; left -= SUMS, place += SUMS, weights += SUMS)
            add_taps(sums, levels, place, weights, SUMS);
        add_taps(sums, levels, place, weights, left);
        weights += left;
        vec_store(bands, vec_sum_f32(vec_sum_f32(sums[0], sums[1]), vec_sum_f32(sums[2], sums[3])));
    }
}
