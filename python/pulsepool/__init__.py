"""Streaming pooling of NumPy arrays, on the C library that deployments run."""

from ._core import Error
from ._core import version as __version__
from ._facts import Facts, Stage
from ._onnx import onnx_chain
from ._plan import Plan
from ._recipes import recipes
from ._run import run, run_with_indices
from ._stream import Stream

__all__ = [
    "Error",
    "Facts",
    "Plan",
    "Stage",
    "Stream",
    "__version__",
    "onnx_chain",
    "recipes",
    "run",
    "run_with_indices",
]
