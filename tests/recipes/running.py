"""Runs a recipe through the program, as a user does, and ffmpeg as a peer."""

import csv
import io
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ["PULSEPOOL"]


def call(*words, stdin=b"", status=0):
    done = subprocess.run(
        list(map(str, words)), input=stdin, capture_output=True, timeout=120, check=False
    )
    assert done.returncode == status, f"{words}\n{done.stderr.decode()}"
    return done


def ffmpeg(*words, stdin=b""):
    return call("ffmpeg", "-hide_banner", "-nostats", "-y", "-threads", 1, *words, stdin=stdin)


def ffmpeg_log(sound, rate, filters):
    """What audio filters print for frames of floats."""
    raw = ["-f", "f32le", "-ar", rate, "-ac", sound.shape[1], "-i", "-"]
    return ffmpeg(*raw, "-af", filters, "-f", "null", "-", stdin=sound.tobytes()).stderr.decode()


def run_chain(chain, source, rate=None, *options, status=0):
    """`source` is a path or an array."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(source, np.ndarray):
            np.save(Path(folder, "in.npy"), np.ascontiguousarray(source))
            source = Path(folder, "in.npy")
        at_rate = ["--rate", rate] if rate else []
        return call(PROGRAM, "run", chain, source, *at_rate, *options, status=status)


def run(name, source, rate=None, *options, **params):
    settings = [word for key, value in params.items() for word in ("--set", f"{key}={value}")]
    done = run_chain(f"recipe:{name}", source, rate, "--format", "npy", *settings, *options)
    return np.load(io.BytesIO(done.stdout))


def table(name, source, rate=None, *options):
    """The rows of its CSV, by column."""
    text = run_chain(f"recipe:{name}", source, rate, *options).stdout.decode()
    return list(csv.DictReader(io.StringIO(text)))


def events(name, source, rate=None, *options):
    """Each one's start and end, in seconds."""
    rows = table(name, source, rate, "--events", *options)
    return np.array([[float(row["start"]), float(row["end"])] for row in rows]).reshape(-1, 2)


def refusal(name, source, rate=None):
    return run_chain(f"recipe:{name}", source, rate, status=2).stderr.decode()


def plan(name, *words):
    return json.loads(call(PROGRAM, "plan", f"recipe:{name}", *words, "--json").stdout)
