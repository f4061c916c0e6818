#include "engine.h"

#include "base/allocate.h"
#include "base/threads.h"
#include "base/words.h"
#include "chain_text.h"
#include "values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A pulse this size stays in the cache, and makes the cost of a push or a read negligible. */
enum { PULSE_BYTES = 64 << 10, MOST_PULSE_FRAMES = 8192 };

static int64_t default_pulse(const stream_format *format) {
    size_t frames = PULSE_BYTES / frame_bytes(format);
    return frames < 1 ? 1 : frames > MOST_PULSE_FRAMES ? MOST_PULSE_FRAMES : (int64_t)frames;
}

/* --max-state, or the default that pp_options.max_state_bytes documents. */
static double memory_limit(const engine *work) {
    uint64_t given = work->given->planning.max_state_bytes;
    return given ? (double)given : 0x1p32;
}

static pp_input describe_input(const engine *work, int plane) {
    const stream_format *format = &work->input;
    bool has_length = format->length != UNKNOWN_LENGTH;
    pp_input input = {.dtype = format->dtype,
                      .rank = format->planes[plane].rank,
                      .rate = (double)format->input_rate.numerator,
                      .rate_divisor = format->input_rate.denominator,
                      .pulse = work->pulse,
                      .has_length = has_length,
                      .length = has_length ? format->length : 0};
    memcpy(input.shape, format->planes[plane].shape, sizeof input.shape);
    return input;
}

/* Reports the library's error, and adds the command-line option that would mend it. Errors are
 * recognised by a phrase with spaces in it: the message also quotes the chain, where a single word
 * could match one of the user's names. */
static bool fail_planning(engine *work, const char *chain, int plane, const pp_error *error,
                          failure *why) {
    failure_set(why, error->status == PP_ERROR_MEMORY ? FAILURE_OTHER : FAILURE_USAGE, "%s", "");
    if (chain_origin(chain)) failure_append(why, "%s: ", chain_origin(chain));
    if (plane > 0)
        failure_append(why, "on plane %c, which is %s: ", work->input.planes[plane].name,
                       describe_plane(&work->input, plane).text);
    failure_append(why, "%s", error->message);
    if (error->status == PP_ERROR_LIMIT && strstr(error->message, "bytes of state"))
        failure_append(why, "\n--max-state raises the limit, as in --max-state 16G.");
    if (strstr(error->message, "needs the input's rate") || strstr(error->message, "needs a rate"))
        failure_append(why, "\n--rate gives the input a rate, as in --rate 48000.");
    chain_suggest_file(chain, why);
    work->wants_length =
        work->input.length == UNKNOWN_LENGTH && strstr(error->message, "the stream's length");
    work->stores_input = work->wants_length && strstr(error->message, "stores all of time");
    if (work->stores_input)
        failure_append(why, "\nGiven an input to read, the program finds its length.");
    return false;
}

/* Walks back from the output to the nearest stage that decides whether the values are decibels,
 * spectral power or plain numbers. */
static value_scale find_scale(const pp_plan *plan) {
    pp_stage_info stage;
    for (int index = pp_plan_describe(plan)->stage_count - 1; index >= 0; index = stage.inputs[0]) {
        pp_plan_stage(plan, index, &stage);
        if (word_is_among(stage.op, "db")) return SCALE_DECIBELS;
        if (word_is_among(stage.op, "log pow sub eq gt ge lt le")) return SCALE_PLAIN;
        if (word_is_among(stage.kind, "Stft")) return SCALE_POWER;
    }
    return SCALE_PLAIN;
}

static void describe_output(engine *work, int plane) {
    const pp_facts *facts = &pp_plan_describe(work->plans[plane])->output;
    const plane_format *before = &work->input.planes[plane];
    plane_format *after = &work->output.planes[plane];
    *after = (plane_format){.name = before->name, .rank = facts->rank};
    for (int axis = 0; axis < facts->rank; axis++) {
        int64_t step = facts->rank == before->rank ? before->steps[axis] : 1;
        after->shape[axis] = facts->shape[axis];
        if (__builtin_mul_overflow(step, facts->frame_strides[axis], &after->steps[axis]))
            after->steps[axis] = INT64_MAX;
    }
    work->output.dtype = facts->dtype;
    work->output.scale = find_scale(work->plans[plane]);
    work->output.stride = facts->stride;
    work->output.length = facts->has_length ? facts->length : UNKNOWN_LENGTH;
}

static bool plan_planes(engine *work, const char *chain, const char *text, failure *why) {
    for (int plane = 0; plane < work->input.plane_count; plane++) {
        pp_input input = describe_input(work, plane);
        pp_error error;
        if (pp_plan_parse(text, &input, &work->given->planning, &work->plans[plane], &error))
            return fail_planning(work, chain, plane, &error, why);
        describe_output(work, plane);
    }
    double bytes = (double)engine_state_bytes(work);
    return bytes <= memory_limit(work) ||
           refuse(why,
                  "the planes need %s of state in all, over the limit of %s; raise --max-state",
                  describe_bytes(bytes).text, describe_bytes(memory_limit(work)).text);
}

