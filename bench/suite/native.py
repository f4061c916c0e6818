"""Runs the C benchmark, and adds the peers that live in Python to its workloads."""

import json
import subprocess
import sys

from suite import bottleneck_peer, hpss_peer, log_mel_peers, recordings, statistic_peers, tract_peer
from suite.common import OfflinePeer, Record, Setup, say

SECONDS, QUICK_SECONDS = 2.0, 0.4
SWEEP_CELLS, QUICK_SWEEP_CELLS = 1500, 200


def list_named(setup: Setup, part: str) -> list[Record]:
    """`part` is list, for the workloads, or list-jobs."""
    listing = subprocess.check_output([setup.build / "pulsepool-bench", part], text=True)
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


def race(setup: Setup, job: Record, offline: list[OfflinePeer]) -> Record:
    """Peers in Python cannot take turns with the C contenders, so they run before and after."""
    seconds = QUICK_SECONDS if setup.quick else SECONDS
    for peer in offline:
        peer.time(seconds / 8)
    (result,) = run(setup, job["name"], job["recording"], seconds)
    for peer in offline:
        peer.time(seconds / 8)
        result["peers"].append(peer.result())
    return result


def workload(setup: Setup, job: Record) -> Record:
    say(f"  {job['name']}")
    refusals = {} if job["dtype"] == "f32" else {"bottleneck": f"it has no {job['dtype']} kernels"}
    result = race(setup, job, [] if refusals else [bottleneck_peer.create(job)])
    try:
        result["peers"].append(tract_peer.measure(job, setup))
    except tract_peer.RefusedError as reason:
        refusals["tract"] = str(reason)
    return with_ratios(result | {"refusals": refusals})


def whole_job(setup: Setup, job: Record) -> Record:
    say(f"  {job['name']}")
    return with_ratios(race(setup, job, offline_peers(job, setup)))


def offline_peers(job: Record, setup: Setup) -> list[OfflinePeer]:
    """Those in Python. One that cannot stream has no part in a race at one hop a push."""
    time = job["axes"][0]
    if job["name"] == "harmonic-mask":
        return [hpss_peer.create(job)]
    if not job["bands"]:
        return statistic_peers.create(job, setup)
    return log_mel_peers.create(job, setup) if time["size"] > time["stride"] else []


def spectra(setup: Setup) -> list[Record]:
    results = run(setup, "spectra", "audio", QUICK_SECONDS / 2 if setup.quick else SECONDS / 2)
    return [with_ratios(result) for result in results]


def small(setup: Setup) -> list[Record]:
    results = run(setup, "small", "audio", QUICK_SECONDS / 2 if setup.quick else SECONDS / 2)
    return [with_ratios(result) for result in results]


def windows(setup: Setup) -> list[Record]:
    return run(setup, "windows", "audio", 0.05 if setup.quick else 0.4)


def sweep(setup: Setup) -> list[Record]:
    cells = QUICK_SWEEP_CELLS if setup.quick else SWEEP_CELLS
    return [with_ratios(cell) for cell in run(setup, "sweep", "audio", 0.5, "--cells", str(cells))]
