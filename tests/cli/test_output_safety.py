"""An output appears whole or not at all, and nothing that exists is lost."""

import os
import resource
import signal
from pathlib import Path

import numpy as np
from support import (
    PATIENCE_SECONDS,
    RECORDING,
    ProgramTest,
    noise,
    npy_bytes,
    receive_all,
    receive_until,
)

RAW_BYTES = ["-", "--dtype", "u8"]


def allow_small_files_only():
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


class OutputSafety(ProgramTest):
    def start_midway(self, *options):
        """A run into out.npy that has taken three frames, and waits for more."""
        words = ["max k=2 pad=0:1 indices", *RAW_BYTES, "-o", "out.npy", "--indices", "-"]
        process = self.start("run", *words, *options)
        process.stdin.write(bytes([1, 3, 2]))
        receive_until(process.stdout, b"\n1,1\n")
        return process

    def test_a_write_that_fails_midway_leaves_the_old_file(self):
        for name in ("out.npy", "out.csv", "out.wav", "out.flac", "out.ogg", "out.m4a", "out.raw"):
            with self.subTest(name):
                Path(name).write_text("precious")
                words = ["run", "in", RECORDING, "-o", name]
                self.assert_fails(1, words, name, "too large", preexec_fn=allow_small_files_only)

    def test_a_full_disk_is_named(self):
        for kind in ("csv", "npy", "wav", "flac", "ogg"):
            words = ["run", "max k=9 s=9", RECORDING, "-o", "/dev/full", "--format", kind]
            self.assert_fails(1, words, "No space left")

    def test_a_missing_folder_is_named(self):
        self.assert_fails(1, ["run", "in", RECORDING, "-o", "no/x.npy"], "'no/x.npy'", "No such")

    def test_the_input_cannot_be_the_output_by_any_name(self):
        np.save("x.npy", noise(9))
        os.symlink("x.npy", "soft.npy")
        os.link("x.npy", "hard.npy")
        for name in ("x.npy", "./x.npy", "soft.npy", "hard.npy"):
            self.assert_fails(2, ["run", "abs", "x.npy", "-o", name], "also the input")
        self.assert_fails(
            2, ["run", "max k=2 indices", "x.npy", "--indices", "x.npy"], "also the input"
        )
        with open("x.npy", "rb") as file:
            self.assertEqual(self.start("run", "abs", "-", "-o", "x.npy", stdin=file).wait(), 2)

    def test_values_and_indices_cannot_share_a_file(self):
        words = ["run", "max k=2 indices", RECORDING, "-o", "x.npy", "--indices", "./x.npy"]
        self.assert_fails(2, words, "its own file")

    def test_results_of_a_truncated_input_go_beside_an_existing_file(self):
        Path("out.npy").write_text("precious")
        cut = npy_bytes(np.arange(4))[:-1]
        for name in ("out.partial.npy", "out.partial2.npy"):
            done = self.call("run", "in", "-", "-o", "out.npy", stdin=cut, status=1)
            self.assertIn(name, done.stderr)
            self.assertEqual(np.load(name).tolist(), [0, 1, 2])
        self.assertEqual(Path("out.npy").read_text(), "precious")

    def test_replacing_a_file_keeps_its_mode_and_the_links_to_it(self):
        Path("real.csv").write_text("old")
        os.chmod("real.csv", 0o640)
        os.symlink("real.csv", "link.csv")
        self.call("run", "in", *RAW_BYTES, "-o", "link.csv", stdin=b"\7")
        self.assertEqual(Path("real.csv").read_text(), "frame,value\n0,7\n")
        self.assertEqual(os.stat("real.csv").st_mode & 0o777, 0o640)

    def test_links_to_files_that_are_not_there_yet_are_followed_from_their_own_folder(self):
        os.mkdir("links")
        os.symlink("../second", "links/first.csv")
        os.symlink("values", "second")
        os.symlink(Path("where").resolve(), "links/indices.csv")
        os.symlink("sound", "links/port.ogg")
        words = ["-o", "links/first.csv", "--indices", "links/indices.csv"]
        words += ["--port", "same=links/port.ogg", "--rate", 8000]
        self.call("run", "output same = in; max k=2 indices", *RAW_BYTES, *words, stdin=b"\1\7")
        self.assertEqual(Path("values").read_text(), "time,value\n0,7\n")
        self.assertEqual(Path("where").read_text(), "time,value\n0,1\n")
        self.assertEqual(Path("links/sound").read_bytes()[:4], b"OggS")
        self.assertEqual(sum(path.is_symlink() for path in Path().rglob("*")), 4)

    def test_links_that_lead_nowhere_or_to_another_output_are_refused(self):
        os.symlink("new.npy", "link.npy")
        os.symlink("loop.npy", "loop.npy")
        os.symlink("no/x.npy", "lost.npy")
        words = ["run", "max k=2 indices", RECORDING, "--indices", "new.npy", "-o"]
        self.assert_fails(2, [*words, "link.npy"], "its own file")
        self.assert_fails(1, [*words, "loop.npy"], "symbolic links")
        self.assert_fails(1, [*words, "lost.npy"], "No such")

    def test_a_file_takes_its_name_only_when_it_is_whole(self):
        process = self.start_midway()
        self.assertFalse(Path("out.npy").exists())
        process.communicate()
        self.assertEqual(np.load("out.npy").tolist(), [3, 3, 2])
        self.assertEqual(os.listdir(), ["out.npy"])

    def test_a_closed_pipe_that_costs_a_file_is_no_success(self):
        process = self.start_midway()
        process.stdout.close()
        process.stdin.write(b"more")
        self.assertIn(b"'out.npy' is not written", receive_all(process.stderr))
        self.assertEqual((process.wait(), os.listdir()), (1, ["out.partial.npy"]))

    def test_a_pipe_found_closed_only_at_the_end_is_no_success_either(self):
        for kind in ("npy", "png"):
            with self.subTest(kind):
                words = [*RAW_BYTES, "--format", kind, "--indices", "where.npy"]
                process = self.start("run", "max k=2 indices", *words)
                process.stdout.close()
                process.stdin.write(b"abc")
                process.stdin.close()
                self.assertIn(b"'where.npy' is not written", receive_all(process.stderr))
                self.assertEqual((process.wait(), os.listdir()), (1, ["where.partial.npy"]))
                os.remove("where.partial.npy")

    def test_being_terminated_over_a_file_leaves_nothing_behind(self):
        process = self.start("run", "max k=2 indices", RECORDING, "-o", "x.npy", "--indices", "-")
        receive_until(process.stdout, b"time")
        process.terminate()
        self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual(os.listdir(), [])

    def test_a_signal_keeps_what_a_pipe_has_brought(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(number):
                process = self.start_midway()
                process.send_signal(number)
                self.assertEqual(process.wait(PATIENCE_SECONDS), -number)
                self.assertEqual(np.load("out.partial.npy").tolist(), [3, 3, 2])
                os.remove("out.partial.npy")

    def test_binary_output_is_kept_off_a_terminal(self):
        process, _ = self.start_on_terminal(
            "run", "in", RECORDING, "--format", "wav", streams=["stdout"]
        )
        self.assertIn(b"is a terminal", process.communicate()[1])
        self.assertEqual(process.returncode, 2)
