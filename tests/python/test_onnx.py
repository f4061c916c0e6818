import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx.helper import make_node

import pulsepool

DATA = Path(onnx.__file__).parent / "backend/test/data/node"
CASES = [folder for folder in sorted(DATA.glob("test_*pool*")) if "unpool" not in folder.name]
assert CASES


def load_array(path):
    return onnx.numpy_helper.to_array(onnx.load_tensor(path))


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_the_cases_of_onnx_stream_along_each_axis(folder):
    node = onnx.load(folder / "model.onnx").graph.node[0]
    del node.output[1:]
    x = load_array(folder / "test_data_set_0/input_0.pb")
    y = load_array(folder / "test_data_set_0/output_0.pb")
    for axis in range(-1, x.ndim - 1):
        stream = pulsepool.Stream.from_onnx(node, x.shape, axis, x.dtype)
        pieces = [*map(stream.push, np.array_split(x, 3, axis)), stream.flush()]
        np.testing.assert_allclose(np.concatenate(pieces, axis), y, 1e-3, 1e-7, strict=True)


def test_a_second_output_gives_indices():
    node = make_node("MaxPool", ["x"], ["y", "at"], kernel_shape=[2])
    stream = pulsepool.Stream.from_onnx(node, (None, 1, 3), 0)
    assert stream.push_with_indices([[[1, 3, 2]], [[5, 4, 6]]])[1].tolist() == [[[1, 1]], [[3, 5]]]


@pytest.mark.parametrize(
    ("op_type", "attributes", "chain"),
    [
        ("GlobalLpPool", {"p": 3}, "lp k=all,1,1,all p=3"),
        ("MaxPool", {"pads": [1, 2, 0, 1]}, "max k=3,1,1,2 s=1,1,1,1 d=1,1,1,1 pad=2:1,0,0,1:0"),
        ("MaxPool", {"auto_pad": "VALID"}, "max k=3,1,1,2 s=1,1,1,1 d=1,1,1,1 pad=valid,0,0,valid"),
    ],
)
def test_a_chain_lists_time_first(op_type, attributes, chain):
    window = {} if op_type.startswith("Global") else {"kernel_shape": [2, 3]}
    node = make_node(op_type, ["x"], ["y"], **window, **attributes)
    assert pulsepool.onnx_chain(node, ndim=4, axis=-1) == chain


@pytest.mark.parametrize("axis", range(4))
def test_indices_are_those_of_onnx_or_a_warning_says_how_they_differ(axis, recwarn):
    x = np.random.default_rng(1).permutation(24).astype(np.float32).reshape(1, 2, 3, 4)
    node = make_node("MaxPool", ["x"], ["y", "at"], kernel_shape=[2, 2])
    values, indices = pulsepool.Stream.from_onnx(node, x.shape, axis).push_with_indices(x)
    assert np.array_equal(np.moveaxis(x, axis, 0).ravel()[indices], values)
    differ = not np.array_equal(x.ravel()[indices], values)
    assert ["differ from ONNX's" in str(each.message) for each in recwarn] == [True] * differ


@pytest.mark.parametrize(
    ("domain", "op_type", "standard"),
    [
        ("com.ms.internal.nhwc", "MaxPool", "MaxPool"),
        ("com.ms.internal.nhwc", "GlobalAveragePool", "GlobalAveragePool"),
        ("com.microsoft", "NhwcMaxPool", "MaxPool"),
    ],
)
def test_a_domain_may_put_the_channels_last(domain, op_type, standard):
    window = {} if "Global" in op_type else {"kernel_shape": [2, 3], "pads": [1, 0, 0, 2]}
    x = np.random.default_rng(1).integers(0, 99, (2, 5, 6, 3)).astype(np.float32)

    def pool(node, x, axis):
        stream = pulsepool.Stream.from_onnx(node, x.shape, axis)
        return np.concatenate([stream.push(x), stream.flush()], axis)

    wanted = pool(make_node(standard, ["x"], ["y"], **window), np.moveaxis(x, 3, 1), 0)
    for axis in range(4):
        got = pool(make_node(op_type, ["x"], ["y"], domain=domain, **window), x, axis)
        np.testing.assert_allclose(got, np.moveaxis(wanted, 1, 3), 1e-6, strict=True)


