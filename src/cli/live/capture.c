#include "live/capture.h"

#include "base/allocate.h"
#include "base/block.h"
#include "base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The gate is BUSY while the callback uses the engine, and CLOSED for good by capture_stop. */
enum { GATE_OPEN, GATE_BUSY, GATE_CLOSED };
static const double queue_seconds = 10, most_queue_bytes = 64 << 20;

static const stream_format *input_of(const capture *live) {
    return &live->work->plan->inputs[0];
}

static const stream_format *format_of(const capture *live, int output) {
    return &live->work->plan->outputs[output].format;
}

static bool has_indices(const capture *live) {
    return live->work->plan->request.given->indices != NULL;
}

static bool open_queue(capture *live, int output, failure *why) {
    const stream_format *format = format_of(live, output);
    size_t item_bytes = sizeof(int64_t) + frame_bytes(format);
    double wanted = fmin(queue_seconds * frame_rate(format), most_queue_bytes / (double)item_bytes);
    /* On top of that, the most that one push gives must always fit. */
    size_t capacity = (size_t)ceil(wanted) + live->work->rooms[output];
    void *memory = allocate(capacity, item_bytes, "the queue of results", why);
    if (!memory) return false;
    touch_memory(memory, capacity * item_bytes);
    queue_init(&live->queues[output], memory, item_bytes, capacity);
    return block_allocate(&live->taken[output], format, usual_pulse(format), why);
}

bool capture_open(capture *live, engine *work, double buffer_seconds, failure *why) {
    live->work = work;
    load_start(&live->load, buffer_seconds);
    if (!engine_reserve(work, why)) return false;
    for (int i = 0; i < work->plan->output_count; i++)
        if (work->plan->outputs[i].file && !open_queue(live, i, why)) return false;
    return true;
}

void capture_close(capture *live) {
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        free(live->queues[i].items);
        block_free(&live->taken[i]);
    }
}

/* Queues the first `count` of an output's results, and drops the rest. */
static void enqueue(capture *live, int output, size_t count) {
    const frame_block *results = &live->work->results[output];
    queue *line = &live->queues[output];
    const size_t bytes = line->item_bytes - sizeof(int64_t);
    for (size_t frame = 0; frame < count; frame++) {
        unsigned char *item = queue_free_item(line, frame);
        int64_t number = live->frames_out[output] + (int64_t)frame;
        memcpy(item, &number, sizeof number);
        memcpy(item + sizeof number, results->planes[0] + frame * bytes, bytes);
    }
    queue_publish(line, count);
    live->frames_out[output] += (int64_t)results->frames;
}

static size_t frames_that_fit(const capture *live, int output) {
    const size_t made = live->work->results[output].frames;
    const size_t free_count = made > 0 ? queue_free_count(&live->queues[output]) : 0;
    return made < free_count ? made : free_count;
}

static void enqueue_results(capture *live) {
    const int count = live->work->plan->output_count;
    size_t kept[MAX_OUTPUTS] = {0};
    for (int i = 0; i < count; i++)
        kept[i] = frames_that_fit(live, i);
    /* A frame's values and its indices are kept or dropped together, and count once. */
    if (has_indices(live)) kept[0] = kept[1] = kept[0] < kept[1] ? kept[0] : kept[1];
    for (int i = 0; i < count; i++) {
        const size_t made = live->work->results[i].frames;
        if (made > 0) enqueue(live, i, kept[i]);
        if (i != 1 || !has_indices(live)) live->frames_dropped += (int64_t)(made - kept[i]);
    }
}

static void push_in_pulses(capture *live, const float *samples, int64_t frames) {
    const stream_format *input = input_of(live);
    const int64_t channels = input->planes[0].shape[0], most = live->work->plan->pulse;
    if (input->length != UNKNOWN_LENGTH && frames > input->length - live->frames_in)
        frames = input->length - live->frames_in;
    for (int64_t done = 0; done < frames; done += most) {
        int64_t pulse = frames - done < most ? frames - done : most;
        engine_push_reserved(live->work, samples + done * channels, (size_t)pulse);
        enqueue_results(live);
    }
    live->frames_in += frames;
}

/* Measures how far the frames received are behind the clock. A sound server delays or discards
 * input that is not taken in time and reports no overflow, so this is the only sign of it. */
static void note_lag(capture *live, double now) {
    const double jitter_seconds = 0.5, clock_drift = 0.001;
    if (live->frames_in == 0) live->first_seconds = now;
    double elapsed = now - live->first_seconds;
    double lag = elapsed - (double)live->frames_in / frame_rate(input_of(live));
    live->lag_seconds = lag > jitter_seconds + clock_drift * elapsed ? lag : 0;
}

static bool move_open_gate(capture *live, int state) {
    return atomic_compare_exchange_strong(&live->gate, &(int){GATE_OPEN}, state);
}

void capture_feed(capture *live, const float *samples, size_t frames, bool overflowed) {
    if (!move_open_gate(live, GATE_BUSY)) return;
    if (!capture_is_complete(live)) {
        double start_seconds = now_seconds();
        note_lag(live, start_seconds);
        live->overflows += overflowed;
        push_in_pulses(live, samples, (int64_t)frames);
        load_add(&live->load,
                 (load_span){.busy_seconds = now_seconds() - start_seconds,
                             .sound_seconds = (double)frames / frame_rate(input_of(live))});
    }
    live->gate = GATE_OPEN;
}

bool capture_is_complete(const capture *live) {
    return live->frames_in == input_of(live)->length;
}

static bool take_from(capture *live, int output) {
    queue *line = &live->queues[output];
    frame_block *taken = &live->taken[output];
    const size_t ready = queue_ready_count(line), room = usual_pulse(format_of(live, output));
    const size_t bytes = line->item_bytes - sizeof(int64_t);
    size_t frame = 0;
    for (; frame < ready && frame < room; frame++) {
        const unsigned char *item = queue_ready_item(line, frame);
        int64_t number;
        memcpy(&number, item, sizeof number);
        if (frame == 0) live->first_taken[output] = number;
        if (number != live->first_taken[output] + (int64_t)frame) break;
        memcpy(taken->planes[0] + frame * bytes, item + sizeof number, bytes);
    }
    queue_release(line, frame);
    taken->frames = frame;
    return frame > 0;
}

bool capture_take(capture *live) {
    bool has_taken = false;
    for (int i = 0; i < MAX_OUTPUTS; i++)
        if (live->queues[i].items) has_taken |= take_from(live, i);
    return has_taken;
}

void capture_stop(capture *live) {
    while (live->gate != GATE_CLOSED && !move_open_gate(live, GATE_CLOSED))
        sleep_seconds(0.0002);
}
