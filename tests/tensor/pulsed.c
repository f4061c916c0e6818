#include "pulsed.h"

size_t cells_of(const pp_tensor_type *type) {
    size_t cells = 1;
    for (int axis = 0; axis < type->rank; axis++)
        cells *= (size_t)type->shape[axis];
    return cells;
}

typedef struct signal {
    pp_tensor_type input, output;
    int axis;
    const void *in;
    void *out;
    int64_t *indices;
} signal;

static pp_status stream_all(pp_stream *stream, const signal *all, int64_t pulse) {
    const int axis = all->axis, output_count = all->indices ? 2 : 1;
    const int64_t length = all->input.shape[axis];
    pp_tensor_type index_type = all->output;
    index_type.dtype = PP_I64;
    for (int64_t read = 0, written = 0;;) {
        const pp_in_buffer in = pp_tensor_in_buffer(&all->input, axis, all->in, read);
        const pp_out_buffer out[] = {
            pp_tensor_out_buffer(&all->output, axis, all->out, written),
            pp_tensor_out_buffer(&index_type, axis, all->indices, written)};
        const size_t frames = (size_t)(length - read < pulse ? length - read : pulse);
        const size_t room = (size_t)(all->output.shape[axis] - written);
        size_t produced;
        const pp_status status =
            frames
                ? pp_stream_push_buffers(stream, &in, 1, frames, out, output_count, room, &produced)
                : pp_stream_flush_buffers(stream, out, output_count, room, &produced);
        if (status != PP_OK) return status;
        if (frames == 0 && produced == 0) return room == 0 ? PP_OK : PP_ERROR_LENGTH;
        read += (int64_t)frames;
        written += (int64_t)produced;
    }
}

pp_status run_pulsed(const pp_tensor_pool *pool, const pp_tensor_type *input, int axis,
                     int64_t pulse, const void *in, void *out, int64_t *indices, pp_error *error) {
    signal all = {.input = *input, .axis = axis, .in = in, .out = out, .indices = indices};
    pp_tensor_type declared = *input;
    if (pool->auto_pad < PP_AUTO_PAD_SAME_UPPER) declared.shape[axis] = PP_UNKNOWN;

    pp_plan *plan = NULL;
    pp_stream *stream = NULL;
    pp_status status = pp_tensor_infer(pool, input, &all.output, error);
    if (status == PP_OK) status = pp_tensor_plan(pool, &declared, axis, pulse, NULL, &plan, error);
    if (status == PP_OK) status = pp_stream_create(plan, &stream);
    if (status == PP_OK) status = stream_all(stream, &all, pulse);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
    return status;
}
