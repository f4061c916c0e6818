#include "spectral/fft.h"

#include "spectral/tables.h"

/* One side of the matrix, as its layers see it. */
typedef struct side_plan {
    uint8_t radices[PP_FFT_MOST_LAYERS];
    size_t length, blocks; /* it starts as `blocks` sequences of `length` rows */
    size_t columns;        /* samples in a row; 1 after the transpose, where lanes are alike */
    size_t row_points;
    /* From this layer on, the upper half of a butterfly's bins count as negative frequencies. A
     * real transform's rows then have frequencies around 0, and a negative one is a kept row's
     * mirror image. */
    size_t first_signed;
} side_plan;

static size_t real_blocks(const pp_fft_shape *shape) {
    return shape->real_radix / 2 + 1;
}

static size_t rows_per_block(const pp_fft_shape *shape) {
    return shape->real_radix ? shape->rows / shape->real_radix : shape->rows;
}

pp_fft pp_fft_measure(const pp_spectral_kernels *kernels, pp_fft_shape shape) {
    pp_fft fft = {.kernels = kernels,
                  .shape = shape,
                  .row_points = pp_vectors_for(shape.columns, kernels->lanes),
                  .kept_rows = shape.real_radix ? shape.rows / 2 + 1 : shape.rows};
    const size_t row_bytes = fft.row_points * pp_fft_point_bytes(&fft);
    fft.matrix_bytes = real_blocks(&shape) * rows_per_block(&shape) * row_bytes;
    fft.group_bytes = kernels->lanes * row_bytes;
    return fft;
}

static side_plan side_down(const pp_fft *fft) {
    side_plan side = {.length = rows_per_block(&fft->shape),
                      .blocks = real_blocks(&fft->shape),
                      .columns = fft->shape.columns,
                      .row_points = fft->row_points,
                      .first_signed = fft->shape.real_radix ? 0 : SIZE_MAX};
    pp_fft_radices(side.length, side.radices);
    /* An even radix has one more negative bin than positive ones. Only the top digit may. */
    for (size_t layer = 0; fft->shape.real_radix && side.radices[layer]; layer++) {
        if (side.radices[layer] % 2 == 0) side.first_signed = layer;
    }
    return side;
}

static side_plan side_along(const pp_fft *fft) {
    side_plan side = {.length = fft->shape.columns,
                      .blocks = 1,
                      .columns = 1,
                      .row_points = 1,
                      .first_signed = SIZE_MAX};
    pp_fft_radices(side.length, side.radices);
    return side;
}

static int64_t frequency_of_bin(const side_plan *side, size_t layer, size_t bin) {
    const size_t radix = side->radices[layer];
    return (int64_t)bin - (layer >= side->first_signed && 2 * bin >= radix ? (int64_t)radix : 0);
}

/* The layers leave a sequence's frequencies with their digits reversed. */
static int64_t frequency_at(const side_plan *side, size_t position) {
    int64_t frequency = 0, weight = 1;
    for (size_t layer = 0, length = side->length; length > 1; weight *= side->radices[layer++]) {
        length /= side->radices[layer];
        frequency += weight * frequency_of_bin(side, layer, position / length);
        position %= length;
    }
    return frequency;
}

static const float *plan_roots(pp_builder *builder, size_t radix) {
    float *roots = pp_builder_allocate(builder, 2 * radix * sizeof(float));
    for (size_t k = 0; roots && k < radix; k++)
        pp_point_set(roots + 2 * k, 1, 0, pp_root_of_unity((int64_t)k, (int64_t)radix));
    return roots;
}

/* Which sample of its block a lane of point `index` holds. Spare lanes repeat the row's last. */
static size_t sample_at(const side_plan *side, size_t lanes, size_t index, size_t lane) {
    const size_t column = index % side->row_points * lanes + lane;
    return index / side->row_points * side->columns + pp_min_size(column, side->columns - 1);
}

/* Fills in the twiddle for butterfly `index` of a block of `samples`, and returns what follows. */
static float *set_twiddle(float *point, size_t lanes, const side_plan *side, size_t index,
                          int64_t frequency, size_t samples) {
    for (size_t lane = 0; lane < lanes; lane++) {
        const int64_t sample = (int64_t)sample_at(side, lanes, index, lane);
        pp_point_set(point, lanes, lane, pp_root_of_unity(frequency * sample, (int64_t)samples));
    }
    return point + 2 * lanes;
}

