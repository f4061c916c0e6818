"""librosa's side of the file benchmarks, as a process of its own so that its memory can be read.

    python -m suite.librosa_features rms|mel WINDOW HOP BANDS INPUT.wav OUTPUT.npy

It works in blocks that stay in cache, and prints its seconds without imports and compilation.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import librosa
import numpy as np
from numpy.typing import NDArray

BLOCK_FRAMES = 512

Features = Callable[[NDArray[Any]], NDArray[Any]]


def rms(window: int, hop: int) -> Features:
    def features(block: NDArray[Any]) -> NDArray[Any]:
        return librosa.feature.rms(y=block, frame_length=window, hop_length=hop, center=False)

    return features


def pooled_log_mel(window: int, hop: int, bands: int, rate: float) -> Features:
    # melspectrogram would make the filters again for every block.
    filters = librosa.filters.mel(sr=rate, n_fft=window, n_mels=bands)

    def features(block: NDArray[Any]) -> NDArray[Any]:
        power = np.abs(librosa.stft(block, n_fft=window, hop_length=hop, center=False)) ** 2
        decibels = librosa.power_to_db(filters @ power, top_db=None)
        decibels = np.maximum(decibels[::2], decibels[1::2])
        return np.asarray(np.maximum(decibels[:, :-1:2], decibels[:, 1::2]))

    return features


def main(kind: str, window: int, hop: int, bands: int, source: str, target: str) -> None:
    rate = librosa.get_samplerate(source)
    features = rms(window, hop) if kind == "rms" else pooled_log_mel(window, hop, bands, rate)
    features(np.zeros(4 * window, np.float32))

    start = time.perf_counter()
    blocks = librosa.stream(
        source, block_length=BLOCK_FRAMES, frame_length=window, hop_length=hop, mono=False
    )
    # Blocks come interleaved, and the features are quicker on a copy with time innermost.
    results = [features(np.ascontiguousarray(b)) for b in blocks if b.shape[-1] >= window]
    np.save(target, np.concatenate(results, axis=-1).T)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]), *sys.argv[5:])
