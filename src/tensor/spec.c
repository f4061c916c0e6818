#include "tensor/spec.h"

#include "tensor/fail.h"

static const char *const format_names[] = {
    [PP_NCHW] = "NCHW", [PP_NHWC] = "NHWC", [PP_CHW] = "CHW", [PP_HWC] = "HWC"};

static int other_axis_count(pp_data_format format) {
    return format == PP_NCHW || format == PP_NHWC ? 2 : 1;
}

static int first_spatial_axis(pp_data_format format) {
    return other_axis_count(format) - (format == PP_NHWC || format == PP_HWC);
}

static pp_status check_type(const pp_tensor_type *type, pp_data_format format, pp_error *error) {
    const int least_rank = other_axis_count(format) + 1;
    if (type->rank < least_rank || type->rank > PP_MAX_AXES)
        return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, NULL,
                              "the tensor's rank is %d; in %s format it must be from %d to %d",
                              type->rank, format_names[format], least_rank, PP_MAX_AXES);
    for (int axis = 0; axis < type->rank; axis++)
        if (type->shape[axis] < PP_UNKNOWN)
            return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, NULL,
                                  "shape[%d] is %lld; give a length from 0 up, or PP_UNKNOWN", axis,
                                  (long long)type->shape[axis]);
    return PP_OK;
}

typedef struct attribute {
    const char *name, *argument;
    const int64_t *entries;
    int per_axis;
    int64_t least;
} attribute;

/* Checks that a list has its entries for every spatial axis, then zeros. An entry too many or too
 * few usually means a wrong format or rank, so both are refused. */
static pp_status check_attribute(const pp_tensor_pool *pool, int spatial_axes,
                                 const attribute *list, pp_error *error) {
    const int used = pool->global ? 0 : list->per_axis * spatial_axes;
    for (int i = 0; i < list->per_axis * PP_MAX_SPATIAL_AXES; i++) {
        const long long entry = list->entries[i];
        if (i < used ? entry >= list->least : entry == 0) continue;
        if (pool->global)
            return PP_TENSOR_FAIL(error, PP_ERROR_CHAIN, list->argument,
                                  "%s[%d] is %lld, but a global pool takes no %s; leave it at zero",
                                  list->name, i, entry, list->name);
        return PP_TENSOR_FAIL(
            error, PP_ERROR_CHAIN, list->argument,
            "%s[%d] is %lld; this %s tensor has %d spatial %s, so give %d %s from %lld "
            "up, then zeros",
            list->name, i, entry, format_names[pool->format], spatial_axes,
            spatial_axes == 1 ? "axis" : "axes", used, used == 1 ? "entry" : "entries",
            (long long)list->least);
    }
    return PP_OK;
}

static pp_status check_auto_pad(const pp_tensor_pool *pool, pp_error *error) {
    if (pool->auto_pad == PP_AUTO_PAD_NOTSET) return PP_OK;
    if ((unsigned)pool->auto_pad > PP_AUTO_PAD_SAME_LOWER)
        return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, "pad",
                              "auto_pad is %d; use one of the PP_AUTO_PAD_ values",
                              (int)pool->auto_pad);
    if (pool->global)
        return PP_TENSOR_FAIL(error, PP_ERROR_CHAIN, "pad",
                              "a global pool takes no auto_pad; leave it at PP_AUTO_PAD_NOTSET");
    for (int i = 0; i < 2 * PP_MAX_SPATIAL_AXES; i++)
        if (pool->pads[i] != 0)
            return PP_TENSOR_FAIL(error, PP_ERROR_CHAIN, "pad",
                                  "pads[%d] is %lld, and auto_pad is set too; use one or the other",
                                  i, (long long)pool->pads[i]);
    return PP_OK;
}

