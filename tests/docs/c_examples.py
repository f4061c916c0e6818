"""The manual's C programs: each is a `c` block with a main, and then a `text` block of its output.

c_examples.py extract FOLDER PAGE...    writes NAME.c and NAME.txt, and prints the names
c_examples.py fragments FOLDER PAGE     writes blocks that have no main as NAME.inc, for a test
c_examples.py check EXPECTED COMMAND... runs a program, and compares its output
"""

import re
import subprocess
import sys
from pathlib import Path

C_BLOCK = re.compile(r"^```c\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", re.M | re.S)


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text("utf-8") != text:
        path.write_text(text, "utf-8")


def extract(folder: str, *pages: str) -> None:
    names = []
    for page in map(Path, pages):
        blocks = C_BLOCK.findall(page.read_text("utf-8"))
        if not blocks or not all("int main(" in code and output for code, output in blocks):
            sys.exit(f"{page} needs C blocks, each a whole program that is followed by its output")
        for number, (code, output) in enumerate(blocks, 1):
            names.append(f"{page.stem}_{number}")
            write_if_changed(Path(folder, names[-1] + ".c"), code)
            write_if_changed(Path(folder, names[-1] + ".txt"), output)
    print(";".join(names), end="")


def fragments(folder: str, page: str) -> None:
    for number, (code, _) in enumerate(C_BLOCK.findall(Path(page).read_text("utf-8")), 1):
        write_if_changed(Path(folder, f"{Path(page).stem}_{number}.inc"), code)


def check(expected: str, *command: str) -> None:
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    if output != Path(expected).read_text("utf-8"):
        sys.exit(f"the manual shows other output than this:\n{output}")


if __name__ == "__main__":
    {"extract": extract, "fragments": fragments, "check": check}[sys.argv[1]](*sys.argv[2:])
