#include "spectral/mel_bank.h"

#include <math.h>
#include <string.h>

#include "spectral/tables.h"

/* Slaney's scale is linear up to a knee, and then takes 27 mels for each factor of 6.4. */
static const double knee_hertz = 1000, knee_mels = 15;

static double to_mels(double hertz, bool htk) {
    if (htk) return 2595 * log10(1 + hertz / 700);
    if (hertz < knee_hertz) return hertz / knee_hertz * knee_mels;
    return knee_mels + 27 * log(hertz / knee_hertz) / log(6.4);
}

static double to_hertz(double mels, bool htk) {
    if (htk) return 700 * (pow(10, mels / 2595) - 1);
    if (mels < knee_mels) return mels / knee_mels * knee_hertz;
    return knee_hertz * pow(6.4, (mels - knee_mels) / 27);
}

double pp_mel_peak_hertz(const pp_mel_design *design, double band) {
    const pp_mel *mel = &design->mel;
    const bool htk = mel->htk || mel->kaldi; /* their scales differ only by a factor */
    const double low = to_mels(mel->fmin, htk), high = to_mels(mel->fmax, htk);
    return to_hertz(low + (high - low) * (band + 1) / (double)(mel->bands + 1), htk);
}

/* In bins. Band b rises from corner b to corner b + 1, and falls to corner b + 2. */
static double corner(const pp_mel_design *design, size_t index) {
    return pp_mel_peak_hertz(design, (double)index - 1) / design->bin_hertz;
}

typedef struct triangle {
    double left, peak, right;
    size_t first_bin, bin_count; /* those strictly between `left` and `right` */
} triangle;

static triangle triangle_of(const pp_mel_design *design, size_t band) {
    triangle made = {.left = corner(design, band),
                     .peak = corner(design, band + 1),
                     .right = corner(design, band + 2)};
    const double first = floor(made.left) + 1, end = fmin(ceil(made.right), (double)design->bins);
    if (first < end) {
        made.first_bin = (size_t)first;
        made.bin_count = (size_t)(end - first);
    }
    return made;
}

/* Kaldi's sides are straight in mels, where the two are equally wide. */
static double kaldi_weight(const pp_mel_design *design, const triangle *band, double bin) {
    const double mels = to_mels(bin * design->bin_hertz, true);
    const double left = to_mels(band->left * design->bin_hertz, true);
    const double right = to_mels(band->right * design->bin_hertz, true);
    return fmax(2 * fmin(mels - left, right - mels) / (right - left), 0);
}

static float weight_of(const pp_mel_design *design, const triangle *band, size_t tap) {
    const double bin = (double)(band->first_bin + tap), width = band->right - band->left;
    if (design->mel.kaldi) return (float)kaldi_weight(design, band, bin);
    const double height =
        design->mel.norm == PP_MEL_NORM_NONE ? 1 : 2 / (width * design->bin_hertz);
    return (float)(height * fmin((bin - band->left) / (band->peak - band->left),
                                 (band->right - bin) / (band->right - band->peak)));
}

size_t pp_mel_empty_bands(const pp_mel_design *design) {
    size_t count = 0;
    for (size_t band = 0; band < (size_t)design->mel.bands; band++)
        count += triangle_of(design, band).bin_count == 0;
    return count;
}

static bool plan_bands(pp_builder *builder, pp_mel_bank *bank, const pp_mel_design *design) {
    const size_t count = (size_t)design->mel.bands, lanes = bank->kernels->lanes;
    pp_mel_band *bands = pp_builder_allocate(builder, count * sizeof *bands);
    uint32_t *places =
        pp_builder_allocate(builder, pp_vectors_for(count, lanes) * lanes * sizeof *places);
    size_t taps = 0;
    for (size_t i = 0; i < count; i++)
        taps += triangle_of(design, i).bin_count;
    float *weights = pp_builder_allocate(builder, taps * sizeof *weights);
    if (!bands || !places || !weights) return false;
    bank->bands = (pp_mel_bands){.count = count, .bands = bands, .weights = weights};
    bank->band_places = places;
    for (size_t i = 0; i < count; i++) {
        const triangle band = triangle_of(design, i);
        bands[i] = (pp_mel_band){(uint32_t)band.first_bin, (uint32_t)band.bin_count};
        places[i] = (uint32_t)(i * lanes);
        for (size_t tap = 0; tap < band.bin_count; tap++)
            *weights++ = weight_of(design, &band, tap);
    }
    return true;
}

/* The quads that the widest band needs, of the group that starts with band `first`. */
static size_t quads_of_group(const pp_mel_bands *all, size_t first, size_t lanes) {
    size_t bins = 0;
    for (size_t band = first; band < pp_min_size(first + lanes, all->count); band++)
        bins = pp_max_size(bins, all->bands[band].bin_count);
    return pp_vectors_for(bins, PP_MEL_QUAD);
}

/* `place` is the band's in its group. A tap outside the band keeps a mask of 0, so that a NaN or an
 * infinity there stays out of it. */
static void set_band(uint32_t *starts, float *taps, size_t lanes, size_t place, pp_mel_band band,
                     const float *weights) {
    const uint32_t mask = PP_MEL_AUDIBLE_BITS;
    const size_t quad_cells = PP_MEL_QUAD * lanes;
    taps += place % PP_MEL_QUAD * lanes + place / PP_MEL_QUAD * PP_MEL_QUAD;
    for (size_t tap = 0; tap < band.bin_count; tap++) {
        const size_t quad = tap / PP_MEL_QUAD;
        float *weight = taps + quad * 2 * quad_cells + tap % PP_MEL_QUAD;
        starts[quad * lanes + place] = (uint32_t)(band.first_bin + quad * PP_MEL_QUAD);
        *weight = weights[tap];
        memcpy(weight + quad_cells, &mask, sizeof mask);
    }
}

static bool plan_groups(pp_builder *builder, pp_mel_bank *bank) {
    const pp_mel_bands *all = &bank->bands;
    const size_t lanes = bank->kernels->lanes, cells_per_quad = 2 * lanes * PP_MEL_QUAD;
    size_t all_quads = 0;
    for (size_t first = 0; first < all->count; first += lanes)
        all_quads += quads_of_group(all, first, lanes);
    uint32_t *starts = pp_builder_allocate(
        builder, (pp_vectors_for(all->count, lanes) + all_quads * lanes) * sizeof *starts);
    float *taps = pp_table_allocate(builder, all_quads * cells_per_quad * sizeof(float));
    if (!starts || !taps) return false;
    bank->groups = (pp_mel_groups){.bands = all->count, .starts = starts, .taps = (char *)taps};
    const float *weights = all->weights;
    for (size_t first = 0; first < all->count; first += lanes) {
        const size_t quads = quads_of_group(all, first, lanes);
        *starts++ = (uint32_t)quads;
        for (size_t i = 0; i < pp_min_size(lanes, all->count - first); i++) {
            set_band(starts, taps, lanes, i, all->bands[first + i], weights);
            weights += all->bands[first + i].bin_count;
        }
        starts += quads * lanes;
        taps += quads * cells_per_quad;
    }
    return true;
}

bool pp_mel_bank_plan(pp_builder *builder, pp_mel_bank *bank, const pp_mel_design *design) {
    bank->kernels = PP_TABLE_FOR(pp_spectral_kernels, builder->plan.info.isa);
    return plan_bands(builder, bank, design) && plan_groups(builder, bank);
}
