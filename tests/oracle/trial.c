/* A trial's runs: how each plan is made, and what it must say of itself. */
#include "oracle/timing.h"
#include "oracle/trial_parts.h"
#include "pulse/builder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEAST_RUNS = 3 };

struct setup {
    pp_input input;
    pp_options options;
    bool from_text, in_our_memory;
    struct forcing forcing;
};

static struct setup draw_setup(struct trial *trial, pp_isa isa) {
    struct dice *dice = trial->dice;
    const struct chain *chain = &trial->example->chain;
    struct setup setup = {.input = chain_input(chain), .options = {.isa = isa}};
    setup.input.pulse = roll_size(dice, 0, 100000);
    setup.input.has_length = chance(dice, 30) || chain_needs_length(chain);
    if (!setup.input.has_length) setup.input.length = 0;
    const wire_form outputs = chain_outputs(chain);
    /* A join that leads to no output is checked all the same. */
    for (int wire = 1; wire <= chain->step_count; wire++)
        setup.options.can_rewind |= chain->wires[wire].rewinds;
    setup.options.clocked = chance(dice, 45) && !outputs.only_at_end && !setup.options.can_rewind;
    setup.from_text = chance(dice, 40);
    setup.in_our_memory = chance(dice, 20);
    setup.forcing = trial->example->forcing;
    if (setup.forcing.band_rows) {
        setup.forcing.band_rows = (int)roll(dice, 0, setup.forcing.band_rows);
        setup.options.workers = roll(dice, 0, 5);
    }

    snprintf(trial->verdict->run, sizeof trial->verdict->run,
             "isa %s, pulse %" PRId64
             ", %s, length %s, from %s, planned %s, bands of %d, %d workers",
             pp_isa_name(isa), setup.input.pulse, setup.options.clocked ? "clocked" : "eager",
             setup.input.has_length ? "declared" : "unknown", setup.from_text ? "text" : "calls",
             setup.in_our_memory ? "in the caller's memory" : "on the heap",
             setup.forcing.band_rows, (int)setup.options.workers);
    return setup;
}

void force_planner(pp_builder *builder, struct forcing forcing) {
    builder->forced_pool_method = forcing.pool_method;
    builder->forced_quantile_method = forcing.quantile_method;
    builder->argmax_place_bits = forcing.argmax_place_bits;
    builder->forced_band_rows = forcing.band_rows;
}

/* On the heap if `bytes` is 0. NULL after a fault. */
static pp_plan *make_plan(struct trial *trial, const struct setup *setup, size_t bytes) {
    pp_builder *builder = NULL;
    pp_plan *plan = NULL;
    pp_error error = {0};
    const pp_wire *output = NULL;
    pp_status status =
        bytes ? pp_builder_init(guarded_place(&trial->plan_memory, bytes, trial->dice), bytes,
                                &setup->input, &setup->options, &builder, &error)
              : pp_builder_create(&setup->input, &setup->options, &builder, &error);
    if (status == PP_OK) force_planner(builder, setup->forcing);
    if (status == PP_OK && setup->from_text) {
        char text[CHAIN_TEXT_BYTES];
        chain_print(&trial->example->chain, text);
        chain_add_inputs(&trial->example->chain, builder);
        status = pp_builder_parse(builder, pp_builder_input(builder), text, &output, &error);
        if (status != PP_OK) pp_builder_destroy(builder);
    } else if (status == PP_OK) {
        output = chain_build(&trial->example->chain, builder);
    }
    if (status == PP_OK) status = pp_builder_finish(builder, output, &plan, &error);
    if (status != PP_OK) trial_fail(trial, "the chain was refused: %s", error.message);
    return status == PP_OK ? plan : NULL;
}

static bool plan_says(struct trial *trial, const char *what, int64_t said, int64_t truth) {
    return said == truth ||
           trial_fail(trial, "the plan's %s is %" PRId64 ", not %" PRId64, what, said, truth);
}

/* The delay is the least possible, unless edge or reflect padding has to wait at the start and
 * other stages hide for how long. */
static bool delay_is_right(struct trial *trial, int64_t delay) {
    const struct chain *chain = &trial->example->chain;
    bool waits = false;
    for (const struct step *step = chain->steps; step < chain->steps + chain->step_count; step++)
        waits |= step->pad.mode != PP_PAD_CONSTANT && step->pad.before > 0;
    int64_t least = least_delay(chain);
    return (waits && chain->step_count > 1 && delay > least) ||
           plan_says(trial, "delay", delay, least);
}

