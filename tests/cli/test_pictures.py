"""-o x.png and -o x.svg. The two have one layout, so an SVG's text says where to look in a PNG."""

import itertools
import os
import struct
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from support import (
    CLIP,
    RECORDING,
    ProgramTest,
    ffmpeg,
    measures_memory,
    noise,
    npy_bytes,
    peak_memory_bytes,
    tool,
)

SVG = "{http://www.w3.org/2000/svg}"
GAP, LINE, OUTLINE = (184, 187, 194), (37, 99, 190), (98, 102, 114)


def lightness(pixels):
    """CIE L*, from sRGB."""
    light = np.where(pixels <= 10, pixels / 255 / 12.92, ((pixels / 255 + 0.055) / 1.055) ** 2.4)
    return 116 * np.cbrt(light @ [0.2126, 0.7152, 0.0722]) - 16


def decode(png):
    width, height = struct.unpack(">2I", png[16:24])
    pixels = ffmpeg("-i", "-", "-f", "rawvideo", "-pix_fmt", "rgb24", "-", stdin=png)
    return np.frombuffer(pixels, np.uint8).reshape(height, width, 3)


def has_colour(pixels, colour):
    return np.all(pixels == colour, axis=-1)


def plots(pixels):
    """The rows and columns inside each wide outline, from the top down."""
    outline = has_colour(pixels, OUTLINE)
    edges = [y for y, row in enumerate(outline) if bytes([1] * 190) in row.tobytes()]
    found = []
    for top, bottom in zip(edges[::2], edges[1::2], strict=False):
        left, right = np.flatnonzero(outline[top:bottom].mean(axis=0) > 0.5)[:2]
        found.append(np.s_[top + 1 : bottom, left + 1 : right])
    return found


class Word(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, element):
        x, y, size, length = (
            float(element.get(key)) for key in ("x", "y", "font-size", "textLength")
        )
        above, below = 0.8 * size, 0.1 * size
        if element.get("transform"):
            return cls(element.text, x - above, y - length, x + below, y)
        return cls(element.text, x, y - above, x + length, y + below)


def beside(words, plot):
    """The numbers to the left of a plot, with the pixel row of each."""
    rows, columns = plot
    return {
        float(word.text): (word.top + word.bottom) / 2
        for word in words
        if columns.start - 12 < word.right < columns.start
        and rows.start < word.bottom
        and word.top < rows.stop
    }


def tone(hertz, rate=16000):
    return np.sin(2 * np.pi * hertz / rate * np.arange(rate), dtype=np.float32)


class PictureTest(ProgramTest):
    def draw(self, kind, chain, source, *options, **settings):
        source = npy_bytes(source) if isinstance(source, np.ndarray) else source
        path, stdin = ("-", source) if isinstance(source, bytes) else (source, b"")
        return self.call(
            "run", chain, path, "--format", kind, *options, stdin=stdin, **settings
        ).stdout

    def pixels(self, *job, **settings):
        return decode(self.draw("png", *job, **settings))

    def plot(self, *job):
        pixels = self.pixels(*job)
        return pixels[plots(pixels)[0]]

    def words(self, *job):
        """All the text, which must lie on the page and apart."""
        root = ElementTree.fromstring(self.draw("svg", *job))
        _, _, width, height = map(float, root.get("viewBox").split())
        words = [Word.of(element) for element in root.iter(f"{SVG}text")]
        for word in words:
            self.assertTrue(word.left >= 0 and word.right <= width, word)
            self.assertTrue(word.top >= 0 and word.bottom <= height, word)
        for a, b in itertools.combinations(words, 2):
            apart = a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top
            self.assertTrue(apart, (a, b))
        return words

    def texts(self, *job):
        return [word.text for word in self.words(*job)]


