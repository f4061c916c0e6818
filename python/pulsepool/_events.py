"""The runs of true frames in a chain's result."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array
from ._facts import Facts
from ._params import Params
from ._plan import Options, Plan, Rate
from ._ports import Inputs
from ._run import prepare

# Ctrl-C waits for each of NumPy's calls, so they get about this much at a time.
BLOCK_CELLS = 1 << 20
LEAST_BLOCK_FRAMES = 8

Run = tuple[int, int, int, float]


class Event(NamedTuple):
    """A longest run of frames in which one cell is neither 0 nor NaN."""

    start: float
    """In seconds, or in input frames if there is no rate."""
    end: float
    """The time of the first frame after it."""
    cell: int | str
    """Its label, or else its row-major offset in the frame."""
    peak: float
    """Its greatest value."""


def events(
    chain: str | Plan,
    array: ArrayLike,
    axis: int = 0,
    rate: Rate = None,
    *,
    params: Params = None,
    inputs: Inputs = None,
    **options: Unpack[Options],
) -> list[Event]:
    """As run, but returns the result's runs of true frames, by their end and then by their cell."""
    runner, arrays = prepare(chain, array, axis, rate, params, inputs, (), options)
    frames = runner.run(arrays, 1)[0]
    facts, input_rate = runner.plan.output, runner.plan.input.rate

    def time_of(frame: int) -> float:
        return frame * facts.stride / input_rate if input_rate else frame * facts.stride

    return [
        Event(time_of(start), time_of(end), _name_cell(facts, cell), peak)
        for end, cell, start, peak in _runs(frames.reshape(-1, math.prod(facts.shape)))
    ]


def _runs(frames: Array) -> Iterator[Run]:
    """(end, cell, start, peak) for each run in an array of [time, cell], sorted."""
    step = max(BLOCK_CELLS // frames.shape[1], LEAST_BLOCK_FRAMES)
    unfinished: dict[int, tuple[int, float]] = {}
    for at in range(0, len(frames), step):
        # Blocks share a frame, so a run that reaches it is also the next block's first.
        for end, cell, first, peak in _runs_in_block(frames[at : at + step + 1]):
            start, earlier_peak = unfinished.pop(cell, (at + first, peak))
            if end > step:
                unfinished[cell] = start, max(earlier_peak, peak)
            else:
                yield at + end, cell, start, max(earlier_peak, peak)


def _runs_in_block(frames: Array) -> Iterator[Run]:
    # The cells' signals in a row, each with a zero after it, so that no run spans two.
    width = len(frames) + 1
    values = np.pad(frames.T, [(0, 0), (0, 1)]).ravel()
    edges = np.flatnonzero(np.diff((values != 0) & ~np.isnan(values), prepend=False))
    cells, starts = np.divmod(edges[::2], width)
    peaks = np.maximum.reduceat(values, edges)[::2]
    ends = edges[1::2] % width
    order = np.argsort(ends, kind="stable")
    return zip(*(column[order].tolist() for column in (ends, cells, starts, peaks)), strict=True)


def _name_cell(facts: Facts, cell: int) -> int | str:
    """As the program's CSV names it: "left", or with its place on the other axes, "left_3"."""
    if not facts.labels:
        return cell
    row, last = divmod(cell, len(facts.labels))
    rows = facts.shape[:-1]
    place = np.unravel_index(row, rows) if math.prod(rows) > 1 else ()
    return "_".join([facts.labels[last], *map(str, place)])
