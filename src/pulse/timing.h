/** When a wire's frames appear, and how each kind of stage changes that.
 *
 *  Frame j is due with input j stride + lookahead: the wire's line. Only near the start can a frame
 *  be off it: early behind constant padding, late where edge or reflect padding has to wait.
 *  The bounds here size every Delay. All arithmetic saturates. */
#ifndef PP_PULSE_TIMING_H
#define PP_PULSE_TIMING_H

#include "core/window.h"
#include "pulsepool/stages.h"

typedef struct pp_timing {
    int64_t stride, lookahead;
    int64_t early;   /**< frames from this one on never come ahead of the line */
    int64_t latest;  /**< frame j never waits for more than input j stride + latest */
    int64_t settled; /**< nor for any later input than this, unless it is on the line */
    int64_t tail;    /**< a flush adds at most this many frames, those in front aside */
    /** The frames wait for the flush. There is no line, and `early` bounds how many there are. */
    bool only_at_end;
} pp_timing;

/** That of a stream's input, or of a value sampled every `stride` frames of it. */
pp_timing pp_timing_start(int64_t stride);

pp_timing pp_timing_after_window(pp_timing in, const pp_window *window);
pp_timing pp_timing_after_total(pp_timing in);
pp_timing pp_timing_after_pad(pp_timing in, int64_t before, int64_t after, pp_pad_mode mode);
pp_timing pp_timing_after_skip(pp_timing in, int64_t frames);
pp_timing pp_timing_after_join(pp_timing a, pp_timing b);

/** The most frames that `side` can have given before `other` gives their partners. */
int64_t pp_timing_lead(pp_timing side, pp_timing other);

/** The least number of zero frames after which the wire can keep up with a clock. */
int64_t pp_timing_delay(pp_timing timing);

/** The timing with which that clock asks for the wire's frames. */
pp_timing pp_timing_clock(pp_timing timing);

/** The most frames that can come of a push of `frames`. */
int64_t pp_timing_burst(pp_timing timing, int64_t frames);

bool pp_timing_is_within_limits(pp_timing timing);

#endif