class Lines(PictureTest):
    def test_a_waveform_has_a_lane_per_channel_and_keeps_a_lone_spike(self):
        samples = np.zeros((1 << 20, 2), np.float32)
        samples[1 << 18, 0] = samples[3 << 18, 1] = 1
        pixels = self.pixels("in", samples)
        for lane, place in zip(plots(pixels), (0.25, 0.75), strict=True):
            row = lightness(pixels[lane][20])
            self.assertLess(row.min(), 60)
            self.assertAlmostEqual(row.argmin(), place * len(row), delta=1.5)

    def test_nan_is_a_gap(self):
        frames = np.full((400, 20), 0.5)
        frames[100:200] = np.nan
        drawn = np.any(lightness(self.plot("slice to=1", frames)) < 70, axis=0)
        grey = has_colour(self.plot("in", frames), GAP).all(axis=0)
        for gap in np.flatnonzero(~drawn[:-9]) / len(drawn), np.flatnonzero(grey) / len(grey):
            np.testing.assert_allclose(gap[[0, -1]], [0.25, 0.5], atol=0.005)

    def test_labelled_cells_have_their_names_and_a_range_each(self):
        frames = np.linspace([0, -3000], [0.01, -2000], 50)
        job = "label names=share,depth", frames
        words = self.words(*job)
        self.assertLessEqual({"share", "depth", "0 to 0.01"}, {word.text for word in words})
        first, second = (sorted(beside(words, lane)) for lane in plots(self.pixels(*job)))
        self.assertEqual((first[0], first[-1], second[-1] <= 0, second[0]), (0, 0.01, True, -3000))

    def test_other_cells_share_a_range(self):
        job = "in", np.linspace([0, 0], [1, 100], 50)
        first, second = (set(beside(self.words(*job), lane)) for lane in plots(self.pixels(*job)))
        self.assertEqual(first, second)
        self.assertIn(100, first)

    def test_a_true_run_is_a_block_from_its_start_to_its_end(self):
        plot = self.plot("gt 0", np.array([0, 0, 1, 1, 1, 0, 0, 0, 0, 0.0]))
        block = np.flatnonzero(has_colour(plot[len(plot) // 2], LINE)) / plot.shape[1]
        np.testing.assert_allclose(block[[0, -1]], [0.2, 0.5], atol=0.002)

    def test_time_is_in_seconds_on_a_clock_or_in_input_frames(self):
        cases = {
            ("--rate", 1000): {"time (s)", "0.5", "1.0"},
            ("--rate", 2): {"time (min:s)", "1:00", "8:00"},
            ("--rate", 0.1): {"time (h:min:s)", "0:15:00", "2:30:00"},
            (): {"input frames", "500", "1000"},
        }
        for options, expected in cases.items():
            self.assertLessEqual(expected, set(self.texts("max k=4 s=4", np.ones(1000), *options)))

    def test_one_frame_is_its_values_with_their_signs(self):
        texts = self.texts("label names=level,range,peak", np.array([[-23.25, 7, np.nan]]))
        found = [texts[texts.index(name) + 1] for name in ("level", "range", "peak")]
        self.assertEqual(found, ["-23.25", "7", "NaN"])

    def test_only_decibels_are_called_so(self):
        units = {"sub 3": True, "add -3": True, "avg k=2 skipnan": True, "median k=3": True}
        units |= dict.fromkeys(["div 40", "gt -9", "square", "sum k=2", "max k=2 | exp"], False)
        for end, is_decibels in units.items():
            texts = self.texts(f"db amplitude | {end}", noise(50))
            self.assertEqual("dB" in texts, is_decibels, end)


class Spectra(PictureTest):
    def test_time_runs_across_and_low_bands_are_below(self):
        frames = np.zeros((4, 20))
        frames[0, 0] = frames[3, 19] = 1
        plot = lightness(self.plot("in", frames)) > 50
        middles = plot[10::20, plot.shape[1] // 8 :: plot.shape[1] // 4]
        self.assert_same(middles, frames.T[::-1] == 1)

    def test_colours_grow_lighter_in_even_steps(self):
        row = self.plot("in", np.arange(256)[:, None].repeat(20, axis=1))[0]
        levels = lightness(row[((np.arange(256) + 0.5) * len(row) / 256).astype(int)])
        np.testing.assert_allclose(levels[32:], np.linspace(levels[32], levels[-1], 224), atol=3)
        self.assertTrue(np.all(np.diff(levels[::4]) > 0))
        self.assertGreater(levels[-1] - levels[0], 90)

    def test_values_about_zero_are_blue_below_it_and_red_above(self):
        row = self.plot("in", np.array([[-1], [0], [1]]).repeat(20, axis=1))[0].astype(int)
        below, zero, above = row[[0, len(row) // 2, -1]]
        self.assertGreater(min(below[2] - below[0], above[0] - above[2], zero.min() - 180), 50)

    def test_a_power_spectrum_is_shaded_as_its_decibels_are(self):
        power, decibels = (
            lightness(self.plot(f"mono | stft n=256{end}", RECORDING)).mean(axis=1)
            for end in ("", " | db")
        )
        self.assertLess(np.abs(power - decibels).max(), 1)
        self.assertGreater(power.mean(), 15)

    def test_a_tone_lies_at_its_tick(self):
        ends = ["", "| mel", "| mel bands=200 htk fmin=300 fmax=5000", "| mel bands=80 kaldi"]
        ends += ["| slice from=100 to=400", "| pad axis=1 before=300 | max k=1,4 s=1,4"]
        for end in ends:
            with self.subTest(end):
                job = f"stft n=2048 {end} | db", tone(2000), "--rate", 16000
                pixels, words = self.pixels(*job), self.words(*job)
                plot = plots(pixels)[0]
                levels = lightness(pixels[plot]).mean(axis=1)
                row = plot[0].start + np.flatnonzero(levels > levels.max() - 0.5).mean()
                self.assertIn("frequency (Hz)", [word.text for word in words])
                self.assertAlmostEqual(beside(words, plot)[2000], row, delta=3.5)

    def test_each_channel_has_a_panel(self):
        job = "stft n=512 | db | label names=low,high", np.stack([tone(2000), tone(6000)], axis=1)
        pixels, words = self.pixels(*job, "--rate", 16000), self.words(*job, "--rate", 16000)
        self.assertLessEqual({"low", "high"}, {word.text for word in words})
        for plot, hertz in zip(plots(pixels), (2000, 6000), strict=True):
            row = plot[0].start + lightness(pixels[plot]).mean(axis=1).argmax()
            self.assertAlmostEqual(beside(words, plot)[hertz], row, delta=2)

    def test_there_are_hertz_only_where_they_are_known(self):
        self.assertIn("frequency (Hz)", self.texts("stft n=512 | avg k=all", RECORDING))
        self.assertIn("11025 Hz", self.texts("mono | stft n=8", RECORDING))
        for job in ("stft n=512 | mel | db | dct n=20", RECORDING), ("stft n=512", tone(2000)):
            self.assertNotIn("Hz", "".join(self.texts(*job)))


class Images(PictureTest):
    def test_a_grid_is_a_heat_map_of_its_mean_with_row_0_on_top(self):
        frames = np.zeros((30, 3, 4))
        frames[:15, 0, 3] = 84
        frames[20, 2, 0] = np.nan
        job = "in", frames, "--rate", 10
        self.assertLessEqual({"mean of 30 frames", "42", "time (s)"}, set(self.texts(*job)))
        plot = lightness(self.plot(*job))
        corners = plot[5 :: len(plot) // 3 + 1, 5 :: plot.shape[1] // 4 + 1]
        self.assert_same(corners > 50, frames[0] > 0)

    def test_one_frame_of_rgb_or_grey_is_that_image(self):
        frames = noise((3, 40, 50, 3), np.uint8)
        image = frames.max(axis=0)
        for end in "", "| cast to=f32", "| cast to=f32 | div 255":
            self.assert_same(self.pixels(f"max k=all {end}", frames), image)
        self.assert_same(self.pixels("max k=all", frames.transpose(0, 3, 1, 2).copy()), image)
        self.assert_same(self.pixels("max k=all", frames.astype(np.uint16) * 257), image)
        self.assert_same(self.pixels("max k=all", frames[..., 0].copy()), image[..., [0, 0, 0]])

    def test_one_frame_of_video_has_the_colours_that_ffmpeg_gives_it(self):
        for pixel_format in "yuv420p", "yuvj444p", "yuv422p10le", "gray":
            options = "-frames:v", 1, "-s", "320x180", "-pix_fmt", pixel_format, "-strict", -1
            video = ffmpeg("-i", CLIP, *options, "-f", "yuv4mpegpipe", "-")
            expected = decode(
                ffmpeg("-i", "-", "-pix_fmt", "rgb24", "-f", "apng", "-", stdin=video)
            )
            error = np.abs(self.pixels("max k=all", video).astype(int) - expected)
            self.assertLess(error.mean(), 1.5, pixel_format)

    def test_more_frames_are_stills_at_even_times(self):
        frames = np.arange(100, dtype=np.uint8)[:, None, None, None] + np.zeros(
            (9, 16, 3), np.uint8
        )
        job = "in", frames, "--rate", 10
        pixels, captions = self.pixels(*job), self.words(*job)[1:]
        self.assertEqual(
            [word.text for word in captions], [f"{i / 10:g} s" for i in range(0, 100, 8)]
        )
        shown = [pixels[int(word.bottom) + 50, int(word.left) + 50, 0] for word in captions]
        self.assertEqual(shown, list(range(0, 100, 8)))

    def test_planes_that_are_no_image_are_lanes_or_need_a_choice(self):
        video = b"YUV4MPEG2 W2 H2 F1:1 C444\n" + 2 * b"FRAME\nabcdefghijkl"
        self.assertLessEqual({"y", "u", "v"}, set(self.texts("avg k=1,all,all", video)))
        self.assert_fails(2, ["run", "gt 3", "-", "-o", "x.png"], "--plane y", stdin=video)
        self.assertIn("column", self.texts("gt 3", video, "--plane", "y"))


class Pages(PictureTest):
    def test_the_title_is_the_chain_or_the_recipe(self):
        self.assertEqual(self.texts("abs  # size\n\nsqrt", noise(9))[:2], ["abs  # size", "sqrt"])
        summary = self.call("recipes", "rms").stdout.decode().splitlines()[0].removeprefix("# ")
        self.assertEqual(self.texts("recipe:rms", RECORDING)[:2], ["recipe:rms", summary])

    def test_any_bytes_in_a_title_stay_text(self):
        comment = b"</title><b>&amp; ]]> \xc3\xa9 \xff \xed\xa0\x80 \xef\xbf\xbf \x1b. \xe2\x82"
        Path("x.chain").write_bytes(b"abs # " + comment)
        expected = "abs # </title><b>&amp; ]]> é ? ??? ???  . ??".replace("?", "\ufffd")
        self.assertEqual(self.texts("@x.chain", noise(9))[0], expected)
        root = ElementTree.fromstring(self.draw("svg", "@x.chain", noise(9)))
        self.assertEqual(root.find(f"{SVG}title").text, expected)
        self.assertLess(lightness(self.pixels("@x.chain", noise(9))[20:40]).min(), 30)

    def test_a_long_title_loses_its_comments_and_then_its_end(self):
        texts = self.texts("# Sizes.\n" + "# More.\n" * 9 + "a = abs # why\na | sqrt", noise(9))
        self.assertEqual(texts[:2], ["Sizes.", "a = abs; a | sqrt"])
        for chain in "abs | " * 200 + "abs", "W" * 9000 + " = abs":
            self.assertTrue(self.texts(chain, noise(9))[4].endswith("..."))

    def test_text_fits_at_any_shape_and_any_range(self):
        shapes = [(0, 2), (1,), (1, 16), (1, 5000), (2, 16), (9, 3000), (9, 99, 8), (1, 2, 2)]
        shapes += [(3, 900, 2, 5), (25, 2, 900), (7, 300, 100), (3, 1, 1, 1), (1, 40, 2)]
        kinds = [(1, 16), (2, 16), (9, 20), (3, 90, 2, 5)]
        ranges = [(0, 1), (0, 0), (1e9, 1e-2), (0, 1.7e308), (0, 1e-310), (-1e300, 1e290)]
        ranges += [(np.nan, 0), (-np.inf, 0)]
        cases = [*itertools.product(shapes, ranges[:1]), *itertools.product(kinds, ranges[1:])]
        for shape, (middle, spread) in cases:
            with self.subTest(shape=shape, middle=middle, spread=spread):
                self.assertEqual(
                    self.texts("in", middle + spread * noise(shape, np.float64))[0], "in"
                )

    def test_long_and_many_names_fit(self):
        for shape in (1, 3), (9, 3), (1, 70), (9, 32), (9, 70), (9, 4, 5), (9, 99, 2):
            names = ",".join(f"n{i}" + "W" * 200 for i in range(shape[-1]))
            with self.subTest(shape):
                texts = self.texts(f"label names={names}", noise(shape))
                self.assertTrue(any(text.startswith("n0W") for text in texts))

    def test_an_svg_looks_as_the_png_does(self):
        for chain in "stft n=512 | mel bands=40 | db", "rms k=512 s=512":
            png = self.pixels(chain, RECORDING)
            svg = decode(tool("rsvg-convert", stdin=self.draw("svg", chain, RECORDING)))
            self.assertEqual(svg.shape, png.shape)
            self.assertLess(np.abs(svg.astype(int) - png).mean(), 1.5)

    def test_the_bytes_are_the_same_at_any_pulse(self):
        jobs = [("stft n=64 | db", noise(50000)), ("in", noise((20000, 2)))]
        jobs += [("in", noise((50, 3, 4))), ("in", noise((50, 9, 9, 3), np.uint8))]
        for job, kind in itertools.product(jobs, ["png", "svg"]):
            self.assertEqual(self.draw(kind, *job), self.draw(kind, *job, "--pulse", 7))

    def test_there_is_text_on_a_system_with_no_font(self):
        Path("fonts.conf").write_text("<fontconfig><cachedir>cache</cachedir></fontconfig>")
        bare = os.environ | {"FONTCONFIG_FILE": str(Path("fonts.conf").resolve())}
        self.assertLess(lightness(self.pixels("abs | sqrt", noise(9), env=bare)[20:40]).min(), 60)

    @measures_memory
    def test_memory_does_not_grow_with_the_length(self):
        for shape in "2", "64", "8,8", "32,32,3":
            options = "--dtype", "u8", "--shape", shape, "-o", "x.png"
            process, peaks = self.start("run", "in", "-", *options), []
            for megabytes in 3, 12:
                process.stdin.writelines([bytes(4096)] * (megabytes << 8))
                peaks.append(peak_memory_bytes(process))
            process.stdin.close()
            self.assertEqual(process.wait(), 0)
            self.assertLess(peaks[1] - peaks[0], 1 << 20)
