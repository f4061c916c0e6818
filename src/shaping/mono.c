/** `mono`: the mean of a frame's channels, as a scalar. */
#include "pulse/lower.h"
#include "pulsepool/pool.h"

/* A frame [1] becomes a scalar, and stays where it is. */
static const pp_node *drop_axis(pp_builder *builder, const pp_node *source) {
    static const pp_operation operation = {.kind = "Reshape", .lower = pp_lower_pass_through};
    pp_node *node = pp_node_open(builder, sizeof *node, &operation, source, "mono");
    if (!node) return NULL;
    node->facts->shape[0] = node->facts->frame_strides[0] = node->facts->rank = 0;
    return pp_node_close(builder, node);
}

const pp_wire *pp_add_mono(pp_builder *builder, const pp_wire *source) {
    static const pp_pool mean = {.op = PP_POOL_AVG, .kernel = {1, PP_ALL}};
    const pp_facts *facts = pp_wire_facts(source);
    if (facts && facts->rank == 1 && facts->frame_cells > 1)
        return drop_axis(builder, pp_add_pool(builder, source, &mean));
    if (!pp_builder_admit(builder, source)) return NULL;
    const int rank = source->facts->rank;
    if (rank <= 1) return rank ? drop_axis(builder, source) : source;
    return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                           "mono needs frames of channels alone, and these have %d axes; for the "
                           "mean along one of them, use avg, as in 'avg k=1,1,all'",
                           rank);
}
