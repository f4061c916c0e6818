"""The synthetic signals of EBU Tech 3341 and 3342, by their numbers there."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from running import run
from scipy.signal import firwin, lfilter

pytestmark = pytest.mark.parametrize("rate", [44100, 48000, 96000])
OFF = -np.inf


def tones(rate, *parts):
    """A stereo sine of 1 kHz. Each part is its peak in dB of full scale, and its seconds."""
    second = np.sin(2 * np.pi * 1000 / rate * np.arange(rate)).astype(np.float32)
    pieces = [np.resize(second * 10 ** (db / 20), round(time * rate)) for db, time in parts]
    return np.repeat(np.concatenate(pieces), 2).reshape(-1, 2)


@pytest.mark.parametrize("level", [-23, -33], ids=["3341-1", "3341-2"])
def test_a_steady_tone(rate, level):
    tone = tones(rate, (level, 20))
    assert run("loudness", tone, rate)[0, 0] == pytest.approx(level, abs=0.1)
    assert_allclose(run("loudness-meter", tone, rate)[29:], level, atol=0.1)


@pytest.mark.parametrize(
    "parts",
    [
        [(-36, 10), (-23, 60), (-36, 10)],
        [(-72, 10), (-36, 10), (-23, 60), (-36, 10), (-72, 10)],
        [(-26, 20), (-20, 20.1), (-26, 20)],
    ],
    ids=["3341-3", "3341-4", "3341-5"],
)
def test_the_gates(rate, parts):
    assert run("loudness", tones(rate, *parts), rate)[0, 0] == pytest.approx(-23, abs=0.1)


def test_3341_6_five_channels(rate):
    gains = 10 ** (np.array([-28, -28, -24, OFF, -30, -30], np.float32) / 20)
    measured = run("loudness-5.1", tones(rate, (0, 20))[:, :1] * gains, rate)
    assert measured[0, 0] == pytest.approx(-23, abs=0.1)


def test_3341_9_and_12_the_windows_have_their_lengths(rate):
    slow = tones(rate, *[(-20, 1.34), (-30, 1.66)] * 5)
    assert_allclose(run("loudness-meter", slow, rate)[29:, 1], -23, atol=0.1)
    quick = tones(rate, *[(-20, 0.18), (-30, 0.22)] * 25)
    assert_allclose(run("loudness-meter", quick, rate)[9:, 0], -23, atol=0.1)


def test_3341_11_the_greatest_short_term_loudness(rate):
    """Case 10 has the same bursts at one level. 13 and 14 need a reading every 20 ms."""
    parts = [[(OFF, i * 0.15), (i - 38, 3), (OFF, 3 - i * 0.15)] for i in range(20)]
    readings = run("loudness-meter", tones(rate, *np.concatenate(parts).tolist()), rate)
    assert_allclose(readings[:, 1].reshape(20, 60).max(axis=1), np.arange(20) - 38, atol=0.1)


def faded(signal, rate):
    distance = np.minimum(np.arange(len(signal)), np.arange(len(signal))[::-1])
    return signal * np.minimum(distance / (rate / 100), 1)


def assert_true_peak(signal, rate, expected):
    peak = run("loudness", np.stack([signal, signal], axis=1).astype(np.float32), rate)[0, 2]
    assert expected - 0.4 <= peak <= expected + 0.2


@pytest.mark.parametrize(
    ("period", "amplitude", "degrees", "expected"),
    [(4, 0.5, 0, -6), (4, 0.5, 45, -6), (6, 0.5, 60, -6), (8, 0.5, 67.5, -6), (4, 1.41, 45, 3)],
    ids=[f"3341-{case}" for case in range(15, 20)],
)
def test_the_true_peak_of_a_sine(rate, period, amplitude, degrees, expected):
    sine = amplitude * np.sin(2 * np.pi / period * np.arange(rate // 10) + np.radians(degrees))
    assert_true_peak(faded(sine, rate), rate, expected)


@pytest.mark.parametrize("offset", range(4), ids=[f"3341-{case}" for case in range(20, 24)])
def test_the_true_peak_of_one_louder_period(rate, offset):
    """Made at four times the rate, then filtered and decimated from each offset."""
    around = 0.5 * np.sin(2 * np.pi / 24 * np.arange(24 * 400))
    period = np.sin(2 * np.pi / 16 * np.arange(16))
    oversampled = faded(np.concatenate([around, period, around]), 4 * rate)
    assert_true_peak(lfilter(firwin(257, 1 / 4), 1, oversampled)[offset::4], rate, 0)


@pytest.mark.parametrize(
    ("levels", "expected"),
    [([-20, -30], 10), ([-20, -15], 5), ([-40, -20], 20), ([-50, -35, -20, -35, -50], 15)],
    ids=[f"3342-{case}" for case in range(1, 5)],
)
def test_the_range(rate, levels, expected):
    measured = run("loudness", tones(rate, *((level, 20) for level in levels)), rate)
    assert measured[0, 1] == pytest.approx(expected, abs=1)
