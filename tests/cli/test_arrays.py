""".npy, raw frames and CSV."""

import io
import itertools
import os
import subprocess
from pathlib import Path

import numpy as np
from support import (
    CLIP,
    ProgramTest,
    ffmpeg,
    measures_memory,
    noise,
    npy_bytes,
    peak_memory_bytes,
    receive_exactly,
    windows,
)

TYPES = ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]


class Npy(ProgramTest):
    def test_every_type_is_kept_in_either_byte_order(self):
        for code, order in itertools.product(TYPES, "<>"):
            with self.subTest(order + code):
                signal = noise((9, 3), np.dtype(code))
                result = self.pool("max k=2", signal.astype(order + code))
                self.assert_same(result, windows(signal, 2).max(-1))

    def test_versions_1_to_3(self):
        signal = noise((5, 2))
        for major in (1, 2, 3):
            self.assert_same(self.pool("in", npy_bytes(signal, (major, 0))), signal)

    def test_any_axis_is_time_in_either_order_from_files_and_pipes(self):
        signal = noise((5, 6, 7))
        for axis, order in itertools.product([0, 1, 2, -1, -3], "CF"):
            stored = np.asarray(signal, order=order)
            np.save("x.npy", stored)
            expected = np.moveaxis(windows(np.moveaxis(signal, axis, 0), 3, 2).max(-1), 0, axis)
            with self.subTest(axis=axis, order=order):
                self.assert_same(self.pool("max k=3 s=2", stored, "--axis", axis), expected)
                self.call("run", "max k=3 s=2", "x.npy", "--axis", axis, "-o", "y.npy")
                self.assert_same(np.load("y.npy"), expected)

    def test_time_last_in_an_array_of_several_slabs(self):
        signal = noise((40, 60001))
        np.save("x.npy", signal)
        self.assert_same(self.pool("abs", "x.npy", "--axis", 1), np.abs(signal))

    def test_time_is_inside_arrays_that_are_long_or_wide_and_whole_or_cut(self):
        for shape, order, dtype in [
            ((2, 700001), "C", np.float32),
            ((9001, 301), "C", np.float32),
            ((70, 71, 999), "C", np.uint8),
            ((5000, 99, 3), "C", np.int16),
            ((4200, 50, 2, 3), "F", np.float64),
        ]:
            axis = 2 if dtype == np.uint8 else 1
            signal = np.asarray(noise(shape, dtype), order=order)
            with self.subTest(shape):
                np.save("x.npy", signal)
                self.assert_same(self.pool("in", "x.npy", "--axis", axis), signal)
                os.truncate("x.npy", os.path.getsize("x.npy") - 1)
                self.call("run", "in", "x.npy", "--axis", axis, "-o", f"{shape}.npy", status=1)
                self.assert_same(np.load(f"{shape}.npy"), np.delete(signal, -1, axis))

    def test_fortran_order_with_many_axes(self):
        signal = np.asfortranarray(noise((2, 3, 4, 5, 6), np.int16))
        for axis in range(5):
            self.assert_same(self.pool("in", signal, "--axis", axis), signal)

    @measures_memory
    def test_time_last_takes_flat_memory_to_read_and_to_write(self):
        for shape in [(500, 30000), (150000, 100)]:
            with self.subTest(shape):
                np.lib.format.open_memmap("x.npy", "w+", "f4", shape)
                process = self.start("run", "abs", "x.npy", "--axis", 1, "--format", "npy")
                receive_exactly(process.stdout, 55_000_000)
                self.assertLess(peak_memory_bytes(process), 35_000_000)

    def test_a_type_may_have_any_name_that_numpy_reads(self):
        names = "<d >f =f4 f8 e |B b >h <H i I l L q Q p float32 float double single half int uint"
        for name in [*names.split(), "int16", "uint8", "ubyte", "short", "intc", "longlong"]:
            with self.subTest(name):
                signal = np.arange(6).astype(name).reshape(3, 2)
                text = f"{{'descr': '{name}', 'fortran_order': False, 'shape': (3, 2)}}\n".encode()
                content = b"\x93NUMPY\1\0" + bytes([len(text), 0]) + text + signal.tobytes()
                expected = np.load(io.BytesIO(content))
                self.assert_same(self.pool("in", content), expected.astype(expected.dtype.name))

    def test_empty_arrays_go_in_and_out(self):
        self.assertEqual(self.pool("max k=2", noise((0, 3))).shape, (0, 3))
        self.assertEqual(self.pool("max k=9", noise((4, 3))).shape, (0, 3))
        self.assertEqual(self.pool("max k=2", noise((3, 0)), "--axis", 1).shape, (3, 0))

    def test_a_mask_is_bytes(self):
        self.assert_same(self.pool("max k=2", np.array([True, False, False])), np.uint8([1, 0]))

    def test_extensions_match_in_any_case(self):
        Path("X.NPY").write_bytes(npy_bytes(np.array([-2])))
        self.call("run", "abs", "X.NPY", "-o", "Y.Npy")
        self.assertEqual(np.load("Y.Npy").tolist(), [2])

    def test_arrays_that_cannot_be_pooled_say_what_to_save(self):
        for array, mention in [
            (np.zeros(3, complex), "numpy.abs"),
            (np.zeros(3, "f4,i2"), "one field"),
            (np.array(["a"]), "astype"),
            (np.array(1.0), "reshape"),
            (np.zeros((1,) * 9), "8 axes"),
        ]:
            with self.subTest(mention):
                self.assert_fails(1, ["run", "abs", "-"], mention, stdin=npy_bytes(array))

    def test_an_axis_that_the_array_lacks_is_refused(self):
        self.assert_fails(2, ["run", "abs", "-", "--axis", 2], "2", stdin=npy_bytes(noise((2, 2))))

    def test_a_truncated_array_keeps_its_whole_frames(self):
        signal = noise((10, 2))
        cut = npy_bytes(signal)[:-20]
        Path("cut.npy").write_bytes(cut)
        for path in ("cut.npy", "-"):
            done = self.call("run", "in", path, "-o", "out.npy", stdin=cut, status=1)
            self.assertIn("read 7 of 10 frames", done.stderr)
            self.assert_same(np.load("out.npy"), signal[:7])
            os.remove("out.npy")


