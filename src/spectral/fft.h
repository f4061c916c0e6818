/** The FFT, as Bailey's four steps. Its n samples are a matrix of rows x columns, in row order.
 *
 *      layers down the columns         transpose         layers along the rows
 *      a column in each lane      ─────────────────►     a row in each lane
 *
 *  Both halves are plain arithmetic between whole vectors, so one spectrum fills the lanes, and the
 *  width of a vector cannot change a bit. Row r ends as bins r, r + rows, r + 2 rows... For real
 *  samples the rows past the middle are mirror images, and are never made. In a batch, a vector
 *  takes the same row of several spectra. */
#ifndef PP_SPECTRAL_FFT_H
#define PP_SPECTRAL_FFT_H

#include "pulse/builder.h"
#include "spectral/fft_shape.h"
#include "spectral/kernels.h"
#include "spectral/taper.h"

/** The layers along one side of the matrix. */
typedef struct pp_fft_side {
    const pp_fft_layer *layers;
    size_t count;
} pp_fft_side;

typedef struct pp_fft {
    const pp_spectral_kernels *kernels;
    pp_fft_shape shape;
    size_t row_points;   /**< in a row of the matrix */
    size_t kept_rows;    /**< that go on to the second half */
    size_t matrix_bytes; /**< of one transform; a batch's lie one after another */
    size_t group_bytes;  /**< of a vector's worth of rows, transposed */
    pp_fft_real_layer_kernel *run_real_layer;
    pp_fft_real_layer real_layer;
    pp_fft_side down, along;     /**< `down` follows any real layer */
    const uint32_t *frequencies; /**< of each point of a group, after the last layer */
} pp_fft;

static inline size_t pp_fft_point_bytes(const pp_fft *fft) {
    return 2 * fft->kernels->lanes * sizeof(float);
}

/** Sets the sizes, which a caller may need before it can ask for the tables. */
pp_fft pp_fft_measure(const pp_spectral_kernels *kernels, pp_fft_shape shape);

/** Makes the tables of the complex layers. False after failing the builder. */
bool pp_fft_plan(pp_builder *builder, pp_fft *fft);

/** Where the kept rows of `count` matrices lie: row 0 of each, then row 1... The list fills whole
 *  vectors with a real row, as stale memory might hold numbers that are slow to work on. NULL after
 *  failing the builder. */
const uint32_t *pp_fft_place_rows(pp_builder *builder, const pp_fft *fft, size_t count);

/** Makes the table of the first layer over real samples. `taper` gives each sample's weight. */
bool pp_fft_plan_real(pp_builder *builder, pp_fft *fft, const pp_taper *taper);

static inline void pp_fft_side_run(const pp_fft_side *side, char *points) {
    for (const pp_fft_layer *layer = side->layers; layer < side->layers + side->count; layer++)
        layer->run(points, layer);
}

/** Transforms the rows at `places` into `group`. */
static inline void pp_fft_rows(const pp_fft *fft, char *group, const char *matrices,
                               const uint32_t *places) {
    fft->kernels->transpose(group, matrices, places, fft->row_points);
    pp_fft_side_run(&fft->along, group);
}

#endif
