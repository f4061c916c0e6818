/** The FFT's layers, one for each radix. Part of kernels.c. */
#include "spectral/simd/butterflies.h"

PP_INLINE void real_layer(char *points, const float *samples, const pp_fft_real_layer *layer,
                          size_t radix) {
    const size_t rows = layer->rows, columns = layer->columns;
    const size_t block_bytes = rows * ((columns + LANES - 1) / LANES) * POINT_BYTES;
    const float *roots = layer->roots;
    const char *factors = layer->factors;
    for (size_t row = 0; row < rows; row++, samples += columns) {
        for (size_t column = 0; column < columns; column += LANES, points += POINT_BYTES) {
            vec x[PP_FFT_MOST_RADIX];
            point bins[PP_FFT_MOST_RADIX / 2 + 1];
            EACH_VECTOR (i, radix) {
                x[i] = times_unless_tiny(vec_load(samples + column + i * rows * columns),
                                         vec_load(factors + i * VEC_BYTES));
            }
            factors += radix * VEC_BYTES;
            real_dft(bins, x, radix, 1, roots);
            store_point(points, (point){bins[0].re, vec_splat_f32(0)});
            EACH_VECTOR (below, radix / 2) {
                const size_t k = below + 1;
                const point twiddle = load_point(factors + below * POINT_BYTES);
                store_point(points + k * block_bytes, is_complex_bin(k, radix)
                                                          ? times(bins[k], twiddle)
                                                          : scaled(twiddle, bins[k].re));
            }
            factors += radix / 2 * POINT_BYTES;
        }
    }
}

/* The real DFT of `radix` vectors that lie `step` bytes apart. */
PP_INLINE void real_dft_at(point *bins, const char *at, size_t step, size_t radix,
                           const float *roots) {
    vec x[PP_FFT_MOST_RADIX];
    EACH_VECTOR (i, radix)
        x[i] = vec_load(at + i * step);
    real_dft(bins, x, radix, 1, roots);
}

PP_INLINE void store_bins(char *points, size_t step, const point *of_re, const point *of_im,
                          const char *twiddles, size_t radix, bool has_twiddles) {
    EACH_VECTOR (turn, radix) {
        const size_t k = bin_in_turn(turn, radix);
        point bin = complex_bin(of_re, of_im, k, radix);
        if (has_twiddles && k) bin = times(bin, load_point(twiddles + (k - 1) * POINT_BYTES));
        store_point(points + k * step, bin);
    }
}

PP_INLINE void complex_layer(char *points, const pp_fft_layer *layer, size_t radix) {
    const size_t step = layer->stride * POINT_BYTES;
    const float *roots = layer->roots;
    const char *const first_twiddles = layer->twiddles;
    for (size_t blocks = layer->blocks; blocks--; points += (radix - 1) * step) {
        const char *twiddles = first_twiddles;
        for (const char *end = points + step; points < end; points += POINT_BYTES) {
            point of_re[PP_FFT_MOST_RADIX / 2 + 1], of_im[PP_FFT_MOST_RADIX / 2 + 1];
            real_dft_at(of_re, points, step, radix, roots);
            real_dft_at(of_im, points + VEC_BYTES, step, radix, roots);
            if (twiddles) {
                store_bins(points, step, of_re, of_im, twiddles, radix, true);
                twiddles += (radix - 1) * POINT_BYTES;
            } else {
                store_bins(points, step, of_re, of_im, NULL, radix, false);
            }
        }
    }
}

#define DEFINE_REAL_LAYER(radix)                                                                   \
    static void real_layer_##radix(char *points, const float *samples,                             \
                                   const pp_fft_real_layer *layer) {                               \
        real_layer(points, samples, layer, radix);                                                 \
    }

#define DEFINE_LAYER(radix)                                                                        \
    static void layer_##radix(char *points, const pp_fft_layer *layer) {                           \
        complex_layer(points, layer, radix);                                                       \
    }

PP_EACH_REAL_RADIX(DEFINE_REAL_LAYER)
PP_EACH_RADIX(DEFINE_LAYER)
