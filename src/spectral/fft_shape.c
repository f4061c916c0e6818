#include "spectral/fft_shape.h"

#include "spectral/kernels.h"

/* Costs count vector operations, for the widest vectors. They are integers, so that every machine
 * makes the same choice. */
enum {
    MODEL_LANES = 16,
    PER_VECTOR = 1 << 4, /* fixed point, for costs that are shared over a butterfly's points */
    MOVE_COST = 2,       /* to load a vector and store it again */
    TWIDDLE_COST = 7,
    TAPER_COST = 3,
    TRANSPOSE_COST = 12, /* of a point */
    LEVEL_COST = 7,
    UNFOLD_COST = 6, /* of a row */
    CALL_COST = 30,
    CONVOLUTION_CANDIDATES = 8
};

#define IMPOSSIBLE (INT64_MAX / 4)
#define ENTRY(radix) radix,

static const uint8_t complex_radices[] = {PP_EACH_RADIX(ENTRY)};
static const uint8_t real_radices[] = {PP_EACH_REAL_RADIX(ENTRY)};

/* Follows simd/butterflies.h. */
static int64_t real_dft_cost(int64_t radix) { // NOLINT(misc-no-recursion)
    if (radix % 2) return (radix / 2) * (2 + 4 * (radix / 2));
    return 2 * real_dft_cost(radix / 2) + 2 + 10 * ((radix - 1) / 4);
}

static int64_t layer_cost_per_point(int64_t radix) {
    const int64_t butterfly = 2 * real_dft_cost(radix) + 4 * ((radix - 1) / 2) +
                              TWIDDLE_COST * (radix - 1) + radix * 2 * MOVE_COST;
    return PER_VECTOR * butterfly / radix;
}

/* The cost for each point of a side's layers, with the radices from index `first` on. Radices rise,
 * as the largest gains most from being last, where it may need no twiddles. */
// NOLINTNEXTLINE(misc-no-recursion)
static int64_t cheapest_layers(size_t length, size_t first, uint8_t *next_radix) {
    int64_t best = length == 1 ? 0 : IMPOSSIBLE;
    for (size_t i = first; i < sizeof complex_radices; i++) {
        const uint8_t radix = complex_radices[i];
        if (length % radix) continue;
        const int64_t cost = layer_cost_per_point(radix) + cheapest_layers(length / radix, i, NULL);
        if (cost >= best) continue;
        best = cost;
        if (next_radix) *next_radix = radix;
    }
    return best;
}

void pp_fft_radices(size_t length, uint8_t radices[PP_FFT_MOST_LAYERS]) {
    for (; length > 1; length /= *radices++)
        cheapest_layers(length, 0, radices);
    *radices = 0;
}

static bool has_butterflies(size_t n) {
    for (size_t i = 0; i < sizeof complex_radices; i++) {
        while (n % complex_radices[i] == 0)
            n /= complex_radices[i];
    }
    return n == 1;
}

static int64_t vectors_for(size_t cells) {
    return (int64_t)((cells + MODEL_LANES - 1) / MODEL_LANES);
}

static int64_t layers_cost(size_t length, int64_t points) {
    return cheapest_layers(length, 0, NULL) * points / PER_VECTOR;
}

/* Of all that follows the layers down the columns, for a vector's worth of rows. */
static int64_t row_group_cost(size_t columns) {
    const int64_t points = (int64_t)columns;
    return vectors_for(columns) * MODEL_LANES * TRANSPOSE_COST + layers_cost(columns, points) +
           points * LEVEL_COST + CALL_COST;
}

static int64_t real_cost(const pp_fft_shape *shape) {
    const int64_t radix = (int64_t)shape->real_radix;
    const size_t rest = shape->rows / shape->real_radix, kept = shape->rows / 2 + 1;
    const int64_t butterflies = (int64_t)rest * vectors_for(shape->columns);
    const int64_t butterfly = real_dft_cost(radix) + radix * TAPER_COST + radix / 2 * TWIDDLE_COST +
                              (radix / 2 + 1) * MOVE_COST;
    /* A spectrum by itself leaves its last vector's spare lanes empty, and a batch fills them. */
    const int64_t lanes = (vectors_for(kept) * MODEL_LANES + (int64_t)kept) / 2;
    return butterflies * butterfly + layers_cost(rest, butterflies * (radix / 2 + 1)) +
           row_group_cost(shape->columns) * lanes / MODEL_LANES +
           (int64_t)shape->columns * UNFOLD_COST;
}

bool pp_fft_shape_real(size_t n, pp_fft_shape *shape) {
    if (!has_butterflies(n)) return false;
    int64_t best = IMPOSSIBLE;
    for (size_t rows = 1; rows <= n; rows++) {
        for (size_t i = 0; n % rows == 0 && i < sizeof real_radices; i++) {
            const pp_fft_shape tried = {rows, n / rows, real_radices[i]};
            const int64_t cost = rows % tried.real_radix ? IMPOSSIBLE : real_cost(&tried);
            if (cost >= best) continue;
            best = cost;
            *shape = tried;
        }
    }
    return true;
}

static int64_t complex_cost(size_t rows, size_t columns) {
    return layers_cost(rows, (int64_t)rows * vectors_for(columns)) +
           vectors_for(rows) * row_group_cost(columns);
}

pp_fft_shape pp_fft_shape_convolution(size_t n) {
    pp_fft_shape shape = {0};
    int64_t best = IMPOSSIBLE;
    size_t size = (size_t)vectors_for(n) * MODEL_LANES;
    for (int tried = 0; tried < CONVOLUTION_CANDIDATES; size += MODEL_LANES) {
        if (!has_butterflies(size)) continue;
        tried++;
        for (size_t columns = 1; columns * columns <= size; columns++) {
            if (size % columns) continue;
            const size_t rows = size / columns;
            const int64_t cost = complex_cost(rows, columns) + complex_cost(columns, rows);
            if (cost >= best) continue;
            best = cost;
            shape = (pp_fft_shape){.rows = rows, .columns = columns};
        }
    }
    return shape;
}
