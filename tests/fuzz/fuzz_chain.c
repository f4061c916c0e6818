/* Any text is either refused with a message, or makes a plan whose stream keeps to its counts.
 * The first byte picks the input and the options, and the rest is the chain. Each seed has a byte
 * that suits its chain, so a new roll of the dice must come after the others. */
#include "fuzz/fuzz.h"
#include "oracle/generate.h"
#include "oracle/trial.h"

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
        if (strcmp(stage.kind, "Repeat") == 0) frames *= (double)stage.kernel;
        widest = fmax(widest, (double)stage.output.frame_cells);
    }
    return frames * widest < (double)MOST_WORK_CELLS && info->state_bytes < MOST_BYTES &&
           !(info->needs_length && info->input.length > 100);
}

/* Gives each output just the room that it needs, or in a flush up to 100 frames. */
static void call(const pp_plan *plan, pp_stream *stream, const pp_in_buffer *inputs,
                 size_t frames) {
    const pp_plan_info *info = pp_plan_describe(plan);
    pp_out_port outputs[PP_MAX_PORTS + 1];
    for (int i = 0; i < info->output_count; i++) {
        pp_port_info port;
        REQUIRE(pp_plan_output(plan, i, &port) == PP_OK);
        const int64_t due = inputs ? pp_stream_output_push_count(stream, i, frames)
                                   : pp_stream_output_flush_count(stream, i);
        REQUIRE(due >= 0 &&
                due <= (inputs ? pp_plan_output_room(plan, i, frames) : port.flush_room));
        const int64_t room = inputs ? due : smaller(due, 100);
        outputs[i] = (pp_out_port){.buffer.data = allocate(room, port.facts.frame_bytes),
                                   .room = (size_t)room};
    }
    const pp_status status = inputs ? pp_stream_push_ports(stream, inputs, info->input_count,
                                                           frames, outputs, info->output_count)
                                    : pp_stream_flush_ports(stream, outputs, info->output_count);
    REQUIRE(status == PP_OK);
    bool is_any_full = false;
    for (int i = 0; i < info->output_count; i++) {
        REQUIRE(!inputs || outputs[i].produced == outputs[i].room);
        is_any_full |= outputs[i].produced == outputs[i].room;
        free(outputs[i].buffer.data);
    }
    REQUIRE(is_any_full);
}

static void push(const pp_plan *plan, pp_stream *stream, size_t frames, struct dice *dice) {
    const int count = pp_plan_describe(plan)->input_count;
    pp_in_buffer inputs[PP_MAX_PORTS];
    /* Text gives every input the main one's frames. */
    const size_t bytes = frames * pp_plan_describe(plan)->input.frame_bytes;
    unsigned char *cells = allocate(count, bytes);
    for (size_t i = 0; i < (size_t)count * bytes; i++)
        cells[i] = (unsigned char)dice->next_bits(dice);
    for (int i = 0; i < count; i++)
        inputs[i] = (pp_in_buffer){.data = cells + (size_t)i * bytes};
    call(plan, stream, inputs, frames);
    free(cells);
}

static void run(const pp_plan *plan, struct dice *dice) {
    const pp_plan_info *info = pp_plan_describe(plan);
    pp_stream *stream = NULL;
    REQUIRE(pp_stream_create(plan, &stream) == PP_OK);
    REQUIRE(pp_stream_lend_threads(stream, run_backwards, NULL) == PP_OK);
    const int64_t most = info->input.has_length ? smaller(info->input.length, 100) : 100;
    const int64_t length = info->needs_length ? info->input.length : roll(dice, 0, most);
    for (int64_t pass = 0; pass < info->passes; pass++) {
        REQUIRE(pass == 0 || pp_stream_rewind(stream) == PP_OK);
        for (int64_t left = length, frames; left > 0; left -= frames) {
            frames = roll(dice, 1, left);
            if (info->param_count)
                pp_stream_set(stream, (int)roll(dice, 0, info->param_count - 1),
                              draw_number(dice, PP_F64));
            push(plan, stream, (size_t)frames, dice);
        }
    }
    call(plan, stream, NULL, 0);
    pp_stream_destroy(stream);
}

/* These two read the text before it is planned, and so meet it unchecked. */
static void look_ahead_at(const char *chain) {
    pp_requirement requirement;
    pp_error error;
    size_t bytes = 0;
    const char *name = pp_chain_input_name(chain, 0, &bytes);
    REQUIRE(!name || (name >= chain && bytes > 0 && bytes <= strlen(name)));
    REQUIRE(pp_chain_requirement(chain, &requirement, &error) == PP_OK || error.message[0]);
}

/* Reads every label and frequency, as a host that draws the outputs would. */
static void look_at_axes(const pp_plan *plan) {
    pp_port_info port;
    for (int i = 0; pp_plan_output(plan, i, &port) == PP_OK; i++) {
        const pp_facts *facts = &port.facts;
        const int64_t columns = facts->rank ? facts->shape[facts->rank - 1] : 1;
        for (int64_t column = 0; facts->labels && column < columns; column++)
            REQUIRE(strlen(facts->labels[column]) > 0);
        if (pp_plan_frequencies(plan, i, NULL, 0) != PP_OK) continue;
        double *hertz = allocate(facts->shape[0], sizeof *hertz);
        REQUIRE(pp_plan_frequencies(plan, i, hertz, (size_t)facts->shape[0]) == PP_OK);
        free(hertz);
    }
}

/* These frames are too small for the planner to share among workers by its own choice. */
static pp_status plan_in_bands(const char *chain, const pp_input *input, const pp_options *options,
                               pp_plan **plan, pp_error *error) {
    pp_builder *builder = NULL;
    const pp_wire *output = NULL;
    const pp_status status = pp_builder_create(input, options, &builder, error);
    if (status != PP_OK) return status;
    force_planner(builder, (struct forcing){.band_rows = 2});
    pp_builder_parse(builder, pp_builder_input(builder), chain, &output, NULL);
    return pp_builder_finish(builder, output, plan, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    if (count == 0) return 0;
    struct dice dice = dice_from_seed(bytes[0]);
    const pp_input input = draw_input(&dice);
    pp_options options = {.clocked = chance(&dice, 40), .max_state_bytes = UINT64_MAX};
    options.can_rewind = chance(&dice, 70);
    options.workers = PICK(&dice, int64_t, 0, 0, 3, PP_MAX_WORKERS);
    char *chain = memcpy(allocate((int64_t)count, 1), bytes + 1, count - 1);
    pp_plan *plan = NULL;
    pp_error error;
    pp_status status =
        (options.workers ? plan_in_bands : pp_plan_parse)(chain, &input, &options, &plan, &error);
    look_ahead_at(chain);
    free(chain);
    if (status != PP_OK) {
        REQUIRE(!plan && error.status == status);
        REQUIRE(error.message[0] && memchr(error.message, '\0', sizeof error.message));
    } else if (is_quick_to_run(plan)) {
        look_at_axes(plan);
        run(plan, &dice);
    }
    pp_plan_destroy(plan);
    return 0;
}
