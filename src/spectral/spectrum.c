#include "spectral/spectrum.h"

#include <math.h>

#include "spectral/tables.h"

/* A batch must fit the second-level cache. Fewer spectra than these leave too many lanes empty. */
enum { MOST_BATCH_SAMPLES = 65536, LEAST_BATCH = 4 };

size_t pp_spectrum_best_batch(size_t n, pp_isa isa) {
    const size_t lanes = PP_TABLE_FOR(pp_spectral_kernels, isa)->lanes;
    return n * lanes <= MOST_BATCH_SAMPLES ? lanes : 1;
}

static const uint32_t *place_bins(pp_builder *builder, const pp_spectrum *spectrum,
                                  const pp_batch *batch) {
    const pp_fft_levels *layout = &spectrum->layout;
    const size_t lanes = spectrum->fft.kernels->lanes;
    uint32_t *places =
        pp_builder_allocate(builder, pp_vectors_for(layout->bins, lanes) * lanes * sizeof *places);
    for (size_t bin = 0; places && bin < layout->bins; bin++) {
        const size_t made =
            bin % layout->period < layout->kept ? bin : layout->rows * layout->period - bin;
        places[bin] = (uint32_t)(made / layout->period * batch->row_cells +
                                 made % layout->period * batch->spectra);
    }
    return places;
}

static bool plan_batch(pp_builder *builder, const pp_spectrum *spectrum, pp_batch *batch,
                       size_t spectra) {
    const size_t lanes = spectrum->fft.kernels->lanes;
    *batch = (pp_batch){.spectra = spectra,
                        .row_cells = pp_vectors_for(spectra * spectrum->layout.kept, lanes) * lanes,
                        .row_places = pp_fft_place_rows(builder, &spectrum->fft, spectra)};
    if (spectra > 1) batch->bin_places = place_bins(builder, spectrum, batch);
    return batch->row_places && (spectra == 1 || batch->bin_places);
}

/* A vector's worth, half of that, and one. */
static bool plan_batches(pp_builder *builder, pp_spectrum *spectrum, size_t best, size_t most) {
    pp_batch *batch = spectrum->batches;
    for (size_t spectra = best; spectra >= pp_max_size(best / 2, LEAST_BATCH); spectra /= 2) {
        if (spectra <= most && !plan_batch(builder, spectrum, batch++, spectra)) return false;
    }
    if (!plan_batch(builder, spectrum, batch, 1)) return false;
    spectrum->layout.row_cells = batch->row_cells;
    return true;
}

/* A transform reads `rows` rows of samples, and the last vector of each whole. */
static size_t samples_in_rows(const pp_fft *fft, size_t rows) {
    return (rows - 1) * fft->shape.columns + fft->row_points * fft->kernels->lanes;
}

static bool plan_direct(pp_builder *builder, pp_spectrum *spectrum,
                        const pp_spectrum_design *design) {
    spectrum->samples_read = samples_in_rows(&spectrum->fft, spectrum->fft.shape.rows);
    return pp_fft_plan_real(builder, &spectrum->fft, &design->taper);
}

static bool plan_bluestein(pp_builder *builder, pp_spectrum *spectrum,
                           const pp_spectrum_design *design, pp_state_layout *scratch) {
    pp_bluestein *bluestein = pp_builder_allocate(builder, sizeof *bluestein);
    if (!bluestein ||
        !pp_bluestein_plan(builder, bluestein, design->n, &design->taper, &spectrum->fft))
        return false;
    spectrum->bluestein = bluestein;
    spectrum->samples_read = samples_in_rows(&bluestein->forward, bluestein->sample_rows);
    spectrum->bluestein_scratch = pp_reserve(scratch, 1, pp_bluestein_scratch_bytes(bluestein));
    return true;
}

bool pp_spectrum_plan(pp_builder *builder, pp_spectrum *spectrum, const pp_spectrum_design *design,
                      size_t most, pp_state_layout *scratch) {
    const pp_spectral_kernels *kernels = PP_TABLE_FOR(pp_spectral_kernels, builder->plan.info.isa);
    pp_fft_shape shape;
    const bool is_direct = pp_fft_shape_real(design->n, &shape);
    if (!is_direct) shape = pp_fft_shape_convolution(design->n + design->n / 2);
    pp_fft *fft = &spectrum->fft;
    *fft = pp_fft_measure(kernels, shape);
    spectrum->level = design->power == 2 ? kernels->power : kernels->magnitude;
    spectrum->has_power_of_rows =
        kernels->power_of_rows && design->power == 2 && shape.columns == PP_FFT_MOST_RADIX;
    spectrum->power = design->power == 2 ? 1 : (float)design->power;
    const size_t bins = design->n / 2 + 1;
    spectrum->layout = (pp_fft_levels){.rows = shape.columns,
                                       .period = shape.rows,
                                       .kept = fft->kept_rows,
                                       .bins = bins,
                                       .whole_periods = bins / shape.rows};
    const size_t best = pp_spectrum_best_batch(design->n, builder->plan.info.isa);
    if (!pp_fft_plan(builder, fft) || !plan_batches(builder, spectrum, best, most)) return false;

    /* The levels lie between the other two, as their readers go a little past both ends. */
    const pp_batch *largest = spectrum->batches;
    spectrum->matrices = pp_reserve(scratch, (int64_t)largest->spectra, fft->matrix_bytes);
    spectrum->levels =
        pp_reserve(scratch, (int64_t)shape.columns, largest->row_cells * sizeof(float));
    spectrum->group = pp_reserve(scratch, 1, fft->group_bytes);
    return is_direct ? plan_direct(builder, spectrum, design)
                     : plan_bluestein(builder, spectrum, design, scratch);
}

const float *pp_spectrum_finish(const pp_spectrum *spectrum, char *scratch, const pp_batch *batch) {
    const pp_fft *fft = &spectrum->fft;
    const size_t row_cells = batch->row_cells;
    char *matrices = scratch + spectrum->matrices, *group = scratch + spectrum->group;
    float *levels = (float *)(scratch + spectrum->levels);
    for (size_t first = 0; first < row_cells; first += fft->kernels->lanes) {
        const uint32_t *places = batch->row_places + 2 * first;
        if (spectrum->has_power_of_rows) {
            fft->kernels->power_of_rows(levels + first, row_cells, matrices, places,
                                        fft->along.layers->roots);
        } else {
            pp_fft_rows(fft, group, matrices, places);
            spectrum->level(levels + first, row_cells, group, fft->frequencies, fft->shape.columns);
        }
    }
    for (size_t row = 0; spectrum->power != 1 && row < fft->shape.columns; row++) {
        float *cells = levels + row * row_cells;
        for (size_t i = 0; i < batch->spectra * fft->kept_rows; i++)
            cells[i] = powf(cells[i], spectrum->power);
    }
    return levels;
}
