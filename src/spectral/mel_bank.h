/** A bank of triangular filters, evenly spaced in mels. Each keeps only the bins under it. */
#ifndef PP_SPECTRAL_MEL_BANK_H
#define PP_SPECTRAL_MEL_BANK_H

#include "pulsepool/spectral.h"

/** What a bank is made from. `mel` has its defaults filled in. */
typedef struct pp_mel_design {
    pp_mel mel;
    size_t bins;
    double bin_hertz;
} pp_mel_design;

typedef struct pp_mel_band {
    uint32_t first_bin, bin_count;
} pp_mel_band;

typedef struct pp_mel_bank {
    size_t band_count;
    const pp_mel_band *bands;
    const float *weights; /**< those of each band in turn */
} pp_mel_bank;

size_t pp_mel_bank_bytes(const pp_mel_design *design);

/** `tables` is aligned for any type, and outlives the result. */
pp_mel_bank pp_mel_bank_plan(const pp_mel_design *design, void *tables);

/** One frame of [bins, channels] becomes one of [bands, channels]. */
void pp_mel_bank_run(const pp_mel_bank *bank, float *restrict out, const float *restrict in,
                     size_t channels);

#endif
