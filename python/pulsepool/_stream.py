"""One signal on its way through a plan."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, Self, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arrays import Array, checked_axis
from ._convert import by_name
from ._onnx import Source, onnx_chain
from ._params import Param, Params
from ._plan import Frames, Options, Plan, Rate, Shape
from ._ports import Inputs, Outs, check_apart
from ._runner import Runner

OutByName = Mapping[str, Array] | None
OutPair = tuple[Array | None, Array | None] | None


def _check_one_pass(plan: Plan) -> None:
    if plan.passes == 1:
        return
    # Planned for one pass, the library refuses it and shows the place.
    try:
        plan._parse(False)
    except _core.Error as error:
        raise _core.Error(
            f"the chain needs {plan.passes} passes over its input, and a Stream makes one; "
            f"use `run`\n{error}"
        ) from None


def _plan_for_stream(chain: str, *frame: Any, **planning: Any) -> Plan:
    try:
        return Plan(chain, *frame, **planning)
    except _core.Error as error:
        refusal = error
    # It may ask for a length, which is no help to a chain that needs several passes.
    planning["length"] = 1
    try:
        with_length = Plan(chain, *frame, **planning)
    except _core.Error:
        raise refusal from None
    _check_one_pass(with_length)
    raise refusal


class Stream:
    """Takes a signal in pieces of any length, and gives each result as soon as it is complete.

    It is made from a Plan, or from a Plan's arguments. `axis` is time, in the arrays that go in
    and come out. `params` has the values that the chain's `param`s start at. One thread at a time
    may use it: a call that meets another raises RuntimeError, and changes nothing.
    """

    @overload
    def __init__(self, chain: Plan, *, axis: int = 0, params: Params = None) -> None: ...

    @overload
    def __init__(
        self,
        chain: str,
        dtype: DTypeLike = np.float32,
        shape: Shape = (),
        *,
        axis: int = 0,
        params: Params = None,
        rate: Rate = None,
        length: int | None = None,
        pulse: int | None = None,
        inputs: Mapping[str, Frames] | None = None,
        outputs: Iterable[str] | None = None,
        **options: Unpack[Options],
    ) -> None: ...

    def __init__(
        self, chain: str | Plan, *frame: Any, axis: int = 0, params: Params = None, **planning: Any
    ) -> None:
        if not isinstance(chain, Plan):
            chain = _plan_for_stream(chain, *frame, **planning)
        elif frame or planning:
            raise TypeError("a Plan has its frames and options already; give only axis and params")
        _check_one_pass(chain)
        self._plan = chain
        self._runner = Runner(chain, axis, params)
        self._handle = self._runner.handle

    @classmethod
    def from_onnx(
        cls,
        node: Source,
        shape: Sequence[int | None],
        axis: int,
        dtype: DTypeLike = np.float32,
        *,
        pulse: int | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """A stream along `axis` for an ONNX pooling node whose input has `shape`. That axis's
        length may be None, unless SAME padding depends on it. `node` may also be a model of that
        one node, or its file.

        Indices count cells with time first. It warns where that makes them differ from ONNX's.
        """
        time = checked_axis(axis, len(shape))
        frame = [length for at, length in enumerate(shape) if at != time and length is not None]
        if len(frame) + 1 < len(shape):
            raise _core.Error(f"in the shape {shape}, only axis {axis} may have no length")
        chain = onnx_chain(node, len(shape), time)
        stream = cls(chain, dtype, frame, axis=time, length=shape[time], pulse=pulse, **options)
        if stream.plan.has_indices and math.prod(frame[:time]) > 1:
            warnings.warn(
                f"indices count cells with time first, so they differ from ONNX's: they point into "
                f"np.moveaxis(x, {time}, 0).ravel(), not x.ravel()",
                stacklevel=2,
            )
        return stream

    @property
    def plan(self) -> Plan:
        """What it runs. Other streams may share it."""
        return self._plan

    @property
    def delay(self) -> int | None:
        """The plan's delay, in output frames."""
        return self._plan.delay

    @property
    def params(self) -> Mapping[str, float]:
        """Each `param`, with the value now in force."""
        handle, names = self._handle, self._plan.params
        return MappingProxyType({name: _core.get(handle, at) for at, name in enumerate(names)})

    @property
    def param_details(self) -> Mapping[str, Param]:
        """Each `param`, with its value now, its default and whether it is a duration."""
        details = self._plan.param_details
        return MappingProxyType(
            {name: replace(details[name], value=value) for name, value in self.params.items()}
        )

    def push(self, frames: ArrayLike, *, inputs: Inputs = None, out: Array | None = None) -> Array:
        """Feeds frames, and returns every output frame that they complete. `inputs` has as many
        frames for each of the chain's further inputs.

        With `out`, the frames are written to its start, and the result is that part of it.
        `plan.push_room` tells how long it must be. It may overlap the inputs.
        """
        # The usual push makes no other call, as each would show in its cost.
        if inputs is None and (results := _core.feed(self._handle, (frames,), (out,))):
            return results[0]
        return self._runner.push(frames, inputs, (out,))[0]

    def flush(self, *, out: Array | None = None) -> Array:
        """Ends the input, and returns the frames that remain. `out` is as in push."""
        return self._runner.flush((out,))[0]

    def push_ports(
        self, frames: ArrayLike, *, inputs: Inputs = None, out: OutByName = None
    ) -> dict[str, Array]:
        """As push, but returns every output by its name. The main one is "out". `out` has arrays
        for any of them."""
        results = self._runner.push(frames, inputs, self._outs_by_name(out))
        return dict(zip(self._plan.outputs, results, strict=True))

    def flush_ports(self, *, out: OutByName = None) -> dict[str, Array]:
        """As flush, with the outputs of push_ports."""
        results = self._runner.flush(self._outs_by_name(out))
        return dict(zip(self._plan.outputs, results, strict=True))

    def push_with_indices(
        self, frames: ArrayLike, *, inputs: Inputs = None, out: OutPair = None
    ) -> tuple[Array, Array]:
        """As push, for a chain that ends in `indices`: the values, and where they came from. An
        index counts cells from the stream's start, with time first. `out` is a pair too."""
        values, indices = self._runner.push(frames, inputs, self._outs_of_pair(out))
        return values, indices

    def flush_with_indices(self, *, out: OutPair = None) -> tuple[Array, Array]:
        """As flush, with the outputs of push_with_indices."""
        values, indices = self._runner.flush(self._outs_of_pair(out))
        return values, indices

    def _outs_by_name(self, out: OutByName) -> Outs:
        names = self._plan.outputs
        if out is None:
            return (None,) * len(names)
        for name in by_name(out, "out").keys() - names.keys():
            raise _core.Error(f"the plan has no output {name!r}; it has {', '.join(names)}")
        outs = tuple(map(out.get, names))
        check_apart(outs)
        return outs

    def _outs_of_pair(self, out: OutPair) -> Outs:
        self._runner.check_has_indices()
        if out is None:
            return None, None
        if not isinstance(out, tuple) or len(out) != 2:
            raise TypeError("`out` must be a tuple of two: for the values, and for the indices")
        check_apart(out)
        return out

    def reset(self) -> None:
        """Starts a new signal, also after Ctrl-C has cut a call short. Params keep their values."""
        _core.reset(self._handle)

    def set(self, name: str, value: float | str) -> None:
        """Changes a `param`, from the next input frame on. A duration takes seconds, or "10ms"."""
        self._runner.set(name, value)

    def copy(self) -> Self:
        """A stream that carries on exactly as this one would."""
        twin = type(self)(self._plan, axis=self._runner.axis)
        _core.copy(twin._handle, self._handle)
        return twin

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> str:
        raise TypeError("a Stream does not pickle; send its plan, and make a Stream there")

    def __repr__(self) -> str:
        return f"<pulsepool.Stream {self._plan.chain!r} on {self._plan.input}>"
