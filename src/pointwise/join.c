/** Arithmetic and comparisons between two streams. Pulsify has aligned them, so a join has no
 *  history. */
#include <math.h>

#include "pointwise/broadcast.h"
#include "pointwise/fused.h"
#include "pointwise/knob.h"
#include "pointwise/map.h"
#include "pointwise/selection.h"

typedef struct join_node {
    pp_node node;
    pp_join_op op;
} join_node;

typedef struct join_step {
    pp_pairing_step pairing;
    pp_pair_kernel *kernel;
    pp_gain_kernel *gain; /* multiplies by side `gain_side` as it repeats it */
    unsigned gain_side;
} join_step;

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const join_step *join = (const join_step *)step;
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = pp_pairs_of(step, pulses);
    join->kernel(out->buffer, pp_input_of(step, pulses, 0)->data,
                 pp_input_of(step, pulses, 1)->data, out->frames * join->pairing.frame_cells);
}

static void process_broadcast(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const join_step *join = (const join_step *)step;
    const pp_pairing_step *pairing = &join->pairing;
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history;
    out->frames = pp_pairs_of(step, pulses);
    for (size_t done = 0, count; done < out->frames; done += count) {
        count = pp_min_size(out->frames - done, pairing->scratch_frames);
        join->kernel(out->buffer + done * step->frame_bytes,
                     pp_side_frames(pairing, 0, scratch, pulses, done, count),
                     pp_side_frames(pairing, 1, scratch, pulses, done, count),
                     count * pairing->frame_cells);
    }
}

static void process_gain(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const join_step *join = (const join_step *)step;
    const pp_broadcast *gains = join->pairing.broadcasts[join->gain_side];
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = pp_pairs_of(step, pulses);
    join->gain(out->buffer, pp_input_of(step, pulses, !join->gain_side)->data,
               pp_input_of(step, pulses, join->gain_side)->data, &gains->repeat,
               out->frames * gains->frame_rows);
}

/* One gain for all of a frame's channels is how nearly every processor ends. */
static bool is_gain(const pp_node *node, const join_step *join, unsigned side) {
    const pp_shuffle *repeat = &join->pairing.broadcasts[side]->repeat;
    return PP_SHORTCUTS && join->gain && ((const join_node *)node)->op == PP_JOIN_MUL &&
           node->facts->dtype == PP_F32 && repeat->kernel && repeat->row_bytes == sizeof(float) &&
           !join->pairing.broadcasts[!side];
}

static pp_pair_kernel *kernel_for(pp_join_op op, pp_dtype dtype, pp_isa isa) {
    if (op == PP_JOIN_MAXIMUM) return PP_TABLE_FOR(pp_extreme_kernels, isa)->maximum[dtype];
    if (op == PP_JOIN_MINIMUM) return PP_TABLE_FOR(pp_extreme_kernels, isa)->minimum[dtype];
    return pp_type_kernels_for(dtype, isa)->with_cells[op];
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    const pp_isa isa = builder->plan.info.isa;
    join_step *join = pp_pairing_step_create(builder, sizeof *join, node);
    if (!join) return NULL;
    pp_step *step = &join->pairing.step;
    step->process = process;
    join->kernel = kernel_for(((join_node *)node)->op, node->facts->dtype, isa);
    join->gain = PP_TABLE_FOR(pp_fused_kernels, isa)->gain;
    for (unsigned side = 0; side < 2; side++) {
        if (!join->pairing.broadcasts[side]) continue;
        step->process = is_gain(node, join, side) ? process_gain : process_broadcast;
        join->gain_side = side;
    }
    if (step->process == process_broadcast) pp_reserve_broadcasts(&join->pairing);
    return step;
}

/* Computes in `dtype`, and gives the source's type. */
static const pp_node *join_streams(pp_builder *builder, const pp_node *source, pp_join_op op,
                                   const pp_node *operand, pp_dtype dtype) {
    static const pp_operation operation = {
        .kind = "Join", .reads_rows = pp_row_by_row, .lower = lower};
    const pp_node *left = pp_map_add_cast(builder, source, dtype);
    const pp_node *right = pp_map_add_cast(builder, operand, dtype);
    join_node *join =
        right ? pp_node_open(builder, sizeof *join, &operation, left, pp_op_name((int)op)) : NULL;
    if (!join) return NULL;
    join->op = op;
    pp_node_pair(&join->node, right);
    return pp_map_add_cast(builder, pp_node_close(builder, &join->node), source->facts->dtype);
}

/* Integers are multiplied and divided as in f64. If both sides are whole numbers of up to 16 bits,
 * f32 rounds to the same integer: a product is exact unless it saturates, and a quotient is on a
 * tie or at least 2^-17 of itself away from one. */
static pp_dtype product_dtype(pp_dtype dtype, const pp_operand *operand) {
    const double number = operand ? operand->number.value : 0;
    const bool is_short = pp_dtype_bytes(dtype) <= 2 && (!operand || operand->param < 0) &&
                          fabs(number) <= UINT16_MAX && number == floor(number);
    return is_short && PP_WITH_F32 ? PP_F32 : PP_F64;
}

static const pp_node *join_number(pp_builder *builder, const pp_node *source, pp_join_op op,
                                  const pp_operand *operand, bool is_integer_product,
                                  pp_dtype dtype) {
    const pp_node *cells = is_integer_product ? pp_map_add_cast(builder, source, dtype) : source;
    /* A clamp ignores a bound of NaN, and a sum does not. */
    const bool is_nan_bound = op >= PP_JOIN_MAXIMUM && isnan(operand->number.value);
    const pp_node *result = pp_map_add_operand(
        builder, cells, (int)(is_nan_bound ? PP_JOIN_ADD : op), operand, pp_op_name((int)op));
    return pp_map_add_cast(builder, result, source->facts->dtype);
}

const pp_wire *pp_add_join(pp_builder *builder, const pp_wire *source, pp_join_op op,
                           const pp_wire *operand) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_wire(builder, operand, "operand") ||
        !pp_check_no_duration(builder, operand, "operand"))
        return NULL;
    if (op < PP_JOIN_ADD || op > PP_JOIN_MINIMUM) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL,
                               "%d is no join; use one such as PP_JOIN_MUL", (int)op);
    }
    const pp_operand *number = pp_as_operand(operand);
    pp_dtype dtype = source->facts->dtype;
    const bool is_integer_product = (op == PP_JOIN_MUL || op == PP_JOIN_DIV) && !pp_is_float(dtype);
    if (is_integer_product) {
        dtype = product_dtype(dtype, number);
        if (!pp_builder_check_dtype(builder, dtype, NULL)) return NULL;
    }
    if (number) return join_number(builder, source, op, number, is_integer_product, dtype);
    if (!pp_check_pairing(builder, source, operand)) return NULL;
    return join_streams(builder, source, op, operand, dtype == PP_F16 ? PP_F32 : dtype);
}
