"""Chains that read their input more than once."""

import json
import os
import re
import select
import signal
from pathlib import Path

import numpy as np
from support import (
    CLIP,
    RECORDING,
    ProgramTest,
    ffmpeg,
    measures_memory,
    noise,
    npy_bytes,
    peak_memory_bytes,
    receive,
    receive_all,
    wait_until,
)

NORMALISE = "peak = abs | max k=all,all; in | div peak"
THREE_PASSES = "top = max k=all; under = sub top; low = under | min k=all; under | sub low"


def normalised(frames):
    return frames / np.abs(frames).max()


class Passes(ProgramTest):
    def test_every_kind_of_sound_is_read_again_from_a_file_or_a_pipe(self):
        for name in ("x.wav", "x.flac", "x.ogg", "x.mp3", "x.caf"):
            with self.subTest(name):
                ffmpeg("-i", RECORDING, "-t", 0.5, name)
                wanted = normalised(self.pool("in", name))
                self.assert_same(self.pool(NORMALISE, name), wanted)
                self.assert_same(self.pool(NORMALISE, Path(name).read_bytes()), wanted)

    def test_arrays_in_any_order_and_standard_input_that_is_a_file(self):
        frames = noise((3, 30000))
        wanted = frames - frames.max(1, keepdims=True)
        wanted -= wanted.min(1, keepdims=True)
        np.save("x.npy", frames)
        self.assert_same(self.pool(THREE_PASSES, "x.npy", "--axis", 1), wanted)
        self.assert_same(self.pool(THREE_PASSES, frames, "--axis", 1), wanted)
        with open("x.npy", "rb") as file:
            process = self.start("run", THREE_PASSES, "-", "--axis=1", "-o", "o.npy", stdin=file)
            self.assertEqual(process.wait(), 0)
        self.assert_same(np.load("o.npy"), wanted)
        plan = json.loads(self.call("plan", THREE_PASSES, "--json").stdout)
        self.assertEqual(plan["passes"], 3)

    def test_video_on_all_its_planes(self):
        ffmpeg("-i", CLIP, "-frames:v", 5, "-s", "32x16", "-pix_fmt", "yuv444p", "x.y4m")
        frames = self.pool("in", "x.y4m")
        for source in ("x.y4m", Path("x.y4m").read_bytes()):
            self.assert_same(self.pool("low = min k=all; sub low", source), frames - frames.min(0))

    def test_with_ports_every_pass_ends_with_the_shortest(self):
        music, key = noise(9000), noise(12000)[::-1] * np.arange(12000, dtype=np.float32)
        np.save("key.npy", key)
        chain = "input key; top = key | max k=all; output peak = top; in | div top"
        got = self.pool(chain, music, "--port", "key=key.npy", "--port", "peak=peak.npy")
        self.assert_same(got, music / key[:9000].max())
        self.assertEqual(np.load("peak.npy").tolist(), [key[:9000].max()])

    def test_a_pipe_of_unknown_length_with_a_quantile(self):
        chain = "middle = median k=all; sub middle"
        self.assertEqual(self.pool(chain, bytes([9, 1, 5]), "--dtype", "i8").tolist(), [4, -4, 0])

    def test_a_truncated_input_gives_the_result_of_what_there_is(self):
        frames = noise((20000, 2))
        Path("x.npy").write_bytes(npy_bytes(frames)[: -8 * 5000 - 3])
        for path, stdin in (("x.npy", b""), ("-", Path("x.npy").read_bytes())):
            done = self.call("run", NORMALISE, path, "-o", "o.npy", stdin=stdin, status=1)
            self.assertEqual(done.stderr.count("truncated: read 14999 of 20000"), 1)
            self.assert_same(np.load("o.npy"), normalised(frames[:14999]))
            os.remove("o.npy")

    def test_ctrl_c_ends_a_pipe_and_keeps_its_results(self):
        process = self.start("run", NORMALISE, "-", "--dtype", "f32", "-o", "o.npy")
        frames = noise(1 << 20)  # more than a pipe holds, so the copy is under way
        process.stdin.write(frames.tobytes())
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), -signal.SIGINT)
        kept = np.load("o.partial.npy")
        self.assertGreater(len(kept), 0)
        self.assert_same(kept, normalised(frames[: len(kept)]))

    def test_clocked_is_refused(self):
        self.assert_fails(2, ["run", NORMALISE, RECORDING, "--clocked", "-o", "o.wav"], "peak")

    def test_one_bar_covers_both_passes(self):
        np.save("x.npy", noise(1 << 21))
        process, terminal = self.start_on_terminal("run", NORMALISE, "x.npy", "--format", "raw")
        # The output's pipe holds the second pass back until the bar is due.
        shown = b""

        def has_drawn():
            nonlocal shown
            process.stdout.read(1 << 15)
            shown += receive(terminal) if select.select([terminal], [], [], 0)[0] else b""
            return b"%" in shown

        wait_until(has_drawn)
        receive_all(process.stdout)
        percents = [int(n) for n in re.findall(rb"(\d+)%", shown + receive_all(terminal))]
        self.assertGreaterEqual(percents[0], 50)
        self.assertEqual(percents, sorted(percents))

    @measures_memory
    def test_memory_does_not_grow_with_a_pipe(self):
        peaks = []
        for megabytes in (4, 64):
            process = self.start("run", NORMALISE, "-", "--dtype", "f32", "--format", "raw")
            process.stdin.write(noise(1 << 18).tobytes() * megabytes)
            process.stdin.close()
            receive(process.stdout)
            peaks.append(peak_memory_bytes(process))
        self.assertLess(peaks[1], peaks[0] + (2 << 20))
