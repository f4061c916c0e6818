import copy
import gc
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pulsepool

CHAIN = "param gain=2; abs | avg k=100 s=3 pad=50 | mul gain"
STEREO = np.random.default_rng(2).standard_normal((2000, 2)).astype(np.float32)


@pytest.mark.parametrize("axis", [0, -1])
def test_any_pieces_give_the_bits_of_the_whole_also_after_a_reset(axis):
    signal = np.ascontiguousarray(np.moveaxis(STEREO, 0, axis))
    stream = pulsepool.Stream(CHAIN, np.float32, 2, axis=axis)
    for cuts in ([0, 1, 1, 700], range(64, 2000, 64)):
        pieces = [*map(stream.push, np.split(signal, cuts, axis)), stream.flush()]
        assert_array_equal(np.concatenate(pieces, axis), pulsepool.run(CHAIN, signal, axis))
        stream.reset()


def test_a_clocked_stream_starts_with_its_delay():
    stream = pulsepool.Stream("max k=5 pad=same", clocked=True)
    assert stream.delay == 2
    assert stream.push([1, 2, 3, 4]).tolist() == [0, 0, 3, 4]
    assert pulsepool.Stream("max k=all").delay is None


def test_a_param_changes_from_the_next_frame():
    stream = pulsepool.Stream("param a=1; param b=2; add a | mul b")
    assert stream.push([1]).tolist() == [4]
    stream.set("b", 10)
    assert stream.push([1]).tolist() == [20]
    with pytest.raises(pulsepool.Error, match="NaN"):
        stream.set("a", np.nan)


def test_indices_count_from_the_start_of_the_stream():
    stream = pulsepool.Stream("max k=2 s=2 ceil indices", "u8")
    assert stream.push([1, 2]).tolist() == [2]
    assert [each.tolist() for each in stream.push_with_indices([4, 3, 5])] == [[4], [2]]
    assert [each.tolist() for each in stream.flush_with_indices()] == [[5], [4]]


def test_a_copy_carries_on_alone():
    stream = pulsepool.Stream("sum k=all pad=causal")
    stream.push([1, 2])
    twin = copy.copy(stream)
    assert stream.push([10]).tolist() == [13]
    del stream
    gc.collect()
    assert twin.push([20]).tolist() == [23]


def test_a_refused_push_consumes_nothing():
    stream = pulsepool.Stream("sum k=all pad=causal", np.float32, 2)
    for frames, cause in [(np.ones((3, 2)), "float64"), (STEREO.T, r"shape \(2000,\)")]:
        with pytest.raises(pulsepool.Error, match=cause):
            stream.push(frames)
    with pytest.raises(pulsepool.Error, match="no indices"):
        stream.push_with_indices(STEREO)
    assert stream.push([[1, 2]]).tolist() == [[1, 2]]
    stream.flush()
    with pytest.raises(pulsepool.Error, match="reset"):
        stream.push(STEREO)


def test_a_plan_describes_itself():
    plan = pulsepool.Plan(CHAIN, np.float32, 2, rate=48000)
    assert (plan.output.shape, plan.output.rate, plan.output.stride) == ((2,), 16000, 3)
    assert (plan.output.lookahead, plan.delay, dict(plan.params)) == (49, 16, {"gain": 2})
    assert {"Delay", "PulsePad", "Pool"} <= {stage.kind for stage in plan.stages}
    for words in ("f32 [2] at 16000 Hz", "kernel=100", "gain = 2", plan.isa):
        assert words in str(plan)


def test_a_plan_pickles_with_its_options_and_a_stream_says_that_it_does_not():
    plan = pulsepool.Plan(CHAIN, np.float32, 2, rate=48000, clocked=True, isa="c")
    assert_array_equal(pulsepool.run(plan, STEREO), pulsepool.run(CHAIN, STEREO, clocked=True))
    restored = pickle.loads(pickle.dumps(plan))
    assert str(restored) == str(plan)
    assert_array_equal(pulsepool.run(restored, STEREO), pulsepool.run(plan, STEREO))
    assert pickle.loads(pickle.dumps(pulsepool.Error("why"))).args == ("why",)
    with pytest.raises(TypeError, match="send its plan"):
        pickle.dumps(pulsepool.Stream(plan))
