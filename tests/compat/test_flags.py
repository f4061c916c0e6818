"""Command lines that were written for release 1.0 do what they did."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import soundfile

SIGNAL = np.array([1, -3, 2, 0, 4, -1], np.float32)
FACTS = {"dtype", "shape", "rate", "stride", "lookahead", "length"}
STAGE = {"kind", "op", "method", "inputs", "state_bytes", "output"}
GEOMETRY = {"axis", "kernel", "stride", "dilation", "before", "after", "delay", "overlap"}


class Flags(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, command, chain, flags, stdin=b"", status=0):
        words = [os.environ["PULSEPOOL"], command, chain, *flags.split()]
        done = subprocess.run(words, input=stdin, capture_output=True, cwd=self.folder, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def test_raw_frames_to_csv(self):
        (self.folder / "chain").write_text("param gain=1\nmax k=2s | mul gain\n")
        flags = "- --dtype f32 --shape=2 --rate 1 --set gain=2 --clocked --pulse 1 --isa c"
        csv = self.call("run", "@chain", flags + " --max-state 1M", SIGNAL.tobytes())
        self.assertEqual(csv, b"time,value_0,value_1\n0,0,0\n1,4,0\n2,8,0\n")

    def test_arrays_along_an_axis_with_indices(self):
        np.save(self.folder / "x.npy", SIGNAL.reshape(2, 3))
        self.call("run", "max k=2 indices", "--axis -1 --output y.npy --indices i.npy -- x.npy")
        self.assertEqual(np.load(self.folder / "y.npy").tolist(), [[1, 2], [4, 4]])
        self.assertEqual(np.load(self.folder / "i.npy").tolist(), [[0, 4], [3, 3]])

    def test_audio_in_a_chosen_format_and_encoding(self):
        flags = "- --dtype f32 --rate 8000 -o sound --format wav --encoding pcm16"
        self.call("run", "div 8", flags, SIGNAL.tobytes())
        with soundfile.SoundFile(self.folder / "sound") as sound:
            self.assertIn(sound.format, ("WAV", "WAVEX"))
            self.assertEqual((sound.samplerate, sound.subtype), (8000, "PCM_16"))
            self.assertEqual(sound.read().tolist(), (SIGNAL / 8).tolist())

    def test_one_plane_of_a_video(self):
        video = b"YUV4MPEG2 W2 H2 F25:1 C420jpeg\nFRAME\n\1\2\3\4\5\6"
        self.assertEqual(self.call("run", "add 1", "- --plane u --format raw", video), b"\6")

    def test_a_plan_has_its_keys(self):
        flags = "--dtype i16 --shape 2 --rate 1000 --pulse 8 --isa c --json"
        plan = json.loads(self.call("plan", "max k=5 s=2", flags))
        expected = dict(stride=2, lookahead=4, delay=2, pulse=8, isa="c", clocked=False)
        self.assertEqual({key: plan[key] for key in expected}, expected)
        self.assertLessEqual({"state_bytes", "indices", "params"}, plan.keys())
        self.assertLessEqual(FACTS, plan["input"].keys() & plan["output"].keys())
        self.assertTrue(plan["stages"])
        for stage in plan["stages"]:
            self.assertLessEqual(STAGE | GEOMETRY, stage.keys())

    def test_exit_statuses(self):
        self.call("run", "nonsense", "- --dtype f32", status=2)
        self.call("run", "abs", "missing.wav", status=1)


if __name__ == "__main__":
    unittest.main()
