/* Runs one pool for test_onnx.py. Standard input holds a request, then the input's cells. Standard
 * output gets the output's shape, its cells, and its indices if they were asked for. */
#include "pulsed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

typedef struct request {
    char dtype[8];
    double p;
    int64_t axis, pulse; /* a pulse of 0 asks for the whole tensor at once */
    int64_t op, global, auto_pad, ceil_mode, count_include_pad, indices, rank;
    int64_t shape[PP_MAX_AXES];
    int64_t kernel_shape[PP_MAX_SPATIAL_AXES];
    int64_t strides[PP_MAX_SPATIAL_AXES];
    int64_t dilations[PP_MAX_SPATIAL_AXES];
    int64_t pads[2 * PP_MAX_SPATIAL_AXES];
} request;

static pp_tensor_pool pool_of(const request *asked) {
    pp_tensor_pool pool = {.op = (pp_pool_op)asked->op,
                           .global = asked->global,
                           .auto_pad = (pp_auto_pad)asked->auto_pad,
                           .ceil_mode = asked->ceil_mode,
                           .count_include_pad = asked->count_include_pad,
                           .indices = asked->indices,
                           .p = asked->p};
    memcpy(pool.kernel_shape, asked->kernel_shape, sizeof pool.kernel_shape);
    memcpy(pool.strides, asked->strides, sizeof pool.strides);
    memcpy(pool.dilations, asked->dilations, sizeof pool.dilations);
    memcpy(pool.pads, asked->pads, sizeof pool.pads);
    return pool;
}

static pp_status answer(const request *asked, pp_error *error) {
    const pp_tensor_pool pool = pool_of(asked);
    pp_tensor_type input = {.dtype = pp_dtype_from_name(asked->dtype), .rank = (int)asked->rank};
    memcpy(input.shape, asked->shape, sizeof input.shape);
    pp_tensor_type output;
    pp_status status = pp_tensor_infer(&pool, &input, &output, error);
    if (status != PP_OK) return status;

    const size_t cell_bytes = pp_dtype_bytes(input.dtype), cells = cells_of(&output);
    void *in = calloc(cells_of(&input), cell_bytes), *out = calloc(cells, cell_bytes);
    int64_t *indices = pool.indices ? calloc(cells, sizeof *indices) : NULL;
    if (!in || fread(in, cell_bytes, cells_of(&input), stdin) != cells_of(&input))
        status = PP_ERROR_ARGUMENT;
    else if (asked->pulse == 0)
        status = pp_tensor_run(&pool, &input, NULL, in, out, indices, cells, error);
    else
        status = run_pulsed(&pool, &input, (int)asked->axis, asked->pulse, in, out, indices, error);
    if (status == PP_OK) {
        fwrite(output.shape, sizeof *output.shape, (size_t)output.rank, stdout);
        fwrite(out, cell_bytes, cells, stdout);
        if (indices) fwrite(indices, sizeof *indices, cells, stdout);
    }
    free(in);
    free(out);
    free(indices);
    return status;
}

int main(void) {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    request asked;
    pp_error error = {0};
    const bool whole = fread(&asked, sizeof asked, 1, stdin) == 1;
    const pp_status status = whole ? answer(&asked, &error) : PP_ERROR_ARGUMENT;
    if (status != PP_OK) fprintf(stderr, "%s: %s\n", pp_status_message(status), error.message);
    return status == PP_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
