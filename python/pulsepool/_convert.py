"""What callers give, as plain arrays. Whatever would lose a value is refused."""

from collections import deque
from collections.abc import Mapping
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array
from ._core import Error

T = TypeVar("T")

NESTS = (list, tuple, deque)
NUMBERS = {bool, int, float}
MOST_NUMPY_AXES = 64
# Up to here, a float64 holds every integer.
EXACT_IN_FLOAT = 2**53


def by_name(given: Mapping[str, T] | None, keyword: str) -> Mapping[str, T]:
    if given is None:
        return {}
    if not hasattr(given, "keys"):
        raise TypeError(f"`{keyword}` goes by name: give a dict, not {type(given).__name__}")
    return given


def as_array(given: ArrayLike, name: str, dtype: np.dtype[Any] | None = None) -> Array:
    """An ndarray in the machine's byte order, with bools as bytes. A list has no type to keep, so
    it takes `dtype`; an array's is never changed. `name` is for messages."""
    types = _types_within(given, name) if isinstance(given, NESTS) else set()
    array = np.asanyarray(given)
    _check_unmasked(array, name)
    array = np.asarray(array)
    if dtype is not None and isinstance(given, list | tuple):
        return _converted(given, array, dtype, name)
    if types == {int} and array.dtype.kind == "f":
        # NumPy rounds a list whose integers lie on both sides of 2**63.
        return _converted(given, array, np.dtype(np.uint64), name)
    if array.dtype.kind == "b":
        return array.view(np.uint8)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _check_unmasked(array: Array, name: str) -> None:
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        raise Error(
            f"{name} has masked cells, whose hidden values would be read; fill them, as in "
            "`array.astype(float).filled(np.nan)`, and give the pools `skipnan`"
        )


def _types_within(nest: Any, name: str) -> set[type]:
    """The types of the items in nested lists. NumPy would drop their masks, so this checks them."""
    found: set[type] = set()
    items = nest
    # NumPy refuses what is deeper, such as a list that holds itself.
    for _ in range(MOST_NUMPY_AXES):
        types = set(map(type, items))
        if types <= NUMBERS:
            return found | types
        for item in items:
            if isinstance(item, np.ndarray):
                _check_unmasked(item, name)
        found |= {kind for kind in types if not issubclass(kind, NESTS)}
        inner = {id(item): item for item in items if isinstance(item, NESTS)}
        items = list(chain.from_iterable(inner.values()))
    return found


def _converted(given: Any, array: Array, dtype: np.dtype[Any], name: str) -> Array:
    """`array` is NumPy's own reading of the list. A float type may round, but not overflow; an
    integer type must hold each value exactly."""
    if array.dtype == dtype:
        return array
    if array.dtype.kind not in "biufOSU":
        raise Error(f"{name} holds {array.dtype}, which has no value in {dtype}")
    try:
        with np.errstate(all="ignore"):
            if dtype.kind == "f":
                wide = array.astype(np.float64) if array.dtype.kind in "OSU" else array
                converted = wide.astype(dtype)
                lost = np.isinf(converted) & np.isfinite(wide)
            else:
                if array.dtype.kind in "SU":
                    array = array.astype(np.int64)
                elif array.dtype.kind == "f" and (abs(array) >= np.float64(EXACT_IN_FLOAT)).any():
                    array = np.array(given, object)
                converted = array.astype(dtype)
                lost = converted != array
    except (OverflowError, TypeError, ValueError) as error:
        raise Error(f"{name} holds a value that {dtype} cannot: {error}") from None
    if np.count_nonzero(lost):
        raise Error(
            f"{name} holds {array[lost][0]}, which {dtype} cannot; round or clip it, or plan for "
            "another dtype"
        )
    return converted
