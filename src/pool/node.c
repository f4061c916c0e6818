#include "pool/node.h"

#include "pool/fold.h"
#include "pool/lower.h"

static const pp_operation operation;

/* Integers are rounded once, at the end, so the step that divides must know each sum's taps. */
static bool can_hand_on_sums(const pp_pool_spec *spec) {
    const pp_window *time = &spec->windows[0];
    const bool is_padded = time->before || time->after;
    const bool is_always_full = !time->ceil && (spec->include_pad || !is_padded);
    return !pp_is_float(spec->dtype) && spec->extent == PP_TIME_WINDOW &&
           (spec->op == PP_POOL_SUM || (spec->op == PP_POOL_AVG && is_always_full));
}

/* Frame axes go first, as they shrink the history, unless time shrinks the work more. Only a pool
 * whose halves need no rounding or root between them can be turned round. */
static bool time_goes_first(const pp_pool_spec *spec, const pp_facts *in, const pp_facts *out) {
    const pp_window *time = &spec->windows[0];
    const bool is_linear = (spec->op == PP_POOL_SUM || spec->op == PP_POOL_AVG) &&
                           (spec->dtype == PP_F32 || spec->dtype == PP_F64);
    const bool can_split =
        is_linear || can_hand_on_sums(spec) || spec->op == PP_POOL_MAX || spec->op == PP_POOL_MIN;
    if (spec->indices || !can_split || time->kernel == 1 || spec->pooled_axes < 2) return false;
    /* A frame axis that sheds half the cells widens small integers as it reads them. */
    if (can_hand_on_sums(spec) && 2 * out->frame_cells <= in->frame_cells) return false;
    /* Dilated windows slide over every frame, so their stride saves less. */
    const int64_t shrinks_by = pp_min(time->dilation > 1 ? 2 : time->kernel, time->stride);
    return shrinks_by > 1 && out->frame_cells * shrinks_by > in->frame_cells;
}

/* Fills `order` with the axes to pool, and returns how many. A pool that changes nothing keeps its
 * time axis, so as to have one. */
static int order_axes(const pp_pool_spec *spec, int rank, bool time_first, int *order) {
    int count = 0;
    if (time_first) order[count++] = 0;
    for (int axis = 1; PP_WITH_FRAME_POOLS && axis <= rank; axis++) {
        if (pp_is_pooled(&spec->windows[axis])) order[count++] = axis;
    }
    if (!time_first && (pp_pools_time(spec) || count == 0)) order[count++] = 0;
    return count;
}

/* Puts a node for one axis just before `last`, which is the pool's own. */
static pp_pool_node *insert_axis(pp_builder *builder, pp_pool_node *last, int axis,
                                 pp_dtype dtype) {
    const pp_facts *result = last->node.facts;
    pp_pool_node *added =
        pp_node_open(builder, sizeof *added, &operation, last->node.inputs[0], last->node.name);
    if (!added) return NULL;
    added->spec = last->spec;
    added->source = last->source;
    added->axis = axis;
    pp_facts *facts = added->node.facts;
    if (axis == 0) {
        added->node.timing = last->node.timing;
        facts->rate = result->rate;
        facts->length = result->length;
    } else {
        facts->frame_cells =
            pp_times(facts->frame_cells / facts->shape[axis - 1], result->shape[axis - 1]);
        facts->shape[axis - 1] = result->shape[axis - 1];
        facts->frame_strides[axis - 1] = result->frame_strides[axis - 1];
    }
    facts->dtype = dtype;
    facts->frame_bytes = (size_t)facts->frame_cells * pp_dtype_bytes(dtype);
    pp_graph_insert(&builder->plan.graph, &added->node, &last->node);
    last->node.inputs[0] = &added->node;
    return added;
}

