"""What goes into CSV beside frames: labels, events, and the names of several inputs."""

import csv
import io
import itertools
import json
import os
from pathlib import Path

import numpy as np
from support import ProgramTest, noise, npy_bytes, receive_until


def table(text):
    return list(csv.reader(io.StringIO(text.decode(), newline="")))


def runs_of(frames):
    """(end, cell, start, peak), in the order in which they close."""
    found = []
    for cell, values in enumerate(frames.reshape(len(frames), -1).T):
        for is_true, run in itertools.groupby(
            enumerate(values), lambda x: x[1] != 0 and x[1] == x[1]
        ):
            at, peaks = zip(*run, strict=True)
            found += [(at[-1] + 1, cell, at[0], max(peaks))] if is_true else []
    return sorted(found)


class Labels(ProgramTest):
    def header(self, chain, shape):
        return table(self.call("run", chain, "-", stdin=npy_bytes(noise(shape))).stdout)[0][1:]

    def test_they_name_the_columns(self):
        self.assertEqual(self.header("label names=lufs", 3), ["lufs"])
        self.assertEqual(self.header("label names=l,r", (3, 1, 2)), ["l", "r"])
        self.assertEqual(self.header("label names=l,r", (3, 2, 2)), ["l_0", "r_0", "l_1", "r_1"])

    def test_they_stay_text(self):
        names = ["-3dB", "+1", "@a", 'a"b', "c\\d:\te"]
        chain = "label names=" + ",".join(names)
        self.assertEqual(self.header(chain, (1, 5)), ["'-3dB", "'+1", "'@a", *names[3:]])
        plan = json.loads(self.call("plan", chain, "--shape", 5, "--json").stdout)
        self.assertEqual(plan["output"]["labels"], names)


class Events(ProgramTest):
    def events(self, chain, frames, *options):
        done = self.call("run", chain, "-", "--events", *options, stdin=npy_bytes(frames))
        header, *rows = table(done.stdout)
        self.assertEqual((header, done.stderr), (["start", "end", "cell", "peak"], ""))
        return rows

    def test_they_are_the_longest_runs_at_any_pulse(self):
        random = np.random.default_rng(17)
        frames = random.choice([0, 0, np.nan, -2, -1, 3, np.inf], (60, 2, 3)).repeat(3, 0)
        for pulse in (1, 3, 7, 1000):
            rows = self.events("in", frames, "--pulse", pulse)
            found = [
                (int(end), int(cell), int(start), float(top)) for start, end, cell, top in rows
            ]
            self.assertEqual(found, runs_of(frames))

    def test_times_are_those_of_the_time_column_and_cells_have_their_labels(self):
        frames = np.array([[0, 1], [0, 1], [2, 1], [0, 0], [5, 0], [0, 0]], np.int16)
        rows = self.events("max k=2 s=2 | label names=l,r", frames, "--rate", 8)
        self.assertEqual(rows, [["0", "0.5", "r", "1"], ["0.25", "0.75", "l", "5"]])

    def test_a_peak_is_exact_in_any_type(self):
        frames = np.array([2**63, 2**63 + 1, 2**63], np.uint64)
        self.assertEqual(self.events("in", frames), [["0", "3", "0", str(2**63 + 1)]])

    def test_no_run_or_no_frame_gives_the_header_alone(self):
        self.assertEqual(self.events("in", np.zeros(5)) + self.events("in", np.zeros(0)), [])

    def test_a_row_leaves_as_its_run_closes(self):
        process = self.start("run", "gt 4", "-", "--dtype", "u8", "--events")
        process.stdin.write(bytes([0, 9, 9, 0]))
        self.assertEqual(receive_until(process.stdout, b",1\n"), b"start,end,cell,peak\n1,3,0,1\n")

    def test_they_are_csv(self):
        np.save("x.npy", noise(5))
        self.assert_fails(2, ["run", "gt 0", "x.npy", "--events", "-o", "e.npy"], "CSV")


