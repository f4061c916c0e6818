/** The kernel of spectral/emphasis.h, for one instruction set. */
#include "spectral/emphasis.h"

#include <math.h>

#define LANE double
#include "core/simd/vec.h"

/* The mean has this many partial sums, whatever the width of a vector. */
enum { PARTS = 16, LANE_BYTES = sizeof(double), LANES = VEC_BYTES / LANE_BYTES };

static float mean_of(const float *samples, size_t count) {
    vec sums[PARTS / LANES];
    double parts[PARTS];
    size_t at = 0;
    EACH_VECTOR (i, PARTS / LANES)
        sums[i] = vec_splat_f64(0);
    for (; at + PARTS <= count; at += PARTS) {
        EACH_VECTOR (i, PARTS / LANES)
            sums[i] = vec_sum_f64(sums[i], vec_load_f32_as_f64(samples + at + i * LANES));
    }
    EACH_VECTOR (i, PARTS / LANES)
        vec_store(parts + i * LANES, sums[i]);
    for (size_t i = 0; at + i < count; i++)
        parts[i] += samples[at + i];
    double sum = 0;
    for (size_t i = 0; i < PARTS; i += 4)
        sum += (parts[i] + parts[i + 1]) + (parts[i + 2] + parts[i + 3]);
    return (float)(sum / (double)count);
}

/* A tiny sample counts as 0, as in the transform: its product might be subnormal, which is slow. */
PP_INLINE float emphasised(float sample, float before, float mean, float factor) {
    before -= mean;
    return sample - mean - factor * (fabsf(before) < 0x1p-63F ? 0 : before);
}

static void emphasise(float *out, const float *samples, size_t count, const pp_emphasis *emphasis) {
    const float mean = emphasis->detrends ? mean_of(samples, count) : 0, factor = emphasis->factor;
    out[0] = emphasised(samples[0], samples[0], mean, factor);
    PP_VECTORISED for (size_t i = 1; i < count; i++) out[i] =
        emphasised(samples[i], samples[i - 1], mean, factor);
}

const pp_emphasis_kernels PP_PASTE(pp_emphasis_kernels, PP_ISA) = {.emphasise = emphasise};
