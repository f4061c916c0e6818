"""What docs/video.md and the video demo say that they do, on a real clip."""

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
GREY = COLOUR[..., 1]


def chain_under(heading):
    return re.search(rf"### {heading}\n.*?```chain\n(.*?)```", PAGE, re.S)[1]


def rounded(means):
    return np.floor(means + 0.5).astype(np.uint8)


class Recipes(ProgramTest):
    def test_temporal_denoise(self):
        expected = [GREY[max(frame - 2, 0) : frame + 3].mean(0) for frame in range(len(GREY))]
        self.assert_same(
            self.pool(chain_under("Temporal denoise"), GREY), rounded(np.array(expected))
        )

    def test_motion_energy(self):
        change = np.abs(np.diff(GREY.astype(int), axis=0, prepend=GREY[:1])).mean(axis=(1, 2))
        np.testing.assert_allclose(
            self.pool(chain_under("Motion energy"), GREY).ravel(), change, 1e-5
        )

    def test_time_lapse(self):
        expected = GREY.reshape(4, 10, 9, 2, 16, 2).mean(axis=(1, 3, 5))
        self.assert_same(self.pool(chain_under("Time-lapse downscale"), GREY), rounded(expected))

    def test_the_pipelines_run_as_they_are_printed(self):
        ffmpeg(
            *[
                "-f",
                "rawvideo",
                "-pix_fmt",
                "rgb24",
                "-s",
                "32x18",
                "-r",
                "30",
                "-i",
                "-",
                "-frames:v",
                "4",
                "in.mp4",
            ],
            stdin=RGB,
        )
        path = os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
        pipelines = re.findall(r"^    ffmpeg .*\n(?:     .*\n)+", PAGE, re.M)
        self.assertEqual(len(pipelines), 2)
        for pipeline in pipelines:
            words = ["bash", "-o", "pipefail", "-c", pipeline]
            subprocess.run(words, env=path, input=b"", capture_output=True, check=True)
            self.assertEqual(
                len(
                    ffmpeg(
                        *["-i", "out.mp4", "-s", "2x2", "-f", "rawvideo", "-pix_fmt", "gray", "-"]
                    )
                ),
                4 * 4,
            )
            os.remove("out.mp4")

    @unittest.skipUnless(os.environ.get("VIDEO_DEMO"), "the demos are not built")
    def test_the_demo_leaves_light_trails(self):
        expected = windows(np.pad(COLOUR, [(29, 0), (0, 0), (0, 0), (0, 0)]), 30).max(-1)
        self.assertEqual(tool(os.environ["VIDEO_DEMO"], 32, 18, stdin=RGB), expected.tobytes())
