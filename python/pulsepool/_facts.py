"""What a plan tells about itself."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ._arrays import DTYPES, dtype_name


@dataclass(frozen=True)
class Facts:
    """What is known about the frames at one point of a chain."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    rate: float | None
    stride: int
    """Input frames per frame here."""
    lookahead: int | None
    """Frame j waits for input j * stride + lookahead; None if it waits for the flush."""
    length: int | None
    labels: tuple[str, ...] | None = None
    """What `label` calls the cells of the last axis."""

    @classmethod
    def _read(cls, fields: dict[str, Any]) -> Self:
        converted: dict[str, Any] = {
            "dtype": DTYPES[fields["dtype"]],
            "shape": tuple(fields["shape"]),
            "rate": fields["rate"] or None,
            "labels": fields["labels"] and tuple(fields["labels"]),
        }
        return cls(**(fields | converted))

    def __str__(self) -> str:
        frame = f"{dtype_name(self.dtype)} [{','.join(map(str, self.shape))}]"
        return f"{frame} at {self.rate:.10g} Hz" if self.rate else frame


@dataclass(frozen=True)
class Output(Facts):
    """One of a plan's outputs."""

    delay: int | None = None
    """Its frames of zeros first, if clocked; None if it waits for the flush."""


@dataclass(frozen=True)
class Stage:
    """A stage as it really runs, with the fields of C's pp_stage_info."""

    kind: str
    op: str
    method: str
    inputs: tuple[int, ...]
    """The stages that feed it; -1 is the plan's main input."""
    axis: int
    kernel: int
    """-1 is the whole of time."""
    stride: int
    dilation: int
    before: int
    after: int
    delay: int
    overlap: int
    state_bytes: int
    """Its history."""
    output: Facts
    scratch_bytes: int = 0
    runs_in: int | None = None
    """The stage whose step does this one's work: itself, or a later one that has absorbed it."""
    empty_bands: int = 0
    """A mel's bands in which no bin falls."""
    band_rows: int = 0
    """The rows of a large frame that it works on at once; 0 for whole frames."""
    taps: int = 0
    """Of a median or quantile over several axes, on all of them."""

    @classmethod
    def _read(cls, fields: dict[str, Any]) -> Self:
        converted: dict[str, Any] = {"output": Facts._read(fields["output"])}
        return cls(**(fields | converted))

    def __str__(self) -> str:
        counts = {
            name: getattr(self, name)
            for name in ("axis", "kernel", "before", "after", "delay", "overlap", "taps")
            if getattr(self, name)
        }
        counts |= {
            name: getattr(self, name) for name in ("stride", "dilation") if getattr(self, name) > 1
        }
        sources = ",".join("in" if index < 0 else f"#{index}" for index in self.inputs)
        words = [f"{self.kind}({sources})", self.op]
        words += [f"{name}={'all' if n < 0 else n}" for name, n in counts.items()]
        return f"{' '.join(filter(None, words))} -> {self.output}"
