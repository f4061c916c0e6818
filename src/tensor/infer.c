/* Shape inference. The builder is asked about one axis at a time, as if it were a stream, so that
 * the geometry is stated in one place and any number of lengths may be unknown. */
#include "tensor/fail.h"
#include "tensor/spec.h"

static pp_status count_windows(const pp_tensor_pool *pool, const pp_tensor_type *input, int axis,
                               int64_t *windows, pp_error *error) {
    /* The builder refuses some `same` padding without a length, so an unknown one is given as 1. */
    const bool known = input->shape[axis] != PP_UNKNOWN;
    const pp_input stream = {
        .dtype = input->dtype, .has_length = true, .length = known ? input->shape[axis] : 1};
    const pp_options unlimited = {.max_state_bytes = UINT64_MAX};
    pp_pool window = pp_tensor_bare_pool(pool);
    pp_tensor_copy_window(pool, input->rank, axis, &window, 0);

    pp_builder *builder = NULL;
    pp_status status = pp_builder_create(&stream, &unlimited, &builder, error);
    if (status != PP_OK) return status;
    const pp_facts *facts = pp_wire_facts(pp_add_pool(builder, pp_builder_input(builder), &window));
    if (facts) *windows = known || window.kernel[0] == PP_ALL ? facts->length : PP_UNKNOWN;

    pp_error cause = {0};
    status = pp_builder_status(builder, &cause);
    pp_builder_destroy(builder);
    if (status == PP_OK) return PP_OK;
    if (window.kernel[0] == 0)
        return PP_TENSOR_FAIL(error, status, cause.argument, "%s", cause.message);
    return PP_TENSOR_FAIL(error, status, cause.argument, "along tensor axis %d: %s", axis,
                          cause.message);
}

pp_status pp_tensor_infer(const pp_tensor_pool *pool, const pp_tensor_type *input,
                          pp_tensor_type *output, pp_error *error) {
    if (!output)
        return PP_TENSOR_FAIL(error, PP_ERROR_ARGUMENT, NULL,
                              "the place for the output's type must not be NULL");
    pp_status status = pp_tensor_check(pool, input, error);
    if (status != PP_OK) return status;
    pp_tensor_type result = {.dtype = input->dtype, .rank = input->rank};
    for (int axis = 0; status == PP_OK && axis < input->rank; axis++)
        status = count_windows(pool, input, axis, &result.shape[axis], error);
    if (status == PP_OK) *output = result;
    return status;
}
