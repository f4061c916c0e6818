"""Whole arrays: a push for each pass, and a flush."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Unpack

from numpy.typing import ArrayLike

from ._arrays import Array, nearest_axis, time_back, time_first
from ._convert import by_name
from ._params import Params
from ._plan import Options, Plan, Rate, check_options
from ._ports import Inputs, checked_inputs, describe_lengths, input_array
from ._runner import Runner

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

    `chain` is chain text, "recipe:NAME" or a Plan. Durations need a `rate`, in frames a second.
    `params` has values for the chain's `param`s, and `inputs` an array for each `input`. The other
    options are those of a Plan.
    """
    runner, arrays = prepare(chain, array, axis, rate, params, inputs, (), options)
    return time_back(runner.run(arrays, 1)[0], axis)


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
    results = runner.run(arrays, len(names))
    return {name: time_back(result, axis) for name, result in zip(names, results, strict=True)}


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
    """As run, for a chain that ends in `indices`: the values, and where they came from. An index
    counts cells with time first, so it points into `np.moveaxis(array, axis, 0).ravel()`."""
    runner, arrays = prepare(chain, array, axis, rate, params, inputs, (), options)
    runner.check_has_indices()
    values, indices = runner.run(arrays, 2)
    return time_back(values, axis), time_back(indices, axis)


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
    """A runner with its params set, and its inputs: time first, and cut to the shortest."""
    check_options(options)
    if not isinstance(chain, Plan):
        array = input_array(array, "in")
        given = {name: input_array(x, name) for name, x in by_name(inputs, "inputs").items()}
        further = {name: time_first(x, nearest_axis(axis, x.ndim)) for name, x in given.items()}
        chain, inputs = _fit(chain, time_first(array, axis), further, rate, outputs, options), given
    elif rate is not None or options:
        raise TypeError("a Plan has its rate and options already")
    arrays = [
        time_first(x, nearest_axis(axis, x.ndim))
        for x in checked_inputs(chain, axis, array, inputs)
    ]
    lengths = [len(frames) for frames in arrays]
    if min(lengths) < max(lengths):
        each = describe_lengths(chain.inputs, lengths)
        warnings.warn(f"the inputs end with the shortest; of frames, {each}", stacklevel=3)
    return Runner(chain, 0, params), [frames[: min(lengths)] for frames in arrays]
