/** A step: the unit of work that the loop runs. It belongs to the plan and never changes.
 *
 *  A step reaches memory only through its arguments. `history` is its own, and is all that it may
 *  carry from one call to the next. `scratch` is shared with every other step, and holds garbage on
 *  entry. `pulses` has an entry for each wire of the plan. So another worker needs only its own
 *  scratch and pulses, and another band of rows only its own history. */
#ifndef PP_CORE_STEP_H
#define PP_CORE_STEP_H

#include <stdbool.h>

#include "core/layout.h"

/** The frames on one wire during one cycle of the loop. */
typedef struct pp_pulse {
    const char *data; /**< equal to `buffer`, unless the step lends other memory */
    size_t frames;
    size_t padding; /**< how many of the frames a PulsePad made up */
    char *buffer;   /**< where the step may write; it has room for the wire's share of a block */
} pp_pulse;

typedef struct pp_step pp_step;

/** Takes all the frames on the step's inputs, and sets its outputs. For each stride of frames that
 *  it is given, or part of one, it gives at most one frame. */
typedef void pp_process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses);

/** What steps of one kind share. Each function may be NULL. */
typedef struct pp_step_kind {
    /** The frames that the step owes in all, once `arrived[w]` have come over each wire w. `ended`
     *  says that its last input will bring no more. Without it, the count is the first input's. */
    int64_t (*count)(const pp_step *step, const int64_t *arrived, bool ended);
    void (*reset)(const pp_step *step, char *history);
    /** Appends `frames` frames to the outputs' buffers, out of those that `count` says are owed and
     *  `process` has not given. */
    void (*drain)(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                  size_t frames);
    /** The step's param has a new value, after `arrived` frames of the plan's input. */
    void (*set)(const pp_step *step, char *history, double value, int64_t arrived);
    /** For a window over a frame's rows: `process` for `rows` of its output's, from row `first` on.
     *  The pulses start with that row, and with the first one that it reads. It writes no
     *  history. */
    void (*process_rows)(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                         size_t first, size_t rows);
    bool lends_input;       /**< the output's `data` may point into the first input */
    bool output_is_history; /**< the output's buffer is the step's history */
} pp_step_kind;

/** Each kind of step is a struct that starts with this one. */
struct pp_step {
    pp_process *process; /**< NULL if only `set` drives the step */
    size_t history;      /**< its offset in the stream */
    /** Where in `pulses` its first input and output are, in bytes, to spare each call the
     *  lookup. */
    size_t input_offset, output_offset;
    const unsigned *inputs; /**< wires */
    unsigned output;        /**< its first output's wire; the others follow */
    unsigned input_count, output_count;
    int param;          /**< for `set` */
    size_t frame_bytes; /**< of the first output */
    const pp_step_kind *kind;
    pp_state_layout history_layout, scratch_layout;
    size_t history_count; /**< one for each band, if it is run in bands; 0 stands for 1 */
    int64_t buffer_bytes; /**< that the first output needs */
};

static inline const pp_pulse *pp_input_of(const pp_step *step, const pp_pulse *pulses,
                                          unsigned index) {
    return index ? &pulses[step->inputs[index]]
                 : (const pp_pulse *)((const char *)pulses + step->input_offset);
}

static inline pp_pulse *pp_output_of(const pp_step *step, pp_pulse *pulses) {
    return (pp_pulse *)((char *)pulses + step->output_offset);
}

/** Where `drain` goes on writing the first output. */
static inline char *pp_output_end(const pp_step *step, const pp_pulse *pulses) {
    return pulses[step->output].buffer + pulses[step->output].frames * step->frame_bytes;
}

/** For a join. Its inputs bring as many frames as each other, until one of them has ended. */
static inline size_t pp_pairs_of(const pp_step *step, const pp_pulse *pulses) {
    return pp_min_size(pp_input_of(step, pulses, 0)->frames, pp_input_of(step, pulses, 1)->frames);
}

/** The `count` of a step that pairs the frames of two inputs, and ends with the shorter. */
static inline int64_t pp_count_pairs(const pp_step *step, const int64_t *arrived, bool ended) {
    (void)ended;
    return pp_min(arrived[step->inputs[0]], arrived[step->inputs[1]]);
}

/** How many of `frames` frames end a stride, if the first to do so comes after `wait` others.
 *  `frames` is below 2^31, so that the division is a quick 32-bit one. */
static inline size_t pp_strides_ended(size_t frames, uint64_t wait, int64_t stride) {
    if (frames <= wait) return 0;
    const uint32_t rest = (uint32_t)(frames - wait);
    if (stride == 1) return rest;
    return rest <= stride ? 1 : (rest - 1) / (uint32_t)stride + 1;
}

#endif
