"""bottleneck cannot stream, so it gets a long stretch in one call, and pays its share per pulse."""

import math
import statistics
from collections.abc import Callable
from functools import partial

import bottleneck
import numpy as np

import pulsepool
from suite import recordings
from suite.common import Array, Record, laps, pool_tolerance, require_agreement

# Long enough to hide the call, and short enough to stay in cache.
LEAST_CELLS = 65536
LEAST_WINDOWS = 4


def pool(job: Record, frames: Array, order: list[int]) -> Array:
    """A pass per axis. Strides are views, which cost nothing."""
    move = bottleneck.move_max if job["op"] == "max" else bottleneck.move_mean
    for index in order:
        axis = job["axes"][index]
        kept = slice(axis["kernel"] - 1, None, axis["stride"])
        frames = move(frames, axis["kernel"], axis=index)[(slice(None),) * index + (kept,)]
    return frames


class Bottleneck:
    """Its fastest layout and order of passes for one job, checked against us."""

    def __init__(self, job: Record) -> None:
        time, *frame = job["axes"]
        cells = math.prod(axis["size"] for axis in frame)
        count = max(LEAST_CELLS // cells, LEAST_WINDOWS * time["kernel"])
        signal = recordings.frames_for(job, count)
        expected = pulsepool.run(job["chain"], signal)
        # Only max workloads are padded, and the padding is added before the clock starts.
        padded = np.pad(signal, [(a["pad"],) * 2 for a in job["axes"]], constant_values=-np.inf)
        pooled = [index for index, axis in enumerate(job["axes"]) if axis["kernel"] > 1]
        layouts = {"dense": padded, "time innermost": np.asfortranarray(padded)}
        ways: dict[tuple[str, int], Callable[[], Array]] = {
            (layout, order[0]): partial(pool, job, frames, order)
            for layout, frames in layouts.items()
            for order in (pooled, pooled[::-1])
        }
        times = dict(zip(ways, map(min, laps(list(ways.values()), 0.02, 2)), strict=True))
        fastest = min(ways, key=times.__getitem__)
        self.call = ways[fastest]
        self.method = f"one offline call, {fastest[0]}"
        self.pulses = count / time["size"]
        self.times: list[int] = []
        require_agreement("bottleneck", self.call(), expected, pool_tolerance(job["op"], expected))

    def time(self, seconds: float) -> None:
        self.times += laps([self.call], seconds)[0]

    def result(self) -> Record:
        per_pulse = statistics.median(self.times) / self.pulses
        return {"name": "bottleneck", "method": self.method, "ns_per_pulse": per_pulse}
