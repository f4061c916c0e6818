"""ONNX's pooling nodes, as chain text. Nodes are read by their fields, so onnx is not imported."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from ._arrays import checked_axis
from ._core import Error

STAGES = {"MaxPool": "max", "AveragePool": "avg", "LpPool": "lp"}
AUTO_PADS = {"VALID": "valid", "SAME_UPPER": "same", "SAME_LOWER": "same_lower"}
# The field of an AttributeProto that holds a value, by its AttributeType.
FIELDS = {1: "f", 2: "i", 3: "s", 7: "ints"}


class Node(Protocol):
    """What is read of an onnx.NodeProto."""

    @property
    def op_type(self) -> str: ...
    @property
    def attribute(self) -> Iterable[Any]: ...
    @property
    def output(self) -> Sequence[str]: ...


def onnx_chain(node: Node, ndim: int, axis: int) -> str:
    """The stage that does what a pooling node does to an input of `ndim` axes, when `axis` is time.
    It has `indices` if the node has that output."""
    stage = STAGES.get(node.op_type.removeprefix("Global"))
    if stage is None:
        raise Error(f"{node.op_type} is no pool; give a {', '.join(STAGES)}, or a Global one")
    if ndim < 3:
        raise Error(f"{node.op_type} takes N, C and spatial axes, and its input has {ndim} in all")
    time = checked_axis(axis, ndim)
    left = {each.name: getattr(each, FIELDS.get(each.type, "name")) for each in node.attribute}

    def option(name: str, other_axes: object, spatial: Sequence[object]) -> str:
        entries = [other_axes, other_axes, *spatial]
        return f"{name}={','.join(map(str, [entries.pop(time), *entries]))}"

    def take(name: str, count: int, default: list[int]) -> list[int]:
        entries = list(left.pop(name, default * count))
        if len(entries) != count:
            raise Error(f"{name} is {entries}, and an input of {ndim} axes needs {count} entries")
        return entries

    words, rank = [stage], ndim - 2
    if node.op_type.startswith("Global"):
        words.append(option("k", 1, ["all"] * rank))
    else:
        words.append(option("k", 1, take("kernel_shape", rank, [])))
        words.append(option("s", 1, take("strides", rank, [1])))
        words.append(option("d", 1, take("dilations", rank, [1])))
        auto_pad = left.pop("auto_pad", b"").decode() or "NOTSET"
        words.append(option("pad", 0, _padding(auto_pad, take("pads", 2 * rank, [0]))))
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


def _padding(auto_pad: str, pads: list[int]) -> list[str]:
    rank = len(pads) // 2
    if auto_pad == "NOTSET":
        return [f"{pads[at]}:{pads[rank + at]}" for at in range(rank)]
    if auto_pad not in AUTO_PADS:
        raise Error(f"auto_pad is {auto_pad}; use NOTSET, {', '.join(AUTO_PADS)}")
    if any(pads):
        raise Error(f"pads is {pads}, and auto_pad is {auto_pad}; use one or the other")
    return [AUTO_PADS[auto_pad]] * rank
