#include "spectral/bluestein.h"

#include <string.h>

#include "spectral/tables.h"

static size_t row_bytes(const pp_fft *fft) {
    return fft->row_points * pp_fft_point_bytes(fft);
}

static void set_sample(const pp_fft *fft, char *matrix, size_t sample, pp_complex value) {
    const size_t lanes = fft->kernels->lanes, column = sample % fft->shape.columns;
    char *row = matrix + sample / fft->shape.columns * row_bytes(fft);
    pp_point_set((float *)(row + column / lanes * pp_fft_point_bytes(fft)), lanes, column % lanes,
                 value);
}

static pp_complex chirp_at(int64_t sample, size_t n) {
    return pp_root_of_unity(sample * sample, 2 * (int64_t)n);
}

/* The second FFT inverts the first if its input's two parts are exchanged, which `filter` does. Its
 * matrix is the first's transposed, and so takes each finished group as it stands. */
static void transform_and_filter(const pp_bluestein *bluestein, char *second, char *scratch) {
    const pp_fft *fft = &bluestein->forward;
    const size_t lanes = fft->kernels->lanes, groups = pp_vectors_for(fft->kept_rows, lanes);
    char *group = scratch + fft->matrix_bytes;
    pp_fft_side_run(&fft->down, scratch);
    for (size_t i = 0, at = 0; i < groups; i++, at += pp_fft_point_bytes(fft)) {
        pp_fft_rows(fft, group, scratch, bluestein->row_places + 2 * i * lanes);
        fft->kernels->filter(second + at, bluestein->response + at,
                             groups * pp_fft_point_bytes(fft), group, fft->frequencies,
                             fft->shape.columns);
    }
}

/* The response comes from the FFT itself, filtered by a constant. The two exchanges of parts, in
 * `filter` and here, cancel. */
static void fill_response(const pp_bluestein *bluestein, char *response, size_t bytes, size_t n,
                          char *scratch) {
    const pp_fft *fft = &bluestein->forward;
    const size_t lanes = fft->kernels->lanes, size = fft->shape.rows * fft->shape.columns;
    float *const end = (float *)(response + bytes);
    for (int64_t lag = 1 - (int64_t)n; lag <= (int64_t)n / 2; lag++) {
        const pp_complex chirp = chirp_at(lag, n);
        set_sample(fft, scratch, (size_t)(lag + (int64_t)size) % size,
                   (pp_complex){chirp.re / (double)size, -chirp.im / (double)size});
    }
    for (float *point = (float *)response; point < end; point += 2 * lanes) {
        for (size_t lane = 0; lane < lanes; lane++)
            pp_point_set(point, lanes, lane, (pp_complex){1, 0});
    }
    transform_and_filter(bluestein, response, scratch);
    for (float *point = (float *)response; point < end; point += 2 * lanes) {
        for (size_t lane = 0; lane < lanes; lane++)
            pp_point_set(point, lanes, lane, (pp_complex){point[lanes + lane], point[lane]});
    }
}

bool pp_bluestein_plan(pp_builder *builder, pp_bluestein *bluestein, size_t n,
                       const pp_taper *taper, const pp_fft *second) {
    pp_fft *fft = &bluestein->forward;
    *fft = pp_fft_measure(second->kernels, (pp_fft_shape){.rows = second->shape.columns,
                                                          .columns = second->shape.rows});
    bluestein->sample_rows = (taper->length + fft->shape.columns - 1) / fft->shape.columns;
    char *chirp = pp_table_allocate(builder, bluestein->sample_rows * row_bytes(fft));
    char *response = pp_table_allocate(builder, second->matrix_bytes);
    char *scratch = pp_table_allocate(builder, pp_bluestein_scratch_bytes(bluestein));
    bluestein->row_places = pp_fft_place_rows(builder, fft, 1);
    bluestein->chirp = chirp;
    bluestein->response = response;
    if (!chirp || !response || !scratch || !bluestein->row_places || !pp_fft_plan(builder, fft))
        return false;
    for (size_t sample = 0; sample < taper->length; sample++) {
        const pp_complex z = chirp_at((int64_t)sample, n);
        const double weight = pp_taper_weight(taper, sample);
        set_sample(fft, chirp, sample, (pp_complex){weight * z.re, weight * z.im});
    }
    fill_response(bluestein, response, second->matrix_bytes, n, scratch);
    return true;
}

size_t pp_bluestein_scratch_bytes(const pp_bluestein *bluestein) {
    return bluestein->forward.matrix_bytes + bluestein->forward.group_bytes;
}

void pp_bluestein_run(const pp_bluestein *bluestein, char *second, const float *samples,
                      char *scratch) {
    const pp_fft *fft = &bluestein->forward;
    const size_t filled = bluestein->sample_rows * row_bytes(fft);
    fft->kernels->modulate(scratch, samples, bluestein->chirp, bluestein->sample_rows,
                           fft->shape.columns);
    memset(scratch + filled, 0, fft->matrix_bytes - filled);
    transform_and_filter(bluestein, second, scratch);
}
