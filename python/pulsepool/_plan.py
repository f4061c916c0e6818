"""A chain fitted to its input."""

import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arrays import dtype_name
from ._convert import by_name
from ._facts import Facts, Output, Stage
from ._params import Param
from ._recipes import PREFIX, chain_text, recipes

Rate = float | Fraction | None
Shape = int | Sequence[int]
Frames = tuple[DTypeLike, Shape]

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


def check_options(options: Options) -> None:
    for name in options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")


def _as_tuple(shape: Shape) -> tuple[int, ...]:
    return tuple(shape) if isinstance(shape, Sequence | np.ndarray) else (shape,)


def check_declared(inputs: Iterable[str], declared: Collection[str]) -> None:
    for name in inputs:
        if name not in declared:
            names = ", ".join(declared) or "none"
            raise _core.Error(f"the chain has no further input {name!r}; it declares {names}")


def _describe_inputs(
    chain: str, inputs: Mapping[str, Frames]
) -> tuple[tuple[str, str, tuple[int, ...]], ...]:
    declared = _core.input_names(chain) if inputs else []
    check_declared(inputs, declared)
    described = []
    for name, frames in inputs.items():
        if not isinstance(frames, tuple | list) or len(frames) != 2:
            raise TypeError(f"describe the input {name!r} as (dtype, shape), such as ('f32', 2)")
        described.append((name, dtype_name(frames[0]), _as_tuple(frames[1])))
    return tuple(sorted(described, key=lambda port: declared.index(port[0])))


def _further_outputs(outputs: Iterable[str] | None) -> tuple[str, ...] | None:
    if outputs is None:
        return None
    names = dict.fromkeys([outputs] if isinstance(outputs, str) else outputs)
    return tuple(name for name in names if name not in ("out", "indices"))


