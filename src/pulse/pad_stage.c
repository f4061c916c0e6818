/** `pad` and `delay`: stages that add real frames at the ends of a stream. */
#include <string.h>

#include "core/copy.h"
#include "pulse/builder.h"

typedef struct pad_stage {
    pp_wire wire;
    int64_t before, after;
    pp_pad_mode mode;
    int64_t awaited; /* frames that must arrive before the first can be added */
    pp_ring recent;  /* the newest frames taken, for edge and reflect to copy */
    double value;    /* a cell of the stream's type */
} pad_stage;

static int64_t ready(const pp_wire *wire, const int64_t arrived[2], bool ended) {
    const pad_stage *pad = (const pad_stage *)wire;
    if (pad->mode != PP_PAD_CONSTANT && arrived[0] < (ended ? 1 : pad->awaited)) return 0;
    return pp_min(pp_plus(pp_plus(pad->before, arrived[0]), ended ? pad->after : 0),
                  PP_OPEN_ENDED - 1);
}

static void reset(const pp_wire *wire, char *state) {
    pp_ring_clear(&((const pad_stage *)wire)->recent, state);
}

/* The input frame that stands at `position`, which may be outside the `length` that there are. */
static int64_t source_of(pp_pad_mode mode, int64_t position, int64_t length) {
    if (mode == PP_PAD_EDGE || length == 1) return pp_max(pp_min(position, length - 1), 0);
    const int64_t period = 2 * (length - 1);
    const int64_t phase = (position < 0 ? -position : position) % period;
    return phase < length ? phase : period - phase;
}

/* Writes the frames from input position `from` on, none of which is still on offer. */
static void write_own(const pad_stage *pad, const char *state, char *out, int64_t from,
                      size_t count, int64_t taken) {
    const size_t bytes = pad->wire.facts.frame_bytes;
    if (pad->mode == PP_PAD_CONSTANT) {
        pp_fill(out, count * bytes, &pad->value, pp_dtype_bytes(pad->wire.facts.dtype));
        return;
    }
    const int64_t oldest = taken - (int64_t)pp_ring_held(&pad->recent, state);
    for (size_t i = 0; i < count; i++) {
        const int64_t age = source_of(pad->mode, from + (int64_t)i, taken) - oldest;
        memcpy(out + i * bytes, pp_ring_at(&pad->recent, state, (size_t)age, NULL), bytes);
    }
}

static int64_t take(const pad_stage *pad, char *state, pp_offer *in, size_t count) {
    pp_ring_remember(&pad->recent, state, in->frames, count);
    pp_offer_take(in, count, pad->wire.facts.frame_bytes);
    return (int64_t)count;
}

static size_t flow(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                   const pp_flow_extras *extras) {
    (void)extras;
    memcpy(out, in, frames * wire->facts.frame_bytes);
    pp_ring_remember(&((const pad_stage *)wire)->recent, state, in, frames);
    return frames;
}

static size_t run(const pp_wire *wire, char *state, pp_turn *turn) {
    const pad_stage *pad = (const pad_stage *)wire;
    const size_t bytes = wire->facts.frame_bytes;
    pp_offer *in = &turn->in[0];
    int64_t taken = turn->port->consumed[0];
    taken += take(pad, state, in, pp_at_most(in->count, pp_max(pad->awaited - taken, 0)));
    if (taken < pp_min(pad->awaited, turn->input_total)) return 0;

    /* The padding in front, and the frames that it waited for. */
    const int64_t position = turn->port->produced - pad->before;
    size_t made = pp_at_most(turn->room, pp_max(taken - position, 0));
    write_own(pad, state, turn->out, position, made, taken);
    turn->owes = position + (int64_t)made < taken;

    const size_t passed = pp_min_size(in->count, turn->room - made);
    memcpy(turn->out + made * bytes, in->frames, passed * bytes);
    taken += take(pad, state, in, passed);
    made += passed;

    /* The runner leaves no more room than the padding behind will fill. */
    if (taken < turn->input_total) return made;
    write_own(pad, state, turn->out + made * bytes, position + (int64_t)made, turn->room - made,
              taken);
    return turn->room;
}

static void describe(const pp_wire *wire, int part, pp_stage_info *info) {
    (void)part;
    info->before = ((const pad_stage *)wire)->before;
    info->after = ((const pad_stage *)wire)->after;
}

static const pp_wire *add_pad(pp_builder *builder, const pp_wire *source, const pp_pad *spec) {
    static const pp_stage_ops ops = {ready, reset, run, describe};
    static const char *const modes[] = {"constant", "edge", "reflect"};
    if (spec->before == 0 && spec->after == 0) return source;
    pad_stage *pad = pp_stage_open(builder, sizeof *pad, &ops, source, "Pad", modes[spec->mode]);
    if (!pad) return NULL;
    pad->before = spec->before;
    pad->after = spec->after;
    pad->mode = spec->mode;
    pp_store_number(&pad->value, source->facts.dtype, spec->value);
    int64_t kept = 0;
    if (spec->mode != PP_PAD_CONSTANT) {
        const bool reflects = spec->mode == PP_PAD_REFLECT;
        pad->awaited = reflects && spec->before ? spec->before + 1 : spec->before > 0;
        kept = reflects ? pp_max(spec->before, spec->after) + 1 : 1;
    }
    pad->wire.flow = flow;
    pad->wire.flows_from = pp_plus(pad->before, pp_max(pad->awaited, 1));
    pad->recent = pp_ring_plan(&pad->wire.layout, kept, source->facts.frame_bytes);
    pad->wire.timing = pp_timing_after_pad(source->timing, spec->before, spec->after, spec->mode);
    return pp_stage_close(builder, &pad->wire);
}

const pp_wire *pp_add_pad(pp_builder *builder, const pp_wire *source, const pp_pad *pad) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_struct(builder, pad) ||
        !pp_builder_check_frames(builder, pad->before, "before") ||
        !pp_builder_check_frames(builder, pad->after, "after")) {
        return NULL;
    }
    if ((unsigned)pad->mode <= PP_PAD_REFLECT) return add_pad(builder, source, pad);
    return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "mode",
                           "a pad's mode is constant, edge or reflect");
}

const pp_wire *pp_add_delay(pp_builder *builder, const pp_wire *source, int64_t frames) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_frames(builder, frames, "n"))
        return NULL;
    return add_pad(builder, source, &(pp_pad){.before = frames});
}
