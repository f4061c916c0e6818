#include "libraries/streaming.hpp"

#include <onnxruntime_cxx_api.h>

#include <memory>
#include <unordered_map>

namespace {

using Dims = std::vector<int64_t>;

int64_t dim(size_t value) {
    return static_cast<int64_t>(value);
}

Ort::OpAttr attribute(const char *name, const Dims &values) {
    return {name, values.data(), static_cast<int>(values.size()), ORT_OP_ATTR_INTS};
}

// A tensor's shape, and a value for each address that it has been at: none is made while timed.
struct Port {
    ONNXTensorElementDataType type;
    Dims dims;
    size_t bytes;
    std::unordered_map<const void *, Ort::Value> values{};

    Ort::Value &at(const void *data) {
        auto found = values.find(data);
        if (found != values.end()) return found->second;
        const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
        return values
            .emplace(data, Ort::Value::CreateTensor(memory, const_cast<void *>(data), bytes,
                                                    dims.data(), dims.size(), type))
            .first->second;
    }

    std::vector<Ort::ValueInfo> declare(const char *name) const {
        std::vector<Ort::ValueInfo> declared;
        const Ort::TensorTypeAndShapeInfo tensor(type, dims);
        declared.emplace_back(name, Ort::TypeInfo::CreateTensorInfo(tensor.GetConst()).GetConst());
        return declared;
    }
};

// A model of one node, from "x" to "y". A quantised node also reads "one" and "zero".
struct Node {
    std::string op, domain;
    Dims in, out;
    std::vector<Ort::OpAttr> attributes{};
    std::vector<std::string> inputs{"x"};
};

struct Session {
    Port in, out;
    Ort::Session session{nullptr};
    Ort::RunOptions options{};
};

template <typename Cell> void add_scalar(Ort::Graph &graph, const char *name, Cell value) {
    Ort::Value scalar =
        Ort::Value::CreateTensor<Cell>(Ort::AllocatorWithDefaultOptions(), nullptr, 0);
    *scalar.GetTensorMutableData<Cell>() = value;
    graph.AddInitializer(name, scalar, false);
}

Kernel as_kernel(const Shape &shape, Node &node) {
    static const Ort::Env environment(ORT_LOGGING_LEVEL_ERROR);
    const auto type = shape.is_float() ? ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT
                                       : ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8;
    auto self = std::make_shared<Session>(
        Session{{type, node.in, shape.in_bytes()}, {type, node.out, shape.out_bytes()}});

    Ort::Graph graph;
    std::vector<Ort::ValueInfo> inputs = self->in.declare("x"), outputs = self->out.declare("y");
    graph.SetInputs(inputs);
    graph.SetOutputs(outputs);
    if (node.inputs.size() > 1)
        add_scalar(graph, "one", 1.0f), add_scalar(graph, "zero", uint8_t{0});
    Ort::Node made(node.op, node.domain, "pool", node.inputs, {"y"}, node.attributes);
    graph.AddNode(made);
    Ort::Model model({{"", 17}, {"com.microsoft", 1}, {"com.microsoft.nchwc", 1}});
    model.AddGraph(graph);

    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1).SetInterOpNumThreads(1).SetGraphOptimizationLevel(
        ORT_ENABLE_ALL);
    self->session = Ort::Session(environment, model, options);
    return [self](const void *in, void *out) {
        const char *const x = "x", *const y = "y";
        self->session.Run(self->options, &x, &self->in.at(in), 1, &y, &self->out.at(out), 1);
    };
}

// A pooling node over [leading..., axes..., trailing...].
Node pool_node(const Shape &shape, const Dims &leading, const std::vector<job_axis> &axes,
               const Dims &trailing) {
    Node node{shape.is_max() ? "MaxPool" : "AveragePool", "", leading, leading};
    Dims kernel, strides, pads(2 * axes.size());
    for (const job_axis &axis : axes) {
        pads[kernel.size()] = pads[axes.size() + kernel.size()] = dim(axis.pad);
        node.in.push_back(dim(axis.size));
        node.out.push_back(dim(axis_windows(&axis)));
        kernel.push_back(dim(axis.kernel));
        strides.push_back(dim(axis.stride));
    }
    node.in.insert(node.in.end(), trailing.begin(), trailing.end());
    node.out.insert(node.out.end(), trailing.begin(), trailing.end());
    node.attributes.push_back(attribute("kernel_shape", kernel));
    node.attributes.push_back(attribute("strides", strides));
    node.attributes.push_back(attribute("pads", pads));
    return node;
}

job_axis unpooled(size_t size) {
    return {size, 1, 1, 1, 0};
}

bool is_standard(const Shape &s) {
    return (s.is_float() || s.is_max()) && s.axes.size() + (s.channels > 1) <= 3;
}

// ONNX pools have their channels first, so channels that are last become one more axis.
Kernel standard_pool(const Shape &shape) {
    std::vector<job_axis> axes = shape.axes;
    if (shape.channels > 1) axes.push_back(unpooled(shape.channels));
    Node node = pool_node(shape, {1, dim(shape.batch)}, axes, {});
    return as_kernel(shape, node);
}

Kernel reduce(const Shape &shape) {
    const int64_t rows = dim(shape.batch * axis_windows(&shape.axes[0])),
                  channels = dim(shape.channels);
    Node node{shape.is_max() ? "ReduceMax" : "ReduceMean",
              "",
              {rows, dim(shape.axes[0].kernel), channels},
              {rows, 1, channels}};
    node.attributes.push_back(attribute("axes", {1}));
    return as_kernel(shape, node);
}

// The operators that its optimiser puts into a network: channels last for bytes, and for floats
// channels in blocks of one vector.
size_t block_channels() {
    return __builtin_cpu_supports("avx512f") ? 16 : 8;
}

bool has_network_layout(const Shape &s) {
    if (!s.is_float()) return s.channels > 1;
    return s.axes.size() == 1 ? s.channels % block_channels() == 0
                              : s.axes.size() == 2 && s.channels == block_channels();
}

Kernel network_pool(const Shape &shape) {
    if (shape.is_float()) {
        std::vector<job_axis> axes = shape.axes;
        if (axes.size() == 1) axes.push_back(unpooled(shape.channels / block_channels()));
        Node node = pool_node(shape, {1, dim(shape.batch * block_channels())}, axes, {});
        node.domain = "com.microsoft.nchwc";
        return as_kernel(shape, node);
    }
    Node node = pool_node(shape, {dim(shape.batch)}, shape.axes, {dim(shape.channels)});
    node.domain = "com.microsoft";
    node.op = shape.is_max() ? "NhwcMaxPool" : "QLinearAveragePool";
    if (!shape.is_max()) {
        const int64_t yes = 1;
        node.attributes.emplace_back("channels_last", &yes, 1, ORT_OP_ATTR_INT);
        node.inputs = {"x", "one", "zero", "one", "zero"};
    }
    return as_kernel(shape, node);
}

bool create(const job *j, int way, contender *made) {
    return create_streamed(
        {{j->dtype == PP_F32 ? "pool NCHWc" : "pool NHWC", has_network_layout, network_pool},
         {"reduce", [](const Shape &s) { return s.is_reduction() && (s.is_float() || s.is_max()); },
          reduce},
         {"pool", is_standard, standard_pool}},
        j, way, made);
}

} // namespace

const peer onnxruntime_peer = {"ONNX Runtime", STREAMING_WAYS, create};
