"""Runs the program as a user does, in a folder of its own."""

import fcntl
import io
import os
import pty
import select
import struct
import subprocess
import tempfile
import termios
import time
import unittest
from pathlib import Path

import numpy as np

PROGRAM = os.environ["PULSEPOOL"]
RECORDING = os.environ["RECORDING"]
CLIP = os.environ["CLIP"]
PATIENCE_SECONDS = 60

measures_memory = unittest.skipIf(
    os.environ.get("SANITIZERS") or not Path("/proc/self/status").exists(),
    "needs /proc, and a build without a sanitizer's own memory",
)


def tool(*words, stdin=b""):
    """The standard output of another program, which must succeed."""
    done = subprocess.run(list(map(str, words)), input=stdin, capture_output=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{words}\n{done.stderr.decode()}")
    return done.stdout


def ffmpeg(*words, stdin=b""):
    return tool("ffmpeg", "-v", "error", "-y", *words, stdin=stdin)


def npy_bytes(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def noise(shape, dtype=np.float32):
    random = np.random.default_rng(1)
    if np.issubdtype(dtype, np.floating):
        return random.uniform(-1, 1, shape).astype(dtype)
    return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def windows(signal, kernel, stride=1):
    """The time windows of a signal, with their taps on a new last axis."""
    return np.lib.stride_tricks.sliding_window_view(signal, kernel, axis=0)[::stride]


def receive(file, count=1 << 16):
    """What a pipe or a terminal has, once it has anything; nothing at its end."""
    if not select.select([file], [], [], PATIENCE_SECONDS)[0]:
        raise AssertionError("the program is silent")
    try:
        return os.read(file.fileno(), count)
    except OSError:  # as a terminal says that its other side has closed
        return b""


def receive_exactly(file, count):
    data = bytearray()
    while len(data) < count:
        piece = receive(file, count - len(data))
        if not piece:
            raise AssertionError(f"the output ended after {len(data)} of {count} bytes")
        data += piece
    return bytes(data)


def receive_until(file, marker):
    data = b""
    while marker not in data:
        piece = receive(file)
        if not piece:
            raise AssertionError(f"the output ended without {marker}: {data[-500:]}")
        data += piece
    return data


def receive_all(file):
    return b"".join(iter(lambda: receive(file), b""))


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("waited in vain")
        time.sleep(0.01)


def peak_memory_bytes(process):
    """Of a process that still runs. Its rusage would also count the Python that forked it."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return 1024 * int(status.split("VmHWM:")[1].split()[0])


def resize_terminal(terminal, rows, columns):
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def call(self, *words, stdin=b"", status=0, **options):
        done = subprocess.run(
            [PROGRAM, *map(str, words)],
            input=stdin,
            capture_output=True,
            timeout=PATIENCE_SECONDS,
            check=False,
            **options,
        )
        done.stderr = done.stderr.decode()
        self.assertEqual(done.returncode, status, f"{words}\n{done.stderr}")
        return done

    def start(self, *words, **options):
        """The program in the background, on unbuffered pipes unless `options` say otherwise."""
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen([PROGRAM, *map(str, words)], bufsize=0, **(pipes | options))
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def start_on_terminal(self, *words, streams=("stderr",), size=(24, 80), **options):
        ours, theirs = pty.openpty()
        terminal = os.fdopen(ours, "r+b", buffering=0)
        self.addCleanup(terminal.close)
        resize_terminal(terminal, *size)
        process = self.start(*words, **dict.fromkeys(streams, theirs), **options)
        os.close(theirs)
        return process, terminal

    def pool(self, chain, source, *options):
        """The result for a path, or for an array or a file's bytes, which go through a pipe."""
        if isinstance(source, np.ndarray):
            source = npy_bytes(source)
        path, stdin = ("-", source) if isinstance(source, bytes) else (source, b"")
        done = self.call("run", chain, path, "--format", "npy", *options, stdin=stdin)
        return np.load(io.BytesIO(done.stdout))

    def by_path_and_pipe(self, name, *options, chain="in"):
        by_path = self.pool(chain, name, *options)
        self.assert_same(self.pool(chain, Path(name).read_bytes(), *options), by_path)
        return by_path

    def assert_fails(self, status, words, *mentions, **options):
        """It says why, prints no result, and leaves the folder as it was."""
        before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
        done = self.call(*words, status=status, **options)
        for mention in mentions:
            self.assertIn(mention, done.stderr)
        self.assertEqual(done.stdout, b"")
        after = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
        self.assertEqual(after, before)

    def assert_same(self, actual, expected):
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, expected.shape))
        np.testing.assert_array_equal(actual, expected)
