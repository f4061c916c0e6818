"""Computes the level of every recording in a corpus on a Dask cluster:

    corpus_features.py OUTPUT.npz RECORDING... [--scheduler ADDRESS]

The plan is made once and pickled to the workers. With no scheduler, they start on this machine.
"""

import argparse
from typing import Any

import numpy as np
import soundfile
from dask.distributed import Client, LocalCluster
from numpy.typing import NDArray

import pulsepool

RATE, CHANNELS = 44100, 2


def features(path: str, plan: pulsepool.Plan) -> NDArray[Any]:
    """Reads a block at a time, so a recording of any length fits in a worker's memory."""
    stream = pulsepool.Stream(plan)
    with soundfile.SoundFile(path) as sound:
        if sound.samplerate != RATE:
            raise ValueError(f"{path} is at {sound.samplerate} Hz, and the plan at {RATE}")
        blocks = sound.blocks(65536, dtype="float32", always_2d=True)
        return np.concatenate([*map(stream.push, blocks), stream.flush()])


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("output")
    parser.add_argument("recordings", nargs="+")
    parser.add_argument("--scheduler")
    given = parser.parse_args()

    plan = pulsepool.Plan("rms k=25ms,all s=10ms | db amplitude", np.float32, CHANNELS, rate=RATE)
    cluster = given.scheduler or LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None)
    with Client(cluster) as client:
        results = client.gather(client.map(features, given.recordings, plan=plan))
    np.savez(given.output, **dict(zip(given.recordings, results, strict=True)))


if __name__ == "__main__":
    main()
