"""Runs the demos: the live ones on the virtual sound card, and the plug-ins in LV2's own tools."""

import os
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import numpy as np
import soundfile

ROOT = Path(__file__).resolve().parents[2]
CARD = ROOT / "scripts/virtual-card"
DEMOS = Path(os.environ["DEMOS"])
RATE = 48000


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, check=False, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stderr.decode()}")
    return done.stdout.decode()


def measured_delay(before, after):
    """The lag, in frames, at which the left channels' signs agree best."""
    size = 2 * len(before)
    spectra = [np.fft.rfft(np.sign(signal[:, 0]), size) for signal in (before, after)]
    return int(np.argmax(np.fft.irfft(spectra[1] * spectra[0].conj(), size)))


class Demos(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.drums, _ = soundfile.read(os.environ["RECORDING"], dtype="float32")

    def write(self, samples):
        soundfile.write(self.folder / "in.wav", samples, RATE, subtype="FLOAT")
        return self.folder / "in.wav"

    def first_bytes_on_a_tone(self, demo, count):
        """What a demo prints first while it hears 1 kHz, with a peak of 0.5."""
        tone = self.write(0.5 * np.sin(2 * np.pi * 1000 * np.arange(30 * RATE) / RATE))
        piped = ["sh", "-c", f'timeout 30 "$0" | head -c {count}', DEMOS / demo]
        return output_of(CARD, "--play-early", tone, *piped)

    def assert_limited(self, before, after, delay, ceiling):
        self.assertEqual(measured_delay(before, after), delay)
        self.assertFalse(after[:delay].any())
        before, after = before[:-delay], after[delay:]
        np.testing.assert_array_equal(np.sign(after), np.sign(before))
        self.assertGreater(abs(before).max(), 1.5 * ceiling)
        self.assertAlmostEqual(abs(after).max(), ceiling, places=5)

    def test_the_readme_shows_the_smallest_demo(self):
        source = (ROOT / "demos/smallest.c").read_text("utf-8")
        self.assertIn(source, (ROOT / "README.md").read_text("utf-8"))

    def test_the_smallest_program_prints_its_peaks(self):
        self.assertEqual(output_of(DEMOS / "smallest").split(), ["3", "5", "7"])

    def test_the_meter_reads_a_tone(self):
        readings = re.findall(
            r"rms +(\S+) dB +peak +(\S+) dB", self.first_bytes_on_a_tone("meter", 2000)
        )
        self.assertIn(("-9.0", "-6.0"), readings)

    def test_the_meter_says_when_its_device_is_gone(self):
        unplugged = [CARD, "--unplug-after", "0.3", "timeout", "30", DEMOS / "meter"]
        done = subprocess.run(unplugged, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn("Cannot record", done.stderr)

    def test_the_spectrogram_shows_a_tone_in_its_band(self):
        lines = self.first_bytes_on_a_tone("spectrogram", 20 * 65).splitlines()
        # 1 kHz is at 15 of the 45.2 mels up to 8 kHz: in column 20 or 21 of 64.
        self.assertTrue(
            any(re.fullmatch(r" {12}[^@]{8}@@[^@]{8} {34}", line) for line in lines), lines
        )

    def test_the_duplex_limiter_has_the_delay_that_its_plan_reports(self):
        drums = self.write(np.tile(self.drums, (15, 1)))
        card = [CARD, "--channels", "2", "--play-early", drums, "--record", "out.wav"]
        tap = self.folder / "tap.f32"
        with subprocess.Popen(
            [*card, "timeout", "40", os.environ["TAPPED_LIMITER"]],
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as demo:
            while demo.poll() is None and not (tap.exists() and tap.stat().st_size > 32 * RATE):
                time.sleep(0.1)
            said, _ = demo.communicate("\n")
        self.assertEqual(demo.returncode, 0)

        before, after = np.hsplit(np.fromfile(tap, np.float32).reshape(-1, 4), 2)
        self.assert_limited(before, after, int(re.search(r"(\d+) frames", said)[1]), 0.5)
        # A busy machine can leave gaps, but the card plays nothing that the limiter did not make.
        played, _ = soundfile.read(self.folder / "out.wav", dtype="float32")
        self.assertGreater(np.count_nonzero(played), RATE)
        self.assertTrue(np.isin(played, after).all())

    def test_both_plugins_pass_lv2_validate_and_state_their_versions(self):
        for name in ["limiter", "compressor"]:
            bundle = Path(os.environ["BUNDLE"]).parent / f"pulsepool-{name}.lv2"
            self.assertIn("Found 0 errors", output_of("lv2_validate", *bundle.glob("*.ttl")))
            description = (bundle / f"{name}.ttl").read_text("utf-8")
            self.assertRegex(description, r"lv2:minorVersion \d+ ;\s+lv2:microVersion \d+ ;")

    def test_lv2apply_runs_the_plugin_on_a_file(self):
        host = {"env": {**os.environ, "LV2_PATH": str(Path(os.environ["BUNDLE"]).parent)}}
        uri, out = "urn:pulsepool:limiter", self.folder / "out.wav"
        self.assertRegex(
            output_of("lv2info", uri, **host), r"Has latency: +yes, reported by port 5"
        )
        drums = self.write(self.drums)
        output_of("lv2apply", "-i", drums, "-o", out, "-c", "ceiling", "0.25", uri, **host)
        self.assert_limited(self.drums, soundfile.read(out, dtype="float32")[0], 239, 0.25)


if __name__ == "__main__":
    unittest.main()
