"""scripts/check-includes, on small trees with and without circles."""

import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check-includes"


def check(tree):
    """Runs the script on files that are each given as the list of what they include."""
    with tempfile.TemporaryDirectory() as root:
        for name, headers in tree.items():
            path = Path(root, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f'#include "{header}"\n' for header in headers))
        return subprocess.run([SCRIPT, root], capture_output=True, text=True, check=False)


class Includes(unittest.TestCase):
    def assert_circle(self, tree, between, members):
        done = check(tree)
        heading, *lines = done.stderr.splitlines()
        self.assertEqual((done.returncode, heading), (1, f"An include circle between {between}:"))
        self.assertCountEqual(map(str.strip, lines), members)

    def test_includes_that_point_one_way_pass(self):
        done = check({"a/x.c": ["a/x.h", "b/y.h", "public.h"], "a/x.h": [], "b/y.h": []})
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_modules_whose_sources_include_each_others_headers_fail(self):
        tree = {"a/x.c": ["a/y.h"], "a/x.h": [], "a/y.c": ["x.h"], "a/y.h": []}
        self.assert_circle(tree, "modules", ["a/x", "a/y"])

    def test_directories_in_a_circle_fail_though_no_modules_are(self):
        tree = {"a/x.c": ["b/y.h"], "b/y.h": ["../c/z.h"], "c/z.h": ["a/w.h"], "a/w.h": []}
        self.assert_circle(tree, "directories", ["a/", "b/", "c/"])

    def test_a_subdirectory_in_a_circle_with_its_parent_fails(self):
        tree = {"a/x.c": ["io/y.h"], "a/io/y.h": ["w.h"], "a/w.h": []}
        self.assert_circle(tree, "directories", ["a/", "a/io/"])


if __name__ == "__main__":
    unittest.main()