class Raw(ProgramTest):
    def test_rgb_from_ffmpeg(self):
        rgb = ffmpeg(
            "-i",
            CLIP,
            *["-frames:v", "4", "-s", "33x18", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"],
        )
        options = ["--dtype", "u8", "--shape", "18,33,3", "--format", "raw"]
        done = self.call("run", "max k=2", "-", *options, stdin=rgb)
        frames = np.frombuffer(rgb, np.uint8).reshape(4, -1)
        self.assertEqual(done.stdout, windows(frames, 2).max(-1).tobytes())

    def test_pcm_keeps_its_type(self):
        pcm = noise((50, 2), np.int16)
        result = self.pool("min k=5", pcm.tobytes(), "--dtype", "i16", "--shape", 2)
        self.assert_same(result, windows(pcm, 5).min(-1))

    def test_a_partial_frame_casts_doubt_on_the_shape(self):
        done = self.call("run", "in", "-", "--dtype", "i16", "--shape", 2, stdin=bytes(7), status=1)
        self.assertIn("1 whole frame, then 3 of the 4 bytes", done.stderr)

    def test_raw_frames_must_be_described_and_others_must_not(self):
        Path("x.pcm").write_bytes(bytes(64))
        np.save("x.npy", noise(4))
        self.assert_fails(2, ["run", "in", "x.pcm"], "--dtype")
        self.assert_fails(2, ["run", "in", "x.npy", "--dtype", "f32"], "has a header")

    def test_no_audio_file_is_taken_for_raw_frames(self):
        np.save("x.npy", noise((480, 2)))
        for kind in ("wav", "rf64", "w64", "aiff", "caf", "au", "flac", "ogg", "opus", "mp3"):
            with self.subTest(kind):
                self.call("run", "in", "x.npy", "--rate", 48000, "-o", f"x.{kind}")
                self.assert_fails(2, ["run", "in", f"x.{kind}", "--dtype", "u8"], "has a header")
        tagged = ffmpeg("-i", "x.wav", "-f", "mp3", "-")
        self.assert_fails(2, ["run", "in", "-", "--dtype", "u8"], "has a header", stdin=tagged)
        Path("flac.bin").write_bytes(Path("x.flac").read_bytes())
        self.assert_same(self.pool("in", "flac.bin"), self.pool("in", "x.flac"))


class Csv(ProgramTest):
    def lines(self, chain, array, *options):
        return (
            self.call("run", chain, "-", *options, stdin=npy_bytes(array)).stdout.decode().split()
        )

    def test_lines_start_with_the_time_or_else_the_input_frame(self):
        signal = np.arange(8).reshape(4, 2)
        timed = self.lines("max k=2 s=2", signal, "--rate", 8)
        self.assertEqual(timed, ["time,value_0,value_1", "0,2,3", "0.25,6,7"])
        self.assertEqual(self.lines("max k=2 s=2", signal[:, 0]), ["frame,value", "0,2", "2,6"])

    def test_no_frames_leave_the_header(self):
        self.assertEqual(self.lines("max k=9", np.zeros(2)), ["frame,value"])

    def test_digits_read_back_to_the_same_bits(self):
        for dtype in map(np.dtype, TYPES):
            with self.subTest(dtype):
                cells = noise(2000 * dtype.itemsize, np.uint8).view(dtype)
                cells = cells[cells == cells]
                parse = float if dtype.kind == "f" else int
                read = [parse(line.split(",")[1]) for line in self.lines("in", cells)[1:]]
                self.assertEqual(np.array(read, dtype).tobytes(), cells.tobytes())

    def test_special_values_are_spelled_as_numpy_reads_them(self):
        cells = np.array([[-np.nan, np.inf, -np.inf, -0.0]])
        self.assertEqual(self.lines("in", cells)[1], "0,nan,inf,-inf,-0")

    def test_the_decimal_mark_is_a_point_in_a_locale_with_a_comma(self):
        source = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
        Path("comma.txt").write_text(source)
        # It warns of the categories left out, and fails for that, but writes the locale.
        subprocess.run(
            ["localedef", "-c", "-i", "comma.txt", "./comma"], capture_output=True, check=False
        )
        german = os.environ | {"LOCPATH": os.getcwd(), "LC_NUMERIC": "comma", "LC_ALL": ""}
        mark = subprocess.check_output(["locale", "decimal_point"], env=german)
        self.assertEqual(mark, b",\n")
        words = ["run", "mul 0.5", "-", "--rate", "2.5"]
        done = self.call(*words, stdin=npy_bytes(np.ones(2)), env=german)
        self.assertEqual(done.stdout, b"time,value\n0,0.5\n0.4,0.5\n")
