/** `concat`: a join that puts one frame after another along the last frame axis. */
#include "core/copy.h"
#include "pulse/lower.h"

typedef struct concat_step {
    pp_step step;
    size_t frame_rows;
    size_t row_bytes[2];
} concat_step;

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const concat_step *concat = (const concat_step *)step;
    const ptrdiff_t row_step = (ptrdiff_t)(concat->row_bytes[0] + concat->row_bytes[1]);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = pp_pairs_of(step, pulses);
    for (unsigned side = 0; side < 2; side++) {
        const size_t bytes = concat->row_bytes[side];
        pp_copy_rows(out->buffer + side * concat->row_bytes[0], row_step,
                     pp_input_of(step, pulses, side)->data, (ptrdiff_t)bytes,
                     out->frames * concat->frame_rows, bytes);
    }
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.count = pp_count_pairs};
    concat_step *concat = pp_step_create(builder, sizeof *concat, node);
    if (!concat) return NULL;
    const pp_facts *facts = node->facts;
    concat->step.kind = &kind;
    concat->step.process = process;
    concat->frame_rows = (size_t)(facts->frame_cells / facts->shape[facts->rank - 1]);
    for (int side = 0; side < 2; side++)
        concat->row_bytes[side] = node->inputs[side]->facts->frame_bytes / concat->frame_rows;
    return &concat->step;
}

static pp_facts with_an_axis(pp_facts facts) {
    if (facts.rank == 0) facts.shape[0] = facts.frame_strides[0] = facts.rank = 1;
    return facts;
}

const pp_wire *pp_add_concat(pp_builder *builder, const pp_wire *source, const pp_wire *operand) {
    static const pp_operation operation = {
        .kind = "Join", .reads_rows = pp_row_by_row, .lower = lower};
    if (!pp_builder_admit(builder, source) || !pp_builder_check_wire(builder, operand, "operand"))
        return NULL;
    if (pp_as_operand(operand)) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "operand",
                               "concat needs a stream, not a number or a param");
    }
    const pp_facts left = with_an_axis(*source->facts);
    const pp_facts right = with_an_axis(*operand->facts);
    const int last = left.rank - 1;
    if (!pp_builder_check_join(builder, source, operand) ||
        !pp_builder_check_shapes(builder, &left, &right, last, false))
        return NULL;

    pp_node *node = pp_node_open(builder, sizeof *node, &operation, source, "concat");
    if (!node) return NULL;
    *node->facts = left;
    node->facts->shape[last] += right.shape[last];
    pp_node_join(node, operand);
    return pp_node_close(builder, node);
}
