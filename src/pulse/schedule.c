#include "pulse/schedule.h"

#include <limits.h>

#include "core/transpose.h"
#include "pulse/bands.h"
#include "pulse/loop.h"
#include "pulse/lower.h"
#include "pulse/stripes.h"
#include "pulse/summaries.h"

enum { MOST_BATCH_BYTES = 16 * PP_BLOCK_BYTES };

const pp_operation pp_second_output = {.kind = NULL};

static bool has_step(const pp_node *node) {
    return node->operation->lower && !node->host;
}

/* The input frames that bring `node` a buffer's worth of its own. */
static size_t block_for(const pp_builder *builder, const pp_node *node, size_t most,
                        int64_t buffer_bytes) {
    const int64_t frames =
        pp_usual_frames(builder, node, (int64_t)node->facts->frame_bytes, buffer_bytes);
    return pp_at_most(most, pp_times(frames, node->timing.stride));
}

/* The values go straight to the caller as a rule, so a chain of one step needs no blocks. */
static void choose_block_within(pp_builder *builder, int64_t buffer_bytes) {
    pp_plan *plan = &builder->plan;
    const pp_node *values = plan->graph.outputs[0].node;
    plan->block_frames = INT32_MAX;
    for (const pp_node *node = plan->graph.input->next; node; node = node->next) {
        if (!node->host && !node->is_operand && (node != values || node->operation->stores_pulse))
            plan->block_frames = block_for(builder, node, plan->block_frames, buffer_bytes);
    }
    plan->staged_frames = block_for(builder, values, plan->block_frames, buffer_bytes);
    plan->in_staging.frames =
        block_for(builder, plan->graph.input, plan->block_frames, buffer_bytes);
}

static size_t in_batches(size_t frames, size_t most, int64_t batch) {
    if ((int64_t)most < batch) return most;
    return pp_max_size(frames - frames % (size_t)batch, (size_t)batch);
}

/* A batch gains more than a small buffer does, so blocks are whole batches wherever they can be. */
static void choose_block(pp_builder *builder) {
    pp_plan *plan = &builder->plan;
    int64_t batch = 0;
    for (const pp_node *node = plan->graph.input->next; PP_SHORTCUTS && node; node = node->next) {
        const int64_t frames =
            node->operation->batch_frames ? node->operation->batch_frames(builder, node) : 1;
        if (frames > 1) batch = pp_max(batch, pp_times(frames, node->timing.stride));
    }
    choose_block_within(builder, PP_BLOCK_BYTES);
    if (batch == 0) return;
    const size_t usual = plan->block_frames;
    choose_block_within(builder, MOST_BATCH_BYTES);
    plan->block_frames = in_batches(usual, plan->block_frames, batch);
}

/* Numbers the stages that a plan shows, and the wires between steps. Returns how many steps. */
static unsigned number_nodes(pp_plan *plan) {
    unsigned step_count = 0;
    plan->wire_count = 1;
    for (pp_node *node = plan->graph.input->next; node; node = node->next) {
        if (node->operation == &pp_second_output) {
            node->stage = node->inputs[0]->stage;
            node->wire = node->inputs[0]->wire + 1;
            continue;
        }
        node->stage = plan->info.stage_count++;
        if (!has_step(node)) continue;
        node->wire = plan->wire_count;
        plan->wire_count += node->has_indices ? 2 : 1;
        step_count++;
    }
    return step_count;
}

/* Lowers the operands' nodes, or the others, to steps from `next` on. Returns where they end. */
static pp_step **lower_nodes(pp_builder *builder, pp_step **next, bool operands) {
    for (pp_node *node = builder->plan.graph.input->next; next && node; node = node->next) {
        if (!has_step(node) || node->is_operand != operands) continue;
        *next = node->step = PP_WITH_BANDS && node->section ? pp_lower_member(builder, node)
                                                            : node->operation->lower(builder, node);
        next = node->step ? next + 1 : NULL;
    }
    return next;
}

static void size_buffers(pp_plan *plan) {
    plan->wires[0].node = plan->graph.input;
    for (const pp_node *node = plan->graph.input->next; node; node = node->next) {
        if (node->host) continue;
        pp_wire_plan *wire = &plan->wires[node->wire];
        wire->node = node;
        if (pp_is_output(&plan->graph, node) || node->is_operand) continue;
        wire->buffer_bytes = node->step ? node->step->buffer_bytes
                                        : pp_times(pp_frames_in_block(node, plan->block_frames),
                                                   (int64_t)node->facts->frame_bytes);
    }
}

/* A buffer is in use until its last reader has run, or that of a step that lends its frames on.
 * The members of a section all run until its end. */
static void find_last_readers(pp_plan *plan, unsigned running_count) {
    for (int i = 0; i < pp_output_count(&plan->graph); i++)
        plan->wires[plan->graph.outputs[i].node->wire].last_reader = UINT_MAX;
    for (const pp_port *port = plan->first_port; (port = pp_input_from(port)); port = port->next) {
        if (port->node->step) plan->wires[port->node->wire].last_reader = UINT_MAX;
    }
    const struct pp_section *later = NULL;
    for (unsigned index = running_count, end = 0; index--;) {
        const pp_step *step = plan->running[index];
        const struct pp_section *section = plan->wires[step->output].node->section;
        if (!section || section != later) end = index;
        later = section;
        for (unsigned i = 0; i < step->input_count; i++) {
            pp_wire_plan *input = &plan->wires[step->inputs[i]];
            const bool is_lent = i == 0 && step->kind->lends_input && !section;
            const unsigned last = is_lent ? plan->wires[step->output].last_reader : end;
            if (last > input->last_reader) input->last_reader = last;
        }
    }
}

