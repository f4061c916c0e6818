"""--port, and --set with durations."""

import json
from pathlib import Path

import numpy as np
import soundfile
from support import ProgramTest, ffmpeg, noise, npy_bytes, windows

CHAIN = """
input key
level = key | abs | max k=1,all
output meter = level | max k=4 s=4
output top = level | max k=all
in | mul level
"""


def video(luma, chroma=128):
    frames = b"".join(b"FRAME\n" + bytes([y] * 4 + [chroma] * 2) for y in luma)
    return b"YUV4MPEG2 W2 H2 F25:1 C420jpeg\n" + frames


class Ports(ProgramTest):
    def setUp(self):
        super().setUp()
        self.music, self.key = noise((20000, 2)), noise((20000, 3))[::-1]
        self.level = np.abs(self.key).max(1, keepdims=True)
        np.save("music.npy", self.music)
        np.save("key.npy", self.key)

    def test_inputs_and_outputs_go_by_name_at_any_pulse(self):
        for pulse in (3, 100000):
            ports = "--port", "top=top.csv", "--port=key=key.npy", "--port", "meter=meter.npy"
            mixed = self.pool(CHAIN, "music.npy", *ports, "--pulse", pulse)
            self.assert_same(mixed, self.music * self.level)
            self.assert_same(np.load("meter.npy"), windows(self.level, 4, 4).max(-1))
            self.assertEqual(
                Path("top.csv").read_text(), f"frame,value\n0,{self.level.max():.9g}\n"
            )

    def test_an_output_that_nobody_asks_for_is_dropped(self):
        # `top` comes only at the end, so a clocked plan that kept it would be refused.
        words = ["run", CHAIN, "music.npy", "--port", "key=key.npy", "--clocked", "-o", "out.npy"]
        self.assert_fails(2, [*words, "--port", "top=top.npy"], "clocked")
        self.assertEqual(self.call(*words).stderr, "")

    def test_files_end_with_the_shortest_with_a_notice(self):
        for music, key, notice in [
            (
                9000,
                8193,
                "'key.npy' is the shortest input, and ends after 8193 frames; the rest of",
            ),
            (0, 5, "the rest of 'key.npy' is not used"),
            (8192, 8193, "the rest of 'key.npy' is not used"),
        ]:
            with self.subTest((music, key)):
                np.save("music.npy", self.music[:music])
                np.save("key.npy", self.key[:key])
                done = self.call("run", CHAIN, "music.npy", "--port", "key=key.npy", "-o", "o.npy")
                self.assertIn(notice, done.stderr)
                self.assert_same(np.load("o.npy"), (self.music * self.level)[: min(music, key)])

    def test_either_input_may_be_a_pipe(self):
        wanted = self.music * self.level
        self.assert_same(self.pool(CHAIN, self.music, "--port", "key=key.npy"), wanted)
        words = "run", CHAIN, "music.npy", "--port", "key=-", "-o", "out.npy"
        self.call(*words, stdin=npy_bytes(self.key))
        self.assert_same(np.load("out.npy"), wanted)

    def test_an_endless_pipe_ends_with_a_file_even_if_the_chain_needs_the_length(self):
        chain = "input key; add key | median k=all"
        Path("three.raw").write_bytes(bytes([5, 1, 9]))
        done = self.call("run", chain, "three.raw", "--dtype", "u8", "--port", "key=/dev/zero")
        self.assertEqual(done.stdout, b"frame,value\n0,5\n")

    def test_a_truncated_side_input_keeps_the_results_so_far(self):
        Path("key.npy").write_bytes(npy_bytes(self.key)[: -12 * 100])
        done = self.call(
            "run", CHAIN, "music.npy", "--port", "key=key.npy", "-o", "o.npy", status=1
        )
        self.assertIn("'key.npy' is truncated", done.stderr)
        self.assert_same(np.load("o.npy"), (self.music * self.level)[:-100])

    def test_inputs_share_one_rate(self):
        soundfile.write("key.wav", self.key, 8000, "FLOAT")
        soundfile.write("music.wav", self.music, 16000, "PCM_16")
        csv = self.call("run", CHAIN, "music.npy", "--port", "key=key.wav").stdout.splitlines()
        self.assertTrue(csv[2].startswith(b"0.000125,"), csv[:3])
        words = ["run", CHAIN, "music.wav", "--port", "key=key.wav", "-o", "out.wav"]
        self.assert_fails(2, words, "'key.wav' is at 8000 Hz", "--resample 16000")

    def test_the_remedy_for_a_short_input_works(self):
        soundfile.write("key.wav", self.key[:100], 8000, "FLOAT")
        words = ["run", CHAIN, "music.npy", "-o", "out.npy", "--port"]
        remedy = self.call(*words, "key=key.wav").stderr.split("ffmpeg ")[1]
        seconds = str(len(self.music) / 8000)
        ffmpeg(*remedy.replace("FILE", "key.wav").replace("SECONDS", seconds).split())
        self.assertEqual(self.call(*words, "key=longer.wav").stderr, "")

    def test_encoding_is_for_every_sound_file(self):
        ports = "--port", "key=key.npy", "--port", "meter=meter.wav"
        self.call("run", CHAIN, "music.npy", "--rate", 8000, *ports, "--encoding", "pcm24")
        info = soundfile.info("meter.wav")
        self.assertEqual((info.samplerate, info.subtype), (2000, "PCM_24"))

    def test_time_is_on_the_nearest_axis_of_an_array_that_has_fewer(self):
        np.save("music.npy", self.music.T)
        np.save("key.npy", self.key[:, 0])
        mixed = self.pool(
            "input key; mono | mul key", "music.npy", "--axis=1", "--port=key=key.npy"
        )
        np.testing.assert_allclose(mixed, self.music.mean(1) * self.key[:, 0], atol=1e-6)

    def test_videos_go_plane_by_plane(self):
        Path("a.y4m").write_bytes(video([10, 20, 30]))
        Path("b.y4m").write_bytes(video([1, 2, 3], 8))
        chain = "input b; output late = b | pad after=2; sub b"
        self.call("run", chain, "a.y4m", "--port=b=b.y4m", "--port=late=l.raw", "-o", "o.raw")
        for name, frames in [("o.raw", [(9, 120), (18, 120), (27, 120)]),
                             ("l.raw", [(1, 8), (2, 8), (3, 8), (0, 0), (0, 0)])]:  # fmt: skip
            wanted = b"".join(bytes([y] * 4 + [chroma] * 2) for y, chroma in frames)
            self.assertEqual(Path(name).read_bytes(), wanted)

    def test_refusals_leave_no_file(self):
        run = ["run", CHAIN, "music.npy", "-o", "out.npy"]
        keyed = [*run, "--port", "key=key.npy"]
        for words, *mentions in [
            (run, "input 'key' has no file", "--port key=FILE"),
            ([*run, "--port", "kye=key.npy"], "--port key=FILE", "'kye'"),
            ([*keyed, "--port", "metre=m.npy"], "metre", "meter", "key"),
            ([*keyed, "--port", "key=music.npy"], "second file for 'key'"),
            ([*keyed, "--port", "meter"], "key=voice.wav"),
            ([*keyed, "--port", "out=o.npy"], "-o FILE"),
            ([*keyed, "--port", "meter=./out.npy"], "'out' and 'meter'", "its own file"),
            ([*keyed, "--port", "meter=m.npy", "--port", "top=m.npy"], "'meter' and 'top'"),
            ([*keyed, "--port", "meter=key.npy"], "also the input"),
            ([*run[:3], "--port", "key=key.npy", "-o", "key.npy"], "also the input"),
            ([*run[:3], "--port", "key=key.npy", "--port", "top=-"], "'out' and 'top'"),
            ([*keyed, "--port", "meter=m.npy", "--port", "top=top.xls"], "'top.xls'"),
            ([*keyed, "--port", "meter=m.npy", "--port", "top=top.wav"], "rate"),
            (["run", CHAIN, "-", "--port", "key=-"], "only once"),
            (["run", "input in; abs", "music.npy"], "main input"),
            (["live", CHAIN], "'input key'", "--channels"),
            (["plan", CHAIN, "--port", "key=key.npy"], "main input"),
        ]:
            with self.subTest(words):
                self.assert_fails(2, words, *mentions)
        self.assert_fails(1, [*run, "--port", "key=missing.npy"], "'missing.npy'")

    def test_a_plan_tells_each_port(self):
        def plan(*words):
            return json.loads(self.call("plan", CHAIN, *words, "--json").stdout)

        whole = plan("music.npy", "--port", "key=key.npy")
        shapes = {name: port["shape"] for name, port in whole["inputs"].items()}
        self.assertEqual(shapes, {"in": [2], "key": [3]})
        delays = {name: port["delay"] for name, port in whole["outputs"].items()}
        self.assertEqual(delays, {"out": 0, "meter": 0, "top": None})
        self.assertEqual(whole["outputs"]["meter"]["stride"], 4)
        part = plan("--shape", 5, "--port", "meter=m.npy")
        self.assertEqual(
            (part["inputs"]["key"]["shape"], list(part["outputs"])), ([5], ["out", "meter"])
        )
        table = self.call("plan", CHAIN, "--shape", 2).stdout.decode()
        self.assertRegex(table, r"input +key: f32 \[2\]\n")
        self.assertRegex(table, r"output +meter: f32 \[1\]; stride 4, delay 0\n")


