/** What the frequency axis needs to know of a `mel`. */
#ifndef PP_SPECTRAL_MEL_H
#define PP_SPECTRAL_MEL_H

#include "spectral/mel_bank.h"

const pp_mel_design *pp_mel_design_of(const pp_node *mel);

#endif
