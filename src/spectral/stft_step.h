/** The step of an stft, with or without the mel after it. It reads windows, and has no history. */
#ifndef PP_SPECTRAL_STFT_STEP_H
#define PP_SPECTRAL_STFT_STEP_H

#include "spectral/emphasis.h"
#include "spectral/mel_bank.h"
#include "spectral/spectrum.h"

/** The fewest windows whose channels make whole batches of `batch`, a power of two. */
static inline size_t pp_windows_to_fill(size_t batch, size_t channels) {
    for (; batch > 1 && channels % 2 == 0; channels /= 2)
        batch /= 2;
    return batch;
}

/** `bank` is NULL for none. NULL after failing the builder. */
pp_step *pp_stft_step_create(pp_builder *builder, const pp_node *host, const pp_window *window,
                             const pp_spectrum_design *design, const pp_emphasis *emphasis,
                             const pp_mel_bank *bank);

#endif
