"""A whole array: one push and a flush."""

from collections.abc import Mapping
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, time_back, time_first
from ._plan import Options, Plan, Rate
from ._stream import Stream

# Scratch memory of about this size stays in the cache.
PULSE_BYTES = 65536


def run(
    chain: str | Plan,
    array: ArrayLike,
    axis: int = 0,
    rate: Rate = None,
    *,
    params: Mapping[str, float] | None = None,
    **options: Unpack[Options],
) -> Array:
    """Runs a chain on a whole array, whose `axis` is time. The result has time on that axis too."""
    return _run(chain, array, axis, rate, params, options, indices=False)[0]


def run_with_indices(
    chain: str | Plan,
    array: ArrayLike,
    axis: int = 0,
    rate: Rate = None,
    *,
    params: Mapping[str, float] | None = None,
    **options: Unpack[Options],
) -> tuple[Array, Array]:
    """As run, for a chain that ends in `indices`: the values, and where they came from."""
    values, indices = _run(chain, array, axis, rate, params, options, indices=True)
    return values, indices


def _fit(chain: str, frames: Array, rate: Rate, options: Options) -> Plan:
    pulse = min(len(frames), PULSE_BYTES // max(frames[:1].nbytes, 1)) or 1
    return Plan(
        chain, frames.dtype, frames.shape[1:], rate=rate, length=len(frames), pulse=pulse, **options
    )


def _run(
    chain: str | Plan,
    array: ArrayLike,
    axis: int,
    rate: Rate,
    params: Mapping[str, float] | None,
    options: Options,
    indices: bool,
) -> list[Array]:
    if not isinstance(chain, Plan):
        array = np.asarray(array)
        chain = _fit(chain, time_first(array, axis), rate, options)
    elif rate is not None or options:
        raise TypeError("a Plan has its rate and options already")
    stream = Stream(chain, axis=axis)
    for name, value in (params or {}).items():
        stream.set(name, value)
    frames = stream._checked(array)

    if chain.output.length is None or chain.input.length != len(frames):
        pieces = zip(stream._push(array, indices), stream._flush(indices), strict=True)
        return [np.concatenate(pair, axis) if pair[1].size else pair[0] for pair in pieces]
    # The result's length is known, so both calls write into one array.
    outputs = stream._allocate(chain.output.length, indices)
    pushed = _core.push_count(stream._handle, len(frames))
    _core.feed(stream._handle, frames, *outputs)
    _core.feed(stream._handle, None, *(output[pushed:] for output in outputs))
    return [time_back(output, axis) for output in outputs]
