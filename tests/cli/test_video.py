"""A real clip between two ffmpegs, held against pools written out in NumPy."""

import json
import subprocess
from pathlib import Path

import numpy as np
from support import CLIP, ProgramTest, ffmpeg, noise, tool, windows

FRAMES = 7
Y4M = ["-strict", "-1", "-f", "yuv4mpegpipe", "-"]
CHROMA_STEPS = {"gray": None, "yuv420p": (2, 2), "yuv422p": (1, 2), "yuv444p": (1, 1)}
EIGHT_BIT_STEPS = CHROMA_STEPS | {"yuv411p": (1, 4), "yuva444p": (1, 1)}
DEPTHS = ["", "9le", "10le", "12le", "14le", "16le"]
# Decoded once, as that takes far longer than all else.
SMALL_CLIP = ffmpeg("-i", CLIP, "-frames:v", FRAMES, "-s", "128x72", "-pix_fmt", "yuv444p", *Y4M)


def clip(pixel_format="yuv420p"):
    return ffmpeg("-i", "-", "-s", "64x36", "-pix_fmt", pixel_format, *Y4M, stdin=SMALL_CLIP)


def planes_of(raw, width, height, steps, dtype=np.uint8, alpha=False):
    """Raw planar video as an array of [time, height, width] per plane."""
    shapes = [(height, width)]
    if steps:
        shapes += 2 * [(-(-height // steps[0]), -(-width // steps[1]))]
    if alpha:
        shapes.append((height, width))
    ends = np.cumsum([rows * columns for rows, columns in shapes])
    parts = np.split(np.frombuffer(raw, dtype).reshape(-1, ends[-1]), ends[:-1], axis=1)
    return [part.reshape(-1, *shape) for part, shape in zip(parts, shapes, strict=True)]


def raw_of(y4m):
    return ffmpeg("-i", "-", "-f", "rawvideo", "-", stdin=y4m)


def average_of_3_by_2_by_2(plane):
    """avg k=3,2,2 s=1,2,2 pad=0,same,same: the last row and column may have fewer taps."""
    time, height, width = plane.shape
    result = np.empty((time - 2, (height + 1) // 2, (width + 1) // 2), plane.dtype)
    for row, column in np.ndindex(result.shape[1:]):
        taps = windows(plane[:, 2 * row : 2 * row + 2, 2 * column : 2 * column + 2], 3)
        result[:, row, column] = np.floor(taps.mean(axis=(1, 2, 3)) + 0.5)
    return result


def probe(y4m):
    report = tool("ffprobe", "-v", "error", "-of", "json", "-show_streams", "-", stdin=y4m)
    return json.loads(report)["streams"][0]


class Video(ProgramTest):
    def filter(self, chain, y4m, *options):
        return self.call("run", chain, "-", "--format", "y4m", *options, stdin=y4m).stdout

    def assert_round_trips(self, formats, width, height):
        """One ffmpeg writes every format and one reads them all back, as each is slow to start."""
        names = [family + depth for family, depth in formats]
        writing, reading, decoding = [], [], []
        for index, name in enumerate(names):
            common = ["-s", f"{width}x{height}", "-pix_fmt", name]
            writing += [*common, *Y4M[:-1], f"{name}.y4m", *common, "-f", "rawvideo", f"{name}.in"]
            reading += ["-i", f"{name}.out.y4m"]
            decoding += ["-map", index, "-f", "rawvideo", f"{name}.out"]
        ffmpeg("-i", "-", *writing, stdin=SMALL_CLIP)
        for name in names:
            chain = "avg k=3,2,2 s=1,2,2 pad=0,same,same"
            Path(f"{name}.out.y4m").write_bytes(
                self.filter(chain, Path(f"{name}.y4m").read_bytes())
            )
        ffmpeg(*reading, *decoding)
        for name, (family, depth) in zip(names, formats, strict=True):
            layout = EIGHT_BIT_STEPS[family], "<u2" if depth else "u1", family == "yuva444p"
            before = planes_of(Path(f"{name}.in").read_bytes(), width, height, *layout)
            after = planes_of(
                Path(f"{name}.out").read_bytes(), (width + 1) // 2, (height + 1) // 2, *layout
            )
            for plane, result in zip(before, after, strict=True):
                with self.subTest(name):
                    self.assert_same(result, average_of_3_by_2_by_2(plane))

    def test_every_pixel_format_round_trips(self):
        formats = [(family, depth) for family in CHROMA_STEPS for depth in DEPTHS]
        formats.remove(("gray", "14le"))  # ffmpeg has no Y4M name for it
        self.assert_round_trips(formats, 32, 20)

    def test_odd_sizes_round_trip(self):
        # Above 8 bits, ffmpeg 5 cannot read its own subsampled Y4M at odd widths.
        formats = [(family, "") for family in EIGHT_BIT_STEPS] + [
            ("gray", "16le"),
            ("yuv444p", "10le"),
        ]
        self.assert_round_trips(formats, 33, 17)

    def test_deep_subsampled_video_of_odd_width_is_read_when_it_is_well_formed(self):
        frames = noise((2, 3 * 3 + 2 * 2 * 2), np.uint16) >> 6
        body = b"".join(b"FRAME\n" + frame.astype("<u2").tobytes() for frame in frames)
        result = self.filter("max k=2", b"YUV4MPEG2 W3 H3 F1:1 C420p10\n" + body)
        self.assertEqual(result.split(b"FRAME\n")[1], frames.max(0).astype("<u2").tobytes())

    def test_it_sits_in_a_pipe_between_two_running_ffmpegs(self):
        first = ["ffmpeg", "-v", "error", "-i", CLIP, "-frames:v", "5", "-pix_fmt", "yuv420p", *Y4M]
        last = ["ffmpeg", "-v", "error", "-i", "-", "-f", "rawvideo", "-"]
        with subprocess.Popen(first, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as decoder:
            process = self.start("run", "max k=3", "-", "--format", "y4m", stdin=decoder.stdout)
            result = subprocess.check_output(last, stdin=process.stdout)
        frames = np.frombuffer(raw_of(tool(*first)), np.uint8).reshape(5, -1)
        self.assertEqual(process.wait(), 0)
        self.assert_same(np.frombuffer(result, np.uint8).reshape(3, -1), windows(frames, 3).max(-1))

    def test_avg_is_ffmpegs_tmix_but_for_ties(self):
        video = clip("gray")
        [frames] = planes_of(raw_of(video), 64, 36, None)
        mixed = ffmpeg("-i", "-", "-vf", "tmix=frames=4", "-f", "rawvideo", "-", stdin=video)
        ours = self.pool("avg k=4", video)
        tie_above_an_even_number = windows(frames, 4).sum(-1) % 8 == 2
        self.assertTrue(tie_above_an_even_number.any())
        # Versions of ffmpeg differ in how tmix starts, and in whether it rounds a tie to even.
        theirs = planes_of(mixed, 64, 36, None)[0][-len(ours) :]
        self.assertIn(
            (ours - theirs).tolist(), [(tie_above_an_even_number * n).tolist() for n in (0, 1)]
        )

    def test_the_header_follows_the_strides(self):
        header = b"YUV4MPEG2 W64 H36 F30000:1001 Ip A4:3 C420mpeg2 XCOLORRANGE=FULL\n"
        video = header + clip().split(b"\n", 1)[1]
        stream = probe(self.filter("avg k=3,2,4 s=3,2,4", video))
        expected = {
            "width": 16,
            "height": 18,
            "r_frame_rate": "10000/1001",
            "sample_aspect_ratio": "8:3",
            "color_range": "pc",
            "chroma_location": "left",
        }
        self.assertEqual({key: stream[key] for key in expected}, expected)

    def test_a_plane_can_be_picked(self):
        video = clip()
        Path("CLIP.Y4M").write_bytes(video)
        for name, plane in zip("yuv", planes_of(raw_of(video), 64, 36, (2, 2)), strict=True):
            self.assert_same(self.pool("in", "CLIP.Y4M", "--plane", name), plane)
        self.assertEqual(probe(self.filter("in", video, "--plane", "y"))["pix_fmt"], "gray")

    def test_alpha_is_a_fourth_plane(self):
        frames = noise((3, 4, 2, 5), np.uint8)
        body = b"".join(b"FRAME\n" + frame.tobytes() for frame in frames)
        video = b"YUV4MPEG2 W5 H2 F1:1 C444alpha\n" + body
        expected = windows(frames, 2).max(-1)
        self.assertEqual(raw_of(self.filter("max k=2", video)), expected.tobytes())
        self.assert_same(self.pool("max k=2", video), expected)
        self.assert_same(self.pool("max k=2", video, "--plane", "a"), expected[:, 3])

    def test_alpha_and_411_are_not_written_above_8_bits(self):
        words = ["run", "cast to=u16", "-", "-o", "out.y4m"]
        for pixel_format, mention in [("yuva444p", "alpha"), ("yuv411p", "4:1:1")]:
            with self.subTest(pixel_format):
                video = clip(pixel_format)
                self.assert_fails(2, words, mention, "cast to=u8", stdin=video)
                luma = self.filter("cast to=u16", video, "--plane", "y")
                self.assertEqual(probe(luma)["pix_fmt"], "gray16le")

    def test_planes_of_one_size_stack_in_an_array(self):
        planes = planes_of(raw_of(SMALL_CLIP), 128, 72, (1, 1))
        self.assert_same(self.pool("in", SMALL_CLIP), np.stack(planes, axis=1))

    def test_an_array_becomes_grey_video(self):
        frames = noise((3, 4, 6), np.uint8)
        np.save("x.npy", frames)
        self.call("run", "in", "x.npy", "--rate", 25, "-o", "x.y4m")
        self.assertEqual(raw_of(Path("x.y4m").read_bytes()), frames.tobytes())

    def test_ten_bits_saturate_at_1023_and_that_is_reported(self):
        video = b"YUV4MPEG2 W2 H1 F1:1 Cmono10\nFRAME Ip\n" + np.array([5, 1000], "<u2").tobytes()
        done = self.call("run", "add 100", "-", "--format", "y4m", stdin=video)
        self.assertEqual(np.frombuffer(done.stdout[-4:], "<u2").tolist(), [105, 1023])
        self.assertIn("clipped 1 ", done.stderr)

    def test_what_the_output_cannot_hold_is_refused_with_the_reason(self):
        Path("clip.y4m").write_bytes(clip())
        for chain, output, *mentions in [
            ("cast to=f32", "out.y4m", "f32", "cast to=u8"),
            ("max k=1,3,3", "out.y4m", "chroma of 31x17", "same"),
            ("in", "out.npy", "two sizes", "--plane"),
            ("max k=1,20,20", "out.y4m", "plane u"),
        ]:
            with self.subTest(chain):
                self.assert_fails(2, ["run", chain, "clip.y4m", "-o", output], *mentions)

    def test_a_wrong_header_is_named(self):
        for header, mention in [
            (b"W4 F25:1", "height"),
            (b"W4 H-4", "'H-4'"),
            (b"W4 H4 C410", "'C410'"),
            (b"W99999 H99999", "limit"),
        ]:
            self.assert_fails(1, ["run", "in", "-"], mention, stdin=b"YUV4MPEG2 " + header + b"\n")

    def test_a_truncated_video_keeps_its_whole_frames(self):
        video = clip()
        done = self.call("run", "in", "-", "-o", "out.y4m", stdin=video[:-100], status=1)
        self.assertIn(f"read {FRAMES - 1} whole frames", done.stderr)
        self.assertEqual(raw_of(Path("out.y4m").read_bytes()), raw_of(video)[: -64 * 36 * 3 // 2])

    def test_threads_change_no_byte(self):
        video = ffmpeg("-i", "-", "-s", "854x480", "-pix_fmt", "yuv420p", *Y4M, stdin=SMALL_CLIP)
        Path("clip.y4m").write_bytes(video)
        chain = "p = pad before=1 mode=edge; absdiff p | max k=1,5,5 pad=same"
        plan = self.call("plan", chain, "clip.y4m", "--threads", "3", "--json")
        self.assertEqual(json.loads(plan.stdout)["workers"], 3)
        self.call("run", chain, "clip.y4m", "-o", "one.y4m")
        self.call("run", chain, "clip.y4m", "-o", "three.y4m", "--threads", "3")
        self.assertEqual(Path("one.y4m").read_bytes(), Path("three.y4m").read_bytes())
        self.assert_fails(2, ["run", chain, "clip.y4m", "--threads", "0"], "1 to 256")
