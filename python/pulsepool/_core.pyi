from typing import Any, NewType

from numpy.typing import NDArray

_Plan = NewType("_Plan", object)
_Stream = NewType("_Stream", object)

version: str

class Error(ValueError): ...

def isa_names() -> list[str]: ...
def recipes() -> list[tuple[str, str]]: ...
def parse(
    chain: str,
    dtype: str,
    shape: tuple[int, ...],
    rate: float,
    rate_divisor: int,
    pulse: int,
    has_length: bool,
    length: int,
    clocked: bool,
    isa: int,
    max_state_bytes: int,
    workers: int,
    /,
) -> _Plan: ...
def onnx_windows(
    ndim: int,
    time: int,
    is_global: bool,
    kernel_shape: list[int],
    strides: list[int],
    dilations: list[int],
    pads: list[int],
    auto_pad: int,
    /,
) -> list[tuple[int, int, int, int, int, int]]: ...
def describe(plan: _Plan, /) -> dict[str, Any]: ...
def create(plan: _Plan, /) -> _Stream: ...
def feed(stream: _Stream, frames: NDArray[Any] | None, /, *outputs: NDArray[Any]) -> None: ...
def push_count(stream: _Stream, frames: int, /) -> int: ...
def flush_count(stream: _Stream, /) -> int: ...
def reset(stream: _Stream, /) -> None: ...
def set(stream: _Stream, param: int, value: float, /) -> None: ...
def copy(to: _Stream, source: _Stream, /) -> None: ...
