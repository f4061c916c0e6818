import json
import re
from pathlib import Path

import numpy as np
from support import RECORDING, ProgramTest, ffmpeg, noise, windows

RMS = "square | avg k=2048 s=512 pad=1024 include_pad | sqrt"
MANUAL = Path(__file__).resolve().parents[2] / "docs"


class Run(ProgramTest):
    def test_rms_of_a_recording_is_that_of_centred_zero_padded_windows(self):
        samples = np.frombuffer(ffmpeg("-i", RECORDING, "-f", "f64le", "-"), "<f8").reshape(-1, 2)
        padded = np.pad(samples, [(1024, 1024), (0, 0)])
        self.call("run", RMS, RECORDING, "-o", "rms.npy")
        expected = np.sqrt(np.mean(windows(padded, 2048, 512) ** 2, axis=-1))
        np.testing.assert_allclose(np.load("rms.npy"), expected, rtol=1e-5)

    def test_pulse_and_instruction_set_leave_the_bits_alone(self):
        expected = self.pool(RMS, RECORDING)
        for option in ["--pulse=1", "--pulse=777", "--pulse=2147483647", "--isa=c", "--isa=AVX2"]:
            with self.subTest(option):
                self.assert_same(self.pool(RMS, RECORDING, option), expected)

    def test_options_may_come_anywhere(self):
        np.save("-x.npy", [-1.0, 2.0])
        self.call("-o", "a.npy", "run", "--pulse", 1, "abs", "--", "-x.npy")
        self.assertEqual(np.load("a.npy").tolist(), [1, 2])

    def test_clocked_output_starts_with_the_delay(self):
        self.assertEqual(self.pool("max k=3", np.arange(1, 5), "--clocked").tolist(), [0, 0, 3, 4])

    def test_set_overrides_a_param(self):
        chain = "param gain=2; param offset=1; mul gain | add offset"
        self.assertEqual(self.pool(chain, np.ones(1), "--set", "gain=-4").tolist(), [-3])
        self.assertEqual(self.pool("param g=0; div g", np.ones(1), "--set", "g=-0")[0], -np.inf)

    def test_no_hint_asks_for_a_rate_that_the_input_has(self):
        done = self.call("plan", "avg k=4 s=4 | weight curve=k", "--rate", 8000, status=2)
        self.assertNotIn("--rate", done.stderr)

    def test_rate_gives_durations_a_meaning(self):
        self.assertEqual(self.pool("sum k=1s s=1s", np.ones(8), "--rate", "8/2").tolist(), [4, 4])

    def test_indices_go_to_their_own_file(self):
        values = self.pool("max k=2 s=2 indices", np.array([1, 5, 7, 2]), "--indices", "at.npy")
        self.assertEqual(values.tolist(), [5, 7])
        self.assert_same(np.load("at.npy"), np.array([1, 2], np.int64))

    def test_indices_that_go_nowhere_are_pointed_out(self):
        done = self.call("run", "max k=all indices", RECORDING)
        self.assertIn("--indices FILE", done.stderr)

    def test_a_chain_file_reads_the_same_however_it_was_saved(self):
        text = "# peaks, à la carte\nlow = min k=2\n\nmax k=2 | sub low  # range\n"
        signal = noise(9)
        forms = {
            "unix": text.encode(),
            "windows": text.replace("\n", "\r\n").encode("utf-8-sig"),
            "no last newline": text.rstrip().encode(),
            "latin-1 comment": text.encode("latin-1"),
        }
        for name, content in forms.items():
            with self.subTest(name):
                Path("range.chain").write_bytes(content)
                self.assert_same(self.pool("@range.chain", signal), np.ptp(windows(signal, 2), -1))


class Plan(ProgramTest):
    def plan(self, *words):
        return json.loads(self.call("plan", *words, "--json").stdout)

    def test_json_tells_timing_output_and_stages(self):
        plan = self.plan("max k=2048 s=512 pad=1024", RECORDING, "--isa", "c")
        facts = [plan[key] for key in ("stride", "lookahead", "delay", "isa")]
        self.assertEqual(facts, [512, 1023, 1, "c"])
        output = [plan["output"][key] for key in ("dtype", "shape", "rate")]
        self.assertEqual(output, ["f32", [2], 44100 / 512])
        self.assertEqual([stage["kind"] for stage in plan["stages"]], ["PulsePad", "Delay", "Pool"])
        self.assertGreater(plan["history_bytes"], 0)
        self.assertEqual(plan["state_bytes"], plan["history_bytes"] + plan["scratch_bytes"])

    def test_a_delay_that_a_pool_absorbs_says_so(self):
        words = "max k=1000000 s=1000000", "--dtype", "f32"
        delay, pool = self.plan(*words)["stages"]
        self.assertEqual([delay["overlap"], delay["runs_in"], pool["runs_in"]], [0, 1, 1])
        self.assertEqual(delay["method"], pool["method"])
        self.assertIn(b"(strided pairwise, absorbed by 1)", self.call("plan", *words).stdout)

    def test_output_at_the_end_has_no_delay(self):
        plan = self.plan("max k=all,2", "--dtype", "u8", "--shape", "4,6")
        self.assertEqual([plan["delay"], plan["lookahead"]], [None, None])
        self.assertEqual(plan["output"]["shape"], [3, 6])

    def test_axis_picks_time_in_an_array(self):
        np.save("x.npy", noise((3, 50)))
        self.assertEqual(self.plan("max k=4", "x.npy", "--axis", -1)["output"]["shape"], [3])

    def test_the_table_gives_timing_in_frames_and_seconds(self):
        table = self.call("plan", "max k=481 pad=same", "--rate", 48000).stdout.decode()
        self.assertRegex(table, r"Pool .* max k=481")
        self.assertRegex(table, r"look-ahead +240 input frames \(5 ms\)")


