"""The recipes that turn sound into sound, against per-sample models."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from recordings import RATE, path_of, sound, stereo
from running import plan, run

each_limiter = pytest.mark.parametrize("name", ["limiter", "limiter-ms"])


@each_limiter
@pytest.mark.parametrize("recording", ["loop_amen", "guit_e_slide"])
def test_a_limiter_reaches_its_ceiling_and_keeps_the_length(name, recording):
    limited = run(name, path_of(recording), ceiling=0.1)
    assert limited.shape == sound(recording).shape
    assert np.abs(limited).max() == pytest.approx(0.1, rel=1e-5)


@each_limiter
def test_a_limiter_ramps_its_gain_and_lets_go(name):
    samples = np.full((12000, 2), 0.25, np.float32)
    samples[3000, 0] = 1
    gain = run(name, samples, 48000)[:, 1] / 0.25
    assert_allclose(gain[[2759, 3000, 3600, 6000]], [1, 0.5, 0.5, 1], rtol=1e-5)
    assert np.abs(np.diff(gain)).max() < 0.5 / 239


@pytest.mark.parametrize(("name", "delay"), [("limiter", 240), ("limiter-ms", 479), ("gate", 0)])
def test_the_stated_delay(name, delay):
    assert plan(name, "--dtype", "f32", "--shape", 2, "--rate", 96000)["delay"] == delay


def follow(targets, rise_seconds, fall_seconds):
    rise, fall = (1 - np.exp(-1 / (time * RATE)) for time in (rise_seconds, fall_seconds))
    y, followed = 0.0, []
    for x in targets.tolist():
        y += (rise if x > y else fall) * (x - y)
        followed.append(y)
    return np.array(followed)[:, None]


def peak_db(samples):
    return 20 * np.log10(np.maximum(np.abs(samples).max(axis=1), 1e-10))


def compress(samples, key, folder, *options, **params):
    np.save(folder / "key.npy", key)
    return run(
        "compressor", samples, RATE, "--port", f"key={folder / 'key.npy'}", *options, **params
    )


@pytest.mark.parametrize("key_name", ["speech", "loop_amen"])
def test_the_compressor(key_name, tmp_path):
    key = sound(key_name)
    music = sound("loop_mika")[: len(key)]
    cut = follow(np.maximum(peak_db(key) + 30, 0) * (1 - 1 / 3), 0.002, 0.1)
    assert cut.max() > 10
    meter = tmp_path / "reduction.npy"
    knobs = {"threshold": -30, "ratio": 3, "attack": "2ms", "release": "100ms", "makeup": 6}
    result = compress(music, key, tmp_path, "--port", f"reduction={meter}", **knobs)
    assert_allclose(result, music * 10 ** ((6 - cut) / 20), rtol=1e-3)
    blocks = cut[: len(cut) // 882 * 882].reshape(-1, 882)
    assert_allclose(np.load(meter)[:, 0], blocks.max(axis=1), atol=0.01)


@pytest.mark.parametrize("ratio", [0.5, 0, -2])
def test_a_ratio_under_1_leaves_the_sound_alone(ratio, tmp_path):
    music = sound("loop_mika")[:20000]
    assert_array_equal(compress(music, music, tmp_path, ratio=ratio), music)


def test_a_gate_with_no_hold_still_opens():
    loud = np.full(4000, 0.5, np.float32)
    assert run("gate", loud, RATE, hold=0)[-1] == pytest.approx(0.5, rel=1e-4)


@pytest.mark.parametrize("name", ["speech", "drum_splash_hard"])
def test_the_gate(name):
    samples = sound(name)
    now = np.arange(len(samples))
    last_loud = np.maximum.accumulate(np.where(peak_db(samples) > -30, now, -RATE))
    is_open = now - last_loud < 0.02 * RATE
    assert 0.1 < is_open.mean() < 0.9
    result = run("gate", samples, RATE, threshold=-30, hold="20ms", release="30ms")
    assert_allclose(result, samples * follow(is_open, 0.001, 0.03), atol=1e-5)


@pytest.mark.parametrize("name", ["speech", "guit_e_slide", "ambi_piano"])
def test_declick_mends_clicks_and_little_else(name):
    clean, clicked = sound(name), sound(name).copy()
    places = np.arange(1000, len(clean) - 1000, 997)
    clicked[places, 0] += 3
    clicked[places[::2] + 1, 0] += 2
    assert np.abs(run("declick", clicked) - clean).max() < 0.3
    assert (run("declick", clean) != clean).mean() < 1e-4


def spoilt_and_zeroed(value):
    """One bad sample is beside the loudest, which a limiter must still see."""
    samples = stereo("loop_amen")
    frame, channel = np.unravel_index(np.abs(samples).argmax(), samples.shape)
    places = [0, 20000, frame, -1], [0, 1, 1 - channel, 0]
    spoilt, zeroed = samples.copy(), samples.copy()
    spoilt[places], zeroed[places] = value, 0
    return spoilt, zeroed


each_bad_value = pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])


@each_bad_value
@pytest.mark.parametrize("name", ["limiter", "limiter-ms", "gate", "loudness-normalise"])
def test_a_bad_sample_counts_as_zero(name, value):
    spoilt, zeroed = spoilt_and_zeroed(value)
    assert_array_equal(run(name, spoilt, RATE), run(name, zeroed, RATE))


@each_bad_value
def test_a_bad_sample_counts_as_zero_in_both_of_the_compressors_inputs(value, tmp_path):
    spoilt, zeroed = spoilt_and_zeroed(value)
    assert_array_equal(compress(spoilt, spoilt, tmp_path), compress(zeroed, zeroed, tmp_path))


@each_bad_value
def test_declick_fills_in_a_bad_sample(value):
    ramp = np.linspace(0.5, 0.6, 1000, dtype=np.float32)
    spoilt = ramp.copy()
    spoilt[500] = value
    assert_array_equal(np.flatnonzero(run("declick", spoilt) != ramp), [500])
    assert run("declick", spoilt)[500] == ramp[499]
