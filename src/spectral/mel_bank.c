#include "spectral/mel_bank.h"

#include <math.h>

#include "core/compiler.h"

/* Slaney's scale is linear up to a knee, and then takes 27 mels for each factor of 6.4. */
static const double knee_hertz = 1000, knee_mels = 15;

static double to_mels(double hertz, bool htk) {
    if (htk) return 2595 * log10(1 + hertz / 700);
    if (hertz < knee_hertz) return hertz / knee_hertz * knee_mels;
    return knee_mels + 27 * log(hertz / knee_hertz) / log(6.4);
}

static double to_hertz(double mels, bool htk) {
    if (htk) return 700 * (pow(10, mels / 2595) - 1);
    if (mels < knee_mels) return mels / knee_mels * knee_hertz;
    return knee_hertz * pow(6.4, (mels - knee_mels) / 27);
}

/* In bins. Band b rises from corner b to corner b + 1, and falls to corner b + 2. */
static double corner(const pp_mel_design *design, size_t index) {
    const pp_mel *mel = &design->mel;
    const double low = to_mels(mel->fmin, mel->htk), high = to_mels(mel->fmax, mel->htk);
    const double mels = low + (high - low) * (double)index / (double)(mel->bands + 1);
    return to_hertz(mels, mel->htk) / design->bin_hertz;
}

/* The bins strictly between two corners. */
static pp_mel_band band_between(const pp_mel_design *design, double left, double right) {
    const double first = floor(left) + 1, end = fmin(ceil(right), (double)design->bins);
    return first < end ? (pp_mel_band){(uint32_t)first, (uint32_t)(end - first)} : (pp_mel_band){0};
}

size_t pp_mel_bank_bytes(const pp_mel_design *design) {
    const size_t band_count = (size_t)design->mel.bands;
    size_t weights = 0;
    for (size_t b = 0; b < band_count; b++)
        weights += band_between(design, corner(design, b), corner(design, b + 2)).bin_count;
    return band_count * sizeof(pp_mel_band) + weights * sizeof(float);
}

pp_mel_bank pp_mel_bank_plan(const pp_mel_design *design, void *tables) {
    const size_t band_count = (size_t)design->mel.bands;
    pp_mel_band *bands = tables;
    float *weights = (float *)(bands + band_count);
    const pp_mel_bank bank = {band_count, bands, weights};
    for (size_t b = 0; b < band_count; b++) {
        const double left = corner(design, b), peak = corner(design, b + 1);
        const double right = corner(design, b + 2);
        const double height =
            design->mel.norm == PP_MEL_NORM_NONE ? 1 : 2 / ((right - left) * design->bin_hertz);
        bands[b] = band_between(design, left, right);
        for (uint32_t i = 0; i < bands[b].bin_count; i++) {
            const double bin = bands[b].first_bin + i;
            *weights++ = (float)(height * fmin((bin - left) / (peak - left),
                                               (right - bin) / (right - peak)));
        }
    }
    return bank;
}

/* Four sums side by side fill a vector, in an order that no compiler may change. */
PP_INLINE float weigh(const float *bins, size_t step, const float *weights, size_t count) {
    enum { LANES = 4 };
    float sums[LANES] = {0};
    for (; count >= LANES; count -= LANES, bins += LANES * step, weights += LANES) {
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += bins[lane * step] * weights[lane];
    }
    float sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    for (size_t i = 0; i < count; i++)
        sum += bins[i * step] * weights[i];
    return sum;
}

PP_INLINE void run(const pp_mel_bank *bank, float *restrict out, const float *restrict in,
                   size_t channels) {
    const float *weights = bank->weights;
    for (size_t b = 0; b < bank->band_count; b++) {
        const pp_mel_band band = bank->bands[b];
        for (size_t channel = 0; channel < channels; channel++)
            *out++ =
                weigh(in + band.first_bin * channels + channel, channels, weights, band.bin_count);
        weights += band.bin_count;
    }
}

void pp_mel_bank_run(const pp_mel_bank *bank, float *restrict out, const float *restrict in,
                     size_t channels) {
    if (channels == 1) {
        run(bank, out, in, 1);
    } else {
        run(bank, out, in, channels);
    }
}
