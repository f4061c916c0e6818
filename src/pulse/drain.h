/** The two ends of a stream, where a step can owe far more frames than a buffer holds:
 *  `delay n=48000` answers one frame with 48,001.
 *
 *  What a step owes is its `count` less what it has given. Each `choose` function sets how much
 *  each step may give in the next cycle, so that no buffer and no Delay overflows. It says false if
 *  nothing is owed. The cycle must follow at once, with pp_drain_step after each step. */
#ifndef PP_PULSE_DRAIN_H
#define PP_PULSE_DRAIN_H

#include "pulse/loop.h"

/** Fills `counts` with the frames that each wire owes in all, once `arrived` have come in. */
void pp_count_wires(pp_stream *stream, int64_t *counts, int64_t arrived, bool ended);

void pp_accounts_reset(pp_stream *stream);

/** Ends the input, which fixes every wire's total. */
void pp_accounts_end(pp_stream *stream);

/** Padding in front. The last step that owes any goes first, as its frames come before those of the
 *  steps that feed it. A Delay has room for all of them. */
bool pp_choose_front_drain(pp_stream *stream);

/** What is owed after the end. The steps go on in time as if input still came, each giving its
 *  frames when they are due, so a Delay holds no more than it did before. */
bool pp_choose_tail_drain(pp_stream *stream);

/** For a cycle that brings `frames` of input, in which nothing is drained. */
void pp_choose_no_drain(pp_stream *stream, size_t frames);

/** The three that follow, in turn. A section has no output of its own, and does this for its
 *  members. */
pp_after_step pp_drain_step;

/** What `step` may give in this cycle, beyond the frames that its `process` has `given`. */
size_t pp_frames_to_drain(pp_stream *stream, const pp_step *step, size_t given);

/** Adds `frames`, which may be 0, to the step's outputs. */
void pp_drain(const pp_step *step, char *history, char *scratch, pp_pulse *pulses, size_t frames);

/** Records all the frames that `step` gave in this cycle. */
void pp_account_for(pp_stream *stream, const pp_step *step, size_t frames);

#endif
