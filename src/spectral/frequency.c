/** Follows the bins of each stft and mel through a finished plan, to say where an output's cells
 *  lie among them. */
#include "pulsepool/frequency.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pool/spec.h"
#include "pulse/plan.h"
#include "spectral/mel.h"
#include "spectral/stft.h"

typedef enum axis_kind {
    AXIS_PLAIN = 0, /* it never was a spectrum, so it can weight one */
    AXIS_SPECTRAL,
    AXIS_LOST /* it was one, and its cells no longer have a frequency each */
} axis_kind;

/* A node's first frame axis. Cell i lies at position `start` + i `step` among the bins or bands. */
typedef struct bin_axis {
    axis_kind kind;
    double bin_hertz;
    const pp_mel_design *bands; /* NULL for an stft's bins */
    double start, step;
    double first, last; /* the positions that hold data; beyond them is padding */
} bin_axis;

static const bin_axis lost = {.kind = AXIS_LOST};

static bool is_kind(const pp_node *node, const char *kind) {
    return strcmp(node->operation->kind, kind) == 0;
}

static int64_t cells_of(const pp_node *node) {
    return node->facts->rank ? node->facts->shape[0] : 1;
}

static double position_of(const bin_axis *axis, int64_t cell) {
    return axis->start + (double)cell * axis->step;
}

static bin_axis whole_axis(const pp_node *node, double bin_hertz, const pp_mel_design *bands) {
    if (bin_hertz == 0) return lost;
    return (bin_axis){.kind = AXIS_SPECTRAL,
                      .bin_hertz = bin_hertz,
                      .bands = bands,
                      .step = 1,
                      .last = (double)(cells_of(node) - 1)};
}

static bool have_same_scale(const bin_axis *a, const bin_axis *b) {
    if (!a->bands || !b->bands) return a->bands == b->bands && a->bin_hertz == b->bin_hertz;
    const pp_mel *left = &a->bands->mel, *right = &b->bands->mel;
    return left->bands == right->bands && left->fmin == right->fmin && left->fmax == right->fmax &&
           (left->htk || left->kaldi) == (right->htk || right->kaldi);
}

static bin_axis after_mel(const pp_node *node, bin_axis bins) {
    const pp_mel_design *design = pp_mel_design_of(node);
    const bool are_in_place = bins.kind == AXIS_SPECTRAL && !bins.bands && bins.start == 0 &&
                              bins.step == 1 && bins.bin_hertz == design->bin_hertz;
    return are_in_place ? whole_axis(node, bins.bin_hertz, design) : lost;
}

static bin_axis after_join(const pp_node *node, bin_axis left, bin_axis right) {
    const bool left_is_whole = cells_of(node->inputs[0]) == cells_of(node);
    const bool right_is_whole = cells_of(node->inputs[1]) == cells_of(node);
    if (!left_is_whole && !right_is_whole) /* a concat on this axis */
        return left.kind == AXIS_PLAIN && right.kind == AXIS_PLAIN ? left : lost;
    if (!right_is_whole) return left;
    if (!left_is_whole || left.kind == AXIS_PLAIN) return right;
    if (right.kind == AXIS_PLAIN) return left;
    if (left.kind == AXIS_LOST || right.kind == AXIS_LOST || !have_same_scale(&left, &right) ||
        left.start != right.start || left.step != right.step)
        return lost;
    left.first = fmax(left.first, right.first);
    left.last = fmin(left.last, right.last);
    return left;
}

/* NULL if the node leaves the first frame axis alone. A quantile is one node for all its axes. */
static const pp_window *window_on_bins(const pp_node *node) {
    const pp_pool_node *pool = (const pp_pool_node *)node;
    if (strcmp(node->name, "median") == 0 || strcmp(node->name, "quantile") == 0)
        return &pp_spec_after(node)->windows[1];
    return pool->axis == 1 ? &pool->spec->windows[1] : NULL;
}

static bin_axis after_pool(const pp_node *node, bin_axis axis) {
    const pp_window *window = window_on_bins(node);
    if (!window) return axis;
    if (cells_of(node) == 1 && window->kernel > 1) return lost;
    axis.start += ((double)(window->span - 1) / 2 - (double)window->before) * axis.step;
    axis.step *= (double)window->stride;
    return axis;
}

static bin_axis after_reshaping(const pp_node *node, bin_axis axis) {
    pp_stage_info stage = {0};
    if (node->operation->describe) node->operation->describe(node, &stage);
    if (stage.axis != 1) return cells_of(node) == cells_of(node->inputs[0]) ? axis : lost;
    if (is_kind(node, "Pad")) {
        axis.start = position_of(&axis, -stage.before);
        return axis;
    }
    if (!is_kind(node, "Slice")) return lost;
    axis.start = position_of(&axis, stage.before);
    axis.first = fmax(axis.first, axis.start);
    axis.last = fmin(axis.last, position_of(&axis, cells_of(node) - 1));
    return axis;
}

/* `axes` has those of the earlier nodes, by stage, with the plan's input at -1. */
static bin_axis axis_of(const pp_node *node, const bin_axis *axes) {
    if (node->is_operand || !node->inputs[0]) return (bin_axis){0};
    const bin_axis source = axes[node->inputs[0]->stage];
    if (node->stage == node->inputs[0]->stage) return source; /* a pool's indices */
    if (is_kind(node, "Input")) return (bin_axis){0};
    if (pp_stft_size(node))
        return whole_axis(node, node->inputs[0]->facts->rate / (double)pp_stft_size(node), NULL);
    if (is_kind(node, "Mel")) return after_mel(node, source);
    if (node->facts->rank == 0) return (bin_axis){0};
    /* `where` has one input if its condition is a number, or has been fused. */
    if (is_kind(node, "Join"))
        return node->inputs[1] ? after_join(node, source, axes[node->inputs[1]->stage]) : source;
    if (is_kind(node, "Recall")) return axes[node->inputs[1]->stage];
    if (source.kind != AXIS_SPECTRAL) return source;
    if (is_kind(node, "Dct")) return lost;
    return is_kind(node, "Pool") ? after_pool(node, source) : after_reshaping(node, source);
}

static double hertz_of(const bin_axis *axis, int64_t cell) {
    const double position = position_of(axis, cell);
    if (position < axis->first || position > axis->last) return NAN;
    return axis->bands ? pp_mel_peak_hertz(axis->bands, position) : position * axis->bin_hertz;
}

pp_status pp_plan_frequencies(const pp_plan *plan, int output, double *hertz, size_t count) {
    if (!plan || output < 0 || output >= plan->info.output_count) return PP_ERROR_ARGUMENT;
    const pp_node *result = plan->graph.outputs[output].node;
    if (count != (hertz ? (size_t)cells_of(result) : 0)) return PP_ERROR_ARGUMENT;

    bin_axis *memory = calloc((size_t)plan->info.stage_count + 1, sizeof *memory);
    if (!memory) return PP_ERROR_MEMORY;
    bin_axis *axes = memory + 1;
    for (const pp_node *node = plan->graph.input->next; node; node = node->next)
        axes[node->stage] = axis_of(node, axes);
    const bin_axis axis = axes[result->stage];
    free(memory);

    if (axis.kind != AXIS_SPECTRAL) return PP_ERROR_CHAIN;
    for (size_t cell = 0; cell < count; cell++)
        hertz[cell] = hertz_of(&axis, (int64_t)cell);
    return PP_OK;
}
