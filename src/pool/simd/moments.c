/** The kernels of var and std, for one instruction set. In memory a lane's three fields lie side by
 *  side, so the methods can treat it as bytes. In registers each field has a vector, or plane, of
 *  its own, and the templates of every accumulator are given those three as their vector. */
#include "pool/moments.h"

#include <math.h>
#include <string.h>

#include "core/simd/vec.h"

#if PP_WITH_SPREADS
#define LANE pp_moments

#if VEC_IS_LANE
typedef double plane;
typedef pp_moments planes;
#define load_plane(at) (*(at))
#define store_plane(at, v) (*(at) = (v))
#define where_nan(a, then, otherwise) (isnan(a) ? (then) : (otherwise))
#else
typedef vec plane;
typedef struct planes {
    plane count, mean, squares;
} planes;

PP_INLINE plane load_plane(const double *at) {
    return vec_load(at);
}

PP_INLINE void store_plane(double *at, plane v) {
    vec_store(at, v);
}

#define where_nan vec_where_nan_f64

/* Two lanes are three pairs of doubles: count and mean, squares and count, mean and squares. */
enum { PAIR = 2 * sizeof(double), TWO_LANES = 2 * sizeof(pp_moments) };

PP_INLINE planes load_planes(const char *at) {
    const plane first = vec_load_spaced(at, TWO_LANES);
    const plane second = vec_load_spaced(at + PAIR, TWO_LANES);
    const plane third = vec_load_spaced(at + 2 * PAIR, TWO_LANES);
    return (planes){.count = vec_first_second_f64(first, second),
                    .mean = vec_second_first_f64(first, third),
                    .squares = vec_first_second_f64(second, third)};
}

PP_INLINE void store_planes(char *at, planes v) {
    const plane turned_mean = vec_second_first_f64(v.mean, v.mean);
    vec_store_spaced(at, TWO_LANES, vec_first_second_f64(v.count, turned_mean));
    vec_store_spaced(at + PAIR, TWO_LANES, vec_first_second_f64(v.squares, v.count));
    vec_store_spaced(at + 2 * PAIR, TWO_LANES, vec_first_second_f64(turned_mean, v.squares));
}

static PP_NOINLINE planes load_some_planes(const char *at, size_t bytes) {
    char whole[sizeof(planes)] = {0};
    return load_planes(memcpy(whole, at, bytes));
}

static PP_NOINLINE void store_some_planes(char *at, planes v, size_t bytes) {
    char whole[sizeof(planes)];
    store_planes(whole, v);
    memcpy(at, whole, bytes);
}

#undef vec_load
#undef vec_store
#undef vec_load_part
#undef vec_store_part
#undef VEC_BYTES
#undef VEC_PERMUTES
#define vec planes
#define vec_load load_planes
#define vec_store store_planes
/* A sum's `rest` is the identity, which is zeros. */
#define vec_load_part(at, bytes, rest, lane_bytes) load_some_planes(at, bytes)
#define vec_store_part(at, v, bytes, lane_bytes) store_some_planes(at, v, bytes)
#define VEC_BYTES sizeof(planes)
#define VEC_PERMUTES 0
#endif

#undef VEC_TILE
#define VEC_TILE (VEC_IS_LANE ? 1 : 2)
enum { LANE_BYTES = sizeof(pp_moments), PLANE_CELLS = VEC_BYTES / LANE_BYTES };

/* The methods may swap the two sides, so the mean moves up from the lower one, not from `a`. */
PP_INLINE planes vec_sum_moments(planes a, planes b) {
    const plane count = vec_sum_f64(a.count, b.count);
    const plane upper_count = vec_where_below_f64(a.mean, b.mean, b.count, a.count);
    const plane upper_share = vec_div_f64(upper_count, vec_at_least_f64(count, vec_splat_f64(1)));
    const plane gap = vec_abs_f64(vec_sub_f64(a.mean, b.mean));
    const plane rise = vec_mul_f64(gap, upper_share);
    const plane between = vec_mul_f64(vec_mul_f64(rise, vec_sub_f64(count, upper_count)), gap);
    return (planes){.count = count,
                    .mean = vec_sum_f64(vec_at_most_f64(a.mean, b.mean), rise),
                    .squares = vec_sum_f64(vec_sum_f64(a.squares, b.squares), between)};
}

#define OP sum
#define TYPE moments
#define RARE
#define VEC_IS_PLANES 1
#include "pool/simd/accumulator_template.h"
#define LANE pp_moments

/* ---- Lift and finish. Cells past the last whole vector go through one on the stack. ---- */

PP_INLINE planes lifted(plane x, bool skips_nan) {
    const plane zero = vec_splat_f64(0), one = vec_splat_f64(1);
    const plane squares = vec_mul_f64(vec_abs_f64(x), zero);
    return (planes){.count = skips_nan ? where_nan(x, zero, one) : one,
                    .mean = where_nan(squares, zero, x),
                    .squares = skips_nan ? where_nan(x, zero, squares) : squares};
}

PP_INLINE void lift_cells(pp_moments *dst, const double *src, size_t cells, bool skips_nan) {
    size_t at = 0;
    for (; at + PLANE_CELLS <= cells; at += PLANE_CELLS)
        vec_store((char *)(dst + at), lifted(load_plane(src + at), skips_nan));
    if (at == cells) return;
    double rest[PLANE_CELLS] = {0};
    memcpy(rest, src + at, (cells - at) * sizeof *src);
    store_sum_moments((char *)(dst + at), lifted(load_plane(rest), skips_nan),
                      (cells - at) * sizeof *dst, false);
}

static void lift(void *dst, const void *src, size_t cells, const pp_number *number) {
    (void)number;
    lift_cells(dst, src, cells, false);
}

static void lift_skipping_nan(void *dst, const void *src, size_t cells, const pp_number *number) {
    (void)number;
    lift_cells(dst, src, cells, true);
}

PP_INLINE plane variance_of(planes v, plane ddof) {
    const plane quotient = vec_div_f64(v.squares, vec_sub_f64(v.count, ddof));
    return vec_where_below_f64(ddof, v.count, quotient, vec_splat_f64(NAN));
}

static void variance(void *cells_out, const void *lanes, size_t cells, const pp_number *number) {
    const pp_moments *src = lanes;
    double *dst = cells_out, rest[PLANE_CELLS];
    const plane ddof = vec_splat_f64(number->value);
    size_t at = 0;
    for (; at + PLANE_CELLS <= cells; at += PLANE_CELLS)
        store_plane(dst + at, variance_of(vec_load((const char *)(src + at)), ddof));
    if (at == cells) return;
    const planes last =
        load_sum_moments((const char *)(src + at), (cells - at) * sizeof *src, false, (planes){0});
    store_plane(rest, variance_of(last, ddof));
    memcpy(dst + at, rest, (cells - at) * sizeof *dst);
}

const pp_moment_kernels PP_PASTE(pp_moment_kernels,
                                 PP_ISA) = {.accumulator = &kernels_sum_moments,
                                            .lift = lift,
                                            .lift_skipping_nan = lift_skipping_nan,
                                            .variance = variance};
#else
const pp_moment_kernels PP_PASTE(pp_moment_kernels, PP_ISA) = {.accumulator = NULL};
#endif