pp_status pp_tensor_check(const pp_tensor_pool *pool, const pp_tensor_type *input,
                          pp_error *error) {
    if (!pool || !input)
        return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, NULL,
                              "the pool and its input's type must not be NULL");
    if ((unsigned)pool->format > PP_HWC)
        return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, NULL,
                              "format is %d; use PP_NCHW, PP_NHWC, PP_CHW or PP_HWC",
                              (int)pool->format);
    const attribute lists[] = {
        {.name = "kernel_shape",
         .argument = "kernel",
         .entries = pool->kernel_shape,
         .per_axis = 1,
         .least = 1},
        {.name = "strides",
         .argument = "stride",
         .entries = pool->strides,
         .per_axis = 1,
         .least = 0},
        {.name = "dilations",
         .argument = "dilation",
         .entries = pool->dilations,
         .per_axis = 1,
         .least = 0},
        {.name = "pads", .argument = "pad", .entries = pool->pads, .per_axis = 2, .least = 0},
    };
    if (pool->op > PP_POOL_LP && pool->op <= PP_POOL_STD) {
        return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, NULL,
                              "a tensor spec has no medians or spreads; use pp_add_pool");
    }
    pp_status status = check_type(input, pool->format, error);
    for (size_t i = 0; status == PP_OK && i < sizeof lists / sizeof *lists; i++)
        status =
            check_attribute(pool, input->rank - other_axis_count(pool->format), &lists[i], error);
    return status == PP_OK ? check_auto_pad(pool, error) : status;
}

pp_pool pp_tensor_bare_pool(const pp_tensor_pool *pool) {
    const bool divides = pool->op == PP_POOL_AVG || pool->op == PP_POOL_RMS;
    return (pp_pool){.op = pool->op,
                     .ceil = pool->ceil_mode && !pool->global,
                     .include_pad = pool->count_include_pad && divides && !pool->global,
                     .indices = pool->indices,
                     .p = pool->p};
}

void pp_tensor_copy_window(const pp_tensor_pool *pool, int rank, int tensor_axis, pp_pool *to,
                           int stream_axis) {
    const int spatial_axes = rank - other_axis_count(pool->format);
    const int spatial = tensor_axis - first_spatial_axis(pool->format);
    if (spatial < 0 || spatial >= spatial_axes) return;
    to->kernel[stream_axis] = pool->global ? PP_ALL : pool->kernel_shape[spatial];
    to->stride[stream_axis] = pool->strides[spatial];
    to->dilation[stream_axis] = pool->dilations[spatial];
    to->before[stream_axis] = pool->pads[spatial];
    to->after[stream_axis] = pool->pads[spatial_axes + spatial];
    if (pool->auto_pad == PP_AUTO_PAD_SAME_UPPER) to->padding[stream_axis] = PP_PADDING_SAME;
    if (pool->auto_pad == PP_AUTO_PAD_SAME_LOWER) to->padding[stream_axis] = PP_PADDING_SAME_LOWER;
}

pp_status pp_tensor_to_stream(const pp_tensor_pool *pool, const pp_tensor_type *input, int axis,
                              pp_input *stream_input, pp_pool *stream_pool, pp_error *error) {
    if (!stream_input || !stream_pool)
        return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, NULL,
                              "the places for the stream's input and pool must not be NULL");
    const pp_status status = pp_tensor_check(pool, input, error);
    if (status != PP_OK) return status;
    const int time = pp_tensor_axis(input->rank, axis);
    if (time < 0)
        return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, NULL,
                              "the tensor has no axis %d; give one from %d to %d", axis,
                              -input->rank, input->rank - 1);

    pp_input stream = {.dtype = input->dtype, .has_length = input->shape[time] != PP_UNKNOWN};
    if (stream.has_length) stream.length = input->shape[time];
    pp_pool window = pp_tensor_bare_pool(pool);
    pp_tensor_copy_window(pool, input->rank, time, &window, 0);
    for (int other = 0; other < input->rank; other++) {
        if (other == time) continue;
        if (input->shape[other] == PP_UNKNOWN)
            return PP_TENSOR_FAIL(
                error, PP_ERROR_ARGUMENT, NULL,
                "shape[%d] is unknown, but the stream runs along axis %d; give every "
                "other axis its length",
                other, time);
        stream.shape[stream.rank++] = input->shape[other];
        pp_tensor_copy_window(pool, input->rank, other, &window, stream.rank);
    }
    *stream_input = stream;
    *stream_pool = window;
    return PP_OK;
}
