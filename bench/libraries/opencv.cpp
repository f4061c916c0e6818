#include "libraries/streaming.hpp"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace {

int narrow(size_t value) {
    return static_cast<int>(value);
}

// A header over memory that is not OpenCV's.
cv::Mat view(const Shape &shape, const void *data, size_t rows, size_t columns, size_t channels = 1,
             size_t row_bytes = cv::Mat::AUTO_STEP) {
    return {narrow(rows), narrow(columns),
            CV_MAKETYPE(shape.is_float() ? CV_32F : CV_8U, narrow(channels)),
            const_cast<void *>(data), row_bytes};
}

template <typename One> Kernel over_batch(size_t batch, const Shape &shape, One one) {
    return [=, in_step = shape.in_bytes() / batch,
            out_step = shape.out_bytes() / batch](const void *in, void *out) {
        for (size_t i = 0; i < batch; i++)
            one(static_cast<const char *>(in) + i * in_step,
                static_cast<char *>(out) + i * out_step);
    };
}

// One axis with stride 1, and either no padding or enough to keep its size.
bool is_filter(const Shape &s) {
    const job_axis &axis = s.axes[0];
    return s.axes.size() == 1 && axis.stride == 1 &&
           (axis.pad == 0 || axis_windows(&axis) == axis.size);
}

// A filter reads beyond the region that it is given, so no border is computed in vain.
Kernel filter(const Shape &shape) {
    const job_axis axis = shape.axes[0];
    const size_t windows = axis_windows(&axis);
    const bool along_rows = shape.channels == 1;
    const auto oriented = [=](size_t along, size_t across) {
        return along_rows ? cv::Point(narrow(along), narrow(across))
                          : cv::Point(narrow(across), narrow(along));
    };
    const size_t across = along_rows ? shape.batch : shape.channels;
    const cv::Size in_size = oriented(axis.size, across), out_size = oriented(windows, across);
    const cv::Size window = oriented(axis.kernel, 1);
    const cv::Point anchor = oriented(axis.pad, 0);
    const cv::Mat element = cv::getStructuringElement(cv::MORPH_RECT, window);
    const int type = shape.is_float() ? CV_32F : CV_8U;
    const bool is_max = shape.is_max();
    return over_batch(along_rows ? 1 : shape.batch, shape, [=](const void *in, void *out) {
        const cv::Mat source =
            cv::Mat(in_size, type, const_cast<void *>(in))(cv::Rect({0, 0}, out_size));
        cv::Mat target(out_size, type, out);
        if (is_max)
            cv::dilate(source, target, element, anchor);
        else
            cv::blur(source, target, window, anchor, cv::BORDER_CONSTANT);
    });
}

Kernel reduce(const Shape &shape) {
    const size_t kernel = shape.axes[0].kernel, rows = shape.batch * axis_windows(&shape.axes[0]);
    const int op = shape.is_max() ? cv::REDUCE_MAX : cv::REDUCE_AVG;
    if (shape.channels <= 4)
        return [=](const void *in, void *out) {
            cv::reduce(view(shape, in, rows, kernel, shape.channels),
                       view(shape, out, rows, 1, shape.channels), 1, op);
        };
    return over_batch(rows, shape, [=](const void *in, void *out) {
        cv::reduce(view(shape, in, kernel, shape.channels), view(shape, out, 1, shape.channels), 0,
                   op);
    });
}

bool is_downscale(const Shape &s) {
    const auto tiles = [](const job_axis &axis) {
        return axis.pad == 0 && axis.stride == axis.kernel && axis.size % axis.kernel == 0;
    };
    return !s.is_max() && s.axes.size() == 2 && s.channels <= 4 && tiles(s.axes[0]) &&
           tiles(s.axes[1]);
}

Kernel downscale(const Shape &shape) {
    const job_axis down = shape.axes[0], across = shape.axes[1];
    return over_batch(shape.batch, shape, [=](const void *in, void *out) {
        cv::Mat target =
            view(shape, out, axis_windows(&down), axis_windows(&across), shape.channels);
        cv::resize(view(shape, in, down.size, across.size, shape.channels), target, target.size(),
                   0, 0, cv::INTER_AREA);
    });
}

