"""Audio as ffmpeg and sox write it, and as they read ours."""

import re
import struct
from pathlib import Path

import numpy as np
import soundfile
from support import RECORDING, ProgramTest, ffmpeg, noise, npy_bytes, tool


def decode(source, channels=2, stdin=b""):
    data = ffmpeg("-i", source, "-f", "f32le", "-", stdin=stdin)
    return np.frombuffer(data, "<f4").reshape(-1, channels)


def encode(outputs):
    """Writes the recording to each name, with that name's options."""
    words = [word for name, options in outputs.items() for word in [*options.split(), name]]
    ffmpeg("-i", RECORDING, *words)


CLEAN = decode(RECORDING)


class Input(ProgramTest):
    def assert_sounds_like_the_recording(self, samples):
        """All of it, though a lossy coder may add a little at either end."""
        self.assertTrue(0 <= len(samples) - len(CLEAN) < 2500, len(samples))
        self.assertAlmostEqual(np.sum(samples**2) / np.sum(CLEAN**2), 1, delta=0.15)

    def test_lossless_files_from_ffmpeg_give_the_same_bits(self):
        outputs = {
            "16.wav": "-metadata title=Amen",
            "24.WAV": "-c:a pcm_s24le",
            "32.wav": "-c:a pcm_s32le",
            "float.wav": "-c:a pcm_f32le",
            "double.wav": "-c:a pcm_f64le",
            "bext.wav": "-write_bext 1",
            "rf64.wav": "-rf64 always",
            "odd.wav": "-rf64 always -write_bext 1 -metadata coding_history=A=PCM1",
            "float.w64": "-c:a pcm_f32le",
            "x.oga": "",
            "alac.m4a": "-c:a alac",
            "alac.caf": "-c:a alac",
            "x.aiff": "",
            "x.caf": "",
            "x.flac": "",
            "24.flac": "-sample_fmt s32",
            "x.au": "",
            "misnamed.mp3": "-f wav",
        }
        encode(outputs)
        Path("bw64.wav").write_bytes(b"BW64" + Path("rf64.wav").read_bytes()[4:])
        for name in [*outputs, "bw64.wav"]:
            with self.subTest(name):
                self.assert_same(self.by_path_and_pipe(name), CLEAN)

    def test_lossless_files_from_sox_give_the_same_bits(self):
        for *options, name in [
            ["x.wav"],
            ["-b", 24, "24.wav"],
            ["-e", "float", "float.wav"],
            ["-B", "rifx.wav"],
            ["x.aiff"],
            ["x.aifc"],
            ["x.w64"],
            ["x.caf"],
            ["x.flac"],
        ]:
            with self.subTest(name):
                tool("sox", RECORDING, *options, name)
                self.assert_same(self.by_path_and_pipe(name), CLEAN)

    def test_streams_with_no_length_in_their_header_are_read_whole_even_once_saved(self):
        pcm = ffmpeg("-i", RECORDING, "-f", "s16le", "-")
        raw = ["-t", "raw", "-r", "44100", "-c", "2", "-e", "signed", "-b", "16", "-L", "-"]
        streams = {}
        for kind in ("wav", "aiff", "caf", "flac", "au", "w64", "wav -rf64 always"):
            streams[f"ffmpeg {kind}"] = ffmpeg("-i", RECORDING, "-f", *kind.split(), "-")
        for kind in ("wav", "aiff", "flac", "au"):
            streams[f"sox {kind}"] = tool("sox", *raw, "-t", kind, "-", stdin=pcm)
        for name, stream in streams.items():
            with self.subTest(name):
                Path("saved").write_bytes(stream)
                self.assert_same(self.by_path_and_pipe("saved"), CLEAN)

    def test_lossy_files_are_read_whole(self):
        outputs = {
            "x.ogg": "-c:a libvorbis",
            "x.mp3": "",
            "untagged.mp3": "-id3v2_version 0",
            "ulaw.wav": "-c:a pcm_mulaw",
            "adpcm.wav": "-c:a adpcm_ima_wav",
            "8.wav": "-c:a pcm_u8",
        }
        encode(outputs | {"x.opus": "-af asetrate=48000"})
        for name in [*outputs, "x.opus"]:
            with self.subTest(name):
                self.assert_sounds_like_the_recording(self.by_path_and_pipe(name))

    def test_other_codecs_neither_lose_nor_invent_frames_at_the_end_of_a_pipe(self):
        for pair in [
            "CAF:ALAC_16",
            "W64:IMA_ADPCM",
            "WAV:GSM610",
            "AU:G721_32",
            "SDS:PCM_16",
            "VOC:PCM_U8",
            "SVX:PCM_S8",
            "NIST:PCM_16",
        ]:
            with self.subTest(pair):
                container, codec = pair.split(":")
                soundfile.write("x", CLEAN[:30000, 0], 8000, codec, format=container)
                expected, _ = soundfile.read("x", 40000, dtype="float32", always_2d=True)
                self.assert_same(self.by_path_and_pipe("x"), expected)

    def test_adpcm_under_a_placeholder_length_ends_with_its_bytes(self):
        Path("saved").write_bytes(ffmpeg("-i", RECORDING, "-c:a", "adpcm_ms", "-f", "wav", "-"))
        self.assert_sounds_like_the_recording(self.by_path_and_pipe("saved"))

    def test_so_does_mp3_in_a_wav(self):
        Path("saved").write_bytes(ffmpeg("-i", RECORDING, "-c:a", "mp3", "-f", "wav", "-"))
        self.assert_sounds_like_the_recording(self.by_path_and_pipe("saved"))

    def test_an_mp3_of_one_packet_has_its_length(self):
        ffmpeg("-f", "lavfi", "-i", "sine=d=0.01", "x.mp3")
        self.assertEqual(len(self.by_path_and_pipe("x.mp3")), 441)

    def test_a_variable_rate_mp3_without_a_length_header_is_read_whole(self):
        # A loud start makes a length that is estimated from the first frames far too short.
        ffmpeg(
            "-i", RECORDING, *["-af", "apad=pad_dur=8", "-q:a", "0", "-write_xing", "0", "vbr.mp3"]
        )
        expected = len(decode("vbr.mp3"))
        self.assertEqual(len(self.by_path_and_pipe("vbr.mp3")), expected)
        self.assertEqual(len(self.pool("max k=3 s=2 pad=same", "vbr.mp3")), (expected + 1) // 2)

    def test_an_mp3_may_start_with_padding_or_within_a_frame(self):
        stream = ffmpeg(
            "-i", RECORDING, *["-write_xing", "0", "-id3v2_version", "0", "-f", "mp3", "-"]
        )
        whole = self.pool("in", stream)
        Path("padded.mp3").write_bytes(bytes(700) + stream)
        self.assert_same(self.pool("in", "padded.mp3"), whole)
        Path("joined.mp3").write_bytes(stream[5000:])
        np.testing.assert_allclose(
            self.pool("in", "joined.mp3")[-50000:], whole[-50000:], atol=1e-6
        )

    def test_cover_art_is_skipped(self):
        Path("art.rgb").write_bytes(noise((300, 300, 3), np.uint8).tobytes())
        art = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "300x300", "-i", "art.rgb"]
        for name in ("art.mp3", "art.flac"):
            ffmpeg(
                "-i",
                RECORDING,
                *art,
                *["-map", "0", "-map", "1", "-disposition:v", "attached_pic"],
                name,
            )
            self.assert_sounds_like_the_recording(self.by_path_and_pipe(name))

    def test_six_channels_keep_their_order(self):
        pcm = noise((100, 6), np.int16)
        wav = ffmpeg(*["-f", "s16le", "-ac", "6", "-i", "-", "-f", "wav", "-"], stdin=pcm.tobytes())
        self.assert_same(self.pool("in", wav), np.float32(pcm / 32768))

    def test_a_wav_without_samples_is_an_empty_stream(self):
        tool("sox", "-n", "-c", 2, "-b", 16, "none.wav", "trim", 0, 0)
        self.assertEqual(self.by_path_and_pipe("none.wav").shape, (0, 2))

    def test_a_piped_wav_runs_past_its_placeholder_length(self):
        raw = ["-t", "raw", "-r", "8000", "-c", "1", "-e", "float", "-b", "64", "-"]
        headers = {
            2 << 30: tool("sox", *raw, "-t", "wav", "-"),
            4 << 30: ffmpeg(*["-f", "f64le", "-i", "-", "-c:a", "pcm_f64le", "-f", "wav", "-"]),
        }
        silence = bytes(1 << 20)
        for placeholder, header in headers.items():
            process = self.start("run", "max k=all", "-")
            process.stdin.write(header)
            for _ in range(placeholder // len(silence) + 1):
                process.stdin.write(silence)
            output, _ = process.communicate(struct.pack("<d", 0.5))
            self.assertEqual((process.returncode, output), (0, b"time,value\n0,0.5\n"))

    def test_vorbis_and_opus_keep_their_rate_and_length(self):
        for frames in (100, 4001):
            soundfile.write("x.wav", CLEAN[:frames], 16000)
            ffmpeg("-i", "x.wav", "x.ogg", "x.opus")
            for name in ("x.ogg", "x.opus"):
                with self.subTest(name, frames=frames):
                    self.assertEqual(len(self.by_path_and_pipe(name)), frames)
                    self.call("plan", "require rate=16000", name, "--rate", 16000)

    def test_ogg_made_from_a_video_is_read_whole(self):
        # Matroska's time stamps are in milliseconds, so the pages' positions jitter.
        ffmpeg("-f", "lavfi", "-i", "sine=d=8", "film.mkv")
        ffmpeg("-i", "film.mkv", "x.opus", "x.ogg")
        for name in ("x.opus", "x.ogg"):
            np.testing.assert_allclose(self.by_path_and_pipe(name), decode(name, 1), atol=1e-4)

    def test_channels_come_in_wavs_order_with_their_speakers(self):
        tones = "|".join(f"sin(2*PI*{30 + 30 * i}*t)/4" for i in range(8))
        for layout, count, names in [
            ("5.1", 6, ["x.wav", "x.flac", "x.ogg", "x.opus", "x.m4a"]),
            ("7.1", 8, ["x.ogg", "x.opus"]),
            ("6.1", 7, ["x.ogg"]),
            ("3.0", 3, ["x.opus"]),
        ]:
            # The fourth channel is the subwoofer's, so all tones are low.
            source = f"aevalsrc={'|'.join(tones.split('|')[:count])}:c={layout}:s=48000:d=1"
            ffmpeg("-f", "lavfi", "-i", source, *names)
            for name in names:
                with self.subTest(name, layout=layout):
                    spectrum = np.abs(np.fft.rfft(self.pool("in", name)[:48000], axis=0))
                    self.assertEqual(list(spectrum.argmax(0)), [30 + 30 * i for i in range(count)])

    def test_a_caf_with_its_own_order_is_put_in_wavs(self):
        pcm = noise((50, 6), np.int16)
        description = struct.pack(">d4s5I", 8000, b"lpcm", 2, 12, 1, 6, 16)
        centre_first = struct.pack(">3I", 124 << 16 | 6, 0, 0)  # C L R Ls Rs LFE
        chunks = {b"desc": description, b"chan": centre_first, b"data": bytes(4) + pcm.tobytes()}
        body = b"".join(name + struct.pack(">q", len(x)) + x for name, x in chunks.items())
        Path("x.caf").write_bytes(b"caff\0\1\0\0" + body)
        expected = np.float32(pcm[:, [1, 2, 0, 5, 3, 4]] / 32768)
        self.assert_same(self.by_path_and_pipe("x.caf"), expected)


class Output(ProgramTest):
    def write(self, samples, name, *options):
        words = ["run", "in", "-", "--rate", 48000, "-o", name, *options]
        return self.call(*words, stdin=npy_bytes(samples))

    def test_lossless_formats_keep_every_bit(self):
        for name in ("x.wav", "X.FLAC", "x.aif", "x.caf", "x.rf64", "x.w64", "x.au"):
            with self.subTest(name):
                self.assertEqual(self.call("run", "in", RECORDING, "-o", name).stderr, "")
                self.assert_same(decode(name), CLEAN)

    def test_lossy_formats_keep_length_and_level(self):
        for name in ("x.ogg", "x.opus", "x.mp3"):
            with self.subTest(name):
                self.write(CLEAN, name)
                samples = decode(name)
                self.assertAlmostEqual(len(samples), len(CLEAN), delta=1152)
                self.assertAlmostEqual(np.sum(samples**2) / np.sum(CLEAN**2), 1, delta=0.15)

    def test_wav_and_flac_go_down_a_pipe_whether_the_length_is_known_or_not(self):
        endless = ffmpeg("-i", RECORDING, "-f", "wav", "-")
        for kind in ("wav", "flac"):
            for path in (RECORDING, "-"):
                stream = self.call("run", "in", path, "--format", kind, stdin=endless).stdout
                self.assert_same(decode("-", stdin=stream), CLEAN)
                self.assert_same(self.pool("in", stream), CLEAN)

    def test_a_wav_file_of_unknown_length_ends_up_a_plain_one(self):
        endless = ffmpeg("-i", RECORDING, "-f", "wav", "-")
        self.call("run", "in", "-", "-o", "x.wav", stdin=endless)
        self.assertEqual(Path("x.wav").read_bytes()[:4], b"RIFF")
        self.assertEqual(int(tool("sox", "--i", "-s", "x.wav")), len(CLEAN))

    def test_the_rate_follows_the_stride(self):
        self.call("run", "avg k=2 s=2", RECORDING, "-o", "half.wav")
        self.assertEqual(int(tool("sox", "--i", "-r", "half.wav")), 22050)
        self.assertIn(
            "says 86 Hz", self.call("run", "max k=512 s=512", RECORDING, "-o", "x.wav").stderr
        )

    def test_clipping_saturates_and_is_counted(self):
        samples = np.float32([1.5, -3, 0.5, 1, np.nan])
        done = self.write(samples, "x.wav", "--encoding", "pcm16")
        self.assertEqual(re.findall(r"clipped (\d+) .* \(peak (\d+)", done.stderr), [("2", "3")])
        self.assertIn("NaN", done.stderr)
        self.assertEqual(
            (decode("x.wav", 1)[:, 0] * 32768).tolist(), [32767, -32768, 16384, 32767, 0]
        )

    def test_floats_past_full_scale_are_kept_and_reported(self):
        self.assertIn("past full scale", self.write(np.float32([1.5]), "x.wav").stderr)
        self.assertEqual(self.pool("in", "x.wav").tolist(), [[1.5]])

    def test_integers_are_pcm(self):
        pcm = noise((100, 2), np.int16)
        self.write(pcm, "x.wav")
        self.assert_same(decode("x.wav"), np.float32(pcm / 32768))

    def test_what_audio_cannot_hold_is_refused(self):
        np.save("flat.npy", noise(8))
        np.save("cube.npy", noise((8, 2, 2)))
        for words, mention in [
            (["flat.npy", "-o", "x.wav"], "--rate"),
            (["cube.npy", "--rate", 8000, "-o", "x.wav"], "f32 [2,2]"),
            ([RECORDING, "-o", "x.opus"], "44100 Hz"),
            ([RECORDING, "-o", "x.flac", "--encoding", "f32"], "pcm24"),
            ([RECORDING, "--format", "aiff"], "pipe"),
        ]:
            with self.subTest(words):
                self.assert_fails(2, ["run", "in", *words], mention)
