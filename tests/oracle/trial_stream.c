/* One run: pushes and flushes of random sizes and layouts, with copies, resets and refused calls
 * between them. After every call, exactly the frames that are due must have come out. */
#include "oracle/timing.h"
#include "oracle/trial_parts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Bounds the cost of a run, and so sets the least usual size of a push or of a piece of a flush. */
enum { USUAL_MOST_CALLS = 300 };

struct driver {
    struct trial *trial;
    struct dice *dice;
    const struct example *example;
    const pp_plan *plan;
    const pp_plan_info *info;
    int output; /* the one on trial */
    pp_port_info port;
    bool is_rehearsing; /* it is in a pass before the last */
    pp_stream *stream;
    int slot; /* which of the trial's two memories it has, unless it is on the heap */
    bool on_heap;
    int64_t delay, length, total; /* `total` frames come out, the delay included */
    int64_t arrived, delivered;
    int next_turn;
    bool has_fault;
    int copies_left, dense_percent;
};

/* One call to the library. A flush has no frames. */
struct call {
    bool is_flush, in_place, takes_indices, is_plain;
    int64_t frames, room;
};

static bool agree(struct driver *driver, const char *what, int64_t got, int64_t wanted) {
    return got == wanted || trial_fail(driver->trial,
                                       "with %" PRId64 " frames in and %" PRId64
                                       " out, %s is %" PRId64 ", not %" PRId64,
                                       driver->arrived, driver->delivered, what, got, wanted);
}

void run_backwards(void *host, pp_task *task, void *work, int count) {
    (void)host;
    while (count--)
        task(work, count);
}

static bool make_stream(struct driver *driver) {
    driver->slot = !driver->slot;
    driver->stream = NULL;
    driver->on_heap = chance(driver->dice, 30);
    if (driver->on_heap)
        return agree(driver, "create's status", pp_stream_create(driver->plan, &driver->stream),
                     PP_OK);
    size_t bytes = driver->info->state_bytes;
    void *memory = guarded_place(&driver->trial->stream_memory[driver->slot], bytes, driver->dice);
    return agree(driver, "init's status",
                 pp_stream_init(driver->plan, memory, bytes, &driver->stream), PP_OK);
}

static bool open_stream(struct driver *driver) {
    return make_stream(driver) &&
           agree(driver, "the loan's status",
                 pp_stream_lend_threads(driver->stream, run_backwards, NULL), PP_OK);
}

/* Ruins the state too, so that a copy that still leans on it goes wrong. */
static bool close_stream(const struct driver *driver) {
    pp_stream_destroy(driver->stream);
    if (driver->on_heap) return true;
    guarded *memory = &driver->trial->stream_memory[driver->slot];
    memset(memory->block, 0xdd, memory->block_bytes);
    return guarded_margins_are_untouched(memory) ||
           trial_fail(driver->trial, "the stream wrote outside its memory");
}

static bool maybe_move_to_a_copy(struct driver *driver, int percent) {
    if (driver->copies_left == 0 || !chance(driver->dice, percent)) return true;
    driver->copies_left--;
    struct driver original = *driver;
    bool ok = open_stream(driver) && agree(driver, "copy's status",
                                           pp_stream_copy(driver->stream, original.stream), PP_OK);
    return close_stream(&original) && ok;
}

static pp_layout draw_layout(struct driver *driver) {
    if (chance(driver->dice, driver->dense_percent)) return PP_DENSE;
    return PICK(driver->dice, pp_layout, PP_PLANAR, PP_STRIDED, PP_STRIDED);
}

static bool allows_in_place(const struct driver *driver) {
    const pp_facts *in = &driver->info->input, *out = &driver->port.facts;
    return driver->info->clocked && out->stride == 1 && out->dtype == in->dtype &&
           out->rank == in->rank &&
           memcmp(out->shape, in->shape, (size_t)in->rank * sizeof(int64_t)) == 0;
}

static const unsigned char *next_input(const struct driver *driver) {
    return driver->example->input +
           (size_t)driver->arrived * frame_bytes(&driver->example->chain.wires[0]);
}

static host_buffer *values_buffer(const struct driver *driver, const struct call *call) {
    return call->in_place ? &driver->trial->in : &driver->trial->out;
}

