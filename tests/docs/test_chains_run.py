"""Every chain in the README and the docs runs on the input that it is shown with."""

import json
import math
import re
import tempfile
import unittest

import numpy as np
from doc_chains import ROOT, Shown, chains_in, pulsepool, run

MOST_CELLS = 2_000_000

SAMPLE_PAGE = """
# Title
```chain
# input: u8 [4,6] at 1.5 kHz
max k=2
```
## Commands
```sh
scripts/run run 'abs | sqrt' in.wav | head
pulsepool plan 'sum k=3' \\
    --dtype i16 --shape 8,3
```

    pulsepool live 'square'
"""


def numpy_type(dtype: str) -> np.dtype:
    return np.dtype(f"{dtype[0]}{int(dtype[1:]) // 8}")


class ChainsInTheManual(unittest.TestCase):
    def test_blocks_and_command_lines_are_found(self):
        self.assertEqual(
            list(chains_in(SAMPLE_PAGE)),
            [
                Shown("Title", "# input: u8 [4,6] at 1.5 kHz\nmax k=2\n", "u8", (4, 6), 1500),
                Shown("Commands", "abs | sqrt"),
                Shown("Commands", "sum k=3", "i16", (8, 3)),
                Shown("Commands", "square"),
            ],
        )

    def test_each_runs_and_gives_the_frames_that_its_plan_describes(self):
        pages = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
        chains = [(page, shown) for page in pages for shown in chains_in(page.read_text("utf-8"))]
        self.assertGreater(len(chains), 10)
        for page, shown in chains:
            with self.subTest(page=page.name, heading=shown.heading):
                self.assert_runs(shown)

    def test_the_table_of_timings_is_what_the_planner_says(self):
        page = (ROOT / "docs/timing.md").read_text("utf-8")
        rows = re.findall(r"^\| `(.*)` \| (\d+) \| (-?\d+) \| (\d+) \|$", page, re.M)
        self.assertGreater(len(rows), 5)
        for chain, *figures in rows:
            plan = json.loads(
                pulsepool("plan", chain.replace("\\|", "|"), "--dtype", "f32", "--json")
            )
            self.assertEqual(
                [str(plan[key]) for key in ("stride", "lookahead", "delay")], figures, chain
            )

    def test_the_translations_from_pytorch_run(self):
        page = (ROOT / "docs/migrating.md").read_text("utf-8")
        rows = re.findall(r"^\| `([^`]*)` \| `([^`]*)` \|$", page, re.M)
        self.assertGreater(len(rows), 5)
        for call, chain in rows:
            with self.subTest(call):
                self.assert_runs(Shown(call, chain.replace("\\|", "|"), shape=(2, 3, 11), rate=50))

    def assert_runs(self, shown: Shown):
        frames = max(2, min(int(shown.rate), MOST_CELLS // math.prod(shown.shape)))
        ramp = np.arange(97).astype(numpy_type(shown.dtype))
        signal = np.resize(ramp, (frames, *shown.shape))
        output = run(shown.chain, signal, "--rate", shown.rate)
        frame = ["--dtype", shown.dtype]
        frame += ["--shape", ",".join(map(str, shown.shape))] if shown.shape else []
        with tempfile.NamedTemporaryFile(suffix=".npy") as file:
            # Such a chain cannot be planned without a length.
            if re.search(r"(median|quantile)[^|;]* k=all", shown.chain):
                np.save(file.name, signal)
                frame = [file.name]
            plan = json.loads(
                pulsepool("plan", shown.chain, *frame, "--rate", shown.rate, "--json")
            )
        self.assertEqual(output.dtype, numpy_type(plan["output"]["dtype"]))
        self.assertEqual(list(output.shape[1:]), plan["output"]["shape"])


if __name__ == "__main__":
    unittest.main()
