/* Any text is either refused with a message, or makes a plan whose stream keeps to its counts.
 * The first byte picks the input and the options, and the rest is the chain. */
#include "fuzz/fuzz.h"
#include "oracle/generate.h"

#include <string.h>

enum { MOST_BYTES = 1 << 20, MOST_WORK_CELLS = 1 << 18 };

static pp_input draw_input(struct dice *dice) {
    pp_input input = {.dtype = chance(dice, 50) ? PP_F32 : draw_dtype(dice)};
    input.rank = PICK(dice, int, 0, 1, 1, 1, 2, 3, PP_MAX_RANK);
    for (int axis = 0; axis < input.rank; axis++)
        input.shape[axis] = roll_size(dice, 1, input.rank < 3 ? 40 : 3);
    if (input.rank && chance(dice, 5)) input.shape[0] = INT64_C(1) << 25;
    input.rate = PICK(dice, double, 0, 100, 16000, 44100, 30000.0 / 1001, 1e-300, 1e300);
    input.pulse = PICK(dice, int64_t, 0, 1, 64, INT64_MAX);
    input.has_length = chance(dice, 30);
    if (input.has_length) input.length = PICK(dice, int64_t, 0, 1, 50, 51, INT64_C(1) << 62);
    return input;
}

/* A few words can ask for 2^62 frames of padding, which a fuzzer would take for a hang. */
static bool is_quick_to_run(const pp_plan *plan) {
    const pp_plan_info *info = pp_plan_describe(plan);
    double frames = 100, widest = (double)info->input.frame_cells;
    for (int i = 0; i < info->stage_count; i++) {
        pp_stage_info stage;
        REQUIRE(pp_plan_stage(plan, i, &stage) == PP_OK);
        REQUIRE(stage.kind && stage.op && stage.method && stage.inputs[0] < i);
        frames += (double)stage.before + (double)stage.after + (double)stage.stride;
        widest = fmax(widest, (double)stage.output.frame_cells);
    }
    return frames * widest < MOST_WORK_CELLS && info->state_bytes < MOST_BYTES &&
           !(info->needs_length && info->input.length > 100);
}

static void push(const pp_plan *plan, pp_stream *stream, size_t frames, struct dice *dice) {
    const pp_plan_info *info = pp_plan_describe(plan);
    unsigned char *in = allocate((int64_t)frames, info->input.frame_bytes);
    for (size_t i = 0; i < frames * info->input.frame_bytes; i++)
        in[i] = (unsigned char)dice->next_bits(dice);
    int64_t due = pp_stream_push_count(stream, frames);
    REQUIRE(due >= 0 && due <= pp_plan_push_room(plan, frames));
    void *out = allocate(due, info->output.frame_bytes);
    size_t produced = 0;
    REQUIRE(pp_stream_push(stream, in, frames, out, (size_t)due, &produced) == PP_OK);
    REQUIRE((int64_t)produced == due);
    free(in);
    free(out);
}

static void flush(const pp_plan *plan, pp_stream *stream) {
    int64_t left = pp_stream_flush_count(stream), room = smaller(left, 100);
    REQUIRE(left >= 0 && left <= pp_plan_flush_room(plan));
    void *out = allocate(room, pp_plan_describe(plan)->output.frame_bytes);
    size_t produced = 0;
    REQUIRE(pp_stream_flush(stream, out, (size_t)room, &produced) == PP_OK);
    REQUIRE((int64_t)produced == room);
    free(out);
}

static void run(const pp_plan *plan, struct dice *dice) {
    const pp_plan_info *info = pp_plan_describe(plan);
    pp_stream *stream = NULL;
    REQUIRE(pp_stream_create(plan, &stream) == PP_OK);
    int64_t length = info->needs_length ? info->input.length : roll(dice, 0, 100);
    for (int64_t frames; length > 0; length -= frames) {
        frames = roll(dice, 1, length);
        push(plan, stream, (size_t)frames, dice);
    }
    flush(plan, stream);
    pp_stream_destroy(stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    if (count == 0) return 0;
    struct dice dice = dice_from_seed(bytes[0]);
    const pp_input input = draw_input(&dice);
    const pp_options options = {.clocked = chance(&dice, 40), .max_state_bytes = UINT64_MAX};
    char *chain = memcpy(allocate((int64_t)count, 1), bytes + 1, count - 1);
    pp_plan *plan = NULL;
    pp_error error;
    pp_status status = pp_plan_parse(chain, &input, &options, &plan, &error);
    free(chain);
    if (status != PP_OK) {
        REQUIRE(!plan && error.status == status);
        REQUIRE(error.message[0] && memchr(error.message, '\0', sizeof error.message));
    } else if (is_quick_to_run(plan)) {
        run(plan, &dice);
    }
    pp_plan_destroy(plan);
    return 0;
}
