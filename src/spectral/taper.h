/** The weights over an stft's samples. The chain language calls this its `window`. */
#ifndef PP_SPECTRAL_TAPER_H
#define PP_SPECTRAL_TAPER_H

#include "pulsepool/spectral.h"

/** `part` / `whole` of a turn, in radians. */
static inline double pp_turn_angle(size_t part, size_t whole) {
    return 6.283185307179586 * (double)part / (double)whole;
}

void pp_taper_fill(float *weights, size_t count, pp_stft_window window);

/** Weighs `count` samples of one channel, which lie `channels` cells apart. */
void pp_taper_apply(float *restrict out, const float *restrict samples, size_t channels,
                    const float *restrict weights, size_t count);

#endif
