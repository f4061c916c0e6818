/** How a transform is cut up: into a matrix, and each side of that into radices. The choice rests
 *  on the size alone, so that every instruction set does the same arithmetic. */
#ifndef PP_SPECTRAL_FFT_SHAPE_H
#define PP_SPECTRAL_FFT_SHAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Enough for any length under 2^24, with a 0 to end the list. */
enum { PP_FFT_MOST_LAYERS = 24 };

typedef struct pp_fft_shape {
    size_t rows, columns;
    size_t real_radix; /**< of the first layer down the columns; 0 for complex samples */
} pp_fft_shape;

/** The quickest shape for `n` real samples. False if a prime factor of `n` has no butterfly. */
bool pp_fft_shape_real(size_t n, pp_fft_shape *shape);

/** The quickest for a convolution of at least `n` points, which transforms the matrix and then its
 *  transpose. */
pp_fft_shape pp_fft_shape_convolution(size_t n);

/** The radices of the layers along a side of `length`, in their order, and then a 0. */
void pp_fft_radices(size_t length, uint8_t radices[PP_FFT_MOST_LAYERS]);

#endif