/* Gives each wire the first buffer that is free by then. Its first user keeps its `last_reader`. */
static void share_buffers(pp_plan *plan) {
    for (unsigned index = 0; plan->running[index]; index++) {
        const pp_step *step = plan->running[index];
        for (unsigned own = step->output; own < step->output + step->output_count; own++) {
            pp_wire_plan *wire = &plan->wires[own];
            if (wire->buffer_bytes == 0) continue;
            wire->sharer = own;
            for (unsigned first = 1; first < own && wire->sharer == own; first++) {
                if (plan->wires[first].sharer == first && plan->wires[first].last_reader < index)
                    wire->sharer = first;
            }
            plan->wires[wire->sharer].last_reader = wire->last_reader;
        }
    }
}

static void place_buffers(pp_plan *plan, pp_state_layout *layout) {
    for (unsigned first = 1; first < plan->wire_count; first++) {
        if (plan->wires[first].sharer != first) continue;
        int64_t bytes = 0;
        for (pp_wire_plan *wire = plan->wires + first; wire < plan->wires + plan->wire_count;
             wire++) {
            if (wire->sharer != first) continue;
            wire->buffer = (size_t)layout->bytes;
            bytes = pp_max(bytes, wire->buffer_bytes);
        }
        pp_reserve(layout, bytes, 1);
    }
}

static void place_history(pp_plan *plan, pp_state_layout *layout) {
    /* Only what kernels touch needs aligning, so the stream's own small parts are packed. */
    plan->accounts = sizeof(pp_stream) + plan->wire_count * sizeof(pp_pulse);
    plan->params = plan->accounts + PP_ACCOUNT_ROWS * plan->wire_count * sizeof(int64_t);
    plan->remainders = plan->params + (size_t)plan->info.param_count * sizeof(double);
    pp_reserve(layout, 1,
               plan->remainders + (size_t)plan->info.output_count * sizeof(pp_remainder));
    for (pp_node *node = plan->graph.input->next; node; node = node->next) {
        pp_step *step = node->step;
        if (!step) continue;
        const int64_t bytes =
            pp_times(step->history_layout.bytes, (int64_t)pp_max_size(step->history_count, 1));
        step->history = pp_reserve(layout, bytes, 1);
        if (step->kind->output_is_history) plan->wires[node->wire].buffer = step->history;
        node->history_bytes = (size_t)bytes;
        for (pp_node *part = node->inputs[0]; part && part->host == node; part = part->inputs[0]) {
            part->history_bytes *= pp_max_size(step->history_count, 1);
            node->history_bytes -= part->history_bytes;
        }
    }
    plan->info.history_bytes = (uint64_t)layout->bytes;
}

static void place_scratch(pp_builder *builder, pp_state_layout *layout) {
    pp_plan *plan = &builder->plan;
    for (int i = 0; i < pp_output_count(&plan->graph); i++) {
        const pp_node *output = plan->graph.outputs[i].node;
        /* Further outputs that the caller skips land here, whatever the block. */
        const size_t block = i ? plan->block_frames : plan->staged_frames;
        plan->wires[output->wire].buffer = plan->graph.outputs[i].staging =
            pp_reserve(layout, pp_frames_in_block(output, block), output->facts->frame_bytes);
    }
    /* A transpose may read a little past the staging. */
    plan->tallies = pp_reserve(layout, plan->wire_count, sizeof(int64_t));
    _Static_assert((int)PP_TRANSPOSE_SLACK <= (int)PP_ALIGNMENT, "the tallies cover the slack");

    int64_t scratch_bytes = 0;
    for (pp_step **step = plan->loop; *step; step++)
        scratch_bytes = pp_max(scratch_bytes, (*step)->scratch_layout.bytes);
    plan->scratch = pp_reserve(layout, scratch_bytes, 1);
    plan->buffers = (size_t)layout->bytes;
    place_buffers(plan, layout);

    const int64_t bytes =
        pp_times((int64_t)plan->in_staging.frames, (int64_t)plan->info.input.frame_bytes);
    plan->in_staging.offset = pp_reserve(layout, pp_plus(bytes, PP_TRANSPOSE_SLACK), 1);
}

int64_t pp_schedule(pp_builder *builder) {
    pp_plan *plan = &builder->plan;
    choose_block(builder);
    const bool has_sections = PP_WITH_BANDS && pp_find_sections(builder);
    plan->staged_frames = pp_min_size(plan->staged_frames, plan->block_frames);
    plan->in_staging.frames = pp_min_size(plan->in_staging.frames, plan->block_frames);
    const unsigned step_count = number_nodes(plan);
    plan->wires = pp_builder_allocate(builder, plan->wire_count * sizeof *plan->wires);
    plan->steps = pp_builder_allocate(builder, (step_count + 1) * sizeof(pp_step *));
    plan->running = lower_nodes(builder, plan->steps, true);
    pp_step **end = lower_nodes(builder, plan->running, false);
    if (!plan->wires || !end) return 0;

    size_buffers(plan);
    plan->loop = plan->running;
    if (has_sections) pp_plan_sections(builder);
    if (!has_sections) plan->info.workers = 1;
    if (builder->error.status != PP_OK) return 0;
    find_last_readers(plan, (unsigned)(end - plan->running));
    share_buffers(plan);
    pp_state_layout layout = {0};
    place_history(plan, &layout);
    place_scratch(builder, &layout);
    if (PP_WITH_PASSES && plan->info.passes > 1) pp_divide_loop(builder);
    return pp_plus(layout.bytes, PP_ALIGNMENT - 1);
}
