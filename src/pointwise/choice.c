#include "pointwise/choice.h"

#include "pointwise/quarters.h"
#include "pulse/lower.h"

enum { MOST_MAPS = 8 };

typedef struct choice_step {
    pp_step step;
    pp_choose_kernel *kernel;
    size_t frame_cells;
    pp_choice choice;
} choice_step;

const pp_map_node *pp_comparison_before(const pp_node *host) {
    const pp_dtype dtype = host->facts->dtype;
    if (pp_is_float(dtype) || pp_dtype_bytes(dtype) > 4) return NULL;
    const pp_node *node = host;
    for (int count = 0; count < MOST_MAPS; count++, node = node->inputs[0]) {
        const pp_map_node *map = pp_as_map(node);
        if (!map || node->inputs[1] || (node != host && node->readers > 1)) break;
        if (map->op >= PP_JOIN_EQ && map->op <= PP_JOIN_LE && node->facts->dtype == dtype)
            return map;
    }
    return NULL;
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const choice_step *self = (const choice_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = in->frames;
    self->kernel(out->buffer, in->data, in->frames * self->frame_cells, &self->choice);
}

/* What the maps after `comparison`, up to `node`, make of `outcome`, as a cell in `cell`. */
// NOLINTNEXTLINE(misc-no-recursion)
static void follow_outcome(void *cell, const pp_node *node, const pp_node *comparison,
                           double outcome) {
    if (node == comparison) {
        pp_store_number(cell, node->facts->dtype, outcome);
        return;
    }
    double before;
    follow_outcome(&before, node->inputs[0], comparison, outcome);
    const pp_map_spec *spec = &pp_as_map(node)->spec;
    spec->choose(spec, node->facts->dtype, PP_ISA_C)(cell, &before, 1, &spec->number);
}

static int64_t final_value(const pp_node *host, const pp_node *comparison, double outcome) {
    double cell, value;
    follow_outcome(&cell, host, comparison, outcome);
    pp_cast_kernel(host->facts->dtype, PP_F64, PP_ISA_C)(&value, &cell, 1, NULL);
    return (int64_t)value;
}

pp_step *pp_choice_lower(pp_builder *builder, pp_node *host, const pp_map_node *comparison) {
    const pp_dtype dtype = host->facts->dtype;
    const int64_t values = INT64_C(1) << 8 * pp_dtype_bytes(dtype);
    const int64_t lowest = pp_is_signed(dtype) ? -values / 2 : 0;
    choice_step *self = pp_step_create(builder, sizeof *self, host);
    if (!self) return NULL;
    self->step.process = process;
    self->kernel = pp_type_kernels_for(dtype, builder->plan.info.isa)->choose;
    self->frame_cells = (size_t)host->facts->frame_cells;
    self->choice =
        pp_choice_for(comparison->op, comparison->spec.number.value, lowest, lowest + values - 1);
    self->choice.inside = final_value(host, &comparison->node, (double)self->choice.inside);
    self->choice.outside = final_value(host, &comparison->node, 0);
    for (pp_node *node = host->inputs[0]; node->host == host; node = node->inputs[0])
        node->method = host->method = "fused";
    return &self->step;
}
