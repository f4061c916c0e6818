/** The weights over an stft's samples. The chain language calls this its `window`. */
#ifndef PP_SPECTRAL_TAPER_H
#define PP_SPECTRAL_TAPER_H

#include "pulsepool/spectral.h"

typedef struct pp_taper {
    pp_stft_window window;
    size_t length;
} pp_taper;

/** 0 past the taper's length. */
double pp_taper_weight(const pp_taper *taper, size_t sample);

#endif
