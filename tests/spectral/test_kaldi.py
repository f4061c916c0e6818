"""Holds Kaldi's options to kaldi-native-fbank, on speech."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import kaldi_native_fbank as knf
import numpy as np
import soundfile
from scipy.signal import resample_poly

STFT = "stft n={n} win=25ms hop=10ms align=start detrend preemph=0.97 window=povey"
LOG = "log floor=1.1920929e-7"


def speech(rate):
    """As Kaldi reads a 16-bit file."""
    samples, recorded_rate = soundfile.read(os.environ["SPEECH"])
    return np.round(resample_poly(samples, rate, recorded_rate) * 32768).astype(np.float32)


def kaldi(computer, options, samples, rate):
    options.frame_opts.dither = 0
    options.frame_opts.samp_freq = rate
    online = computer(options)
    online.accept_waveform(rate, samples.tolist())
    online.input_finished()
    return np.array([online.get_frame(i) for i in range(online.num_frames_ready)])


def fbank_options(bands):
    options = knf.FbankOptions()
    options.mel_opts.num_bins = bands
    return options


class Kaldi(unittest.TestCase):
    def assert_gives(self, chain, samples, rate, expected):
        with tempfile.TemporaryDirectory() as folder:
            source, out = Path(folder, "in.npy"), Path(folder, "out.npy")
            np.save(source, samples)
            command = [os.environ["PULSEPOOL"], "run", chain, source, "-o", out]
            subprocess.run([*command, "--rate", str(rate)], check=True)
            np.testing.assert_allclose(np.load(out), expected, rtol=0, atol=5e-3, err_msg=chain)

    def test_fbank(self):
        for rate, n, bands, offset in (
            (16000, 512, 80, 0),
            (16000, 512, 40, 900),
            (8000, 256, 23, 0),
        ):
            samples = speech(rate) + offset
            expected = kaldi(knf.OnlineFbank, fbank_options(bands), samples, rate)
            chain = f"{STFT.format(n=n)} | mel bands={bands} fmin=20 kaldi | {LOG}"
            self.assert_gives(chain, samples, rate, expected)

    def test_each_option_can_be_left_out(self):
        samples = speech(16000)
        for word, field, value in (
            ("detrend", "remove_dc_offset", False),
            ("preemph=0.97", "preemph_coeff", 0),
        ):
            options = fbank_options(40)
            options.mel_opts.low_freq, options.mel_opts.high_freq = 100, 7600
            setattr(options.frame_opts, field, value)
            expected = kaldi(knf.OnlineFbank, options, samples, 16000)
            stft = STFT.format(n=512).replace(word, "")
            chain = f"{stft} | mel bands=40 fmin=100 fmax=7600 kaldi | {LOG}"
            self.assert_gives(chain, samples, 16000, expected)

    def test_mfcc(self):
        samples, options = speech(16000), knf.MfccOptions()
        options.use_energy = False
        options.mel_opts.num_bins = 23
        expected = kaldi(knf.OnlineMfcc, options, samples, 16000)
        chain = f"{STFT.format(n=512)} | mel bands=23 fmin=20 kaldi | {LOG} | dct n=13 lifter=22"
        self.assert_gives(chain, samples, 16000, expected)


if __name__ == "__main__":
    unittest.main()
