"""NumPy arrays into and out of one of the library's streams. Stream and `run` both rest on it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, checked_axis
from ._convert import by_name
from ._params import Params, number_for
from ._plan import Plan
from ._ports import Inputs, Outs, check_lengths, checked_inputs, checked_outs, time_axis


class Runner:
    """Its methods give the plan's first outputs: one for each entry of `outs`, or `count`."""

    def __init__(self, plan: Plan, axis: int, params: Params = None) -> None:
        checked_axis(axis, len(plan.input.shape) + 1)
        self.plan, self.axis = plan, axis
        ports = [*plan.inputs.values(), *plan.outputs.values()]
        forms = tuple((port.dtype, time_axis(port, axis)) for port in ports)
        self.handle = _core.create(plan._handle, forms)
        self._further_inputs = list(plan.inputs)[1:]
        for name, value in by_name(params, "params").items():
            self.set(name, value)

    def set(self, name: str, value: float | str) -> None:
        params = self.plan.param_details
        if name not in params:
            declared = ", ".join(params) or "none"
            raise _core.Error(f"the chain has no param {name!r}; it declares {declared}")
        _core.set(self.handle, list(params).index(name), number_for(params[name], value))

    def check_has_indices(self) -> None:
        if not self.plan.has_indices:
            raise _core.Error("the chain gives no indices; end it with `max ... indices` or `min`")

    def push(self, frames: ArrayLike, inputs: Inputs, outs: Outs) -> tuple[Array, ...]:
        # Most arrays serve as they are, and checking them here would cost more than a short push.
        further = by_name(inputs, "inputs")
        if type(frames) is np.ndarray and len(further) == len(self._further_inputs):
            given = (frames, *map(further.get, self._further_inputs))
            if results := _core.feed(self.handle, given, outs):
                return results
        arrays = checked_inputs(self.plan, self.axis, frames, inputs)
        if len(further):
            check_lengths(self.plan, self.axis, arrays)
        for out in outs:
            if out is not None:
                # As in NumPy, a result is the same whether or not it overwrites an input.
                arrays = [x.copy() if np.may_share_memory(x, out) else x for x in arrays]
        return self._feed(arrays, checked_outs(self.plan, self.axis, outs))

    def flush(self, outs: Outs) -> tuple[Array, ...]:
        return self._feed(None, checked_outs(self.plan, self.axis, outs))

    def run(self, arrays: list[Array], count: int) -> list[Array]:
        """All the passes over whole inputs that have been checked. The runner's axis must be 0."""
        for _ in range(self.plan.passes - 1):
            self._feed(arrays, ())
            _core.rewind(self.handle)
        length = len(arrays[0])
        ports = list(self.plan.outputs.values())[:count]
        pushed = [_core.push_count(self.handle, i, length) for i in range(count)]
        # Where a result's length is known, the push and the flush write into one array.
        is_as_planned = self.plan.input.length == length
        totals = [(port.length or 0) if is_as_planned else 0 for port in ports]
        outputs = [
            np.empty((max(frames, total), *port.shape), port.dtype)
            for frames, total, port in zip(pushed, totals, ports, strict=True)
        ]
        self._feed(arrays, tuple(outputs))
        for i, output in enumerate(outputs):
            total = pushed[i] + _core.flush_count(self.handle, i)
            if total != len(output):
                outputs[i] = np.empty((total, *output.shape[1:]), output.dtype)
                outputs[i][: pushed[i]] = output[: pushed[i]]
        self._feed(None, tuple(output[at:] for output, at in zip(outputs, pushed, strict=True)))
        return outputs

    def _feed(self, arrays: Sequence[Array] | None, outs: Outs) -> tuple[Array, ...]:
        results = _core.feed(self.handle, None if arrays is None else tuple(arrays), outs)
        if results is None:
            raise _core.Error("an array changed its shape or its type during the call")
        return results
