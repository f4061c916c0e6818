"""Holds the filters to SciPy on a drum loop, and the weightings to their standards' tables."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal


def run(chain, samples, rate):
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.npy"), Path(folder, "out.npy")
        np.save(source, samples)
        command = [os.environ["PULSEPOOL"], "run", chain, source, "--rate", str(rate), "-o", out]
        subprocess.run(command, check=True)
        return np.load(out)


def listed(numbers):
    return ",".join(str(float(number)) for number in numbers)


class SciPy(unittest.TestCase):
    samples, rate = soundfile.read(os.environ["RECORDING"], dtype="float32")

    def assert_gives(self, chain, expected, rate=None):
        found = run(chain, self.samples, rate or self.rate)
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-6, err_msg=chain[:40])

    def test_a_causal_fir_is_lfilter(self):
        taps = signal.minimum_phase(signal.firwin(201, 0.3))
        expected = signal.lfilter(taps, 1, self.samples.astype(float), axis=0)
        self.assert_gives(f"fir taps={listed(taps)} pad=causal", expected)

    def test_a_fir_with_a_stride_is_decimate(self):
        expected = signal.decimate(self.samples.astype(float), 3, ftype="fir", axis=0)
        self.assert_gives(f"fir taps={listed(signal.firwin(61, 1 / 3))} s=3 pad=30", expected)

    def test_the_default_q_is_butterworth(self):
        for kind, hertz in ("lowpass", 1000), ("highpass", 20), ("highpass", 20000):
            b, a = signal.butter(2, hertz, kind, fs=self.rate)
            self.assert_gives(f"{kind} f={hertz}", signal.lfilter(b, a, self.samples, axis=0))

    def test_biquads_in_a_row_are_sosfilt(self):
        sections = signal.ellip(5, 1, 60, 0.2, output="sos")
        chain = " | ".join(f"biquad b={listed(row[:3])} a={listed(row[3:])}" for row in sections)
        self.assert_gives(chain, signal.sosfilt(sections, self.samples, axis=0))

    def test_k_weighting_has_the_coefficients_of_bs_1770(self):
        shelf = [1.53512485958697, -2.69169618940638, 1.19839281085285]
        sections = [
            [*shelf, 1, -1.69065929318241, 0.73248077421585],
            [1, -2, 1, 1, -1.99004745483398, 0.99007225036621],
        ]
        self.assert_gives("weight curve=k", signal.sosfilt(sections, self.samples, axis=0), 48000)

    def test_a_weighting_has_the_levels_of_iec_61672(self):
        rate = 96000
        levels = {10: -70.4, 100: -19.1, 501: -3.2, 1000: 0, 1995: 1.2, 3981: 1.0}
        response = np.fft.rfft(run("weight curve=a", signal.unit_impulse(rate), rate))
        found = 20 * np.log10(abs(response[list(levels)]))
        np.testing.assert_allclose(found, list(levels.values()), rtol=0, atol=0.06)
        self.assertAlmostEqual(abs(response[1000]), 1, 9)


if __name__ == "__main__":
    unittest.main()
