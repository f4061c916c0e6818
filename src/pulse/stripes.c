#include "pulse/stripes.h"

#include <assert.h>

/* A buffer that always keeps some rows has room for so many times those, to move them seldom. */
enum { SLACK = 3 };

/* A section that is being laid out. */
typedef struct section_plan {
    pp_section *section;
    pp_node *nodes[PP_MOST_MEMBERS];
    const pp_stripe_rows *stripe;
    pp_row_cursor cursors[PP_MOST_MEMBERS];
} section_plan;

static int member_for(const section_plan *plan, const pp_node *node) {
    for (int i = 0; i < plan->section->member_count; i++) {
        if (plan->nodes[i] == node) return i;
    }
    return PP_NO_MEMBER;
}

/* Whether anything but a member of its section wants the node's frames. */
static bool is_wanted_outside(const pp_graph *graph, const pp_node *node) {
    if (pp_is_output(graph, node)) return true;
    for (const pp_node *reader = node->next; reader; reader = reader->next) {
        const bool reads = reader->inputs[0] == node ||
                           (reader->inputs[1] == node && !reader->operation->follows_second_input);
        if (reads && (reader->host ? reader->host : reader)->section != node->section) return true;
    }
    return false;
}

static void describe_member(const pp_builder *builder, section_plan *plan, int index) {
    const pp_node *node = plan->nodes[index], *inputs[PP_NODE_INPUTS];
    pp_member *member = &plan->section->members[index];
    member->step = node->step;
    member->window = pp_row_window(node);
    member->rows = (size_t)node->facts->shape[0];
    member->row_bytes = node->facts->frame_bytes / member->rows;
    member->band_rows = node->band_rows;
    member->input_count = pp_row_inputs(node, inputs);
    member->partner = member->input_count == 1 ? member_for(plan, inputs[1]) : PP_NO_MEMBER;
    member->leaves = is_wanted_outside(&builder->plan.graph, node);
    member->is_paced = true;
    for (unsigned i = 0; i < member->input_count; i++) {
        const size_t rows = (size_t)inputs[i]->facts->shape[0];
        const int source = member_for(plan, inputs[i]);
        member->inputs[i] = (pp_member_input){source, rows, inputs[i]->facts->frame_bytes / rows};
        if (source == PP_NO_MEMBER) continue;
        plan->section->members[source].readers |= UINT32_C(1) << index;
        member->is_paced = false;
    }
}

/* The rows by which a member's part of a stripe can be cut. */
static size_t unit_of(const pp_member *member) {
    return member->window ? 1 : member->band_rows;
}

/* Each stripe owns an even share of what leaves. From there it works back to the rows it needs. */
static void divide_rows(const pp_section *section, int number, pp_stripe_rows *stripe) {
    for (int i = section->member_count; i--;) {
        const pp_member *member = &section->members[i];
        const uint64_t unit = unit_of(member), units = member->rows / unit;
        const uint64_t stripes = (uint64_t)section->stripe_count;
        pp_stripe_rows *rows = &stripe[i];
        rows->own_first = (size_t)(units * (uint64_t)number / stripes * unit);
        rows->own_end = (size_t)(units * (uint64_t)(number + 1) / stripes * unit);
        rows->first = member->leaves ? rows->own_first : member->rows;
        rows->end = member->leaves ? rows->own_end : 0;
        for (int reader = i + 1; reader < section->member_count; reader++) {
            if (!(member->readers >> reader & 1)) continue;
            const pp_member *other = &section->members[reader];
            rows->first = pp_min_size(rows->first, pp_first_row_read(other, stripe[reader].first));
            rows->end = pp_max_size(rows->end, pp_end_of_rows_read(other, stripe[reader].end));
        }
        rows->first -= rows->first % (size_t)unit;
        rows->end = (rows->end + (size_t)unit - 1) / (size_t)unit * (size_t)unit;
        assert(rows->first < rows->end);
    }
}

/* Whether the stripes' overlap would more than double any member's work and history. */
static bool overlaps_too_much(const pp_section *section) {
    pp_stripe_rows stripe[PP_MOST_MEMBERS];
    size_t rows[PP_MOST_MEMBERS] = {0};
    for (int number = 0; number < section->stripe_count; number++) {
        divide_rows(section, number, stripe);
        for (int i = 0; i < section->member_count; i++) {
            rows[i] += stripe[i].end - stripe[i].first;
            if (rows[i] > 2 * section->members[i].rows) return true;
        }
    }
    return false;
}

static void count_stripes(pp_section *section, size_t workers) {
    for (int i = 0; i < section->member_count; i++) {
        const pp_member *member = &section->members[i];
        if (member->leaves) workers = pp_min_size(workers, member->rows / unit_of(member));
    }
    for (section->stripe_count = (int)workers; overlaps_too_much(section);)
        section->stripe_count--;
}

