import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal

import pulsepool

DTYPES = "float16 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64"
CUBE = np.random.default_rng(1).standard_normal((12, 10, 8)).astype(np.float32)


def moving_max(array, taps, axis=0):
    return sliding_window_view(array, taps, axis).max(-1)


@pytest.mark.parametrize("dtype", DTYPES.split())
def test_every_type_is_kept(dtype):
    array = (abs(CUBE) * 20).astype(dtype)
    assert_array_equal(pulsepool.run("max k=3", array), moving_max(array, 3), strict=True)


@pytest.mark.parametrize("axis", range(-3, 3))
def test_time_stays_on_its_axis(axis):
    assert_array_equal(pulsepool.run("max k=3", CUBE, axis), moving_max(CUBE, 3, axis))


LAYOUTS = {
    "fortran": np.asfortranarray(CUBE),
    "reversed": CUBE[::-1, :, ::-1],
    "every other": CUBE[::2, ::3],
    "broadcast": np.broadcast_to(CUBE[0], CUBE.shape),
    "big-endian": CUBE.astype(">f4"),
    "unaligned and read-only": np.frombuffer(b"." + CUBE.tobytes(), np.float32, offset=1),
    "list": CUBE.tolist(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_result(layout):
    array = LAYOUTS[layout]
    assert_array_equal(pulsepool.run("max k=3", array), moving_max(array, 3))


@pytest.mark.parametrize("axis", [0, 1])
def test_the_input_is_not_copied(axis):
    array = np.zeros((1000, 1000), np.float32)
    tracemalloc.start()
    pulsepool.run("max k=all", array, axis)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < array.nbytes / 10


def test_an_array_shorter_than_the_window_gives_an_empty_one():
    assert pulsepool.run("avg k=20", CUBE).shape == (0, 10, 8)
    assert pulsepool.run("avg k=2", CUBE[:0]).shape == (0, 10, 8)


def test_same_padding_uses_the_length():
    assert pulsepool.run("max k=3 s=2 pad=same", [1, 2, 3, 4, 5]).tolist() == [2, 4, 5]
    assert pulsepool.run("max k=3 s=2 pad=same", [1, 2, 3, 4]).tolist() == [3, 4]


@pytest.mark.parametrize("rate", [30000, 30000.0, np.int32(30000), Fraction(90000, 3)])
def test_durations_follow_the_rate(rate):
    assert pulsepool.run("sum k=1ms s=1ms", np.ones(60), rate=rate).tolist() == [30, 30]


def test_params_and_options_reach_the_plan():
    chain = "param gain=1; max k=2 | mul gain"
    result = pulsepool.run(chain, [1.0, 3.0, 2.0], params={"gain": 2}, clocked=True, isa="c")
    assert result.tolist() == [0, 6, 6]


def test_indices_point_at_the_values():
    values, indices = pulsepool.run_with_indices("max k=3,2 pad=same indices", CUBE)
    assert_array_equal(CUBE.ravel()[indices], values)


def test_a_plan_serves_arrays_of_any_length():
    plan = pulsepool.Plan("avg k=4 s=4 ceil", np.float32, (10, 8))
    for length in (8, 11):
        means = [CUBE[at : min(at + 4, length)].mean(0) for at in range(0, length, 4)]
        assert_allclose(pulsepool.run(plan, CUBE[:length]), means, atol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("max k=2 strid=2", CUBE), {}, r"(?s)did you mean 'stride'.*\^"),
        (("max k=2ms", CUBE), {}, "rate"),
        (("max k=2", CUBE), {"rate": -1}, "rate"),
        (("max k=2", CUBE), {"axis": 3}, "no axis 3"),
        (("max k=2", 1.0), {}, "no axis 0"),
        (("max k=2", CUBE * 1j), {}, "cannot pool complex64"),
        (("max k=2", np.zeros((2,) * 9)), {}, "7 axes"),
        (("max k=2", np.zeros((2, 0))), {}, "at least one cell"),
        (("max k=2", CUBE), {"isa": "mmx"}, "avx2"),
        (("max k=9", CUBE), {"max_state_bytes": 9}, "state"),
        (("max k=2", CUBE), {"params": {"gain": 1}}, "no param 'gain'"),
    ],
)
def test_a_mistake_is_an_error_that_names_it(arguments, options, cause):
    with pytest.raises(pulsepool.Error, match=cause):
        pulsepool.run(*arguments, **options)


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="clock"):
        pulsepool.run("abs", CUBE, clock=True)
    with pytest.raises(TypeError, match="unexpected keyword argument 'dtype'"):
        pulsepool.run("abs", CUBE, dtype="f32")


def test_mel_bands_with_no_bin_bring_a_warning(recwarn):
    pulsepool.Plan("stft n=400 | mel bands=80", rate=16000)
    assert not recwarn
    with pytest.warns(UserWarning, match="no bin falls in 7 of the 40 mel bands"):
        plan = pulsepool.Plan("stft n=64 | mel bands=40", rate=16000)
    assert plan.stages[-1].empty_bands == 7
