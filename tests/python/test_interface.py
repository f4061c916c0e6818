import ast
import gc
import inspect
import sys
import sysconfig
from pathlib import Path

import pytest

import pulsepool

STUB = Path(__file__).resolve().parents[2] / "python/pulsepool/_core.pyi"


def test_everything_public_has_a_docstring():
    things = {name: getattr(pulsepool, name) for name in pulsepool.__all__}
    for owner in (pulsepool.Plan, pulsepool.Stream):
        things |= {
            f"{owner.__name__}.{name}": getattr(owner, name)
            for name in vars(owner)
            if not name.startswith("_")
        }
    del things["recipes"], things["__version__"]  # data has no place for one
    assert [name for name, thing in things.items() if not inspect.getdoc(thing)] == []


def test_the_stub_has_the_functions_of_the_extension():
    stubs = {each.name for each in ast.parse(STUB.read_text()).body if hasattr(each, "name")}
    assert stubs == {name for name, each in vars(pulsepool._core).items() if callable(each)}


def test_many_calls_use_up_no_reference_to_a_constant():
    """This bites on Python 3.11, with a wheel that was built on a later one."""

    def call_everything():
        stream = pulsepool.Stream("param gain=1; mul gain | max k=all")
        stream.set("gain", 2)
        stream.push([1])
        stream.copy().flush()
        stream.reset()
        pulsepool.run("peak = max k=all; div peak", [1.0])

    gc.collect()
    before = [sys.getrefcount(each) for each in (None, True, False)]
    for _ in range(1000):
        call_everything()
    gc.collect()
    after = [sys.getrefcount(each) for each in (None, True, False)]
    assert all(now > then - 500 for then, now in zip(before, after, strict=True))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="it has a GIL")
def test_free_threaded_python_stays_so():
    assert not sys._is_gil_enabled()
