/* Plans for tensor pools, and a whole tensor as one push and a flush. */
#include "pulsepool/stream.h"
#include "tensor/fail.h"
#include "tensor/spec.h"

/* A whole tensor goes through in pulses of about this size, so that scratch stays in cache. */
enum { PULSE_CELLS = 16384 };

static pp_status plan_checked(const pp_tensor_pool *pool, const pp_tensor_type *input, int axis,
                              int64_t pulse, const pp_options *options, pp_plan **plan,
                              pp_error *error) {
    pp_input stream;
    pp_pool window;
    pp_builder *builder = NULL;
    pp_status status = pp_tensor_to_stream(pool, input, axis, &stream, &window, error);
    stream.pulse = pulse;
    if (status == PP_OK) status = pp_builder_create(&stream, options, &builder, error);
    if (status != PP_OK) return status;
    const pp_wire *output = pp_add_pool(builder, pp_builder_input(builder), &window);
    return pp_builder_finish(builder, output, plan, error);
}

pp_status pp_tensor_plan(const pp_tensor_pool *pool, const pp_tensor_type *input, int axis,
                         int64_t pulse, const pp_options *options, pp_plan **plan,
                         pp_error *error) {
    if (!plan)
        return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, NULL,
                              "the place for the plan must not be NULL");
    *plan = NULL;
    /* Inference goes first because its messages number the axes as the tensor does. */
    pp_tensor_type output;
    const pp_status status = pp_tensor_infer(pool, input, &output, error);
    return status == PP_OK ? plan_checked(pool, input, axis, pulse, options, plan, error) : status;
}

static pp_status stream_whole(const pp_plan *plan, const void *in, const pp_tensor_type *output,
                              void *out, int64_t *indices) {
    pp_tensor_type index_type = *output;
    index_type.dtype = PP_I64;
    const pp_in_buffer source = {.data = in};
    const pp_out_buffer head[] = {{.data = out}, {.data = indices}};
    const int output_count = indices ? 2 : 1;
    const size_t frames = (size_t)pp_plan_describe(plan)->input.length;
    const size_t room = (size_t)output->shape[0];

    pp_stream *stream = NULL;
    size_t pushed = 0, flushed = 0;
    pp_status status = pp_stream_create(plan, &stream);
    if (status == PP_OK)
        status =
            pp_stream_push_buffers(stream, &source, 1, frames, head, output_count, room, &pushed);
    if (status == PP_OK && pushed < room) {
        const pp_out_buffer tail[] = {
            pp_tensor_out_buffer(output, 0, out, (int64_t)pushed),
            pp_tensor_out_buffer(&index_type, 0, indices, (int64_t)pushed)};
        status = pp_stream_flush_buffers(stream, tail, output_count, room - pushed, &flushed);
    }
    pp_stream_destroy(stream);
    return status;
}

static int64_t whole_pulse(int64_t frames, size_t cells) {
    const int64_t fitting = (int64_t)(PULSE_CELLS / (cells / (size_t)frames)) + 1;
    return fitting < frames ? fitting : frames;
}

pp_status pp_tensor_run(const pp_tensor_pool *pool, const pp_tensor_type *input,
                        const pp_options *options, const void *in, void *out, int64_t *indices,
                        size_t room_cells, pp_error *error) {
    pp_status status = pp_tensor_check(pool, input, error);
    if (status != PP_OK) return status;
    if (options && options->clocked)
        return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, NULL,
                              "a whole tensor cannot be clocked; clear that option, or use "
                              "pp_tensor_plan");
    pp_tensor_pool asked = *pool;
    asked.indices = indices != NULL;
    pp_tensor_type output;
    status = pp_tensor_infer(&asked, input, &output, error);
    if (status != PP_OK) return status;

    size_t in_cells, out_cells;
    if (!pp_tensor_count_cells(input, &in_cells) || !pp_tensor_count_cells(&output, &out_cells))
        return PP_TENSOR_FAIL(
            error, PP_ERROR_ARGUMENT, NULL,
            "a whole tensor needs a known shape that fits in memory; give every axis "
            "its length, or stream it with pp_tensor_plan");
    if (in_cells == 0 || out_cells == 0) return PP_OK;
    if (!in || !out)
        return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, NULL,
                              "the input and output must not be NULL");
    if (room_cells < out_cells)
        return PP_TENSOR_FAIL(error, PP_ERROR_ROOM, NULL,
                              "the output has room for %llu cells, and needs %llu",
                              (unsigned long long)room_cells, (unsigned long long)out_cells);

    /* Along axis 0 the frames are dense, and a stream's indices are the tensor's own. */
    pp_plan *plan = NULL;
    status = plan_checked(&asked, input, 0, whole_pulse(input->shape[0], in_cells), options, &plan,
                          error);
    if (status != PP_OK) return status;
    status = stream_whole(plan, in, &output, out, indices);
    pp_plan_destroy(plan);
    return status == PP_OK ? PP_OK
                           : PP_TENSOR_FAIL(error, status, NULL, "%s", pp_status_message(status));
}
