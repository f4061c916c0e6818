"""pulsepool.run on whole arrays, against the calls that Python users make today."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import bottleneck
import librosa
import numpy as np
import scipy.ndimage

import pulsepool
from suite import recordings
from suite.common import Array, Record, Setup, laps, pool_tolerance, require_agreement


@dataclass
class Case:
    peer: str
    theirs: Callable[[Array], Array]
    chain: str
    array: Array
    axis: int = 0


def moving(name: str, window: int, array: Array, axis: int = 0) -> Case:
    # With min_count=1 the first windows are partial, as they are with causal padding.
    call = partial(getattr(bottleneck, name), window=window, min_count=1, axis=axis)
    op = "max" if name == "move_max" else "avg"
    return Case(f"bottleneck {name}", call, f"{op} k={window} pad=causal", array, axis)


def maximum_filter(size: int, array: Array) -> Case:
    call = partial(scipy.ndimage.maximum_filter, size=size, mode="nearest")
    return Case("SciPy maximum_filter", call, f"max k={size},{size} pad=same", array)


def rms(array: Array) -> Case:
    chain = "rms k=2048 s=512 pad=1024 include_pad"
    return Case("librosa rms", lambda y: librosa.feature.rms(y=y)[..., 0, :], chain, array, -1)


def cases() -> Iterator[Case]:
    mono, planar = recordings.mono(), np.ascontiguousarray(recordings.music().T)
    for name in "move_max", "move_mean":
        yield moving(name, 1024, mono)
        yield moving(name, 50, mono.astype(np.float64))
        yield moving(name, 240, planar, -1)
        yield moving(name, 8, recordings.recording("mel"))
    yield maximum_filter(21, recordings.recording("spectrum"))
    yield maximum_filter(3, next(recordings.pan(1, 1920, 1080, "L")).copy())
    yield rms(mono)
    yield rms(planar)


def measure(case: Case, setup: Setup) -> Record:
    ours = partial(pulsepool.run, case.chain, case.array, axis=case.axis, isa=setup.isa)
    theirs = partial(case.theirs, case.array)
    expected = ours()
    require_agreement(case.peer, theirs(), expected, pool_tolerance(case.chain[:3], expected))
    times = laps([ours, theirs], 0.1 if setup.quick else 0.6)
    our_ns, their_ns = (statistics.median(taken) for taken in times)
    shape = ",".join(map(str, case.array.shape))
    return {
        "input": f"{case.array.dtype} [{shape}]" + (", time last" if case.axis else ""),
        "chain": case.chain,
        "peer": case.peer,
        "ns": our_ns,
        "peer_ns": their_ns,
        "ratio": their_ns / our_ns,
    }


def run(setup: Setup) -> list[Record]:
    return [measure(case, setup) for case in cases()]
