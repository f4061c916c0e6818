"""A chain fitted to its input."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arrays import dtype_name
from ._facts import Facts, Stage
from ._recipes import chain_text

Rate = float | Fraction | None

ISAS = _core.isa_names()


class Options(TypedDict, total=False):
    clocked: bool
    """Give one frame per stride, starting with `delay` frames of zeros."""
    isa: str
    """The widest instruction set to use."""
    max_state_bytes: int
    """Refuse a chain whose streams need more; 4 GiB by default."""
    threads: int
    """Share large frames among up to so many threads; 1 by default. Results do not depend on it."""


class Plan:
    """A chain fitted to frames of one type and shape. It never changes, so threads may share it,
    and it pickles, so a cluster may.

    `shape` is a frame's: (2,) for stereo. Durations need a `rate`, and some `same` padding needs
    the stream's `length`. `pulse` is the frames in a usual push, and only sizes scratch memory.
    """

    def __init__(
        self,
        chain: str,
        dtype: DTypeLike = np.float32,
        shape: int | Sequence[int] = (),
        *,
        rate: Rate = None,
        length: int | None = None,
        pulse: int | None = None,
        **options: Unpack[Options],
    ) -> None:
        for name in options.keys() - Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        isa = options.get("isa", "best")
        if isa not in ISAS:
            raise _core.Error(f"isa={isa!r} is unknown; use one of {', '.join(ISAS)}")
        if options.get("max_state_bytes", 1) < 1:
            raise _core.Error("max_state_bytes must be positive")
        if options.get("threads", 1) < 1:
            raise _core.Error("threads must be positive")
        frame = tuple(shape) if isinstance(shape, Sequence | np.ndarray) else (shape,)
        exact = rate.as_integer_ratio() if isinstance(rate, Fraction) else (rate or 0, 1)
        chain = chain_text(chain)
        self._handle = _core.parse(
            chain,
            dtype_name(dtype),
            frame,
            *exact,
            pulse or 0,
            length is not None,
            length or 0,
            options.get("clocked", False),
            ISAS.index(isa),
            options.get("max_state_bytes", 0),
            options.get("threads", 1),
        )
        self._chain = chain
        self._remake = partial(
            type(self), chain, dtype, frame, rate=rate, length=length, pulse=pulse, **options
        )
        self._info = _core.describe(self._handle)
        for stage in self._info["stages"]:
            if stage["empty_bands"]:
                warnings.warn(
                    f"no bin falls in {stage['empty_bands']} of the {stage['output']['shape'][0]}"
                    " mel bands, which will always be 0; use fewer bands, a lower fmax or a"
                    " larger n",
                    stacklevel=2,
                )

    def __reduce__(self) -> tuple[Callable[[], Any], tuple[()]]:
        """A worker plans again, and so gets its own machine's instruction set."""
        return self._remake, ()

    @property
    def chain(self) -> str:
        """The text, also of a recipe: a pickle keeps it, whatever a later release builds in."""
        return self._chain

    @cached_property
    def input(self) -> Facts:
        return Facts._read(self._info["input"])

    @cached_property
    def output(self) -> Facts:
        return Facts._read(self._info["output"])

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        return tuple(map(Stage._read, self._info["stages"]))

    @cached_property
    def params(self) -> Mapping[str, float]:
        """Each `param`, with the value that it starts at."""
        return MappingProxyType(dict(self._info["params"]))

    @property
    def delay(self) -> int | None:
        """The frames of zeros that clocked output starts with; None if output waits for the end."""
        return None if self.output.lookahead is None else int(self._info["delay"])

    @property
    def state_bytes(self) -> int:
        return int(self._info["state_bytes"])

    @property
    def threads(self) -> int:
        """How many it has work for: 1 unless its frames are large."""
        return int(self._info["workers"])

    @property
    def isa(self) -> str:
        return str(self._info["isa"])

    @property
    def has_indices(self) -> bool:
        return bool(self._info["has_indices"])

    def __repr__(self) -> str:
        return f"<pulsepool.Plan {self.chain!r} on {self.input}>"

    def __str__(self) -> str:
        rows = [
            ("input", self.input),
            *((f"#{index}", stage) for index, stage in enumerate(self.stages)),
            ("output", self.output),
            ("stride", self.output.stride),
            ("delay", "the whole input" if self.delay is None else self.delay),
            *(("param", f"{name} = {value}") for name, value in self.params.items()),
            ("state", f"{self.state_bytes} bytes"),
            ("isa", self.isa),
        ]
        return "\n".join(f"{label:8}{text}" for label, text in rows)