static bool sets(const setting *given, const char *name) {
    return strlen(name) == given->name_length && strncmp(name, given->text, strlen(name)) == 0;
}

static bool check_setting(const pp_plan *plan, const setting *given, failure *why) {
    int count = pp_plan_describe(plan)->param_count;
    for (int param = 0; param < count; param++)
        if (sets(given, pp_plan_param(plan, param, NULL))) return true;
    failure_set(why, FAILURE_USAGE, "'--set %s' names no param of the chain; ", given->text);
    if (count == 0) failure_append(why, "declare it first, as `param %s;`", given->text);
    for (int param = 0; param < count; param++)
        failure_append(why, "%s%s", param ? ", " : "it has ", pp_plan_param(plan, param, NULL));
    return false;
}

static bool check_options(const engine *work, failure *why) {
    const options *given = work->given;
    if (given->planning.workers > 1 && !has_threads())
        return refuse(why, "this build has no '--threads'; leave it out, or install the compiler's "
                           "OpenMP (for Clang on Debian, libomp-dev) and build again");
    for (int i = 0; i < given->setting_count; i++)
        if (!check_setting(work->plans[0], &given->settings[i], why)) return false;
    return !given->indices || pp_plan_describe(work->plans[0])->has_indices ||
           refuse(why,
                  "the chain gives nothing for '--indices %s'; end it with a max or min that has "
                  "`indices`, as 'max k=4 indices'",
                  given->indices);
}

static void report_empty_bands(const pp_plan *plan) {
    for (int index = 0; index < pp_plan_describe(plan)->stage_count; index++) {
        pp_stage_info stage;
        pp_plan_stage(plan, index, &stage);
        if (stage.empty_bands == 0) continue;
        notify("no bin falls in %" PRId64 " of the %" PRId64 " mel bands, which will always be 0; "
               "use fewer bands, a lower fmax or a larger n",
               stage.empty_bands, stage.output.shape[0]);
    }
}

static bool plan_text(engine *work, const char *chain, const char *text, const stream_format *input,
                      const options *given, failure *why) {
    *work = (engine){.given = given, .input = *input, .output = *input};
    work->pulse = given->pulse ? given->pulse : default_pulse(input);
    if (!text || !plan_planes(work, chain, text, why) || !check_options(work, why)) return false;
    report_empty_bands(work->plans[0]);
    return true;
}

bool engine_plan(engine *work, const char *chain, const stream_format *input, const options *given,
                 failure *why) {
    char *text = chain_text_load(chain, why);
    bool planned = plan_text(work, chain, text, input, given, why);
    free(text);
    return planned;
}

static bool find_length(reader *in, failure *why) {
    if (in->measure) return in->measure(in);
    const size_t room = (size_t)default_pulse(&in->format);
    frame_block block = {0};
    bool found =
        block_allocate(&block, &in->format, room, why) && reader_spool(in, &block, room, why);
    block_free(&block);
    return found;
}

bool engine_plan_for_reader(engine *work, const char *chain, reader *in, const options *given,
                            failure *why) {
    char *text = chain_text_load(chain, why);
    bool planned = plan_text(work, chain, text, &in->format, given, why);
    if (work->wants_length && (in->measure || work->stores_input)) {
        engine_close(work);
        *why = (failure){0};
        planned = find_length(in, why) && plan_text(work, chain, text, &in->format, given, why);
    }
    free(text);
    return planned;
}

size_t engine_state_bytes(const engine *work) {
    size_t bytes = 0;
    for (int plane = 0; plane < work->input.plane_count; plane++)
        bytes += pp_plan_describe(work->plans[plane])->state_bytes;
    return bytes;
}

size_t engine_history_bytes(const engine *work) {
    size_t bytes = 0;
    for (int plane = 0; plane < work->input.plane_count; plane++)
        bytes += (size_t)pp_plan_describe(work->plans[plane])->history_bytes;
    return bytes;
}

double engine_param_value(const engine *work, int param) {
    double value;
    const char *name = pp_plan_param(work->plans[0], param, &value);
    for (int i = 0; i < work->given->setting_count; i++)
        if (sets(&work->given->settings[i], name)) value = work->given->settings[i].value;
    return value;
}

stream_format engine_indices_format(const engine *work) {
    stream_format format = work->output;
    format.dtype = PP_I64;
    return format;
}

bool block_allocate(frame_block *block, const stream_format *format, size_t frames, failure *why) {
    for (int plane = 0; plane < format->plane_count; plane++) {
        block->planes[plane] = allocate(frames, plane_bytes(format, plane), "frames", why);
        if (!block->planes[plane]) return false;
    }
    return true;
}

void block_free(frame_block *block) {
    for (int plane = 0; plane < MAX_PLANES; plane++)
        free(block->planes[plane]);
    *block = (frame_block){0};
}

