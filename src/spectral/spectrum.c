#include "spectral/spectrum.h"

#include <kiss_fft.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "core/layout.h"
#include "spectral/taper.h"

_Static_assert(sizeof(kiss_fft_cpx) == 2 * sizeof(float), "KissFFT must be built for float");

static bool is_good_size(int64_t n) {
    for (int64_t factor = 2; factor <= 5; factor++) {
        while (n % factor == 0)
            n /= factor;
    }
    return n == 1;
}

int64_t pp_spectrum_good_size(int64_t n, int step) {
    while (!is_good_size(n))
        n += step;
    return n;
}

/* An even count of samples is read as half as many complex points. */
static size_t points_for(size_t n) {
    return n % 2 ? n : n / 2;
}

static size_t fft_bytes(size_t n) {
    size_t bytes = 0;
    kiss_fft_alloc((int)points_for(n), 0, NULL, &bytes);
    return (size_t)pp_align((int64_t)bytes);
}

size_t pp_spectrum_table_bytes(size_t n) {
    return fft_bytes(n) + 2 * (n / 4 + 1) * sizeof(float);
}

pp_spectrum pp_spectrum_plan(size_t n, double power, void *tables) {
    size_t bytes = fft_bytes(n);
    float *cosines = (float *)((char *)tables + bytes), *sines = cosines + n / 4 + 1;
    for (size_t k = 0; k <= n / 4; k++) {
        cosines[k] = (float)cos(pp_turn_angle(k, n));
        sines[k] = (float)sin(pp_turn_angle(k, n));
    }
    return (pp_spectrum){n, power, kiss_fft_alloc((int)points_for(n), 0, tables, &bytes), cosines,
                         sines};
}

/* Scratch is two halves, each of which can hold the points and one more. */
static size_t half_cells(size_t n) {
    return (size_t)pp_align((int64_t)((points_for(n) + 1) * sizeof(kiss_fft_cpx))) / sizeof(float);
}

size_t pp_spectrum_scratch_cells(size_t n) {
    return 2 * half_cells(n);
}

static void transform(const pp_spectrum *spectrum, const float *from, float *to) {
    /* KissFFT would allocate for a single point too, which is its own transform. */
    if (spectrum->n <= 2) {
        memcpy(to, from, sizeof(kiss_fft_cpx));
    } else {
        kiss_fft(spectrum->fft, (const kiss_fft_cpx *)from, (kiss_fft_cpx *)to);
    }
}

static float *square_odd(const pp_spectrum *spectrum, float *restrict first,
                         float *restrict second) {
    for (size_t i = 0; i < spectrum->n; i++) {
        second[2 * i] = first[i];
        second[2 * i + 1] = 0;
    }
    transform(spectrum, second, first);
    for (size_t k = 0; k <= spectrum->n / 2; k++)
        second[k] = first[2 * k] * first[2 * k] + first[2 * k + 1] * first[2 * k + 1];
    return second;
}

/* Compilers can vectorise a loop that runs backwards only once the parts are apart. */
static void split_parts(float *restrict real, float *restrict imaginary,
                        const float *restrict points, size_t count) {
    for (size_t k = 0; k < count; k++) {
        real[k] = 0.5F * points[2 * k];
        imaginary[k] = 0.5F * points[2 * k + 1];
    }
}

/* Points k and m - k give bin k of the even samples' transform, E, and of the odd ones', O.
 * With T = O exp(-2 pi i k / n), bin k is E + T, and bin m - k is the conjugate of E - T. */
static void square_pairs(float *restrict low, float *restrict high, const float *restrict real,
                         const float *restrict imaginary, const pp_spectrum *spectrum) {
    const ptrdiff_t m = (ptrdiff_t)spectrum->n / 2;
    const float *restrict cosines = spectrum->cosines, *restrict sines = spectrum->sines;
    for (ptrdiff_t k = 0; k < (m + 1) / 2; k++) {
        const float even_re = real[k] + real[m - k], even_im = imaginary[k] - imaginary[m - k];
        const float odd_re = imaginary[k] + imaginary[m - k], odd_im = real[m - k] - real[k];
        const float turned_re = cosines[k] * odd_re + sines[k] * odd_im;
        const float turned_im = cosines[k] * odd_im - sines[k] * odd_re;
        const float low_re = even_re + turned_re, low_im = even_im + turned_im;
        const float high_re = even_re - turned_re, high_im = even_im - turned_im;
        low[k] = low_re * low_re + low_im * low_im;
        high[-k] = high_re * high_re + high_im * high_im;
    }
}

static float *square_even(const pp_spectrum *spectrum, float *first, float *second) {
    const size_t m = spectrum->n / 2;
    float *real = first, *imaginary = first + m + 1;
    transform(spectrum, first, second);
    split_parts(real, imaginary, second, m);
    real[m] = real[0];
    imaginary[m] = imaginary[0];
    square_pairs(second, second + m, real, imaginary, spectrum);
    if (m % 2 == 0)
        second[m / 2] = 4 * (real[m / 2] * real[m / 2] + imaginary[m / 2] * imaginary[m / 2]);
    return second;
}

const float *pp_spectrum_run(const pp_spectrum *spectrum, float *scratch) {
    const size_t n = spectrum->n;
    float *second = scratch + half_cells(n);
    float *bins =
        n % 2 ? square_odd(spectrum, scratch, second) : square_even(spectrum, scratch, second);
    if (spectrum->power == 1) {
        for (size_t k = 0; k <= n / 2; k++)
            bins[k] = sqrtf(bins[k]);
    } else if (spectrum->power != 2) {
        const float exponent = (float)(spectrum->power / 2);
        for (size_t k = 0; k <= n / 2; k++)
            bins[k] = powf(bins[k], exponent);
    }
    return bins;
}