class SeveralInputs(ProgramTest):
    def setUp(self):
        super().setUp()
        os.mkdir("more")
        for path, value in (("a.npy", 1), ("b.take2.npy", 2), ("more/a.npy", 3)):
            np.save(path, [0, value])

    def test_standard_output_is_one_table(self):
        done = self.call("run", "max k=all", "a.npy", "more/a.npy")
        self.assertEqual(done.stdout, b"file,frame,value\na.npy,0,1\nmore/a.npy,0,3\n")
        done = self.call("run", "gt 1", "a.npy", "b.take2.npy", "--events")
        self.assertEqual(done.stdout, b"file,start,end,cell,peak\nb.take2.npy,1,2,0,1\n")

    def test_names_stay_text_in_a_spreadsheet(self):
        plain = ["a,b", 'say "hi"', "two\nlines", "x;=1", "é 音"]
        formulas = ["=1+1", "+a", "-a", "@a", " =a", "\t=a", "'a", '=A("b",c)']
        for name in plain + formulas:
            Path(name).write_bytes(npy_bytes(np.ones(1)))
        text = self.call("run", "abs", "--", *plain, *formulas).stdout
        self.assertEqual([row[0] for row in table(text)[1:]], plain + ["'" + x for x in formulas])
        self.assertIn(b'"x;=1"', text)

    def test_name_stands_for_each_input_in_every_path(self):
        chain = "input key; output twice = mul 2; add key | max k=1 indices"
        np.save("more/b.take2.npy", [10, 10])
        ports = "--port", "key=more/{name}.npy", "--port", "twice={name}-{name}.npy"
        outputs = "-o", "{name}.out.npy", "--indices", "{name}.at.csv"
        self.call("run", chain, "a.npy", "b.take2.npy", *ports, *outputs)
        self.assertEqual(np.load("a.out.npy").tolist(), [0, 4])
        self.assertEqual(np.load("b.take2.out.npy").tolist(), [10, 12])
        self.assertEqual(np.load("b.take2-b.take2.npy").tolist(), [0, 4])
        self.assertEqual(Path("a.at.csv").read_text(), "frame,value\n0,0\n1,1\n")

    def test_name_works_with_one_input(self):
        self.call("run", "abs", "more/a.npy", "-o", "{name}.csv")
        self.call("run", "abs", "-", "-o", "{name}.csv", stdin=npy_bytes(np.array([0, 3])))
        self.assertEqual(Path("a.csv").read_text(), Path("stdin.csv").read_text())

    def test_clashes_are_refused_beforehand(self):
        os.symlink("a.npy", "b.take2.link.npy")
        run = ["run", "abs", "b.take2.npy", "a.npy"]
        for words, *mentions in [
            ([*run, "-o", "all.csv"], "'all.csv'", "{name}"),
            ([*run, "--format", "npy"], "{name}.npy"),
            ([*run, "more/a.npy", "-o", "{name}.csv"], "'a.npy' and of 'more/a.npy'", "'a.csv'"),
            ([*run, "-o", "{name}.npy"], "also the input"),
            ([*run, "-o", "{name}.link.npy"], "also the input"),
            ([*run, "-", "-"], "only once"),
        ]:
            with self.subTest(words):
                self.assert_fails(2, words, *mentions)

    def test_one_that_fails_does_not_stop_the_rest(self):
        np.save("stereo.npy", [[1, 2]])
        np.save("float.npy", [0.5])
        names = "missing.npy", "a.npy", "float.npy", "stereo.npy", "b.take2.npy"
        done = self.call("run", "require dtype=i64 | max k=all", *names, status=1)
        self.assertEqual(done.stdout, b"file,frame,value\na.npy,0,1\nb.take2.npy,0,2\n")
        for mention in (
            "'missing.npy'",
            "'float.npy': ",
            "'stereo.npy': it gives i64 [2]",
            "3 of the 5",
        ):
            self.assertIn(mention, done.stderr)

    def test_a_wrong_chain_is_shown_once(self):
        done = self.call("run", "maxx k=2", "a.npy", "more/a.npy", status=2)
        self.assertEqual(done.stderr.count("did you mean"), 1)

    def test_an_output_without_its_flag_is_pointed_out(self):
        self.assertIn(
            "put -o before it", self.call("run", "abs", "a.npy", "o.npy", status=1).stderr
        )
