/** Checks a pool's spec against its input, and works out the window on each axis. */
#include <math.h>

#include "pulse/pool_stage.h"

const char *pp_pool_op_name(pp_pool_op op) {
    static const char *const names[] = {"", "max", "min", "sum", "avg", "rms", "lp"};
    return names[op];
}

/* A macro, so that a build without messages holds none of the text. */
#define refuse(builder, argument, message)                                                         \
    pp_builder_fail(builder, PP_ERROR_CHAIN, argument, message)

static bool check_operation(pp_builder *builder, const pp_wire *source, pp_pool *spec) {
    if (spec->op < PP_POOL_MAX || spec->op > PP_POOL_LP) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL,
                               "%d is no pool; use one such as PP_POOL_MAX", (int)spec->op);
    }
    if (spec->op >= PP_POOL_RMS &&
        !pp_builder_check_float(builder, source, pp_pool_op_name(spec->op)))
        return false;
    if (spec->indices && spec->op > PP_POOL_MIN)
        return refuse(builder, "indices", "only max and min give indices");
    if (spec->include_pad && spec->op != PP_POOL_AVG && spec->op != PP_POOL_RMS) {
        return refuse(builder, "include_pad",
                      "only avg and rms have a divisor for padding to count in");
    }
    if (spec->p != 0 && spec->op != PP_POOL_LP) return refuse(builder, "p", "only lp takes a p");
    if (spec->p == 0) spec->p = 2;
    return (spec->p > 0 && isfinite(spec->p)) ||
           refuse(builder, "p", "lp needs a finite p above 0");
}

/* The first option that says anything about `axis`, the kernel aside; NULL if none does. */
static const char *option_on(const pp_pool *spec, int axis, pp_padding allowed) {
    if (spec->stride[axis] != 0 && spec->stride[axis] != 1) return "stride";
    if (spec->dilation[axis] != 0 && spec->dilation[axis] != 1) return "dilation";
    const bool pads = spec->padding[axis] != PP_PADDING_EXPLICIT && spec->padding[axis] != allowed;
    return pads || spec->before[axis] || spec->after[axis] ? "pad" : NULL;
}

static bool check_absent_axis(pp_builder *builder, const pp_pool *spec, int axis, int rank) {
    const bool has_taps = spec->kernel[axis] != 0 && spec->kernel[axis] != 1;
    const char *option = has_taps ? "kernel" : option_on(spec, axis, PP_PADDING_EXPLICIT);
    return !option || pp_builder_fail(builder, PP_ERROR_CHAIN, option,
                                      "the stream has only %d axes, time included", rank + 1);
}

static bool resolve_whole_axis(pp_builder *builder, pp_pool_shape *shape, int axis,
                               int64_t length) {
    const pp_pool *spec = &shape->spec;
    const char *option = option_on(spec, axis, axis ? PP_PADDING_EXPLICIT : PP_PADDING_CAUSAL);
    if (option)
        return refuse(
            builder, option,
            "an axis with k=all takes no stride, dilation or padding, except pad=causal in time");
    const int64_t taps = axis ? length : 1;
    shape->windows[axis] = (pp_window){.kernel = taps, .stride = 1, .dilation = 1, .span = taps};
    if (axis) return true;
    const bool running = spec->padding[0] == PP_PADDING_CAUSAL;
    shape->reach = running ? PP_REACH_RUNNING : PP_REACH_WHOLE;
    return !(running && spec->include_pad) ||
           refuse(builder, "include_pad", "a running k=all has no padding to count");
}

static bool resolve_count(pp_builder *builder, int64_t given, const char *argument,
                          int64_t *count) {
    *count = given ? given : 1;
    if (given >= 0 && given <= PP_MAX_COUNT) return true;
    return pp_builder_fail(builder, given < 0 ? PP_ERROR_CHAIN : PP_ERROR_LIMIT, argument,
                           "a %s must be from 1 to %d", argument, PP_MAX_COUNT);
}

static bool resolve_taps(pp_builder *builder, const pp_pool *spec, int axis, pp_window *window) {
    if (!resolve_count(builder, spec->kernel[axis], "kernel", &window->kernel) ||
        !resolve_count(builder, spec->stride[axis], "stride", &window->stride) ||
        !resolve_count(builder, spec->dilation[axis], "dilation", &window->dilation)) {
        return false;
    }
    if (window->kernel == 1) window->dilation = 1;
    window->span = (window->kernel - 1) * window->dilation + 1;
    if (window->span <= PP_MAX_COUNT) return true;
    return pp_builder_fail(builder, PP_ERROR_LIMIT, "dilation",
                           "the window spans %lld, past the limit of %d", (long long)window->span,
                           PP_MAX_COUNT);
}

