/** A bank of triangular filters, evenly spaced in mels. Each keeps only the bins under it. */
#ifndef PP_SPECTRAL_MEL_BANK_H
#define PP_SPECTRAL_MEL_BANK_H

#include "pulse/builder.h"
#include "pulsepool/spectral.h"
#include "spectral/kernels.h"

/** What a bank is made from. `mel` has its defaults filled in. */
typedef struct pp_mel_design {
    pp_mel mel;
    size_t bins;
    double bin_hertz;
} pp_mel_design;

typedef struct pp_mel_bank {
    const pp_spectral_kernels *kernels;
    pp_mel_bands bands;
    pp_mel_groups groups;
    const uint32_t *band_places; /**< of each band's vector, for `lanes_to_planes` */
} pp_mel_bank;

/** A `band` that is not whole lies between two, evenly in mels. */
double pp_mel_peak_hertz(const pp_mel_design *design, double band);

/** How many bands have no bin under them. */
size_t pp_mel_empty_bands(const pp_mel_design *design);

/** False after failing the builder. */
bool pp_mel_bank_plan(pp_builder *builder, pp_mel_bank *bank, const pp_mel_design *design);

#endif
