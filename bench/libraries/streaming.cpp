#include "libraries/streaming.hpp"

extern "C" {
#include "core/history.h"
#include "core/signal.h"
}

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

size_t Shape::in_bytes() const {
    size_t bytes = batch * channels * pp_dtype_bytes(dtype);
    for (const job_axis &axis : axes)
        bytes *= axis.size;
    return bytes;
}

size_t Shape::out_bytes() const {
    size_t bytes = batch * channels * pp_dtype_bytes(dtype);
    for (const job_axis &axis : axes)
        bytes *= axis_windows(&axis);
    return bytes;
}

bool Shape::is_reduction() const {
    const job_axis &axis = axes[0];
    return axes.size() == 1 && axis.pad == 0 && axis.kernel * axis_windows(&axis) == axis.size &&
           (axis.stride == axis.kernel || axis.size == axis.kernel);
}

namespace {

enum Layout { DENSE, PLANAR, BLOCKS_OF_16, LAYOUTS };

// BLOCKS_FIRST pools each pulse to one frame, and then pools those.
enum Order {
    FRAME_FIRST,
    TIME_FIRST,
    EACH_AXIS_FIRST,
    TIME_THEN_EACH_AXIS,
    FUSED,
    BLOCKS_FIRST,
    ORDERS
};
const char *const order_names[ORDERS] = {"time last",           "time first", "by axis, time last",
                                         "by axis, time first", "fused",      "over block results"};

static_assert(STREAMING_WAYS == int{LAYOUTS} * ORDERS * MOST_OPERATORS * MOST_OPERATORS);

// Where a pass finds the frames of its windows.
enum class Store {
    NONE,    // in the pulse
    RING,    // a frame a pulse, so one window; the order of its taps does not matter
    SLIDING, // in a row, with room to spare
    SHIFTED  // in planes, each moved back on every pulse to keep them one tensor
};

struct Pass {
    const Operator *call;
    Shape shape;
    job time{}; // axes[0] is the time axis as this pass sees it
    bool pools_time = false;

    Kernel kernel{};
    Store store = Store::NONE;
    std::unique_ptr<char, decltype(&free)> buffer{nullptr, free};
    history recent{};
    size_t frame_bytes = 0, slot = 0, wait = 0;

    bool prepare();
    void *inlet();
    bool run(const void *in, void *out);
};

bool Pass::prepare() {
    kernel = call->prepare(shape);
    if (!kernel) return false;
    const job_axis &axis = time.axes[0];
    wait = job_first_wait(&time);
    frame_bytes = shape.in_bytes() / shape.batch / shape.axes[0].size;
    if (!pools_time || (axis.size == shape.axes[0].size && wait == axis.kernel))
        store = Store::NONE;
    else if (shape.batch > 1)
        store = Store::SHIFTED;
    else
        store = axis.size == 1 ? Store::RING : Store::SLIDING;

    if (store == Store::SLIDING) recent = history_create(&time, frame_bytes);
    buffer.reset(recent.frames ? recent.frames
                               : static_cast<char *>(allocate(shape.in_bytes() *
                                                              (store == Store::SHIFTED ? 2 : 1))));
    return true;
}

// Where the pass before this one should write, so that nothing is copied twice.
void *Pass::inlet() {
    switch (store) {
    case Store::RING: return buffer.get() + slot * frame_bytes;
    case Store::SLIDING: return history_next(&recent);
    case Store::SHIFTED: return buffer.get() + shape.in_bytes();
    default: return buffer.get();
    }
}

// Returns whether the pulse completed any window.
bool Pass::run(const void *in, void *out) {
    const job_axis &axis = time.axes[0];
    if (store == Store::RING) {
        if (in != inlet()) memcpy(inlet(), in, frame_bytes);
        if (++slot == axis.kernel) slot = 0;
        if (--wait) return false;
        wait = axis.stride;
        in = buffer.get();
    } else if (store == Store::SLIDING) {
        if (!history_push(&recent, in, &in)) return false;
    } else if (store == Store::SHIFTED) {
        const size_t pulse_bytes = axis.size * frame_bytes,
                     plane_bytes = shape.axes[0].size * frame_bytes;
        for (size_t p = 0; p < shape.batch; p++) {
            char *plane = buffer.get() + p * plane_bytes;
            memmove(plane, plane + pulse_bytes, plane_bytes - pulse_bytes);
            memcpy(plane + plane_bytes - pulse_bytes,
                   static_cast<const char *>(in) + p * pulse_bytes, pulse_bytes);
        }
        in = buffer.get();
    }
    kernel(in, out);
    return true;
}

struct Stream {
    std::vector<Pass> passes;
    size_t room = 0;
};

size_t push(void *state, const void *in, void *out) {
    Stream &stream = *static_cast<Stream *>(state);
    for (size_t i = 0; i < stream.passes.size(); i++) {
        void *target = i + 1 < stream.passes.size() ? stream.passes[i + 1].inlet() : out;
        if (!stream.passes[i].run(in, target)) return 0;
        in = target;
    }
    return stream.room;
}

// Lays passes end to end. `rest` is the part of the job that is still to be done.
struct Planner {
    job rest;
    size_t planes;
    std::vector<Pass> passes{};