static bool expand_axes(pp_builder *builder, pp_node *node) {
    pp_pool_node *last = (pp_pool_node *)node;
    const pp_pool_spec *spec = last->spec = pp_spec_after(node);
    last->source = node->inputs[0];
    const pp_facts *in = last->source->facts;
    const bool time_first = PP_WITH_FRAME_POOLS && time_goes_first(spec, in, node->facts);
    int order[PP_MAX_AXES];
    const int count = order_axes(spec, in->rank, time_first, order);
    last->axis = order[count - 1];
    last->takes_sums = time_first && can_hand_on_sums(spec);

    const pp_dtype lanes = (pp_dtype)pp_accumulator_types[spec->accumulator].dtype;
    for (int i = 0; PP_WITH_FRAME_POOLS && i + 1 < count; i++) {
        /* Time that goes first is a step of its own, which gives whole frames. */
        const bool gives_cells = spec->indices || (order[i] == 0 && !last->takes_sums);
        pp_pool_node *added =
            insert_axis(builder, last, order[i], gives_cells ? spec->dtype : lanes);
        if (!added) return false;
        if (order[i]) continue;
        added->gives_sums = last->takes_sums;
        added->raw_method = (unsigned char)pp_pool_raw_method(builder, added);
        last->source = &added->node;
    }
    last->raw_method = (unsigned char)pp_pool_raw_method(builder, last);
    return true;
}

static bool expand(pp_builder *builder, pp_node *node) {
    pp_pool_node *pool = (pp_pool_node *)node;
    pp_pool_spec *spec = (pp_pool_spec *)(pool + 1);
    if (PP_WITH_I32_LANES) pp_pool_fold_cast(node, spec);
    pp_pool_node *groups = PP_WITH_FRAME_POOLS ? pp_pool_split_rows(builder, pool, spec) : NULL;
    return (!groups || expand_axes(builder, &groups->node)) && expand_axes(builder, node);
}

static bool reads_window(const pp_node *node, pp_window_request *request) {
    const pp_pool_node *pool = (const pp_pool_node *)node;
    if (!pp_pool_has_delay(pool)) return false;
    *request = (pp_window_request){.window = &pool->spec->windows[0],
                                   .slides = pool->raw_method == PP_METHOD_PIVOTED_SUMS};
    if (!pool->spec->indices) pp_accumulator_identity(pool->spec->accumulator, &request->fill);
    return true;
}

/* A tile goes through all of a pool's axes while it is in the cache, so they are one step. Nearly
 * every method keeps partial results in place of raw frames, and so takes in its Delay too. */
static bool absorbs(const pp_builder *builder, const pp_node *host, const pp_node *source) {
    const pp_pool_node *pool = (const pp_pool_node *)host;
    (void)builder;
    return source != pool->source && !pool->raw_method;
}

/* A sum in time takes its order from the frame's size, and a band must be wide enough to take the
 * same. Indices count cells from the frame's start. */
static bool reads_rows(const pp_node *host, const pp_window **window) {
    const pp_pool_node *pool = (const pp_pool_node *)host;
    const pp_facts *out = host->facts;
    if (!PP_WITH_BANDS || pool->spec->indices || out->rank == 0) return false;
    const bool pools_rows = pp_pool_node_for_axis((pp_pool_node *)pool, 1) != NULL;
    if (pool->axis == 0) {
        const bool is_wide = out->frame_bytes / (size_t)out->shape[0] >= PP_WIDE_ROW_BYTES;
        return !pools_rows &&
               (is_wide || !pp_accumulator_types[pool->spec->accumulator].order_matters) &&
               pp_first_absorbed(host)->inputs[0] == pool->source;
    }
    if (pools_rows) *window = &pool->spec->windows[1];
    return true;
}

static void describe(const pp_node *node, pp_stage_info *info) {
    const pp_pool_node *pool = (const pp_pool_node *)node;
    pp_describe_pool_axis(pool->spec, pool->axis, info);
}

static const pp_operation operation = {.kind = "Pool",
                                       .expand = expand,
                                       .reads_window = reads_window,
                                       .absorbs = absorbs,
                                       .reads_rows = reads_rows,
                                       .lower = pp_pool_lower,
                                       .describe = describe};

const pp_node *pp_add_accumulating_pool(pp_builder *builder, const pp_node *source,
                                        const pp_pool *pool) {
    return pp_pool_node_add(builder, &operation, source, pool);
}
