/** The power spectrum of n real samples, through KissFFT's complex transform. That one keeps no
 *  scratch in its tables, as the real one does, so threads can share them. */
#ifndef PP_SPECTRAL_SPECTRUM_H
#define PP_SPECTRAL_SPECTRUM_H

#include <stddef.h>
#include <stdint.h>

typedef struct pp_spectrum {
    size_t n;
    double power;
    struct kiss_fft_state *fft;
    const float *cosines, *sines; /**< of 2 pi k / n, for k up to n / 4 */
} pp_spectrum;

/** The nearest size to `n` that can be transformed, going by `step`, which is 1 or -1.
 *  KissFFT allocates on every call for a size with a prime factor over 5. */
int64_t pp_spectrum_good_size(int64_t n, int step);

size_t pp_spectrum_table_bytes(size_t n);

/** `tables` is aligned for any type, and outlives the result. */
pp_spectrum pp_spectrum_plan(size_t n, double power, void *tables);

/** The floats of scratch that a transform needs. */
size_t pp_spectrum_scratch_cells(size_t n);

/** Takes the samples from the start of `scratch`, and leaves n / 2 + 1 bins somewhere in it. */
const float *pp_spectrum_run(const pp_spectrum *spectrum, float *scratch);

#endif
