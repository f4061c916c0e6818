"""A caller's arrays, checked against a plan's ports. The messages for wrong ones are here."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, checked_axis, nearest_axis
from ._convert import as_array, by_name
from ._core import Error
from ._facts import Facts
from ._plan import Plan, check_declared

Inputs = Mapping[str, ArrayLike] | None
Outs = tuple[Array | None, ...]


def time_axis(port: Facts, axis: int) -> int:
    return nearest_axis(axis, len(port.shape) + 1)


def input_array(given: ArrayLike, name: str, port: Facts | None = None) -> Array:
    called = "the input" if name == "in" else f"the input {name!r}"
    return as_array(given, called, port.dtype if port else None)


def checked_inputs(plan: Plan, axis: int, frames: ArrayLike, inputs: Inputs) -> list[Array]:
    """An array for each of the plan's inputs."""
    further = by_name(inputs, "inputs")
    if len(further):
        check_declared(further.keys(), list(plan.inputs)[1:])
    arrays = []
    for name, port in plan.inputs.items():
        if name != "in" and name not in further:
            raise Error(f"the chain's input {name!r} is missing; give it in `inputs`")
        array = input_array(frames if name == "in" else further[name], name, port)
        if name == "in":
            _check_form(array, port, axis, "the plan takes", "the array")
        else:
            _check_form(
                array, port, time_axis(port, axis), f"the input {name!r} takes", "the array"
            )
        arrays.append(array)
    return arrays


def check_lengths(plan: Plan, axis: int, arrays: list[Array]) -> None:
    ports = zip(arrays, plan.inputs.values(), strict=True)
    lengths = [array.shape[time_axis(port, axis)] for array, port in ports]
    if min(lengths) < max(lengths):
        each = describe_lengths(plan.inputs, lengths)
        raise Error(f"a push brings as many frames for each input, and {each}")


def checked_outs(plan: Plan, axis: int, outs: Outs) -> Outs:
    """Plain views of the arrays that the plan's first outputs are to be written to."""
    views: list[Array | None] = []
    for (name, port), out in zip(plan.outputs.items(), outs, strict=False):
        if out is not None:
            if not isinstance(out, np.ndarray) or isinstance(out, np.ma.MaskedArray):
                raise TypeError(
                    f"`out` must be a NumPy array with no mask, not {type(out).__name__}"
                )
            if not out.flags.writeable:
                raise Error("`out` is read-only")
            out = np.asarray(out)
            _check_form(out, port, time_axis(port, axis), f"the output {name!r} gives", "`out`")
        views.append(out)
    return tuple(views)


def check_apart(outs: Outs) -> None:
    for first, second in combinations([out for out in outs if out is not None], 2):
        if np.shares_memory(first, second):
            raise Error("two arrays in `out` share memory; give each output its own")


def describe_lengths(names: Iterable[str], lengths: Sequence[int]) -> str:
    return ", ".join(f"{name!r} has {length}" for name, length in zip(names, lengths, strict=True))


def _check_form(array: Array, port: Facts, axis: int, port_wants: str, called: str) -> None:
    time = checked_axis(axis, array.ndim)
    frame = array.shape[:time] + array.shape[time + 1 :]
    if array.dtype != port.dtype:
        raise Error(
            f"{port_wants} {port.dtype}, and {called} is {array.dtype}; "
            "convert it, or plan for its dtype"
        )
    if frame != port.shape:
        raise Error(
            f"{port_wants} frames of shape {port.shape}, and along axis {axis} an "
            f"array of shape {array.shape} has frames of shape {frame}"
        )
