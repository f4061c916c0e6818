/** The Delay of a window: it keeps the raw frames that windows still need, and shows its reader
 *  the windows that each pulse completes, where they lie in its ring.
 *
 *      window 0   |-----span-----|
 *      window 1   |stride|-----span-----|
 *                        |overlap|         kept for window 1 once window 0 has been read */
#ifndef PP_DELAY_WINDOWS_H
#define PP_DELAY_WINDOWS_H

#include "core/step.h"
#include "core/window.h"
#include "delay/ring.h"

/** What the `data` of such a Delay's pulse points to. Its frames include the PulsePad's filler, and
 *  frame 0 is the oldest of the first window.
 *
 *  A reader that ignores padding finds window i's real taps with
 *  pp_window_taps(window, first + i, 0, length). Position p there is frame
 *  p + before - first stride here. */
typedef struct pp_windows {
    size_t count;   /**< windows in this pulse, each a stride after the one before */
    int64_t first;  /**< the first one's number in the stream */
    int64_t length; /**< frames so far that were not padding */
    const char *frames, *wrapped;
    size_t wrap; /**< the index of the frame at `wrapped`, where the ring starts again */
    size_t frame_bytes;
} pp_windows;

/** Frame `index`. `unbroken`, if given, gets how many frames a reader may take in a row from
 *  there. */
static inline const char *pp_windows_frame(const pp_windows *windows, size_t index,
                                           size_t *unbroken) {
    const bool is_wrapped = index >= windows->wrap;
    if (unbroken) *unbroken = is_wrapped ? SIZE_MAX : windows->wrap - index;
    return is_wrapped ? windows->wrapped + (index - windows->wrap) * windows->frame_bytes
                      : windows->frames + index * windows->frame_bytes;
}

/** The start of a step that reads such a Delay, and gives a frame for each window. */
typedef struct pp_window_reader {
    pp_step step;
    const pp_window *window;
} pp_window_reader;

/** Sets the step's `kind`, for a reader with no history of its own. */
void pp_window_reader_plan(pp_window_reader *reader, const pp_window *window);

/** The `count` of such a step. */
int64_t pp_count_windows(const pp_step *step, const int64_t *arrived, bool ended);

static inline const pp_windows *pp_windows_of(const pp_step *step, const pp_pulse *pulses) {
    return (const pp_windows *)pp_input_of(step, pulses, 0)->data;
}

typedef struct pp_window_delay {
    pp_step step;
    pp_ring ring;
    size_t span, stride;
} pp_window_delay;

/** `block` is the most frames in a pulse. */
void pp_window_delay_plan(pp_window_delay *delay, int64_t span, int64_t stride, int64_t block);

/** What a sliding Delay shows instead, to a reader that keeps its window up to date as frames come:
 *  the pulse's frames, and before them those that they push out of the window. All numbers are
 *  positions in the stream, counting the PulsePad's filler. */
typedef struct pp_recent_frames {
    int64_t first, first_new, end;
    int64_t length;               /**< frames so far that were not padding */
    const char *frames, *wrapped; /**< those at `first` and at `wrap` */
    int64_t wrap;
} pp_recent_frames;

static inline const pp_recent_frames *pp_recent_frames_of(const pp_step *step,
                                                          const pp_pulse *pulses) {
    return (const pp_recent_frames *)pp_input_of(step, pulses, 0)->data;
}

void pp_sliding_delay_plan(pp_window_delay *delay, const pp_window *window, int64_t block);

#endif
