"""Threads within a call, and threads that share a stream."""

import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pulsepool

MOTION = "p = pad before=1 mode=edge; absdiff p | gt 25 | max k=1,5,5 pad=same"


@pytest.mark.parametrize("threads", [2, 3, 16])
def test_threads_change_no_bit(threads):
    video = np.random.default_rng(2).integers(0, 30, (6, 360, 640), np.uint8)
    plan = pulsepool.Plan(MOTION, np.uint8, (360, 640), threads=threads)
    assert min(threads, 8) <= plan.threads <= threads
    expected = pulsepool.run(MOTION, video)
    assert 0 < expected.mean() < 1
    assert_array_equal(pulsepool.run(plan, video), expected)


def test_small_frames_need_no_threads():
    assert pulsepool.Plan("max k=3", threads=4).threads == 1
    with pytest.raises(pulsepool.Error, match="threads must be positive"):
        pulsepool.Plan("max k=3", threads=0)


def test_threads_still_work_after_the_main_thread_has_returned():
    script = f"""
import threading, numpy, pulsepool
def work():
    threading.main_thread().join()
    print(pulsepool.run({MOTION!r}, numpy.zeros((6, 360, 640), numpy.uint8), threads=2).shape)
threading.Thread(target=work).start()
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == "(6, 360, 640)\n", done.stderr


@pytest.mark.skipif(bool(sysconfig.get_config_var("Py_GIL_DISABLED")), reason="it has no GIL")
def test_a_push_releases_the_gil_and_keeps_other_threads_out():
    stream = pulsepool.Stream("pow p=0.3 | max k=all")
    signal = np.ones(100_000, np.float32)
    refused = threading.Event()

    def push_until_refused():
        for _ in range(10_000):
            if not refused.is_set():
                stream.push(signal)

    # With so long an interval, this thread can only run when the other lets go of the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    thread = threading.Thread(target=push_until_refused)
    try:
        thread.start()
        with pytest.raises(RuntimeError, match="another thread"):
            stream.reset()
    finally:
        refused.set()
        thread.join()
        sys.setswitchinterval(interval)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no fork")
def test_threads_work_on_both_sides_of_a_fork():
    script = f"""
import os, numpy, pulsepool
video = numpy.random.default_rng(2).integers(0, 30, (6, 360, 640), numpy.uint8)
expected = pulsepool.run({MOTION!r}, video)
stream = pulsepool.Stream({MOTION!r}, "u8", (360, 640), threads=3)
assert stream.plan.threads == 3
first = stream.push(video[:3])
child = os.fork()
assert (numpy.concatenate([first, stream.push(video[3:]), stream.flush()]) == expected).all()
assert (pulsepool.run(stream.plan, video) == expected).all()
if child:
    assert os.waitpid(child, 0)[1] == 0
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


def test_threads_that_share_a_stream_get_only_frames_that_were_written():
    # A push of 2 gives a frame or none, by where the stream is, so a stale count would show.
    stream = pulsepool.Stream("input key; output rare = key | sum k=5 s=5; sum k=3 s=3")
    ones = np.ones(2, np.float32)

    def push_many(_):
        results = []
        while len(results) < 2000:
            try:
                results.append(stream.push_ports(ones, inputs={"key": ones}))
            except RuntimeError as error:
                assert "another thread" in str(error)
        return results

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(3) as pool:
            results = [each for some in pool.map(push_many, range(3)) for each in some]
    finally:
        sys.setswitchinterval(interval)
    for name, taps in [("out", 3), ("rare", 5)]:
        got = np.concatenate([result[name] for result in results])
        assert got.tolist() == [taps] * (12000 // taps)


@pytest.mark.parametrize("call", ["push", "flush"])
def test_a_result_has_its_count_wherever_another_caller_gets_its_turn(call):
    """A profiler's hook stands for the other thread, at each call and return in turn."""
    for turn in range(1, 30):
        stream = pulsepool.Stream("sum k=2 s=2 ceil")
        stream.push([1])
        turns, others = iter(range(turn, -1000, -1)), []

        def take_turn(*_, stream=stream, turns=turns, others=others):
            if next(turns) == 0:
                stream.reset()
                others.append("reset")

        one = np.ones(1, np.float32)
        sys.setprofile(take_turn)
        try:
            got = stream.push(one) if call == "push" else stream.flush()
        finally:
            sys.setprofile(None)
        came_second = bool(others) and len(got) == 0
        assert came_second or got.tolist() == [2 if call == "push" else 1]
        if others and call == "push":
            # The frame went either into the result, or into the new signal.
            assert stream.flush().tolist() == ([1] if came_second else [])
