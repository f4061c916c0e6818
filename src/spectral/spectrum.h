/** The levels of the n / 2 + 1 bins of n tapered samples, for any n, a batch at a time. */
#ifndef PP_SPECTRAL_SPECTRUM_H
#define PP_SPECTRAL_SPECTRUM_H

#include "spectral/bluestein.h"

typedef struct pp_spectrum_design {
    size_t n;
    pp_taper taper; /**< it lies at the start of the samples, which does not change a magnitude */
    double power;
} pp_spectrum_design;

/** Spectra that are finished together. With several, each bin's levels end side by side, so all
 *  that follows can have a spectrum in each lane. */
typedef struct pp_batch {
    size_t spectra;
    size_t row_cells; /**< of the levels */
    const uint32_t *row_places;
    const uint32_t *bin_places; /**< of each bin among the levels; NULL for one spectrum */
} pp_batch;

enum { PP_BATCH_SIZES = 3 };

typedef struct pp_spectrum {
    size_t samples_read; /**< those past the taper must be 0 */
    pp_fft fft;
    const pp_bluestein *bluestein;    /**< NULL if `fft` is of the samples themselves */
    pp_batch batches[PP_BATCH_SIZES]; /**< from the largest down to one spectrum */
    pp_fft_level_kernel *level;
    bool has_power_of_rows;
    float power;          /**< still to be taken of the levels; 1 for none */
    pp_fft_levels layout; /**< of one spectrum */
    size_t matrices, group, levels, bluestein_scratch; /**< offsets in the scratch */
} pp_spectrum;

/** The most spectra that are worth a batch. */
size_t pp_spectrum_best_batch(size_t n, pp_isa isa);

/** A cycle of the loop asks for `most` spectra at most. False after failing the builder. */
bool pp_spectrum_plan(pp_builder *builder, pp_spectrum *spectrum, const pp_spectrum_design *design,
                      size_t most, pp_state_layout *scratch);

/** The largest batch of at most `spectra`, which is not 0. */
static inline const pp_batch *pp_spectrum_batch(const pp_spectrum *spectrum, size_t spectra) {
    const pp_batch *batch = spectrum->batches;
    while (batch->spectra > spectra)
        batch++;
    return batch;
}

/** Takes the samples of spectrum `index` of a batch. */
static inline void pp_spectrum_begin(const pp_spectrum *spectrum, char *scratch, size_t index,
                                     const float *samples) {
    char *matrix = scratch + spectrum->matrices + index * spectrum->fft.matrix_bytes;
    if (spectrum->bluestein) {
        pp_bluestein_run(spectrum->bluestein, matrix, samples,
                         scratch + spectrum->bluestein_scratch);
    } else {
        spectrum->fft.run_real_layer(matrix, samples, &spectrum->fft.real_layer);
    }
    pp_fft_side_run(&spectrum->fft.down, matrix);
}

/** The levels of the batch that has begun. They lie in the scratch. */
const float *pp_spectrum_finish(const pp_spectrum *spectrum, char *scratch, const pp_batch *batch);

/** Writes each spectrum of those levels as a plane of bins. */
static inline void pp_spectrum_write(const pp_spectrum *spectrum, float *planes,
                                     const float *levels, const pp_batch *batch) {
    const pp_spectral_kernels *kernels = spectrum->fft.kernels;
    if (batch->bin_places) {
        kernels->lanes_to_planes(planes, levels, batch->bin_places, spectrum->layout.bins,
                                 batch->spectra);
    } else {
        kernels->unfold(planes, levels, &spectrum->layout);
    }
}

#endif
