#include "libraries/streaming.hpp"

#include <oneapi/dnnl/dnnl.hpp>

#include <cstring>

// From the OpenMP runtime that came with oneDNN, which has no header there.
extern "C" void omp_set_num_threads(int count);

namespace {

using dnnl::memory;
using Tag = memory::format_tag;

const dnnl::engine &cpu() {
    static const dnnl::engine engine =
        (omp_set_num_threads(1), dnnl::engine(dnnl::engine::kind::cpu, 0));
    return engine;
}

memory::dim dim(size_t value) {
    return static_cast<memory::dim>(value);
}

memory::data_type cell_type(const Shape &shape) {
    return shape.is_float() ? memory::data_type::f32 : memory::data_type::u8;
}

// Runs through the C API, which takes its arguments without building a map.
Kernel as_kernel(const dnnl::primitive_desc &description) {
    if (!description) return {};
    // The reference code is there to test the rest, and is far too slow to try on video.
    if (strstr(description.impl_info_str(), "ref") && description.src_desc().get_size() > 1 << 16)
        return {};
    return [primitive = dnnl::primitive(description), stream = dnnl::stream(cpu()),
            source = memory(description.src_desc(), cpu(), DNNL_MEMORY_NONE),
            target = memory(description.dst_desc(), cpu(), DNNL_MEMORY_NONE)](const void *in,
                                                                              void *out) {
        source.set_data_handle(const_cast<void *>(in));
        target.set_data_handle(out);
        const dnnl_exec_arg_t arguments[] = {{DNNL_ARG_SRC, source.get()},
                                             {DNNL_ARG_DST, target.get()}};
        if (dnnl_primitive_execute(primitive.get(), stream.get(), 2, arguments) != dnnl_success)
            fail("oneDNN cannot run a primitive that it has made");
    };
}

Kernel pool(const Shape &shape, size_t batch, size_t channels, Tag tag) {
    memory::dims in{dim(batch), dim(channels)}, out = in, kernel, strides, pads;
    for (const job_axis &axis : shape.axes) {
        in.push_back(dim(axis.size));
        out.push_back(dim(axis_windows(&axis)));
        kernel.push_back(dim(axis.kernel));
        strides.push_back(dim(axis.stride));
        pads.push_back(dim(axis.pad));
    }
    const auto algorithm = shape.is_max() ? dnnl::algorithm::pooling_max
                                          : dnnl::algorithm::pooling_avg_include_padding;
    return as_kernel(dnnl::pooling_forward::primitive_desc(
        cpu(), dnnl::prop_kind::forward_inference, algorithm, {in, cell_type(shape), tag},
        {out, cell_type(shape), tag}, strides, kernel, memory::dims(kernel.size(), 0), pads, pads,
        dnnl::primitive_attr(), true));
}

Kernel pool_channels_last(const Shape &shape) {
    const Tag tags[] = {Tag::nwc, Tag::nhwc, Tag::ndhwc};
    return pool(shape, shape.batch, shape.channels, tags[shape.axes.size() - 1]);
}

Kernel pool_channels_first(const Shape &shape) {
    const Tag tags[] = {Tag::ncw, Tag::nchw, Tag::ncdhw};
    return pool(shape, 1, shape.batch, tags[shape.axes.size() - 1]);
}

Kernel reduce(const Shape &shape) {
    const memory::dim rows = dim(shape.batch * axis_windows(&shape.axes[0]));
    memory::dims in{rows, dim(shape.axes[0].kernel)}, out{rows, 1};
    if (shape.channels > 1) in.push_back(dim(shape.channels)), out.push_back(dim(shape.channels));
    const Tag tag = shape.channels > 1 ? Tag::abc : Tag::ab;
    return as_kernel(dnnl::reduction::primitive_desc(
        cpu(), shape.is_max() ? dnnl::algorithm::reduction_max : dnnl::algorithm::reduction_mean,
        {in, cell_type(shape), tag}, {out, cell_type(shape), tag}, 0, 0, dnnl::primitive_attr(),
        true));
}

bool create(const job *j, int way, contender *made) {
    return create_streamed(
        {{"pooling NHWC", [](const Shape &) { return true; }, pool_channels_last},
         {"pooling NCHW", [](const Shape &s) { return s.channels == 1; }, pool_channels_first},
         {"reduction", [](const Shape &s) { return s.is_reduction(); }, reduce}},
        j, way, made);
}

} // namespace

const peer onednn_peer = {"oneDNN", STREAMING_WAYS, create};
