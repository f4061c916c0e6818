#include "libraries/streaming.hpp"

#include <xnnpack.h>

#include <cmath>
#include <memory>

namespace {

using Handle = std::shared_ptr<xnn_operator>;

void require(xnn_status status) {
    if (status != xnn_status_success) fail("XNNPACK fails with status %d", status);
}

// Calls one of XNNPACK's constructors, which all end in flags and a place for the result.
template <typename Create, typename... Arguments>
Handle make(Create create, Arguments... arguments) {
    xnn_operator_t made = nullptr;
    require(xnn_initialize(nullptr));
    require(create(arguments..., 0, &made));
    return {made, xnn_delete_operator};
}

// Setting up again with the same sizes only moves the pointers: the tables are kept.
template <typename Cell, typename... Sizes, typename Setup>
Kernel as_kernel(const Handle &handle, Setup setup, Sizes... sizes) {
    return [=](const void *in, void *out) {
        require(setup(handle.get(), sizes..., static_cast<const Cell *>(in),
                      static_cast<Cell *>(out), nullptr));
        require(xnn_run_operator(handle.get(), nullptr));
    };
}

Kernel pool(const Shape &shape) {
    const job_axis across = shape.axes.back();
    const job_axis down = shape.axes.size() == 2 ? shape.axes[0] : job_axis{1, 1, 1, 1, 0};
    const size_t channels = shape.channels;
    const auto narrow = [](size_t value) { return static_cast<uint32_t>(value); };
    const auto windowed = [&](auto create, auto... rest) {
        return make(create, narrow(down.pad), narrow(across.pad), narrow(down.pad),
                    narrow(across.pad), narrow(down.kernel), narrow(across.kernel),
                    narrow(down.stride), narrow(across.stride), rest...);
    };
    const uint8_t low = 0, high = UINT8_MAX;
    if (shape.is_float())
        return as_kernel<float>(shape.is_max()
                                    ? windowed(xnn_create_max_pooling2d_nhwc_f32, 1u, 1u, channels,
                                               channels, channels, -INFINITY, INFINITY)
                                    : windowed(xnn_create_average_pooling2d_nhwc_f32, channels,
                                               channels, channels, -INFINITY, INFINITY),
                                shape.is_max() ? xnn_setup_max_pooling2d_nhwc_f32
                                               : xnn_setup_average_pooling2d_nhwc_f32,
                                shape.batch, down.size, across.size);
    return as_kernel<uint8_t>(
        shape.is_max() ? windowed(xnn_create_max_pooling2d_nhwc_u8, 1u, 1u, channels, channels,
                                  channels, low, high)
                       : windowed(xnn_create_average_pooling2d_nhwc_qu8, channels, channels,
                                  channels, low, 1.0f, low, 1.0f, low, high),
        shape.is_max() ? xnn_setup_max_pooling2d_nhwc_u8 : xnn_setup_average_pooling2d_nhwc_qu8,
        shape.batch, down.size, across.size);
}

Kernel global_average(const Shape &shape) {
    const size_t rows = shape.batch * axis_windows(&shape.axes[0]), channels = shape.channels;
    if (channels == 1)
        return as_kernel<float>(
            make(xnn_create_global_average_pooling_ncw_f32, rows, -INFINITY, INFINITY),
            xnn_setup_global_average_pooling_ncw_f32, size_t{1}, shape.axes[0].kernel);
    return as_kernel<float>(make(xnn_create_global_average_pooling_nwc_f32, channels, channels,
                                 channels, -INFINITY, INFINITY),
                            xnn_setup_global_average_pooling_nwc_f32, rows, shape.axes[0].kernel);
}

// Its element-wise kernels use wider vectors than its pooling does.
Kernel maximum_of_taps(const Shape &shape) {
    return [handle = make(xnn_create_maximum_nd_f32), taps = shape.axes[0].kernel,
            step = shape.channels,
            cells = shape.out_bytes() / sizeof(float)](const void *in, void *out) {
        const auto *first = static_cast<const float *>(in);
        auto *result = static_cast<float *>(out);
        for (size_t tap = 1; tap < taps; tap++) {
            require(xnn_setup_maximum_nd_f32(handle.get(), 1, &cells, 1, &cells,
                                             tap == 1 ? first : result, first + tap * step, result,
                                             nullptr));
            require(xnn_run_operator(handle.get(), nullptr));
        }
    };
}

bool taps_are_runs(const Shape &s) {
    const job_axis &axis = s.axes[0];
    return s.is_float() && s.is_max() && s.batch == 1 && s.axes.size() == 1 && axis.pad == 0 &&
           (axis.stride == 1 || axis_windows(&axis) == 1);
}

bool create(const job *j, int way, contender *made) {
    return create_streamed(
        {{"pooling", [](const Shape &s) { return s.axes.size() <= 2; }, pool},
         {"global average",
          [](const Shape &s) { return s.is_float() && !s.is_max() && s.is_reduction(); },
          global_average},
         {"maximum", taps_are_runs, maximum_of_taps}},
        j, way, made);
}

} // namespace

const peer xnnpack_peer = {"XNNPACK", STREAMING_WAYS, create};
