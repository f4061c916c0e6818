"""One signal on its way through a plan."""

import math
from collections.abc import Sequence
from typing import Any, Self, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arrays import Array, checked_axis, time_back, time_first
from ._onnx import Node, onnx_chain
from ._plan import Options, Plan, Rate


class Stream:
    """Takes a signal in pieces of any length, and gives each result as soon as it is complete.

    It is made from a Plan, or from a Plan's arguments. `axis` is time, in the arrays that go in
    and come out. One thread at a time may use it.
    """

    @overload
    def __init__(self, chain: Plan, *, axis: int = 0) -> None: ...

    @overload
    def __init__(
        self,
        chain: str,
        dtype: DTypeLike = np.float32,
        shape: int | Sequence[int] = (),
        *,
        axis: int = 0,
        rate: Rate = None,
        length: int | None = None,
        pulse: int | None = None,
        **options: Unpack[Options],
    ) -> None: ...

    def __init__(self, chain: str | Plan, *frame: Any, axis: int = 0, **planning: Any) -> None:
        if not isinstance(chain, Plan):
            chain = Plan(chain, *frame, **planning)
        elif frame or planning:
            raise TypeError("a Plan has its frames and options already; only axis can be given")
        for facts in (chain.input, chain.output):
            checked_axis(axis, len(facts.shape) + 1)
        self._plan, self._axis = chain, axis
        self._handle = _core.create(chain._handle)

    @classmethod
    def from_onnx(
        cls,
        node: Node,
        shape: Sequence[int | None],
        axis: int,
        dtype: DTypeLike = np.float32,
        *,
        pulse: int | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """A stream along `axis` for an ONNX pooling node whose input has `shape`. That axis's
        length may be None, unless SAME padding depends on it."""
        time = checked_axis(axis, len(shape))
        frame = [length for at, length in enumerate(shape) if at != time and length is not None]
        if len(frame) + 1 < len(shape):
            raise _core.Error(f"in the shape {shape}, only axis {axis} may have no length")
        chain = onnx_chain(node, len(shape), time)
        return cls(chain, dtype, frame, axis=time, length=shape[time], pulse=pulse, **options)

    @property
    def plan(self) -> Plan:
        return self._plan

    @property
    def delay(self) -> int | None:
        """The plan's delay, in output frames."""
        return self._plan.delay

    def push(self, frames: ArrayLike) -> Array:
        """Feeds frames, and returns every output frame that they complete."""
        return self._push(frames, indices=False)[0]

    def flush(self) -> Array:
        """Ends the input, and returns the frames that remain."""
        return self._flush(indices=False)[0]

    def push_with_indices(self, frames: ArrayLike) -> tuple[Array, Array]:
        """As push, for a chain that ends in `indices`: the values, and where they came from."""
        values, indices = self._push(frames, indices=True)
        return values, indices

    def flush_with_indices(self) -> tuple[Array, Array]:
        values, indices = self._flush(indices=True)
        return values, indices

    def reset(self) -> None:
        """Starts a new signal. Params keep their values."""
        _core.reset(self._handle)

    def set(self, name: str, value: float) -> None:
        """Changes a `param`, from the next input frame on."""
        names = list(self._plan.params)
        if name not in names:
            declared = ", ".join(names) or "none"
            raise _core.Error(f"the chain has no param {name!r}; it declares {declared}")
        if math.isnan(value):
            raise _core.Error(f"the param {name!r} cannot be NaN")
        _core.set(self._handle, names.index(name), value)

    def copy(self) -> Self:
        """A stream that carries on exactly as this one would."""
        twin = type(self)(self._plan, axis=self._axis)
        _core.copy(twin._handle, self._handle)
        return twin

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> str:
        raise TypeError("a Stream does not pickle; send its plan, and make a Stream there")

    def __repr__(self) -> str:
        return f"<pulsepool.Stream {self._plan.chain!r} on {self._plan.input}>"

    def _checked(self, frames: ArrayLike) -> Array:
        wanted = self._plan.input
        # Python's own numbers have no type to keep; an array's is never changed silently.
        array = np.asarray(frames, wanted.dtype if isinstance(frames, list | tuple) else None)
        moved = time_first(array, self._axis)
        if moved.dtype != wanted.dtype:
            raise _core.Error(
                f"the plan takes {wanted.dtype}, and the array is {array.dtype}; "
                "convert it, or plan for its dtype"
            )
        if moved.shape[1:] != wanted.shape:
            raise _core.Error(
                f"the plan takes frames of shape {wanted.shape}, and along axis {self._axis} an "
                f"array of shape {array.shape} has frames of shape {moved.shape[1:]}"
            )
        return moved

    def _allocate(self, frames: int, indices: bool) -> list[Array]:
        output = self._plan.output
        shape = (frames, *output.shape)
        if not indices:
            return [np.empty(shape, output.dtype)]
        if not self._plan.has_indices:
            raise _core.Error("the chain gives no indices; end it with `max ... indices` or `min`")
        return [np.empty(shape, output.dtype), np.empty(shape, np.int64)]

    def _feed(self, frames: Array | None, outputs: list[Array]) -> list[Array]:
        _core.feed(self._handle, frames, *outputs)
        return [time_back(output, self._axis) for output in outputs] if self._axis else outputs

    def _push(self, frames: ArrayLike, indices: bool) -> list[Array]:
        array = self._checked(frames)
        count = _core.push_count(self._handle, len(array))
        return self._feed(array, self._allocate(count, indices))

    def _flush(self, indices: bool) -> list[Array]:
        return self._feed(None, self._allocate(_core.flush_count(self._handle), indices))
