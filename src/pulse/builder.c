#include "pulse/builder.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { DEFAULT_PULSE = 1024, ARENA_ALIGNMENT = _Alignof(pp_any_field) };

pp_status pp_refuse(pp_error *error, pp_status status, const char *message) {
    if (error) {
        *error = (pp_error){.status = status};
        memcpy(error->message, message, strlen(message));
    }
    return status;
}

void *pp_builder_record(pp_builder *builder, pp_status status, const char *argument) {
    if (builder->error.status != PP_OK) return NULL;
    pp_refuse(&builder->error, status, pp_status_message(status));
    builder->error.argument = argument;
    return NULL;
}

void *pp_builder_explain(pp_builder *builder, pp_status status, const char *argument,
                         const char *format, ...) {
    if (builder->error.status != PP_OK) return NULL;
    pp_builder_record(builder, status, argument);
    va_list values;
    va_start(values, format);
    vsnprintf(builder->error.message, sizeof builder->error.message, format, values);
    va_end(values);
    return NULL;
}

pp_status pp_builder_status(const pp_builder *builder, pp_error *error) {
    if (!builder) return pp_refuse(error, PP_ERROR_ARGUMENT, "the builder is null");
    if (error) *error = builder->error;
    return builder->error.status;
}

/* Memory */

static size_t in_arena(size_t bytes) {
    return (bytes + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
}

static void *allocate_from_arena(pp_builder *builder, size_t bytes) {
    if (bytes > builder->arena_bytes) return NULL;
    builder->arena += bytes;
    builder->arena_bytes -= bytes;
    return memset(builder->arena - bytes, 0, bytes);
}

void *pp_builder_allocate(pp_builder *builder, size_t bytes) {
    void *memory = builder->allocate(builder, in_arena(bytes));
    builder->plan.info.plan_bytes += in_arena(bytes);
    if (memory) return memory;
    return pp_builder_fail(builder, PP_ERROR_MEMORY, NULL,
                           "there is not enough memory for the plan");
}

pp_status pp_builder_init(void *memory, size_t bytes, const pp_input *input,
                          const pp_options *options, pp_builder **builder, pp_error *error) {
    if (builder) *builder = NULL;
    if (!memory) return pp_refuse(error, PP_ERROR_ARGUMENT, "the memory for the plan is null");
    const size_t skipped =
        (ARENA_ALIGNMENT - (uintptr_t)memory % ARENA_ALIGNMENT) % ARENA_ALIGNMENT;
    const size_t used = skipped + in_arena(sizeof(pp_builder));
    if (bytes < used)
        return pp_refuse(error, PP_ERROR_MEMORY, "there is not enough memory for the plan");
    pp_builder *made = memset((char *)memory + skipped, 0, sizeof *made);
    made->allocate = allocate_from_arena;
    made->arena = (char *)memory + used;
    made->arena_bytes = bytes - used;
    return pp_builder_start(made, input, options, builder, error);
}

void pp_builder_destroy(pp_builder *builder) {
    if (builder) pp_plan_destroy(&builder->plan);
}

/* Works out the frame's cells and bytes from its shape and type. */
static bool size_frame(pp_builder *builder, pp_facts *facts) {
    /* On a 32-bit machine, a frame of the widest accumulators must still be addressable. */
    const int64_t most = pp_min(PP_MAX_COUNT, PTRDIFF_MAX / 16);
    facts->frame_cells = 1;
    for (int axis = 0; axis < facts->rank; axis++) {
        facts->frame_cells = pp_times(facts->frame_cells, facts->shape[axis]);
    }
    if (facts->frame_cells > most) {
        return pp_builder_fail(builder, PP_ERROR_LIMIT, NULL, "a frame may have %lld cells at most",
                               (long long)most);
    }
    facts->frame_bytes = (size_t)facts->frame_cells * pp_dtype_bytes(facts->dtype);
    return true;
}

/* The input */

bool pp_builder_set_frame(pp_builder *builder, pp_facts *facts, pp_dtype dtype, int rank,
                          const int64_t *shape) {
    if (!pp_builder_check_dtype(builder, dtype, NULL)) return false;
    const char *fault = rank < 0 || rank > PP_MAX_RANK ? "frame must have 0 to 7 axes" : NULL;
    for (int axis = 0; !fault && axis < PP_MAX_RANK; axis++) {
        if (axis < rank && shape[axis] < 1)
            fault = "frame must have at least one cell on each axis";
        if (axis >= rank && shape[axis]) fault = "shape has more axes than its rank says";
        facts->shape[axis] = shape[axis];
        facts->frame_strides[axis] = axis < rank;
    }
    if (fault) return pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL, "the input's %s", fault);
    facts->dtype = dtype;
    facts->rank = rank;
    return size_frame(builder, facts);
}

static bool check_input(pp_builder *builder, const pp_input *input) {
    if (!pp_builder_check_struct(builder, input)) return false;
    const char *fault = NULL;
    if (!(input->rate >= 0 && isfinite(input->rate)) || input->rate_divisor < 0) {
        fault = "rate must be finite and positive, or 0 if it is unknown";
    } else if (input->pulse < 0) {
        fault = "pulse must not be negative";
    } else if (input->has_length && (input->length < 0 || input->length > PP_MAX_POSITION)) {
        fault = "length must be from 0 to 2^62";
    } else if (!input->has_length && input->length) {
        fault = "length counts only with has_length set";
    }
    return !fault || pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL, "the input's %s", fault);
}

