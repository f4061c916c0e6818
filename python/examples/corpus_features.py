"""Runs a recipe on every recording in a corpus, on a Dask cluster:

    corpus_features.py OUTPUT.npz RECORDING... [--recipe NAME] [--scheduler ADDRESS]

The recipe is mfcc by default. With no scheduler, two workers start on this machine.
"""

import argparse
from contextlib import ExitStack
from typing import Any

import numpy as np
import soundfile
from dask.distributed import Client, LocalCluster
from numpy.typing import NDArray

import pulsepool


def features(path: str, chain: str) -> NDArray[Any]:
    """Each recording is planned for its own rate and channels."""
    with soundfile.SoundFile(path) as sound:
        plan = pulsepool.Plan(
            chain, np.float32, sound.channels, rate=sound.samplerate, length=sound.frames
        )
        if plan.passes > 1:
            return pulsepool.run(plan, sound.read(dtype="float32", always_2d=True))
        # A block at a time, so that a long recording fits in a worker's memory.
        stream = pulsepool.Stream(plan)
        blocks = sound.blocks(65536, dtype="float32", always_2d=True)
        return np.concatenate([*map(stream.push, blocks), stream.flush()])


def local_cluster() -> LocalCluster:
    """Two worker processes, which only this machine can reach."""
    return LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("output")
    parser.add_argument("recordings", nargs="+")
    parser.add_argument("--recipe", default="mfcc", choices=pulsepool.recipes, metavar="NAME")
    parser.add_argument("--scheduler")
    given = parser.parse_args()

    # The workers get the text, so all run the same chain, whichever release each has.
    chain = pulsepool.recipes[given.recipe]
    with ExitStack() as stack:
        client = stack.enter_context(
            Client(given.scheduler or stack.enter_context(local_cluster()))
        )
        results = client.gather(client.map(features, given.recordings, chain=chain))
        workers, address = len(client.nthreads()), client.scheduler_info()["address"]
        print(f"{len(results)} recordings, on {workers} workers at {address}")
    np.savez(given.output, **dict(zip(given.recordings, results, strict=True)))


if __name__ == "__main__":
    main()
