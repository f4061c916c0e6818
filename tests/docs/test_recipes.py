"""Each recipe, read from docs/recipes.md, does the job that the page says it does."""

import json
import os
import unittest
from pathlib import Path

import librosa
import numpy as np
import scipy.ndimage
import soundfile
from doc_chains import ROOT, chains_in, pulsepool, run
from numpy.testing import assert_allclose, assert_array_equal

RECIPES = {
    shown.heading: shown for shown in chains_in((ROOT / "docs/recipes.md").read_text("utf-8"))
}
RECORDING = Path(os.environ["RECORDING"])
AUDIO, AUDIO_RATE = soundfile.read(RECORDING, dtype="float32", always_2d=True)
RATE = 48000


def cook(name, source, *options, rate=None):
    recipe = RECIPES[name]
    if isinstance(source, np.ndarray):
        return run(recipe.chain, source.astype(np.float32), "--rate", rate or recipe.rate, *options)
    return run(recipe.chain, source, *options)


def delay_of(name, rate):
    frame = ["--dtype", "f32", "--shape", RECIPES[name].shape[0], "--rate", rate]
    return json.loads(pulsepool("plan", RECIPES[name].chain, *frame, "--json"))["delay"]


def power_spectrogram(signal, size, hop):
    """Time first."""
    frames = np.lib.stride_tricks.sliding_window_view(signal, size)[::hop]
    return (np.abs(np.fft.rfft(frames * np.hanning(size))) ** 2).astype(np.float32)


class Measuring(unittest.TestCase):
    def test_rms_equals_librosa(self):
        wanted = librosa.feature.rms(y=AUDIO.T)[:, 0].T
        assert_allclose(cook("RMS", RECORDING), wanted, rtol=1e-5)

    def test_zero_crossings_equal_librosa(self):
        audio = np.concatenate([AUDIO, AUDIO[:5000] * 1e-10, -AUDIO[:777]])
        wanted = librosa.feature.zero_crossing_rate(audio.T)[:, 0].T
        assert_array_equal(cook("Zero crossings", audio), wanted)

    def test_overview_has_each_blocks_minima_then_maxima(self):
        audio = AUDIO[: 256 * 100 + 7]
        starts = np.arange(0, len(audio), 256)
        wanted = np.hstack([np.minimum.reduceat(audio, starts), np.maximum.reduceat(audio, starts)])
        assert_array_equal(cook("Waveform overview", audio), wanted)

    def test_a_peak_is_held_half_a_second_then_falls_20_db_a_second(self):
        click = np.zeros((2 * RATE, 2))
        click[100] = -0.1, 1
        fall = np.maximum(np.arange(200) - 49, 0) * 0.2
        assert_allclose(cook("Peak hold", click), np.array([-20, 0]) - fall[:, None], atol=1e-3)


class Dynamics(unittest.TestCase):
    LIMITERS = ("Limiter", "Limiter in milliseconds")

    def test_limiters_reach_the_ceiling_and_keep_the_length(self):
        for name in self.LIMITERS:
            with self.subTest(name):
                limited = cook(name, RECORDING, "--set", "ceiling=0.1")
                self.assertEqual(limited.shape, AUDIO.shape)
                assert_allclose(np.abs(limited).max(), 0.1, rtol=1e-5)

    def test_limiters_ramp_their_gain_and_let_go(self):
        audio = np.full((RATE // 4, 2), 0.25)
        audio[3000, 0] = 1
        for name in self.LIMITERS:
            with self.subTest(name):
                gain = cook(name, audio)[:, 1] / 0.25
                assert_allclose(gain[[2759, 3000, 3600, 6000]], [1, 0.5, 0.5, 1], rtol=1e-5)
                self.assertLess(np.abs(np.diff(gain)).max(), 0.5 / 239)

    def test_limiters_have_the_stated_delays(self):
        self.assertEqual(delay_of("Limiter", RATE), 240)
        self.assertEqual(delay_of("Limiter in milliseconds", 96000), 479)

    def test_the_voice_ducks_the_music_at_4_to_1(self):
        voice = np.repeat([0.04, 0.8, 0], RATE)  # 0.8 is 24 dB over, so the music loses 18
        music = cook("Side-chain compressor", np.stack([np.full_like(voice, 0.5), voice], axis=1))
        assert_allclose(music[RATE - 1 :: RATE], [[0.5], [0.5 / 8], [0.5]], rtol=1e-4)


class Speech(unittest.TestCase):
    def test_voice_activity_bridges_short_pauses_only(self):
        loud = np.repeat([0, 1, 0, 1, 0], np.array([50, 20, 25, 20, 100]) * 480)
        noise = np.random.default_rng(1).standard_normal((len(loud), 2))
        active = cook("Voice activity", noise * np.where(loud, 0.1, 0.001)[:, None])
        assert_array_equal(active[:, 0], np.repeat([0, 1, 0], [50, 65 + 30, 70]))

    def test_each_band_loses_its_recent_mean(self):
        features = np.random.default_rng(1).standard_normal((700, 80)) + np.arange(80) / 8
        wanted = [
            frame - features[max(t - 299, 0) : t + 1].mean(axis=0)
            for t, frame in enumerate(features)
        ]
        assert_allclose(cook("Running mean normalisation", features), wanted, atol=1e-4)

    def test_a_keyword_fires_once_and_a_wild_frame_never(self):
        scores = np.full((400, 12), 0.01)
        scores[[0, 50], 2] = 1
        scores[100:130, 5] = scores[140:170, 5] = scores[300:330, 5] = 0.95
        assert_array_equal(np.argwhere(cook("Keyword scores", scores)), [[112, 5], [312, 5]])


class Spectra(unittest.TestCase):
    def test_pcen_equals_librosa(self):
        mel = (
            power_spectrogram(AUDIO[:, 0], 2048, 441)
            @ librosa.filters.mel(sr=AUDIO_RATE, n_fft=2048).T
        )
        wanted = librosa.pcen(mel.T.astype(np.float64), b=0.025)
        assert_allclose(cook("PCEN", mel.T, "--axis", -1), wanted, rtol=1e-5, atol=1e-6)

    def test_the_noise_floor_is_found_under_bursts(self):
        noise = np.random.default_rng(1).standard_normal(512 * 1500)
        power = power_spectrogram(noise, 512, 512)
        truth = power.mean()
        assert_allclose(cook("Noise floor", power)[200:].mean(), truth, rtol=0.1)
        power[np.arange(len(power)) % 200 < 40] *= 100
        assert_allclose(cook("Noise floor", power)[200:].mean(), truth, rtol=0.25)

    def test_peaks_equal_scipy(self):
        power = power_spectrogram(np.append(AUDIO[:, 0], np.zeros(20000)), 2048, 512)
        wanted = (power == scipy.ndimage.maximum_filter(power, size=21)) & (power > 0.01)
        self.assertGreater(wanted.sum(), 50)
        assert_array_equal(cook("Spectrogram peaks", power), wanted)
        self.assertEqual(delay_of("Spectrogram peaks", 100), 10)


if __name__ == "__main__":
    unittest.main()
