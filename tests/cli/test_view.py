"""--view."""

import os
import re
import signal

import numpy as np
from support import RECORDING, ProgramTest, receive_all, receive_until, resize_terminal

LEAVE = b"\033[?25h\033[?1049l"
ESCAPE = re.compile(r"\033\[[\d;?]*[a-zA-Z]")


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

    def test_a_few_channels_are_bars_of_their_magnitude_beside_their_value(self):
        expected = [
            " 0         -1 ##############################",
            " 1        0.1 ####################..........",
            " 2          0 ..............................",
            "         0.001      0.01       0.1         1",
        ]
        self.assertEqual(self.plain_lines("in", np.array([[-1, 0.1, 0]]))[1:], expected)

    def test_decibels_are_bars_as_they_are(self):
        lines = self.plain_lines("db amplitude", np.array([0.01]))
        self.assertEqual(lines[1], " 0        -40 ##########....................")

    def test_the_number_is_the_result_whatever_stages_made_it(self):
        samples = np.array([0.088])
        ends = ["sub 3", "add -3", "mul -1", "div 40", "abs", "absdiff 3", "square", "sub in"]
        ends += ["gt -30", "sum k=2 pad=causal", "fir taps=-2", "cast to=i8", "mul 0.1 | exp"]
        chains = [f"db amplitude | {end}" for end in ends] + ["log", "log | sub 3", "sub 3"]
        for chain in chains:
            with self.subTest(chain):
                shown = self.plain_lines(chain, samples)[1].split()[1]
                self.assertEqual(shown, f"{self.pool(chain, samples)[0]:.3g}")

    def test_an_offset_leaves_decibels_on_their_scale(self):
        for end in "sub 20", "add -20", "avg k=1 skipnan | sub 20":
            lines = self.plain_lines(f"db amplitude | {end}", np.array([0.1]))
            self.assertEqual(lines[1], " 0        -40 ##########....................")
            self.assertEqual(lines[2].split(), ["-60", "-40", "-20", "0"])

    def test_a_lower_logarithm_has_a_shorter_bar(self):
        lines = self.plain_lines("log", np.exp([[-4, -2]]))
        self.assertEqual([line.count("#") for line in lines[1:3]], [10, 30])
        self.assertEqual(lines[3].split(), ["-5", "-4", "-3", "-2"])

    def test_labelled_cells_have_their_names(self):
        lines = self.plain_lines("label names=left,right", np.array([[1, 0.5]]))
        self.assertEqual(
            [line.split()[:2] for line in lines[1:3]], [["left", "1"], ["right", "0.5"]]
        )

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
