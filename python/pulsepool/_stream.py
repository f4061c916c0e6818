"""One signal on its way through a plan."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, Self, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arrays import Array, checked_axis
from ._onnx import Node, onnx_chain
from ._params import Param
from ._plan import Frames, Options, Plan, Rate, Shape
from ._runner import Inputs, Runner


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
        shape: Shape = (),
        *,
        axis: int = 0,
        rate: Rate = None,
        length: int | None = None,
        pulse: int | None = None,
        inputs: Mapping[str, Frames] | None = None,
        outputs: Iterable[str] | None = None,
        **options: Unpack[Options],
    ) -> None: ...

    def __init__(self, chain: str | Plan, *frame: Any, axis: int = 0, **planning: Any) -> None:
        if not isinstance(chain, Plan):
            chain = Plan(chain, *frame, **planning)
        elif frame or planning:
            raise TypeError("a Plan has its frames and options already; only axis can be given")
        if chain.passes > 1:
            # Planned for one pass, the library refuses it and shows the place.
            try:
                chain._parse(False)
            except _core.Error as error:
                raise _core.Error(f"{error}\nA Stream reads its input once; use `run`.") from None
        self._plan = chain
        self._runner = Runner(chain, axis)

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

    @property
    def params(self) -> Mapping[str, float]:
        """Each `param`, with the value now in force."""
        handle = self._runner.handle
        names = self._plan.params
        return MappingProxyType({name: _core.get(handle, at) for at, name in enumerate(names)})

    @property
    def param_details(self) -> Mapping[str, Param]:
        details = self._plan.param_details
        return MappingProxyType(
            {name: replace(details[name], value=value) for name, value in self.params.items()}
        )

    def push(self, frames: ArrayLike, inputs: Inputs = None) -> Array:
        """Feeds frames, and returns every output frame that they complete. `inputs` has as many
        frames for each of the chain's further inputs."""
        return self._runner.push(frames, inputs, 1)[0]

    def flush(self) -> Array:
        """Ends the input, and returns the frames that remain."""
        return self._runner.flush(1)[0]

    def push_ports(self, frames: ArrayLike, inputs: Inputs = None) -> dict[str, Array]:
        """As push, but returns every output by its name. The main one is "out"."""
        names = self._plan.outputs
        return dict(zip(names, self._runner.push(frames, inputs, len(names)), strict=True))

    def flush_ports(self) -> dict[str, Array]:
        names = self._plan.outputs
        return dict(zip(names, self._runner.flush(len(names)), strict=True))

    def push_with_indices(self, frames: ArrayLike, inputs: Inputs = None) -> tuple[Array, Array]:
        """As push, for a chain that ends in `indices`: the values, and where they came from."""
        self._runner.check_has_indices()
        values, indices = self._runner.push(frames, inputs, 2)
        return values, indices

    def flush_with_indices(self) -> tuple[Array, Array]:
        self._runner.check_has_indices()
        values, indices = self._runner.flush(2)
        return values, indices

    def reset(self) -> None:
        """Starts a new signal. Params keep their values."""
        _core.reset(self._runner.handle)

    def set(self, name: str, value: float | str) -> None:
        """Changes a `param`, from the next input frame on. A duration takes seconds, or "10ms"."""
        self._runner.set(name, value)

    def copy(self) -> Self:
        """A stream that carries on exactly as this one would."""
        twin = type(self)(self._plan, axis=self._runner.axis)
        _core.copy(twin._runner.handle, self._runner.handle)
        return twin

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> str:
        raise TypeError("a Stream does not pickle; send its plan, and make a Stream there")

    def __repr__(self) -> str:
        return f"<pulsepool.Stream {self._plan.chain!r} on {self._plan.input}>"
