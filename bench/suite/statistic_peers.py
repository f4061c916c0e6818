"""The peers of the medians and of std. None can stream, so each pays its share of a long call."""

import resource
import subprocess
import time
from collections.abc import Callable
from functools import partial

import bottleneck
import numpy as np
import pandas as pd
import scipy.ndimage

import pulsepool
from suite import recordings
from suite.common import Array, OfflinePeer, Record, Setup, fastest_way, require_agreement
from suite.programs import FFMPEG

LEAST_CELLS, LEAST_WINDOWS = 65536, 8
VIDEO_FRAMES = 20

Moving = Callable[[Array, int], Array]


def move_median(frames: Array, taps: int) -> Array:
    return np.asarray(bottleneck.move_median(frames, taps, axis=0)[taps - 1 :])


def median_filter(frames: Array, taps: int) -> Array:
    """Its quick method is for one dimension only."""
    return np.asarray(
        scipy.ndimage.median_filter(frames[:, 0], taps)[taps // 2 : -(taps // 2), None]
    )


def move_std(frames: Array, taps: int) -> Array:
    return np.asarray(bottleneck.move_std(frames, taps, axis=0)[taps - 1 :])


def rolling_std(frames: Array, taps: int) -> Array:
    return np.asarray(pd.DataFrame(frames, copy=False).rolling(taps).std(ddof=0))[taps - 1 :]


IN_PYTHON: dict[str, dict[str, Moving]] = {
    "median-bins": {"bottleneck": move_median},
    "median-mono": {"bottleneck": move_median, "SciPy": median_filter},
    "std-bins": {"bottleneck": move_std, "pandas": rolling_std},
}


def in_python(name: str, moving: Moving, job: Record) -> OfflinePeer:
    axis, cells = job["axes"]
    count = max(LEAST_CELLS // cells["size"], LEAST_WINDOWS * axis["kernel"])
    signal = recordings.frames_for(job, count)
    expected = pulsepool.run(job["chain"], signal)
    # A median is exact. The peers' running variances drift.
    tolerance = 0 if job["chain"].startswith("median") else float(expected.max()) / 100
    ways: dict[str, tuple[Callable[[], object], float]] = {}
    for layout, frames in ("dense", signal), ("time innermost", np.asfortranarray(signal)):
        call = partial(moving, frames, axis["kernel"])
        require_agreement(name, call(), expected, tolerance)
        ways[f"one offline call, {layout}"] = call, count / axis["size"]
    return fastest_way(name, ways)


def children_ns() -> int:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return round((usage.ru_utime + usage.ru_stime) * 1e9)


def tmedian(job: Record, setup: Setup) -> OfflinePeer:
    """What ffmpeg takes with no filter is taken off, so starting and reading do not count."""
    frames, clip = recordings.frames_for(job, VIDEO_FRAMES), setup.scratch / "tmedian.raw"
    frames.tofile(clip)
    size = f"{frames.shape[2]}x{frames.shape[1]}"
    command = [*FFMPEG, "-f", "rawvideo", "-pix_fmt", "gray", "-s", size, "-i", str(clip), "-vf"]
    median = f"tmedian=radius={job['axes'][0]['kernel'] // 2}"
    expected = pulsepool.run(job["chain"], frames)
    made = np.frombuffer(
        subprocess.check_output([*command, median, "-f", "rawvideo", "-"]), np.uint8
    )
    made = made.reshape(-1, *frames.shape[1:])
    require_agreement("tmedian", made[: len(expected)], expected)

    def processor_ns(filters: str) -> int:
        start = children_ns()
        subprocess.run([*command, filters, "-f", "null", "-"], check=True)
        return children_ns() - start

    def time_calls(seconds: float) -> list[int]:
        deadline = time.monotonic() + seconds
        times: list[int] = []
        while not times or time.monotonic() < deadline:
            times.append(processor_ns(median) - processor_ns("null"))
        return times

    return OfflinePeer("ffmpeg tmedian", "one run, less one with no filter", len(made), time_calls)


def create(job: Record, setup: Setup) -> list[OfflinePeer]:
    """Empty for any other job."""
    if job["name"] == "median-video":
        return [tmedian(job, setup)]
    return [in_python(*peer, job) for peer in IN_PYTHON.get(job["name"], {}).items()]
