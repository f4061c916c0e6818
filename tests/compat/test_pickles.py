"""Plans that release 1.0 pickled still open and run. Each test shows how its plan was made."""

import pickle
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

import pulsepool

SIGNAL = np.array([1, -3, 2, 0, 4, -1], np.float32)


def stream_of(name):
    pickled = (Path(__file__).parent / "1.0" / f"{name}.pickle").read_bytes()
    return pulsepool.Stream(pickle.loads(pickled))


def run(stream, frames):
    return np.concatenate([stream.push(frames), stream.flush()])


class Pickles(unittest.TestCase):
    def test_defaults(self):
        # Plan("abs | max k=2 s=2"), in protocol 2
        assert_array_equal(run(stream_of("defaults"), SIGNAL), [3, 2, 4])

    def test_options_and_a_param(self):
        # Plan("param gain=2; max k=3ms | mul gain", "float64", 2, rate=1000.0, pulse=4,
        #      clocked=True, isa="c", max_state_bytes=1 << 20)
        stream = stream_of("options")
        plan = stream.plan
        self.assertEqual((plan.delay, plan.isa, dict(plan.params)), (2, "c", {"gain": 2}))
        stereo = np.stack([SIGNAL, -SIGNAL], 1).astype(np.float64)
        assert_array_equal(run(stream, stereo).T, [[0, 0, 4, 4, 8, 8], [0, 0, 6, 6, 0, 2]])

    def test_video_with_a_fractional_rate_and_indices(self):
        # Plan("max k=2,all,all s=2 indices", np.dtype("u1"), (2, 3), rate=Fraction(30000, 1001))
        stream = stream_of("video")
        self.assertAlmostEqual(stream.plan.output.rate, 15000 / 1001)
        images = np.array([[[1, 2, 3], [4, 5, 6]], [[7, 9, 8], [0, 1, 2]]], np.uint8)
        values, indices = stream.push_with_indices(images)
        self.assertEqual((values.tolist(), indices.tolist()), ([[[9]]], [[[7]]]))

    def test_padding_that_rests_on_a_length(self):
        # Plan("sum k=3 s=2 pad=same", np.int16, length=5), in protocol 5
        assert_array_equal(run(stream_of("length"), SIGNAL[:5].astype(np.int16)), [-2, -1, 4])


if __name__ == "__main__":
    unittest.main()
