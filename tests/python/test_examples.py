import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import soundfile

import pulsepool

ROOT = Path(__file__).resolve().parents[2]


def test_a_dask_cluster_gives_the_bits_of_one_process(tmp_path):
    loop, rate = soundfile.read(os.environ["RECORDING"], dtype="float32")
    corpus = {str(tmp_path / f"{cut}.wav"): loop[cut:] for cut in (0, 5000, 30000)}
    for path, sound in corpus.items():
        soundfile.write(path, sound, rate, "FLOAT")
    example = ROOT / "python/examples/corpus_features.py"
    subprocess.run([sys.executable, example, tmp_path / "out.npz", *corpus], check=True)

    results = np.load(tmp_path / "out.npz")
    for path, sound in corpus.items():
        expected = pulsepool.run("rms k=25ms,all s=10ms | db amplitude", sound, rate=rate)
        np.testing.assert_array_equal(results[path], expected, strict=True)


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
