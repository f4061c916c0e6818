"""The recipes that find things in sound."""

import re

import librosa
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from recordings import RATE, mono, noise, silence, sound, stereo
from running import events, ffmpeg_log, run


@pytest.mark.parametrize(
    ("name", "rate"),
    [
        ("loop_amen", RATE),
        ("loop_tabla", RATE),
        ("guit_em9", RATE),
        ("speech", RATE),
        ("loop_compus", 22050),
        ("loop_mika", 48000),
    ],
)
def test_onsets(name, rate):
    expected = librosa.onset.onset_detect(y=mono(name, rate), sr=rate, sparse=False)
    found = run("onsets", sound(name, rate), rate)[:, 0]
    assert found.shape == expected.shape
    assert expected.sum() >= 3
    # Onsets are rare, so a share of all the frames would allow far more.
    assert (found != expected).sum() <= expected.sum() // 50


@pytest.mark.parametrize("seconds", [0.001, 0.02, 2])
def test_silence_has_no_onsets(seconds):
    assert_array_equal(
        run("onsets", silence(seconds), RATE), np.zeros((len(silence(seconds)) // 512 + 1, 1))
    )


def pauses(name, rate):
    """With silences at both ends, one too short, and one in a single channel."""
    played, hiss = stereo(name, rate), noise(rate, 2) * np.float32(3e-4)
    left = played * np.array([1, 0], np.float32)
    return np.concatenate(
        [hiss, played, silence(0.2, rate), left, hiss, played, silence(0.7, rate)]
    )


@pytest.mark.parametrize(("name", "rate"), [("speech", 16000), ("drum_splash_hard", RATE)])
@pytest.mark.parametrize("threshold", [-50, -35])
def test_silence(name, rate, threshold):
    samples = pauses(name, rate)
    # In this time base ffmpeg's six digits are enough to tell each sample.
    log = ffmpeg_log(samples, rate, f"asetrate=10,silencedetect=n={threshold}dB:d={rate / 20}")
    expected = np.array(re.findall(r"silence_(?:start|end): (\S+)", log), float).reshape(-1, 2) * 10
    assert len(expected) >= 3
    found = events("silence", samples, rate, "--set", f"threshold={threshold}") * rate
    assert_allclose(found, expected, 0, 1)


@pytest.mark.parametrize(("frames", "expected"), [(1, 0), (3999, 0), (4000, 1), (9000, 1)])
def test_a_silence_must_last_half_a_second(frames, expected):
    found = run("silence", np.zeros((frames, 1), np.float32), 8000)
    assert_array_equal(found, np.full((frames, 1), expected))


def test_voice_activity_bridges_short_pauses_only():
    loud = np.repeat([0, 1, 0, 1, 0], np.array([50, 20, 25, 20, 100]) * 480)
    samples = noise(len(loud), 2) * np.where(loud, 0.1, 0.001).astype(np.float32)[:, None]
    active = run("voice-activity", samples, 48000)
    assert_array_equal(active[:, 0], np.repeat([0, 1, 0], [50, 65 + 30, 70]))


def test_a_keyword_fires_once_and_a_wild_frame_never():
    scores = np.full((400, 12), 0.01, np.float32)
    scores[[0, 50], 2] = 1
    scores[100:130, 5] = scores[140:170, 5] = scores[300:330, 5] = 0.95
    assert_array_equal(np.argwhere(run("keywords", scores, 50)), [[112, 5], [312, 5]])