class Durations(ProgramTest):
    CHAIN = "param attack=5ms; param gain=2; smooth up=attack | mul gain"

    def test_a_duration_or_seconds_equal_the_same_in_the_chain(self):
        signal = noise(300)
        wanted = self.pool("smooth up=10ms | mul 2", signal, "--rate", 1000)
        for value in ("10ms", "0.01", "10000us"):
            got = self.pool(self.CHAIN, signal, "--rate", 1000, "--set", f"attack={value}")
            np.testing.assert_allclose(got, wanted, atol=1e-6)

    def test_a_plan_lists_default_value_and_kind(self):
        words = "plan", self.CHAIN, "--rate", 1000, "--set", "attack=1min"
        plan = json.loads(self.call(*words, "--json").stdout)
        self.assertEqual(plan["params"], {"attack": 60, "gain": 2})
        attack, gain = plan["param_details"].values()
        self.assertEqual(attack, {"default": 0.005, "value": 60, "is_duration": True})
        self.assertEqual(gain, {"default": 2, "value": 2, "is_duration": False})
        self.assertIn(b"attack = 60 s\n", self.call(*words).stdout)

    def test_only_a_duration_takes_a_unit(self):
        plan = ["plan", self.CHAIN, "--rate", 1000, "--set"]
        self.assert_fails(2, [*plan, "gain=3ms"], "gain=3ms", "plain number")
        self.assert_fails(2, [*plan, "attack=3days"], "3days", "attack=10ms")
