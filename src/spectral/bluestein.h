/** Bluestein's algorithm, for a size with a prime factor that has no butterfly.
 *
 *  With the chirp c[j] = exp(pi i j^2 / n), bin k has the magnitude of the sum over j of
 *  x[j] c[j] conj(c[k - j]). That is a convolution, which two FFTs of a better size compute. Only
 *  half the bins are wanted, so 1.5 n points are enough. */
#ifndef PP_SPECTRAL_BLUESTEIN_H
#define PP_SPECTRAL_BLUESTEIN_H

#include "spectral/fft.h"

/** All that comes before the second FFT. */
typedef struct pp_bluestein {
    pp_fft forward;
    const uint32_t *row_places;
    size_t sample_rows;   /**< of its matrix; zeros follow them */
    const char *chirp;    /**< times the taper */
    const char *response; /**< the spectrum of the conjugate chirp, laid out as the second matrix */
} pp_bluestein;

/** `second` is the other FFT, measured. False after failing the builder. */
bool pp_bluestein_plan(pp_builder *builder, pp_bluestein *bluestein, size_t n,
                       const pp_taper *taper, const pp_fft *second);

/** The bytes of scratch that it needs. */
size_t pp_bluestein_scratch_bytes(const pp_bluestein *bluestein);

/** Fills the second FFT's matrix. */
void pp_bluestein_run(const pp_bluestein *bluestein, char *second, const float *samples,
                      char *scratch);

#endif