def model_of(*nodes):
    return onnx.helper.make_model(onnx.helper.make_graph(nodes, "test", [], []))


def test_a_model_of_one_node_or_its_file_stands_for_the_node(tmp_path):
    model, path = (
        model_of(make_node("MaxPool", ["x"], ["y"], kernel_shape=[2])),
        tmp_path / "m.onnx",
    )
    onnx.save(model, path)
    for source in (model, path, str(path)):
        stream = pulsepool.Stream.from_onnx(source, (1, 1, None), 2)
        assert stream.push([[[1, 3, 2]]]).tolist() == [[[3, 3]]]


def test_anything_else_is_refused_with_what_would_work(tmp_path):
    (tmp_path / "text.onnx").write_text("no model")
    pool = make_node("MaxPool", ["y"], ["z"], kernel_shape=[2])
    open_ended = make_node("MaxPool", ["y"], ["z"], kernel_shape=[2])
    open_ended.attribute.add(name="ceil_mode", ref_attr_name="ceil", type=2)
    for source, kind, cause in [
        (model_of(make_node("Relu", ["x"], ["y"]), pool), pulsepool.Error, r"node\[i\].*at: 1"),
        (open_ended, pulsepool.Error, "inline the function"),
        (tmp_path / "text.onnx", pulsepool.Error, "no ONNX model"),
        (tmp_path / "absent.onnx", FileNotFoundError, "absent"),
        (pool.SerializeToString(), TypeError, "not bytes"),
    ]:
        with pytest.raises(kind, match=cause):
            pulsepool.Stream.from_onnx(source, (1, 1, None), 2)


def test_too_many_axes_are_refused():
    node = make_node("MaxPool", ["x"], ["y"], kernel_shape=[2] * 38)
    with pytest.raises(pulsepool.Error, match="rank is 40"):
        pulsepool.onnx_chain(node, ndim=40, axis=0)


@pytest.mark.parametrize(
    ("op_type", "attributes", "cause"),
    [
        ("Conv", {}, "no pool"),
        ("MaxPool", {"kernel_shape": [2], "domain": "com.microsoft.nchwc"}, "layout is not known"),
        ("MaxPool", {}, "kernel_shape"),
        ("MaxPool", {"kernel_shape": [2, 2]}, "needs 1 entries"),
        ("MaxPool", {"kernel_shape": [2], "auto_pad": "SAME"}, "SAME_UPPER"),
        ("MaxPool", {"kernel_shape": [2], "auto_pad": "VALID", "pads": [1, 0]}, "or the other"),
        ("MaxPool", {"kernel_shape": [2], "storage_order": 1}, "row-major"),
        ("MaxPool", {"kernel_shape": [-1]}, "from 1 up"),
        ("MaxPool", {"kernel_shape": [2], "strides": [0]}, "from 1 up"),
        ("MaxPool", {"kernel_shape": [2], "count_include_pad": 1}, "no such option"),
        ("MaxPool", {"kernel_shape": [2], "group": 1}, "no attribute group"),
        ("MaxPool", {"kernel_shape": [3], "strides": [2], "auto_pad": "SAME_UPPER"}, "length"),
    ],
)
def test_a_wrong_node_is_refused_with_its_cause(op_type, attributes, cause):
    node = make_node(op_type, ["x"], ["y", "at"], **attributes)
    with pytest.raises(pulsepool.Error, match=cause):
        pulsepool.Stream.from_onnx(node, (1, 4, None), 2)


def test_onnx_is_not_imported():
    code = "import sys, pulsepool; assert 'onnx' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