static bool plan_is_truthful(struct trial *trial, const struct setup *setup, const pp_plan *plan) {
    const struct chain *chain = &trial->example->chain;
    const wire_form *out = chain_output(chain);
    const pp_plan_info *info = pp_plan_describe(plan);
    const int output = output_on_trial(chain, plan);
    pp_port_info port = {0};
    pp_plan_output(plan, output, &port);
    const pp_facts *facts = output ? &port.facts : &info->output;
    const int64_t delay = output ? port.delay : info->delay;
    bool ok =
        plan_says(trial, "passes", info->passes, chain_outputs(chain).rewinds + 1) &&
        plan_says(trial, "type", facts->dtype, out->dtype) &&
        plan_says(trial, "rank", facts->rank, out->axes - 1) &&
        plan_says(trial, "frame_cells", facts->frame_cells, frame_cells(out)) &&
        plan_says(trial, "frame_bytes", (int64_t)facts->frame_bytes, (int64_t)frame_bytes(out)) &&
        plan_says(trial, "stride", facts->stride, out->stride) &&
        plan_says(trial, "only_at_end", facts->only_at_end, out->only_at_end) &&
        plan_says(trial, "has_length", facts->has_length, setup->input.has_length) &&
        plan_says(trial, "has_indices", info->has_indices, chain_has_indices(chain)) &&
        plan_says(trial, "param_count", info->param_count, chain->param_count) &&
        plan_says(trial, "clocked", info->clocked, setup->options.clocked) &&
        plan_says(trial, "isa", info->isa, setup->options.isa);
    for (int axis = 1; ok && axis < out->axes; axis++)
        ok = plan_says(trial, "shape", facts->shape[axis - 1], out->extent[axis]);
    if (ok && !out->only_at_end)
        ok = plan_says(trial, "lookahead", facts->lookahead, steady_lookahead(chain)) &&
             delay_is_right(trial, delay);
    if (ok && facts->has_length)
        ok =
            plan_says(trial, "length", facts->length, out->extent[0] + (info->clocked ? delay : 0));
    return ok;
}

static bool run_passes(struct trial *trial, pp_isa isa) {
    struct setup setup = draw_setup(trial, isa);
    pp_plan *plan = make_plan(trial, &setup, 0);
    if (plan && setup.in_our_memory) {
        size_t bytes = pp_plan_describe(plan)->plan_bytes;
        pp_plan_destroy(plan);
        plan = make_plan(trial, &setup, bytes);
    }
    if (!plan) return false;
    /* Threads share a plan, so nothing may write to it. */
    if (setup.in_our_memory) guarded_set_read_only(&trial->plan_memory, true);
    bool ok = plan_is_truthful(trial, &setup, plan) && drive_stream(trial, plan);
    if (setup.in_our_memory) guarded_set_read_only(&trial->plan_memory, false);
    pp_plan_destroy(plan);
    if (ok && setup.in_our_memory && !guarded_margins_are_untouched(&trial->plan_memory))
        return trial_fail(trial, "the builder wrote outside its memory");
    return ok;
}

static bool all_runs_pass(struct trial *trial) {
    int runs = 0;
    while (runs < LEAST_RUNS)
        for (pp_isa isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++) {
            if (pp_isa_resolve(isa) != isa) continue;
            if (!run_passes(trial, isa)) return false;
            runs++;
        }
    return true;
}

bool trial_matches(const struct example *example, const struct series *expected, struct dice *dice,
                   struct verdict *verdict) {
    const wire_form *form = &expected->form;
    *verdict = (struct verdict){.cells = form->extent[0] * frame_cells(form)};
    for (int64_t at = 0; at < verdict->cells; at++)
        verdict->bound_cells += !cell_is_any(form->dtype, expected->cells[at]);

    struct trial trial = {
        .example = example, .expected = expected, .dice = dice, .verdict = verdict};
    trial.first_values = allocate(form->extent[0], frame_bytes(form));
    if (expected->indices) {
        trial.first_indices = allocate(verdict->cells, sizeof(int64_t));
        for (int64_t at = 0; at < verdict->cells; at++)
            trial.first_indices[at] = ANY_INDEX;
    }
    bool ok = all_runs_pass(&trial);

    free(trial.first_values);
    free(trial.first_indices);
    guarded_free(&trial.plan_memory);
    guarded_free(&trial.stream_memory[0]);
    guarded_free(&trial.stream_memory[1]);
    host_free(&trial.in);
    host_free(&trial.out);
    host_free(&trial.indices);
    for (size_t i = 0; i < COUNT_OF(trial.side_inputs); i++)
        host_free(&trial.side_inputs[i]);
    for (size_t i = 0; i < COUNT_OF(trial.other_outputs); i++)
        host_free(&trial.other_outputs[i]);
    return ok;
}

bool trial_passes(const struct example *example, struct dice *dice, struct verdict *verdict) {
    struct series expected = oracle_evaluate(example);
    bool ok = trial_matches(example, &expected, dice, verdict);
    series_free(&expected);
    return ok;
}
