"""Whole arrays: a push for each pass, and a flush."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, nearest_axis, time_first
from ._plan import Options, Plan, Rate
from ._runner import Inputs, Runner, describe_lengths

Params = Mapping[str, float | str] | None

# Scratch memory of about this size stays in the cache.
PULSE_BYTES = 65536


def run(
    chain: str | Plan,
    array: ArrayLike,
    axis: int = 0,
    rate: Rate = None,
    *,
    params: Params = None,
    inputs: Inputs = None,
    **options: Unpack[Options],
) -> Array:
    """Runs a chain on a whole array, whose `axis` is time. The result has time on that axis too.
    `inputs` has an array for each of the chain's further inputs."""
    runner, arrays = prepare(chain, array, axis, rate, params, inputs, (), options)
    return runner.run(arrays, 1)[0]


def run_ports(
    chain: str | Plan,
    array: ArrayLike,
    axis: int = 0,
    rate: Rate = None,
    *,
    params: Params = None,
    inputs: Inputs = None,
    outputs: Iterable[str] | None = None,
    **options: Unpack[Options],
) -> dict[str, Array]:
    """As run, but returns the outputs by name. The main one is "out". `outputs` names the others to
    keep; all by default."""
    if isinstance(chain, Plan) and outputs is not None:
        raise TypeError("a Plan has its outputs already")
    runner, arrays = prepare(chain, array, axis, rate, params, inputs, outputs, options)
    names = runner.plan.outputs
    return dict(zip(names, runner.run(arrays, len(names)), strict=True))


def run_with_indices(
    chain: str | Plan,
    array: ArrayLike,
    axis: int = 0,
    rate: Rate = None,
    *,
    params: Params = None,
    inputs: Inputs = None,
    **options: Unpack[Options],
) -> tuple[Array, Array]:
    """As run, for a chain that ends in `indices`: the values, and where they came from."""
    runner, arrays = prepare(chain, array, axis, rate, params, inputs, (), options)
    runner.check_has_indices()
    values, indices = runner.run(arrays, 2)
    return values, indices


def _fit(
    chain: str,
    frames: Array,
    further: Mapping[str, Array],
    rate: Rate,
    outputs: Iterable[str] | None,
    options: Options,
) -> Plan:
    arrays = [frames, *further.values()]
    length = min(map(len, arrays))
    pulse = min(length, PULSE_BYTES // max(1, *(array[:1].nbytes for array in arrays))) or 1
    return Plan(
        chain,
        frames.dtype,
        frames.shape[1:],
        rate=rate,
        length=length,
        pulse=pulse,
        inputs={name: (array.dtype, array.shape[1:]) for name, array in further.items()},
        outputs=outputs,
        **options,
    )


def prepare(
    chain: str | Plan,
    array: ArrayLike,
    axis: int,
    rate: Rate,
    params: Params,
    inputs: Inputs,
    outputs: Iterable[str] | None,
    options: Options,
) -> tuple[Runner, list[Array]]:
    """A runner with its params set, and its inputs, which are cut to the shortest."""
    if not isinstance(chain, Plan):
        array = np.asarray(array)
        given = inputs = {name: np.asarray(frames) for name, frames in (inputs or {}).items()}
        further = {name: time_first(x, nearest_axis(axis, x.ndim)) for name, x in given.items()}
        chain = _fit(chain, time_first(array, axis), further, rate, outputs, options)
    elif rate is not None or options:
        raise TypeError("a Plan has its rate and options already")
    runner = Runner(chain, axis)
    for name, value in (params or {}).items():
        runner.set(name, value)
    arrays = runner.checked(array, inputs)
    length = min(map(len, arrays))
    if any(len(frames) > length for frames in arrays):
        lengths = describe_lengths(chain.inputs, arrays)
        warnings.warn(f"the inputs end with the shortest; of frames, {lengths}", stacklevel=3)
    return runner, [frames[:length] for frames in arrays]
