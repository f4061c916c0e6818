/** Pools as ONNX and tract write them: on a whole tensor, or pulsed along any one of its axes.
 *
 *      pp_tensor_pool pool = {.op = PP_POOL_MAX, .kernel_shape = {3, 3}, .strides = {2, 2}};
 *      pp_tensor_type x = {.dtype = PP_F32, .rank = 4, .shape = {1, 64, 112, 112}}, y;
 *      pp_tensor_infer(&pool, &x, &y, &error);
 *      pp_tensor_run(&pool, &x, NULL, in, out, NULL, out_cells, &error);
 *
 *  An `axis` is one of the tensor's, from 0; a negative one counts from the end.
 *  [any thread; not real-time unless marked] Arguments are borrowed until the call returns. */
#ifndef PULSEPOOL_TENSOR_H
#define PULSEPOOL_TENSOR_H

#include "pulsepool/buffer.h"
#include "pulsepool/pool.h"

enum {
    PP_MAX_SPATIAL_AXES = 7, /**< with no batch axis; otherwise one fewer */
    PP_UNKNOWN = -1          /**< as the length of an axis: not known */
};

/** Where the batch (N) and channel (C) axes are. "HW" stands for any number of spatial axes. */
typedef enum pp_data_format { PP_NCHW = 0, PP_NHWC, PP_CHW, PP_HWC } pp_data_format;

typedef enum pp_auto_pad {
    PP_AUTO_PAD_NOTSET = 0, /**< use `pads` */
    PP_AUTO_PAD_VALID,
    PP_AUTO_PAD_SAME_UPPER,
    PP_AUTO_PAD_SAME_LOWER
} pp_auto_pad;

/** A tensor's cells are dense and row-major. */
typedef struct pp_tensor_type {
    pp_dtype dtype;
    int rank;                   /**< up to PP_MAX_AXES */
    int64_t shape[PP_MAX_AXES]; /**< each from 0 up, or PP_UNKNOWN */
    uint64_t reserved[4];
} pp_tensor_type;

/** The fields are ONNX's attributes. Arrays have an entry per spatial axis, then zeros. */
typedef struct pp_tensor_pool {
    /** tract's SumPool is PP_POOL_AVG if it normalises, and otherwise PP_POOL_SUM. */
    pp_pool_op op;
    pp_data_format format;
    int64_t kernel_shape[PP_MAX_SPATIAL_AXES]; /**< required, unless the pool is `global` */
    int64_t strides[PP_MAX_SPATIAL_AXES];      /**< 0 means 1 */
    int64_t dilations[PP_MAX_SPATIAL_AXES];    /**< 0 means 1 */
    /** Every axis's begin, then every axis's end: {top, left, bottom, right} for two axes. */
    int64_t pads[2 * PP_MAX_SPATIAL_AXES];
    pp_auto_pad auto_pad;
    bool global; /**< one window over all spatial axes; the arrays and `auto_pad` stay at zero */
    bool ceil_mode;
    bool count_include_pad; /**< no effect on a pool that does not divide */
    bool indices;           /**< max, min: a plan has a second output. pp_tensor_run ignores it. */
    double p;               /**< PP_POOL_LP; 0 means 2 */
    uint64_t reserved[8];
} pp_tensor_pool;

/** Checks a pool against its input, and gives the output's type and shape. An unknown length stays
 *  unknown, except that a global pool makes it 1. Indices have that shape, as PP_I64. */
PP_API pp_status pp_tensor_infer(const pp_tensor_pool *pool, const pp_tensor_type *input,
                                 pp_tensor_type *output, pp_error *error);

/** Pools a whole tensor. `room_cells` is how many cells `out` can take, and `indices` too if it is
 *  not NULL. An index is the row-major offset of a cell of `in`. No two buffers may overlap.
 *  `options` may be NULL, and is not `clocked`. */
PP_API pp_status pp_tensor_run(const pp_tensor_pool *pool, const pp_tensor_type *input,
                               const pp_options *options, const void *in, void *out,
                               int64_t *indices, size_t room_cells, pp_error *error);

/** Makes a plan whose time is `axis`, the only axis whose length may be unknown. Its frames are the
 *  other axes, in order, and its indices count cells with `axis` first. `pulse` is as in pp_input.
 *  Free it with pp_plan_destroy. */
PP_API pp_status pp_tensor_plan(const pp_tensor_pool *pool, const pp_tensor_type *input, int axis,
                                int64_t pulse, const pp_options *options, pp_plan **plan,
                                pp_error *error);

/** The same stream and pool in the builder's terms, to add other stages or to plan in the caller's
 *  memory. It does not allocate, and leaves pp_add_pool to check that the window fits. */
PP_API pp_status pp_tensor_to_stream(const pp_tensor_pool *pool, const pp_tensor_type *input,
                                     int axis, pp_input *stream_input, pp_pool *stream_pool,
                                     pp_error *error);

/** Describes the tensor at `data` as frames along `axis`, from frame `first` on, with no copy.
 *  `type` is that of the memory at hand, be it one pulse or the whole signal. If an argument is
 *  wrong or a length unknown, the result's `data` is NULL, which a push refuses. [real-time] */
PP_API pp_in_buffer pp_tensor_in_buffer(const pp_tensor_type *type, int axis, const void *data,
                                        int64_t first);

/** Likewise, for values or indices to be written. [real-time] */
PP_API pp_out_buffer pp_tensor_out_buffer(const pp_tensor_type *type, int axis, void *data,
                                          int64_t first);

#endif
