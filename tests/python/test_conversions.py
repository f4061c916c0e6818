"""What is not a plain array is read rightly or refused, at every way in."""

from collections import deque
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pulsepool
from pulsepool import Error, Plan, Stream

SIDE = "input key; key"


def zeros_like(given):
    return np.zeros(len(given), np.float32)


def side_plan(dtype, shape):
    return Plan(SIDE, inputs={"key": (dtype, shape)})


# Each returns `given`, as a plan for that dtype and shape has read it.
PLANNED = {
    "push": lambda given, *frame: Stream("in", *frame).push(given),
    "push_ports": lambda given, *frame: Stream("in", *frame).push_ports(given)["out"],
    "run": lambda given, *frame: pulsepool.run(Plan("in", *frame), given),
    "push, side": lambda given, dtype, shape=(): Stream(side_plan(dtype, shape)).push(
        zeros_like(given), inputs={"key": given}
    ),
    "run, side": lambda given, dtype, shape=(): pulsepool.run(
        side_plan(dtype, shape), zeros_like(given), inputs={"key": given}
    ),
}
UNPLANNED = {
    "text": lambda given, *_: pulsepool.run("in", given),
    "text, side": lambda given, *_: pulsepool.run(SIDE, zeros_like(given), inputs={"key": given}),
}
planned = pytest.mark.parametrize("read", PLANNED.values(), ids=PLANNED)
every_way = pytest.mark.parametrize("read", (PLANNED | UNPLANNED).values(), ids=PLANNED | UNPLANNED)

MASKED = np.ma.masked_greater(np.array([1, 99], np.float32), 9)


class Variable:
    """Gives a masked array when it is read, as netCDF's do."""

    def __len__(self):
        return 2

    def __array__(self, dtype=None, copy=None):
        return MASKED


@every_way
def test_a_mask_is_never_dropped(read):
    for given, shape in [
        (MASKED, ()),
        (Variable(), ()),
        ([1, np.ma.masked], ()),
        ([MASKED, MASKED], 2),
        (deque([MASKED]), 2),
        ([([1, 2], MASKED)], (2, 2)),
    ]:
        with pytest.raises(Error, match=r"masked cells.*skipnan"):
            read(given, "f32", shape)
    assert read(MASKED[:1], "f32").tolist() == [1]


def test_events_refuse_a_mask_and_the_advice_works():
    with pytest.raises(Error, match="masked cells"):
        pulsepool.events("in", MASKED)
    assert pulsepool.run("max k=2 skipnan", MASKED.astype(float).filled(np.nan)).tolist() == [1]


@planned
@pytest.mark.parametrize(
    ("given", "dtype"),
    [
        ([0.5, 0.9], "i16"),
        ([np.array(70000.0)], "i16"),
        ([np.int32(70000)], "i16"),
        ((1, 256), "u8"),
        ([-1], "u64"),
        ([2**63], "i64"),
        ([2.0**63], "i64"),
        ([2**70], "i64"),
        ([np.nan], "i32"),
        ([np.inf], "i64"),
        ([None], "i32"),
        ([Fraction(1, 2)], "i32"),
        (["0.5"], "i32"),
        ([70000], "f16"),
        ([1e39], "f32"),
        ([10**400], "f64"),
        ([1j], "f32"),
        ([np.timedelta64(1, "s")], "i64"),
    ],
)
def test_a_list_that_would_lose_a_value_is_refused(read, given, dtype):
    with pytest.raises(Error, match="holds"):
        read(given, dtype)


@planned
def test_a_list_of_arrays_does_not_wrap(read):
    with pytest.raises(Error, match=r"holds 70000\.0, which int16 cannot"):
        read([np.array([1.0, 70000.0])], "i16", 2)


@planned
@pytest.mark.parametrize(
    ("given", "dtype", "wanted"),
    [
        ([1.0, -32768, True], "i16", [1, -32768, 1]),
        ([2**53 + 1, 2.0], "i64", [2**53 + 1, 2]),
        ([2**64 - 1, 0], "u64", [2**64 - 1, 0]),
        ([0.1, -np.inf], "f32", [np.float32(0.1), -np.inf]),
        (["1.5"], "f32", [1.5]),
        ([], "i16", []),
    ],
)
def test_a_list_takes_the_plans_type_where_it_fits(read, given, dtype, wanted):
    assert read(given, dtype).tolist() == wanted


@every_way
def test_large_integers_are_not_rounded(read):
    assert read([2**64 - 1, 1], "u64").tolist() == [2**64 - 1, 1]
    with pytest.raises(Error, match="holds"):
        read([2**64 - 1, -1], "u64")


@every_way
def test_bools_are_bytes(read):
    bools = np.array([[True, False], [False, False], [True, True]])[::-1]
    for dtype in (bool, "u8"):
        assert_array_equal(read(bools, dtype, 2), bools.astype(np.uint8), strict=True)


@planned
def test_an_array_of_the_same_width_is_not_misread(read):
    assert read(np.array([1, 2], ">i4"), "i32").tolist() == [1, 2]
    for other in ("f4", "u4", "S4"):
        with pytest.raises(Error, match="takes int32"):
            read(np.ones(2, other), "i32")


def test_a_list_that_holds_itself_is_refused():
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError):
        pulsepool.run("in", endless)


@pytest.mark.parametrize("value", [np.complex64(1j), np.timedelta64(5, "ns")])
def test_a_param_keeps_no_mere_part_of_a_value(value):
    with pytest.raises(TypeError, match="real number"):
        Stream("param gain=1; mul gain").set("gain", value)
