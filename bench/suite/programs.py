"""The pulsepool program from file to file, against librosa and ffmpeg."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from suite import recordings
from suite.common import Array, Record, Setup, require_agreement, say

ROUNDS = 3
VIDEO_FRAMES, CHECKED_VIDEO_FRAMES, WIDTH, HEIGHT = 120, 12, 1920, 1080
FFMPEG = ["ffmpeg", "-v", "error", "-nostdin", "-y", "-threads", "1", "-filter_threads", "1"]
RMS_CHAIN, LOUDNESS_CHAIN = "rms k=2048 s=512", "recipe:loudness"
LOUDNESS_TOLERANCES = {"I": 0.1, "LRA": 1, "Peak": 0.3}


@dataclass
class Command:
    words: list[str | Path]
    times_itself: bool = False  # it prints the seconds that count

    def run(self, setup: Setup) -> tuple[float, float]:
        """Gives seconds and peak megabytes. A child of ours would inherit Python's peak."""
        usage = setup.scratch / "usage.txt"
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "--format=%M", f"--output={usage}", *self.words],
            stdout=subprocess.PIPE if self.times_itself else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"{self.words[0]} failed:\n{done.stderr}")
        megabytes = int(usage.read_text()) * 1024 / 1e6
        return float(done.stdout) if self.times_itself else seconds, megabytes


def ours(setup: Setup, chain: str, source: Path, *output: str | Path) -> Command:
    cap = [] if setup.isa == "best" else ["--isa", setup.isa]
    return Command([setup.build / "pulsepool", "run", chain, source, *output, *cap])


