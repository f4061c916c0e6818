"""Medians, spreads and missing values against pandas and SciPy, on a real recording."""

import os

import numpy as np
import pandas as pd
import pytest
import soundfile
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import median_filter

import pulsepool

SOUND, RATE = soundfile.read(os.environ["RECORDING"], dtype="float32", always_2d=True)
SPECTRA = pulsepool.run("stft n=512 hop=64 power=1", np.ascontiguousarray(SOUND[:, 0]))
SIGNALS = {"sound": SOUND, "spectra": SPECTRA}


def with_dropouts(signal):
    """Single cells are missing, and so is a stretch of whole frames."""
    holed = signal.copy()
    holed[np.random.default_rng(1).random(signal.shape) < 0.1] = np.nan
    holed[200:260] = np.nan
    return holed


def rolling(signal, window, **options):
    return pd.DataFrame(signal.astype(np.float64)).rolling(window, **options)


@pytest.mark.parametrize("name", SIGNALS)
@pytest.mark.parametrize("window", [3, 4, 31, 100, 1001])
@pytest.mark.parametrize("q", [0.5, 0.1])
def test_quantiles_equal_pandas(name, window, q):
    signal = SIGNALS[name]
    ours = pulsepool.run(f"quantile q={q} k={window} pad=causal min_count={window}", signal)
    assert np.isfinite(ours).any()
    assert_allclose(ours, rolling(signal, window).quantile(q), rtol=2e-7, atol=1e-12)


@pytest.mark.parametrize("name", SIGNALS)
@pytest.mark.parametrize(
    ("pool", "method"),
    [
        ("median", "median"),
        ("avg", "mean"),
        ("sum", "sum"),
        ("max", "max"),
        ("min", "min"),
        ("var ddof=1", "var"),
        ("std ddof=1", "std"),
    ],
)
@pytest.mark.parametrize(("pad", "center"), [("causal", False), ("same_lower", True)])
def test_missing_values_equal_pandas(name, pool, method, pad, center):
    signal = with_dropouts(SIGNALS[name])
    ours = pulsepool.run(f"{pool} k=40 pad={pad} skipnan min_count=5", signal)
    theirs = getattr(rolling(signal, 40, min_periods=5, center=center), method)()
    assert np.isnan(ours).any()
    assert_allclose(ours, theirs, rtol=1e-5, atol=4e-6 * np.nanmax(np.abs(signal)))


@pytest.mark.parametrize("name", SIGNALS)
def test_std_equals_pandas_and_two_passes(name):
    signal = SIGNALS[name][:20000]
    ours = pulsepool.run("std k=150 ddof=1", signal)
    windows = np.lib.stride_tricks.sliding_window_view(signal.astype(np.float64), 150, axis=0)
    assert_allclose(ours, windows.std(axis=-1, ddof=1), rtol=2e-7)
    assert_allclose(ours, rolling(signal, 150).std()[149:], rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("size", [(31, 1), (1, 31), (3, 3), (5, 5), (7, 11)])
@pytest.mark.parametrize("dtype", [np.float32, np.uint8, np.int32])
def test_medians_equal_scipy_away_from_the_edges(size, dtype):
    picture = (255 * (SPECTRA / SPECTRA.max()) ** 0.25).astype(dtype)
    inside = tuple(slice(k // 2, n - k // 2) for k, n in zip(size, picture.shape, strict=True))
    ours = pulsepool.run(f"median k={size[0]},{size[1]} pad=same", picture)
    assert_array_equal(ours[inside], median_filter(picture, size)[inside])


@pytest.mark.parametrize(("mode", "scipy_mode"), [("edge", "nearest"), ("reflect", "mirror")])
def test_a_padded_median_equals_scipy_everywhere(mode, scipy_mode):
    ours = pulsepool.run(f"pad before=50 after=50 mode={mode} | median k=101", SOUND)
    assert_array_equal(ours, median_filter(SOUND, (101, 1), mode=scipy_mode))


def test_a_level_that_is_exceeded_nine_tenths_of_the_time_equals_numpy():
    levels = pulsepool.run("rms k=10ms s=10ms", SOUND, rate=RATE)
    ours = pulsepool.run("rms k=10ms s=10ms | quantile q=0.1 k=all", SOUND, rate=RATE)
    assert_allclose(ours[0], np.quantile(levels.astype(np.float64), 0.1, axis=0), rtol=2e-7)
