"""The benchmark's signals, all derived from recorded music and from a photograph."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import soundfile
from matplotlib.cbook import get_sample_data
from PIL import Image

import pulsepool
from suite.common import Array, Record

LOOPS = Path("/usr/share/sonic-pi/samples")
MUSIC_RATE = 44100
CHANNEL_LAG = 37813


@functools.cache
def music() -> Array:
    """Half a minute in stereo, peaking at 1."""
    # A loud loop is first, so that the limiter has peaks to limit in the stretch that is timed.
    names = "amen_full", "compus", "tabla", "mika"
    sound = np.concatenate(
        [soundfile.read(LOOPS / f"loop_{name}.flac", dtype="float32")[0] for name in names]
    )
    return np.asarray(sound / np.abs(sound).max())


def mono() -> Array:
    return np.ascontiguousarray(music()[:, 0])


def pan(frames: int, width: int, height: int, mode: str) -> Iterator[Array]:
    """A camera that drifts over the photograph."""
    with get_sample_data("grace_hopper.jpg") as file:
        photograph = Image.open(file).convert(mode)
    picture = np.asarray(photograph.resize((width + 3 * frames, height + frames)))
    return (picture[t : t + height, 3 * t : 3 * t + width] for t in range(frames))


def activations(patches: Array, channels: int) -> Array:
    """What a network's first layer makes of the patches: fixed filters, then a ReLU."""
    filters = np.random.default_rng(1).normal(size=(patches.shape[-1], channels))
    return np.asarray(np.maximum((patches - patches.mean()) @ filters, 0), np.float32)


def log_mel(bands: int) -> Array:
    return pulsepool.run(f"stft n=1024 hop=441 | mel bands={bands} | db", mono(), rate=MUSIC_RATE)


def keyword_features() -> Array:
    return activations(np.lib.stride_tricks.sliding_window_view(log_mel(40)[:1000], 5, 0), 32)


def video_features() -> Array:
    frames = np.stack(list(pan(24, 224, 224, "L"))).reshape(-1, 56, 4, 56, 4)
    return activations(frames.swapaxes(2, 3).reshape(-1, 56, 56, 16), 64)


MAKERS: dict[str, Callable[[], Array]] = {
    "audio": mono,
    "mel": lambda: log_mel(80),
    "keywords": keyword_features,
    "spectrum": lambda: pulsepool.run("stft n=2048 hop=512 | db", mono()),
    "rgb": lambda: np.stack(list(pan(8, 1920, 1080, "RGB"))),
    "luma": lambda: np.stack(list(pan(60, 1280, 720, "L"))),
    "luma-768": lambda: np.stack(list(pan(12, 1366, 768, "L"))),
    "luma-1080": lambda: np.stack(list(pan(12, 1920, 1080, "L"))),
    "luma-1440": lambda: np.stack(list(pan(12, 2560, 1440, "L"))),
    "luma-2160": lambda: np.stack(list(pan(4, 3840, 2160, "L"))),
    "features": video_features,
}


@functools.cache
def recording(name: str) -> Array:
    return MAKERS[name]()


def write(name: str, folder: Path) -> None:
    """Where the C benchmark's --signals looks for it."""
    recording(name).tofile(folder / f"{name}.raw")


def frames_for(job: Record, count: int) -> Array:
    """The job's signal, as core/signal.c lays it out."""
    source = recording(job["recording"])
    index = np.arange(count)
    if job["recording"] == "audio":
        index = index[:, None] + CHANNEL_LAG * np.arange(job["axes"][1]["size"])
    return np.asarray(source.take(index, axis=0, mode="wrap"))
