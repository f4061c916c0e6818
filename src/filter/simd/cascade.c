/** The kernels of filter/cascade_kernels.h, for one instruction set. */
#include <math.h>
#include <stdbool.h>

#include "filter/cascade_kernels.h"

#define LANE double
#include "core/simd/vec.h"

enum { LANE_BYTES = sizeof(double), LANES = VEC_BYTES / LANE_BYTES };

/* The last two values of a signal. */
typedef struct past {
    vec last, before;
} past;

typedef struct coefficients {
    vec b0, b1, b2, a1, a2;
} coefficients;

PP_INLINE coefficients splat_biquad(const pp_biquad *biquad) {
    return (coefficients){.b0 = vec_splat_f64(biquad->b0),
                          .b1 = vec_splat_f64(biquad->b1),
                          .b2 = vec_splat_f64(biquad->b2),
                          .a1 = vec_splat_f64(biquad->a1),
                          .a2 = vec_splat_f64(biquad->a2)};
}

/* The last output comes in last, so that all the rest can be worked out while it is awaited. */
PP_INLINE vec next_output(const coefficients *c, vec x, past in, past out) {
    const vec older = vec_sum_f64(vec_mul_f64(c->b1, in.last), vec_mul_f64(c->b2, in.before));
    const vec forward = vec_sum_f64(vec_mul_f64(c->b0, x), older);
    return vec_sub_f64(vec_sub_f64(forward, vec_mul_f64(c->a2, out.before)),
                       vec_mul_f64(c->a1, out.last));
}

PP_INLINE past load_past(const pp_cascade_run *run, size_t cell, size_t signal) {
    const double *at = run->state + 2 * signal * run->frame_cells + cell;
    return (past){.last = vec_load(at), .before = vec_load(at + run->frame_cells)};
}

PP_INLINE void store_past(const pp_cascade_run *run, size_t cell, size_t signal, past values) {
    double *at = run->state + 2 * signal * run->frame_cells + cell;
    vec_store(at, values.last);
    vec_store(at + run->frame_cells, values.before);
}

PP_INLINE vec load_cells(const char *cells, size_t index, bool is_f32) {
    return is_f32 ? vec_load_f32_as_f64((const float *)cells + index)
                  : vec_load((const double *)cells + index);
}

PP_INLINE void store_cells(char *cells, size_t index, vec v, bool is_f32) {
    if (is_f32) {
        vec_store_f64_as_f32((float *)cells + index, v);
    } else {
        vec_store((double *)cells + index, v);
    }
}

PP_INLINE bool is_all_finite(vec v) {
#if VEC_IS_LANE
    return isfinite(v);
#else
    const vec exponents = vec_and(v, vec_splat_u64(UINT64_C(0x7ff) << 52));
    return !vec_any_above_i32(exponents, vec_splat_u32(0x7fefffff));
#endif
}

PP_INLINE vec where_finite(vec x, vec then, vec otherwise) {
    return vec_where_below_f64(vec_abs_f64(x), vec_splat_f64(INFINITY), then, otherwise);
}

PP_INLINE past advance_where_finite(vec x, past old, vec newest) {
    return (past){.last = where_finite(x, newest, old.last),
                  .before = where_finite(x, old.last, old.before)};
}

/* One vector of cells, some of which are not finite. The arithmetic is that of `filter`. */
static PP_NOINLINE void filter_around_gaps(const pp_cascade_run *run, size_t cell, size_t count,
                                           bool is_f32) {
    for (size_t frame = 0, at = cell; frame < run->frames; frame++, at += run->frame_cells) {
        const vec input = load_cells(run->src, at, is_f32);
        vec x = input;
        past in = load_past(run, cell, 0);
        for (size_t i = 0; i < count; i++) {
            const coefficients c = splat_biquad(&run->biquads[i]);
            const past out = load_past(run, cell, i + 1);
            store_past(run, cell, i, advance_where_finite(input, in, x));
            x = next_output(&c, x, in, out);
            in = out;
        }
        store_past(run, cell, count, advance_where_finite(input, in, x));
        store_cells(run->dst, at, where_finite(input, x, input), is_f32);
    }
}

/* No input is checked. One that is not finite spoils every later output, so the last output tells
 * whether the run must be done again, from the state that has not been overwritten yet. */
PP_INLINE size_t filter(const pp_cascade_run *given, size_t cell, size_t count, bool is_f32) {
    const pp_cascade_run run = *given;
    coefficients c[PP_MOST_BIQUADS];
    EACH_VECTOR (i, count)
        c[i] = splat_biquad(&run.biquads[i]);
    for (; cell + LANES <= run.frame_cells; cell += LANES) {
        past signals[PP_MOST_BIQUADS + 1];
        EACH_VECTOR (i, count + 1)
            signals[i] = load_past(&run, cell, i);
        PP_UNROLLED_TWICE for (size_t left = run.frames, at = cell; left;
                               left--, at += run.frame_cells) {
            vec x = load_cells(run.src, at, is_f32);
            EACH_VECTOR (i, count) {
                const vec y = next_output(&c[i], x, signals[i], signals[i + 1]);
                signals[i] = (past){.last = x, .before = signals[i].last};
                x = y;
            }
            signals[count] = (past){.last = x, .before = signals[count].last};
            store_cells(run.dst, at, x, is_f32);
        }
        if (!is_all_finite(signals[count].last)) {
            filter_around_gaps(given, cell, count, is_f32);
            continue;
        }
        EACH_VECTOR (i, count + 1)
            store_past(&run, cell, i, signals[i]);
    }
    return cell;
}

#define KERNEL(type, count, is_f32)                                                                \
    static size_t filter_##type##_##count(const pp_cascade_run *run, size_t cell) {                \
        return filter(run, cell, count, is_f32);                                                   \
    }

#if PP_WITH_F32
KERNEL(f32, 1, true)
KERNEL(f32, 2, true)
KERNEL(f32, 3, true)
#endif
#if PP_WITH_F64
KERNEL(f64, 1, false)
KERNEL(f64, 2, false)
KERNEL(f64, 3, false)
#endif

const pp_cascade_kernels PP_PASTE(pp_cascade_kernels, PP_ISA) = {
    .lanes = LANES,
#if PP_WITH_F32
    .f32 = {filter_f32_1, filter_f32_2, filter_f32_3},
#endif
#if PP_WITH_F64
    .f64 = {filter_f64_1, filter_f64_2, filter_f64_3},
#endif
};
