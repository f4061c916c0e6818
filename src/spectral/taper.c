#include "spectral/taper.h"

#include <math.h>

#include "core/compiler.h"

void pp_taper_fill(float *weights, size_t count, pp_stft_window window) {
    static const double means[] = {
        [PP_STFT_HANN] = 0.5, [PP_STFT_HAMMING] = 0.54, [PP_STFT_RECT] = 1};
    /* As in SciPy, a taper of one sample keeps that sample. */
    const double mean = count == 1 ? 1 : means[window];
    for (size_t i = 0; i < count; i++)
        weights[i] = (float)(mean - (1 - mean) * cos(pp_turn_angle(i, count)));
}

PP_INLINE void apply(float *restrict out, const float *restrict samples, size_t channels,
                     const float *restrict weights, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = samples[i * channels] * weights[i];
}

void pp_taper_apply(float *restrict out, const float *restrict samples, size_t channels,
                    const float *restrict weights, size_t count) {
    /* A constant step lets the compiler load whole vectors. */
    switch (channels) {
    case 1: apply(out, samples, 1, weights, count); break;
    case 2: apply(out, samples, 2, weights, count); break;
    default: apply(out, samples, channels, weights, count);
    }
}
