/** The fused kernels of one instruction set. The build compiles this once for each, as PP_ISA. */
#include "pointwise/fused.h"

#include "core/arithmetic.h"
#include "core/simd/vec.h"

#if !VEC_IS_LANE
enum { TILE_VECTORS = VEC_BYTES < 64 ? 8 : 4, TILE_BYTES = TILE_VECTORS * VEC_BYTES };

#define APPLY(result)                                                                              \
    EACH_VECTOR (i, count) {                                                                       \
        const vec x = v[i];                                                                        \
        v[i] = result;                                                                             \
    }                                                                                              \
    break

/* Choosing an operation costs a jump, so each is applied to a whole tile of vectors at once. */
PP_INLINE void apply_maps(vec *v, size_t count, const pp_fused_map *map, const double *params) {
    do {
        const vec y = vec_splat_f32(map->param < 0 ? map->number : (float)params[map->param]);
        switch (map->op) {
        case PP_FUSED_ABS: APPLY(vec_abs_f32(x));
        case PP_FUSED_SQUARE: APPLY(vec_mul_f32(x, x));
        case PP_FUSED_SQRT: APPLY(vec_sqrt_f32(x));
        case PP_FUSED_RECIPROCAL: APPLY(vec_div_f32(vec_splat_f32(1), x));
        case PP_FUSED_ADD: APPLY(vec_sum_f32(x, y));
        case PP_FUSED_SUB: APPLY(vec_sub_f32(x, y));
        case PP_FUSED_MUL: APPLY(vec_mul_f32(x, y));
        case PP_FUSED_DIV: APPLY(vec_div_f32(x, y));
        case PP_FUSED_AT_LEAST: APPLY(vec_at_least_f32(x, y));
        default: APPLY(vec_at_most_f32(x, y));
        }
    } while ((++map)->op != PP_FUSED_NONE);
}

#define load_up_to(at, bytes) vec_load_up_to(at, bytes, sizeof(float))
#define store_up_to(at, v, bytes) vec_store_up_to(at, v, bytes, sizeof(float))

static void fused_maps(char *dst, const char *src, size_t bytes, const pp_fused_map *maps,
                       const double *params) {
    vec v[TILE_VECTORS];
    size_t at = 0;
    for (; at + TILE_BYTES <= bytes; at += TILE_BYTES) {
        EACH_VECTOR (i, TILE_VECTORS)
            v[i] = vec_load(src + at + i * VEC_BYTES);
        apply_maps(v, TILE_VECTORS, maps, params);
        EACH_VECTOR (i, TILE_VECTORS)
            vec_store(dst + at + i * VEC_BYTES, v[i]);
    }
    for (; at < bytes; at += VEC_BYTES) {
        v[0] = load_up_to(src + at, bytes - at);
        apply_maps(v, 1, maps, params);
        store_up_to(dst + at, v[0], bytes - at);
    }
}
#endif

#if VEC_PERMUTES
/* A whole number of rows need not fill a vector. The first loop stores all of it anyway, and the
 * next store overwrites the excess. */
static void gain(char *dst, const char *src, const char *gains, const pp_shuffle *repeat,
                 size_t rows) {
    const vec order = vec_load(repeat->order);
    const size_t gain_step = repeat->vector_rows * sizeof(float);
    const size_t repeats = repeat->repeats;
    const size_t step = gain_step * repeats;
    size_t left = rows * sizeof(float), at = 0;
    /* A row has two cells or more, so while half a vector of gains is left, so is a whole one of
     * cells. */
    for (; left >= VEC_BYTES / 2; left -= gain_step, gains += gain_step, at += step)
        vec_store(dst + at, vec_mul_f32(vec_load(src + at), vec_permute_half(gains, order)));
    if (left == 0) return;
    const vec last = load_up_to(gains, left);
    for (size_t done = 0; done < left; done += gain_step, at += step) {
        const size_t bytes = (left - done) * repeats;
        const vec repeated = vec_permute(last, last, order, done, sizeof(float));
        store_up_to(dst + at, vec_mul_f32(load_up_to(src + at, bytes), repeated), bytes);
    }
}
#endif

const pp_fused_kernels PP_PASTE(pp_fused_kernels, PP_ISA) = {
#if VEC_IS_LANE
    .maps = NULL,
#else
    .maps = fused_maps,
#endif
#if VEC_PERMUTES
    .gain = gain,
#endif
};