    size_t cells(int from, int to) const {
        size_t product = 1;
        for (int a = from; a < to; a++)
            product *= rest.axes[a].size;
        return product;
    }

    void mark_done(int axis, size_t size) {
        rest.axes[axis] = {size, 1, 1, 1, 0};
    }

    void add_frame_axes(const Operator *call, int first, int last) {
        Shape shape{rest.dtype,
                    rest.op,
                    planes * cells(0, first),
                    {rest.axes + first, rest.axes + last + 1},
                    cells(last + 1, rest.rank + 1) / planes};
        passes.push_back({call, shape, rest});
        for (int a = first; a <= last; a++)
            mark_done(a, axis_windows(&rest.axes[a]));
    }

    // Pools time, and in the same call the frame's axes up to `last`.
    void add_time(const Operator *call, int last) {
        // With one frame a pulse and no other axis, the planes are just the cells of that frame.
        const size_t batch = job_pulse(&rest) == 1 && last == 0 ? 1 : planes;
        Shape shape{rest.dtype,
                    rest.op,
                    batch,
                    {rest.axes, rest.axes + last + 1},
                    cells(last + 1, rest.rank + 1) / batch};
        const size_t room = job_room(&rest);
        job_axis &time = shape.axes[0];
        const size_t after_last_window = batch > 1 ? time.stride - job_first_wait(&rest) : 0;
        time.size = time.kernel + (room - 1) * time.stride + after_last_window;
        passes.push_back({call, shape, rest, true});
        for (int a = 0; a <= last; a++)
            mark_done(a, a ? axis_windows(&rest.axes[a]) : room);
    }

    void add_blocks(const Operator *call) {
        const job_axis time = rest.axes[0];
        rest.axes[0] = {time.size, time.size, time.size, 1, 0};
        add_time(call, 0);
        rest.axes[0] = {1, time.kernel / time.size, time.stride / time.size, 1, 0};
    }
};

// Returns 0 if the layout does not apply, or is the same as an earlier one.
size_t count_planes(const job *j, Layout layout) {
    const size_t channels = job_channels(j);
    if (layout == DENSE) return 1;
    if (axis_is_pooled(&j->axes[j->rank]) || channels == 1 || channels > MOST_PLANES) return 0;
    if (layout == PLANAR) return channels;
    return channels > 16 && channels % 16 == 0 ? channels / 16 : 0;
}

// No passes, if the order does not apply or is the same as an earlier one.
std::vector<Pass> plan(const job *j, size_t planes, Order order, const Operator *time_call,
                       const Operator *other_call) {
    int last = j->rank;
    while (last > 0 && !axis_is_pooled(&j->axes[last]))
        last--;
    const job_axis &time = j->axes[0];
    const bool whole_strides = time.size % time.stride == 0;
    const bool by_axis = order == EACH_AXIS_FIRST || order == TIME_THEN_EACH_AXIS;
    const bool time_first = order == TIME_FIRST || order == TIME_THEN_EACH_AXIS;
    Planner planner{*j, planes};
    if (order == BLOCKS_FIRST) {
        if (last > 0 || whole_strides || time.stride % time.size || time.kernel % time.size)
            return {};
        planner.add_blocks(other_call);
        planner.add_time(time_call, 0);
    } else if (order == FUSED) {
        if (time_call != other_call || (!whole_strides && planes > 1)) return {};
        planner.add_time(time_call, last);
    } else if (last > (by_axis ? 1 : 0)) {
        if (time_first) planner.add_time(time_call, 0);
        for (int a = 1; a <= (by_axis ? last : 1); a++)
            planner.add_frame_axes(other_call, a, by_axis ? a : last);
        if (!time_first) planner.add_time(time_call, 0);
    }
    return std::move(planner.passes);
}

size_t take_digit(int &way, int base) {
    const int digit = way % base;
    way /= base;
    return static_cast<size_t>(digit);
}

} // namespace

bool create_streamed(const std::vector<Operator> &operators, const job *j, int way,
                     contender *made) {
    const size_t other = take_digit(way, MOST_OPERATORS), time = take_digit(way, MOST_OPERATORS);
    const auto order = static_cast<Order>(take_digit(way, ORDERS));
    const auto layout = static_cast<Layout>(way);
    const size_t planes = count_planes(j, layout);
    if (!planes || std::max(time, other) >= operators.size()) return false;

    auto stream = std::make_unique<Stream>();
    stream->passes = plan(j, planes, order, &operators[time], &operators[other]);
    stream->room = job_room(j);
    std::vector<Pass> &passes = stream->passes;
    if (passes.empty() ||
        !std::all_of(passes.begin(), passes.end(),
                     [](Pass &p) { return p.call->applies(p.shape); }) ||
        !std::all_of(passes.begin(), passes.end(), [](Pass &p) { return p.prepare(); }))
        return false;

    std::string method = passes.front().call->name;
    if (passes.back().call != passes.front().call)
        method += std::string(" then ") + passes.back().call->name;
    if (order != FUSED || job_pools_frames(j)) method += std::string(", ") + order_names[order];
    if (layout != DENSE) method += layout == PLANAR ? ", planar" : ", channels in blocks of 16";
    *made = {stream.release(), push, [](void *state) { delete static_cast<Stream *>(state); },
             planes, ""};
    append(made->method, sizeof made->method, "%s", method.c_str());
    return true;
}