static bool resolve_padding(pp_builder *builder, const pp_pool *spec, int axis, pp_window *window) {
    window->before = spec->before[axis];
    window->after = spec->after[axis];
    window->ceil = spec->ceil;
    if ((unsigned)spec->padding[axis] > PP_PADDING_SAME_LOWER ||
        (spec->padding[axis] != PP_PADDING_EXPLICIT && (window->before || window->after))) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "pad",
                               "an axis takes either a kind of padding or amounts of it");
    }
    if (pp_min(window->before, window->after) >= 0 &&
        pp_max(window->before, window->after) < window->span)
        return true;
    return pp_builder_fail(
        builder, PP_ERROR_CHAIN, "pad",
        "the window spans %lld on axis %d, so each side's padding must be from 0 to %lld%s",
        (long long)window->span, axis, (long long)window->span - 1,
        axis ? "" : "; the pad stage adds any amount");
}

/* `same` puts most in front when the last stride has one frame, and least when it is full. */
static bool pad_time(pp_builder *builder, const pp_facts *input, pp_pool_shape *shape) {
    pp_window *window = &shape->windows[0];
    pp_window least = *window;
    pp_window_pad(&least, shape->spec.padding[0], window->stride);
    pp_window_pad(window, shape->spec.padding[0], 1);
    if (least.before == window->before) return true;
    if (input->has_length) {
        pp_window_pad(window, shape->spec.padding[0], input->length);
        return shape->needs_length = true;
    }
    return pp_builder_fail(
        builder, PP_ERROR_CHAIN, "pad",
        "this padding depends on the stream's length, which is not known; give the "
        "length, or explicit padding from pad=%lld:%lld to pad=%lld:%lld",
        (long long)least.before, (long long)least.after, (long long)window->before,
        (long long)window->after);
}

static bool resolve_axis(pp_builder *builder, const pp_facts *input, pp_pool_shape *shape,
                         int axis) {
    const pp_pool *spec = &shape->spec;
    const int64_t length = axis ? input->shape[axis - 1] : 0;
    pp_window *window = &shape->windows[axis];
    if (spec->kernel[axis] == PP_ALL) return resolve_whole_axis(builder, shape, axis, length);
    if (!resolve_taps(builder, spec, axis, window) || !resolve_padding(builder, spec, axis, window))
        return false;
    if (axis == 0) return pad_time(builder, input, shape);
    pp_window_pad(window, spec->padding[axis], length);
    if (pp_window_count(window, length) > 0) return true;
    return pp_builder_fail(builder, PP_ERROR_CHAIN, "kernel",
                           "the window spans %lld on axis %d, which has only %lld cells; use a "
                           "smaller one, or padding",
                           (long long)window->span, axis, (long long)length);
}

static bool check_built(pp_builder *builder, const pp_pool_shape *shape, int rank) {
    const char *part = NULL;
    if (!PP_WITH_INDICES && shape->spec.indices) part = "indices";
    if (!PP_WITH_TOTALS && shape->reach != PP_REACH_WINDOW) part = "totals";
    if (!PP_WITH_LP && shape->spec.op == PP_POOL_LP) part = "lp";
    for (int axis = 1; !PP_WITH_FRAME_POOLS && axis <= rank; axis++) {
        if (shape->windows[axis].kernel > 1 || shape->windows[axis].stride > 1)
            part = "frame_pools";
    }
    return !part || pp_builder_fail(builder, PP_ERROR_UNSUPPORTED, NULL,
                                    "this build leaves out %s, through PULSEPOOL_WITHOUT", part);
}

/* Without include_pad, a divisor counts real cells, and a frame has few enough of those. */
static bool check_divisor(pp_builder *builder, const pp_pool_shape *shape, int rank) {
    int64_t taps = 1;
    for (int axis = 1; PP_WITH_FRAME_POOLS && shape->spec.include_pad && axis <= rank; axis++)
        taps = pp_times(taps, shape->windows[axis].kernel);
    return taps <= PP_MAX_COUNT ||
           pp_builder_fail(
               builder, PP_ERROR_LIMIT, "kernel",
               "with include_pad, a window may have %d taps at most on the frame's axes together",
               PP_MAX_COUNT);
}

bool pp_pool_resolve(pp_builder *builder, const pp_wire *source, const pp_pool *spec,
                     pp_pool_shape *shape) {
    *shape = (pp_pool_shape){.spec = *spec};
    bool fits = check_operation(builder, source, &shape->spec);
    for (int axis = 0; fits && axis < PP_MAX_AXES; axis++) {
        fits = axis <= source->facts.rank
                   ? resolve_axis(builder, &source->facts, shape, axis)
                   : check_absent_axis(builder, spec, axis, source->facts.rank);
    }
    return fits && check_divisor(builder, shape, source->facts.rank) &&
           check_built(builder, shape, source->facts.rank);
}
