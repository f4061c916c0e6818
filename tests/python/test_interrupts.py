"""Long calls go in pieces, so that Ctrl-C can stop them."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pulsepool

# Broadcast inputs take no memory, and each of these calls would outlast the test.
SCRIPT = """
import os, signal, threading, numpy as np, pulsepool
signal.signal(signal.SIGINT, signal.default_int_handler)
sound = np.broadcast_to(np.float32(1), 10**14)
video = np.broadcast_to(np.ones((360, 640), np.uint8), (10**9, 360, 640))
stream = pulsepool.Stream("sum k=all")
costly = "stft n=16384 hop=1 | max k=1,all"

def stop(call):
    threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        call()
    except KeyboardInterrupt:
        return
    raise AssertionError("it ended by itself")

stop(lambda: pulsepool.run("stft n=400 hop=160 | max k=all", sound))
stop(lambda: pulsepool.run("peak = max k=all; div peak | sum k=all", sound))
stop(lambda: pulsepool.run(f"peak = max k=all; div peak | {costly}", sound[:10**7]))  # in pass 2
stop(lambda: pulsepool.run(f"pad after=10000000 | {costly}", sound[:1]))  # in the flush
stop(lambda: pulsepool.events("input key; mul key | max k=all", sound, inputs={"key": sound}))
stop(lambda: pulsepool.run("max k=1,5,5 | max k=all", video, threads=2))
stop(lambda: stream.push(sound))
for each in (stream, stream.copy()):
    try:
        each.flush()
    except pulsepool.Error as error:
        print(error)
stream.reset()
stream.push([1, 2])
print(stream.flush())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="its os.kill ends the process")
def test_ctrl_c_stops_any_long_call_and_the_stream_asks_for_a_reset():
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], capture_output=True, text=True, timeout=60
    )
    refusal = "a call on this stream was interrupted half way; reset it"
    assert done.stdout.splitlines() == [refusal, refusal, "[3.]"], done.stderr


def test_pieces_change_no_bit_on_any_port():
    chain = """
    input key
    output slow = key | pad after=30000 mode=edge | avg k=7 s=7
    output top = key | max k=all
    mul key | pad after=50000 mode=edge | sum k=9 | max k=3 indices
    """
    signal, key = np.random.default_rng(1).standard_normal((2, 100_000), np.float32)
    stream = pulsepool.Stream(chain)
    short = zip(np.split(signal, 100), np.split(key[::-1], 100), strict=True)
    pieces = [*(stream.push_ports(x, inputs={"key": y}) for x, y in short), stream.flush_ports()]
    for name, whole in pulsepool.run_ports(chain, signal, inputs={"key": key[::-1]}).items():
        assert_array_equal(whole, np.concatenate([piece[name] for piece in pieces]))
    # The flush is in pieces on both sides, so its frames are also checked by themselves.
    assert_array_equal(pieces[-1]["out"][20:], pieces[-1]["out"][20])
    assert_array_equal(pieces[-1]["slow"][2:], pieces[-1]["slow"][2])
    assert_array_equal(np.diff(pieces[-1]["indices"][20:]), 1)


def test_a_long_push_past_the_length_is_refused_whole():
    stream = pulsepool.Stream("median k=all", length=50_000)
    stream.push(np.full(20_000, 5, np.float32))
    for each in (stream, stream.copy()):
        with pytest.raises(pulsepool.Error, match="length"):
            each.push(np.zeros(30_001, np.float32))
        assert each.flush().tolist() == [5]
