"""Results written to the caller's arrays."""

import sys
from contextlib import suppress

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pulsepool
from pulsepool import Error, Stream

CHAIN = "max k=5 s=2 pad=2"
SIGNAL = np.random.default_rng(1).standard_normal((9000, 3), np.float32)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("order", "CF")
def test_pushes_and_a_flush_fill_one_array(axis, order):
    signal = np.moveaxis(SIGNAL, 0, axis)
    wanted = pulsepool.run(CHAIN, signal, axis)
    stream, result, at = Stream(CHAIN, shape=3, axis=axis), np.zeros_like(wanted, order=order), 0

    def rest():
        return result[:, at:] if axis else result[at:]

    for piece in np.split(signal, [1, 1, 64, 8000], axis):
        at += stream.push(piece, out=rest()).shape[axis]
    assert stream.flush(out=rest()).shape == rest().shape
    assert_array_equal(result, wanted)


def test_the_result_is_the_part_that_was_written():
    stream = Stream(CHAIN, shape=3)
    out = np.full((stream.plan.push_room(9), 3), 7, np.float32)
    first = stream.push(SIGNAL[:9], out=out)
    assert first.base is out and len(first) == 4 and (out[4:] == 7).all()
    assert stream.push(SIGNAL[:9], out=out).base is out
    exact = out[:1]
    assert stream.push(SIGNAL[:2], out=exact) is exact


@pytest.mark.parametrize("chain", ["sum k=3 pad=causal", "pad before=9 | max k=2"])
@pytest.mark.parametrize("place", [slice(None), slice(5, None), slice(None, None, -1)])
def test_out_may_overlap_any_input(chain, place):
    wanted = Stream(chain, shape=3).push(SIGNAL[:8000])
    memory = SIGNAL.copy()
    assert_array_equal(Stream(chain, shape=3).push(memory[:8000], out=memory[place]), wanted)
    memory = SIGNAL.copy()
    stream = Stream(f"input key; key | {chain}", shape=3)
    got = stream.push(SIGNAL[:8000], inputs={"key": memory[:8000]}, out=memory[place])
    assert_array_equal(got, wanted)


def test_a_subclass_such_as_a_memory_map_is_written(tmp_path):
    out = np.memmap(tmp_path / "out", np.float32, "w+", shape=2)
    Stream("abs").push([-1, -2], out=out)
    assert out.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("out", "kind", "cause"),
    [
        (np.zeros(1, np.float32), Error, "room for 1 frames, and this call gives 2"),
        (np.zeros(2, np.int32), Error, "gives float32, and `out` is int32"),
        (np.zeros(2, np.dtype("f4").newbyteorder()), Error, "gives float32"),
        (np.zeros((2, 1), np.float32), Error, r"frames of shape \(\)"),
        (np.frombuffer(bytes(8), np.float32), Error, "read-only"),
        (np.ma.zeros(2, np.float32), TypeError, "no mask"),
        ([0, 0], TypeError, "not list"),
    ],
)
def test_a_wrong_out_is_refused_and_changes_nothing(out, kind, cause):
    stream = Stream("pad after=2 | sum k=all pad=causal")
    with pytest.raises(kind, match=cause):
        stream.push(np.ones(2, np.float32), out=out)
    assert stream.push([1, 1]).tolist() == [1, 2]
    with pytest.raises(kind, match=cause):
        stream.flush(out=out)
    assert stream.flush().tolist() == [2, 2]


def test_each_output_may_have_an_array():
    chain = "output low = min k=2; max k=2 s=2 ceil indices"
    stream = Stream(chain)
    low, indices = np.zeros(stream.plan.push_room(3, "low"), np.float32), np.zeros(2, np.int64)
    got = stream.push_ports([3, 1, 4], out={"low": low})
    assert (got["out"].tolist(), got["low"].tolist(), low[:2].tolist()) == ([3], [1, 1], [1, 1])
    assert stream.flush_ports(out={"indices": indices})["indices"].base is indices
    stream.reset()
    stream.push_with_indices([1, 3, 4], out=(None, indices))
    stream.flush_with_indices(out=(low, indices[1:]))
    assert (indices.tolist(), low[0]) == ([1, 2], 4)


def test_wrong_names_and_shared_memory_are_refused():
    stream = Stream("output low = min k=2; max k=2 indices", "i64")
    out = np.zeros(4, np.int64)
    with pytest.raises(Error, match="no output 'high'; it has out, indices, low"):
        stream.push_ports([1, 2], out={"high": out})
    with pytest.raises(Error, match="no output 'high'"):
        stream.plan.push_room(1, "high")
    with pytest.raises(Error, match="share memory"):
        stream.push_ports([1, 2], out={"out": out, "low": out})
    with pytest.raises(Error, match="share memory"):
        stream.push_with_indices([1, 2], out=(out, out))
    with pytest.raises(TypeError, match="tuple of two"):
        stream.push_with_indices([1, 2], out=out)
    stream.push_ports([1, 2, 3], out={"out": out[::2], "low": out[1::2]})
    assert out.tolist() == [2, 1, 3, 2]


def test_no_call_keeps_or_loses_a_reference():
    stream = Stream("abs", shape=3, axis=1)
    frames, out, short = SIGNAL[:4].T, np.empty((3, 5), np.float32), np.empty((3, 1), np.float32)
    before = [sys.getrefcount(each) for each in (frames, out, short)]
    for _ in range(10):
        stream.push(frames)
        stream.push(frames, out=out)
        stream.push(out, out=out)
        with suppress(Error):
            stream.push(frames, out=short)
    assert [sys.getrefcount(each) for each in (frames, out, short)] == before
