#include "pool/fold.h"

#include "pointwise/map_node.h"
#include "pulse/bands.h"

enum {
    LEAST_SPLIT_ROWS = 32,
    GROUP_BYTES = 65536, /* of the rows that are collapsed at once */
    LEAST_GROUP_ROWS = 4,
    MOST_GROUP_ROWS = PP_SERIAL_TERMS /* for which the direct methods serve */
};

static bool adds(const pp_pool_spec *spec) {
    return spec->op == PP_POOL_SUM || spec->op == PP_POOL_AVG;
}

void pp_pool_fold_cast(pp_node *pool, pp_pool_spec *spec) {
    const pp_node *cells = pp_map_cast_source(pool->inputs[0]);
    if (!cells || spec->dtype != PP_F32 || !adds(spec) || spec->extent != PP_TIME_WINDOW) return;
    const pp_dtype dtype = cells->facts->dtype;
    if (pp_is_float(dtype) || pp_dtype_bytes(dtype) > 2) return;
    const pp_dtype sums = pp_sum_dtype(dtype, spec->taps, false);
    /* In time, sums in f64 would double the history and the work. */
    if (sums == PP_I64 ||
        (sums == PP_F64 && (pp_pools_time(spec) || !pp_is_exact_in_f64(dtype, spec->taps))))
        return;
    spec->dtype = dtype;
    spec->accumulator = (unsigned char)pp_accumulator_for(sums, PP_COMBINE_SUM);
    pool->inputs[0] = (pp_node *)cells;
}

static bool can_split_rows(const pp_pool_spec *spec, const pp_facts *in) {
    if (in->rank < 2 || in->frame_bytes < PP_LARGE_FRAME_BYTES || pp_pools_time(spec)) return false;
    const pp_window *rows = &spec->windows[1];
    const bool is_alone = rows->kernel == in->shape[0];
    const bool tiles_rows = (rows->stride == rows->kernel || is_alone) && rows->dilation == 1 &&
                            !rows->before && !rows->after && !rows->ceil;
    /* An f32 sum over more axes has no roundings to spare. */
    const bool keeps_bound = spec->accumulator != PP_SUM_F32 || spec->pooled_axes <= 2;
    const bool is_rare = spec->dtype == PP_F16 || spec->dtype == PP_I64 || spec->dtype == PP_U64;
    return tiles_rows && rows->kernel >= LEAST_SPLIT_ROWS && spec->op <= PP_POOL_AVG &&
           !spec->indices && keeps_bound && !is_rare;
}

/* Groups must not cross from one window to the next. 0 if no size suits. */
static int64_t rows_in_group(const pp_window *rows, const pp_facts *in) {
    const int64_t row_bytes = (int64_t)in->frame_bytes / in->shape[0];
    int64_t group = pp_max(pp_min(GROUP_BYTES / row_bytes, MOST_GROUP_ROWS), 2 * LEAST_GROUP_ROWS);
    while (rows->kernel < in->shape[0] && rows->kernel % group)
        group--;
    return group >= LEAST_GROUP_ROWS ? group : 0;
}

static pp_window tiling_window(int64_t kernel) {
    return (pp_window){.kernel = kernel, .stride = kernel, .dilation = 1, .span = kernel};
}

pp_pool_node *pp_pool_split_rows(pp_builder *builder, pp_pool_node *pool, pp_pool_spec *spec) {
    const pp_node *source = pool->node.inputs[0];
    const pp_facts *in = source->facts;
    const int64_t group = can_split_rows(spec, in) ? rows_in_group(&spec->windows[1], in) : 0;
    if (group == 0) return NULL;
    pp_pool_node *first = pp_pool_node_open(builder, pool->node.operation, source);
    if (!first) return NULL;

    pp_pool_spec *own = (pp_pool_spec *)(first + 1);
    const pp_dtype dtype = adds(spec) ? pp_sum_dtype(spec->dtype, group, false) : spec->dtype;
    own->op = adds(spec) ? PP_POOL_SUM : spec->op;
    own->dtype = spec->dtype;
    own->accumulator =
        adds(spec) ? (unsigned char)pp_accumulator_for(dtype, PP_COMBINE_SUM) : spec->accumulator;
    own->pooled_axes = 1;
    own->taps = group;
    for (int axis = 0; axis <= in->rank; axis++)
        own->windows[axis] = tiling_window(axis == 1 ? group : 1);
    own->windows[1].ceil = spec->windows[1].kernel == in->shape[0];

    pp_facts *facts = first->node.facts;
    first->node.name = pp_pool_op_name(own->op);
    facts->dtype = dtype;
    facts->shape[0] = pp_window_count(&own->windows[1], in->shape[0]);
    facts->frame_strides[0] = pp_times(facts->frame_strides[0], group);
    facts->frame_cells = in->frame_cells / in->shape[0] * facts->shape[0];
    facts->frame_bytes = (size_t)facts->frame_cells * pp_dtype_bytes(dtype);
    pp_graph_insert(&builder->plan.graph, &first->node, &pool->node);

    pool->node.inputs[0] = &first->node;
    pool->summed_rows = spec->windows[1].kernel;
    spec->windows[1] = tiling_window(pp_ceil_div(pool->summed_rows, group));
    return first;
}