def race(setup: Setup, us: Command, them: Command, check: Callable[[], None]) -> Record:
    """The first round warms the page cache, and leaves the outputs to be checked."""
    us.run(setup)
    them.run(setup)
    check()
    rounds = [(*us.run(setup), *them.run(setup)) for _ in range(1 if setup.quick else ROUNDS)]
    names = "seconds", "megabytes", "peer_seconds", "peer_megabytes"
    result = dict(zip(names, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    return result | {"ratio": result["peer_seconds"] / result["seconds"], "chain": us.words[2]}


def write_wav(path: Path, sound: Array, rate: int, minutes: int) -> Path:
    samples = (sound * 32767).astype(np.int16)
    frames = minutes * 60 * rate
    with soundfile.SoundFile(path, "w", rate, sound.ndim, "PCM_16") as file:
        for start in range(0, frames, len(samples)):
            file.write(samples[: frames - start])
    return path


def write_y4m(path: Path, frames: int) -> Path:
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F30:1 Ip A1:1 C420jpeg\n".encode())
        for frame in recordings.pan(frames, WIDTH, HEIGHT, "YCbCr"):
            file.write(b"FRAME\n")
            for plane in frame[..., 0], frame[::2, ::2, 1], frame[::2, ::2, 2]:
                file.write(plane.tobytes())
    return path


def read_y4m(path: Path) -> Array:
    frames = np.frombuffer(path.read_bytes().split(b"\n", 1)[1], np.uint8)
    return frames.reshape(-1, len("FRAME\n") + WIDTH * HEIGHT * 3 // 2)


def against_librosa(
    setup: Setup, chain: str, source: Path, features: str, tolerance: float
) -> Record:
    our_file, their_file = setup.scratch / "ours.npy", setup.scratch / "theirs.npy"
    script = [sys.executable, "-m", "suite.librosa_features", *features.split()]

    def check() -> None:
        require_agreement(
            "librosa", np.load(their_file).squeeze(), np.load(our_file).squeeze(), tolerance
        )

    them = Command([*script, source, their_file], times_itself=True)
    return race(setup, ours(setup, chain, source, "-o", our_file), them, check) | {
        "peer": "librosa"
    }


def against_astats(setup: Setup, source: Path) -> Record:
    """astats cannot overlap its windows, so here we do not either."""
    our_file, their_file = setup.scratch / "ours.npy", setup.scratch / "levels.txt"
    filters = (
        "asetnsamples=n=4800,astats=metadata=1:reset=1:measure_perchannel=RMS_level"
        f":measure_overall=none,ametadata=print:file={their_file}"
    )

    def check() -> None:
        decibels = np.array(re.findall(r"RMS_level=(\S+)", their_file.read_text()), np.float64)
        require_agreement("astats", 10 ** (decibels.reshape(-1, 2) / 20), np.load(our_file), 1e-4)

    us = ours(setup, "rms k=4800 s=4800", source, "-o", our_file)
    them = Command([*FFMPEG, "-i", source, "-af", filters, "-f", "null", "-"])
    return race(setup, us, them, check) | {"peer": "ffmpeg astats"}


def against_ebur128(setup: Setup, source: Path) -> Record:
    """ffmpeg prints its summary only at a level of logging that the timed runs leave off."""
    our_file = setup.scratch / "ours.npy"
    measure: list[str | Path] = ["-i", source, "-af", "ebur128=peak=true:framelog=verbose"]
    them = Command([*FFMPEG, *measure, "-f", "null", "-"])

    def check() -> None:
        log = subprocess.run([*them.words, "-v", "info"], capture_output=True, text=True).stderr
        summary = log.split("Summary:")[-1]
        for (label, tolerance), our in zip(
            LOUDNESS_TOLERANCES.items(), np.load(our_file).T, strict=True
        ):
            their = np.array(re.findall(rf"{label}: +(\S+)", summary), np.float64)
            require_agreement(f"ebur128's {label}", their, our, tolerance)

    us = ours(setup, LOUDNESS_CHAIN, source, "-o", our_file)
    return race(setup, us, them, check) | {"peer": "ffmpeg ebur128"}


def against_tmix(setup: Setup) -> Record:
    """Both write Y4M to /dev/null when timed, and to files for the check, on a shorter clip."""

    def tmix(source: Path, target: str | Path) -> Command:
        return Command(
            [*FFMPEG, "-i", source, "-vf", "tmix=frames=8", "-f", "yuv4mpegpipe", target]
        )

    def check() -> None:
        clip = write_y4m(setup.scratch / "clip.y4m", CHECKED_VIDEO_FRAMES)
        our_file, their_file = setup.scratch / "ours.y4m", setup.scratch / "theirs.y4m"
        ours(setup, "avg k=8", clip, "-o", our_file).run(setup)
        tmix(clip, their_file).run(setup)
        require_agreement("tmix", read_y4m(their_file)[7:], read_y4m(our_file), 1)

    video = write_y4m(setup.scratch / "video.y4m", VIDEO_FRAMES)
    us = ours(setup, "avg k=8", video, "--format", "y4m")
    result = race(setup, us, tmix(video, "-"), check)
    return result | {"peer": "ffmpeg tmix", "input": f"{VIDEO_FRAMES} frames of 1080p Y4M"}


def log_mel(setup: Setup, rate: int, window: int, hop: int, bands: int, minutes: int) -> Record:
    source = write_wav(setup.scratch / "mono.wav", recordings.mono(), rate, minutes)
    chain = f"stft n={window} hop={hop} | mel bands={bands} | db | max k=2,2 s=2,2"
    result = against_librosa(setup, chain, source, f"mel {window} {hop} {bands}", tolerance=0.1)
    return result | {"input": f"{minutes} min of mono WAV, {rate} Hz"}


def run(setup: Setup) -> list[Record]:
    minutes = 10 if setup.quick else 60
    say("  RMS")
    stereo = write_wav(setup.scratch / "stereo.wav", recordings.music(), 48000, minutes)
    tenth = write_wav(setup.scratch / "tenth.wav", recordings.music(), 48000, minutes // 10)
    short = ours(setup, RMS_CHAIN, tenth, "-o", setup.scratch / "ours.npy")
    described = {"input": f"{minutes} min of stereo WAV, 48000 Hz"}
    results = [
        against_librosa(setup, RMS_CHAIN, stereo, "rms 2048 512 0", tolerance=1e-5) | described,
        against_astats(setup, stereo) | described,
    ]
    results[0]["tenth_megabytes"] = statistics.median(short.run(setup)[1] for _ in range(ROUNDS))
    say("  loudness")
    results.append(against_ebur128(setup, stereo) | described)
    stereo.unlink()
    say("  video")
    results.append(against_tmix(setup))
    say("  log-mel")
    results.append(log_mel(setup, 16000, 400, 160, 80, minutes // 2))
    results.append(log_mel(setup, 22050, 2048, 512, 128, minutes // 2))
    return results
