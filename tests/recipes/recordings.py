"""Real sound and video, from the packages that scripts/packages lists."""

import functools
import os
from pathlib import Path

import numpy as np
import soundfile
from running import ffmpeg
from scipy.signal import resample_poly

SAMPLES = Path(os.environ["RECORDING"]).parent
CLIPS = Path(os.environ["CLIP"]).parent
RATE = 44100


def path_of(name):
    return Path(os.environ["SPEECH"]) if name == "speech" else SAMPLES / f"{name}.flac"


@functools.cache
def sound(name, rate=RATE):
    """Frames of f32 [channels]. The cache shares them, so they cannot be written."""
    samples, recorded_rate = soundfile.read(path_of(name), dtype="float32", always_2d=True)
    if rate != recorded_rate:
        samples = resample_poly(samples, rate, recorded_rate).astype(np.float32)
    samples.flags.writeable = False
    return samples


def stereo(name, rate=RATE):
    samples = sound(name, rate)
    return np.broadcast_to(samples, (len(samples), 2))


def mono(name, rate=RATE):
    return sound(name, rate).mean(axis=1)


def silence(seconds, rate=RATE, channels=2):
    return np.zeros((round(seconds * rate), channels), np.float32)


def noise(*shape):
    return np.random.default_rng(1).standard_normal(shape, np.float32)


@functools.cache
def clip(name, width=160, height=96):
    """Frames of limited-range luma."""
    size = ["-s", f"{width}x{height}", "-sws_flags", "fast_bilinear", "-pix_fmt", "yuv444p"]
    frames = ["-an", "-frames:v", 100, "-fps_mode", "passthrough"]
    raw = ffmpeg("-i", CLIPS / name, *frames, *size, "-f", "rawvideo", "-").stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, 3, height, width)[:, 0]


def write_y4m(path, luma, rate, tags="C420jpeg"):
    """Grey, in 4:2:0. `rate` is a Fraction."""
    _, height, width = luma.shape
    chroma = np.full(height * width // 2, 128, luma.dtype).tobytes()
    header = f"YUV4MPEG2 W{width} H{height} F{rate.numerator}:{rate.denominator} Ip A1:1 {tags}\n"
    path.write_bytes(header.encode() + b"".join(b"FRAME\n" + y.tobytes() + chroma for y in luma))
    return path
