/** What `mel` needs to know of the stft before it. */
#ifndef PP_SPECTRAL_STFT_H
#define PP_SPECTRAL_STFT_H

#include "spectral/mel_bank.h"

/** The transform's size if `node` is an stft; otherwise 0. */
int64_t pp_stft_size(const pp_node *node);

/** The step of an stft, or of `host`, a mel that has absorbed one and whose bank is `bank`. */
pp_step *pp_stft_lower(pp_builder *builder, pp_node *host, const pp_mel_bank *bank);

#endif
