from typing import Any, NewType

import numpy as np
from numpy.typing import NDArray

_Plan = NewType("_Plan", object)
_Stream = NewType("_Stream", object)

version: str

class Error(ValueError): ...

def isa_names() -> list[str]: ...
def recipes() -> list[tuple[str, str]]: ...
def input_names(chain: str, /) -> list[str]: ...
def parse(
    chain: str,
    input: tuple[str, tuple[int, ...], float, int, int, bool, int],
    options: tuple[bool, int, int, int, bool],
    further_inputs: tuple[tuple[str, str, tuple[int, ...]], ...],
    further_outputs: tuple[str, ...] | None,
    /,
) -> _Plan: ...
def onnx_windows(
    ndim: int,
    time: int,
    channels_last: bool,
    is_global: bool,
    kernel_shape: list[int],
    strides: list[int],
    dilations: list[int],
    pads: list[int],
    auto_pad: int,
    /,
) -> list[tuple[int, int, int, int, int, int]]: ...
def describe(plan: _Plan, /) -> dict[str, Any]: ...
def push_room(plan: _Plan, output: int, frames: int, /) -> int: ...
def create(plan: _Plan, ports: tuple[tuple[np.dtype[Any], int], ...], /) -> _Stream:
    """`ports` has the dtype and the time axis of each input, and then of each output."""

def feed(
    stream: _Stream, inputs: tuple[object, ...] | None, outs: tuple[object, ...], /
) -> tuple[NDArray[Any], ...] | None:
    """Pushes, or with no inputs flushes. It gives a result for each of `outs`: the frames written
    to that array, or for None a new one. Later outputs are skipped.

    It returns None, with nothing done, unless all are plain arrays that fit their ports, the inputs
    have one length, and no output may overlap an input."""

def push_count(stream: _Stream, output: int, frames: int, /) -> int: ...
def flush_count(stream: _Stream, output: int, /) -> int: ...
def rewind(stream: _Stream, /) -> None: ...
def get(stream: _Stream, param: int, /) -> float: ...
def reset(stream: _Stream, /) -> None: ...
def set(stream: _Stream, param: int, value: float, /) -> None: ...
def copy(to: _Stream, source: _Stream, /) -> None: ...
