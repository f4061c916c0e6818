"""recipe:NAME and `pulsepool recipes`. What each recipe computes is tested in tests/recipes."""

from pathlib import Path

from support import RECORDING, ProgramTest

FOLDER = Path(__file__).resolve().parents[2] / "recipes"
FILES = dict(sorted((path.stem, path) for path in FOLDER.glob("*.chain")))


class BuiltIn(ProgramTest):
    def test_the_list_has_every_file_with_its_first_line(self):
        listed = [line.split(None, 1) for line in self.call("recipes").stdout.decode().splitlines()]
        firsts = [path.read_text("utf-8").splitlines()[0] for path in FILES.values()]
        self.assertEqual([name for name, _ in listed], list(FILES))
        self.assertEqual([f"# {summary}" for _, summary in listed], firsts)

    def test_each_prints_as_its_file(self):
        for name, path in FILES.items():
            self.assertEqual(self.call("recipes", name).stdout, path.read_bytes())
        self.assertEqual(self.call("recipes", "recipe:rms").stdout, FILES["rms"].read_bytes())

    def test_it_runs_and_plans_as_its_file_does(self):
        for command in ("run", "plan"):
            built_in = self.call(command, "recipe:rms", RECORDING).stdout
            self.assertEqual(built_in, self.call(command, f"@{FILES['rms']}", RECORDING).stdout)

    def test_a_wrong_name_is_offered_the_near_ones(self):
        for words, *mentions in [
            (["run", "recipe:peek-hold", RECORDING], "'peek-hold'", "did you mean 'peak-hold'"),
            (["plan", "recipe:hold"], "'peak-hold'"),
            (["recipes", "duck"], "did you mean 'compressor'"),
            (["plan", "recipe:mfcc | recipe:deltas"], "a recipe is a whole chain", "@FILE"),
            (["recipes", "RMS"], "did you mean 'rms'"),
            (["plan", "recipe:"], "no recipe ''; `pulsepool recipes` lists them"),
            (["plan", "peak-hold"], "named as recipe:peak-hold"),
            (["plan", "recipe:peak-hold"], "recipe:peak-hold: ", "rate"),
        ]:
            with self.subTest(words):
                self.assert_fails(2, words, *mentions)
