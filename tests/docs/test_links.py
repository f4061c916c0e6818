"""The manual's links lead somewhere, in the source tree and as it is installed."""

import os
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INSTALLED = Path(os.environ["MANUAL"])
PAGES = [page.relative_to(ROOT) for pattern in ("*.md", "docs/*.md") for page in ROOT.glob(pattern)]
LINK = re.compile(r"\[([^][]+)\]\(([^)#:]+)(?:#[^)]*)?\)")


class Links(unittest.TestCase):
    def test_no_link_is_dead(self):
        for root in ROOT, INSTALLED:
            targets = [
                (root / page).parent / target
                for page in PAGES
                for _, target in LINK.findall((root / page).read_text("utf-8"))
            ]
            self.assertIn(root / "docs/chains.md", targets)
            self.assertEqual([target for target in targets if not target.exists()], [])

    def test_installing_keeps_every_word(self):
        for page in PAGES:
            before, after = ((root / page).read_text("utf-8") for root in (ROOT, INSTALLED))
            self.assertEqual(LINK.sub(r"\1", after), LINK.sub(r"\1", before))


if __name__ == "__main__":
    unittest.main()
