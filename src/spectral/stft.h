/** What `mel` needs to know of the stft before it. */
#ifndef PP_SPECTRAL_STFT_H
#define PP_SPECTRAL_STFT_H

#include "pulse/builder.h"

/** The transform's size if `node` is an stft; otherwise 0. */
int64_t pp_stft_size(const pp_node *node);

#endif
