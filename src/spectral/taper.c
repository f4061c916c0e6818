#include "spectral/taper.h"

#include <math.h>

#include "spectral/tables.h"

double pp_taper_weight(const pp_taper *taper, size_t sample) {
    static const double means[] = {
        [PP_STFT_HANN] = 0.5, [PP_STFT_HAMMING] = 0.54, [PP_STFT_RECT] = 1};
    if (sample >= taper->length) return 0;
    /* As in SciPy, a taper of one sample keeps that sample. */
    if (taper->length == 1) return 1;
    if (taper->window == PP_STFT_POVEY) {
        const double cosine = pp_root_of_unity((int64_t)sample, (int64_t)taper->length - 1).re;
        return pow(0.5 - 0.5 * cosine, 0.85);
    }
    const double mean = means[taper->window];
    return mean - (1 - mean) * pp_root_of_unity((int64_t)sample, (int64_t)taper->length).re;
}
