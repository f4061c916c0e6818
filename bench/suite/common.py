"""What the parts of the suite share."""

import statistics
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# A result, as the C benchmark writes it and as a run is saved.
Record = dict[str, Any]


@dataclass(frozen=True)
class Setup:
    build: Path
    peers: Path  # where scripts/bench has installed them
    scratch: Path  # holds the recordings, and is removed after the run
    isa: str
    quick: bool
    cores: frozenset[int]  # that we may use; all but the race of threads keeps to one


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def laps(calls: Sequence[Callable[[], object]], seconds: float, least: int = 3) -> list[list[int]]:
    """Makes the calls in turn, over and over. Gives each one's processor times, in nanoseconds."""
    times: list[list[int]] = [[] for _ in calls]
    deadline = time.monotonic() + seconds
    while len(times[0]) < least or time.monotonic() < deadline:
        for call, taken in zip(calls, times, strict=True):
            start = time.thread_time_ns()
            call()
            taken.append(time.thread_time_ns() - start)
    return times


@dataclass
class OfflinePeer:
    """A peer that gets `pulses` pulses in one call, and is charged its share for each."""

    name: str
    method: str
    pulses: float
    time_calls: Callable[[float], list[int]]  # for so many seconds; gives each call's nanoseconds
    times: list[int] = field(default_factory=list)

    def time(self, seconds: float) -> None:
        self.times += self.time_calls(seconds)

    def result(self) -> Record:
        per_pulse = statistics.median(self.times) / self.pulses
        return {"name": self.name, "method": self.method, "ns_per_pulse": per_pulse}


def fastest_way(name: str, ways: dict[str, tuple[Callable[[], object], float]]) -> OfflinePeer:
    """Each way is a call, and the pulses that it covers."""
    times = laps([call for call, _ in ways.values()], 0.02, 2)
    costs = {way: min(taken) / ways[way][1] for way, taken in zip(ways, times, strict=True)}
    method = min(costs, key=costs.__getitem__)
    call, pulses = ways[method]
    return OfflinePeer(name, method, pulses, lambda seconds: laps([call], seconds)[0])


def require_agreement(who: str, theirs: Array, ours: Array, tolerance: float = 0) -> None:
    if theirs.shape != ours.shape or ours.size == 0:
        sys.exit(f"{who} gives the shape {theirs.shape} where we give {ours.shape}")
    gap = float(np.max(np.maximum(theirs, ours) - np.minimum(theirs, ours)))
    if not gap <= tolerance:
        sys.exit(f"{who} differs from us by {gap:g}, and {tolerance:g} is allowed")


def pool_tolerance(op: str, ours: Array) -> float:
    """As in core/check.c: a max is exact, and a peer's mean may round another way or drift."""
    if op == "max":
        return 0
    return float(np.abs(ours).max()) / 1000 if ours.dtype.kind == "f" else 1
