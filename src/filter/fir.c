/** `fir`: its checks and its node. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "filter/fir_steps.h"
#include "pool/geometry.h"
#include "pulsepool/filter.h"

/* The weights are part of the node, so that only filters with equal taps are merged. */
typedef struct fir_node {
    pp_node node;
    pp_window window;
    int axis;
    bool is_finite;
    double weights[]; /* cells of the stream's type, oldest tap first */
} fir_node;

static bool reads_window(const pp_node *node, pp_window_request *request) {
    const fir_node *fir = (const fir_node *)node;
    *request = (pp_window_request){.window = &fir->window};
    return fir->axis == 0;
}

static bool reads_rows(const pp_node *node, const pp_window **window) {
    const fir_node *fir = (const fir_node *)node;
    if (fir->axis != 1) return fir->axis > 1;
    *window = &fir->window;
    return node->facts->frame_bytes / (size_t)node->facts->shape[0] >= PP_FIR_WIDE_ROW_BYTES;
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    const fir_node *fir = (const fir_node *)node;
    const pp_fir_design design = {.window = &fir->window,
                                  .dtype = node->facts->dtype,
                                  .is_finite = fir->is_finite,
                                  .weights = fir->weights};
    return pp_fir_lower(builder, node, &design, fir->axis);
}

static void describe(const pp_node *node, pp_stage_info *info) {
    const fir_node *fir = (const fir_node *)node;
    pp_describe_window(&fir->window, fir->axis, info);
}

static const pp_operation operation = {.kind = "Fir",
                                       .reads_window = reads_window,
                                       .reads_rows = reads_rows,
                                       .lower = lower,
                                       .describe = describe};

static bool check_fir(pp_builder *builder, const pp_facts *input, const pp_fir *fir) {
    if (fir->tap_count < 1 || fir->tap_count > PP_MAX_FIR_TAPS) {
        return pp_builder_fail(builder, fir->tap_count < 1 ? PP_ERROR_CHAIN : PP_ERROR_LIMIT,
                               "taps", "a fir takes from 1 to %d taps", PP_MAX_FIR_TAPS);
    }
    if (!fir->taps) return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "taps", "the taps are null");
    for (int64_t i = 0; input->dtype == PP_F32 && i < fir->tap_count; i++) {
        if (!isfinite(fir->taps[i]) || fabs(fir->taps[i]) <= FLT_MAX) continue;
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "taps",
                               "the tap %g is too large for f32; put 'cast to=f64' before the fir",
                               fir->taps[i]);
    }
    return (fir->axis >= -input->rank - 1 && fir->axis <= input->rank) ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, "axis",
                           "the stream has time and %d frame %s, so axis must be from %d to %d",
                           input->rank, input->rank == 1 ? "axis" : "axes", -input->rank - 1,
                           input->rank);
}

static bool fit_window(pp_builder *builder, fir_node *node, const pp_fir *fir) {
    const int axis = node->axis;
    pp_pool pool = {0};
    pool.kernel[axis] = fir->tap_count;
    pool.stride[axis] = fir->stride;
    pool.dilation[axis] = fir->dilation;
    pool.padding[axis] = fir->padding;
    pool.before[axis] = fir->before;
    pool.after[axis] = fir->after;
    if (pp_fit_window(builder, node->node.facts, &pool, axis, &node->window,
                      &node->node.needs_length))
        return true;
    /* What a pool calls its kernel is the taps here. */
    if (builder->error.argument && strcmp(builder->error.argument, "kernel") == 0)
        builder->error.argument = "taps";
    return false;
}

static void set_weights(fir_node *node, const pp_fir *fir) {
    node->is_finite = true;
    for (int64_t i = 0; i < fir->tap_count; i++) {
        const double tap = fir->taps[fir->tap_count - 1 - i];
        node->is_finite = node->is_finite && isfinite(tap);
        if (node->node.facts->dtype == PP_F32) {
            ((float *)node->weights)[i] = (float)tap;
        } else {
            node->weights[i] = tap;
        }
    }
}

const pp_wire *pp_add_fir(pp_builder *builder, const pp_wire *source, const pp_fir *fir) {
    if (!pp_builder_admit_f32_or_f64(builder, source, "fir") ||
        !pp_builder_check_struct(builder, fir) || !check_fir(builder, source->facts, fir))
        return NULL;
    const size_t weight_bytes = (size_t)fir->tap_count * pp_dtype_bytes(source->facts->dtype);
    fir_node *node = pp_node_open(builder, sizeof *node + weight_bytes, &operation, source, "");
    if (!node) return NULL;
    pp_facts *facts = node->node.facts;
    node->axis = fir->axis < 0 ? fir->axis + facts->rank + 1 : fir->axis;
    if (!fit_window(builder, node, fir)) return NULL;
    set_weights(node, fir);
    if (node->axis == 0) {
        pp_node_slide(&node->node, &node->window);
    } else {
        pp_slide_frame_axis(facts, node->axis, &node->window);
    }
    return pp_node_close(builder, &node->node);
}
