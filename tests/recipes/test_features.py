"""Features for speech and music, against librosa, Kaldi, SciPy and NumPy."""

import kaldi_native_fbank as knf
import librosa
import numpy as np
import pandas as pd
import pytest
import scipy.ndimage
from numpy.testing import assert_allclose, assert_array_equal
from recordings import RATE, mono, noise, path_of, silence, sound, stereo
from running import run

# Speech and music, mono and stereo, with and without digital silence.
SOUNDS = ["speech", "loop_amen", "guit_e_slide"]
each_sound = pytest.mark.parametrize("name", SOUNDS)


def whisper_log_mel(samples):
    """From the definition that OpenAI publishes with the model."""
    spectra = librosa.stft(samples, n_fft=400, hop_length=160, pad_mode="reflect")[:, :-1]
    bands = librosa.filters.mel(sr=16000, n_fft=400, n_mels=80) @ np.abs(spectra) ** 2
    logs = np.log10(np.maximum(bands, 1e-10))
    return ((np.maximum(logs, logs.max() - 8) + 4) / 4).T


@each_sound
@pytest.mark.parametrize("frames", [None, 8000, 8159, 401])
def test_whisper(name, frames):
    expected = whisper_log_mel(mono(name, 16000)[:frames])
    assert_allclose(run("whisper", sound(name, 16000)[:frames], 16000), expected, 0, 2e-4)


@each_sound
def test_kaldi_fbank(name):
    options = knf.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, 80
    peer = knf.OnlineFbank(options)
    # As a 16-bit file would hold it. Its rounding keeps each band above the noise of an f32 FFT.
    samples = np.round(mono(name, 16000) * 32768)
    peer.accept_waveform(16000, samples.tolist())
    peer.input_finished()
    expected = [peer.get_frame(i) for i in range(peer.num_frames_ready)]
    assert_allclose(run("kaldi-fbank", samples / 32768, 16000), expected, 0, 5e-3)


@each_sound
@pytest.mark.parametrize("rate", [22050, RATE])
def test_mfcc(name, rate):
    expected = librosa.feature.mfcc(y=mono(name, rate), sr=rate).T
    assert_allclose(run("mfcc", sound(name, rate), rate), expected, 0, 1e-2)


@pytest.mark.parametrize("name", ["speech", "loop_amen", "loop_breakbeat"])
def test_harmonic_mask(name):
    samples = np.concatenate([stereo(name), silence(0.6)])
    magnitude = np.abs(librosa.stft(samples.mean(axis=1)))
    expected, _ = librosa.decompose.hpss(magnitude, mask=True)
    mask = run("harmonic-mask", samples, RATE).T
    assert_array_equal([mask[:, -1], expected[:, -1]], 0.5)
    # Far below the loudest bin, it rests on the rounding errors of an f32 FFT.
    heard = magnitude > magnitude.max() * 10 ** (-90 / 20)
    assert_allclose(mask[heard], expected[heard], 0, 2e-3)
    assert_allclose(mask, expected, 0, 0.03)


@each_sound
@pytest.mark.parametrize("rate", [16000, RATE])
def test_centroid_and_flatness(name, rate):
    samples = np.concatenate([stereo(name, rate), silence(0.3, rate)])
    centroid = librosa.feature.spectral_centroid(y=samples.mean(axis=1), sr=rate)
    assert_allclose(run("spectral-centroid", samples, rate), centroid[0], rtol=1e-4)
    flatness = librosa.feature.spectral_flatness(y=samples.mean(axis=1))
    assert_allclose(run("spectral-flatness", samples, rate), flatness.T, rtol=1e-3)


@each_sound
def test_pcen(name):
    bands = librosa.feature.melspectrogram(y=mono(name), sr=RATE, power=1) * 2.0**31
    assert_allclose(run("pcen", sound(name), RATE), librosa.pcen(bands, b=0.025).T, 0, 2e-3)


