/** Linear filters, on f32 and f64 streams. Each works on every cell, or line of cells, by
 *  itself. */
#ifndef PULSEPOOL_FILTER_H
#define PULSEPOOL_FILTER_H

#include "pulsepool/pool.h"

enum { PP_MAX_FIR_TAPS = 4096 };

/** A weighted sum along one axis, with a pool's geometry there. Padding adds nothing. */
typedef struct pp_fir {
    /** The first meets the window's last cell, as in a convolution. They are copied, and rounded to
     *  the stream's type. */
    const double *taps;
    int64_t tap_count;
    int axis; /**< 0 is time, 1 the frame's first axis, and -1 its last */
    pp_padding padding;
    int64_t stride, dilation; /**< 0 means 1 */
    int64_t before, after;    /**< each below the window's span */
    uint64_t reserved[4];
} pp_fir;

PP_API const pp_wire *pp_add_fir(pp_builder *builder, const pp_wire *source, const pp_fir *fir);

/* The recursive filters run in time, from rest, and keep their state in f64. A NaN or an infinity
 * passes through, and leaves that state as it was. */

/** a[0] y[t] = b[0] x[t] + b[1] x[t-1] + b[2] x[t-2] - a[1] y[t-1] - a[2] y[t-2]. Both poles must
 *  lie inside the unit circle. */
PP_API const pp_wire *pp_add_biquad(pp_builder *builder, const pp_wire *source, const double b[3],
                                    const double a[3]);

/** Second order, by the bilinear transform, with a gain of `q` at `hertz`. That lies between 0 and
 *  half the source's rate. A `q` of 0 means 1 / sqrt(2), which is Butterworth's. */
PP_API const pp_wire *pp_add_lowpass(pp_builder *builder, const pp_wire *source, double hertz,
                                     double q);
PP_API const pp_wire *pp_add_highpass(pp_builder *builder, const pp_wire *source, double hertz,
                                      double q);

typedef enum pp_weight_curve {
    PP_WEIGHT_K = 1, /**< ITU-R BS.1770, for loudness */
    PP_WEIGHT_A      /**< by the bilinear transform, with 0 dB at 1 kHz */
} pp_weight_curve;

/** A frequency weighting, designed for the source's rate. */
PP_API const pp_wire *pp_add_weight(pp_builder *builder, const pp_wire *source,
                                    pp_weight_curve curve);

#endif
