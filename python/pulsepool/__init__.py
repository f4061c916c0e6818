"""Streaming pooling of NumPy arrays, on the C library that deployments run."""

from ._core import Error
from ._core import version as __version__
from ._events import Event, events
from ._facts import Facts, Output, Stage
from ._onnx import onnx_chain
from ._params import Param
from ._plan import Plan
from ._recipes import recipes
from ._run import run, run_ports, run_with_indices
from ._stream import Stream

__all__ = [
    "Error",
    "Event",
    "Facts",
    "Output",
    "Param",
    "Plan",
    "Stage",
    "Stream",
    "__version__",
    "events",
    "onnx_chain",
    "recipes",
    "run",
    "run_ports",
    "run_with_indices",
]
