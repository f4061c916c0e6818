"""What holds for every format that is written: it opens again, repeats, and keeps what it can."""

import io
import json
import os
import re
import resource
import signal
import subprocess
import time
import wave
from pathlib import Path

import numpy as np
import soundfile
from support import PATIENCE_SECONDS, PROGRAM, ProgramTest, ffmpeg, noise, receive_until, tool

LOSSLESS = ["wav", "rf64", "w64", "aiff", "caf", "au", "flac"]
THROUGH_FFMPEG = ["ogg", "opus", "mp3", "aac", "m4a", "mov", "mkv", "webm", "avi"]
RATE = 48000
RAW_STEREO = ["-", "--dtype", "i16", "--shape", 2, "--rate", RATE]


def decode_all(names, form="f32le"):
    """The raw content of each file. One ffmpeg reads them all, as it is slow to start."""
    inputs = [word for name in names for word in ("-i", name)]
    outputs = [word for i, _ in enumerate(names) for word in ("-map", i, "-f", form, f"{i}.out")]
    ffmpeg(*inputs, *outputs)
    return [Path(f"{i}.out").read_bytes() for i, _ in enumerate(names)]


def decode_sounds(names, channels):
    return [np.frombuffer(raw, "<f4").reshape(-1, channels) for raw in decode_all(names)]


def probe(name):
    report = tool("ffprobe", "-v", "error", "-of", "json", "-show_streams", f"file:{name}")
    return json.loads(report)["streams"][0]


def to_ports(names):
    """A chain and options that copy the input to each of up to eight files."""
    chain = "".join(f"output p{i} = in; " for i in range(1, len(names))) + "in"
    ports = [f"--port=p{i}={name}" for i, name in enumerate(names) if i > 0]
    return [chain, "-o", names[0], *ports]


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def y4m(header, frames):
    return b"YUV4MPEG2 " + header + b"\n" + b"".join(b"FRAME\n" + f.tobytes() for f in frames)


class WritingTest(ProgramTest):
    def write_all(self, names, *words, **options):
        for first in range(0, len(names), 8):
            done = self.call("run", *to_ports(names[first : first + 8]), *words, **options)
        return done


