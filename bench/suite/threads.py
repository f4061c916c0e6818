"""What a second thread gains on 4K video, beside what a second process gains on this machine."""

import multiprocessing
import os
import statistics
import time

import numpy as np

import pulsepool
from suite import native, recordings
from suite.common import Record, Setup

JOB, WIDTH, HEIGHT = "motion-grid", 3840, 2160
ROUNDS, QUICK_ROUNDS, SECONDS = 9, 3, 0.3


def frames_a_second(chain: str, isa: str, threads: int, cores: set[int]) -> float:
    os.sched_setaffinity(0, cores)
    video = recordings.recording("luma-2160")
    stream = pulsepool.Stream(chain, np.uint8, (HEIGHT, WIDTH), isa=isa, threads=threads)
    stream.push(video)
    frames, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        frames += len(stream.push(video))
    return frames / elapsed


def run(setup: Setup) -> list[Record]:
    (job,) = (job for job in native.list_named(setup, "list-jobs") if job["name"] == JOB)
    if len(setup.cores) < 2:
        return []
    recordings.recording("luma-2160")  # made once, before the fork
    first, second = sorted(setup.cores)[-2:]
    ways = {
        "one_thread": [(1, {first})],
        "two_threads": [(2, {first, second})],
        "two_processes": [(1, {first}), (1, {second})],
    }
    rates: dict[str, list[float]] = {way: [] for way in ways}
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for _ in range(QUICK_ROUNDS if setup.quick else ROUNDS):
            for way, runners in ways.items():
                arguments = [(job["chain"], setup.isa, *runner) for runner in runners]
                rates[way].append(sum(pool.starmap(frames_a_second, arguments, chunksize=1)))
    return [{"name": JOB} | {way: statistics.median(found) for way, found in rates.items()}]
