/** `where`: a join that keeps a cell where its condition is true, and else gives a constant. */
#include <math.h>

#include "pointwise/broadcast.h"
#include "pointwise/knob.h"
#include "pointwise/map_node.h"
#include "pointwise/selection.h"
#include "pulse/lower.h"

typedef struct where_node {
    pp_node node;
    pp_knob condition; /* unless it is a stream */
    pp_knob otherwise;
    uint64_t cell; /* its first bytes are `otherwise` in the stream's type, if that is a number */
    /* If not 0, each cell is its own condition: that its magnitude's bits are below these. */
    uint64_t bound;
} where_node;

/* Its history is its position in the stream. */
typedef struct where_step {
    pp_pairing_step pairing;
    const where_node *where;
    pp_where_kernel *kernel; /* NULL if the condition is a number or a param */
    pp_map_kernel *cast_param;
    pp_truth truth;
} where_step;

static bool has_stream(const pp_node *node) {
    return node->inputs[1] && !node->inputs[1]->is_operand;
}

static void reset(const pp_step *step, char *history) {
    (void)step;
    *(int64_t *)history = 0;
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const where_step *self = (const where_step *)step;
    const pp_pairing_step *pairing = &self->pairing;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    out->frames = self->kernel ? pp_pairs_of(step, pulses) : in->frames;
    const int64_t start = *(int64_t *)history, end = start + (int64_t)out->frames;
    *(int64_t *)history = end;
    for (int64_t from = start, to; from < end; from = to) {
        to = from + (int64_t)pp_at_most(pairing->scratch_frames, end - from);
        const double condition = pp_knob_at(&self->where->condition, step, pulses, from, &to);
        const double otherwise = pp_knob_at(&self->where->otherwise, step, pulses, from, &to);
        uint64_t cell = self->where->cell;
        if (self->cast_param) self->cast_param(&cell, &otherwise, 1, NULL);

        const size_t done = (size_t)(from - start), count = (size_t)(to - from);
        char *dst = out->buffer + done * step->frame_bytes;
        if (self->kernel) {
            self->kernel(dst, pp_side_frames(pairing, 0, scratch, pulses, done, count),
                         pp_side_frames(pairing, 1, scratch, pulses, done, count),
                         count * pairing->frame_cells, &self->truth, &cell);
        } else if (fabs(condition) > 0) {
            memcpy(dst, in->data + done * step->frame_bytes, count * step->frame_bytes);
        } else {
            pp_fill(dst, count * step->frame_bytes, &cell,
                    pp_dtype_bytes(self->where->node.facts->dtype));
        }
    }
}

static void process_bounded(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const where_step *self = (const where_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = in->frames;
    self->kernel(out->buffer, in->data, in->data, in->frames * self->pairing.frame_cells,
                 &self->truth, &self->where->cell);
}

static pp_step *lower_bounded(pp_builder *builder, const where_node *where) {
    const pp_facts *facts = where->node.facts;
    where_step *self = pp_step_create(builder, sizeof *self, &where->node);
    if (!self) return NULL;
    self->pairing.step.process = process_bounded;
    self->pairing.frame_cells = (size_t)facts->frame_cells;
    self->where = where;
    self->kernel = pp_width_kernels_for(facts->dtype, builder->plan.info.isa)->where;
    self->truth =
        (pp_truth){.magnitude = pp_truth_of(facts->dtype).magnitude, .count = where->bound};
    return &self->pairing.step;
}

/* `small = abs | lt N; where small` is how a chain keeps out NaN and spikes. It becomes one step.
 */
static bool take_in_bound(pp_builder *builder, pp_node *node) {
    where_node *where = (where_node *)node;
    const pp_dtype dtype = node->facts->dtype;
    const pp_map_node *test = has_stream(node) ? pp_as_map(node->inputs[1]) : NULL;
    (void)builder;
    if (!test || test->op != PP_JOIN_LT || test->node.inputs[1] || node->inputs[2] ||
        !(test->spec.number.value > 0) || (dtype != PP_F32 && dtype != PP_F64))
        return true;
    const pp_node *size = test->node.inputs[0];
    if (!pp_as_map(size) || strcmp(size->name, "abs") != 0 || size->inputs[0] != node->inputs[0])
        return true;
    uint32_t narrow;
    pp_store_number(dtype == PP_F32 ? (void *)&narrow : &where->bound, dtype,
                    test->spec.number.value);
    if (dtype == PP_F32) where->bound = narrow;
    if (where->bound == 0) return true;
    node->inputs[1] = NULL;
    node->method = "fused";
    return true;
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    if (((const where_node *)node)->bound) return lower_bounded(builder, (const where_node *)node);
    static const pp_step_kind with_stream = {.count = pp_count_pairs, .reset = reset};
    static const pp_step_kind alone = {.reset = reset};
    const pp_dtype dtype = node->facts->dtype;
    where_step *self = has_stream(node) ? pp_pairing_step_create(builder, sizeof *self, node)
                                        : pp_step_create(builder, sizeof *self, node);
    if (!self) return NULL;
    pp_step *step = &self->pairing.step;
    step->kind = has_stream(node) ? &with_stream : &alone;
    step->process = process;
    self->where = (const where_node *)node;
    if (self->where->otherwise.input) self->cast_param = pp_cast_kernel(PP_F64, dtype, PP_ISA_C);
    if (has_stream(node)) {
        self->kernel = pp_width_kernels_for(dtype, builder->plan.info.isa)->where;
        self->truth = pp_truth_of(dtype);
        pp_reserve_broadcasts(&self->pairing);
    } else {
        self->pairing.scratch_frames = SIZE_MAX;
    }
    pp_reserve(&step->history_layout, 1, sizeof(int64_t));
    return step;
}

/* Adding it to 0 keeps the digits of a 64-bit integer that a double lacks. */
static void store_number(uint64_t *cell, pp_dtype dtype, const pp_number *number) {
    const uint64_t zero = 0;
    if (pp_is_float(dtype)) {
        pp_store_number(cell, dtype, number->value);
    } else {
        pp_type_kernels_for(dtype, PP_ISA_C)->with_number[PP_JOIN_ADD](cell, &zero, 1, number);
    }
}

const pp_wire *pp_add_where(pp_builder *builder, const pp_wire *source, const pp_wire *condition,
                            const pp_wire *otherwise) {
    static const pp_operation operation = {
        .kind = "Join", .expand = take_in_bound, .reads_rows = pp_row_by_row, .lower = lower};
    if (!pp_builder_admit(builder, source) ||
        !pp_builder_check_wire(builder, condition, "operand") ||
        !pp_check_no_duration(builder, condition, "operand"))
        return NULL;
    if (!pp_as_operand(condition) && !pp_check_pairing(builder, source, condition)) return NULL;
    const pp_operand *other = pp_knob_operand(
        builder, source, otherwise ? otherwise : pp_add_number(builder, NAN), "else", false);
    where_node *where =
        other ? pp_node_open(builder, sizeof *where, &operation, source, "where") : NULL;
    if (!where) return NULL;
    if (pp_as_operand(condition)) {
        where->condition = pp_knob_attach(&where->node, pp_as_operand(condition));
    } else {
        pp_node_pair(&where->node, condition);
    }
    where->otherwise = pp_knob_attach(&where->node, other);
    store_number(&where->cell, source->facts->dtype, &other->number);
    return pp_node_close(builder, &where->node);
}
