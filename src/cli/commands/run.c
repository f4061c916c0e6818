/* `pulsepool run`: from a reader, through the engine, to the outputs. */
#include "base/clock.h"
#include "base/signals.h"
#include "commands/commands.h"
#include "outputs.h"
#include "progress.h"

#include <inttypes.h>
#include <math.h>

/* The most that one read takes, however large --pulse is. */
enum { MOST_READ_BYTES = 64 << 20 };

enum { PLAYED_PULSES_PER_SECOND = 100 };

typedef struct job {
    reader in;
    failure input_failure; /* kept apart: what was read before it is still pooled */
    engine work;
    outputs out;
    frame_block block;
    size_t block_room;
    progress bar;
} job;

/* Whether to pace the reading at the input's own rate: only for a file that is shown with --view
 * and not written anywhere. A pipe sets its own pace. */
static bool is_played(const job *run) {
    return run->out.count == 0 && run->in.source.seekable && frame_rate(&run->in.format) > 0;
}

static bool allocate_block(job *run, failure *why) {
    size_t most = MOST_READ_BYTES / frame_bytes(&run->in.format) + 1;
    if (is_played(run))
        most = (size_t)fmin((double)most,
                            ceil(frame_rate(&run->in.format) / PLAYED_PULSES_PER_SECOND));
    run->block_room = (size_t)run->work.pulse < most ? (size_t)run->work.pulse : most;
    failure no_memory = {0};
    if (block_allocate(&run->block, &run->in.format, run->block_room, &no_memory)) return true;
    /* More memory would not help if the header claims a frame that is not there. */
    if (reader_check_first_frame(&run->in)) *why = no_memory;
    return false;
}

static bool prepare(job *run, const options *given, const char *chain, const char *input,
                    failure *why) {
    return outputs_check_names(given, chain, input, why) &&
           reader_open(&run->in, input, &given->reading, &run->input_failure) &&
           engine_plan_for_reader(&run->work, chain, &run->in, given, why) &&
           outputs_open(&run->out, &run->work, why) && allocate_block(run, why);
}

static void show_state(job *run) {
    progress_update(&run->bar, &run->in);
    if (run->out.screen) view_draw(run->out.screen, "");
    if (!is_played(run)) return;
    double played_seconds = (double)run->in.frames_read / frame_rate(&run->in.format);
    sleep_seconds(fmax(0, run->bar.start_seconds + played_seconds - now_seconds()));
}

static bool is_cut_short(const job *run) {
    return run->input_failure.kind != FAILURE_NONE || signals_interrupted();
}

static bool pump(job *run, failure *why) {
    /* Streams are created only after the first read, so that a damaged header which claims huge
     * frames cannot make the program fill gigabytes of state. */
    reader_read(&run->in, &run->block, run->block_room);
    if (run->block.frames == 0 && is_cut_short(run)) return false;
    if (!engine_start(&run->work, why)) return false;
    /* What a pipe has brought cannot be read again, so Ctrl-C keeps its results. */
    if (!run->in.source.seekable) signals_defer_interrupt();
    while (run->block.frames > 0) {
        if (!engine_push(&run->work, &run->block, why) ||
            !outputs_write(&run->out, &run->work.values, &run->work.indices))
            return false;
        show_state(run);
        reader_read(&run->in, &run->block, run->block_room);
    }
    return true;
}

static bool drain(job *run, failure *why) {
    bool ended_early = is_cut_short(run) && run->in.frames_read != run->work.input.length;
    return outputs_write_rest(&run->out, &run->work, ended_early, why);
}

static bool publish(job *run) {
    if (!is_cut_short(run)) return outputs_publish(&run->out);
    if (signals_interrupted()) {
        run->input_failure = (failure){0};
        failure_set(&run->input_failure, FAILURE_OTHER, "interrupted after %" PRId64 " frames",
                    run->in.frames_read);
    }
    outputs_publish_partial(&run->out, signals_interrupted(), &run->input_failure);
    return false;
}

static bool execute(job *run, failure *why) {
    progress_start(&run->bar, !run->out.screen && !outputs_use_terminal(&run->out));
    bool pooled = pump(run, why) && drain(run, why);
    progress_erase(&run->bar);
    outputs_end_view(&run->out, pooled);
    return pooled && publish(run);
}

bool run_command(const options *given, const char *const operands[], failure *why) {
    job run = {0};
    bool done = prepare(&run, given, operands[0], operands[1], why) && execute(&run, why);
    if (why->kind == FAILURE_NONE)
        *why = run.input_failure;
    else if (why->kind != FAILURE_QUIET)
        failure_report(&run.input_failure);
    block_free(&run.block);
    outputs_close(&run.out);
    engine_close(&run.work);
    reader_close(&run.in);
    return done;
}
