"""Chains that the planner folds and runs in bands, against NumPy, at sizes that divide badly."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal

import pulsepool

SIZES = [(360, 640), (241, 853), (499, 333)]
DIFFERENCE = "p = pad before=1 mode=edge; absdiff p"

sizes = pytest.mark.parametrize("size", SIZES)
threads = pytest.mark.parametrize("threads", [1, 3])


def video(size, dtype=np.uint8, frames=4):
    limits = np.iinfo(dtype)
    return np.random.default_rng(size).integers(
        limits.min, limits.max, (frames, *size), dtype, True
    )


def difference(frames):
    wide = frames.astype(np.int64)
    return abs(wide - np.concatenate([wide[:1], wide[:-1]]))


def morphology(frames, side, reduce):
    padded = np.pad(frames, [(0, 0), (side // 2,) * 2, (side // 2,) * 2], mode="edge")
    return reduce(sliding_window_view(padded, (side, side), (1, 2)), axis=(-2, -1))


def tiles(frames, rows, columns):
    return sliding_window_view(frames, (rows, columns), (1, 2))[:, ::rows, ::columns]


@sizes
@threads
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_motion_energy(size, threads, dtype):
    frames = video(size, dtype)
    found = pulsepool.run(f"{DIFFERENCE} | cast to=f32 | avg k=1,all,all", frames, threads=threads)
    assert found.dtype == np.float32
    assert_allclose(found.ravel(), difference(frames).mean(axis=(1, 2)), rtol=2e-7)


@sizes
@threads
def test_motion_grid(size, threads):
    frames = video(size)
    level, background = np.zeros(size, np.float32), []
    for frame in frames:
        level = level + np.float32(0.3) * (frame - level)
        background.append(np.floor(level.astype(np.float64) + 0.5))
    moving = abs(frames - np.array(background)) > 25
    opened = morphology(morphology(moving, 3, np.min), 3, np.max)
    chain = (
        "background = cast to=f32 | smooth up=0.3 | cast to=u8; absdiff background | gt 25"
        " | min k=1,3,3 pad=same | max k=1,3,3 pad=same | cast to=f32 | avg k=1,60,50 s=1,60,50"
    )
    expected = tiles(opened, 60, 50).mean(axis=(-2, -1))
    assert_allclose(pulsepool.run(chain, frames, threads=threads), expected, rtol=2e-7)


@sizes
@threads
def test_a_gradient_becomes_a_mask(size, threads):
    frames = video(size)
    gradient = morphology(frames, 3, np.max) - morphology(frames, 3, np.min)
    chain = (
        "low = min k=1,3,3 pad=same;"
        "max k=1,3,3 pad=same | sub low | gt 200 | cast to=f32 | mul 255 | cast to=u8"
    )
    assert_array_equal(pulsepool.run(chain, frames, threads=threads), 255 * (gradient > 200))


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.int16, np.uint16, np.int32, np.uint32])
@pytest.mark.parametrize("number", [-1e30, -129, -0.5, 0, 7, 7.5, 255, 65535, 1e30, np.nan])
@pytest.mark.parametrize("word", ["gt", "ge", "lt", "le", "eq"])
def test_maps_after_a_comparison_keep_its_two_outcomes(dtype, number, word):
    limits = np.iinfo(dtype)
    cells = np.array(
        [limits.min, limits.min + 1, *range(20), limits.max - 1, limits.max] * 4, dtype
    )
    holds = getattr(cells.astype(np.float64), f"__{word}__")(number)
    name = f"{np.dtype(dtype).kind}{limits.bits}"
    chain = f"{word} {number} | cast to=f32 | mul -90 | add 100.5 | cast to={name}"
    assert_array_equal(pulsepool.run(chain, cells), np.where(holds, 11, 101))


@sizes
@pytest.mark.parametrize("rows", [32, 45, 113, 120])
@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.int32])
def test_tall_windows_stay_exact(size, rows, dtype):
    frames = video(size, dtype, 1)
    windows, shape = tiles(frames, rows, 7), f"k=1,{rows},7 s=1,{rows},7"
    means = windows.mean(axis=(-2, -1))
    assert_array_equal(pulsepool.run(f"max {shape}", frames), windows.max(axis=(-2, -1)))
    assert_array_equal(
        pulsepool.run(f"avg {shape}", frames), np.trunc(means + np.copysign(0.5, means))
    )


@sizes
def test_a_tall_mean_counts_only_the_real_taps_of_its_other_axes(size):
    frames = video(size, frames=1)
    ones = np.ones(size[1])
    columns = np.convolve(frames[0].mean(axis=0), ones[:5], "same") / np.convolve(
        ones, ones[:5], "same"
    )
    found = pulsepool.run("cast to=f32 | avg k=1,all,5 pad=0,0,2", frames)
    assert_allclose(found.ravel(), columns, rtol=2e-7)