static bool check_options(pp_builder *builder, const pp_options *options) {
    if (!pp_builder_check_struct(builder, options)) return false;
    if (options->workers < 0 || options->workers > PP_MAX_WORKERS) {
        return pp_builder_fail(builder, options->workers < 0 ? PP_ERROR_ARGUMENT : PP_ERROR_LIMIT,
                               NULL, "a plan may have up to %d workers", PP_MAX_WORKERS);
    }
    if (pp_isa_name(options->isa)) return true;
    return pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL,
                           "%d is no instruction set; use one such as PP_ISA_BEST",
                           (int)options->isa);
}

static void add_input(pp_builder *builder, const pp_input *input) {
    builder->input = *input;
    builder->input.rate_divisor = pp_max(input->rate_divisor, 1);
    if (input->pulse == 0) builder->input.pulse = DEFAULT_PULSE;
    pp_facts *facts = &builder->plan.info.input;
    facts->rate = input->rate / (double)builder->input.rate_divisor;
    facts->stride = 1;
    facts->has_length = input->has_length;
    facts->length = input->length;
    if (!pp_builder_set_frame(builder, facts, input->dtype, input->rank, input->shape)) return;
    pp_node *node = pp_builder_allocate(builder, sizeof *node);
    if (!node) return;
    *node = (pp_node){.facts = facts, .timing = pp_timing_start(1), .owner = builder, .stage = -1};
    builder->plan.graph = (pp_graph){.input = node, .last = node};
}

pp_status pp_builder_start(pp_builder *builder, const pp_input *input, const pp_options *options,
                           pp_builder **started, pp_error *error) {
    builder->plan.info.plan_bytes = ARENA_ALIGNMENT - 1 + in_arena(sizeof *builder);
    if (options) builder->options = *options;
    if (!started)
        pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL, "there is nowhere to put the builder");
    if (check_input(builder, input) && check_options(builder, &builder->options)) {
        builder->plan.info.isa = pp_isa_resolve(builder->options.isa);
        builder->plan.info.workers = pp_max(builder->options.workers, 1);
        builder->plan.info.passes = 1;
        builder->bands_in_frame = 1;
        add_input(builder, input);
    }
    const pp_status status = pp_builder_status(builder, error);
    if (status != PP_OK) pp_builder_destroy(builder);
    if (started) *started = status == PP_OK ? builder : NULL;
    return status;
}

const pp_wire *pp_builder_input(pp_builder *builder) {
    return builder && builder->error.status == PP_OK ? builder->plan.graph.input : NULL;
}

const pp_facts *pp_wire_facts(const pp_wire *wire) {
    return wire && !pp_as_operand(wire) ? wire->facts : NULL;
}

/* Nodes */

void *pp_node_create(pp_builder *builder, size_t bytes, const pp_operation *operation,
                     const pp_node *source) {
    pp_node *node = source ? pp_builder_allocate(builder, bytes) : NULL;
    if (!node) return NULL;
    /* The builder made every node; they are const only to its callers. */
    *node = (pp_node){.operation = operation,
                      .name = "",
                      .inputs = {(pp_node *)source},
                      .facts = source->facts,
                      .timing = source->timing,
                      .owner = builder,
                      .argument_bytes = (unsigned)(bytes - sizeof *node)};
    return node;
}

void *pp_node_open(pp_builder *builder, size_t bytes, const pp_operation *operation,
                   const pp_node *source, const char *name) {
    pp_node *node = pp_node_create(builder, bytes, operation, source);
    pp_facts *facts = node ? pp_builder_allocate(builder, sizeof *facts) : NULL;
    if (!facts) return NULL;
    *facts = *source->facts;
    node->facts = facts;
    node->name = name;
    return node;
}

void pp_node_join(pp_node *node, const pp_node *operand) {
    node->inputs[1] = (pp_node *)operand;
    if (pp_meets_summary(node)) {
        node->timing.may_be_empty = true;
        if (operand->facts->length == 0) node->facts->length = 0;
        return;
    }
    node->timing = pp_timing_after_join(node->timing, operand->timing);
    node->facts->length = pp_min(node->facts->length, operand->facts->length);
}

void pp_node_take_param(pp_node *node, const pp_operand *param) {
    node->inputs[node->inputs[1] ? 2 : 1] = (pp_node *)&param->node;
    node->timing = pp_timing_after_join(node->timing, pp_timing_of_param(node->timing));
}

void pp_node_slide(pp_node *node, const pp_window *window) {
    node->facts->length = pp_window_count(window, pp_min(node->facts->length, PP_MAX_LENGTH));
    node->timing = pp_timing_after_window(node->timing, window);
}

static bool has_same_last_axis(const pp_facts *a, const pp_facts *b) {
    const int last = a->rank - 1;
    return a->rank == b->rank && (last < 0 || a->shape[last] == b->shape[last]);
}

const pp_node *pp_node_close(pp_builder *builder, pp_node *node) {
    pp_facts *facts = node->facts;
    if (!size_frame(builder, facts)) return NULL;
    if (!pp_timing_is_within_limits(node->timing)) {
        return pp_builder_fail(builder, PP_ERROR_LIMIT, NULL,
                               "the chain's total stride, look-ahead and padding may each be 2^62 "
                               "frames at most");
    }
    if (!facts->has_length) facts->length = 0;
    if (facts->labels == node->inputs[0]->facts->labels &&
        !has_same_last_axis(facts, node->inputs[0]->facts))
        facts->labels = NULL;
    facts->stride = node->timing.stride;
    facts->lookahead = node->timing.lookahead;
    facts->only_at_end = node->timing.only_at_end;
    facts->rate = builder->plan.info.input.rate / (double)facts->stride;
    pp_graph_insert(&builder->plan.graph, node, NULL);
    return node;
}
