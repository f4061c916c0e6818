"""The commands in docs/video.md, and the video demo. tests/recipes checks the values."""

import os
import re
import subprocess
import unittest
from pathlib import Path

import numpy as np
from support import CLIP, PROGRAM, ProgramTest, ffmpeg, tool, windows

PAGE = (Path(__file__).resolve().parents[2] / "docs/video.md").read_text()
RGB = ffmpeg(
    "-i", CLIP, *["-frames:v", "40", "-s", "32x18", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
)
COLOUR = np.frombuffer(RGB, np.uint8).reshape(40, 18, 32, 3)


class Recipes(ProgramTest):
    def test_the_pipelines_run_as_they_are_printed(self):
        source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "32x20", "-r", "30", "-i", "-"]
        path = os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
        pipelines = re.findall(r"^    (?:ffmpeg|pulsepool) .*\n(?:     .*\n)*", PAGE, re.M)
        # The frames that go in and come out: denoise, light trails, time-lapse.
        for pipeline, (given, expected) in zip(pipelines, [(4, 4), (4, 4), (30, 3)], strict=True):
            ffmpeg(*source, "-frames:v", given, "in.mp4", stdin=RGB)
            words = ["bash", "-o", "pipefail", "-c", pipeline]
            subprocess.run(words, env=path, input=b"", capture_output=True, check=True)
            made = ffmpeg("-i", "out.mp4", "-s", "2x2", "-f", "rawvideo", "-pix_fmt", "gray", "-")
            self.assertEqual(len(made) // 4, expected, pipeline)
            os.remove("out.mp4")

    @unittest.skipUnless(os.environ.get("VIDEO_DEMO"), "the demos are not built")
    def test_the_demo_leaves_light_trails(self):
        expected = windows(np.pad(COLOUR, [(29, 0), (0, 0), (0, 0), (0, 0)]), 30).max(-1)
        self.assertEqual(tool(os.environ["VIDEO_DEMO"], 32, 18, stdin=RGB), expected.tobytes())
