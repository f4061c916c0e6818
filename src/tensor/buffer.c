/* A dense tensor's memory, seen as frames along one of its axes. */
#include "tensor/spec.h"

bool pp_tensor_count_cells(const pp_tensor_type *type, size_t *cells) {
    const size_t cell_bytes = pp_dtype_bytes(type->dtype);
    if (cell_bytes == 0 || type->rank < 1 || type->rank > PP_MAX_AXES) return false;
    /* Axes of length 0 are skipped in the size check, so the other axes must fit by themselves. The
     * strides are products of those, and then cannot overflow even in an empty tensor. */
    uint64_t room = PTRDIFF_MAX / cell_bytes;
    *cells = 1;
    for (int axis = 0; axis < type->rank; axis++) {
        const int64_t length = type->shape[axis];
        if (length < 0 || (uint64_t)length > room) return false;
        if (length > 0) room /= (uint64_t)length;
        *cells *= (size_t)length;
    }
    return true;
}

/* Fills in the layout and strides, and gives the byte offset of frame `first`; -1 if it cannot. */
static ptrdiff_t lay_out(const pp_tensor_type *type, int axis, int64_t first, pp_layout *layout,
                         ptrdiff_t strides[PP_MAX_AXES]) {
    size_t cells;
    if (!type || !pp_tensor_count_cells(type, &cells)) return -1;
    const int time = pp_tensor_axis(type->rank, axis);
    if (time < 0 || first < 0 || first > type->shape[time]) return -1;

    ptrdiff_t step_bytes = (ptrdiff_t)pp_dtype_bytes(type->dtype);
    *layout = PP_DENSE;
    for (int at = type->rank - 1; at >= 0; at--) {
        strides[at == time ? 0 : at + (at < time)] = step_bytes;
        step_bytes *= (ptrdiff_t)type->shape[at];
        if (at < time && type->shape[at] != 1) *layout = PP_STRIDED;
    }
    const ptrdiff_t offset = cells ? (ptrdiff_t)first * strides[0] : 0;
    for (int at = 0; *layout == PP_DENSE && at < type->rank; at++)
        strides[at] = 0;
    return offset;
}

pp_in_buffer pp_tensor_in_buffer(const pp_tensor_type *type, int axis, const void *data,
                                 int64_t first) {
    pp_in_buffer buffer = {0};
    const ptrdiff_t offset = lay_out(type, axis, first, &buffer.layout, buffer.strides);
    if (data && offset >= 0) buffer.data = (const char *)data + offset;
    return buffer;
}

pp_out_buffer pp_tensor_out_buffer(const pp_tensor_type *type, int axis, void *data,
                                   int64_t first) {
    pp_out_buffer buffer = {0};
    const ptrdiff_t offset = lay_out(type, axis, first, &buffer.layout, buffer.strides);
    if (data && offset >= 0) buffer.data = (char *)data + offset;
    return buffer;
}
