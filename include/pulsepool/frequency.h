/** The frequency axis of a plan's results, for labelling a spectrum. */
#ifndef PULSEPOOL_FREQUENCY_H
#define PULSEPOOL_FREQUENCY_H

#include "pulsepool/plan.h"

/** Writes the frequency, in hertz, of each cell on the first frame axis of `output`, which is 0 for
 *  the main one. `count` is that axis's length; with `hertz` at NULL and a `count` of 0, the call
 *  only asks whether the axis has frequencies.
 *
 *  A bin of an stft has its own frequency, a mel band that of its peak, and a pool over either that
 *  of its window's middle. They rise from cell to cell. Padding has none, and gets NaN.
 *
 *  PP_ERROR_CHAIN if there are none: without an stft or a rate; after a dct, a fir or a concat on
 *  that axis, or a pool of it into one cell; and after a join of unlike frequencies.
 *  It allocates, and so may give PP_ERROR_MEMORY. [any thread; not real-time] */
PP_API pp_status pp_plan_frequencies(const pp_plan *plan, int output, double *hertz, size_t count);

#endif
