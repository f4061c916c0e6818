"""What holds for all the files in recipes/, and what each refuses."""

import re
from fractions import Fraction

import numpy as np
import pytest
from recordings import RATE, noise, write_y4m
from running import ROOT, refusal, run

TEXTS = {path.stem: path.read_text("utf-8") for path in sorted(ROOT.glob("recipes/*.chain"))}
each_recipe = pytest.mark.parametrize("name", TEXTS)


@each_recipe
def test_it_says_what_it_gives_and_needs_and_starts_with_a_require(name):
    heading, chain = re.fullmatch(r"((?:#[^\n]*\n)+)(.*)", TEXTS[name], re.S).groups()
    assert re.match(r"# .{20,80}\.\n", heading)
    assert "\n# Needs " in heading
    assert chain.startswith("require ")


def test_the_manual_lists_each_once():
    page = (ROOT / "docs/recipes.md").read_text("utf-8")
    first_cells = "".join(re.findall(r"^\| (`[^|]*)\|", page, re.M))
    assert sorted(re.findall(r"`([^`]+)`", first_cells)) == sorted(TEXTS)


def test_the_manual_names_no_other():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    named = re.findall(r"recipe:([a-z][\w.-]*\w)", "".join(p.read_text("utf-8") for p in pages))
    assert len(named) > 5
    assert set(named) <= set(TEXTS)


# test_loudness.py has these cases for the two that are left out.
@pytest.mark.parametrize(
    "name", [name for name in TEXTS if name not in ("loudness", "loudness-5.1")]
)
@pytest.mark.parametrize("frames", [0, 1, 3000])
def test_silence_or_a_blank_picture_of_any_length_gives_numbers(name, frames, tmp_path):
    is_video = "track=video" in TEXTS[name]
    blank = np.zeros((frames, 8, 6), np.uint8) if is_video else np.zeros((frames, 2), np.float32)
    np.save(tmp_path / "key.npy", blank)
    ports = ["--port", f"key={tmp_path / 'key.npy'}"] if "\ninput key" in TEXTS[name] else []
    result = run(name, blank, 25 if is_video else 16000, *ports)
    if name == "l10-l90":
        assert np.isnan(result).all() == (frames < 2000)
    else:
        assert np.isfinite(result).all()


@pytest.mark.parametrize(
    ("name", "source", "rate", "need"),
    [
        ("loudness", noise(100, 6), RATE, "needs 1 to 2 channels"),
        ("loudness-meter", noise(100, 6), RATE, "needs 1 to 2 channels"),
        ("loudness-normalise", noise(100, 6), RATE, "needs 1 to 2 channels"),
        ("loudness-5.1", noise(100, 2), RATE, "needs 6 channels"),
        ("loudness", np.zeros((100, 2), np.int16), RATE, "needs f32"),
        ("silence", np.zeros((100, 2), np.int16), RATE, "needs f32"),
        ("whisper", noise(100, 1), None, "16000 Hz"),
        ("kaldi-fbank", noise(100, 1), None, "16000 Hz"),
        ("scene-cuts", noise(10, 8, 8), 25, "needs u8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_says_what_it_needs(name, source, rate, need):
    assert need in refusal(name, source, rate)


@pytest.mark.parametrize("name", [name for name in TEXTS if "plane=y" in TEXTS[name]])
def test_a_detector_refuses_deep_video(name, tmp_path):
    path = write_y4m(tmp_path / "in.y4m", np.zeros((3, 8, 8), np.uint16), Fraction(25), "C420p10")
    assert "needs u8" in refusal(name, path)


def test_black_refuses_full_range(tmp_path):
    frames, tags = np.zeros((3, 8, 8), np.uint8), "C420jpeg XCOLORRANGE=FULL"
    assert "limited" in refusal("black", write_y4m(tmp_path / "in.y4m", frames, Fraction(25), tags))
