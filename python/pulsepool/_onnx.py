"""ONNX's pooling nodes, as chain text. Nodes are read by their fields, so only a file needs onnx.

The library's pp_tensor_to_stream decides which window each axis gets; this spells its answer."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from ._arrays import checked_axis
from ._core import Error, onnx_windows

STAGES = {"MaxPool": "max", "AveragePool": "avg", "LpPool": "lp"}
# Whether a domain's pools have their channels last. ONNX Runtime's optimiser writes the third.
CHANNELS_LAST = {"": False, "ai.onnx": False, "com.ms.internal.nhwc": True}
# The values of pp_auto_pad and of pp_padding, in order, and PP_ALL.
AUTO_PADS = ["NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"]
PADDINGS = ["valid", "causal", "same", "same_lower"]
ALL = -1
# The field of an AttributeProto that holds a value, by its AttributeType.
FIELDS = {1: "f", 2: "i", 3: "s", 7: "ints"}


class Node(Protocol):
    """What is read of an onnx.NodeProto."""

    @property
    def op_type(self) -> str: ...
    @property
    def domain(self) -> str: ...
    @property
    def attribute(self) -> Iterable[Any]: ...
    @property
    def output(self) -> Sequence[str]: ...


class Model(Protocol):
    """What is read of an onnx.ModelProto."""

    @property
    def graph(self) -> Any: ...


Source = Node | Model | str | os.PathLike[str]


def _load(path: str | os.PathLike[str]) -> Any:
    try:
        import onnx
    except ImportError as error:
        raise ImportError(f"reading {path} needs the onnx package: pip install onnx") from error
    try:
        return onnx.load(path, load_external_data=False)
    except OSError:
        raise
    except Exception as error:  # each of its formats has an error of its own
        raise Error(f"{path} is no ONNX model: {error}") from error


def _node_of(source: Any) -> Node:
    if isinstance(source, str | os.PathLike):
        source = _load(source)
    if hasattr(source, "graph"):
        nodes = source.graph.node
        if len(nodes) != 1:
            pools = [str(at) for at, node in enumerate(nodes) if "Pool" in node.op_type]
            raise Error(
                f"the model has {len(nodes)} nodes, and a stream runs one; give "
                f"`model.graph.node[i]`. Its pools are at: {', '.join(pools) or 'none'}"
            )
        source = nodes[0]
    if not hasattr(source, "op_type"):
        raise TypeError(f"give an ONNX node, a model or its file, not {type(source).__name__}")
    node: Node = source
    return node


def _operator_of(node: Node) -> tuple[str, bool]:
    """Its name in ONNX's own domain, and whether its channels are last."""
    domain = getattr(node, "domain", "")
    if (domain, node.op_type) == ("com.microsoft", "NhwcMaxPool"):
        return "MaxPool", True
    if domain not in CHANNELS_LAST:
        raise Error(
            f"{node.op_type} is in the domain {domain!r}, whose layout is not known; give a node "
            "of ONNX's own domain, or of 'com.ms.internal.nhwc'"
        )
    return node.op_type, CHANNELS_LAST[domain]


def onnx_chain(node: Source, ndim: int, axis: int) -> str:
    """The stage that does what a pooling node does to an input of `ndim` axes, when `axis` is time.
    `node` may also be a model of that one node, or its file.

    It has `indices` if the node has that output. They count cells with time first, so they are
    ONNX's only if every axis before `axis` has length 1.
    """
    node = _node_of(node)
    operator, channels_last = _operator_of(node)
    stage = STAGES.get(operator.removeprefix("Global"))
    if stage is None:
        raise Error(f"{node.op_type} is no pool; give a {', '.join(STAGES)}, or a Global one")
    if ndim < 3:
        raise Error(f"{node.op_type} takes N, C and spatial axes, and its input has {ndim} in all")
    time = checked_axis(axis, ndim)
    for each in node.attribute:
        if getattr(each, "ref_attr_name", ""):
            raise Error(f"{each.name} is left to the caller of a function; inline the function")
    left = {each.name: getattr(each, FIELDS.get(each.type, "name")) for each in node.attribute}

    def take(name: str, count: int, default: list[int]) -> list[int]:
        entries = list(left.pop(name, default * count))
        if len(entries) != count:
            raise Error(f"{name} is {entries}, and an input of {ndim} axes needs {count} entries")
        return entries

    words, rank = [stage], ndim - 2
    if node.op_type.startswith("Global"):
        windows = onnx_windows(ndim, time, channels_last, True, [], [], [], [], 0)
        words.append(_options(windows, "NOTSET")[0])
    else:
        kernel_shape = take("kernel_shape", rank, [])
        strides, dilations = take("strides", rank, [1]), take("dilations", rank, [1])
        auto_pad = left.pop("auto_pad", b"").decode() or "NOTSET"
        pads = take("pads", 2 * rank, [0])
        code = _auto_pad_code(auto_pad, pads)
        windows = onnx_windows(
            ndim, time, channels_last, False, kernel_shape, strides, dilations, pads, code
        )
        words += _options(windows, auto_pad)
        words += ["ceil"] * bool(left.pop("ceil_mode", 0))
        words += ["include_pad"] * bool(left.pop("count_include_pad", 0))
    if stage == "lp":
        words.append(f"p={left.pop('p', 2)}")
    indices = any(node.output[1:])
    if left.pop("storage_order", 0) and indices:
        raise Error("indices are row-major, and the node has storage_order=1; set it to 0")
    if left:
        raise Error(f"{node.op_type} has no attribute {', '.join(left)}")
    return " ".join(words + ["indices"] * indices)


def _auto_pad_code(auto_pad: str, pads: list[int]) -> int:
    if auto_pad not in AUTO_PADS:
        raise Error(f"auto_pad is {auto_pad}; use {', '.join(AUTO_PADS)}")
    if auto_pad != "NOTSET" and any(pads):
        raise Error(f"pads is {pads}, and auto_pad is {auto_pad}; use one or the other")
    return AUTO_PADS.index(auto_pad)


def _options(windows: Iterable[Sequence[int]], auto_pad: str) -> list[str]:
    """The options k=, s=, d= and pad=, each with an entry for every axis's window."""
    axes: list[tuple[object, ...]] = []
    for kernel, stride, dilation, padding, before, after in windows:
        if kernel == 0:  # N and C are not pooled
            axes.append((1, 1, 1, 0))
        else:
            pad = f"{before}:{after}" if auto_pad == "NOTSET" else PADDINGS[padding]
            axes.append(("all" if kernel == ALL else kernel, stride, dilation, pad))
    names = ["k", "s", "d", "pad"]
    return [f"{name}={','.join(str(axis[at]) for axis in axes)}" for at, name in enumerate(names)]
