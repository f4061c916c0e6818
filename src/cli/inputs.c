#include "inputs.h"

#include "base/block.h"

#include <inttypes.h>

/* The most that one read takes, however large --pulse is. */
enum { MOST_READ_BYTES = 64 << 20 };

static bool is_open(const reader *file) {
    return file->read != NULL;
}

static bool refuse_rate(const reader *file, const reader *model, failure *why) {
    const double rate = frame_rate(&model->format);
    failure_set(why, FAILURE_USAGE,
                "%s is at %.10g Hz and %s at %.10g Hz, but all inputs have one rate",
                file->source.name, frame_rate(&file->format), model->source.name, rate);
    if (can_resample(&file->format) && can_resample(&model->format))
        failure_append(why, "; add --resample %.0f", rate);
    else if (can_resize(&file->format) && can_resize(&model->format))
        failure_append(why, "; add --fps %" PRId64 "/%" PRId64, model->format.input_rate.numerator,
                       model->format.input_rate.denominator);
    return false;
}

/* An input without a rate takes that of the others. */
static bool share_rate(inputs *in, failure *why) {
    const reader *model = NULL;
    for (const reader *file = in->readers; file < in->readers + in->count; file++) {
        if (!is_open(file) || frame_rate(&file->format) == 0) continue;
        if (!model) model = file;
        if (frame_rate(&file->format) != frame_rate(&model->format))
            return refuse_rate(file, model, why);
    }
    for (int i = 0; model && i < in->count; i++)
        in->readers[i].format.input_rate = model->format.input_rate;
    return true;
}

/* The chain runs on each plane of the main input. Another input goes along plane by plane, or has
 * one plane that goes with each. */
static bool check_planes(const reader *file, const reader *first, failure *why) {
    const int planes = file->format.plane_count;
    return planes == 1 || planes == first->format.plane_count ||
           refuse(why, "%s has %d planes, and %s has %d; pick one, as with --plane y",
                  file->source.name, planes, first->source.name, first->format.plane_count);
}

bool inputs_open(inputs *in, const routes *files, const reader_options *reading, failure *why) {
    *in = (inputs){.count = files->input_count, .most_frames = INT64_MAX};
    reader_options own = *reading;
    for (int i = 0; i < in->count; i++) {
        if (!files->inputs[i].path) continue;
        own.is_for_another = i > 0;
        if (!reader_open(&in->readers[i], files->inputs[i].path, &own, &in->failures[i]))
            return fail_as(&in->failures[i], why);
        if (!check_planes(&in->readers[i], &in->readers[0], why)) return false;
        if (!own.track && in->readers[0].format.audio_subtype) own.track = PP_TRACK_AUDIO;
    }
    return share_rate(in, why);
}

void inputs_close(inputs *in) {
    for (int i = 0; i < in->count; i++) {
        block_free(&in->blocks[i]);
        reader_close(&in->readers[i]);
    }
    in->count = 0;
}

static bool lacks_length(const reader *file) {
    return is_open(file) && file->format.length == UNKNOWN_LENGTH;
}

/* INT64_MAX if none is known. */
static int64_t least_known_length(const inputs *in) {
    int64_t least = INT64_MAX;
    for (const reader *file = in->readers; file < in->readers + in->count; file++)
        if (is_open(file) && !lacks_length(file) && file->format.length < least)
            least = file->format.length;
    return least;
}

int64_t inputs_length(const inputs *in) {
    for (int i = 0; i < in->count; i++)
        if (lacks_length(&in->readers[i])) return UNKNOWN_LENGTH;
    return least_known_length(in);
}

void inputs_describe(const inputs *in, stream_format formats[MAX_INPUTS]) {
    bool is_certain = inputs_length(in) != UNKNOWN_LENGTH, comes_once = false;
    for (const reader *file = in->readers; file < in->readers + in->count; file++) {
        is_certain &= !is_open(file) || file->format.length_is_certain;
        comes_once |= file->is_pipe;
    }
    for (int i = 0; i < in->count; i++) {
        formats[i] = in->readers[is_open(&in->readers[i]) ? i : 0].format;
        formats[i].length = inputs_length(in);
        formats[i].length_is_certain = is_certain;
        formats[i].comes_once = comes_once;
    }
}

bool inputs_can_measure(const inputs *in) {
    for (const reader *file = in->readers; file < in->readers + in->count; file++)
        if (lacks_length(file) && !source_can_restart(&file->source) && !file->is_worth_waiting_for)
            return false;
    return true;
}

/* A pipe may be endless, so it is copied only to just past the end of the others. */
static bool spool(inputs *in, reader *file, failure *why) {
    const int64_t least = least_known_length(in);
    return reader_spool(file, least + (least < INT64_MAX), why);
}