// Each tap is a strided view, and the views are joined by max, by add, or two by addWeighted.
bool is_tap_join(const Shape &s) {
    const job_axis &axis = s.axes[0];
    return s.axes.size() == 1 && axis.kernel <= 256 && (axis.stride == 1 || s.channels >= 16) &&
           (s.is_max() ? axis.pad * 2 < axis.kernel
                       : axis.pad == 0 && (s.is_float() || axis.kernel == 2));
}

Kernel join_taps(const Shape &shape) {
    const job_axis axis = shape.axes[0];
    const size_t windows = axis_windows(&axis),
                 row_bytes = shape.channels * pp_dtype_bytes(shape.dtype);
    return over_batch(shape.batch, shape, [=](const char *in, char *out) {
        // Windows `from` up to `to` of a tap, or of the result. Rows that touch are given as one.
        const auto rows = [&](const char *first, size_t from, size_t to, size_t stride) {
            if (axis.stride == 1) return view(shape, first, 1, (to - from) * shape.channels);
            return view(shape, first, to - from, shape.channels, 1, stride * row_bytes);
        };
        const auto tap = [&](size_t index, size_t from, size_t to) {
            return rows(in + (from * axis.stride + index - axis.pad) * row_bytes, from, to,
                        axis.stride);
        };
        // The tap after the padding is real in every window, so the result starts from it.
        const cv::Mat start = tap(axis.pad, 0, windows);
        bool started = false;
        for (size_t step = 1; step < axis.kernel; step++) {
            const size_t index = (axis.pad + step) % axis.kernel;
            const size_t from = index < axis.pad ? divide_up(axis.pad - index, axis.stride) : 0;
            const size_t to =
                smaller(windows, divide_up(axis.size + axis.pad - index, axis.stride));
            cv::Mat result = rows(out + from * row_bytes, from, to, 1);
            if (!started && to - from < windows)
                start.copyTo(rows(out, 0, windows, 1)), started = true;
            const cv::Mat &so_far = started ? result : start;
            const double weight = 1 / static_cast<double>(axis.kernel);
            if (shape.is_max())
                cv::max(so_far, tap(index, from, to), result);
            else if (step + 1 < axis.kernel)
                cv::add(so_far, tap(index, from, to), result);
            else
                cv::addWeighted(so_far, weight, tap(index, from, to), weight, 0, result);
            started = true;
        }
    });
}

// Intel's IPP speeds up some calls. In others it runs CPUID for every row, which takes microseconds
// in a virtual machine. So each call is tried with it and without it.
template <Kernel (*prepare)(const Shape &), bool use_ipp> Kernel switching_ipp(const Shape &shape) {
    return [kernel = prepare(shape)](const void *in, void *out) {
        cv::ipp::setUseIPP(use_ipp);
        kernel(in, out);
    };
} // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a std::function's storage

template <bool use_ipp> std::vector<Operator> operators(const job *j) {
    return {{"element-wise", is_tap_join, switching_ipp<join_taps, use_ipp>},
            {"resize", is_downscale, switching_ipp<downscale, use_ipp>},
            {"reduce", [](const Shape &s) { return s.is_float() && s.is_reduction(); },
             switching_ipp<reduce, use_ipp>},
            {j->op == PP_POOL_MAX ? "dilate" : "blur", is_filter, switching_ipp<filter, use_ipp>}};
}

bool create(const job *j, int way, contender *made) {
    cv::setNumThreads(0);
    if (way < STREAMING_WAYS) return create_streamed(operators<false>(j), j, way, made);
    if (!create_streamed(operators<true>(j), j, way - STREAMING_WAYS, made)) return false;
    append(made->method, sizeof made->method, ", IPP");
    return true;
}

} // namespace

const peer opencv_peer = {"OpenCV", 2 * STREAMING_WAYS, create};
