/* Checks tensor types and pools, and restates them as the builder's. */
#ifndef PP_TENSOR_SPEC_H
#define PP_TENSOR_SPEC_H

#include "pulsepool/tensor.h"

/* Checks the rank, the format and the attribute lists. Whether a window fits its axis is left to
 * the builder. */
pp_status pp_tensor_check(const pp_tensor_pool *pool, const pp_tensor_type *input, pp_error *error);

/* For a checked pool: a pp_pool with its operation and flags, and no window yet on any axis. */
pp_pool pp_tensor_bare_pool(const pp_tensor_pool *pool);

/* For a checked pool: gives `stream_axis` of `to` the window that `tensor_axis` has. */
void pp_tensor_copy_window(const pp_tensor_pool *pool, int rank, int tensor_axis, pp_pool *to,
                           int stream_axis);

/* `axis` counted from 0; -1 if a tensor of that rank has no such axis. */
static inline int pp_tensor_axis(int rank, int axis) {
    if (axis < -rank || axis >= rank) return -1;
    return axis < 0 ? axis + rank : axis;
}

/* False if the type is malformed, a length is unknown, or the tensor could not be in memory. */
bool pp_tensor_count_cells(const pp_tensor_type *type, size_t *cells);

#endif
