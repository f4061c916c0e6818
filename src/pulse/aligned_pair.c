#include "pulse/aligned_pair.h"

static int64_t ready(const pp_wire *wire, const int64_t arrived[2], bool ended) {
    (void)wire, (void)ended;
    return pp_min(arrived[0], arrived[1]);
}

static void reset(const pp_wire *wire, char *state) {
    for (int side = 0; side < 2; side++)
        pp_ring_clear(&((const pp_aligned_pair *)wire)->delays[side], state);
}

/* Writes up to `room` pairs and holds the rest. `owes` gets whether room was what stopped it. */
PP_INLINE size_t pair_up(const pp_aligned_pair *pair, char *state, char *out, pp_offer in[2],
                         size_t room, bool *owes) {
    size_t made = 0;
    for (;;) {
        const pp_offer left = pp_delay_front(&pair->delays[0], state, &in[0]);
        const pp_offer right = pp_delay_front(&pair->delays[1], state, &in[1]);
        size_t count = pp_min_size(left.count, right.count);
        *owes = count > 0;
        count = pp_min_size(pp_min_size(count, room - made), pair->most_frames);
        if (count == 0) break;
        pair->write(pair, state, out + made * pair->wire.facts.frame_bytes,
                    (const char *[]){left.frames, right.frames}, count);
        pp_delay_advance(&pair->delays[0], state, &in[0], count);
        pp_delay_advance(&pair->delays[1], state, &in[1], count);
        made += count;
    }
    pp_delay_hold(&pair->delays[0], state, &in[0]);
    pp_delay_hold(&pair->delays[1], state, &in[1]);
    return made;
}

static PP_NOINLINE size_t flow_any(const pp_wire *wire, char *state, char *out, const char *in,
                                   size_t frames, const pp_flow_extras *extras) {
    pp_offer sides[2] = {{in, frames}, extras->other};
    bool owes;
    return pair_up((const pp_aligned_pair *)wire, state, out, sides, SIZE_MAX, &owes);
}

/* Mostly both sides bring as many frames, and one side's are all that wait. */
static size_t flow(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                   const pp_flow_extras *extras) {
    const pp_aligned_pair *pair = (const pp_aligned_pair *)wire;
    const int early = pair->delays[0].capacity == 0;
    const pp_ring *delay = &pair->delays[early];
    const size_t held = pp_ring_held(delay, state);
    if (extras->other.count != frames || frames - 1 >= pair->most_frames ||
        (held && held < frames) || pair->delays[!early].capacity)
        return flow_any(wire, state, out, in, frames, extras);
    const char *sides[2] = {in, extras->other.frames};
    const char *arrived = sides[early];
    size_t run = frames;
    if (held) sides[early] = pp_ring_at(delay, state, 0, &run);
    pair->write(pair, state, out, sides, pp_min_size(run, frames));
    if (run < frames) {
        sides[early] = pp_ring_at(delay, state, run, NULL);
        sides[!early] += run * wire->inputs[!early]->facts.frame_bytes;
        pair->write(pair, state, out + run * wire->facts.frame_bytes, sides, frames - run);
    }
    if (held) {
        pp_ring_drop(delay, state, frames);
        pp_ring_append(delay, state, arrived, frames);
    }
    return frames;
}

static size_t run(const pp_wire *wire, char *state, pp_turn *turn) {
    const size_t made =
        pair_up((const pp_aligned_pair *)wire, state, turn->out, turn->in, turn->room, &turn->owes);
    /* The longer side's last frames have no partner, and must not hold up its other readers. */
    if (turn->port->produced + (int64_t)made == turn->port->total)
        turn->in[0].count = turn->in[1].count = 0;
    return made;
}

static void describe(const pp_wire *wire, int part, pp_stage_info *info) {
    const pp_aligned_pair *pair = (const pp_aligned_pair *)wire;
    int delays_seen = 0;
    info->input_count = 2;
    for (int side = 0; side < 2; side++) {
        const pp_ring *delay = &pair->delays[side];
        info->inputs[side] = pp_last_part(wire->inputs[side]);
        if (delay->capacity == 0) continue;
        if (delays_seen == part) {
            pp_describe_delay(wire->inputs[side], delay, info);
            return;
        }
        info->inputs[side] = wire->first_part + delays_seen++;
        info->state_bytes -= pp_ring_bytes(delay);
    }
}

void *pp_pair_open(pp_builder *builder, size_t bytes, const pp_wire *left, const pp_wire *right,
                   const char *op, pp_pair_writer *write) {
    static const pp_stage_ops ops = {ready, reset, run, describe};
    pp_aligned_pair *pair = right ? pp_stage_open(builder, bytes, &ops, left, "Join", op) : NULL;
    if (!pair) return NULL;
    pp_wire *wire = &pair->wire;
    wire->inputs[1] = (pp_wire *)right;
    wire->timing = pp_timing_after_join(left->timing, right->timing);
    wire->flow = PP_SHORTCUTS ? flow : flow_any;
    pair->write = write;
    pair->most_frames = SIZE_MAX;
    for (int side = 0; side < 2; side++) {
        const pp_wire *own = wire->inputs[side];
        const int64_t lead =
            left == right ? 0 : pp_timing_lead(own->timing, wire->inputs[!side]->timing);
        pair->delays[side] = pp_ring_plan(&wire->layout, lead, own->facts.frame_bytes);
        wire->parts += lead > 0;
    }
    return pair;
}