static bool resize_room(engine *work, size_t frames, failure *why) {
    stream_format indices = engine_indices_format(work);
    block_free(&work->values);
    block_free(&work->indices);
    work->room = frames;
    return block_allocate(&work->values, &work->output, frames, why) &&
           (!work->given->indices || block_allocate(&work->indices, &indices, frames, why));
}

static bool check_status(pp_status status, failure *why) {
    if (status == PP_ERROR_LENGTH)
        return fail(why, "the input's length changed while it was read, and `same` padding "
                         "rests on it; give explicit pads");
    return status == PP_OK || fail(why, "%s", pp_status_message(status));
}

static bool start_stream(engine *work, int plane, failure *why) {
    const pp_plan *plan = work->plans[plane];
    if (pp_stream_create(plan, &work->streams[plane]) != PP_OK)
        return fail(why, "out of memory: the chain needs %s of state",
                    describe_bytes((double)engine_state_bytes(work)).text);
    pp_stream_lend_threads(work->streams[plane], run_in_parallel, NULL);
    for (int i = 0; i < work->given->setting_count; i++) {
        const setting *given = &work->given->settings[i];
        for (int param = 0; param < pp_plan_describe(plan)->param_count; param++)
            if (sets(given, pp_plan_param(plan, param, NULL)) &&
                !check_status(pp_stream_set(work->streams[plane], param, given->value), why))
                return false;
    }
    return true;
}

bool engine_start(engine *work, failure *why) {
    for (int plane = 0; plane < work->input.plane_count; plane++)
        if (!start_stream(work, plane, why)) return false;
    return resize_room(work, (size_t)default_pulse(&work->output), why);
}

/* Grows the output blocks to `needed` frames. A push must have room for all of its output at once,
 * and the first push also gives all the frames that `pad` or `delay` put in front. */
static bool make_room(engine *work, int64_t needed, failure *why) {
    if ((uint64_t)needed <= work->room) return true;
    stream_format indices = engine_indices_format(work);
    size_t bytes_each =
        frame_bytes(&work->output) + (work->given->indices ? frame_bytes(&indices) : 0);
    double bytes = (double)needed * (double)bytes_each;
    if (bytes <= memory_limit(work)) return resize_room(work, (size_t)needed, why);
    return refuse(why,
                  "the chain gives %" PRId64 " frames (%s) at once, over the limit of %s; put "
                  "fewer frames in front, or spread them out with --clocked, or raise --max-state",
                  needed, describe_bytes(bytes).text, describe_bytes(memory_limit(work)).text);
}

/* Pushes, or flushes if `planes` is NULL. Time is pooled alike on all planes, so each gives the
 * same number of frames. */
static pp_status advance(engine *work, const void *const planes[], size_t frames) {
    int output_count = work->given->indices ? 2 : 1;
    for (int plane = 0; plane < work->input.plane_count; plane++) {
        pp_stream *stream = work->streams[plane];
        pp_in_buffer in = {.data = planes ? planes[plane] : NULL};
        pp_out_buffer out[] = {{.data = work->values.planes[plane]},
                               {.data = work->indices.planes[plane]}};
        size_t *produced = &work->values.frames;
        pp_status status =
            planes ? pp_stream_push_buffers(stream, &in, 1, frames, out, output_count, work->room,
                                            produced)
                   : pp_stream_flush_buffers(stream, out, output_count, work->room, produced);
        if (status != PP_OK) return status;
    }
    work->indices.frames = work->given->indices ? work->values.frames : 0;
    return PP_OK;
}

bool engine_push(engine *work, const frame_block *block, failure *why) {
    const void *planes[MAX_PLANES];
    for (int plane = 0; plane < MAX_PLANES; plane++)
        planes[plane] = block->planes[plane];
    /* Room for this push's exact count. The plan's bound would be too much, as it allows in every
     * push for the leading frames that only the first one gives. */
    return make_room(work, pp_stream_push_count(work->streams[0], block->frames), why) &&
           check_status(advance(work, planes, block->frames), why);
}

bool engine_reserve(engine *work, failure *why) {
    stream_format indices = engine_indices_format(work);
    if (!make_room(work, pp_plan_push_room(work->plans[0], (size_t)work->pulse), why)) return false;
    touch_memory(work->values.planes[0], work->room * frame_bytes(&work->output));
    if (work->given->indices)
        touch_memory(work->indices.planes[0], work->room * frame_bytes(&indices));
    return true;
}

void engine_push_reserved(engine *work, const void *cells, size_t frames) {
    advance(work, (const void *[MAX_PLANES]){cells}, frames);
}

bool engine_flush(engine *work, failure *why) {
    return check_status(advance(work, NULL, 0), why);
}

void engine_close(engine *work) {
    for (int plane = 0; plane < MAX_PLANES; plane++) {
        pp_stream_destroy(work->streams[plane]);
        pp_plan_destroy(work->plans[plane]);
    }
    block_free(&work->values);
    block_free(&work->indices);
    *work = (engine){0};
}
