#include "pointwise/map.h"

#include "core/half.h"
#include "delay/param.h"
#include "pointwise/choice.h"
#include "pointwise/followers.h"
#include "pointwise/fused.h"
#include "pulse/lower.h"

enum { MOST_FUSED = 8 };

/* The step of one map, or of several f32 ones in a row. */
typedef struct map_step {
    pp_step step;
    size_t frame_cells, in_frame_bytes;
    pp_map_kernel *kernel;
    pp_number number;
    bool rounds_param_to_half;
    pp_fused_kernel *fused;
    pp_fused_map maps[];
} map_step;

static pp_number rounded_to_half(double value) {
    return (pp_number){.value = pp_half_to_float(pp_half_from_double(value))};
}

/* Running */

/* `params` has the value of each of the step's inputs after the first. */
PP_HOT void apply(const map_step *map, char *out, const char *in, size_t frames,
                  const double *params) {
    if (PP_SHORTCUTS && map->fused) {
        map->fused(out, in, frames * map->in_frame_bytes, map->maps, params);
        return;
    }
    const pp_number number = PP_WITH_F16 && map->rounds_param_to_half
                                 ? rounded_to_half(params[0])
                                 : (pp_number){.value = params[0]};
    map->kernel(out, in, frames * map->frame_cells, &number);
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const map_step *map = (const map_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = in->frames;
    if (PP_SHORTCUTS && map->fused) {
        map->fused(out->buffer, in->data, in->frames * map->in_frame_bytes, map->maps, NULL);
    } else {
        map->kernel(out->buffer, in->data, in->frames * map->frame_cells, &map->number);
    }
}

/* The history of a step with params is its position in the stream. */
static void reset(const pp_step *step, char *history) {
    (void)step;
    *(int64_t *)history = 0;
}

/* A param that came through a Delay may change within the pulse, which is then cut there. */
static void process_with_params(const pp_step *step, char *history, char *scratch,
                                pp_pulse *pulses) {
    const map_step *map = (const map_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const int64_t start = *(int64_t *)history, end = start + (int64_t)in->frames;
    (void)scratch;
    *(int64_t *)history = end;
    out->frames = in->frames;
    for (int64_t from = start, to; from < end; from = to) {
        double params[MOST_FUSED];
        unsigned input = 1;
        to = end;
        do {
            params[input - 1] = pp_param_at(&pulses[step->inputs[input]], from, &to);
        } while (++input < step->input_count);
        const size_t done = (size_t)(from - start);
        apply(map, out->buffer + done * step->frame_bytes, in->data + done * map->in_frame_bytes,
              (size_t)(to - from), params);
    }
}

/* One param with no Delay, which changes only between pushes. */
static void process_with_prompt_param(const pp_step *step, char *history, char *scratch,
                                      pp_pulse *pulses) {
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = in->frames;
    apply((const map_step *)step, out->buffer, in->data, in->frames,
          &((const pp_param_value *)pp_input_of(step, pulses, 1)->buffer)->value);
}

static bool has_one_prompt_param(const pp_node *host, const pp_step *step) {
    while (step->input_count == 2 && !host->inputs[1])
        host = host->inputs[0];
    return step->input_count == 2 && !host->inputs[1]->inputs[0];
}

/* Fusing and lowering */

static const pp_operation map_operation;

static pp_map_kernel *kernel_of(const pp_node *node, pp_isa isa) {
    const pp_map_spec *spec = &((const pp_map_node *)node)->spec;
    return spec->choose(spec, node->facts->dtype, isa);
}

static pp_fused_op fused_op_of(const pp_node *node, pp_isa isa) {
    if (node->operation != &map_operation || ((const pp_map_node *)node)->rounds_param_to_half)
        return PP_FUSED_NONE;
    return pp_fused_op_for(kernel_of(node, isa), isa);
}

static size_t maps_in_step(const pp_node *host) {
    size_t count = 1;
    for (const pp_node *node = host->inputs[0]; node->host == host; node = node->inputs[0])
        count++;
    return count;
}

static bool absorbs(const pp_builder *builder, const pp_node *host, const pp_node *source) {
    const pp_isa isa = builder->plan.info.isa;
    const pp_map_node *comparison = PP_SHORTCUTS ? pp_comparison_before(host) : NULL;
    const pp_node *pixels = PP_SHORTCUTS ? pp_smoothed_pixels(builder, host) : NULL;
    if (comparison || pixels) return source != (pixels ? pixels : comparison->node.inputs[0]);
    return PP_SHORTCUTS && fused_op_of(host, isa) && fused_op_of(source, isa) &&
           maps_in_step(host) < MOST_FUSED;
}

static void fuse(map_step *map, pp_node *node, size_t count, pp_isa isa) {
    int params = (int)map->step.input_count - 1;
    map->fused = PP_TABLE_FOR(pp_fused_kernels, isa)->maps;
    for (; count--; node = node->inputs[0]) {
        map->maps[count].op = fused_op_of(node, isa);
        map->maps[count].param = node->inputs[1] ? --params : -1;
        pp_store_number(&map->maps[count].number, PP_F32, ((pp_map_node *)node)->spec.number.value);
        node->method = "fused";
    }
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    static const pp_step_kind with_params = {.reset = reset};
    const pp_map_node *comparison = PP_SHORTCUTS ? pp_comparison_before(node) : NULL;
    if (comparison) return pp_choice_lower(builder, node, comparison);
    if (PP_SHORTCUTS && pp_smoothed_pixels(builder, node))
        return pp_smoothed_pixels_lower(builder, node);
    const size_t count = PP_SHORTCUTS ? maps_in_step(node) : 1;
    /* The list of fused maps ends with one of all zeros. */
    const size_t list_bytes = count > 1 ? (count + 1) * sizeof(pp_fused_map) : 0;
    map_step *map = pp_step_create(builder, sizeof *map + list_bytes, node);
    if (!map) return NULL;
    map->step.process = process;
    map->frame_cells = (size_t)node->facts->frame_cells;
    map->in_frame_bytes = node->inputs[0]->facts->frame_bytes;
    map->kernel = kernel_of(node, builder->plan.info.isa);
    map->number = ((const pp_map_node *)node)->spec.number;
    map->rounds_param_to_half = ((const pp_map_node *)node)->rounds_param_to_half;
    if (count > 1) fuse(map, node, count, builder->plan.info.isa);
    if (PP_SHORTCUTS && has_one_prompt_param(node, &map->step)) {
        map->step.process = process_with_prompt_param;
    } else if (map->step.input_count > 1) {
        map->step.kind = &with_params;
        map->step.process = process_with_params;
        pp_reserve(&map->step.history_layout, 1, sizeof(int64_t));
    }
    return &map->step;
}

static const pp_operation map_operation = {
    .kind = "Map", .absorbs = absorbs, .reads_rows = pp_row_by_row, .lower = lower};

/* Adding */

static pp_map_node *open_map(pp_builder *builder, const pp_node *source, const char *name,
                             pp_map_spec spec) {
    pp_map_node *map = pp_node_open(builder, sizeof *map, &map_operation, source, name);
    if (!map) return NULL;
    map->spec.choose = spec.choose;
    map->spec.variant = spec.variant;
    map->spec.number = spec.number;
    return map;
}

static pp_map_kernel *choose_cast(const pp_map_spec *spec, pp_dtype to, pp_isa isa) {
    return pp_cast_kernel((pp_dtype)spec->variant, to, isa);
}

const pp_node *pp_map_add_cast(pp_builder *builder, const pp_node *source, pp_dtype to) {
    if (!source || source->facts->dtype == to) return source;
    const pp_map_spec spec = {.choose = choose_cast, .variant = source->facts->dtype};
    pp_map_node *map = open_map(builder, source, "cast", spec);
    if (!map) return NULL;
    map->node.facts->dtype = to;
    return pp_node_close(builder, &map->node);
}

const pp_node *pp_map_add_widening(pp_builder *builder, const pp_node *source) {
    const bool is_half = PP_WITH_F16 && source && source->facts->dtype == PP_F16;
    return is_half ? pp_map_add_cast(builder, source, PP_F32) : source;
}

const pp_node *pp_map_add_with_param(pp_builder *builder, const pp_node *source, const char *name,
                                     pp_map_spec spec, const pp_operand *param) {
    pp_map_node *map = open_map(builder, pp_map_add_widening(builder, source), name, spec);
    if (!map) return NULL;
    pp_node_take_param(&map->node, param);
    return pp_map_add_cast(builder, pp_node_close(builder, &map->node), source->facts->dtype);
}

const pp_node *pp_map_add(pp_builder *builder, const pp_node *source, const char *name,
                          pp_map_spec spec) {
    pp_map_node *map = open_map(builder, pp_map_add_widening(builder, source), name, spec);
    return map ? pp_map_add_cast(builder, pp_node_close(builder, &map->node), source->facts->dtype)
               : NULL;
}

const char *pp_op_name(int op) {
    static const char *const names[PP_OP_COUNT] = {"",    "add",     "sub",    "absdiff", "mul",
                                                   "div", "eq",      "gt",     "ge",      "lt",
                                                   "le",  "maximum", "minimum"};
    return names[op];
}

static pp_map_kernel *choose_with_number(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa) {
    return pp_type_kernels_for(dtype, isa)->with_number[spec->variant];
}

const pp_node *pp_map_add_operand(pp_builder *builder, const pp_node *source, int op,
                                  const pp_operand *operand, const char *name) {
    if (!source) return NULL;
    const bool is_half = source->facts->dtype == PP_F16;
    const pp_map_spec spec = {.choose = choose_with_number,
                              .variant = op,
                              .number = is_half ? rounded_to_half(operand->number.value)
                                                : operand->number};
    pp_map_node *map = open_map(builder, pp_map_add_widening(builder, source), name, spec);
    if (!map) return NULL;
    map->op = op;
    map->rounds_param_to_half = is_half && operand->param >= 0;
    if (operand->param >= 0) pp_node_take_param(&map->node, operand);
    return pp_map_add_cast(builder, pp_node_close(builder, &map->node), source->facts->dtype);
}
