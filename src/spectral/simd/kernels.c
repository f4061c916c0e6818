/** Every spectral kernel of one instruction set. The build compiles this once for each, as
 *  PP_ISA. */
#include <math.h>

#include "spectral/simd/layers.h"
#include "spectral/simd/levels.h"
#include "spectral/simd/mel.h"

/* Loads a square of real parts, or with a `part` of 1 imaginary ones, and transposes it. */
PP_INLINE void load_transposed(vec *square, const char *points, const uint32_t *rows, size_t part) {
    EACH_VECTOR (i, LANES)
        square[i] = vec_load(points + rows[2 * i + part]);
    vec_transpose_u32(square);
}

static void transpose(char *out, const char *points, const uint32_t *rows, size_t row_points) {
    for (; row_points--; out += LANES * POINT_BYTES, points += POINT_BYTES) {
        for (size_t part = 0; part < 2; part++) {
            vec square[LANES];
            load_transposed(square, points, rows, part);
            EACH_VECTOR (i, LANES)
                vec_store(out + part * VEC_BYTES + i * POINT_BYTES, square[i]);
        }
    }
}

#if !VEC_IS_LANE
PP_INLINE void real_dft_of_rows(point *bins, const char *points, const uint32_t *rows, size_t part,
                                const float *roots) {
    vec columns[PP_FFT_MOST_RADIX];
    EACH_VECTOR (i, PP_FFT_MOST_RADIX / LANES)
        load_transposed(columns + i * LANES, points + i * POINT_BYTES, rows, part);
    real_dft(bins, columns, PP_FFT_MOST_RADIX, 1, roots);
}

static void power_of_rows(float *levels, size_t row_cells, const char *points, const uint32_t *rows,
                          const float *roots) {
    point of_re[PP_FFT_MOST_RADIX / 2 + 1], of_im[PP_FFT_MOST_RADIX / 2 + 1];
    real_dft_of_rows(of_re, points, rows, 0, roots);
    real_dft_of_rows(of_im, points, rows, 1, roots);
    EACH_VECTOR (turn, PP_FFT_MOST_RADIX) {
        const size_t k = bin_in_turn(turn, PP_FFT_MOST_RADIX);
        vec_store(levels + k * row_cells,
                  power_of(complex_bin(of_re, of_im, k, PP_FFT_MOST_RADIX)));
    }
}
#endif

static void modulate(char *points, const float *samples, const char *factors, size_t rows,
                     size_t columns) {
    for (; rows--; samples += columns) {
        for (size_t i = 0; i < columns; i += LANES, points += POINT_BYTES, factors += POINT_BYTES) {
            const vec x = vec_load(samples + i);
            const point factor = load_point(factors);
            store_point(points,
                        (point){times_unless_tiny(x, factor.re), times_unless_tiny(x, factor.im)});
        }
    }
}

static void filter(char *out, const char *factors, size_t row_bytes, const char *points,
                   const uint32_t *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t at = rows[i] * row_bytes;
        const point z = times(load_point(points + i * POINT_BYTES), load_point(factors + at));
        store_point(out + at, (point){z.im, z.re});
    }
}

#define REAL_LAYER_ENTRY(radix) [radix] = real_layer_##radix,
#define LAYER_ENTRY(radix) [radix] = layer_##radix,

const pp_spectral_kernels PP_PASTE(pp_spectral_kernels, PP_ISA) = {
    .lanes = LANES,
    .real_layer = {PP_EACH_REAL_RADIX(REAL_LAYER_ENTRY)},
    .layer = {PP_EACH_RADIX(LAYER_ENTRY)},
    .transpose = transpose,
#if !VEC_IS_LANE
    .power_of_rows = power_of_rows,
#endif
    .power = power,
    .magnitude = magnitude,
    .unfold = unfold,
    .lanes_to_planes = lanes_to_planes,
    .modulate = modulate,
    .filter = filter,
    .mel = mel,
    .mel_of_lanes = mel_of_lanes,
};
