/** From the FFT's points to the levels of its bins, in order. Part of kernels.c. */
#include <stdbool.h>

#include "core/arithmetic.h"
#include "spectral/simd/points.h"

PP_INLINE vec power_of(point z) {
    return vec_sum_f32(times_unless_tiny(z.re, z.re), times_unless_tiny(z.im, z.im));
}

/* Scales by the larger part's power of two, which is exact and keeps the squares in range. */
PP_INLINE vec magnitude_of(point z) {
    const vec larger = vec_at_least_f32(vec_abs_f32(z.re), vec_abs_f32(z.im));
    const vec unit = vec_at_most_f32(
        vec_at_least_f32(vec_and(larger, vec_splat_f32(INFINITY)), vec_splat_f32(0x1p-126F)),
        vec_splat_f32(0x1p126F));
    const vec inverse = vec_sub_i32(vec_splat_f32(0x1p127F), unit);
    return vec_mul_f32(vec_sqrt_f32(power_of(scaled(z, inverse))), unit);
}

static void power(float *levels, size_t row_cells, const char *points, const uint32_t *rows,
                  size_t count) {
    for (size_t i = 0; i < count; i++)
        vec_store(levels + rows[i] * row_cells, power_of(load_point(points + i * POINT_BYTES)));
}

static void magnitude(float *levels, size_t row_cells, const char *points, const uint32_t *rows,
                      size_t count) {
    for (size_t i = 0; i < count; i++)
        vec_store(levels + rows[i] * row_cells, magnitude_of(load_point(points + i * POINT_BYTES)));
}

/* Copies `cells` from each of `rows` rows to a period of bins. Mirrored cells are read backwards,
 * from just before `from`. The last vector overlaps the one before it, if there is one. */
PP_INLINE void copy_to_periods(float *bins, size_t period, const float *from, ptrdiff_t row_step,
                               size_t rows, size_t cells, bool is_mirrored) {
    const size_t bytes = pp_min_size(cells, LANES) * sizeof(float);
    for (size_t done = 0; done < cells; done += LANES) {
        const size_t at = done && done + LANES > cells ? cells - LANES : done;
        const float *row = is_mirrored ? from - at - LANES : from + at;
        for (float *to = bins + at, *end = to + rows * period; to < end;
             to += period, row += row_step) {
            const vec v = vec_load(row);
            vec_store_up_to((char *)to, is_mirrored ? vec_reverse_u32(v) : v, bytes, sizeof(float));
        }
    }
}

static void unfold(float *bins, const float *levels, const pp_fft_levels *layout) {
    const pp_fft_levels in = *layout;
    const size_t mirrored = in.period - in.kept, whole = in.whole_periods * in.period;
    const ptrdiff_t step = (ptrdiff_t)in.row_cells;
    const float *last_row = levels + (in.rows - 1) * in.row_cells;
    copy_to_periods(bins, in.period, levels, step, in.whole_periods, in.kept, false);
    copy_to_periods(bins + in.kept, in.period, last_row + mirrored + 1, -step, in.whole_periods,
                    mirrored, true);
    copy_to_periods(bins + whole, in.period, levels + in.whole_periods * in.row_cells, step, 1,
                    in.bins - whole, false);
}

static void lanes_to_planes(float *planes, const float *from, const uint32_t *places, size_t cells,
                            size_t count) {
    for (size_t first = 0; first < cells; first += LANES) {
        const size_t bytes = (cells - first) * sizeof(float);
        vec square[LANES];
        EACH_VECTOR (i, LANES)
            square[i] = vec_load(from + places[first + i]);
        vec_transpose_u32(square);
        EACH_VECTOR (i, LANES) {
            if (i < count)
                vec_store_up_to((char *)(planes + i * cells + first), square[i], bytes,
                                sizeof(float));
        }
    }
}
