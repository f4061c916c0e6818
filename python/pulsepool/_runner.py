"""NumPy arrays into and out of one of the library's streams. Stream and `run` both rest on it."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, checked_axis, nearest_axis, time_back, time_first
from ._facts import Facts
from ._params import number_for
from ._plan import Plan, check_declared

Inputs = Mapping[str, ArrayLike] | None


class Runner:
    """Its methods that take a `count` give the first so many of the plan's outputs."""

    def __init__(self, plan: Plan, axis: int) -> None:
        checked_axis(axis, len(plan.input.shape) + 1)
        self.plan, self.axis = plan, axis
        self.handle = _core.create(plan._handle)
        self._further_inputs = {name: port for name, port in plan.inputs.items() if name != "in"}
        self._outputs = list(plan.outputs.values())

    def set(self, name: str, value: float | str) -> None:
        params = self.plan.param_details
        if name not in params:
            declared = ", ".join(params) or "none"
            raise _core.Error(f"the chain has no param {name!r}; it declares {declared}")
        _core.set(self.handle, list(params).index(name), number_for(params[name], value))

    def check_has_indices(self) -> None:
        if not self.plan.has_indices:
            raise _core.Error("the chain gives no indices; end it with `max ... indices` or `min`")

    def checked(self, frames: ArrayLike, inputs: Inputs) -> list[Array]:
        """An array for each of the plan's inputs, with time first."""
        arrays = [_checked(frames, self.plan.input, self.axis, "the plan")]
        if inputs or self._further_inputs:
            given = inputs or {}
            check_declared(given, self._further_inputs)
            for name, wanted in self._further_inputs.items():
                if name not in given:
                    raise _core.Error(f"the chain's input {name!r} is missing; give it in `inputs`")
                axis = nearest_axis(self.axis, len(wanted.shape) + 1)
                arrays.append(_checked(given[name], wanted, axis, f"the input {name!r}"))
        return arrays

    def push(self, frames: ArrayLike, inputs: Inputs, count: int) -> list[Array]:
        arrays = self.checked(frames, inputs)
        length = len(arrays[0])
        if inputs and any(len(array) != length for array in arrays):
            lengths = describe_lengths(self.plan.inputs, arrays)
            raise _core.Error(f"a push brings as many frames for each input, and {lengths}")
        # A plain loop, as a comprehension and a call would show in the cost of a short push.
        outputs = []
        for i in range(count):
            port, made = self._outputs[i], _core.push_count(self.handle, i, length)
            outputs.append(np.empty((made, *port.shape), port.dtype))
        _core.feed(self.handle, arrays, outputs)
        return [time_back(output, self.axis) for output in outputs] if self.axis else outputs

    def flush(self, count: int) -> list[Array]:
        outputs = [self._allocate(i, _core.flush_count(self.handle, i)) for i in range(count)]
        _core.feed(self.handle, None, outputs)
        return [time_back(output, self.axis) for output in outputs]

    def run(self, arrays: list[Array], count: int) -> list[Array]:
        """All the passes over whole inputs, which `checked` has given."""
        for _ in range(self.plan.passes - 1):
            _core.feed(self.handle, arrays, [])
            _core.rewind(self.handle)
        length = len(arrays[0])
        pushed = [_core.push_count(self.handle, i, length) for i in range(count)]
        # Where a result's length is known, the push and the flush write into one array.
        is_as_planned = self.plan.input.length == length
        totals = [(port.length or 0) if is_as_planned else 0 for port in self._outputs]
        outputs = [self._allocate(i, max(pushed[i], totals[i])) for i in range(count)]
        _core.feed(self.handle, arrays, outputs)
        for i, output in enumerate(outputs):
            total = pushed[i] + _core.flush_count(self.handle, i)
            if total != len(output):
                outputs[i] = self._allocate(i, total)
                outputs[i][: pushed[i]] = output[: pushed[i]]
        _core.feed(
            self.handle, None, [output[at:] for output, at in zip(outputs, pushed, strict=True)]
        )
        return [time_back(output, self.axis) for output in outputs]

    def _allocate(self, output: int, frames: int) -> Array:
        port = self._outputs[output]
        return np.empty((frames, *port.shape), port.dtype)


def describe_lengths(names: Iterable[str], arrays: list[Array]) -> str:
    return ", ".join(
        f"{name!r} has {len(array)}" for name, array in zip(names, arrays, strict=True)
    )


def _checked(frames: ArrayLike, wanted: Facts, axis: int, taker: str) -> Array:
    # Python's own numbers have no type to keep; an array's is never changed silently.
    array = np.asarray(frames, wanted.dtype if isinstance(frames, list | tuple) else None)
    moved = time_first(array, axis)
    if moved.dtype != wanted.dtype:
        raise _core.Error(
            f"{taker} takes {wanted.dtype}, and the array is {array.dtype}; "
            "convert it, or plan for its dtype"
        )
    if moved.shape[1:] != wanted.shape:
        raise _core.Error(
            f"{taker} takes frames of shape {wanted.shape}, and along axis {axis} an "
            f"array of shape {array.shape} has frames of shape {moved.shape[1:]}"
        )
    return moved
