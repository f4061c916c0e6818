#include "live/capture.h"

#include "base/allocate.h"
#include "base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The gate is BUSY while the callback uses the engine, and CLOSED for good by capture_stop. */
enum { GATE_OPEN, GATE_BUSY, GATE_CLOSED };
enum { QUEUE_SECONDS = 10, MOST_QUEUE_BYTES = 64 << 20, TAKEN_BYTES = 64 << 10 };

static bool open_queue(capture *live, failure *why) {
    const engine *work = live->work;
    size_t item_bytes = sizeof(int64_t) + live->value_bytes + live->index_bytes;
    double wanted =
        fmin(QUEUE_SECONDS * frame_rate(&work->output), MOST_QUEUE_BYTES / (double)item_bytes);
    /* On top of that, the most that one push gives must always fit. */
    size_t capacity = (size_t)ceil(wanted) + work->room;
    void *memory = allocate(capacity, item_bytes, "the queue of results", why);
    if (!memory) return false;
    touch_memory(memory, capacity * item_bytes);
    queue_init(&live->results, memory, item_bytes, capacity);
    return true;
}

bool capture_open(capture *live, engine *work, failure *why) {
    stream_format indices = engine_indices_format(work);
    bool has_indices = work->given->indices != NULL;
    live->work = work;
    live->value_bytes = frame_bytes(&work->output);
    live->index_bytes = has_indices ? frame_bytes(&indices) : 0;
    live->room = TAKEN_BYTES / live->value_bytes + 1;
    return engine_reserve(work, why) && open_queue(live, why) &&
           block_allocate(&live->values, &work->output, live->room, why) &&
           (!has_indices || block_allocate(&live->indices, &indices, live->room, why));
}

void capture_close(capture *live) {
    free(live->results.items);
    block_free(&live->values);
    block_free(&live->indices);
}

static void enqueue_results(capture *live) {
    const engine *work = live->work;
    size_t made = work->values.frames, free_count = queue_free_count(&live->results);
    size_t kept = made < free_count ? made : free_count;
    for (size_t frame = 0; frame < kept; frame++) {
        unsigned char *item = queue_free_item(&live->results, frame);
        int64_t number = live->frames_out + (int64_t)frame;
        memcpy(item, &number, sizeof number);
        item += sizeof number;
        memcpy(item, work->values.planes[0] + frame * live->value_bytes, live->value_bytes);
        if (live->index_bytes)
            memcpy(item + live->value_bytes, work->indices.planes[0] + frame * live->index_bytes,
                   live->index_bytes);
    }
    queue_publish(&live->results, kept);
    live->frames_out += (int64_t)made;
    live->frames_dropped += (int64_t)(made - kept);
}

static void push_in_pulses(capture *live, const float *samples, int64_t frames) {
    engine *work = live->work;
    int64_t channels = work->input.planes[0].shape[0];
    if (work->input.length != UNKNOWN_LENGTH && frames > work->input.length - live->frames_in)
        frames = work->input.length - live->frames_in;
    for (int64_t done = 0; done < frames; done += work->pulse) {
        int64_t pulse = frames - done < work->pulse ? frames - done : work->pulse;
        engine_push_reserved(work, samples + done * channels, (size_t)pulse);
        enqueue_results(live);
    }
    live->frames_in += frames;
}

static void note_load(capture *live, size_t frames, double seconds) {
    double load = seconds * frame_rate(&live->work->input) / (double)frames;
    if (load <= live->worst_load) return;
    live->worst_load = load;
    live->worst_seconds = seconds;
    live->worst_frames = frames;
}

/* Measures how far the frames received are behind the clock. A sound server delays or discards
 * input that is not taken in time and reports no overflow, so this is the only sign of it. */
static void note_lag(capture *live, double now) {
    const double jitter_seconds = 0.5, clock_drift = 0.001;
    if (live->frames_in == 0) live->first_seconds = now;
    double elapsed = now - live->first_seconds;
    double lag = elapsed - (double)live->frames_in / frame_rate(&live->work->input);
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
        if (frames > 0) note_load(live, frames, now_seconds() - start_seconds);
    }
    live->gate = GATE_OPEN;
}

bool capture_is_complete(const capture *live) {
    return live->frames_in == live->work->input.length;
}

bool capture_take(capture *live) {
    size_t ready = queue_ready_count(&live->results), frame = 0;
    for (; frame < ready && frame < live->room; frame++) {
        const unsigned char *item = queue_ready_item(&live->results, frame);
        int64_t number;
        memcpy(&number, item, sizeof number);
        item += sizeof number;
        if (frame == 0) live->first_frame = number;
        if (number != live->first_frame + (int64_t)frame) break;
        memcpy(live->values.planes[0] + frame * live->value_bytes, item, live->value_bytes);
        if (live->index_bytes)
            memcpy(live->indices.planes[0] + frame * live->index_bytes, item + live->value_bytes,
                   live->index_bytes);
    }
    queue_release(&live->results, frame);
    live->values.frames = live->indices.frames = frame;
    return frame > 0;
}

void capture_stop(capture *live) {
    while (live->gate != GATE_CLOSED && !move_open_gate(live, GATE_CLOSED))
        sleep_seconds(0.0002);
}