bool inputs_find_length(inputs *in, failure *why) {
    for (reader *file = in->readers; file < in->readers + in->count; file++)
        if (lacks_length(file) && source_can_restart(&file->source) && !reader_count(file))
            return fail_as(file->source.why, why);
    for (reader *file = in->readers; file < in->readers + in->count; file++)
        if (lacks_length(file) && !spool(in, file, why)) return false;
    return true;
}

bool inputs_have_pipe(const inputs *in) {
    for (int i = 0; i < in->count; i++)
        if (is_open(&in->readers[i]) && !in->readers[i].source.seekable && !in->readers[i].spool)
            return true;
    return false;
}

bool inputs_spool_pipes(inputs *in, failure *why) {
    for (reader *file = in->readers; file < in->readers + in->count; file++)
        if (file->is_pipe && !file->spool && !source_can_restart(&file->source) &&
            !spool(in, file, why))
            return false;
    return true;
}

bool inputs_allocate(inputs *in, size_t frames, failure *why) {
    in->room = frames;
    for (int i = 0; i < in->count; i++) {
        const size_t most = MOST_READ_BYTES / frame_bytes(&in->readers[i].format) + 1;
        if (most < in->room) in->room = most;
    }
    for (int i = 0; i < in->count; i++) {
        failure no_memory = {0};
        if (block_allocate(&in->blocks[i], &in->readers[i].format, in->room, &no_memory)) continue;
        /* More memory would not help if the header claims a frame that is not there. */
        return fail_as(reader_check_first_frame(&in->readers[i]) ? &no_memory : &in->failures[i],
                       why);
    }
    return true;
}

/* Reads until it has `frames` frames, and returns fewer only at the end. */
static size_t read_fully(reader *file, const frame_block *block, size_t frames) {
    size_t done = 0;
    while (done < frames) {
        frame_block rest = {0};
        for (int plane = 0; plane < file->format.plane_count; plane++)
            rest.planes[plane] = block->planes[plane] + done * plane_bytes(&file->format, plane);
        reader_read(file, &rest, frames - done);
        if (rest.frames == 0) break;
        done += rest.frames;
    }
    return done;
}

static void find_longer_inputs(inputs *in) {
    for (int i = 0; in->count > 1 && i < in->count; i++)
        in->has_more[i] = in->readers[i].frames_read > in->frames_read ||
                          read_fully(&in->readers[i], &in->blocks[i], 1) > 0;
}

size_t inputs_read(inputs *in) {
    const uint64_t left = (uint64_t)(in->most_frames - in->frames_read);
    size_t frames = left < in->room ? (size_t)left : in->room;
    /* The main input sets the pace, as a pipe gives what has come. */
    if (frames > 0) {
        reader_read(&in->readers[0], &in->blocks[0], frames);
        frames = in->blocks[0].frames;
    }
    for (int i = 1; i < in->count; i++)
        frames = read_fully(&in->readers[i], &in->blocks[i], frames);
    for (int i = 0; i < in->count; i++)
        in->blocks[i].frames = frames;
    in->frames_read += (int64_t)frames;
    if (frames == 0 && in->most_frames == INT64_MAX) {
        in->most_frames = in->frames_read;
        find_longer_inputs(in);
    }
    return frames;
}

const failure *inputs_failure(const inputs *in) {
    if (in->first_pass_failure.kind != FAILURE_NONE) return &in->first_pass_failure;
    for (int i = 0; i < in->count; i++)
        if (in->failures[i].kind != FAILURE_NONE) return &in->failures[i];
    return NULL;
}

bool inputs_rewind(inputs *in, failure *why) {
    if (inputs_failure(in)) fail_as(inputs_failure(in), &in->first_pass_failure);
    in->frames_read = 0;
    for (int i = 0; i < in->count; i++)
        if (!reader_rewind(&in->readers[i])) return fail_as(&in->failures[i], why);
    return true;
}

void inputs_report_unused(const inputs *in) {
    const reader *shortest = in->readers;
    for (int i = 0; i < in->count; i++)
        if (!in->has_more[i]) shortest = &in->readers[i];
    const char *remedy = shortest->format.audio_subtype
                             ? ". To use it all, lengthen the shorter one with silence: ffmpeg -i "
                               "FILE -af apad -t SECONDS longer.wav"
                             : ". To use it all, make the shorter one as long";
    for (int i = 0; i < in->count; i++)
        if (in->has_more[i])
            notify("%s is the shortest input, and ends after %" PRId64 " frames; the rest of %s is "
                   "not used%s",
                   shortest->source.name, in->frames_read, in->readers[i].source.name, remedy);
}