class Sound(WritingTest):
    def test_any_encoding_and_an_odd_size_come_back_exactly(self):
        samples = np.float32([0.5, -0.25, 0, -1, 0.125])
        np.save("x.npy", samples)
        names = []
        for encoding in ("pcm8", "pcm16", "pcm24", "pcm32", "f32", "f64"):
            kinds = LOSSLESS if encoding in ("pcm8", "pcm16", "pcm24") else LOSSLESS[:-1]
            names += [f"{encoding}.{kind}" for kind in kinds]
            self.write_all(names[-len(kinds) :], "x.npy", "--rate", RATE, "--encoding", encoding)
        for name, decoded in zip(names, decode_sounds(names, 1), strict=True):
            with self.subTest(name):
                self.assert_same(decoded[:, 0], samples)
                self.assert_same(self.pool("in", name)[:, 0], samples)

    def test_containers_keep_length_and_level_and_open_here(self):
        tone = np.float32(0.5 * np.sin(np.arange(RATE // 2) / 9))
        np.save("x.npy", np.stack([tone, 0 * tone], axis=1))
        names = [f"x.{kind}" for kind in [*THROUGH_FFMPEG, "mp4", "mka"]]
        self.assertEqual(self.write_all(names, "x.npy", "--rate", RATE).stderr, "")
        for name, decoded in zip(names, decode_sounds(names, 2), strict=True):
            with self.subTest(name):
                for samples in (decoded, self.pool("in", name)):
                    self.assertTrue(0 <= len(samples) - len(tone) <= 2048, len(samples))
                    energy = np.sum(samples**2, axis=0) / np.sum(tone**2)
                    np.testing.assert_allclose(energy, [1, 0], atol=0.05)

    def test_a_second_codec_takes_what_the_first_cannot(self):
        np.save("x.npy", noise((999, 2)) / 2)
        for name, options, codec in [
            ("x.webm", ["--rate", 44100], "vorbis"),
            ("x.m4a", ["--rate", 44100, "--encoding", "pcm16"], "alac"),
            ("x.mkv", ["--rate", 44100, "--encoding", "f32"], "pcm_f32le"),
        ]:
            self.call("run", "in", "x.npy", "-o", name, *options)
            stream = probe(name)
            self.assertEqual((stream["codec_name"], stream["sample_rate"]), (codec, "44100"))

    def test_what_a_codec_cannot_hold_is_refused_by_name(self):
        for kind, channels, rate, mention in [
            ("ogg", 1, 384000, "384000 Hz"),
            ("opus", 1, 44100, "44100 Hz"),
            ("mp3", 1, 96000, "96000 Hz"),
            ("aac", 1, 1000, "1000 Hz"),
            ("flac", 1, 768000, "768000 Hz"),
            ("flac", 1, 100001, "100001 Hz"),
            ("flac", 9, RATE, "not 9"),
            ("mp3", 3, RATE, "not 3"),
            ("m4a", 9, RATE, "not 9"),
            ("ogg", 65, RATE, "not 65"),
            ("wav", 8, 2_000_000_000, "2000000000 Hz"),
        ]:
            with self.subTest(kind=kind, mention=mention):
                np.save("x.npy", noise((9, channels)))
                words = ["run", "in", "x.npy", "--rate", rate, "-o", f"x.{kind}"]
                self.assert_fails(2, words, kind, mention)

    def test_an_empty_result_opens_again_or_is_refused(self):
        np.save("x.npy", noise((0, 2)))
        names = [f"x.{kind}" for kind in LOSSLESS if kind not in ("w64", "au")]
        self.write_all(names, "x.npy", "--rate", RATE)
        self.assertEqual(decode_all(names), [b""] * len(names))
        for name in names:
            self.assertEqual(self.pool("in", name).shape, (0, 2))
        for kind in ["w64", "au", *THROUGH_FFMPEG]:
            words = ["run", "in", "x.npy", "--rate", RATE, "-o", f"x.{kind}"]
            self.assert_fails(2, words, "no frames", kind)

    def test_the_same_run_gives_the_same_bytes_a_second_later(self):
        np.save("sound.npy", noise((999, 2)) / 2)
        np.save("video.npy", noise((3, 16, 16), np.uint8))
        sounds = [f"x.{kind}" for kind in LOSSLESS + THROUGH_FFMPEG]
        videos = [f"v.{kind}" for kind in ("mp4", "mkv", "webm", "avi")]

        def contents():
            self.write_all(sounds, "sound.npy", "--rate", RATE)
            self.write_all(videos, "video.npy", "--rate", 25)
            return {name: Path(name).read_bytes() for name in sounds + videos}

        first = contents()
        time.sleep(1 - time.time() % 1)
        self.assertEqual([name for name, second in contents().items() if second != first[name]], [])

    def test_a_name_is_only_a_name_to_ffmpeg(self):
        folder = Path("-concat:a|b %d")
        folder.mkdir()
        name = folder / "pipe:1 $x.m4a"
        self.call("run", "in", *RAW_STEREO, f"--output={name}", stdin=bytes(400))
        self.assertEqual(list(folder.iterdir()), [name])
        self.assertEqual(probe(name)["codec_name"], "aac")

    def test_without_ffmpeg_the_message_says_so_and_lossless_sound_needs_none(self):
        options = {"stdin": bytes(400), "env": os.environ | {"PATH": os.getcwd()}}
        self.assert_fails(1, ["run", "in", *RAW_STEREO, "-o", "x.ogg"], "install", **options)
        self.write_all([f"x.{kind}" for kind in LOSSLESS], *RAW_STEREO, **options)


class Speakers(WritingTest):
    def write_tones(self, layout, channels):
        """in.wav, with a pitch of its own on each channel. That on the LFE is low enough for it."""
        self.pitches = [50 if i == 3 else 300 + 100 * i for i in range(channels)]
        tones = 0.2 * np.sin(2 * np.pi * np.outer(np.arange(RATE // 5) / RATE, self.pitches))
        np.save("in.npy", np.float32(tones))
        if layout:
            form = ["-f", "f64le", "-ar", RATE, "-channel_layout", layout, "-ac", channels]
            ffmpeg(*form, "-i", "-", "in.wav", stdin=tones.tobytes())

    def assert_in_order(self, names):
        for name, decoded in zip(names, decode_sounds(names, len(self.pitches)), strict=True):
            with self.subTest(name):
                heard = np.abs(np.fft.rfft(decoded, RATE, axis=0)).argmax(axis=0)
                np.testing.assert_allclose(heard, self.pitches, atol=5)

    def test_each_channel_stays_on_its_speaker(self):
        names = [f"x.{kind}" for kind in ("ogg", "opus", "m4a", "flac", "mkv", "wav", "caf")]
        for layout, channels in [("3.0", 3), ("quad", 4), ("5.1", 6), ("5.1(side)", 6), ("7.1", 8)]:
            with self.subTest(layout):
                self.write_tones(layout, channels)
                self.write_all(names, "in.wav")
                self.assert_in_order(names)

    def test_channels_without_names_keep_their_order(self):
        for channels in (4, 5, 7, 16):
            with self.subTest(channels):
                self.write_tones(None, channels)
                self.write_all(["x.ogg", "x.opus", "x.mkv"], "in.npy", "--rate", RATE)
                self.assert_in_order(["x.ogg", "x.opus", "x.mkv"])

    def test_the_layout_is_named_in_the_output(self):
        names = [f"x.{kind}" for kind in LOSSLESS if kind != "au"]
        for layout, channels in [("quad", 4), ("2.1", 3)]:
            self.write_tones(layout, channels)
            self.write_all(names, "in.wav")
            Path("piped").write_bytes(self.call("run", "in", "in.wav", "--format", "wav").stdout)
            inputs = [word for name in [*names, "piped"] for word in ("-i", name)]
            told = subprocess.run(["ffmpeg", *inputs], capture_output=True, text=True, check=False)
            self.assertEqual(re.findall(r" Hz, (.*?),", told.stderr), [layout] * (len(names) + 1))
            self.assertNotIn("Guessed", told.stderr)

    def test_a_layout_that_a_format_lacks_is_refused_or_told(self):
        self.write_tones("2.1", 3)
        for name in ("x.ogg", "x.opus", "x.webm"):
            self.assert_fails(2, ["run", "in", "in.wav", "-o", name], "FL+FR+LFE")
        self.assertIn("FL+FR+LFE", self.call("run", "in", "in.wav", "-o", "x.au").stderr)


class Video(WritingTest):
    def test_containers_keep_frames_rate_and_values(self):
        frames = np.uint8([40, 90, 140, 190]).repeat(48 * 16 * 3 // 2).reshape(4, -1)
        names = [f"x.{kind}" for kind in ("mp4", "mov", "mkv", "webm", "avi")]
        video = y4m(b"W48 H16 F30000:1001 A4:3 C420", frames)
        Path("in.y4m").write_bytes(video)
        self.write_all(names, "in.y4m")
        Path("piped.mp4").write_bytes(self.call("run", "in", "in.y4m", "--format", "mp4").stdout)
        for name in [*names, "piped.mp4"]:
            with self.subTest(name):
                self.call("run", "in", name, "-o", "back.y4m")
                header, body = Path("back.y4m").read_bytes().split(b"\n", 1)
                self.assertRegex(header, b"W48 H16 F30000:1001 .* A4:3")
                back = np.frombuffer(body, np.uint8).reshape(4, -1)[:, 6:]
                np.testing.assert_allclose(back, frames, atol=2)

    def test_grey_and_colour_look_the_same_afterwards(self):
        luma = np.full((2, 16, 16), 200, np.uint8)
        deep = luma.astype("<u2") << 6
        Path("limited.y4m").write_bytes(y4m(b"W16 H16 F25:1 Cmono XCOLORRANGE=LIMITED", luma))
        Path("full.y4m").write_bytes(y4m(b"W16 H16 F25:1 Cmono XCOLORRANGE=FULL", luma))
        Path("deep.y4m").write_bytes(y4m(b"W16 H16 F25:1 Cmono14", deep))
        np.save("odd.npy", luma[:, 1:, 1:])
        np.save("rgb.npy", np.broadcast_to(np.uint8([200, 30, 90]), (2, 16, 16, 3)))
        stretched = (200 - 16) * 255 / 219
        for name, color in [
            ("limited.y4m", stretched),
            ("full.y4m", 200),
            ("deep.y4m", stretched),
            ("odd.npy", 200),
            ("rgb.npy", [200, 30, 90]),
        ]:
            with self.subTest(name):
                self.call("run", "in", name, "--rate", 25, "-o", "x.mp4")
                shown = ffmpeg("-i", "x.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
                pixels = np.frombuffer(shown, np.uint8).reshape(-1, 3)
                self.assertEqual(len(pixels), 2 * (15 if name == "odd.npy" else 16) ** 2)
                np.testing.assert_allclose(pixels, np.broadcast_to(color, pixels.shape), atol=3)

    def test_what_video_cannot_hold_is_refused(self):
        for array, rate, mention in [
            (noise((2, 4, 4)), 25, "cast to=u8"),
            (noise((2, 4, 4, 2), np.uint8), 25, "u8 [4,4,2]"),
            (noise((2, 4, 4), np.uint8), 8000, "8000"),
            (noise((0, 4, 4), np.uint8), 25, "no frames"),
        ]:
            np.save("x.npy", array)
            self.assert_fails(2, ["run", "in", "x.npy", "--rate", rate, "-o", "x.mp4"], mention)

    def test_a_depth_that_ffmpeg_lacks_is_scaled_to_16_bits(self):
        for bits in range(9, 17):
            white, middle = 2**bits - 1, 2 ** (bits - 1)
            frames = np.array([[white, middle, middle]], "<u2")
            for tag, top in [(b"FULL", 65535), (b"LIMITED", white << 16 - bits)]:
                video = y4m(b"W1 H1 F1:1 C444p%d XCOLORRANGE=%s" % (bits, tag), frames)
                for plane, known, before, after in [
                    (["--plane", "y"], (9, 10, 12, 16), [white], [top]),
                    ([], (9, 10, 12, 14, 16), [white, middle, middle], [top, 32768, 32768]),
                ]:
                    done = self.call("run", "in", "-", "--format", "y4m", *plane, stdin=video)
                    header, body = done.stdout.split(b"\nFRAME\n")
                    depth = int(re.search(rb" C(?:mono|444p)(\d+)", header)[1])
                    expected = (bits, before) if bits in known else (16, after)
                    self.assertEqual((depth, np.frombuffer(body, "<u2").tolist()), expected)


class StandardOutput(WritingTest):
    def cut_inputs(self):
        """Files and pipes that promise more than they hold."""
        for kind in ("wav", "flac", "mp3", "npy"):
            self.call(
                "run", "in", *RAW_STEREO, "-o", f"x.{kind}", stdin=bytes(noise(RATE * 2, "i2"))
            )
            cut = Path(f"x.{kind}").read_bytes()[: os.path.getsize(f"x.{kind}") // 2]
            Path(f"x.{kind}").write_bytes(cut)
            yield f"x.{kind}", cut
            yield "-", cut

    def test_a_header_never_promises_what_does_not_follow(self):
        for path, cut in self.cut_inputs():
            with self.subTest(path=path, start=cut[:4]):
                words = ["run", "in", path, "--rate", RATE, "--format"]
                array = np.load(io.BytesIO(self.call(*words, "npy", stdin=cut, status=1).stdout))
                self.assertGreater(len(array), 0)
                sound = self.call(*words, "wav", stdin=cut, status=1).stdout
                head, rest = sound.split(b"data", 1)
                for size, following in [(head[4:8], len(sound) - 8), (rest[:4], len(rest) - 4)]:
                    self.assertIn(int.from_bytes(size, "little"), (following, 2**32 - 1))

    def test_a_wav_states_its_length_when_that_is_certain(self):
        np.save("x.npy", noise((5, 1), np.uint8))
        sound = self.call("run", "in", "x.npy", "--rate", RATE, "--format", "wav").stdout
        with wave.open(io.BytesIO(sound)) as file:
            self.assertEqual((file.getnframes(), len(sound)), (5, 44 + 6))

    def test_a_redirected_file_gets_its_length_wherever_it_starts(self):
        for kind in ("wav", "flac"):
            self.call("run", "in", *RAW_STEREO, "-o", f"x.{kind}", stdin=bytes(400))
            with open("all", "wb", buffering=0) as file:
                file.write(b"before")
                self.start("run", "in", *RAW_STEREO, "--format", kind, stdout=file).communicate(
                    bytes(400)
                )
                file.write(b"after")
            self.assertEqual(soundfile.info(f"x.{kind}").frames, 100)
            expected = b"before" + Path(f"x.{kind}").read_bytes() + b"after"
            self.assertEqual(Path("all").read_bytes(), expected)

    def test_a_pipe_that_closes_behind_ffmpeg_ends_the_program_quietly(self):
        with open("/dev/zero", "rb") as zeros:
            process = self.start("run", "in", *RAW_STEREO, "--format", "mp3", stdin=zeros)
        receive_until(process.stdout, b"\xff")
        process.stdout.close()
        self.assertEqual((process.wait(PATIENCE_SECONDS), process.stderr.read()), (0, b""))


class WhatAPipeBrought(WritingTest):
    LIMIT = 100_001
    SAMPLES = noise((10 * RATE, 2), np.int16)

    def fill_disk(self, chain, name, *options, stdin=None):
        """The name of what is kept."""
        Path(name).write_text("precious")
        done = self.call(
            *["run", chain, "-o", name, *(options or RAW_STEREO)],
            stdin=stdin or self.SAMPLES.tobytes(),
            status=1,
            preexec_fn=limit_files_to(self.LIMIT),
        )
        kept = name.replace(".", ".partial.")
        self.assertRegex(done.stderr, f"(?s)too large.*'{kept}'")
        self.assertEqual(Path(name).read_text(), "precious")
        self.assertGreater(os.path.getsize(kept), 0.8 * self.LIMIT)
        return kept

    def assert_is_start_of(self, kept, whole):
        self.assert_same(kept, whole[: len(kept)])

    def test_a_full_disk_keeps_whole_frames_of_lossless_sound(self):
        names = [self.fill_disk("in", f"x.{kind}") for kind in LOSSLESS]
        for name, decoded in zip(names, decode_sounds(names, 2), strict=True):
            with self.subTest(name):
                self.assertGreater(len(decoded), self.LIMIT // 5)
                self.assert_is_start_of(decoded, np.float32(self.SAMPLES / 32768))
                self.assert_same(self.pool("in", name), decoded)

    def test_a_full_disk_keeps_what_ffmpeg_wrote(self):
        names = [self.fill_disk("in", f"x.{kind}") for kind in ("ogg", "mp3", "m4a", "mkv")]
        for decoded in decode_sounds(names, 2):
            self.assertGreater(len(decoded), self.LIMIT // 6)

    def test_a_full_disk_keeps_arrays_tables_and_video(self):
        self.assert_is_start_of(np.load(self.fill_disk("in", "x.npy")), self.SAMPLES)
        raw = np.fromfile(self.fill_disk("in", "x.raw"), np.int16)
        self.assert_is_start_of(raw.reshape(-1, 2), self.SAMPLES)
        for name, options in [("x.csv", RAW_STEREO), ("events.csv", [*RAW_STEREO, "--events"])]:
            text = Path(self.fill_disk("gt 0", name, *options)).read_bytes()
            whole = self.call("run", "gt 0", *options, stdin=self.SAMPLES[:RATE].tobytes()).stdout
            self.assertTrue(text.endswith(b"\n") and whole.startswith(text))
        frames = noise((200, 32, 32), np.uint8)
        kept = self.fill_disk("in", "x.y4m", "-", stdin=y4m(b"W32 H32 F1:1 Cmono", frames))
        self.assert_is_start_of(self.pool("in", kept), frames)

    def test_a_full_disk_keeps_an_array_with_time_last(self):
        stored = io.BytesIO()
        np.save(stored, np.tile(self.SAMPLES, (2, 1)).T)
        kept = self.fill_disk("in", "x.npy", "-", "--axis", 1, stdin=stored.getvalue())
        self.assert_is_start_of(np.load(kept).T, self.SAMPLES)

    def test_the_other_outputs_are_kept_with_the_one_that_failed(self):
        chain = "output slow = max k=100 s=100; max k=1 indices"
        self.fill_disk(chain, "x.csv", *RAW_STEREO, "--indices", "i.npy", "--port", "slow=s.npy")
        self.assertGreater(len(np.load("i.partial.npy")), 0)
        self.assertGreater(len(np.load("s.partial.npy")), 0)

    def test_a_signal_keeps_a_pipe_that_is_copied_before_it_is_read(self):
        # Each is far more than a pipe holds, so the write returns only once the copy is under way.
        for name, options in [("x.mp3", "-b:a 320k"), ("x.m4a", "-c:a alac -movflags faststart")]:
            with self.subTest(name):
                ffmpeg("-f", "lavfi", "-i", "anoisesrc=d=60:r=48000", *options.split(), name)
                process = self.start("run", "max k=1s s=1s", "-", "-o", f"{name}.npy")
                process.stdin.write(Path(name).read_bytes())
                process.send_signal(signal.SIGTERM)
                self.assertEqual(process.wait(PATIENCE_SECONDS), -signal.SIGTERM)
                self.assertGreater(len(np.load(f"{name}.partial.npy")), 20)

    def test_a_signal_to_the_whole_group_leaves_ffmpeg_to_finish(self):
        names = ["-", "x.ogg", "x.m4a", "x.mkv", "x.flac"]
        process = self.start("run", *to_ports(names), *RAW_STEREO, start_new_session=True)
        process.stdin.write(self.SAMPLES[:1000].tobytes() + np.int16([77, 77]).tobytes())
        receive_until(process.stdout, b",77,77\n")
        os.killpg(process.pid, signal.SIGHUP)
        self.assertEqual(process.wait(PATIENCE_SECONDS), -signal.SIGHUP)
        for decoded in decode_sounds([name.replace(".", ".partial.") for name in names[1:]], 2):
            self.assertGreater(len(decoded), 800)


class Hints(WritingTest):
    def test_a_table_or_a_picture_is_not_sent_to_ffmpeg(self):
        np.save("x.npy", noise(9))
        for name, instead in [("y.json", ".csv"), ("y.npz", ".npy"), ("y.jpg", ".png")]:
            message = self.call("run", "in", "x.npy", "-o", name, status=2).stderr
            self.assertIn(f"write {instead}", message)
            self.assertNotIn("ffmpeg", message)

    def test_the_commands_for_other_formats_work(self):
        np.save("sound.npy", noise((9999, 2)) / 2)
        np.save("video.npy", noise((3, 16, 16), np.uint8))
        for source, name in [
            ("sound.npy --rate 48000", "out.wv"),
            ("video.npy --rate 25", "out.gif"),
        ]:
            message = self.call("run", "in", *source.split(), "-o", name, status=2).stderr
            command = message.splitlines()[-1].replace("pulsepool run CHAIN INPUT", "")
            tool("sh", "-c", f'"$0" run in {source} {command}', PROGRAM)
            self.assertGreater(os.path.getsize(name), 0)

    def test_planes_out_of_step_can_be_written_as_told(self):
        Path("x.y4m").write_bytes(y4m(b"W64 H8 F1:1 C420", noise((1, 768), np.uint8)))
        for chain, padding in [("slice to=16", []), ("max k=1,3,3", ["pad=0,same,same"])]:
            words = ["run", chain, "x.y4m", "-o"]
            message = self.call(*words, "y.y4m", status=2).stderr
            hints = re.findall(r"--\w+ \w+|\.yuv|pad=[\w,]+\w", message)
            self.assertEqual(hints, [*padding, "--plane y", ".yuv"])
            for option in padding:
                self.call("run", f"{chain} {option}", "x.y4m", "-o", "y.y4m")
            self.call(*words, "y.y4m", "--plane", "y")
            self.call(*words, "y.yuv")

    def test_video_is_not_sent_to_an_array_that_cannot_hold_its_planes(self):
        Path("x.y4m").write_bytes(y4m(b"W64 H8 F1:1 C420", noise((1, 768), np.uint8)))
        for name in ("y.y4m", "y.mp4", "y.wav"):
            words = ["run", "cast to=f32", "x.y4m", "-o"]
            message = self.call(*words, name, status=2).stderr
            self.call(*words, "y" + re.search(r"write (\.\w+)", message)[1])

    def test_a_missing_folder_is_told_once_and_can_be_made_as_told(self):
        for name in ("a.npy", "b.npy"):
            np.save(name, noise(9))
        words = ["run", "in", "a.npy", "b.npy", "-o", "it's/new/{name}.npy"]
        [message] = self.call(*words, status=1).stderr.splitlines()
        tool("sh", "-c", message[message.index("mkdir") :])
        self.call(*words)

    def test_a_rate_that_a_codec_lacks_can_be_changed_as_told(self):
        soundfile.write("x.wav", noise(999) / 2, 44100)
        message = self.call("run", "in", "x.wav", "-o", "x.opus", status=2).stderr
        self.call("run", "in", "x.wav", "-o", "x.opus", *message.split()[-2:])