@each_sound
def test_spectral_peaks(name):
    samples = np.concatenate([stereo(name), silence(0.5)])
    power = np.abs(librosa.stft(samples.mean(axis=1))).T ** 2
    expected = (power == scipy.ndimage.maximum_filter(power, size=21)) & (power > 0.01)
    assert expected.sum() > 20
    assert_array_equal(run("spectral-peaks", samples), expected)


@pytest.mark.parametrize(("name", "hop"), [("noise-floor", 160), ("percentile-floor", 256)])
def test_a_noise_floor_is_found_under_speech(name, hop):
    hiss = noise(16000 * 20) / 1000
    talk = np.resize(np.append(mono("speech", 16000), np.zeros(16000, np.float32)), len(hiss))
    floor = run(name, hiss, 16000)
    # A Hann window keeps 3/8 of the power.
    truth = 1e-6 * 3 / 8 * 2 * (floor.shape[1] - 1)
    settled = slice(3 * 16000 // hop, None)
    assert floor[settled].mean() == pytest.approx(truth, rel=0.1)
    assert truth < run(name, hiss + talk, 16000)[settled].mean() < 2 * truth


def test_the_percentile_floor_is_a_rolling_quantile():
    power = np.abs(librosa.stft(mono("loop_mika", 16000), n_fft=512, hop_length=256, center=False))
    expected = pd.DataFrame(power.T**2).rolling(188, min_periods=1).quantile(0.1)
    floor = run("percentile-floor", sound("loop_mika", 16000), 16000, bias=1)
    assert_allclose(np.sqrt(floor), np.sqrt(expected), rtol=1e-4, atol=1e-5)


@pytest.fixture(scope="module", params=["speech", "loop_compus"])
def features(request):
    return run("kaldi-fbank", sound(request.param, 16000), 16000)


@pytest.mark.parametrize("frames", [None, 1, 5])
def test_deltas(features, frames):
    shown = features[:frames]
    slopes = [librosa.feature.delta(shown, order=n, axis=0, mode="nearest") for n in (1, 2)]
    assert_allclose(run("deltas", shown), np.hstack([shown, *slopes]), 0, 1e-5)


def test_sliding_normalisation(features):
    spoilt = features.copy()
    spoilt[20, 3], spoilt[50, 7] = np.nan, np.inf
    known = np.where(np.isfinite(spoilt), spoilt, np.nan).astype(np.float64)
    windows = [known[max(t - 299, 0) : t + 1] for t in range(len(known))]
    mean = np.array([np.nanmean(window, axis=0) for window in windows])
    spread = np.array([np.nanstd(window, axis=0) for window in windows])
    assert_allclose(run("cmn", spoilt, 100), spoilt - mean, 0, 1e-4)
    assert_allclose(run("cmvn", spoilt, 100), (known - mean) / np.maximum(spread, 1e-5), 0, 1e-4)


def test_a_constant_feature_is_normalised_to_zero():
    assert_allclose(run("cmvn", np.full((400, 3), -15.942385, np.float32), 100), 0, atol=1e-6)


@pytest.mark.parametrize("name", ["loop_amen", "guit_e_slide"])
def test_rms(name):
    expected = librosa.feature.rms(y=sound(name).T)[:, 0].T
    assert_allclose(run("rms", path_of(name)), expected, rtol=1e-5)


@each_sound
def test_zero_crossings(name):
    samples = np.concatenate([sound(name), sound(name)[:5000] * 1e-10, -sound(name)[:777]])
    expected = librosa.feature.zero_crossing_rate(samples.T)[:, 0].T
    assert_array_equal(run("zero-crossings", samples), expected)


@each_sound
def test_waveform(name):
    samples, starts = sound(name), np.arange(0, len(sound(name)), 256)
    expected = [extreme.reduceat(samples, starts) for extreme in (np.minimum, np.maximum)]
    assert_array_equal(run("waveform", samples), np.hstack(expected))


def test_a_peak_is_held_half_a_second_then_falls_20_db_a_second():
    click = silence(2)
    click[100] = -0.1, 1
    fall = np.maximum(np.arange(200) - 49, 0) * 0.2
    assert_allclose(run("peak-hold", click, RATE), np.array([-20, 0]) - fall[:, None], atol=1e-3)
