/** `concat`: a join that puts one frame after another along a frame axis. */
#include "core/copy.h"
#include "pulse/lower.h"
#include "shaping/axis.h"

/* More names than this are dropped: each concat of a stream with itself would double their list. */
enum { MOST_LABELS = 65536 };

typedef struct concat_node {
    pp_node node;
    int index; /* of its axis in the shape */
} concat_node;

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
    concat->step.kind = &kind;
    concat->step.process = process;
    concat->frame_rows = pp_lines_along(node->facts, ((const concat_node *)node)->index).lines;
    for (int side = 0; side < 2; side++)
        concat->row_bytes[side] = node->inputs[side]->facts->frame_bytes / concat->frame_rows;
    return &concat->step;
}

static pp_facts with_an_axis(pp_facts facts) {
    if (facts.rank == 0) facts.shape[0] = facts.frame_strides[0] = facts.rank = 1;
    return facts;
}

static bool have_same_labels(const pp_facts *left, const pp_facts *right) {
    for (int64_t i = 0; i < left->shape[left->rank - 1]; i++) {
        if (strcmp(left->labels[i], right->labels[i]) != 0) return false;
    }
    return true;
}

/* Along the last axis the labels follow each other. Along another, both sides must agree. */
static const char *const *joined_labels(pp_builder *builder, const pp_facts *left,
                                        const pp_facts *right, int index) {
    if (!left->labels || !right->labels) return NULL;
    if (index < left->rank - 1) return have_same_labels(left, right) ? left->labels : NULL;
    const size_t first = (size_t)left->shape[index], second = (size_t)right->shape[index];
    if (first + second > MOST_LABELS) return NULL;
    const char **labels = pp_builder_allocate(builder, (first + second) * sizeof *labels);
    for (size_t i = 0; labels && i < first + second; i++)
        labels[i] = i < first ? left->labels[i] : right->labels[i - first];
    return labels;
}

const pp_wire *pp_add_concat_axis(pp_builder *builder, const pp_wire *source, int64_t axis,
                                  const pp_wire *operand) {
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
    const int index = pp_frame_axis(builder, &left, axis, "concat");
    if (index < 0 || !pp_builder_check_join(builder, source, operand)) return NULL;
    pp_facts expected = left; /* the two may differ only on the axis */
    expected.shape[index] = right.shape[index];
    if (!pp_builder_check_shapes(builder, &expected, &right, left.rank, false)) return NULL;

    concat_node *concat = pp_node_open(builder, sizeof *concat, &operation, source, "concat");
    if (!concat) return NULL;
    concat->index = index;
    *concat->node.facts = left;
    concat->node.facts->shape[index] += right.shape[index];
    concat->node.facts->labels = joined_labels(builder, &left, &right, index);
    pp_node_join(&concat->node, operand);
    return builder->error.status == PP_OK ? pp_node_close(builder, &concat->node) : NULL;
}

const pp_wire *pp_add_concat(pp_builder *builder, const pp_wire *source, const pp_wire *operand) {
    return pp_add_concat_axis(builder, source, -1, operand);
}
