#include "shaping/axis.h"

int pp_frame_axis(pp_builder *builder, const pp_facts *facts, int64_t axis, const char *stage) {
    const int rank = facts->rank;
    if (axis != 0 && axis >= -rank && axis <= rank) return (int)(axis < 0 ? rank + axis : axis - 1);
    if (rank == 0) {
        pp_builder_fail(builder, PP_ERROR_CHAIN, "axis",
                        "%s needs a frame axis, and these frames are scalars", stage);
    } else {
        pp_builder_fail(builder, PP_ERROR_CHAIN, "axis",
                        "%s needs a frame axis here: from 1 to %d, or from -1, the last, to -%d%s",
                        stage, rank, rank, axis == 0 ? "; 0 is time" : "");
    }
    return -1;
}

pp_lines pp_lines_along(const pp_facts *facts, int index) {
    size_t lines = 1;
    for (int outer = 0; outer < index; outer++)
        lines *= (size_t)facts->shape[outer];
    const size_t line_bytes = facts->frame_bytes / lines;
    return (pp_lines){.lines = lines,
                      .item_bytes = line_bytes / (size_t)facts->shape[index],
                      .line_bytes = line_bytes};
}
