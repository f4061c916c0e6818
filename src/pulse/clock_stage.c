/** The Delay at the end of a clocked chain. The runner gives it room for just the frames that are
 *  due, and it holds those that came sooner. */
#include <string.h>

#include "pulse/lower.h"

typedef struct clock_stage {
    pp_wire wire;
    pp_ring delays[2]; /* values, and indices if there are any */
} clock_stage;

static void reset(const pp_wire *wire, char *state) {
    for (int i = 0; i < 2; i++)
        pp_ring_clear(&((const clock_stage *)wire)->delays[i], state);
}

static size_t pass(const pp_ring *delay, char *state, pp_offer *in, char *out, size_t room) {
    size_t made = 0;
    for (;;) {
        const pp_offer front = pp_delay_front(delay, state, in);
        const size_t count = pp_min_size(front.count, room - made);
        if (count == 0) break;
        if (out) memcpy(out + made * delay->frame_bytes, front.frames, count * delay->frame_bytes);
        pp_delay_advance(delay, state, in, count);
        made += count;
    }
    pp_delay_hold(delay, state, in);
    return made;
}

static size_t run(const pp_wire *wire, char *state, pp_turn *turn) {
    const pp_ring *delays = ((const clock_stage *)wire)->delays;
    if (wire->has_indices) pass(&delays[1], state, &turn->in[1], (char *)turn->indices, turn->room);
    return pass(&delays[0], state, &turn->in[0], turn->out, turn->room);
}

static void describe(const pp_wire *wire, int part, pp_stage_info *info) {
    (void)part;
    info->delay = (int64_t)((const clock_stage *)wire)->delays[0].capacity;
}

const pp_wire *pp_lower_clock(pp_builder *builder, const pp_wire *source) {
    static const pp_stage_ops ops = {pp_ready_in_step, reset, run, describe};
    const int64_t lead = pp_timing_lead(source->timing, pp_timing_clock(source->timing));
    if (lead == 0) return source;
    clock_stage *clock = pp_stage_open(builder, sizeof *clock, &ops, source, "Delay", "");
    if (!clock) return NULL;
    pp_wire *wire = &clock->wire;
    clock->delays[0] = pp_ring_plan(&wire->layout, lead, source->facts.frame_bytes);
    if (source->has_indices) {
        pp_wire *indices = pp_builder_allocate(builder, sizeof *indices);
        if (!indices) return NULL;
        indices->facts = source->facts;
        indices->facts.frame_bytes = (size_t)source->facts.frame_cells * sizeof(int64_t);
        wire->inputs[0]->indices = wire->inputs[1] = indices;
        wire->has_indices = true;
        clock->delays[1] = pp_ring_plan(&wire->layout, lead, indices->facts.frame_bytes);
    }
    return pp_stage_close(builder, wire);
}
