/** The kernels of the FFT and of mel. fft.h shows how the FFT's fit together.
 *
 *  A *point* is a vector of real parts followed by a vector of imaginary ones. No kernel combines
 *  two lanes of a point, so a result's bits depend neither on its lane nor on how many there
 *  are. */
#ifndef PP_SPECTRAL_KERNELS_H
#define PP_SPECTRAL_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#include "core/config.h"

enum { PP_FFT_MOST_RADIX = 16 };

/** X(radix) for each butterfly on complex points, and for each on real samples. */
#define PP_EACH_RADIX(X) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(11) X(13) X(16)
#define PP_EACH_REAL_RADIX(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(10) X(12) X(16)

/** One layer of a decimation in frequency. It cuts each block of `radix` x `stride` points into
 *  `radix` blocks of `stride`, in place. */
typedef struct pp_fft_layer pp_fft_layer;

typedef void pp_fft_layer_kernel(char *points, const pp_fft_layer *layer);

struct pp_fft_layer {
    pp_fft_layer_kernel *run;
    size_t stride, blocks;
    const float *roots;   /**< the cosine and the sine of each multiple of 2 pi / radix */
    const char *twiddles; /**< radix - 1 points for each butterfly of a block; NULL if all are 1 */
};

/** The first layer over real samples, which also tapers them. It gives radix / 2 + 1 blocks, as the
 *  others would be their conjugates. */
typedef struct pp_fft_real_layer {
    size_t rows;    /**< between a butterfly's samples */
    size_t columns; /**< samples in a row. A row's last vector is read whole. */
    const float *roots;
    const char *factors; /**< for each butterfly: radix vectors of taper, then radix / 2 twiddles */
} pp_fft_real_layer;

typedef void pp_fft_real_layer_kernel(char *points, const float *samples,
                                      const pp_fft_real_layer *layer);

/** Writes a vector for each of `count` points. Point i's goes to row `rows`[i] of `levels`. */
typedef void pp_fft_level_kernel(float *levels, size_t row_cells, const char *points,
                                 const uint32_t *rows, size_t count);

/** Where the levels of one spectrum lie. Row q starts with bin q x `period`. */
typedef struct pp_fft_levels {
    size_t rows, row_cells;
    size_t period;
    size_t kept; /**< bins in a row; the rest of a period mirrors another row */
    size_t bins, whole_periods;
} pp_fft_levels;

enum { PP_MEL_QUAD = 4 };

/** As many mel bands as a vector has lanes. Each takes `quads` runs of four bins. */
typedef struct pp_mel_groups {
    size_t bands;
    const uint32_t *starts; /**< for each group: `quads`, then each quad's first bin in each band */
    const char *taps; /**< for each quad of a group: four vectors of weights, and four of masks */
} pp_mel_groups;

typedef struct pp_mel_band {
    uint32_t first_bin, bin_count;
} pp_mel_band;

/** The same filters, one after another. */
typedef struct pp_mel_bands {
    size_t count;
    const pp_mel_band *bands;
    const float *weights;
} pp_mel_bands;

/** Mel counts a bin with none of these bits as 0. It is under 2^-111, and its product with a weight
 *  might be subnormal, which is slow. */
#define PP_MEL_AUDIBLE_BITS 0x78000000U

typedef struct pp_spectral_kernels {
    size_t lanes;
    pp_fft_real_layer_kernel *real_layer[PP_FFT_MOST_RADIX + 1];
    pp_fft_layer_kernel *layer[PP_FFT_MOST_RADIX + 1];
    /** Makes a point of each column of `lanes` rows. A row is `row_points` long, and `rows`
     *  has two offsets for each: of its first real parts, and of its first imaginary ones. */
    void (*transpose)(char *out, const char *points, const uint32_t *rows, size_t row_points);
    pp_fft_level_kernel *power, *magnitude;
    /** `transpose`, the one layer and `power` in registers, for rows of PP_FFT_MOST_RADIX columns.
     *  Most sizes have such rows. It may be NULL. */
    void (*power_of_rows)(float *levels, size_t row_cells, const char *points, const uint32_t *rows,
                          const float *roots);
    /** Puts one spectrum's bins in order. It reads a vector past both ends of `levels`. */
    void (*unfold)(float *bins, const float *levels, const pp_fft_levels *layout);
    /** Makes `count` planes of `cells` from the first `count` lanes of the vectors at `from` +
     *  `places`[i]. It reads `places` up to a whole number of vectors. */
    void (*lanes_to_planes)(float *planes, const float *from, const uint32_t *places, size_t cells,
                            size_t count);
    /** Rows of real samples times complex factors. A row's last vector is read whole. */
    void (*modulate)(char *points, const float *samples, const char *factors, size_t rows,
                     size_t columns);
    /** Multiplies point i by the factor in row `rows`[i], and writes it at that place in `out` with
     *  its two parts exchanged. */
    void (*filter)(char *out, const char *factors, size_t row_bytes, const char *points,
                   const uint32_t *rows, size_t count);
    /** One spectrum, with bands in the lanes. It may read a quad past the last bin. */
    void (*mel)(float *bands, const float *bins, const pp_mel_groups *groups);
    /** A spectrum in each lane, to the same bits. Bin k is the vector at `levels` + `places`[k]. */
    void (*mel_of_lanes)(char *bands, const float *levels, const uint32_t *places,
                         const pp_mel_bands *bank);
} pp_spectral_kernels;

PP_DECLARE_TABLES(pp_spectral_kernels);

#endif
