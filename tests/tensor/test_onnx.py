"""Runs ONNX's own pooling test cases through the tensor API: test_onnx.py [EMULATOR...] DRIVER"""

import math
import struct
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
import onnx

DRIVER = sys.argv[1:]
POOL_OPS = {"MaxPool": 1, "AveragePool": 4, "LpPool": 6}  # pp_pool_op
AUTO_PADS = [b"NOTSET", b"VALID", b"SAME_UPPER", b"SAME_LOWER"]  # pp_auto_pad
OP_TYPES = [*POOL_OPS, "GlobalMaxPool", "GlobalAveragePool"]
DATA = Path(onnx.__file__).parent / "backend/test/data/node"


def load_cases():
    folders = sorted(DATA.glob("test_*pool*"))
    assert folders, f"onnx {onnx.__version__} ships no test data; use 1.22"
    models = {folder: onnx.load(folder / "model.onnx") for folder in folders}
    return [
        Case(folder, model.graph.node[0])
        for folder, model in models.items()
        if model.graph.node[0].op_type.removeprefix("Global") in POOL_OPS
    ]


def load_arrays(folder, pattern):
    paths = sorted((folder / "test_data_set_0").glob(pattern))
    return [onnx.numpy_helper.to_array(onnx.load_tensor(path)) for path in paths]


def padded(values, length):
    return [*values, *[0] * (length - len(values))]


class Case:
    def __init__(self, folder, node):
        self.name = folder.name
        (self.x,) = load_arrays(folder, "input_*.pb")
        self.expected = load_arrays(folder, "output_*.pb")
        self.op_type = node.op_type
        self.attributes = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}

    def request(self, axis, pulse, indices):
        """The bytes of driver.c's request. Every attribute must find its place in it."""
        left = dict(self.attributes)
        left.pop("storage_order", None)
        power = left.pop("p", 0)
        numbers = [
            axis,
            pulse,
            POOL_OPS[self.op_type.removeprefix("Global")],
            self.op_type.startswith("Global"),
            AUTO_PADS.index(left.pop("auto_pad", b"NOTSET")),
            left.pop("ceil_mode", 0),
            left.pop("count_include_pad", 0),
            indices,
            self.x.ndim,
            *padded(self.x.shape, 8),
            *padded(left.pop("kernel_shape", []), 7),
            *padded(left.pop("strides", []), 7),
            *padded(left.pop("dilations", []), 7),
            *padded(left.pop("pads", []), 14),
        ]
        assert not left, f"unknown attributes: {left}"
        dtype = f"{self.x.dtype.kind}{8 * self.x.itemsize}".encode()
        return struct.pack(f"=8sd{len(numbers)}q", dtype, power, *numbers)

    def run(self, axis=0, pulse=0, indices=False):
        request = self.request(axis, pulse, indices) + self.x.tobytes()
        reply = subprocess.run(DRIVER, input=request, stdout=subprocess.PIPE, check=True).stdout
        shape = np.frombuffer(reply, np.int64, self.x.ndim)
        values = np.frombuffer(reply, self.x.dtype, math.prod(shape), shape.nbytes)
        result = (
            np.frombuffer(reply[shape.nbytes + values.nbytes :], np.int64) if indices else values
        )
        return result.reshape(shape)

    def in_storage_order(self, indices):
        """With storage_order=1, ONNX counts the spatial axes column-major."""
        if not self.attributes.get("storage_order"):
            return indices
        spatial = self.x.shape[2:]
        plane, within = np.divmod(indices, math.prod(spatial))
        turned = np.ravel_multi_index(np.unravel_index(within, spatial), spatial, order="F")
        return plane * math.prod(spatial) + turned

    def check_values(self, values):
        expected = self.expected[0]
        assert values.shape == expected.shape, f"{values.shape}, expected {expected.shape}"
        np.testing.assert_allclose(values, expected, rtol=1e-3, atol=1e-7)  # ONNX's own


class OnnxCases(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.cases = load_cases()
        print(f"onnx {onnx.__version__}: {len(cls.cases)} cases")

    def test_every_kind_of_pool_has_cases(self):
        self.assertEqual({case.op_type for case in self.cases}, set(OP_TYPES))

    def test_values_of_a_whole_tensor(self):
        for case in self.cases:
            with self.subTest(case.name):
                case.check_values(case.run())

    def test_values_pulsed_along_each_axis(self):
        for number, case in enumerate(self.cases):
            for axis in range(case.x.ndim):
                pulse = (1, 2, 3, 5)[(number + axis) % 4]
                with self.subTest(case.name, axis=axis, pulse=pulse):
                    case.check_values(case.run(axis, pulse))

    def test_indices_whole_and_pulsed_along_the_batch(self):
        cases = [case for case in self.cases if len(case.expected) == 2]
        self.assertEqual({case.attributes.get("storage_order", 0) for case in cases}, {0, 1})
        for case in cases:
            for pulse in (0, 1):
                with self.subTest(case.name, pulse=pulse):
                    indices = case.in_storage_order(case.run(0, pulse, indices=True))
                    np.testing.assert_array_equal(indices, case.expected[1], strict=True)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
