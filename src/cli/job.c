#include "job.h"

#include "base/clock.h"
#include "base/signals.h"
#include "io/file_identity.h"
#include "outputs.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

static const double played_pulses_per_second = 100;

typedef struct job {
    inputs in;
    chain_plan plan;
    engine work;
    outputs out;
    progress *bar;
    bool writes_to_terminal;
    double pass_start_seconds;
    failure cut_short; /* kept apart: what was read before it is still pooled */
} job;

static double input_rate(const job *run) {
    return frame_rate(&run->plan.inputs[0]);
}

/* Whether to pace the reading at the input's own rate: only for a file that is shown with --view
 * and not written anywhere. A pipe sets its own pace. */
static bool is_played(const job *run) {
    return run->out.count == 0 && !inputs_have_pipe(&run->in) && input_rate(run) > 0;
}

static size_t frames_per_read(const job *run) {
    const double played = ceil(input_rate(run) / played_pulses_per_second);
    return (size_t)(is_played(run) ? fmin(played, (double)run->plan.pulse)
                                   : (double)run->plan.pulse);
}

/* What a pipe has brought cannot be read again, so Ctrl-C ends it and keeps its results. That holds
 * from before it is opened, as some formats are first copied whole. */
static void guard_pipes(const routes *files) {
    for (const route *in = files->inputs; in < files->inputs + files->input_count; in++)
        if (in->path && identify_file(in->path, STDIN_FILENO).is_stream)
            signals_defer_interrupt(true);
}

static bool prepare(job *run, const plan_request *request, const pp_requirement *wanted,
                    failure *why) {
    guard_pipes(request->files);
    if (!requirement_open_inputs(wanted, request, &run->in, why)) return false;
    if (!plan_for_inputs(&run->plan, request, &run->in, why)) {
        requirement_advise_file(wanted, &run->plan, &run->in.readers[0], why);
        return false;
    }
    return outputs_open(&run->out, &run->plan, why) &&
           inputs_allocate(&run->in, frames_per_read(run), why) &&
           (plan_info(&run->plan)->passes == 1 || inputs_spool_pipes(&run->in, why));
}

static bool is_last_pass(const job *run) {
    return run->bar->pass + 1 == run->bar->pass_count;
}

static void show_state(job *run) {
    progress_update(run->bar, &run->in);
    if (!is_last_pass(run)) return;
    if (run->out.screen) view_draw(run->out.screen, "");
    if (!is_played(run)) return;
    double played_seconds = (double)run->in.frames_read / input_rate(run);
    sleep_seconds(fmax(0, run->pass_start_seconds + played_seconds - now_seconds()));
}

static bool is_cut_short(const job *run) {
    return inputs_failure(&run->in) || signals_interrupted();
}

static bool ended_early(const job *run) {
    return is_cut_short(run) && run->in.frames_read != run->plan.inputs[0].length;
}

/* The first block has been read. */
static bool make_pass(job *run, failure *why) {
    run->pass_start_seconds = now_seconds();
    for (; run->in.blocks[0].frames > 0; inputs_read(&run->in)) {
        if (!engine_push(&run->work, run->in.blocks, why)) return false;
        if (run->writes_to_terminal && engine_has_results(&run->work)) progress_hide(run->bar);
        if (!outputs_write(&run->out, run->work.results)) return false;
        show_state(run);
    }
    return true;
}

static bool make_passes(job *run, failure *why) {
    /* Streams are created only after the first read, so that a damaged header which claims huge
     * frames cannot make the program fill gigabytes of state. */
    if (inputs_read(&run->in) == 0 && is_cut_short(run)) return false;
    if (!engine_start(&run->work, &run->plan, why)) return false;
    for (; make_pass(run, why); run->bar->pass++) {
        if (is_last_pass(run)) return true;
        /* `same` padding rests on the promised length, so there is no summary of less. */
        if (plan_info(&run->plan)->needs_length && ended_early(run)) break;
        if (!engine_rewind(&run->work, why) || !inputs_rewind(&run->in, why)) break;
        inputs_read(&run->in);
    }
    return false;
}

static bool drain(job *run, failure *why) {
    if (run->writes_to_terminal) progress_hide(run->bar);
    return outputs_write_rest(&run->out, &run->work, ended_early(run), why);
}

static void start_progress(job *run) {
    const pp_plan_info *info = plan_info(&run->plan);
    run->bar->pass = 0;
    run->bar->pass_count = info->passes;
    run->writes_to_terminal = outputs_use_terminal(&run->out);
    const bool results_come_late = info->output.only_at_end || info->passes > 1;
    if (!run->out.screen && (!run->writes_to_terminal || results_come_late))
        progress_show(run->bar);
}

static bool execute(job *run, failure *why) {
    start_progress(run);
    const bool pooled = make_passes(run, why) && drain(run, why);
    progress_hide(run->bar);
    outputs_end_view(&run->out, pooled);
    if (signals_interrupted())
        failure_set(&run->cut_short, FAILURE_OTHER, "interrupted after %" PRId64 " frames",
                    run->in.frames_read);
    else if (inputs_failure(&run->in))
        run->cut_short = *inputs_failure(&run->in);
    if (!pooled) return false;
    if (run->cut_short.kind == FAILURE_NONE) {
        inputs_report_unused(&run->in);
        return outputs_publish(&run->out);
    }
    outputs_publish_partial(&run->out, signals_interrupted(), &run->cut_short);
    return false;
}

bool job_run(const plan_request *request, const pp_requirement *wanted, progress *bar,
             failure *why) {
    job run = {.bar = bar};
    const bool done = prepare(&run, request, wanted, why) && execute(&run, why);
    if (why->kind == FAILURE_NONE)
        *why = run.cut_short;
    else if (why->kind != FAILURE_QUIET)
        failure_report(&run.cut_short);
    outputs_close(&run.out);
    engine_close(&run.work);
    plan_close(&run.plan);
    inputs_close(&run.in);
    signals_defer_interrupt(signals_interrupted());
    return done;
}