static void arrange_buffers(struct driver *driver, struct call *call) {
    struct trial *trial = driver->trial;
    struct dice *dice = driver->dice;
    wire_form out = trial->expected->form;
    host_arrange(&trial->in, &driver->example->chain.wires[0], call->frames, draw_layout(driver),
                 dice);
    host_write(&trial->in, next_input(driver));
    call->in_place = !call->is_flush && call->room == call->frames && allows_in_place(driver) &&
                     chance(dice, 60);
    if (!call->in_place) host_arrange(&trial->out, &out, call->room, draw_layout(driver), dice);
    call->takes_indices = driver->info->has_indices && chance(dice, 85);
    out.dtype = PP_I64;
    if (call->takes_indices)
        host_arrange(&trial->indices, &out, call->room, draw_layout(driver), dice);
    call->is_plain = trial->in.layout == PP_DENSE &&
                     values_buffer(driver, call)->layout == PP_DENSE && !call->takes_indices &&
                     chance(dice, 70);
}

/* Whether 1.0's calls can reach the output on trial. */
static bool is_main_only(const struct driver *driver) {
    return driver->output == 0 && driver->info->input_count == 1;
}

static pp_status invoke(struct driver *driver, const struct call *call, size_t *produced) {
    pp_in_buffer in = host_as_input(&driver->trial->in);
    pp_out_buffer outs[2] = {host_as_output(values_buffer(driver, call)),
                             host_as_output(&driver->trial->indices)};
    size_t frames = (size_t)call->frames, room = (size_t)call->room;
    int outputs = call->takes_indices ? 2 : 1;
    if (!is_main_only(driver) || (outs[0].data && chance(driver->dice, 15))) {
        struct port_call on_ports = {.in = call->is_flush ? NULL : &in,
                                     .first = driver->arrived,
                                     .frames = call->frames,
                                     .outs = outs,
                                     .out_count = outputs,
                                     .room = room};
        driver->has_fault = !call_on_ports(driver->trial, driver->plan, driver->stream, &on_ports);
        *produced = on_ports.produced;
        return on_ports.status;
    }
    if (call->is_flush)
        return call->is_plain
                   ? pp_stream_flush(driver->stream, outs[0].data, room, produced)
                   : pp_stream_flush_buffers(driver->stream, outs, outputs, room, produced);
    if (call->is_plain)
        return pp_stream_push(driver->stream, in.data, frames, outs[0].data, room, produced);
    return pp_stream_push_buffers(driver->stream, &in, 1, frames, outs, outputs, room, produced);
}

static bool judge_buffers(struct driver *driver, const struct call *call, int64_t produced) {
    struct trial *trial = driver->trial;
    int64_t first = driver->delivered - driver->delay;
    size_t in_bytes = (size_t)call->frames * frame_bytes(&trial->in.form);
    int64_t out_cells = produced * frame_cells(&trial->expected->form);
    void *dense = allocate(larger(out_cells, (int64_t)in_bytes / 8 + 1), sizeof(int64_t));
    bool ok = true;
    if (!call->in_place && (!host_take(&trial->in, call->frames, dense) ||
                            memcmp(dense, next_input(driver), in_bytes) != 0))
        ok = trial_fail(trial, "the input buffer was written to");
    if (ok && !host_take(values_buffer(driver, call), produced, dense))
        ok = trial_fail(trial, "the output buffer was written outside the frames produced");
    ok = ok && judge_values(trial, first, produced, dense);
    if (ok && call->takes_indices && !host_take(&trial->indices, produced, dense))
        ok = trial_fail(trial, "the index buffer was written outside the frames produced");
    ok = ok && (!call->takes_indices || judge_indices(trial, first, produced, dense));
    free(dense);
    return ok;
}

static bool call_gives(struct driver *driver, struct call call, pp_status status, int64_t frames) {
    arrange_buffers(driver, &call);
    size_t produced = SIZE_MAX;
    const pp_status got = invoke(driver, &call, &produced);
    if (driver->has_fault ||
        !agree(driver, call.is_flush ? "a flush's status" : "a push's status", got, status) ||
        !agree(driver, "the count produced", (int64_t)produced, frames) ||
        !judge_buffers(driver, &call, frames))
        return false;
    if (status == PP_OK) driver->arrived += call.frames;
    driver->delivered += frames;
    return true;
}

static bool covers(struct driver *driver, const char *what, int64_t room, int64_t needed) {
    return room >= needed || agree(driver, what, room, needed);
}

