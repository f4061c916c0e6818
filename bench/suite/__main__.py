"""Times pulsepool against its peers, and shows each target and whether it is met."""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pulsepool
from suite import arrays, machine, manual, medians, native, programs, tables, threads
from suite.common import Record, Setup, say

PARTS: dict[str, Callable[[Setup], list[Record]]] = {
    "spectra": native.spectra,
    "small": native.small,
    "threads": threads.run,
    "windows": native.windows,
    "sweep": native.sweep,
    "programs": programs.run,
    "arrays": arrays.run,
    "medians": medians.run,
}
# The parts whose rows have names: how the C benchmark lists them, and what runs one.
NAMED = {"workloads": ("list", native.workload), "jobs": ("list-jobs", native.whole_job)}
EVERYTHING = [*NAMED, *PARTS]


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog="scripts/bench --lint runs clang-tidy on the code that needs the peers' headers.",
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(EVERYTHING)}, or one workload or job")
    add("--quick", action="store_true", help="time briefly; with no PART, the workloads alone")
    add("--json", action="store_true", help="print workloads and jobs as a JSON array")
    add(
        "--isa",
        choices=["best", "c", "sse2", "avx2", "avx512", "neon"],
        default="best",
        help="cap our instruction set",
    )
    add("--record", action="store_true", help="run everything, and write it into the manual")
    add("--again", action="store_true", help="run nothing, and use the results of the last run")
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    add("--peers", type=Path, required=True, help=argparse.SUPPRESS)
    return parser


def measure(setup: Setup, parts: list[str], named: dict[str, list[Record]]) -> Record:
    # One core, for the programs that we start too, so that no peer gains by a helper thread.
    os.sched_setaffinity(0, {max(setup.cores)})
    start = time.monotonic()
    run: Record = {"isa": pulsepool.Plan("abs", isa=setup.isa).isa, "quick": setup.quick}
    for name, (_, run_one) in NAMED.items():
        if chosen := [job for job in named[name] if name in parts or job["name"] in parts]:
            say(f"{name}, at {time.monotonic() - start:.0f} s")
            run[name] = [run_one(setup, job) for job in chosen]
    for name, part in PARTS.items():
        if name in parts:
            say(f"{name}, at {time.monotonic() - start:.0f} s")
            run[name] = part(setup)
    say(f"done in {time.monotonic() - start:.0f} s")
    return run


def main(scratch: Path) -> None:
    parser = command_line()
    options = parser.parse_intermixed_args()
    setup = Setup(
        options.build,
        options.peers,
        scratch,
        options.isa,
        options.quick,
        frozenset(os.sched_getaffinity(0)),
    )
    named = {name: native.list_named(setup, listing) for name, (listing, _) in NAMED.items()}
    known = EVERYTHING + [job["name"] for jobs in named.values() for job in jobs]
    parts = options.parts or (["workloads"] if options.quick or options.json else EVERYTHING)
    for part in parts:
        if part not in known:
            parser.error(f"'{part}' is no part; there are {', '.join(known)}")
        if options.json and part in PARTS:
            parser.error(f"--json prints workloads and jobs, and '{part}' is neither")
    if options.record and (parts != EVERYTHING or options.quick):
        parser.error("--record takes a whole run: no PART, --quick or --json")

    saved = setup.build / "last-run.json"
    if not options.again:
        facts = machine.describe(setup)
        saved.write_text(json.dumps(measure(setup, parts, named) | {"machine": facts}))
    elif not saved.exists():
        parser.error("--again needs an earlier run, and there is none")
    run = json.loads(saved.read_text())

    rows = [row for name in NAMED for row in run.get(name, [])]
    print(json.dumps(rows, indent=1) if options.json else tables.report(run))
    if options.record:
        if run["quick"] or not all(part in run for part in EVERYTHING):
            parser.error("--record takes a whole run, and the last one was not")
        manual.record(run)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="pulsepool-bench-") as folder:
        main(Path(folder))
