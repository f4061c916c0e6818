"""The numbers that a chain lets its caller change."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ._core import Error

Params = Mapping[str, float | str] | None

SECONDS = {"us": "1e-6", "ms": "1e-3", "s": "1", "min": "60", "h": "3600"}
VALUE = re.compile(rf"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{{1,2}})?)({'|'.join(SECONDS)})?")


@dataclass(frozen=True)
class Param:
    """A `param` of a chain. The numbers of a duration are seconds."""

    name: str
    default: float
    is_duration: bool
    value: float
    """The one in force: in a plan, the default."""

    def __str__(self) -> str:
        return f"{self.name} = {self.value}{' s' * self.is_duration}"


def number_for(param: Param, value: float | str) -> float:
    """Reads a number, or text as a chain has it: "0.5", or for a duration "10ms"."""
    if not isinstance(value, str):
        # As floats, these would lose their imaginary part or their unit.
        if isinstance(value, np.complexfloating | np.timedelta64):
            raise TypeError(f"the param {param.name!r} takes a real number or text, not {value!r}")
        if math.isnan(value):
            raise Error(f"the param {param.name!r} cannot be NaN")
        return value
    parts = VALUE.fullmatch(value)
    if not parts:
        wanted = "seconds, or a duration such as '10ms'" if param.is_duration else "a number"
        raise Error(f"the param {param.name!r} cannot be {value!r}; give {wanted}")
    number, unit = parts.groups()
    if unit and not param.is_duration:
        raise Error(f"{value!r} is a duration, and the param {param.name!r} is none; give a number")
    # Rounded once, so that it equals the same duration in a chain.
    return float(Fraction(number) * Fraction(SECONDS[unit or "s"]))
