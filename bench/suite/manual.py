"""Writes a whole run into the manual: the marked blocks of its pages, and the chart."""

import re
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from suite import tables
from suite.common import Record

ROOT = Path(__file__).resolve().parents[2]
PAGES = ROOT / "docs/performance.md", ROOT / "README.md"
CHART = ROOT / "docs/performance.svg"
BLOCK = re.compile(r"(<!-- bench: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)

# The textbook loops are drawn as one peer.
MARKS = {
    "C": ("textbook C", "o", "#000000"),
    "ONNX": ("ONNX Runtime", "s", "#0072b2"),
    "oneDNN": ("oneDNN", "D", "#56b4e9"),
    "XNNPACK": ("XNNPACK", "^", "#009e73"),
    "OpenCV": ("OpenCV", "v", "#e69f00"),
    "bottleneck": ("bottleneck", "P", "#cc79a7"),
    "tract": ("tract", "X", "#d55e00"),
}


def draw(results: list[Record]) -> Figure:
    figure = Figure(figsize=(8.5, 4.4), layout="constrained")
    axes = figure.subplots()
    rows = range(len(results))
    for prefix, (label, marker, colour) in MARKS.items():
        ratios = [
            min(
                (p["ns_per_pulse"] for p in w["peers"] if p["name"].split()[0] == prefix),
                default=float("nan"),
            )
            / w["ns_per_pulse"]
            for w in results
        ]
        axes.plot(ratios, rows, marker, color=colour, label=label, zorder=3)
    axes.barh(
        rows,
        [w["ratio"] - 1 for w in results],
        left=1,
        height=0.6,
        color="#d9d9d9",
        label="to the fastest",
    )
    axes.axvline(1, color="#000000", linewidth=1)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.set_xlabel("Each peer's time per pulse over pulsepool's; right of 1×, the peer is slower")
    axes.set_yticks(rows, [f"{w['name']}  {tables.times(w['ratio'])}" for w in results])
    axes.invert_yaxis()
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def record(run: Record) -> None:
    for page in PAGES:
        text = BLOCK.sub(
            lambda found: f"{found[1]}\n{tables.BLOCKS[found[2]][1](run)}\n\n{found[3]}",
            page.read_text("utf-8"),
        )
        page.write_text(text, "utf-8")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "pulsepool"}):
        draw(run["workloads"]).savefig(CHART, metadata={"Date": None, "Creator": None})
