/** When a wire's frames appear, and how each kind of stage changes that.
 *
 *  Frame j is due with input j stride + lookahead. Only near the start can a frame come at another
 *  time: early behind constant padding, or late where padding that copies has to wait.
 *  The bounds here size every Delay. All arithmetic saturates. */
#ifndef PP_PULSE_TIMING_H
#define PP_PULSE_TIMING_H

#include "core/arithmetic.h"
#include "core/config.h"
#include "core/window.h"
#include "pulsepool/stages.h"

typedef struct pp_timing {
    int64_t stride, lookahead;
    int64_t early;   /**< frames from this one on never come before they are due */
    int64_t latest;  /**< frame j never waits for more than input j stride + latest */
    int64_t settled; /**< a frame that is late has come by this input */
    /** As `latest`, in the middle of a push: a pad that has waited catches up only when drained. */
    int64_t undrained;
    int64_t tail; /**< a flush adds at most this many frames, those in front aside */
    /** The frames wait for the flush. None is ever due, and `early` bounds how many there are. */
    bool only_at_end;
    /** It rests on a summary. If that has no frame, only padding comes, however long the input. */
    bool may_be_empty;
} pp_timing;

/** That of a stream's input, or of a value sampled every `stride` frames of it. */
pp_timing pp_timing_start(int64_t stride);

/** How many frames from one end of a stream go into `padding` frames at that end. */
static inline int64_t pp_pad_copies(pp_pad_mode mode, int64_t padding) {
    if (mode == PP_PAD_CONSTANT || padding == 0) return 0;
    return mode == PP_PAD_EDGE ? 1 : padding + (mode == PP_PAD_REFLECT);
}

pp_timing pp_timing_after_window(pp_timing in, const pp_window *window);
pp_timing pp_timing_after_total(pp_timing in);
pp_timing pp_timing_after_pad(pp_timing in, int64_t before, int64_t after, pp_pad_mode mode);
pp_timing pp_timing_after_skip(pp_timing in, int64_t frames);
pp_timing pp_timing_after_join(pp_timing a, pp_timing b);

/** Each repeat comes when it is due by `lookahead`, which is the source's or more. */
pp_timing pp_timing_after_repeat(pp_timing in, int64_t times, int64_t lookahead);

/** That of a param as `reader` samples it: a frame for each of the reader's, from the input. */
pp_timing pp_timing_of_param(pp_timing reader);

/** Whether the wire has one frame at most, which stands for the whole signal. */
static inline bool pp_timing_is_summary(pp_timing timing) {
    return timing.only_at_end && timing.early <= 1;
}

/** The last input that can set off padding in front. A param or a repeat lets the frames that stand
 *  before a total through one by one, so there it is the input that brings the last of them. */
static inline int64_t pp_timing_settled(pp_timing timing) {
    if (PP_WITH_TOTALS && timing.only_at_end) return pp_times(timing.early - 1, timing.stride);
    return timing.settled;
}

/** Whether `side` can give a frame before `other` gives its partner, even within a push. */
bool pp_timing_can_lead(pp_timing side, pp_timing other);

/** The most frames that `side` can have given before `other` gives their partners, when a push
 *  ends. */
int64_t pp_timing_lead(pp_timing side, pp_timing other);

/** The least number of zero frames after which the wire can keep up with a clock. */
int64_t pp_timing_delay(pp_timing timing);

/** The timing with which that clock asks for the wire's frames. */
pp_timing pp_timing_clock(pp_timing timing);

/** The most frames that can come of a push of `frames`. */
int64_t pp_timing_burst(pp_timing timing, int64_t frames);

bool pp_timing_is_within_limits(pp_timing timing);

#endif
