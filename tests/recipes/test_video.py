"""The video recipes on real clips, against ffmpeg's detectors, SciPy and NumPy."""

import re
from fractions import Fraction

import numpy as np
import pytest
import scipy.ndimage
from numpy.testing import assert_allclose, assert_array_equal
from recordings import clip, write_y4m
from running import events, ffmpeg, run

BIRD, ROOM, CRADLE = "cockatoo.mp4", "realshort.mp4", "newtonscradle.gif"
each_rate = pytest.mark.parametrize("rate", [Fraction(25), Fraction(30000, 1001)], ids=str)
each_clip = pytest.mark.parametrize("name", [BIRD, ROOM])


def still(picture, frames):
    return np.broadcast_to(picture, (frames, *picture.shape))


def fade(frames):
    gains = np.linspace(1, 0, len(frames))[:, None, None]
    return np.round(16 + (frames - 16.0) * gains).astype(np.uint8)


def film():
    """An edit with cuts, fades to black, and stills of several lengths."""
    bird, room, cradle = clip(BIRD), clip(ROOM), clip(CRADLE)
    black = np.full_like(bird[0], 16)
    logo, caption = black.copy(), black.copy()
    logo[:10, :20] = caption[:10, :40] = 200  # 1.3% and 2.6% of the picture
    shots = [still(black, 70), bird, room, still(room[-1], 80), cradle, fade(bird[30:])]
    shots += [still(logo, 65), room[::-1], still(black, 30), still(bird[5], 75), still(room[0], 62)]
    shots += [bird[40:], still(caption, 70), cradle, still(bird[70], 45), room]
    return np.concatenate(shots)


def times_by_ffmpeg(path, detector, label):
    log = ffmpeg("-i", path, "-vf", detector, "-f", "null", "-").stderr.decode()
    return np.array(re.findall(rf"{label}: ?([\d.]+)", log), float)


@each_rate
@pytest.mark.parametrize("threshold", [10, 4])
def test_scene_cuts(rate, threshold, tmp_path):
    path = write_y4m(tmp_path / "film.y4m", film(), rate)
    expected = times_by_ffmpeg(path, f"scdet=t={threshold}", "scd.time")
    assert len(expected) >= 8
    found = np.flatnonzero(run("scene-cuts", path, threshold=threshold))
    assert_array_equal(found, np.round(expected * float(rate)))


@each_rate
def test_black(rate, tmp_path):
    path = write_y4m(tmp_path / "film.y4m", film(), rate)
    expected = times_by_ffmpeg(path, "blackdetect", "black_(?:start|end)").reshape(-1, 2)
    assert len(expected) == 2
    assert_allclose(events("black", path), expected, 0, 0.1 / float(rate))


@each_rate
def test_freeze(rate, tmp_path):
    path = write_y4m(tmp_path / "film.y4m", film(), rate)
    expected = times_by_ffmpeg(path, "freezedetect", "freeze_(?:start|end)").reshape(-1, 2)
    assert len(expected) == 6
    assert_allclose(events("freeze", path), expected, 0, 1.1 / float(rate))


@pytest.mark.parametrize(("frames", "count"), [(49, 0), (50, 1)])
def test_a_freeze_must_last_two_seconds(frames, count, tmp_path):
    shots = [clip(ROOM), still(clip(BIRD)[0], frames), clip(ROOM)]
    path = write_y4m(tmp_path / "film.y4m", np.concatenate(shots), Fraction(25))
    assert len(times_by_ffmpeg(path, "freezedetect", "freeze_start")) == count
    assert len(events("freeze", path)) == count


def test_a_slow_wipe_is_no_freeze(tmp_path):
    frames = still(clip(BIRD)[0], 96).copy()
    for row in range(96):
        frames[row:, row, :40] += 20
    path = write_y4m(tmp_path / "film.y4m", frames, Fraction(25))
    assert np.abs(np.diff(frames.astype(int), axis=0)).mean(axis=(1, 2)).max() < 0.256
    assert len(times_by_ffmpeg(path, "freezedetect", "freeze_start")) == 0
    assert len(events("freeze", path)) == 0


def rounded(means):
    return np.floor(means + 0.5).astype(np.uint8)


@each_clip
def test_motion(name):
    frames = clip(name, 300, 130)[:36]
    background, expected = frames[0].astype(np.float64), []
    for frame in frames:
        background += 0.05 * (frame - background)
        moving = np.abs(frame.astype(int) - rounded(background)) > 25
        opened = scipy.ndimage.grey_opening(moving, size=3)
        cells = [np.hsplit(band, [120, 240]) for band in np.vsplit(opened, [120])]
        expected.append([[cell.mean() for cell in band] for band in cells])
    assert np.max(expected) > 0.1
    # A background that lies on a half may round either way, and move a few pixels.
    assert_allclose(run("motion", frames), expected, atol=2e-3)


@each_clip
def test_motion_energy(name):
    change = np.abs(np.diff(clip(name).astype(int), axis=0, prepend=clip(name)[:1]))
    assert_allclose(run("motion-energy", clip(name)).ravel(), change.mean(axis=(1, 2)), 1e-5)


@each_clip
def test_background_and_foreground(name):
    """At two frames a second, with half a second at the end."""
    frames = clip(name)[:35]
    seconds = np.array([rounded(frames[t : t + 2].mean(axis=0)) for t in range(0, 35, 2)])
    medians = [np.median(seconds[max(t - 14, 0) : t + 1], axis=0) for t in range(len(seconds))]
    background = rounded(np.array(medians))
    assert_array_equal(run("background", frames, 2), background)
    earlier = background[np.maximum(np.arange(35) // 2 - 1, 0)]
    assert_array_equal(run("foreground", frames, 2), 255 * (abs(frames.astype(int) - earlier) > 25))


@each_clip
def test_temporal_denoise(name):
    frames = clip(name)
    means = [frames[max(t - 2, 0) : t + 3].mean(axis=0) for t in range(len(frames))]
    assert_array_equal(run("temporal-denoise", frames), rounded(np.array(means)))


@each_clip
def test_light_trails(name):
    frames = clip(name)
    expected = [frames[max(t - 19, 0) : t + 1].max(axis=0) for t in range(len(frames))]
    assert_array_equal(run("light-trails", frames, 20), expected)


@each_clip
def test_time_lapse(name):
    frames = clip(name)[:30]
    expected = frames.reshape(3, 10, 48, 2, 80, 2).mean(axis=(1, 3, 5))
    assert_array_equal(run("time-lapse", frames), rounded(expected))