static int64_t push_count(const struct driver *driver, int64_t frames) {
    return driver->output
               ? pp_stream_output_push_count(driver->stream, driver->output, (size_t)frames)
               : pp_stream_push_count(driver->stream, (size_t)frames);
}

static int64_t flush_count(const struct driver *driver) {
    return driver->output ? pp_stream_output_flush_count(driver->stream, driver->output)
                          : pp_stream_flush_count(driver->stream);
}

/* What would be left if the input ended here, which is not where the example ends. */
static bool flush_count_is_right(struct driver *driver) {
    if (driver->is_rehearsing) return agree(driver, "flush_count", flush_count(driver), 0);
    if ((driver->info->needs_length || driver->info->passes > 1) &&
        driver->arrived != driver->length)
        return true;
    struct chain cut = driver->example->chain;
    chain_set_length(&cut, driver->arrived);
    int64_t left = chain_output(&cut)->extent[0] + driver->delay - driver->delivered;
    return agree(driver, "flush_count", flush_count(driver), left) &&
           covers(driver, "flush_room",
                  driver->output ? driver->port.flush_room : pp_plan_flush_room(driver->plan),
                  left);
}

/* Where the oracle leaves the moment open, the plan's own count stands if it lies within bounds. */
static int64_t frames_owed(const struct driver *driver, int64_t frames) {
    const struct chain *chain = &driver->example->chain;
    const int64_t arrived = driver->arrived + frames;
    if (driver->is_rehearsing) return 0;
    if (driver->info->clocked) return arrived / driver->port.facts.stride - driver->delivered;
    const int64_t most = frames_due(chain, arrived, AT_THE_EARLIEST) - driver->delivered;
    if (!chain_output(chain)->is_paced) return most;
    const int64_t least = frames_due(chain, arrived, AT_THE_LATEST) - driver->delivered;
    return larger(least, smaller(push_count(driver, frames), most));
}

static bool push(struct driver *driver, int64_t frames) {
    struct dice *dice = driver->dice;
    const int64_t due = frames_owed(driver, frames);
    const int64_t room = driver->output
                             ? pp_plan_output_room(driver->plan, driver->output, (size_t)frames)
                             : pp_plan_push_room(driver->plan, (size_t)frames);
    if (!agree(driver, "push_count", push_count(driver, frames), due) ||
        !covers(driver, "push_room", room, due))
        return false;
    if (driver->port.allows_in_place && !covers(driver, "a push in place", frames, due))
        return false;
    if (due > 0 && chance(dice, 4) &&
        !call_gives(driver, (struct call){.frames = frames, .room = due - 1}, PP_ERROR_ROOM, 0))
        return false;
    struct call call = {.frames = frames, .room = due + PICK(dice, int64_t, 0, 0, 0, 2)};
    return call_gives(driver, call, PP_OK, due) &&
           (chance(dice, 90) || flush_count_is_right(driver));
}

static bool set_param(struct driver *driver, int param, double value) {
    return agree(driver, "set's status", pp_stream_set(driver->stream, param, value), PP_OK);
}

/* Makes the turns that are due, and lowers `end` to the frame of the next. */
static bool turn_params(struct driver *driver, int64_t *end) {
    for (; driver->next_turn < driver->example->turn_count; driver->next_turn++) {
        const param_turn *turn = &driver->example->turns[driver->next_turn];
        if (turn->frame > driver->arrived) {
            *end = smaller(*end, turn->frame);
            break;
        }
        if (!set_param(driver, turn->param, turn->value)) return false;
    }
    return true;
}

static bool push_until(struct driver *driver, int64_t end) {
    struct dice *dice = driver->dice;
    int64_t usual = roll_size(dice, end / USUAL_MOST_CALLS + 1, end + 1);
    bool is_regular = chance(dice, 30);
    for (int64_t calls = 0;; calls++) {
        int64_t stop = end;
        if (!turn_params(driver, &stop)) return false;
        if (driver->arrived == end) return chance(dice, 70) || push(driver, 0);
        int64_t frames = usual;
        if (!is_regular && calls < 4 * (int64_t)USUAL_MOST_CALLS)
            frames = chance(dice, 30) ? roll(dice, 0, 3) : roll(dice, 0, 2 * usual);
        frames = smaller(frames, stop - driver->arrived);
        if (!push(driver, frames) || !maybe_move_to_a_copy(driver, (int)(1 + 100 * frames / end)))
            return false;
    }
}

