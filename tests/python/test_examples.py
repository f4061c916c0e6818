import doctest
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import soundfile

import pulsepool

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "python/examples/corpus_features.py"


def test_a_dask_cluster_runs_a_recipe_over_a_corpus_with_the_bits_of_one_process(tmp_path):
    loop = soundfile.read(os.environ["RECORDING"], dtype="float32", always_2d=True)[0]
    sounds = [(loop, 44100), (loop[5000:, :1], 16000), (loop[30000:], 48000)]
    corpus = {str(tmp_path / f"{rate}.wav"): (sound, rate) for sound, rate in sounds}
    for path, (sound, rate) in corpus.items():
        soundfile.write(path, sound, rate, "FLOAT")
    command = [sys.executable, EXAMPLE, tmp_path / "out.npz", *corpus, "--recipe=mfcc"]
    done = subprocess.run(command, check=True, timeout=120, stdout=subprocess.PIPE, text=True)
    assert done.stdout.startswith("3 recordings, on 2 workers at tcp://127.0.0.1:")

    results = np.load(tmp_path / "out.npz")
    features = runpy.run_path(str(EXAMPLE))["features"]
    for path, (sound, rate) in corpus.items():
        expected = pulsepool.run("recipe:mfcc", sound, rate=rate)
        np.testing.assert_array_equal(results[path], expected, strict=True)
        # A recipe of one pass goes block by block.
        expected = pulsepool.run("recipe:rms", sound, rate=rate)
        np.testing.assert_array_equal(features(path, "recipe:rms"), expected, strict=True)


def test_the_manual_shows_what_happens():
    text = (ROOT / "docs/python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert outcome.attempted and not outcome.failed


def test_the_readme_gives_the_peak_of_every_10_ms():
    [code] = re.findall(
        r"^```python\n(.*?)^```", (ROOT / "README.md").read_text("utf-8"), re.M | re.S
    )
    samples = np.random.default_rng(1).uniform(-1, 1, (4800, 2)).astype(np.float32)
    names = {"pulsepool": pulsepool, "samples": samples}
    exec(code, names)
    expected = abs(samples).reshape(10, 480, 2).max(axis=1)
    np.testing.assert_array_equal(names["envelope"], expected, strict=True)
