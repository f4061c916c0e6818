/* `pulsepool live`: the thread that writes what the audio callback pools, and watches over it. */
#include "base/clock.h"
#include "base/signals.h"
#include "clashes.h"
#include "commands/commands.h"
#include "live/device.h"
#include "outputs.h"
#include "requirement.h"

#include <inttypes.h>

/* The time without input is counted in polls, not by the clock, so time that the program spends
 * suspended or writing is not mistaken for a dead device. */
enum { MOST_SILENT_SECONDS = 3, MOST_CALLBACK_SECONDS = 60 };
static const double polls_per_second = 200;

/* The default pulse, which sizes the buffers. A longer audio block is pushed in pieces. */
enum { USUAL_BLOCK_FRAMES = 512 };

typedef struct recording {
    options given;
    chain_text chain;
    routes files;
    device card;
    chain_plan plan;
    engine work;
    capture live;
    outputs out;
    bool warned, vanished;
} recording;

/* The library counts the frames, so --duration rounds as a duration in a chain does. */
static bool find_length(stream_format *format, fraction seconds, failure *why) {
    if (seconds.numerator == 0) return true;
    const pp_input input = {.dtype = format->dtype,
                            .rate = (double)format->input_rate.numerator,
                            .rate_divisor = format->input_rate.denominator};
    pp_builder *builder;
    pp_error error;
    if (pp_builder_create(&input, NULL, &builder, &error) != PP_OK)
        return fail(why, "%s", error.message);
    format->length = pp_builder_frames(builder, pp_builder_input(builder), seconds.numerator,
                                       seconds.denominator);
    pp_builder_destroy(builder);
    return format->length >= 0 ||
           refuse(why, "--duration is too long; leave it out to record until Ctrl-C");
}

static bool check_files(recording *job, failure *why) {
    const routes *files = &job->files;
    if (files->input_count > 1)
        return refuse(why,
                      "`live` has one input, the device, and the chain also has 'input %s'; record "
                      "more --channels, and take it from those: '%s = slice from=1'",
                      files->inputs[1].port, files->inputs[1].port);
    return outputs_check_formats(&job->given, files, why) &&
           check_for_clashes(files, 1, &job->chain, why);
}

static bool make_plan(recording *job, const pp_requirement *wanted, failure *why) {
    const plan_request request = {
        .given = &job->given, .chain = &job->chain, .files = &job->files, .is_live = true};
    stream_format input = device_format(&job->card);
    const double asked_rate = fraction_to_double(job->given.reading.rate);
    if (!find_length(&input, job->given.duration, why)) return false;
    if (!plan_for_formats(&job->plan, &request, &input, why)) {
        /* Where the device is off the required rate, no option helps. */
        if (wanted->rate != asked_rate || frame_rate(&input) == asked_rate)
            requirement_advise_device(wanted, &job->plan.error, why);
        return false;
    }
    /* Ctrl-C may end the recording early, so an output's header must not state a length. */
    for (int i = 0; i < job->plan.output_count; i++)
        job->plan.outputs[i].format.length = UNKNOWN_LENGTH;
    return true;
}

static bool prepare(recording *job, const char *chain, failure *why) {
    options *given = &job->given;
    if (given->pulse == 0) given->pulse = USUAL_BLOCK_FRAMES;
    given->writing.is_live = true;
    given->writing.announces = !given->view;
    pp_requirement wanted;
    if (!chain_load(&job->chain, chain, why) || !requirement_read(&wanted, &job->chain, why) ||
        !requirement_choose_for_device(&wanted, given, why) ||
        !routes_make(&job->files, given, &job->chain, NULL, why) || !check_files(job, why))
        return false;
    return device_probe(&job->card, why) && device_choose(&job->card, given, why) &&
           device_open(&job->card, &job->live, why) && make_plan(job, &wanted, why) &&
           outputs_open(&job->out, &job->plan, why) && engine_start(&job->work, &job->plan, why) &&
           capture_open(&job->live, &job->work, job->card.parameters.suggestedLatency, why);
}

static bool write_taken(recording *job) {
    for (int i = 0; i < job->plan.output_count; i++)
        if (job->live.taken[i].frames > 0) outputs_skip_to(&job->out, i, job->live.first_taken[i]);
    return outputs_write(&job->out, job->live.taken);
}

static double seconds_recorded(const recording *job) {
    return (double)job->live.frames_in / frame_rate(&job->plan.inputs[0]);
}

static short_text describe_losses(const recording *job) {
    short_text out;
    double lag = job->live.lag_seconds;
    int used =
        snprintf(out.text, sizeof out.text, "%" PRId64 " overflows, %" PRId64 " frames dropped",
                 (int64_t)job->live.overflows, (int64_t)job->live.frames_dropped);
    if (lag > 0)
        snprintf(out.text + used, sizeof out.text - (size_t)used, ", %.1f s behind the clock", lag);
    return out;
}

