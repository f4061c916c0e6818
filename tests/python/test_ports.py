"""Ports, params, passes, labels and events."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pulsepool
from pulsepool import Error, Event, Param, Plan, Stream

CHAIN = """
input key
level = key | cast to=f32 | abs | max k=1,all
output meter = level | max k=4 s=4 ceil
output top = level | max k=all
in | mul level
"""
NORMALISE = "peak = abs | max k=all,all; in | div peak"

RANDOM = np.random.default_rng(1)
MUSIC = RANDOM.standard_normal((42, 2), np.float32)
KEY = RANDOM.integers(-99, 99, (42, 3), np.int16)
LEVEL = np.abs(KEY).max(1, keepdims=True).astype(np.float32)
WANTED = {
    "out": MUSIC * LEVEL,
    "meter": np.maximum.reduceat(LEVEL, range(0, 42, 4)),
    "top": LEVEL.max(0, keepdims=True),
}


def assert_outputs(got, names=tuple(WANTED)):
    assert tuple(got) == names
    for name in names:
        assert_array_equal(got[name], WANTED[name], strict=True)


def keyed_plan(**options):
    return Plan(CHAIN, "f32", 2, inputs={"key": (np.int16, 3)}, **options)


def test_whole_arrays_go_in_and_come_out_by_name():
    assert_outputs(pulsepool.run_ports(CHAIN, MUSIC, inputs={"key": KEY}))
    assert_outputs(pulsepool.run_ports(keyed_plan(), MUSIC, inputs={"key": KEY}))
    only = pulsepool.run_ports(CHAIN, MUSIC, inputs={"key": KEY}, outputs=["top"])
    assert_outputs(only, ("out", "top"))
    # `top` cannot be clocked, so this also shows that it is dropped.
    across = pulsepool.run(CHAIN, MUSIC.T, -1, inputs={"key": KEY.T}, clocked=True)
    assert_array_equal(across.T, WANTED["out"])


@pytest.mark.parametrize("pulse", [1, 5, 100])
def test_a_stream_gives_the_same_at_any_split(pulse):
    stream = Stream(keyed_plan())
    pieces = [
        stream.push_ports(MUSIC[at : at + pulse], inputs={"key": KEY[at : at + pulse]})
        for at in range(0, 42, pulse)
    ]
    pieces.append(stream.flush_ports())
    assert_outputs({name: np.concatenate([piece[name] for piece in pieces]) for name in WANTED})


def test_push_gives_the_main_output_alone():
    stream = Stream(CHAIN, shape=2, inputs={"key": ("i16", 3)})
    assert_array_equal(stream.push(MUSIC, inputs={"key": KEY}), WANTED["out"])


def test_indices_are_an_output_too():
    got = pulsepool.run_ports("output low = min k=2; max k=2 indices", [3, 1, 4])
    assert {name: x.tolist() for name, x in got.items()} == {
        "out": [3, 4],
        "indices": [0, 2],
        "low": [1, 1],
    }


def test_whole_arrays_end_with_the_shortest():
    with pytest.warns(UserWarning, match="'in' has 42, 'key' has 9"):
        got = pulsepool.run(CHAIN, MUSIC, inputs={"key": KEY[:9]})
    assert_array_equal(got, WANTED["out"][:9])


def test_time_is_on_the_nearest_axis_of_an_array_that_has_fewer():
    got = pulsepool.run("input key; mono | mul key", MUSIC.T, 1, inputs={"key": LEVEL[:, 0]})
    assert_allclose(got, WANTED["out"].mean(1), atol=1e-4)


def test_a_plan_tells_its_ports_and_pickles_with_them():
    plan = pickle.loads(pickle.dumps(keyed_plan(outputs=(name for name in ["meter"]))))
    assert {name: str(port) for name, port in plan.inputs.items()} == {
        "in": "f32 [2]",
        "key": "i16 [3]",
    }
    assert [(port.stride, port.delay) for port in plan.outputs.values()] == [(1, 0), (4, 0)]
    assert keyed_plan().outputs["top"].delay is None
    assert "key: i16 [3]" in str(plan)
    assert_outputs(pulsepool.run_ports(plan, MUSIC, inputs={"key": KEY}), ("out", "meter"))


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (None, "input 'key' is missing"),
        ({"kye": KEY}, "no further input 'kye'; it declares key"),
        ({"key": KEY[:5]}, "'in' has 42, 'key' has 5"),
        ({"key": LEVEL}, "the input 'key' takes int16"),
        ({"key": KEY[:, :2]}, r"the input 'key' takes frames of shape \(3,\)"),
    ],
)
def test_a_wrong_push_says_why_and_changes_nothing(inputs, message):
    stream = Stream(keyed_plan())
    with pytest.raises(Error, match=message):
        stream.push(MUSIC, inputs=inputs)
    assert len(stream.push_ports(MUSIC[:3], inputs={"key": KEY[:3]})["meter"]) == 0


def test_a_name_that_the_chain_lacks_is_refused():
    with pytest.raises(Error, match="no further input 'key'; it declares none"):
        pulsepool.run("abs", MUSIC, inputs={"key": KEY})
    with pytest.raises(Error, match=r"metre.*meter"):
        keyed_plan(outputs=["metre"])


def test_params_are_listed_and_a_duration_is_set_as_a_chain_writes_it():
    stream = Stream("param attack=5ms; param gain=2; smooth up=attack | mul gain", rate=1000)
    for text, seconds in [("1.1ms", 0.0011), ("2min", 120), ("0.25", 0.25), (3, 3), ("7us", 7e-6)]:
        stream.set("attack", text)
        assert stream.params == {"attack": seconds, "gain": 2}
    assert list(stream.param_details.values()) == [
        Param("attack", default=0.005, is_duration=True, value=7e-6),
        Param("gain", default=2, is_duration=False, value=2),
    ]
    assert stream.plan.params["attack"] == 0.005
    with pytest.raises(Error, match="'gain' is none"):
        stream.set("gain", "10ms")
    with pytest.raises(Error, match="such as '10ms'"):
        stream.set("attack", "soon")
    got = pulsepool.run(stream.plan, [1, 1], params={"attack": "10ms"})
    assert_allclose(got, 2 * (1 - np.exp([-0.1, -0.2])), rtol=1e-5)


def test_run_makes_every_pass():
    wanted = MUSIC / np.abs(MUSIC).max()
    plan = pickle.loads(pickle.dumps(Plan(NORMALISE, shape=2)))
    assert plan.passes == 2
    assert_array_equal(pulsepool.run(plan, MUSIC), wanted)
    assert_array_equal(pulsepool.run(NORMALISE, MUSIC), wanted)
    assert pulsepool.run("middle = median k=all; sub middle", [9, 1, 5]).tolist() == [4, -4, 0]
    assert pulsepool.run(NORMALISE, MUSIC[:0]).shape == (0, 2)


def test_a_stream_or_a_clock_refuses_several_passes():
    for chain in (NORMALISE, Plan(NORMALISE)):
        with pytest.raises(Error, match=r"(?s)needs 2 passes.*use `run`.*div peak"):
            Stream(chain)
    with pytest.raises(Error, match="div peak"):
        pulsepool.run(NORMALISE, MUSIC, clocked=True)


@pytest.mark.parametrize("chain", ["recipe:loudness", "middle = median k=all; sub middle"])
def test_several_passes_are_the_cause_before_an_unknown_length(chain):
    with pytest.raises(Error, match=r"^the chain needs 2 passes.*use `run`"):
        Stream(chain, shape=2, rate=48000)
    with pytest.raises(Error, match="length is not known"):
        Stream("median k=all")


def test_a_stream_starts_with_params_as_run_does():
    plan = Plan("param gain=1; mul gain")
    assert Stream(plan, params={"gain": 3}).push([1]).tolist() == [3]
    assert Stream(plan.chain, params={"gain": "4"}).push([1]).tolist() == [4]


def test_what_goes_by_name_asks_for_a_dict():
    for call in (
        lambda: pulsepool.run(CHAIN, MUSIC, inputs=KEY),
        lambda: pulsepool.run("abs", MUSIC, params=[1]),
        lambda: Plan(CHAIN, inputs=["key"]),
        lambda: Stream(keyed_plan()).push(MUSIC, inputs=[KEY]),
        lambda: Stream("abs").push_ports([1], out=np.empty(1, np.float32)),
    ):
        with pytest.raises(TypeError, match="give a dict"):
            call()


def test_events_run_on_from_one_block_of_frames_to_the_next():
    block = pulsepool._events.BLOCK_CELLS // 4
    frames = np.zeros((2 * block + 1, 4), np.uint8)
    spans = [(block - 2, block), (block - 1, block + 1), (block, block + 2), (3, len(frames))]
    for cell, (start, end) in enumerate(spans):
        frames[start:end, cell] = 1
        frames[end - 1 if cell % 2 else start, cell] = 9
    wanted = [(start, end, cell, 9) for cell, (start, end) in enumerate(spans)]
    assert pulsepool.events("in", frames) == wanted


def test_events_are_the_longest_runs_in_the_order_that_they_close():
    frames = np.array([[0, 1], [-2, 3], [-1, np.nan], [0, 5], [4, 2]])
    wanted = [Event(0, 2, 1, 3), Event(1, 3, 0, -1), Event(4, 5, 0, 4), Event(3, 5, 1, 5)]
    assert pulsepool.events("in", frames) == wanted
    assert pulsepool.events("in", frames.T, axis=1) == wanted
    assert pulsepool.events("in", frames[:0]) == pulsepool.events("gt 9", frames) == []


def test_events_have_times_and_labels():
    chain = "max k=2 s=2 | label names=l,r"
    assert Plan(chain, shape=2).output.labels == ("l", "r")
    frames = np.array([[0, 1], [0, 1], [2, 1], [0, 0], [5, 0], [0, 0]])
    assert pulsepool.events(chain, frames, rate=8) == [(0, 0.5, "r", 1), (0.25, 0.75, "l", 5)]
    assert pulsepool.events("label names=l,r", [[[0, 0], [7, 0]]]) == [(0, 1, "l_1", 7)]
