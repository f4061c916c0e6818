"""Runs the C benchmark, and adds the peers that live in Python to its workloads."""

import json
import subprocess
import sys

from suite import recordings, tract_peer
from suite.bottleneck_peer import Bottleneck
from suite.common import Record, Setup, say

SECONDS, QUICK_SECONDS = 2.0, 0.4
SWEEP_CELLS, QUICK_SWEEP_CELLS = 1500, 200


def list_workloads(setup: Setup) -> list[Record]:
    listing = subprocess.check_output([setup.build / "pulsepool-bench", "list"], text=True)
    return [json.loads(line) for line in listing.splitlines()]


def run(setup: Setup, part: str, recording: str, seconds: float, *options: str) -> list[Record]:
    recordings.write(recording, setup.scratch)
    results = setup.scratch / "results.jsonl"
    command = [str(setup.build / "pulsepool-bench"), part, "--isa", setup.isa, *options]
    command += ["--seconds", str(seconds), "--signals", str(setup.scratch), "--json", str(results)]
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
        sys.exit(f"The benchmark failed on {part}")
    return [json.loads(line) for line in results.read_text().splitlines()]


def with_ratios(result: Record) -> Record:
    peers = sorted(result["peers"], key=lambda peer: peer["ns_per_pulse"])
    ours, theirs = result["ns_per_pulse"], peers[0]["ns_per_pulse"]
    return result | {
        "peers": peers,
        "peer": peers[0]["name"],
        "ratio": theirs / ours,
        "avx2_ratio": theirs / result["avx2_ns"] if result["avx2_ns"] else None,
        "floor_ratio": ours / result["floor_ns"] if result["floor_ns"] else None,
    }


def workload(setup: Setup, job: Record) -> Record:
    say(f"  {job['name']}")
    seconds = QUICK_SECONDS if setup.quick else SECONDS
    refusals = {} if job["dtype"] == "f32" else {"bottleneck": f"it has no {job['dtype']} kernels"}
    # It cannot take turns with the C contenders, so it runs on both sides of them.
    offline = [] if refusals else [Bottleneck(job)]
    for peer in offline:
        peer.time(seconds / 8)
    (result,) = run(setup, job["name"], job["recording"], seconds)
    for peer in offline:
        peer.time(seconds / 8)
        result["peers"].append(peer.result())
    try:
        result["peers"].append(tract_peer.measure(job, setup))
    except tract_peer.RefusedError as reason:
        refusals["tract"] = str(reason)
    return with_ratios(result | {"refusals": refusals})


def limiter(setup: Setup) -> list[Record]:
    seconds = QUICK_SECONDS if setup.quick else SECONDS
    return [with_ratios(result) for result in run(setup, "limiter", "audio", seconds)]


def windows(setup: Setup) -> list[Record]:
    return run(setup, "windows", "audio", 0.05 if setup.quick else 0.4)


def sweep(setup: Setup) -> list[Record]:
    cells = QUICK_SWEEP_CELLS if setup.quick else SWEEP_CELLS
    return [with_ratios(cell) for cell in run(setup, "sweep", "audio", 0.5, "--cells", str(cells))]
