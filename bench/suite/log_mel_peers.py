"""Log-mel from librosa, kaldi-native-fbank and PyTorch, each on a stretch of signal in one call."""

import json
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import kaldi_native_fbank
import librosa
import numpy as np
import scipy.sparse

import pulsepool
from suite import recordings
from suite.common import Array, OfflinePeer, Record, Setup, fastest_way, require_agreement

# Longer calls hide more of their own cost, and shorter ones stay in cache.
PULSES_IN_A_CALL = 1, 4
TOLERANCE_DECIBELS = 0.1
# Kaldi's floor is the epsilon of f32.
KALDI_FLOOR_DECIBELS = 10 * np.log10(np.finfo(np.float32).eps)


class LogMel:
    def __init__(self, job: Record) -> None:
        time = job["axes"][0]
        self.n, self.hop, self.pulse = time["kernel"], time["stride"], time["size"]
        self.chain, self.rate, self.bands = job["chain"], job["rate"], job["bands"]
        self.filters = librosa.filters.mel(sr=self.rate, n_fft=self.n, n_mels=self.bands)

    def samples(self, pulses: int) -> Array:
        return recordings.mono()[: pulses * self.pulse + self.n - self.hop]

    def check(self, who: str, theirs: Array, pulses: int, floor: float = -np.inf) -> None:
        ours = np.maximum(pulsepool.run(self.chain, self.samples(pulses), rate=self.rate), floor)
        require_agreement(who, theirs, ours, TOLERANCE_DECIBELS)


def librosa_peer(task: LogMel) -> OfflinePeer:
    window = librosa.filters.get_window("hann", task.n).astype(np.float32)

    def log_mel(samples: Array, filters: Array) -> Array:
        bins = librosa.stft(samples, n_fft=task.n, hop_length=task.hop, window=window, center=False)
        return np.asarray(librosa.power_to_db(filters @ np.abs(bins) ** 2, top_db=None).T)

    ways: dict[str, tuple[Callable[[], object], float]] = {}
    for kind, filters in ("dense", task.filters), ("sparse", scipy.sparse.csr_array(task.filters)):
        for pulses in PULSES_IN_A_CALL:
            call = partial(log_mel, task.samples(pulses), filters)
            task.check("librosa", call(), pulses)
            ways[f"{kind} filters, {pulses} pulses a call"] = call, pulses
    return fastest_way("librosa", ways)


def kaldi_peer(task: LogMel) -> OfflinePeer:
    """Set to librosa's window and filters. Fetching its frames, one call each, is not timed."""
    options = kaldi_native_fbank.FbankOptions()
    frame, mel = options.frame_opts, options.mel_opts
    frame.samp_freq, frame.window_type = task.rate, "hann"
    # It rounds both lengths down to whole samples.
    frame.frame_length_ms = (task.n + 0.5) * 1000 / task.rate
    frame.frame_shift_ms = (task.hop + 0.5) * 1000 / task.rate
    frame.dither = frame.preemph_coeff = 0
    frame.remove_dc_offset = frame.round_to_power_of_two = False
    mel.num_bins, mel.low_freq, mel.is_librosa = task.bands, 0, True
    fbank = kaldi_native_fbank.OnlineFbank(options)
    fbank.accept_waveform(task.rate, task.samples(1).tolist())
    frames = np.array([fbank.get_frame(index) for index in range(fbank.num_frames_ready)])
    task.check("kaldi-native-fbank", frames * 10 / np.log(10), 1, KALDI_FLOOR_DECIBELS)
    pulse = task.samples(1)[: task.pulse].tolist()

    def push() -> None:
        fbank.pop(len(frames))
        fbank.accept_waveform(task.rate, pulse)

    return fastest_way("kaldi-native-fbank", {"streaming": (push, 1)})


def torch_peer(task: LogMel, setup: Setup) -> OfflinePeer:
    given, made = setup.scratch / "torch-in.npz", setup.scratch / "torch-out.npy"
    script = Path(__file__).with_name("torch_log_mel.py")
    command: list[str | Path] = [setup.peers / "torch/bin/python", "-I", script, given, made]

    def time_calls(pulses: int, seconds: float) -> list[int]:
        np.savez(given, samples=task.samples(pulses), filters=task.filters, n=task.n, hop=task.hop)
        times: list[int] = json.loads(subprocess.check_output([*command, str(seconds)]))
        task.check("PyTorch", np.load(made), pulses)
        return times

    pulses = min(PULSES_IN_A_CALL, key=lambda count: min(time_calls(count, 0.05)) / count)
    return OfflinePeer("PyTorch", f"{pulses} pulses a call", pulses, partial(time_calls, pulses))


def create(job: Record, setup: Setup) -> list[OfflinePeer]:
    task = LogMel(job)
    return [librosa_peer(task), kaldi_peer(task), torch_peer(task, setup)]
