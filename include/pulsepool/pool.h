/** Pools: a window that slides over time and over the frame's axes. */
#ifndef PULSEPOOL_POOL_H
#define PULSEPOOL_POOL_H

#include "pulsepool/builder.h"

typedef enum pp_pool_op {
    PP_POOL_MAX = 1,
    PP_POOL_MIN,
    PP_POOL_SUM,
    PP_POOL_AVG,
    PP_POOL_RMS, /**< floats only */
    PP_POOL_LP,  /**< floats only: (sum of |x|^p)^(1/p) */
    /** These two take no running k=all. The global one stores the stream, and so needs the input's
     *  `length`, as the most frames that will come. */
    PP_POOL_MEDIAN,
    PP_POOL_QUANTILE, /**< between the two nearest ranks it is linear, as NumPy's default is */
    PP_POOL_VAR,      /**< floats only */
    PP_POOL_STD       /**< floats only */
} pp_pool_op;

typedef enum pp_padding {
    PP_PADDING_EXPLICIT = 0, /**< `before` and `after`; with both at 0, ONNX's VALID */
    PP_PADDING_CAUSAL,       /**< span - stride before, so a window ends on the newest frame */
    PP_PADDING_SAME,         /**< ceil(n / stride) windows; an odd cell of padding goes after */
    PP_PADDING_SAME_LOWER    /**< likewise, but it goes before */
} pp_padding;

/** As a kernel: the whole axis. As the end of a slice: the end of the axis. */
enum { PP_ALL = -1 };

/** As a `min_count`: a window may have no taps at all. */
enum { PP_NO_MIN_COUNT = -1 };

/** Each array has an entry per axis, time first. Padding is no data: it never wins a max, and
 *  adds nothing to a sum. */
typedef struct pp_pool {
    pp_pool_op op;
    int64_t kernel[PP_MAX_AXES];   /**< taps, or PP_ALL; 0 means 1 */
    int64_t stride[PP_MAX_AXES];   /**< 0 means 1 */
    int64_t dilation[PP_MAX_AXES]; /**< 0 means 1 */
    /** With PP_ALL: none, or in time PP_PADDING_CAUSAL for the running result at every frame. */
    pp_padding padding[PP_MAX_AXES];
    int64_t before[PP_MAX_AXES], after[PP_MAX_AXES]; /**< each below the window's span */
    bool ceil;                                       /**< keep a last, partial window */
    bool include_pad;                                /**< avg, rms: padding counts in the divisor */
    bool indices; /**< max, min, as the last stage: also say where each value came from */
    double p;     /**< lp; 0 means 2 */
    double q;     /**< quantile: from 0 to 1 */
    int64_t ddof; /**< var, std: the divisor is the number of real taps less this */
    /* Missing values, on floats. Neither goes with `include_pad` or `indices`. */
    int64_t min_count; /**< fewer real taps give NaN; 0 means 1 with `skipnan`, and else none */
    bool skipnan;      /**< a NaN counts as padding */
    uint64_t reserved[4];
} pp_pool;

PP_API const pp_wire *pp_add_pool(pp_builder *builder, const pp_wire *source, const pp_pool *pool);

#endif
