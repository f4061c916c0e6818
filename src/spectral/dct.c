/** `dct`: a table of cosines times the frame's first axis. It has no history.
 *
 *  Few terms are wanted as a rule, such as 13 of 80, and then a product costs less than an FFT. */
#include <math.h>

#include "core/copy.h"
#include "filter/weighted_sum.h"
#include "pulse/lower.h"
#include "pulsepool/spectral.h"
#include "spectral/tables.h"

typedef struct dct_node {
    pp_node node;
    int64_t terms;
    double lifter;
} dct_node;

/* The frame is `length` rows. The lanes hold a row's cells if those outnumber the terms, and else
 * the terms. A term is the same sum of the same products either way. */
typedef struct dct_step {
    pp_step step;
    pp_weighted_sum_kernel *kernel;
    const char *table;
    const ptrdiff_t *offsets; /* of the frame's rows, or of the table's */
    size_t length, terms, cell_bytes, row_bytes;
    size_t column, sums; /* offsets in the scratch */
} dct_step;

/* The table has a row for each term, which weights the frame's rows. */
static void process_by_term(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const dct_step *self = (const dct_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    pp_terms sum = {.count = self->length, .offsets = self->offsets};
    (void)history, (void)scratch;
    for (out->frames = 0; out->frames < in->frames; out->frames++) {
        const char *frame = in->data + out->frames * self->length * self->row_bytes;
        for (size_t term = 0; term < self->terms; term++) {
            sum.weights = self->table + term * self->length * self->cell_bytes;
            self->kernel(pp_output_end(step, pulses) + term * self->row_bytes, frame,
                         self->row_bytes, &sum);
        }
    }
}

/* The table has a row for each of the frame's, and a column of the frame weights those. */
static void process_by_column(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const dct_step *self = (const dct_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const size_t cell = self->cell_bytes, row = self->row_bytes;
    char *column = scratch + self->column, *sums = scratch + self->sums;
    (void)history;
    for (out->frames = 0; out->frames < in->frames; out->frames++) {
        const char *frame = in->data + out->frames * self->length * row;
        char *dst = pp_output_end(step, pulses);
        const pp_terms sum = {.count = self->length,
                              .weights = row == cell ? frame : column,
                              .offsets = self->offsets};
        if (row == cell) {
            self->kernel(dst, self->table, self->terms * cell, &sum);
            continue;
        }
        for (size_t at = 0; at < row; at += cell) {
            pp_copy_rows(column, (ptrdiff_t)cell, frame + at, (ptrdiff_t)row, self->length, cell);
            self->kernel(sums, self->table, self->terms * cell, &sum);
            pp_copy_rows(dst + at, (ptrdiff_t)row, sums, (ptrdiff_t)cell, self->terms, cell);
        }
    }
}

static double scale_of(const dct_node *dct, size_t term, size_t length) {
    const double angle = dct->lifter == 0 ? 0 : 3.141592653589793 * (double)term / dct->lifter;
    /* A lifter so small that the angle overflows adds nothing to 1. */
    const double lift = isfinite(angle) ? 1 + dct->lifter / 2 * sin(angle) : 1;
    return lift * sqrt((term ? 2 : 1) / (double)length);
}

/* The steps are in cells, from one term to the next and from one of the frame's rows to the next.
 */
static void fill_table(void *table, const dct_node *dct, size_t length, size_t term_step,
                       size_t row_step) {
    for (size_t term = 0; term < (size_t)dct->terms; term++) {
        const double scale = scale_of(dct, term, length);
        for (size_t row = 0, at = term * term_step; row < length; row++, at += row_step) {
            const double weight =
                scale * pp_root_of_unity((int64_t)(term * (2 * row + 1)), 4 * (int64_t)length).re;
            if (dct->node.facts->dtype == PP_F32) {
                ((float *)table)[at] = (float)weight;
            } else {
                ((double *)table)[at] = weight;
            }
        }
    }
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    const dct_node *dct = (const dct_node *)node;
    const size_t length = (size_t)node->inputs[0]->facts->shape[0], terms = (size_t)dct->terms;
    const size_t cell = pp_dtype_bytes(node->facts->dtype), row = node->facts->frame_bytes / terms;
    dct_step *self = pp_step_create(builder, sizeof *self, node);
    char *table = pp_table_allocate(builder, length * terms * cell);
    ptrdiff_t *offsets = pp_builder_allocate(builder, length * sizeof *offsets);
    if (!self || !table || !offsets) return NULL;
    const bool is_by_term = row > terms * cell;
    fill_table(table, dct, length, is_by_term ? length : 1, is_by_term ? 1 : terms);
    for (size_t i = 0; i < length; i++)
        offsets[i] = (ptrdiff_t)(i * (is_by_term ? row : terms * cell));
    self->step.process = is_by_term ? process_by_term : process_by_column;
    self->kernel = pp_weighted_sum_for(node->facts->dtype, builder->plan.info.isa);
    self->table = table;
    self->offsets = offsets;
    self->length = length;
    self->terms = terms;
    self->cell_bytes = cell;
    self->row_bytes = row;
    if (!is_by_term && row > cell) {
        self->column = pp_reserve(&self->step.scratch_layout, (int64_t)length, cell);
        self->sums = pp_reserve(&self->step.scratch_layout, dct->terms, cell);
    }
    return &self->step;
}

static bool check_size(pp_builder *builder, int64_t terms, int64_t length) {
    if (terms < 1 || terms > length) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "n",
                               "n must be from 1 to %lld, the cells on the frame's first axis",
                               (long long)length);
    }
    if (length > PP_MAX_DCT_WEIGHTS) {
        return pp_builder_fail(builder, PP_ERROR_LIMIT, NULL,
                               "dct takes an axis of %d cells at most; slice or pool it first",
                               PP_MAX_DCT_WEIGHTS);
    }
    return terms * length <= PP_MAX_DCT_WEIGHTS ||
           pp_builder_fail(builder, PP_ERROR_LIMIT, "n",
                           "a dct's terms times its cells may be %d at most; on %lld cells, give "
                           "n=%lld or less",
                           PP_MAX_DCT_WEIGHTS, (long long)length,
                           (long long)(PP_MAX_DCT_WEIGHTS / length));
}

const pp_wire *pp_add_dct(pp_builder *builder, const pp_wire *source, int64_t n, double lifter) {
    static const pp_operation operation = {.kind = "Dct", .lower = lower};
    if (!pp_builder_admit_f32_or_f64(builder, source, "dct")) return NULL;
    if (source->facts->rank == 0) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                               "dct works along the frame's first axis, and these frames are "
                               "scalars; it usually follows 'stft n=512 | mel | db'");
    }
    const int64_t length = source->facts->shape[0], terms = n ? n : length;
    if (!check_size(builder, terms, length)) return NULL;
    if (!(lifter >= 0 && isfinite(lifter))) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "lifter",
                               "lifter must be finite and not negative, such as 22; 0 is none");
    }
    dct_node *dct = pp_node_open(builder, sizeof *dct, &operation, source, "");
    if (!dct) return NULL;
    dct->terms = terms;
    dct->lifter = lifter;
    dct->node.facts->shape[0] = terms;
    if (source->facts->rank == 1) dct->node.facts->labels = NULL;
    return pp_node_close(builder, &dct->node);
}