static bool plan_layer(pp_builder *builder, const pp_fft *fft, const side_plan *side, size_t index,
                       size_t length, pp_fft_layer *layer) {
    const size_t radix = side->radices[index], samples = length * side->columns;
    *layer = (pp_fft_layer){.run = fft->kernels->layer[radix],
                            .stride = length / radix * side->row_points,
                            .blocks = side->blocks * side->length / length,
                            .roots = plan_roots(builder, radix)};
    if (samples == radix) return layer->roots != NULL;
    float *twiddle =
        pp_table_allocate(builder, layer->stride * (radix - 1) * pp_fft_point_bytes(fft));
    if (!layer->roots || !twiddle) return false;
    layer->twiddles = (const char *)twiddle;
    for (size_t butterfly = 0; butterfly < layer->stride; butterfly++) {
        for (size_t bin = 1; bin < radix; bin++) {
            twiddle = set_twiddle(twiddle, fft->kernels->lanes, side, butterfly,
                                  frequency_of_bin(side, index, bin), samples);
        }
    }
    return true;
}

static bool plan_side(pp_builder *builder, const pp_fft *fft, const side_plan *side,
                      pp_fft_side *planned) {
    while (side->radices[planned->count])
        planned->count++;
    pp_fft_layer *layers = pp_builder_allocate(builder, planned->count * sizeof *layers);
    planned->layers = layers;
    for (size_t i = 0, length = side->length; layers && i < planned->count;
         length /= side->radices[i++]) {
        if (!plan_layer(builder, fft, side, i, length, &layers[i])) return false;
    }
    return layers != NULL;
}

/* A mirror image is read with its two parts exchanged. That conjugates it, apart from a factor of i
 * on the whole row, which no magnitude shows. */
const uint32_t *pp_fft_place_rows(pp_builder *builder, const pp_fft *fft, size_t count) {
    const side_plan down = side_down(fft);
    const size_t lanes = fft->kernels->lanes;
    const int64_t real_radix = (int64_t)(fft->shape.rows / down.length);
    uint32_t *places = pp_builder_allocate(builder, pp_vectors_for(count * fft->kept_rows, lanes) *
                                                        lanes * 2 * sizeof *places);
    for (size_t row = 0; places && row < down.blocks * down.length; row++) {
        const int64_t frequency =
            (int64_t)(row / down.length) + real_radix * frequency_at(&down, row % down.length);
        const size_t kept = (size_t)(frequency < 0 ? -frequency : frequency);
        const size_t place = row * fft->row_points * pp_fft_point_bytes(fft),
                     half = pp_fft_point_bytes(fft) / 2;
        for (size_t i = 0; kept < fft->kept_rows && i < count; i++) {
            uint32_t *parts = places + 2 * (kept * count + i);
            parts[frequency < 0] = (uint32_t)(i * fft->matrix_bytes + place);
            parts[frequency >= 0] = (uint32_t)(i * fft->matrix_bytes + place + half);
        }
    }
    return places;
}

bool pp_fft_plan(pp_builder *builder, pp_fft *fft) {
    const side_plan down = side_down(fft), along = side_along(fft);
    uint32_t *frequencies = pp_builder_allocate(builder, along.length * sizeof *frequencies);
    for (size_t i = 0; frequencies && i < along.length; i++)
        frequencies[i] = (uint32_t)frequency_at(&along, i);
    fft->frequencies = frequencies;
    return frequencies && plan_side(builder, fft, &down, &fft->down) &&
           plan_side(builder, fft, &along, &fft->along);
}

bool pp_fft_plan_real(pp_builder *builder, pp_fft *fft, const pp_taper *taper) {
    const side_plan down = side_down(fft);
    const size_t lanes = fft->kernels->lanes, radix = fft->shape.real_radix;
    const size_t butterflies = down.length * down.row_points, step = down.length * down.columns;
    float *factor =
        pp_table_allocate(builder, butterflies * (radix + radix / 2 * 2) * lanes * sizeof(float));
    fft->run_real_layer = fft->kernels->real_layer[radix];
    fft->real_layer = (pp_fft_real_layer){.rows = down.length,
                                          .columns = down.columns,
                                          .roots = plan_roots(builder, radix),
                                          .factors = (const char *)factor};
    if (!factor || !fft->real_layer.roots) return false;
    for (size_t butterfly = 0; butterfly < butterflies; butterfly++) {
        for (size_t i = 0; i < radix * lanes; i++) {
            const size_t sample = sample_at(&down, lanes, butterfly, i % lanes) + i / lanes * step;
            *factor++ = (float)pp_taper_weight(taper, sample);
        }
        for (size_t bin = 1; bin <= radix / 2; bin++)
            factor = set_twiddle(factor, lanes, &down, butterfly, (int64_t)bin, radix * step);
    }
    return true;
}
