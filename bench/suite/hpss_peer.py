"""librosa's side of harmonic-mask: the spectrogram of a whole push, and its soft mask."""

import librosa
import numpy as np

import pulsepool
from suite import recordings
from suite.common import Array, OfflinePeer, Record, laps, require_agreement

TOLERANCE = 2e-3
# Further below the loudest bin, the mask rests on the rounding errors of an f32 FFT.
LEAST_COMPARED = 10 ** (-90 / 20)


def create(job: Record) -> OfflinePeer:
    signal = recordings.frames_for(job, job["axes"][0]["size"])[:, 0]

    def mask() -> Array:
        return np.asarray(librosa.decompose.hpss(np.abs(librosa.stft(signal)), mask=True)[0])

    magnitude = np.abs(librosa.stft(signal)).T
    theirs, ours = mask().T, pulsepool.run(job["chain"], signal)
    heard = magnitude > magnitude.max() * LEAST_COMPARED
    require_agreement("librosa", theirs[heard], ours[heard], TOLERANCE)
    return OfflinePeer("librosa", "stft and hpss", 1, lambda seconds: laps([mask], seconds, 1)[0])
