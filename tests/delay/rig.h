/* One step by itself, with frames of one letter. Its inputs are wires 0 and 1. */
#ifndef TESTS_DELAY_RIG_H
#define TESTS_DELAY_RIG_H

#include "core/step.h"
#include "oracle/guarded.h"
#include "support/suite.h"

#include <string.h>

enum { OUTPUT = 2 };

static guarded rig_memory;
static char *rig_history;
static pp_pulse rig_pulses[OUTPUT + 1];

static inline pp_step blank_step(void) {
    static const unsigned inputs[] = {0, 1};
    return (pp_step){.inputs = inputs,
                     .input_count = 2,
                     .output = OUTPUT,
                     .output_offset = OUTPUT * sizeof(pp_pulse),
                     .output_count = 1,
                     .frame_bytes = 1};
}

/* Gives a planned step its memory, and resets it. */
static inline void rig_start(const pp_step *step) {
    static max_align_t buffer[8];
    rig_history = (char *)guarded_place_at_end(&rig_memory, (size_t)step->history_layout.bytes);
    rig_pulses[OUTPUT] = (pp_pulse){.data = (char *)buffer, .buffer = (char *)buffer};
    step->kind->reset(step, rig_history);
}

static inline void rig_stop(void) {
    ck_assert(guarded_margins_are_untouched(&rig_memory));
    guarded_free(&rig_memory);
}

static inline const pp_pulse *rig_process(const pp_step *step, const char *letters,
                                          size_t second_input_frames) {
    rig_pulses[0].data = letters;
    rig_pulses[0].frames = strlen(letters);
    rig_pulses[1].frames = second_input_frames;
    step->process(step, rig_history, NULL, rig_pulses);
    return &rig_pulses[OUTPUT];
}

#endif
