"""Finds the chains that the manual shows, and runs a chain through the program."""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
HEADING_OR_BLOCK = re.compile(
    r"^#+ ([^\n]*)$|^ *```(\w*)\n(.*?)^ *```$|((?:^    [^\n]*\n)+)", re.M | re.S
)
INPUT_COMMENT = re.compile(r"# input: (\w+) \[([\d, ]*)\](?: at ([\d.]+) (k?)Hz)?")
COMMAND = re.compile(
    r"(?:pulsepool|scripts/run) +(?:run|plan|live) +(?:\\\n *)?'([^']*)'((?:\\\n|[^\n|#`])*)"
)


@dataclass(frozen=True)
class Shown:
    """A chain in the manual, and the input that it is meant for."""

    heading: str
    chain: str
    dtype: str = "f32"
    shape: tuple[int, ...] = (2,)
    rate: float = 48000


def shape_from(text: str) -> tuple[int, ...]:
    return tuple(int(size) for size in re.findall(r"\d+", text))


def with_input_comment(shown: Shown, block: str) -> Shown:
    if "# input:" not in block:
        return shown
    found = INPUT_COMMENT.search(block)
    if not found:
        raise ValueError(
            f"under '{shown.heading}', write the input as '# input: u8 [720,1280] at 30 Hz'"
        )
    dtype, shape, rate, kilo = found.groups()
    hertz = float(rate) * (1000 if kilo else 1) if rate else shown.rate
    return replace(shown, dtype=dtype, shape=shape_from(shape), rate=hertz)


def with_arguments(shown: Shown, arguments: str) -> Shown:
    words = shlex.split(arguments.replace("\\\n", " "))
    if any(word.endswith(".y4m") for word in words) and shown.shape == Shown.shape:
        shown = replace(shown, dtype="u8", shape=(144, 176), rate=30)
    options = dict(pairwise(words))
    return replace(
        shown,
        dtype=options.get("--dtype", shown.dtype),
        shape=shape_from(options["--shape"]) if "--shape" in options else shown.shape,
    )


def chains_in(markdown: str) -> Iterator[Shown]:
    """Every `chain` block, and the quoted chain of every command line in other code blocks."""
    heading = ""
    for title, language, fenced, indented in HEADING_OR_BLOCK.findall(markdown):
        heading, block = title or heading, fenced or indented
        if language == "chain":
            yield with_input_comment(Shown(heading, block), block)
        # A block that shows a mistake being reported has a caret on a line of its own.
        elif not re.search(r"^[ |]*\^[~^]*$", block, re.M):
            for chain, arguments in COMMAND.findall(block):
                yield with_arguments(with_input_comment(Shown(heading, chain), block), arguments)


def pulsepool(*arguments: object) -> str:
    command = [os.environ["PULSEPOOL"], *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{shlex.join(command)}\n{done.stderr}")
    return done.stdout


def ports_on(chain: str, source: object) -> list[str]:
    """The options that give each further input the main one's file."""
    names = re.findall(r"(?:^|;) *input +(\w+)", chain, re.M)
    return [word for name in names for word in ("--port", f"{name}={source}")]


def run(chain: str, source: np.ndarray | Path, *options: object) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(source, np.ndarray):
            np.save(Path(folder, "in.npy"), np.ascontiguousarray(source))
            source = Path(folder, "in.npy")
        ports = ports_on(chain, source)
        pulsepool("run", chain, source, "-o", Path(folder, "out.npy"), *ports, *options)
        return np.load(Path(folder, "out.npy"))