class Help(ProgramTest):
    def test_the_manual_has_every_option(self):
        manual = "".join(page.read_text() for page in MANUAL.glob("*.md"))
        options = re.findall(r"^  (?:-\w, )?(--[\w-]+)", self.call("-h").stdout.decode(), re.M)
        self.assertIn("--pulse", options)
        self.assertEqual([option for option in options if f"`{option}" not in manual], [])

    def test_version(self):
        self.assertRegex(self.call("--version").stdout, rb"^pulsepool \d+\.\d+\.\d+\n$")


class Refusals(ProgramTest):
    def test_a_wrong_command_line_or_chain_exits_2_and_quotes_the_word(self):
        run = ["run", "abs", RECORDING, "-o", "out.npy"]
        Path("out.npy").write_text("precious")
        Path("wide.chain").write_text("abs", "utf-16")
        Path("long.chain").write_text("abs\n" + "#" * 70000)
        for words, *mentions in [
            ([], "pulsepool run"),
            (["walk"], "'walk'", "pulsepool plan"),
            (["run", "abs"], "input is missing"),
            (["run", "max", "k=3", RECORDING], "in quotes"),
            (["run", RECORDING, "max k=3"], "the chain comes first"),
            (["run", "abs | maxx k=3", *run[2:]], "'maxx'", "abs | maxx k=3\n        ^"),
            (["run", "long.chain", *run[2:]], "named as @long.chain"),
            (["run", "long.chain", "-"], "named as @long.chain"),
            (["plan", "long.chain"], "named as @long.chain"),
            (["run", "@wide.chain", *run[2:]], "UTF-8"),
            (["run", "@long.chain", *run[2:]], "long.chain", "64"),
            ([*run, "--puls", 3], "'--puls'", "--pulse"),
            ([*run, "--pulse"], "needs a value"),
            ([*run, "--pulse", 0], "'0'", "from 1"),
            ([*run, "--pulse", 1, "--pulse", 2], "twice"),
            ([*run, "--isa", "mmx"], "'mmx'", "avx2"),
            ([*run, "--rate", "8k"], "'8k'"),
            ([*run, "--rate", 8000], "--rate 8000", "44100"),
            ([*run, "--axis", 1], "--axis 1", ".npy"),
            ([*run, "--json"], "'--json'"),
            ([*run, "--set", "gain=2"], "gain=2", "param"),
            ([*run, "--indices", "at.npy"], "indices"),
            ([*run, "--shape", 2], "--dtype"),
            ([*run, "--dtype", "s16"], "'s16'", "i16"),
            ([*run[:3], "-o", "out.gif"], "'out.gif'", "ffmpeg"),
            ([*run[:3], "--format", "xls"], "'xls'", "csv"),
            (["plan", "max k=5ms"], "'k=5ms'", "--rate", "frames a second"),
            (["run", "in", "-choir.flac"], "After --"),
            (["run", "in", "a.wav", "b.wav", "-o", "all.csv"], "INPUT... > 'all.csv'"),
            (["plan", "max k=2000000000", "--shape", 1000], "--max-state"),
        ]:
            with self.subTest(words):
                self.assert_fails(2, words, *mentions)

    def test_an_input_that_cannot_be_read_exits_1_and_names_the_cause(self):
        Path("out.npy").write_text("precious")
        Path("empty.wav").touch()
        Path("table.csv").write_text("1,2\n")
        Path("notes").write_text("neither sound nor video")
        Path("text.npy").write_text("1, 2, 3, 4, 5, 6, 7")
        Path("damaged.wav").write_bytes(b"RIFF\xff\0\0\0WAVE" + bytes(64))
        for path, *mentions in [
            ("missing.wav", "'missing.wav'", "No such file"),
            (".", "directory"),
            ("empty.wav", "empty"),
            ("text.npy", "damaged"),
            ("damaged.wav", "damaged"),
            ("table.csv", "is text", "numpy.save"),
            ("notes", "no format", "--dtype"),
        ]:
            with self.subTest(path):
                self.assert_fails(1, ["run", "abs", path, "-o", "out.npy"], *mentions)