static void show_state(recording *job) {
    if (job->out.screen) {
        view_draw(job->out.screen, describe_losses(job).text);
    } else if (!job->warned &&
               (job->live.overflows || job->live.frames_dropped || job->live.lag_seconds > 0)) {
        notify("not keeping up at %.1f s: %s", seconds_recorded(job), describe_losses(job).text);
        job->warned = true;
    }
}

static bool pump(recording *job) {
    int64_t frames_seen = 0;
    int silent_polls = 0;
    while (!signals_interrupted() && !capture_is_complete(&job->live) && !job->vanished) {
        if (capture_take(&job->live)) {
            if (!write_taken(job)) return false;
        } else {
            sleep_seconds(1.0 / polls_per_second);
            silent_polls++;
        }
        show_state(job);
        int64_t frames = job->live.frames_in;
        if (frames != frames_seen) silent_polls = 0;
        frames_seen = frames;
        job->vanished = silent_polls > (double)MOST_SILENT_SECONDS * polls_per_second;
    }
    return true;
}

static bool drain(recording *job, failure *why) {
    while (capture_take(&job->live))
        if (!write_taken(job)) return false;
    for (int i = 0; i < job->plan.output_count; i++)
        outputs_skip_to(&job->out, i, job->live.frames_out[i]);
    return outputs_write_rest(&job->out, &job->work, !capture_is_complete(&job->live), why);
}

static void print_latency(const recording *job, FILE *file) {
    const pp_plan_info *plan = plan_info(&job->plan);
    fprintf(file, "  latency     %.1f ms in the device, ", 1000 * job->card.latency_seconds);
    if (plan->output.only_at_end)
        fputs("and the chain waits for the end\n", file);
    else if (plan->clocked)
        fprintf(file, "%.1f ms of delay\n", 1000 * (double)plan->delay / plan->output.rate);
    else
        fprintf(file, "%.1f ms of look-ahead\n",
                1000 * (double)plan->output.lookahead / plan->input.rate);
}

static void print_load(const recording *job, FILE *file) {
    const load_meter *load = &job->live.load;
    const load_span worst = load_worst(load);
    fprintf(file, "  worst load  %.1f%%: %.3g ms for %.3g ms of sound; %.1f%% on average\n",
            100 * load_of(worst), 1000 * worst.busy_seconds, 1000 * worst.sound_seconds,
            100 * load_of(load->all));
}

static void report(const recording *job) {
    const capture *live = &job->live;
    FILE *file = message_file();
    notify("%" PRId64 " frames (%.3f s) of %s at %.10g Hz from '%s'", (int64_t)live->frames_in,
           seconds_recorded(job), describe_plane(&job->plan.inputs[0], 0).text,
           frame_rate(&job->plan.inputs[0]), job->card.info->name);
    print_latency(job, file);
    print_load(job, file);
    fprintf(file, "  lost        %s\n", describe_losses(job).text);
    if (live->overflows)
        fputs("At an overflow the device lost input; try a higher --latency, or a lighter chain.\n",
              file);
    if (live->lag_seconds > 0)
        fputs("Input came more slowly than it was made, so some is late or lost; try a lighter "
              "chain.\n",
              file);
    if (live->frames_dropped)
        fputs("Results were dropped while the output took none; write to a faster place.\n", file);
}

static bool publish(recording *job, failure *why) {
    if (!job->vanished) return outputs_publish(&job->out);
    failure cause = {0};
    failure_set(&cause, FAILURE_OTHER,
                "'%s' stopped sending sound after %.3f s. If it was unplugged, or its sound server "
                "has ended, bring it back, or pick another from `pulsepool devices`.",
                job->card.info->name, seconds_recorded(job));
    if (job->live.frames_in == 0 || outputs_publish_partial(&job->out, false, &cause)) *why = cause;
    return false;
}

static bool record(recording *job, failure *why) {
    if (!device_start(&job->card, why)) return false;
    signals_end_recording();
    bool written = pump(job);
    static const failure stuck = {.kind = FAILURE_OTHER,
                                  .message = "the audio callback hangs within the chain"};
    signals_set_deadline(MOST_CALLBACK_SECONDS, &stuck);
    capture_stop(&job->live);
    signals_clear_deadline();
    written = written && drain(job, why);
    outputs_end_view(&job->out, false);
    if (why->kind != FAILURE_QUIET) report(job);
    return written && publish(job, why);
}

bool live_command(const options *given, const char *const operands[], failure *why) {
    recording job = {.given = *given};
    bool done = prepare(&job, operands[0], why) && record(&job, why);
    outputs_close(&job.out);
    device_close(&job.card, why);
    capture_close(&job.live);
    engine_close(&job.work);
    plan_close(&job.plan);
    routes_close(&job.files);
    chain_close(&job.chain);
    return done;
}
