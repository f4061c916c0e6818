"""Medians of whole arrays in Python, and what the order of the input costs them."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import bottleneck
import cv2
import numpy as np

import pulsepool
from suite import recordings
from suite.common import Array, Record, Setup, laps, require_agreement

MONO_SAMPLES, SPECTRA = 400_000, 500


@dataclass
class Case:
    peer: str
    theirs: Callable[[], Array]
    chain: str
    array: Array
    target: float
    compared: tuple[slice, ...] = (slice(None),)


def moving(taps: int, array: Array, axis: int, target: float) -> Case:
    """bottleneck gets the layout that has its windows side by side."""
    laid_out = np.moveaxis(np.ascontiguousarray(np.moveaxis(array, axis, -1)), -1, axis)
    whole = (slice(None),) * axis + (slice(taps - 1, None),)

    def theirs() -> Array:
        return np.asarray(bottleneck.move_median(laid_out, taps, axis=axis)[whole])

    return Case("bottleneck", theirs, f"median k={'1,' * axis}{taps}", array, target)


def median_blur(side: int, pictures: Array) -> Case:
    """OpenCV repeats the border, where we rank fewer taps, so only the inside is compared."""

    def theirs() -> Array:
        blurred = np.empty_like(pictures)
        for picture, result in zip(pictures, blurred, strict=True):
            cv2.medianBlur(picture, side, result)
        return blurred

    inside = slice(side // 2, -(side // 2))
    chain = f"median k=1,{side},{side} pad=same"
    return Case("OpenCV medianBlur", theirs, chain, pictures, 0.8, (slice(None), inside, inside))


def cases() -> Iterator[Case]:
    spectra, mono = recordings.recording("spectrum")[:SPECTRA], recordings.mono()[:MONO_SAMPLES]
    yield from (moving(taps, spectra, 0, 8) for taps in (5, 17, 31))
    yield moving(31, spectra, 1, 4)
    yield from (moving(taps, mono, 0, 2.5) for taps in (5, 31, 101))
    yield from (moving(taps, mono, 0, 0.8) for taps in (1001, 10001, 100001))
    yield from (median_blur(side, recordings.recording("luma")[:8]) for side in (3, 5))


def dearest_order(case: Case, setup: Setup, seconds: float) -> tuple[str, float]:
    """Its time over that of noise, on arrays of the case's shape and type."""
    noise = np.random.default_rng(1).uniform(0, 255, case.array.shape).astype(case.array.dtype)
    rising = np.sort(noise, axis=None).reshape(noise.shape)
    orders = {
        "sorted": rising,
        "reversed": np.ascontiguousarray(np.flip(rising)),
        "constant": np.ones_like(noise),
        "tied": noise // 64,
    }
    arrays = [noise, *orders.values()]
    calls = [partial(pulsepool.run, case.chain, array, isa=setup.isa) for array in arrays]
    of_noise, *others = (statistics.median(taken) for taken in laps(calls, seconds))
    cost, name = max(zip(others, orders, strict=True))
    return name, cost / of_noise


def measure(case: Case, setup: Setup) -> Record:
    seconds = 0.1 if setup.quick else 0.6
    ours = partial(pulsepool.run, case.chain, case.array, isa=setup.isa)
    require_agreement(case.peer, case.theirs()[case.compared], ours()[case.compared])
    our_ns, their_ns = (statistics.median(taken) for taken in laps([ours, case.theirs], seconds))
    order, order_cost = dearest_order(case, setup, seconds)
    return {
        "input": f"{case.array.dtype} [{','.join(map(str, case.array.shape))}]",
        "chain": case.chain,
        "peer": case.peer,
        "ns_per_cell": our_ns / case.array.size,
        "ratio": their_ns / our_ns,
        "target": case.target,
        "dearest_order": order,
        "order_cost": order_cost,
    }


def run(setup: Setup) -> list[Record]:
    cv2.setNumThreads(1)
    return [measure(case, setup) for case in cases()]
