/** Small DFTs on vectors held in registers. `radix` is a constant wherever they are inlined.
 *
 *  The exponent is positive, which spares a negation. For real samples that conjugates the
 *  spectrum, and leaves its magnitudes as they are. */
#ifndef PP_SPECTRAL_SIMD_BUTTERFLIES_H
#define PP_SPECTRAL_SIMD_BUTTERFLIES_H

#include <stdbool.h>

#include "spectral/simd/points.h"

/* Bin k of a real DFT has an imaginary part, and a mirror image that is another bin. */
PP_INLINE bool is_complex_bin(size_t k, size_t radix) {
    return k > 0 && 2 * k < radix;
}

/* The real DFTs below read x[0], x[step], ... and write bins 0 to radix / 2. `roots` is that of a
 * DFT `step` times as long. */

/* Samples j and radix - j meet the same cosine, and opposite sines. */
PP_INLINE void odd_real_dft(point *bins, const vec *x, size_t radix, size_t step,
                            const float *roots) {
    vec sums[PP_FFT_MOST_RADIX / 2], differences[PP_FFT_MOST_RADIX / 2];
    bins[0].re = x[0];
    EACH_VECTOR (j, radix / 2) {
        const vec early = x[(j + 1) * step], late = x[(radix - j - 1) * step];
        sums[j] = vec_sum_f32(early, late);
        differences[j] = vec_sub_f32(early, late);
        bins[0].re = vec_sum_f32(bins[0].re, sums[j]);
    }
    EACH_VECTOR (below, radix / 2) {
        point *bin = &bins[below + 1];
        EACH_VECTOR (j, radix / 2) {
            const point root = splat_point(roots + 2 * step * ((j + 1) * (below + 1) % radix));
            const vec sine_term = vec_mul_f32(differences[j], root.im);
            bin->re = vec_sum_f32(j ? bin->re : x[0], vec_mul_f32(sums[j], root.re));
            bin->im = j ? vec_sum_f32(bin->im, sine_term) : sine_term;
        }
    }
}

/* With E and O the DFTs of the even and the odd samples, and T = O[k] exp(2 pi i k / radix), bin k
 * is E[k] + T, and bin radix / 2 - k is the conjugate of E[k] - T. */
PP_INLINE void join_halves(point *bins, const point *even, const point *odd, size_t radix,
                           size_t step, const float *roots) {
    bins[0].re = vec_sum_f32(even[0].re, odd[0].re);
    bins[radix / 2].re = vec_sub_f32(even[0].re, odd[0].re);
    if (radix % 4 == 0) bins[radix / 4] = (point){even[radix / 4].re, odd[radix / 4].re};
    EACH_VECTOR (below, (radix - 1) / 4) {
        const size_t k = below + 1;
        const point root = splat_point(roots + 2 * step * k);
        const point turned = 8 * k != radix ? times(odd[k], root)
                                            : scaled((point){vec_sub_f32(odd[k].re, odd[k].im),
                                                             vec_sum_f32(odd[k].re, odd[k].im)},
                                                     root.re);
        bins[k] = (point){vec_sum_f32(even[k].re, turned.re), vec_sum_f32(even[k].im, turned.im)};
        bins[radix / 2 - k] =
            (point){vec_sub_f32(even[k].re, turned.re), vec_sub_f32(turned.im, even[k].im)};
    }
}

/* Forced inlining rules out recursion, so each halving of the radix is a function of its own. */
#define HALVING_REAL_DFT(name, half_dft)                                                           \
    PP_INLINE void name(point *bins, const vec *x, size_t radix, size_t step,                      \
                        const float *roots) {                                                      \
        if (radix % 2) {                                                                           \
            odd_real_dft(bins, x, radix, step, roots);                                             \
            return;                                                                                \
        }                                                                                          \
        point even[PP_FFT_MOST_RADIX / 4 + 1], odd[PP_FFT_MOST_RADIX / 4 + 1];                     \
        half_dft(even, x, radix / 2, 2 * step, roots);                                             \
        half_dft(odd, x + step, radix / 2, 2 * step, roots);                                       \
        join_halves(bins, even, odd, radix, step, roots);                                          \
    }

HALVING_REAL_DFT(real_dft_halving_once, odd_real_dft)
HALVING_REAL_DFT(real_dft_halving_twice, real_dft_halving_once)
HALVING_REAL_DFT(real_dft_halving_thrice, real_dft_halving_twice)
HALVING_REAL_DFT(real_dft, real_dft_halving_thrice)

/* Bin k of a complex DFT, from the real DFTs of the real parts and of the imaginary ones. That
 * takes no more operations than a complex butterfly of the same radix. */
PP_INLINE point complex_bin(const point *of_re, const point *of_im, size_t k, size_t radix) {
    const bool is_mirrored = 2 * k > radix;
    const size_t low = is_mirrored ? radix - k : k;
    if (!is_complex_bin(low, radix)) return (point){of_re[low].re, of_im[low].re};
    const point a = of_re[low], b = of_im[low];
    if (is_mirrored) return (point){vec_sum_f32(a.re, b.im), vec_sub_f32(b.re, a.im)};
    return (point){vec_sub_f32(a.re, b.im), vec_sum_f32(b.re, a.im)};
}

/* The bins in the order 0, 1, radix - 1, 2... A bin and its mirror image come from the same four
 * vectors, so this order frees registers soonest. */
PP_INLINE size_t bin_in_turn(size_t turn, size_t radix) {
    return turn % 2 || turn == 0 ? (turn + 1) / 2 : radix - turn / 2;
}

#endif
