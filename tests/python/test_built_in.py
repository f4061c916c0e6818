import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pulsepool

FOLDER = Path(__file__).resolve().parents[2] / "recipes"


def test_the_package_has_every_file():
    files = {path.stem: path.read_bytes().decode() for path in FOLDER.glob("*.chain")}
    assert files
    assert dict(pulsepool.recipes) == files


def test_a_name_stands_for_its_text_and_a_pickle_keeps_the_text():
    text = pulsepool.recipes["rms"]
    sound = np.random.default_rng(1).standard_normal((5000, 2), np.float32)
    wanted = pulsepool.run(text, sound, rate=8000)
    assert_array_equal(pulsepool.run("recipe:rms", sound, rate=8000), wanted)
    stream = pulsepool.Stream("recipe:rms", shape=2, rate=8000)
    assert_array_equal(np.concatenate([stream.push(sound), stream.flush()]), wanted)
    assert text.encode() in pickle.dumps(stream.plan)


def test_a_wrong_name_is_offered_the_near_ones():
    with pytest.raises(pulsepool.Error, match=r"'peek-hold' \(did you mean 'peak-hold'"):
        pulsepool.Plan("recipe:peek-hold")


def test_a_bare_name_is_told_its_prefix():
    with pytest.raises(pulsepool.Error, match="write 'recipe:mfcc'"):
        pulsepool.Plan("mfcc")
