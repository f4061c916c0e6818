"""Holds stft and mel to librosa, on a drum loop and on speech."""

import json
import os
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import librosa
import numpy as np
import soundfile

RECORDINGS = [os.environ["RECORDING"], os.environ["SPEECH"]]

STFTS = {
    "n=2048 center": {"n_fft": 2048, "center": True},
    "n=400 hop=160": {"n_fft": 400, "hop_length": 160},
    "n=512 win=401 window=hamming": {"n_fft": 512, "win_length": 401, "window": "hamming"},
    "n=450 win=441 hop=700 center": {
        "n_fft": 450,
        "win_length": 441,
        "hop_length": 700,
        "center": True,
    },
    "n=375 window=rect center": {"n_fft": 375, "window": "boxcar", "center": True},
    "n=882 hop=441": {"n_fft": 882, "hop_length": 441},
    "n=1103 win=1000 center": {"n_fft": 1103, "win_length": 1000, "center": True},
    "n=32768": {"n_fft": 32768},
}

MELS = {
    "": {},
    "bands=80 htk": {"n_mels": 80, "htk": True},
    "bands=40 fmin=20 fmax=7600 norm=none": {"n_mels": 40, "fmin": 20, "fmax": 7600, "norm": None},
    "bands=1 fmin=1500 fmax=30000": {"n_mels": 1, "fmin": 1500, "fmax": 30000},
}


def run(chain, source):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.npy")
        command = [os.environ["PULSEPOOL"], "run", chain, source, "-o", out]
        subprocess.run(command, check=True)
        return np.load(out)


def load(recording):
    samples, rate = soundfile.read(recording, dtype="float32", always_2d=True)
    return samples.T, rate


def magnitudes(samples, **options):
    return np.abs(librosa.stft(samples, **{"center": False, **options}))


def frequencies(chain, rate):
    command = [os.environ["PRINT_FREQUENCIES"], chain, str(rate)]
    return np.array(subprocess.run(command, check=True, capture_output=True).stdout.split(), float)


class Librosa(unittest.TestCase):
    def setUp(self):
        warnings.filterwarnings("ignore", "Empty filters")

    def assert_equal_spectra(self, chain, recording, expected, power=2):
        """To 1e-3 of each cell's own value, down to 60 dB below its spectrum's peak."""
        with self.subTest(chain=chain, recording=recording):
            found, expected = run(chain, recording), expected.T
            self.assertEqual(found.shape, expected.shape)
            floor = expected.max(axis=1, keepdims=True) * 1e-3**power
            self.assertTrue(np.all(abs(found - expected) <= 1e-3 * np.maximum(expected, floor)))

    def test_stft(self):
        for recording in RECORDINGS:
            samples, _ = load(recording)
            for words, options in STFTS.items():
                bins = magnitudes(samples, **options)
                self.assert_equal_spectra(f"stft {words}", recording, bins**2)
                self.assert_equal_spectra(f"stft {words} power=1", recording, bins, power=1)

    def test_a_power_below_one(self):
        """A root magnifies the rounding in a bin near 0, so this bound is relative to the peak."""
        for recording in RECORDINGS:
            expected = magnitudes(load(recording)[0], n_fft=400).T ** 0.5
            error = abs(run("stft n=400 power=0.5", recording) - expected)
            self.assertTrue(np.all(error <= 1e-3 * expected.max(axis=1, keepdims=True)))

    def test_mel(self):
        for recording in RECORDINGS:
            samples, rate = load(recording)
            for n in 375, 400, 2048:
                bins = magnitudes(samples, n_fft=n) ** 2
                for words, options in MELS.items():
                    bank = librosa.filters.mel(sr=rate, n_fft=n, **options)
                    self.assert_equal_spectra(f"stft n={n} | mel {words}", recording, bank @ bins)

    def test_bands_with_no_bin_get_a_notice(self):
        for n, bands, fmax in (400, 80, 8000), (400, 200, 8000), (64, 40, 8000), (512, 20, 30000):
            bank = librosa.filters.mel(sr=16000, n_fft=n, n_mels=bands, fmax=fmax)
            empty = int(np.sum(bank.max(axis=1) == 0))
            chain = f"stft n={n} | mel bands={bands} fmax={fmax}"
            command = [os.environ["PULSEPOOL"], "plan", chain, "--rate", "16000", "--json"]
            done = subprocess.run(command, check=True, capture_output=True, text=True)
            self.assertEqual(json.loads(done.stdout)["stages"][-1]["empty_bands"], empty)
            self.assertEqual(f" {empty} of the {bands} mel bands" in done.stderr, empty > 0)

    def test_mel_takes_the_rate_at_its_stft(self):
        samples, rate = load(RECORDINGS[1])
        bins = magnitudes(samples[:, ::3], n_fft=400, hop_length=160)[..., ::2]
        bank = librosa.filters.mel(sr=rate / 3, n_fft=400, n_mels=40)
        chain = "max k=1 s=3 | stft n=400 hop=160 | max k=1 s=2 | sqrt | mel bands=40"
        self.assert_equal_spectra(chain, RECORDINGS[1], bank @ bins, power=1)

    def test_the_frequencies_of_bins(self):
        for rate in 16000, 44100:
            for words, options in STFTS.items():
                expected = librosa.fft_frequencies(sr=rate, n_fft=options["n_fft"])
                np.testing.assert_allclose(frequencies(f"stft {words} | db", rate), expected)

    def test_the_frequencies_of_bands_are_their_peaks(self):
        """librosa's filter bank takes two frequencies more than it has bands, for the two ends."""
        banks = MELS | {"bands=23 fmin=20 kaldi": {"n_mels": 23, "fmin": 20, "htk": True}}
        for rate in 16000, 44100:
            for words, options in banks.items():
                expected = librosa.mel_frequencies(
                    options.get("n_mels", 128) + 2,
                    fmin=options.get("fmin", 0),
                    fmax=options.get("fmax", rate / 2),
                    htk=options.get("htk", False),
                )
                found = frequencies(f"stft n=512 | mel {words} | log", rate)
                np.testing.assert_allclose(found, expected[1:-1])

    def test_log_mel_features(self):
        for recording in RECORDINGS:
            samples, rate = load(recording)
            bands = librosa.feature.melspectrogram(y=samples, sr=rate)
            expected = librosa.power_to_db(bands, top_db=None).T
            found = run("stft n=2048 center | mel | db", recording)
            audible = expected > expected.max(axis=1, keepdims=True) - 60
            np.testing.assert_allclose(found[audible], expected[audible], rtol=0, atol=1e-3)
            np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-3)


if __name__ == "__main__":
    unittest.main()
