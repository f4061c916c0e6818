"""tract, pulsed: each workload as ONNX pools, which tract itself turns into a stream."""

import json
import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import tract
from onnx import helper

import pulsepool
from suite import recordings
from suite.common import Array, Record, Setup, laps, pool_tolerance, require_agreement

# tract's profiler runs 100,000 pulses or 5 seconds. A quick run waits for it only if that is short.
QUICK_PROFILE_NS = 10_000


class RefusedError(Exception):
    """tract's reason for not running a workload."""


@dataclass
class Way:
    """Its input is [1, channels, time, pooled axes...] or [1, 1, time, those axes, channels]."""

    job: Record
    passes: list[list[int]]  # the axes that each node pools
    channels_first: bool

    @property
    def method(self) -> str:
        order = "time first" if self.passes[0] == [0] else "time last"
        layout = "planar" if self.channels_first else "dense"
        return f"{'one node' if len(self.passes) == 1 else order}, {layout}"

    @property
    def rank(self) -> int:
        return sum(map(len, self.passes))

    def arrange(self, frames: Array) -> Array:
        frames = frames.reshape(*frames.shape[: self.rank], -1)
        if self.channels_first:
            return np.ascontiguousarray(np.moveaxis(frames, -1, 0)[None])
        return frames[None, None]

    def node(self, pooled: list[int], source: str, target: str) -> onnx.NodeProto:
        def option(name: str, default: int) -> list[int]:
            axes = range(self.rank + (not self.channels_first))
            return [self.job["axes"][a][name] if a in pooled else default for a in axes]

        return helper.make_node(
            "MaxPool" if self.job["op"] == "max" else "AveragePool",
            [source],
            [target],
            kernel_shape=option("kernel", 1),
            strides=option("stride", 1),
            pads=option("pad", 0) * 2,
        )

    def nodes(self) -> list[onnx.NodeProto]:
        nodes = []
        if self.job["op"] == "avg" and self.job["dtype"] == "u8":  # ONNX averages only floats
            nodes.append(helper.make_node("Cast", ["x"], ["floats"], to=onnx.TensorProto.FLOAT))
        for index, pooled in enumerate(self.passes):
            nodes.append(self.node(pooled, nodes[-1].output[0] if nodes else "x", f"pool{index}"))
        return nodes


def ways(job: Record) -> Iterator[Way]:
    frame = [a for a, axis in enumerate(job["axes"]) if a and axis["kernel"] > 1]
    for passes in [[[0, *frame]], [frame, [0]], [[0], frame]] if frame else [[[0]]]:
        for channels_first in True, False:
            yield Way(job, passes, channels_first)


def pulsed(nodes: list[onnx.NodeProto], pulse: Array, setup: Setup) -> Any:
    shape = [*pulse.shape[:2], "S", *pulse.shape[3:]]
    source = helper.make_tensor_value_info("x", helper.np_dtype_to_tensor_dtype(pulse.dtype), shape)
    target = helper.make_empty_tensor_value_info(nodes[-1].output[0])
    graph = helper.make_graph(nodes, "workload", [source], [target])
    path = setup.scratch / "workload.onnx"
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)]), path)
    try:
        model = tract.onnx().load(path).into_model()
        model.transform(tract.Pulse(pulse.shape[2], symbol="S"))
        return model.into_runnable()
    except tract.TractError as error:
        causes = str(error).split("Stack backtrace")[0].strip()
        raise RefusedError(causes.splitlines()[-1].strip()) from error


def time_from_python(runnable: Any, pulse: Array, seconds: float) -> list[int]:
    state, inputs = runnable.spawn_state(), [tract.Tensor.from_numpy(pulse)]
    return laps([lambda: state.run(inputs)], seconds, 2)[0]


def check(way: Way, runnable: Any, signal: Array) -> None:
    job, state = way.job, runnable.spawn_state()
    pulses = np.split(signal, len(signal) // job["axes"][0]["size"])
    given = np.concatenate([state.run([way.arrange(p)])[0].to_numpy() for p in pulses], axis=2)
    delay = int(runnable.property("pulse.delay").to_numpy()[0])
    expected = pulsepool.run(job["chain"], signal)
    tolerance = pool_tolerance(job["op"], expected)
    require_agreement("tract", given[:, :, delay:], way.arrange(expected), tolerance)


def measure(job: Record, setup: Setup) -> Record:
    time = job["axes"][0]
    signal = recordings.frames_for(
        job, (math.ceil(time["kernel"] / time["size"]) + 2) * time["size"]
    )
    tried = []
    for way in ways(job):
        pulse = way.arrange(signal[: time["size"]])
        runnable = pulsed(way.nodes(), pulse, setup)
        tried.append((min(time_from_python(runnable, pulse, 0.02)), way, runnable, pulse))
    estimate, way, runnable, pulse = min(tried, key=lambda entry: entry[0])
    check(way, runnable, signal)

    if setup.quick and estimate > QUICK_PROFILE_NS:
        cell = np.zeros((1, 1, 1), np.float32)
        idle = pulsed([helper.make_node("Identity", ["x"], ["y"])], cell, setup)
        overhead = statistics.median(time_from_python(idle, cell, 0.01))
        per_pulse = statistics.median(time_from_python(runnable, pulse, 0.1)) - overhead
    else:
        per_pulse = (
            1e9 * json.loads(runnable.profile_json([pulse]))["profiling_info"]["secs_per_iter"]
        )
    return {"name": "tract", "method": way.method, "ns_per_pulse": per_pulse}
