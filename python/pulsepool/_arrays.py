"""NumPy's types and axes, as the library's."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._core import Error

Array = NDArray[Any]

DTYPES = {
    f"{code[0]}{8 * int(code[1])}": np.dtype(code)
    for code in ("f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8")
}


def dtype_name(dtype: DTypeLike) -> str:
    """The library's name for a type. Text is read as the chain language reads it, so that "u8"
    is a byte here as in `cast to=u8`, and not NumPy's eight bytes. A bool is a byte too."""
    if isinstance(dtype, str) and dtype in DTYPES:
        return dtype
    given = np.dtype(dtype)
    name = "u8" if given.kind == "b" else f"{given.kind}{8 * given.itemsize}"
    if name not in DTYPES:
        raise Error(f"cannot pool {given}; convert it to one of {', '.join(DTYPES)}")
    return name


def checked_axis(axis: int, ndim: int) -> int:
    if not -ndim <= axis < ndim:
        raise Error(f"an array with ndim={ndim} has no axis {axis} to be time")
    return axis % ndim


def nearest_axis(axis: int, ndim: int) -> int:
    """Time's axis was chosen for the main input. An array with fewer axes, such as the result of
    `mono`, has it on the nearest one."""
    return min(max(axis + ndim if axis < 0 else axis, 0), max(ndim - 1, 0))


def time_first(array: Array, axis: int) -> Array:
    return np.moveaxis(array, axis, 0) if checked_axis(axis, array.ndim) else array


def time_back(array: Array, axis: int) -> Array:
    return np.moveaxis(array, 0, nearest_axis(axis, array.ndim)) if axis else array
