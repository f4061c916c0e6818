"""bottleneck cannot stream, so it gets a long stretch in one call, and pays its share per pulse."""

import math
from functools import partial

import bottleneck
import numpy as np

import pulsepool
from suite import recordings
from suite.common import Array, OfflinePeer, Record, fastest_way, pool_tolerance, require_agreement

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


def create(job: Record) -> OfflinePeer:
    """Its fastest layout and order of passes for one job, checked against us."""
    time, *frame = job["axes"]
    cells = math.prod(axis["size"] for axis in frame)
    count = max(LEAST_CELLS // cells, LEAST_WINDOWS * time["kernel"])
    signal = recordings.frames_for(job, count)
    expected = pulsepool.run(job["chain"], signal)
    # Only max workloads are padded, and the padding is added before the clock starts.
    padded = np.pad(signal, [(a["pad"],) * 2 for a in job["axes"]], constant_values=-np.inf)
    pooled = [index for index, axis in enumerate(job["axes"]) if axis["kernel"] > 1]
    layouts = {"dense": padded, "time innermost": np.asfortranarray(padded)}
    ways = {
        f"one offline call, {layout}, axis {order[0]} first": partial(pool, job, frames, order)
        for layout, frames in layouts.items()
        for order in (pooled, pooled[::-1])
    }
    for call in ways.values():
        require_agreement("bottleneck", call(), expected, pool_tolerance(job["op"], expected))
    pulses = count / time["size"]
    return fastest_way("bottleneck", {way: (call, pulses) for way, call in ways.items()})
