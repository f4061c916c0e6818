#include "oracle/timing.h"

#define WAITS_FOR_THE_END INT64_MAX

enum { NO_FRAME = -1 };

/* The newest frame of its source that a step needs for its outputs up to `frame`. */
static int64_t awaited_source(const struct step *step, const wire_form *source, int64_t frame) {
    int64_t unpadded = frame - step->pad.before;
    switch (step->kind) {
    case STEP_POOL: {
        if (step->pool.kernel[0] == PP_ALL)
            return step->pool.padding[0] == PP_PADDING_CAUSAL ? frame : WAITS_FOR_THE_END;
        axis_windows windows = windows_on_axis(&step->pool, 0, source->extent[0]);
        return frame * windows.stride - windows.before + windows.span - 1;
    }
    case STEP_PAD:
    case STEP_DELAY:
        if (step->pad.mode == PP_PAD_REFLECT) return larger(unpadded, step->pad.before);
        if (step->pad.mode == PP_PAD_SYMMETRIC) return larger(unpadded, step->pad.before - 1);
        return larger(unpadded, step->pad.mode == PP_PAD_EDGE ? 0 : NO_FRAME);
    case STEP_SKIP: return frame + step->from;
    case STEP_REPEAT: return frame / step->times;
    default: return frame;
    }
}

/* Each wire's look-ahead, by adding up those of the steps. */
static void add_up_lookaheads(const struct chain *chain, int64_t *lookaheads) {
    lookaheads[0] = 0;
    for (int wire = 1; wire <= chain->step_count; wire++) {
        const struct step *step = &chain->steps[wire - 1];
        const wire_form *source = &chain->wires[step->source];
        int64_t frames = step->kind == STEP_SKIP ? step->from : -step->pad.before;
        if (step->kind == STEP_POOL)
            frames = chain->wires[wire].only_at_end ? 0 : awaited_source(step, source, 0);
        lookaheads[wire] = lookaheads[step->source] + frames * source->stride;
        for (size_t i = 0; i < sizeof step->operands / sizeof *step->operands; i++) {
            const struct operand *operand = &step->operands[i];
            if (operand->kind == OPERAND_PARAM) lookaheads[wire] = larger(lookaheads[wire], 0);
            if (operand->kind == OPERAND_WIRE && !meets_summary(chain, step))
                lookaheads[wire] = larger(lookaheads[wire], lookaheads[operand->index]);
        }
    }
}

/* `knows_length` says whether a summary can be seen to have no frame. */
static int64_t awaited_input(const struct chain *chain, int64_t frame, frame_time time,
                             bool knows_length) {
    int64_t lookaheads[CHAIN_MAX_STEPS + 1];
    add_up_lookaheads(chain, lookaheads);
    /* The newest frame wanted of each wire. Even a constant waits for input 0. */
    int64_t wanted[CHAIN_MAX_STEPS + 1] = {0};
    for (int wire = 1; wire <= chain->step_count; wire++)
        wanted[wire] = NO_FRAME;
    wanted[chain->step_count] = frame;

    for (int wire = chain->step_count; wire > 0; wire--) {
        if (wanted[wire] == NO_FRAME) continue;
        const struct step *step = &chain->steps[wire - 1];
        int64_t of_source = awaited_source(step, &chain->wires[step->source], wanted[wire]);
        if (of_source == WAITS_FOR_THE_END) return WAITS_FOR_THE_END;
        wanted[step->source] = larger(wanted[step->source], of_source);
        if (time == AT_THE_LATEST && chain->wires[wire].is_paced) {
            /* Repeats may wait for the whole look-ahead, even those of padding in front. */
            if (chain->wires[wire].only_at_end) return WAITS_FOR_THE_END;
            wanted[0] =
                larger(wanted[0], wanted[wire] * chain->wires[wire].stride + lookaheads[wire]);
        }
        const bool is_recalled = meets_summary(chain, step);
        if (is_recalled && knows_length && chain->wires[step->operands[0].index].extent[0] == 0)
            return WAITS_FOR_THE_END;
        for (size_t i = 0; i < sizeof step->operands / sizeof *step->operands; i++) {
            const struct operand *operand = &step->operands[i];
            if (operand->kind == OPERAND_WIRE && !is_recalled)
                wanted[operand->index] = larger(wanted[operand->index], wanted[wire]);
            if (operand->kind == OPERAND_PARAM)
                wanted[0] = larger(wanted[0], wanted[wire] * chain->wires[wire].stride);
        }
    }
    return wanted[0];
}

int64_t frames_due(const struct chain *chain, int64_t arrived, frame_time time) {
    int64_t low = 0, high = chain_output(chain)->extent[0];
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (awaited_input(chain, middle, time, true) < arrived)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* From this output frame on, nothing put in front of a stream has any bearing on timing. */
static int64_t first_steady_frame(const struct chain *chain) {
    int64_t frame = 0;
    for (int i = 0; i < chain->step_count; i++)
        frame += 2 * chain->steps[i].pad.before *
                 (chain_output(chain)->is_paced ? chain->wires[i + 1].stride : 1);
    return frame;
}

int64_t steady_lookahead(const struct chain *chain) {
    int64_t frame = first_steady_frame(chain);
    return awaited_input(chain, frame, AT_THE_LATEST, false) - frame * chain_output(chain)->stride;
}

int64_t least_delay(const struct chain *chain) {
    /* The clock calls for frame j + delay once input (j + delay + 1) * stride - 1 is in. */
    int64_t delay = 0;
    for (int64_t frame = first_steady_frame(chain); frame >= 0; frame--)
        delay = larger(delay, awaited_input(chain, frame, AT_THE_LATEST, false) /
                                      chain_output(chain)->stride -
                                  frame);
    return delay;
}