static bool always_keeps_rows(const pp_section *section, const pp_member *member) {
    for (int reader = 0; reader < section->member_count; reader++) {
        const pp_window *window = section->members[reader].window;
        if (member->readers >> reader & 1 && (!window || window->span > window->stride))
            return true;
    }
    return false;
}

static void note_band(void *context, int index, size_t rows) {
    section_plan *plan = context;
    pp_member *member = &plan->section->members[index];
    const size_t kept =
        plan->cursors[index].next -
        pp_max_size(pp_first_row_wanted(plan->section, plan->stripe, plan->cursors, index),
                    plan->stripe[index].first);
    member->keeps_rows |= kept > 0;
    member->buffer_rows =
        pp_max_size(member->buffer_rows,
                    (always_keeps_rows(plan->section, member) ? SLACK * kept : kept) + rows);
}

static void rehearse(section_plan *plan, pp_stripe_rows *stripe) {
    plan->stripe = stripe;
    for (int i = 0; i < plan->section->member_count; i++) {
        const pp_member *member = &plan->section->members[i];
        plan->cursors[i].next = stripe[i].first;
        if (member->window) continue;
        stripe[i].first_history = plan->nodes[i]->step->history_count;
        plan->nodes[i]->step->history_count +=
            (stripe[i].end - stripe[i].first) / member->band_rows;
    }
    pp_each_band(plan->section, stripe, plan->cursors, note_band, plan);
}

static void reserve_scratch(pp_plan *whole, section_plan *plan) {
    pp_section *section = plan->section;
    pp_state_layout worker = {0};
    int64_t step_bytes = 0;
    section->pulses = pp_reserve(&worker, whole->wire_count, sizeof(pp_pulse));
    section->cursors = pp_reserve(&worker, section->member_count, sizeof(pp_row_cursor));
    for (int i = 0; i < section->member_count; i++) {
        pp_member *member = &section->members[i];
        pp_wire_plan *wire = &whole->wires[member->step->output];
        const bool is_output = pp_is_output(&whole->graph, plan->nodes[i]);
        wire->buffer_bytes =
            member->leaves && !is_output ? (int64_t)plan->nodes[i]->facts->frame_bytes : 0;
        step_bytes = pp_max(step_bytes, member->step->scratch_layout.bytes);
        if (!member->readers) continue;
        member->buffer = pp_reserve(&worker, (int64_t)member->buffer_rows, member->row_bytes);
        wire->band_bytes = (int64_t)(member->buffer_rows * member->row_bytes);
    }
    section->step_scratch = pp_reserve(&worker, step_bytes, 1);
    section->worker_bytes = (size_t)worker.bytes;
    section->drained =
        pp_reserve(&section->step.scratch_layout, section->member_count, sizeof(size_t));
    section->workers =
        pp_reserve(&section->step.scratch_layout, pp_times(worker.bytes, section->stripe_count), 1);
}

static bool plan_section(pp_builder *builder, pp_node *first) {
    static const pp_step_kind kind = {.count = NULL};
    pp_section *section = first->section;
    section_plan plan = {.section = section};
    for (pp_node *node = first; node && (node->section == section || !node->section);
         node = node->next) {
        if (node->section) plan.nodes[section->member_count++] = node;
    }
    const size_t count = (size_t)section->member_count;
    section->step = (pp_step){.process = pp_section_process, .kind = &kind};
    section->members = pp_builder_allocate(builder, count * sizeof(pp_member));
    if (!section->members) return false;
    for (int i = 0; i < section->member_count; i++)
        describe_member(builder, &plan, i);

    count_stripes(section, (size_t)builder->plan.info.workers);
    section->stripes = pp_builder_allocate(builder, (size_t)section->stripe_count * count *
                                                        sizeof(pp_stripe_rows));
    if (!section->stripes) return false;
    for (int number = 0; number < section->stripe_count; number++) {
        pp_stripe_rows *stripe = section->stripes + (size_t)number * count;
        divide_rows(section, number, stripe);
        rehearse(&plan, stripe);
    }
    reserve_scratch(&builder->plan, &plan);
    return true;
}

void pp_plan_sections(pp_builder *builder) {
    pp_plan *plan = &builder->plan;
    size_t count = 0;
    int stripes = 1;
    while (plan->running[count])
        count++;
    pp_step **loop = pp_builder_allocate(builder, (count + 1) * sizeof(pp_step *));
    plan->loop = loop;
    for (pp_node *node = plan->graph.input->next; loop && node; node = node->next) {
        if (!node->step || node->is_operand) continue;
        if (!node->section) {
            *loop++ = node->step;
        } else if (!node->section->members) {
            if (!plan_section(builder, node)) return;
            *loop++ = &node->section->step;
            stripes = (int)pp_max(stripes, node->section->stripe_count);
        }
    }
    plan->info.workers = stripes;
}
