"""Pipes that stay open: results arrive as the input does, in memory that does not grow."""

import time

import numpy as np
from support import (
    RECORDING,
    ProgramTest,
    ffmpeg,
    measures_memory,
    npy_bytes,
    peak_memory_bytes,
    receive_all,
    receive_exactly,
    receive_until,
)

MEGABYTE = 1_000_000


def endless_wav_header():
    return ffmpeg(*["-f", "s16le", "-ar", "1000", "-ac", "2", "-i", "-", "-f", "wav", "-"])


class OpenPipes(ProgramTest):
    def test_each_csv_line_leaves_with_the_frame_that_completes_it(self):
        samples = np.arange(1, 7, dtype="<i2").repeat(2).reshape(3, 2, 2) * 4096
        for name, header, options, scale in [
            ("raw", b"", ["--dtype", "i16", "--shape", 2], 1),
            ("npy", npy_bytes(samples.reshape(6, 2))[: -samples.nbytes], [], 1),
            ("wav", endless_wav_header(), [], 32768),
        ]:
            with self.subTest(name):
                process = self.start("run", "max k=2 s=2", "-", *options)
                process.stdin.write(header)
                for pair in samples:
                    process.stdin.write(pair.tobytes())
                    receive_until(process.stdout, f",{pair.max() / scale:g}\n".encode())

    def test_compressed_audio_is_decoded_as_it_comes(self):
        for kind in ("flac", "mp3", "ogg", "opus", "adts", "au"):
            with self.subTest(kind):
                stream = ffmpeg("-stream_loop", 1, "-i", RECORDING, "-f", kind, "-")
                process = self.start("run", "max k=100ms s=100ms", "-")
                process.stdin.write(stream[: len(stream) * 4 // 5])
                receive_until(process.stdout, b"\n0.5,")

    def test_each_video_frame_leaves_with_the_frame_that_completes_it(self):
        process = self.start("run", "max k=2 pad=causal", "-", "--format", "y4m")
        process.stdin.write(b"YUV4MPEG2 W2 H1 F25:1 Cmono\n")
        for sent, expected in [(b"ad", b"ad"), (b"cb", b"cd"), (b"aa", b"cb")]:
            process.stdin.write(b"FRAME\n" + sent)
            receive_until(process.stdout, b"FRAME\n" + expected)

    def test_a_closed_pipe_ends_the_program_quietly(self):
        for kind in ("csv", "wav", "npy", "flac"):
            with self.subTest(kind), open("/dev/zero", "rb") as zeros:
                words = ["-", "--dtype", "i16", "--rate", 8000, "--format", kind]
                words = [RECORDING, "--format", kind] if kind == "npy" else words
                process = self.start("run", "delay n=1000000", *words, stdin=zeros)
                receive_exactly(process.stdout, 10)
                process.stdout.close()
                self.assertEqual((receive_all(process.stderr), process.wait()), (b"", 0))


class StoredPipes(ProgramTest):
    def test_a_median_of_all_time_finds_the_length_of_a_pipe(self):
        samples = np.random.default_rng(1).integers(-9999, 9999, (20001, 2)).astype("<i2")
        for name, header, options, scale in [
            ("raw", b"", ["--dtype", "i16", "--shape", 2], 1),
            ("wav", endless_wav_header(), [], 32768),
        ]:
            with self.subTest(name):
                words = ["run", "median k=all", "-", "-o", "out.npy", *options]
                self.call(*words, stdin=header + samples.tobytes())
                self.assertEqual(list(np.load("out.npy")[0] * scale), list(np.median(samples, 0)))

    def test_so_does_a_video_with_a_damaged_end(self):
        frames = np.random.default_rng(1).integers(0, 255, (5, 24), dtype=np.uint8)
        video = b"YUV4MPEG2 W4 H4 F1:1 C420jpeg\n" + b"".join(b"FRAME\n" + bytes(f) for f in frames)
        words = ["run", "median k=all", "-", "--format", "y4m"]
        done = self.call(*words, stdin=video + b"FRAME\nab", status=1)
        self.assertIn("truncated", done.stderr)
        self.assertEqual(list(done.stdout[-24:]), list(np.median(frames, 0)))


@measures_memory
class Memory(ProgramTest):
    def test_audio_and_arrays_stream_in_under_20_megabytes(self):
        frames = 50 << 20
        array_header = npy_bytes(np.zeros((0, 2), "<i2")).replace(
            b"(0, 2), }       ", b"(%d, 2), }" % frames
        )
        for header in (endless_wav_header(), array_header):
            process = self.start("run", "avg k=2048 s=512", "-", "-o", "out.npy")
            process.stdin.write(header)
            for _ in range(40):
                process.stdin.write(bytes(4 << 20))
            self.assertLess(peak_memory_bytes(process), 20 * MEGABYTE)

    def peak_of_avg_8(self, width, height):
        """Also holds each result to arrive before the next frame is sent."""
        process = self.start("run", "avg k=8", "-", "--format", "raw")
        process.stdin.write(b"YUV4MPEG2 W%d H%d F30:1 C420\n" % (width, height))
        size = width * height * 3 // 2
        for frame in range(24):
            process.stdin.write(b"FRAME\n" + bytes([2 * frame]) * size)
            if frame >= 7:
                self.assertEqual(receive_exactly(process.stdout, size).count(2 * frame - 7), size)
        return peak_memory_bytes(process)

    def test_1080p_takes_the_frames_of_the_window_and_a_few(self):
        growth = self.peak_of_avg_8(1920, 1080) - self.peak_of_avg_8(2, 2)
        self.assertLess(growth / (1920 * 1080 * 1.5), 8 + 5)


class Progress(ProgramTest):
    def feed_slowly(self, process):
        content = npy_bytes(np.zeros(4, np.uint8))
        process.stdin.write(content[:-3])
        receive_until(process.stdout, b"\n0,0\n")
        time.sleep(0.6)
        process.communicate(content[-3:])

    def test_long_work_shows_speed_and_time_left_and_then_erases_them(self):
        process, terminal = self.start_on_terminal("run", "in", "-", "--rate", 1, "--pulse", 1)
        self.feed_slowly(process)
        shown = receive_all(terminal)
        self.assertRegex(shown, rb"\[#+ *\] +\d+% .* real time, \d+:\d\d left")
        self.assertTrue(shown.endswith(b"\r\033[K"))

    def test_there_is_no_bar_off_a_terminal(self):
        with open("log", "w+b") as log:
            self.feed_slowly(self.start("run", "in", "-", stderr=log))
            self.assertEqual(log.tell(), 0)