/* None of this may change what the rest of a flush gives. */
static bool meddle_with_flush(struct driver *driver) {
    struct dice *dice = driver->dice;
    if (driver->info->param_count > 0 && !set_param(driver, 0, 77)) return false;
    if (chance(dice, 30) && !(agree(driver, "push_count", push_count(driver, 5), 0) &&
                              call_gives(driver, (struct call){.room = 1}, PP_ERROR_ENDED, 0)))
        return false;
    return maybe_move_to_a_copy(driver, 15);
}

/* Flushes until `end` frames in all have come out. */
static bool flush_until(struct driver *driver, int64_t end) {
    struct dice *dice = driver->dice;
    int64_t left = driver->total - driver->delivered;
    int64_t usual =
        chance(dice, 40) ? left + 1 : roll_size(dice, left / USUAL_MOST_CALLS + 1, left + 1);
    if (!flush_count_is_right(driver)) return false;
    do {
        if (left > 0 && chance(dice, 10) &&
            !call_gives(driver, (struct call){.is_flush = true}, PP_ERROR_ROOM, 0))
            return false;
        struct call call = {.is_flush = true, .room = usual + roll(dice, 0, 1)};
        if (!call_gives(driver, call, PP_OK, smaller(call.room, left))) return false;
        left = driver->total - driver->delivered;
        if (!agree(driver, "flush_count", flush_count(driver), left) || !meddle_with_flush(driver))
            return false;
    } while (driver->delivered < end);
    return left > 0 ||
           call_gives(driver, (struct call){.is_flush = true, .room = roll(dice, 0, 1)}, PP_OK, 0);
}

static bool put_params_back(struct driver *driver) {
    for (int i = 0; i < driver->example->chain.param_count; i++)
        if (!set_param(driver, i, driver->example->chain.params[i])) return false;
    driver->arrived = driver->delivered = driver->next_turn = 0;
    return true;
}

/* The passes before the last. The params stay at their last turn until the pass has ended. */
static bool rehearse(struct driver *driver) {
    driver->is_rehearsing = true;
    for (int64_t pass = 1; pass < driver->info->passes; pass++) {
        if (!push_until(driver, driver->length) ||
            !call_gives(driver, (struct call){.is_flush = true, .room = 1}, PP_ERROR_PASSES, 0) ||
            !agree(driver, "rewind's status", pp_stream_rewind(driver->stream), PP_OK) ||
            !put_params_back(driver))
            return false;
    }
    driver->is_rehearsing = false;
    return agree(driver, "a last rewind's status", pp_stream_rewind(driver->stream),
                 PP_ERROR_PASSES);
}

/* Goes part or all of the way, then resets. The params are put back first: a reset keeps them. */
static bool make_a_false_start(struct driver *driver) {
    struct dice *dice = driver->dice;
    bool flushes = chance(dice, 50);
    if (!rehearse(driver)) return false;
    if (!push_until(driver, flushes ? driver->length : roll(dice, 0, driver->length))) return false;
    if (flushes && !flush_until(driver, roll(dice, driver->delivered, driver->total))) return false;
    return put_params_back(driver) &&
           agree(driver, "reset's status", pp_stream_reset(driver->stream), PP_OK);
}

bool drive_stream(struct trial *trial, const pp_plan *plan) {
    const pp_plan_info *info = pp_plan_describe(plan);
    struct driver driver = {.trial = trial,
                            .dice = trial->dice,
                            .example = trial->example,
                            .plan = plan,
                            .info = info,
                            .copies_left = 2};
    driver.output = output_on_trial(&trial->example->chain, plan);
    pp_plan_output(plan, driver.output, &driver.port);
    driver.delay = info->clocked ? driver.port.delay : 0;
    driver.length = trial->example->chain.wires[0].extent[0];
    driver.total = trial->expected->form.extent[0] + driver.delay;
    driver.dense_percent = PICK(trial->dice, int, 100, 100, 70, 20);
    if (!open_stream(&driver)) return false;
    bool ok = (chance(trial->dice, 75) || make_a_false_start(&driver)) && rehearse(&driver) &&
              push_until(&driver, driver.length) && flush_until(&driver, driver.total);
    return close_stream(&driver) && ok;
}
