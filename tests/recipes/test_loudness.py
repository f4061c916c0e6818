"""The loudness recipes on real recordings, against ffmpeg and libebur128."""

import re

import libebur128
import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose, assert_array_equal
from recordings import RATE, noise, path_of, silence, sound, stereo
from running import ROOT, ffmpeg_log, plan, run, table
from scipy.signal import bilinear_zpk, sosfilt, sosfreqz, zpk2sos


def programme(rate=RATE):
    """Loud, quiet and silent passages, so that both gates have something to leave out."""
    parts = [("loop_amen_full", 1), ("speech", 0.5), ("loop_tabla", 0.02), ("loop_mika", 0.3)]
    played = [stereo(name, rate) * np.float32(gain) for name, gain in parts]
    return np.concatenate([*played[:2], silence(4, rate), *played[2:]])


def by_ffmpeg(samples, rate):
    summary = ffmpeg_log(samples, rate, "ebur128=peak=true").split("Summary:")[-1]
    return [float(re.search(rf"{label}: +(\S+)", summary)[1]) for label in ("I", "LRA", "Peak")]


def assert_equals_the_peers(measured, samples, rate):
    """ffmpeg has the range, which libebur128 takes from only one window a second."""
    assert measured.shape == (1, 3)
    gaps = np.abs(measured[0] - by_ffmpeg(samples, rate))
    assert (gaps <= [0.1, 1, 0.3]).all(), gaps
    by_library = libebur128.integrated(samples, rate), libebur128.true_peak(samples, rate)
    assert_allclose(measured[0, ::2], by_library, atol=0.01)


@pytest.mark.parametrize("name", ["loop_garzul", "loop_safari", "guit_em9", "loop_compus"])
def test_a_file(name):
    assert_equals_the_peers(run("loudness", path_of(name)), sound(name), RATE)


def test_a_programme_that_needs_both_gates():
    assert_equals_the_peers(run("loudness", programme(48000), 48000), programme(48000), 48000)


def test_5_1_weighs_each_channel_by_its_place():
    names = "loop_garzul", "loop_safari", "guit_em9", "loop_mika", "loop_compus", "loop_amen_full"
    six = np.stack([sound(name)[: 6 * RATE, 0] for name in names], axis=1)
    assert_equals_the_peers(run("loudness-5.1", six, RATE), six, RATE)
    tone = np.sin(np.arange(RATE, dtype=np.float32))[:, None]
    alone = [run("loudness-5.1", tone * place, RATE)[0, 0] for place in np.eye(6, dtype=np.float32)]
    assert_allclose(np.array(alone) - alone[0], [0, 0, 0, np.nan, 1.492, 1.492], atol=0.001)


def test_5_1_differs_from_stereo_only_in_its_power():
    texts = [(ROOT / f"recipes/{name}.chain").read_text() for name in ("loudness", "loudness-5.1")]
    assert texts[0].split("\n\n", 1)[1] == texts[1].split("\n\n", 1)[1]


def test_frames_with_no_channel_axis_are_mono():
    assert_array_equal(
        run("loudness", sound("guit_em9")[:, 0], RATE),
        run("loudness", sound("guit_em9")[:, :1], RATE),
    )


@pytest.mark.parametrize(
    ("frames", "known"),
    [
        (1, [False, False, True]),
        (19199, [False, False, True]),
        (19200, [True, False, True]),
        (143999, [True, False, True]),
        (144000, [True, True, True]),
    ],
)
def test_a_short_recording_has_only_the_figures_that_it_is_long_enough_for(frames, known):
    assert_array_equal(np.isfinite(run("loudness", noise(frames, 2) / 8, 48000)), [known])


@pytest.mark.parametrize("seconds", [0, 5])
def test_silence_has_no_loudness(seconds, tmp_path):
    soundfile.write(tmp_path / "in.wav", silence(seconds), RATE)
    assert_array_equal(run("loudness", tmp_path / "in.wav"), [[np.nan, np.nan, -np.inf]])


@pytest.mark.parametrize("place", [0, 500, -1])
def test_the_true_peak_is_never_below_the_sample_peak(place):
    click = silence(0.1)
    click[place, 1] = -0.5
    assert run("loudness", click, RATE)[0, 2] == pytest.approx(20 * np.log10(0.5), abs=1e-5)


def test_it_takes_two_passes_and_names_its_columns():
    assert plan("loudness", path_of("loop_amen"))["passes"] == 2
    (row,) = table("loudness", path_of("loop_amen"))
    assert list(row)[-3:] == ["integrated_lufs", "range_lu", "true_peak_dbtp"]


@pytest.mark.parametrize(("name", "rate"), [("loop_compus", RATE), ("speech", 11025)])
def test_the_meter(name, rate):
    expected = np.maximum(libebur128.readings(sound(name, rate), rate), -120.691)
    assert_allclose(run("loudness-meter", sound(name, rate), rate), expected, atol=0.01)


@pytest.mark.parametrize("target", [-23, -14])
def test_normalising_reaches_the_target_by_one_gain(target):
    for samples in sound("loop_compus"), sound("speech"):
        result = run("loudness-normalise", samples, RATE, target=target)
        assert libebur128.integrated(result, RATE) == pytest.approx(target, abs=0.01)
        assert_allclose(result, samples * (result.max() / samples.max()), rtol=1e-6)


def test_normalising_gates_as_measuring_does():
    result = run("loudness-normalise", programme(), RATE)
    gain = 20 * np.log10(result.max() / programme().max())
    assert gain == pytest.approx(-23 - libebur128.integrated(programme(), RATE), abs=0.01)


def test_normalising_leaves_alone_what_has_no_loudness():
    for samples in silence(1), sound("loop_amen")[:5000], noise(RATE, 2) * np.float32(1e-5):
        assert_array_equal(run("loudness-normalise", samples, RATE), samples)


def a_weighting(rate):
    poles = (
        -2 * np.pi * np.array([20.598997, 20.598997, 107.65265, 737.86223, 12194.217, 12194.217])
    )
    sections = zpk2sos(*bilinear_zpk([0] * 4, poles, 1, rate))
    sections[0, :3] /= np.abs(sosfreqz(sections, [1000], fs=rate)[1])
    return sections


@pytest.mark.parametrize("name", ["loop_safari", "speech"])
def test_l10_and_l90(name):
    weighted = sosfilt(a_weighting(48000), sound(name, 48000), axis=0)
    blocks = weighted[: len(weighted) // 6000 * 6000].reshape(len(weighted) // 6000, -1)
    expected = np.percentile(10 * np.log10((blocks**2).mean(axis=1)) + 94, [90, 10])
    assert_allclose(
        run("l10-l90", sound(name, 48000), 48000, calibration=94), [expected], atol=0.01
    )
