"""-o x.png and --view."""

import os
import re
import signal
import struct
from pathlib import Path

import numpy as np
from support import (
    RECORDING,
    ProgramTest,
    ffmpeg,
    npy_bytes,
    receive_all,
    receive_until,
    resize_terminal,
)

PLOT = np.s_[12:332, 24:1048]
LEAVE = b"\033[?25h\033[?1049l"
ESCAPE = re.compile(r"\033\[[\d;?]*[a-zA-Z]")


def lightness(pixels):
    """CIE L*, from sRGB."""
    light = np.where(pixels <= 10, pixels / 255 / 12.92, ((pixels / 255 + 0.055) / 1.055) ** 2.4)
    return 116 * np.cbrt(light @ [0.2126, 0.7152, 0.0722]) - 16


class Png(ProgramTest):
    def picture(self, chain, array, *options):
        self.call("run", chain, "-", "-o", "x.png", *options, stdin=npy_bytes(array))
        width, height = struct.unpack(">2I", Path("x.png").read_bytes()[16:24])
        pixels = ffmpeg("-i", "x.png", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 3)

    def test_a_waveform_has_a_lane_per_channel_and_keeps_a_lone_spike(self):
        samples = np.zeros((1 << 20, 2), np.float32)
        samples[1 << 18, 0] = samples[3 << 18, 1] = 1
        samples[5] = np.nan
        drawn = self.picture("in", samples)[PLOT][..., 0] > 200
        self.assertEqual(np.flatnonzero(drawn[0]).tolist(), [256])
        self.assertEqual(np.flatnonzero(drawn[166]).tolist(), [768])

    def test_a_spectrogram_has_time_across_and_low_bands_below(self):
        frames = np.zeros((4, 20))
        frames[0, 0] = frames[3, 19] = 1
        expected = np.zeros((320, 1024), bool)
        expected[-16:, :256] = expected[:16, -256:] = True
        self.assert_same(lightness(self.picture("in", frames)[PLOT]) > 50, expected)

    def test_colours_grow_lighter_in_even_steps(self):
        ramp = np.arange(256)[:, None].repeat(20, axis=1)
        levels = lightness(self.picture("in", ramp)[PLOT][0, ::4])
        np.testing.assert_allclose(levels[32:], np.linspace(levels[32], levels[-1], 224), atol=3)
        self.assertTrue(np.all(np.diff(levels[::4]) > 0))
        self.assertGreater(levels[-1] - levels[0], 90)

    def test_a_power_spectrum_is_shaded_as_its_decibels_are(self):
        samples = self.pool("avg k=1,all", RECORDING)
        power, decibels = (self.picture(f"stft n=256{end}", samples)[PLOT] for end in ("", " | db"))
        self.assertLess(np.abs(lightness(power) - lightness(decibels)).max(), 2)
        self.assertGreater(lightness(power).mean(), 15)

    def test_streams_with_nothing_to_scale_by_still_give_a_picture(self):
        for cells in (1, 40):
            for frames in (np.zeros((0, cells)), np.ones((1, cells)), np.full((3, cells), -np.inf)):
                self.assertEqual(self.picture("in", frames).shape, (360, 1180, 3))

    def test_video_is_refused_until_it_is_pooled_to_a_number(self):
        video = b"YUV4MPEG2 W2 H2 F1:1 Cmono\nFRAME\nabcd"
        self.assert_fails(2, ["run", "in", "-", "-o", "x.png"], "not video", stdin=video)
        self.call("run", "avg k=1,all,all", "-", "-o", "x.png", stdin=video)
        self.assertEqual(Path("x.png").read_bytes()[:4], b"\x89PNG")


class View(ProgramTest):
    def view(self, *words, size=(6, 45), **variables):
        environment = {name: value for name, value in os.environ.items() if "COLOR" not in name}
        options = {"streams": ["stdout", "stderr"], "size": size, "env": environment | variables}
        return self.start_on_terminal("run", *words, "--view", **options)

    def last_picture(self, chain, array, **variables):
        np.save("x.npy", array)
        process, terminal = self.view(chain, "x.npy", **variables)
        picture = receive_all(terminal).split(LEAVE)[1].decode()
        self.assertEqual(process.wait(), 0)
        return picture

    def plain_lines(self, chain, array):
        picture = self.last_picture(chain, array, NO_COLOR="1")
        self.assertNotRegex(picture, r"\033\[[\d;]+m")
        return ESCAPE.sub("", picture).splitlines()

    def test_a_few_channels_are_bars_of_their_magnitude(self):
        expected = [
            " 0          1 ##############################",
            " 1        0.1 ####################..........",
            " 2          0 ..............................",
            "         0.001      0.01       0.1         1",
        ]
        self.assertEqual(self.plain_lines("in", np.array([[-1, 0.1, 0]]))[1:], expected)

    def test_decibels_are_bars_as_they_are(self):
        lines = self.plain_lines("db amplitude", np.array([0.01]))
        self.assertEqual(lines[1], " 0        -40 ##########....................")

    def test_wide_frames_scroll_in_from_the_right_with_low_bands_below(self):
        frames = np.zeros((100, 40))
        frames[-1, 39] = frames[-3, 0] = 1
        expected = [line.rjust(45) for line in ("@", "", "", "@  ")]
        self.assertEqual(self.plain_lines("in", frames)[1:], expected)

    def test_colour_and_half_blocks_follow_the_terminal(self):
        frames = np.eye(40)
        rich = self.last_picture("in", frames, COLORTERM="truecolor", LC_ALL="C.UTF-8")
        self.assertRegex(rich, r"\033\[38;2;\d+;\d+;\d+m▀")
        basic = self.last_picture("in", frames, LC_ALL="C")
        self.assertIn("\033[48;5;", basic)
        self.assertTrue(basic.isascii())

    def test_a_tiny_terminal_is_survived(self):
        for cells in (2, 40):
            self.assertIn("\n", self.last_picture("in", np.ones((3, cells)), size=(1, 1)))

    def test_a_file_plays_follows_the_size_and_a_signal_restores_the_terminal(self):
        np.save("x.npy", np.ones(100000))
        process, terminal = self.view("in", "x.npy", "--rate", 100, NO_COLOR="1")
        receive_until(terminal, b" " + b"#" * 30 + b"\033")
        resize_terminal(terminal, 6, 75)
        receive_until(terminal, b" " + b"#" * 60 + b"\033")
        process.send_signal(signal.SIGTSTP)
        receive_until(terminal, LEAVE)
        os.waitpid(process.pid, os.WUNTRACED)
        process.send_signal(signal.SIGCONT)
        receive_until(terminal, b"\033[?1049h")
        process.send_signal(signal.SIGINT)
        self.assertTrue(receive_all(terminal).endswith(LEAVE))

    def test_results_are_still_written_beside_it(self):
        process, terminal = self.view("abs", RECORDING, "-o", "x.npy")
        self.assertIn(b"f32 [2]", receive_all(terminal))
        self.assertEqual(process.wait(), 0)
        self.assert_same(np.load("x.npy"), self.pool("abs", RECORDING))

    def test_it_needs_a_terminal(self):
        self.assert_fails(
            2, ["run", "abs", RECORDING, "--view", "-o", "x.npy"], "no terminal", "png"
        )