class Plan:
    """A chain fitted to frames of one type and shape. It never changes, so threads may share it,
    and it pickles, so a cluster may.

    `shape` is a frame's: (2,) for stereo. Durations need a `rate`, and some `same` padding needs
    the stream's `length`. `pulse` is the frames in a usual push, and only sizes scratch memory.

    `inputs` gives the (dtype, shape) of each `input NAME` that is not like the main one. `outputs`
    names the `output`s to keep beside the main one; all by default.

    `clocked=True` gives one frame per stride, `threads` shares large frames among threads, `isa` is
    the widest instruction set to use, and `max_state_bytes` replaces the limit of 4 GiB.
    """

    def __init__(
        self,
        chain: str,
        dtype: DTypeLike = np.float32,
        shape: Shape = (),
        *,
        rate: Rate = None,
        length: int | None = None,
        pulse: int | None = None,
        inputs: Mapping[str, Frames] | None = None,
        outputs: Iterable[str] | None = None,
        **options: Unpack[Options],
    ) -> None:
        check_options(options)
        isa = options.get("isa", "best")
        if isa not in ISAS:
            raise _core.Error(f"isa={isa!r} is unknown; use one of {', '.join(ISAS)}")
        if options.get("max_state_bytes", 1) < 1:
            raise _core.Error("max_state_bytes must be positive")
        if options.get("threads", 1) < 1:
            raise _core.Error("threads must be positive")
        chain, frame = chain_text(chain), _as_tuple(shape)
        further = _describe_inputs(chain, by_name(inputs, "inputs"))
        kept = _further_outputs(outputs)
        exact = rate.as_integer_ratio() if isinstance(rate, Fraction) else (rate or 0, 1)
        main = (dtype_name(dtype), frame, *exact, pulse or 0, length is not None, length or 0)
        clocked = options.get("clocked", False)
        how = (
            clocked,
            ISAS.index(isa),
            options.get("max_state_bytes", 0),
            options.get("threads", 1),
        )
        self._parse: Callable[[bool], _core._Plan] = lambda can_rewind: _core.parse(
            chain, main, (*how, can_rewind), further, kept
        )
        try:
            self._handle = self._parse(not clocked)
        except _core.Error as error:
            if chain not in recipes:
                raise
            raise _core.Error(f"{error}\nFor the recipe, write '{PREFIX}{chain}'.") from None
        self._chain = chain
        self._remake = partial(
            type(self), chain, dtype, frame, rate=rate, length=length, pulse=pulse, **options
        )
        if further or kept is not None:
            described = {name: (cell, sizes) for name, cell, sizes in further}
            self._remake = partial(self._remake, inputs=described, outputs=kept)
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
    def inputs(self) -> Mapping[str, Facts]:
        """By name: "in", then each `input`."""
        ports = self._info["inputs"]
        return MappingProxyType({name: Facts._read(facts) for name, facts, _ in ports})

    @cached_property
    def outputs(self) -> Mapping[str, Output]:
        """By name: "out", "indices" if the chain gives them, then each `output`."""
        return MappingProxyType(
            {
                name: Output._read(facts | {"delay": None if facts["lookahead"] is None else delay})
                for name, facts, delay in self._info["outputs"]
            }
        )

    @cached_property
    def input(self) -> Facts:
        """The main input."""
        return self.inputs["in"]

    @cached_property
    def output(self) -> Facts:
        """The main output."""
        return Facts._read(self._info["outputs"][0][1])

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        """What runs, each stage after those that feed it."""
        return tuple(map(Stage._read, self._info["stages"]))

    @cached_property
    def params(self) -> Mapping[str, float]:
        """Each `param`, with the value that it starts at."""
        return MappingProxyType({name: value for name, value, _ in self._info["params"]})

    @cached_property
    def param_details(self) -> Mapping[str, Param]:
        """Each `param`, with its default and whether it is a duration."""
        return MappingProxyType(
            {
                name: Param(name, value, is_duration, value)
                for name, value, is_duration in self._info["params"]
            }
        )

    @property
    def delay(self) -> int | None:
        """The frames of zeros that clocked output starts with; None if output waits for the end."""
        return self.outputs["out"].delay

    @property
    def passes(self) -> int:
        """How many times it reads its input. With more than 1, it serves `run` but no Stream."""
        return int(self._info["passes"])

    @property
    def state_bytes(self) -> int:
        """The memory of one stream."""
        return int(self._info["state_bytes"])

    @property
    def threads(self) -> int:
        """How many it has work for: 1 unless its frames are large."""
        return int(self._info["workers"])

    @property
    def isa(self) -> str:
        """The instruction set in use."""
        return str(self._info["isa"])

    @property
    def has_indices(self) -> bool:
        """Whether the chain ends in `indices`."""
        return bool(self._info["has_indices"])

    def push_room(self, frames: int, output: str = "out") -> int:
        """How many frames `out=` needs at most, for any push of up to `frames` frames."""
        names = list(self.outputs)
        if output not in names:
            raise _core.Error(f"the plan has no output {output!r}; it has {', '.join(names)}")
        if frames < 0:
            raise _core.Error(f"a push cannot have {frames} frames")
        return _core.push_room(self._handle, names.index(output), frames)

    def __repr__(self) -> str:
        return f"<pulsepool.Plan {self.chain!r} on {self.input}>"

    def __str__(self) -> str:
        rows = [
            ("input", self.input),
            *(("input", f"{name}: {port}") for name, port in self.inputs.items() if name != "in"),
            *((f"#{index}", stage) for index, stage in enumerate(self.stages)),
            ("output", self.output),
            ("stride", self.output.stride),
            ("delay", "the whole input" if self.delay is None else self.delay),
            *(
                ("output", f"{name}: {port}")
                for name, port in self.outputs.items()
                if name not in ("out", "indices")
            ),
            *([("passes", self.passes)] if self.passes > 1 else []),
            *(("param", param) for param in self.param_details.values()),
            ("state", f"{self.state_bytes} bytes"),
            ("isa", self.isa),
        ]
        return "\n".join(f"{label:8}{text}" for label, text in rows)
