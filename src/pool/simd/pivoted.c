/** The kernel of pool/pivoted.h, for one instruction set. */
#include "pool/pivoted_kernels.h"

#define LANE double
#include "core/simd/vec.h"

enum { LANE_BYTES = sizeof(double), LANES = VEC_BYTES / LANE_BYTES };

typedef struct sums {
    vec distances, squares;
} sums;

PP_INLINE sums load_sums(const double *at, size_t plane_step) {
    return (sums){.distances = vec_load(at), .squares = vec_load(at + plane_step)};
}

PP_INLINE void store_sums(double *at, size_t plane_step, sums v) {
    vec_store(at, v.distances);
    vec_store(at + plane_step, v.squares);
}

PP_INLINE sums with_tap(sums v, vec tap, vec pivot) {
    const vec distance = vec_sub_f64(tap, pivot);
    return (sums){.distances = vec_sum_f64(v.distances, distance),
                  .squares = vec_sum_f64(v.squares, vec_mul_f64(distance, distance))};
}

PP_INLINE vec spread_of(sums a, sums b, const pp_pivoted_rows *rows) {
    const vec distances = vec_sum_f64(a.distances, b.distances);
    const vec of_mean =
        vec_mul_f64(vec_mul_f64(distances, vec_splat_f64(rows->per_tap)), distances);
    const vec variance = vec_mul_f64(vec_sub_f64(vec_sum_f64(a.squares, b.squares), of_mean),
                                     vec_splat_f64(rows->per_degree));
    return rows->takes_root ? vec_sqrt_f64(variance) : variance;
}

static size_t slide(const pp_pivoted_rows *given, size_t cell) {
    const pp_pivoted_rows rows = *given;
    const size_t step = rows.plane_step;
    for (; cell + LANES <= rows.row_cells; cell += LANES) {
        double *planes = rows.planes + cell;
        const vec longer_pivot = vec_load(planes + PP_LONGER_PIVOT * step);
        const vec newer_pivot = vec_load(planes + PP_NEWER_PIVOT * step);
        sums longer = load_sums(planes + PP_LONGER_SUM * step, step);
        sums newer = load_sums(planes + PP_NEWER_SUM * step, step);
        sums suffix = load_sums(planes + PP_SUFFIX_SUM * step, step);
        size_t wanted = rows.wait, to = cell;
        for (size_t row = 0, at = 0; row < rows.count; row++, at += rows.row_cells) {
            if (rows.entering) {
                const vec tap = vec_load_f32_as_f64(rows.entering + cell + at);
                longer = with_tap(longer, tap, longer_pivot);
                newer = with_tap(newer, tap, newer_pivot);
            }
            if (rows.older)
                suffix = with_tap(suffix, vec_load_f32_as_f64(rows.older + cell - at), newer_pivot);
            /* A vector's two planes lie together here, so that they share a cache line. */
            double *slot = rows.suffixes + (ptrdiff_t)row * rows.suffix_step + 2 * cell;
            const sums oldest = load_sums(slot, LANES);
            store_sums(slot, LANES, suffix);
            if (row != wanted) continue;
            vec_store_f64_as_f32(rows.dst + to, spread_of(oldest, longer, &rows));
            wanted += rows.stride;
            to += rows.row_cells;
        }
        store_sums(planes + PP_LONGER_SUM * step, step, longer);
        store_sums(planes + PP_NEWER_SUM * step, step, newer);
        store_sums(planes + PP_SUFFIX_SUM * step, step, suffix);
    }
    return cell;
}

const pp_pivoted_kernels PP_PASTE(pp_pivoted_kernels, PP_ISA) = {.slide = slide};
