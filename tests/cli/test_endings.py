"""Where the sound in a file ends: none is dropped in silence, and no metadata is taken for it."""

import os
import re
import shlex
import struct
from pathlib import Path

import numpy as np
from support import RECORDING, ProgramTest, ffmpeg, noise

PCM = noise((3001, 1), np.int16)
SOUND = np.float32(PCM / 32768)
ID3V1 = b"TAG" + b"a title".ljust(125)
ID3V2 = b"ID3\3\0\0\0\0\0\x14" + b"TIT2".ljust(20, b"\1")
COMPRESSED_WAVS = {"adpcm.wav": "-c:a adpcm_ms", "mp3.wav": "-c:a mp3"}


def chunk(name, body, size=None):
    return name + struct.pack("<I", len(body) if size is None else size) + body


def wav(data, size=None, after=b"", bits=16, frame=2):
    form = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, 8000, 8000 * frame, frame, bits))
    return chunk(b"RIFF", b"WAVE" + form + chunk(b"data", bytes(data), size) + after)


def encode(outputs):
    words = [word for name, options in outputs.items() for word in [*options.split(), name]]
    ffmpeg("-i", RECORDING, *words)
    return {name: Path(name).read_bytes() for name in outputs}


class Endings(ProgramTest):
    def read(self, content):
        Path("file").write_bytes(content)
        return self.by_path_and_pipe("file")

    def reported(self, content, mention):
        """What is kept, which is the same from a file and from a pipe, and the file's message."""
        Path("file").write_bytes(content)
        results = []
        for path in ("-", "file"):
            done = self.call("run", "in", path, "-o", "out.npy", stdin=content, status=1)
            self.assertIn(mention, done.stderr)
            results.append(np.load("out.npy"))
            os.remove("out.npy")
        self.assert_same(*results)
        return results[0], done.stderr

    def test_a_truncated_file_exits_1_says_how_much_was_read_and_keeps_that(self):
        names = ["x.wav", "x.w64", "x.aiff", "x.caf", "x.flac", "x.ogg", "x.mp3", "x.mka"]
        outputs = dict.fromkeys(names, "") | {
            "adpcm.wav": "-c:a adpcm_ms",
            "rf64.wav": "-rf64 always",
            "x.m4a": "-movflags faststart",
            "x.opus": "-page_duration 100000",
            "x.oga": "-page_duration 100000",
        }
        files = encode(outputs)
        files["flac of no length"] = ffmpeg("-i", RECORDING, "-f", "flac", "-")
        for name, content in files.items():
            with self.subTest(name):
                whole = self.pool("in", content)
                kept, message = self.reported(content[: len(content) * 4 // 5], "truncated")
                if name != "x.oga":
                    self.assertIn(f"truncated: read {len(kept)} ", message)
                self.assertGreater(len(kept), len(whole) // 2)
                self.assert_same(kept, whole[: len(kept)])

    def test_a_hole_is_reported(self):
        outputs = {"x.flac": ""} | dict.fromkeys(["x.opus", "x.oga"], "-page_duration 100000")
        for name, content in encode(outputs).items():
            with self.subTest(name):
                middle = len(content) // 2
                self.reported(content[:middle] + bytes(200) + content[middle + 200 :], "damaged")

    def test_a_caf_chunk_of_an_impossible_size_is_not_trusted(self):
        [content] = encode({"x.caf": ""}).values()
        at = content.index(b"info") + 4
        for size in (0xEE00001A, 0x10000001A):
            damaged = content[:at] + struct.pack(">Q", size) + content[at + 8 :]
            Path("x.caf").write_bytes(damaged)
            self.assert_fails(1, ["run", "in", "x.caf"], "damaged")
            # In a pipe, ffmpeg finds the next chunk by reading the notes.
            self.assert_same(self.pool("in", damaged), self.pool("in", content))

    def test_joined_files_are_read_where_the_format_allows_it(self):
        for name, content in encode(dict.fromkeys(["x.ogg", "x.opus", "x.mp3"], "")).items():
            with self.subTest(name):
                one, both = self.pool("in", name), self.read(content * 2)
                if name == "x.mp3":  # the padding between the two cannot be told from sound
                    self.assertTrue(0 <= len(both) - 2 * len(one) < 5000)
                else:
                    self.assert_same(both, np.concatenate([one, one]))

    def test_other_joined_files_are_reported(self):
        outputs = dict.fromkeys(["x.wav", "x.w64", "x.aiff", "x.caf", "x.au", "x.flac"], "")
        outputs |= dict.fromkeys(["x.m4a", "x.mka", "x.wma"], "") | {"alac.caf": "-c:a alac"}
        files = encode(outputs | COMPRESSED_WAVS)
        for kind in ("wav", "aiff", "flac"):
            files[f"streamed {kind}"] = ffmpeg("-i", RECORDING, "-f", kind, "-")
        for name, content in files.items():
            with self.subTest(name):
                kept, _ = self.reported(content * 2, "several files")
                self.assert_same(kept, self.pool("in", content))
        stereo, mono = encode({"2.ogg": "", "1.ogg": "-ac 1"}).values()
        self.reported(stereo + mono, "several streams")

    def test_sound_past_a_stale_size_is_reported_and_the_hint_recovers_it(self):
        kept, message = self.reported(wav(PCM, size=2000), "more than its header declares")
        self.assert_same(kept, SOUND[:1000])
        ffmpeg(*shlex.split(re.search(r"ffmpeg (-f .* whole.wav)", message)[1]))
        self.assert_same(self.pool("in", "whole.wav"), SOUND)
        for name, content in encode(
            dict.fromkeys(["x.aiff", "x.au", "x.caf", "x.w64"], "")
        ).items():
            with self.subTest(name):
                self.reported(content + PCM.tobytes(), "more than its header declares")

    def test_the_size_of_compressed_sound_in_a_wav_may_be_stale_or_unset(self):
        for name, content in encode(COMPRESSED_WAVS).items():
            with self.subTest(name):
                header, _, rest = content.partition(b"data")
                stale = header + chunk(b"data", rest[4:], 8192)
                self.reported(stale, "more than its header declares")
                unset = self.read(header + chunk(b"data", rest[4:], 0))
                self.assertEqual(unset.shape, self.pool("in", name).shape)

    def test_flac_blocks_past_the_stated_count_are_reported(self):
        content = bytearray(Path(RECORDING).read_bytes())
        content[22:26] = struct.pack(">I", 5000)
        kept, _ = self.reported(bytes(content), "more than its header declares")
        self.assert_same(kept, self.pool("in", RECORDING)[:5000])

    def test_a_size_that_was_never_set_is_passed_over(self):
        self.assert_same(self.read(wav(PCM, size=0)), SOUND)

    def test_metadata_and_padding_are_no_sound(self):
        notes = chunk(b"LIST", b"INFO" + chunk(b"INAM", b"name"))
        for after in (notes, chunk(b"id3 ", ID3V2), chunk(b"cue ", bytes(4)) + notes):
            for size in (None, 0, 0x7FFF0000, 0xFFFFFFFF):
                with self.subTest(after=after, size=size):
                    self.assert_same(self.read(wav(PCM, size, after)), SOUND)
        for after in (
            chunk(b"odd ", b"abc") + b"\0" + notes,
            ID3V1,
            ID3V2,
            bytes(5000),
            notes[:-3],
        ):
            with self.subTest(after=after[:12]):
                self.assert_same(self.read(wav(PCM) + after), SOUND)
        self.assertEqual(self.read(wav(b"", after=chunk(b"iXML", b"<a/>" * 20))).shape, (0, 1))
        odd = wav(noise(3 * 101, np.uint8), 0x7FFF0000, notes, bits=24, frame=3)
        self.assertEqual(len(self.read(odd)), 101)

    def test_sound_that_starts_like_metadata_is_sound(self):
        data = PCM.tobytes() + b"LIST\4\0\0\0INFx" + PCM.tobytes() + b"LI"
        expected = np.float32(np.frombuffer(data, "<i2")[:, None] / 32768)
        self.assert_same(self.read(wav(data, 0xFFFFFFFF)), expected)

    def test_tags_and_zeros_may_follow_compressed_sound(self):
        for name, content in encode({"x.flac": "", "x.ogg": "", "x.mp3": "-write_xing 0"}).items():
            for after in (ID3V1, bytes(4096)):
                with self.subTest(name, after=after[:3]):
                    self.assert_same(self.read(content + after), self.pool("in", name))

    def test_the_headers_of_a_vocs_blocks_are_no_sound(self):
        encode({"x.voc": "-c:a pcm_s16le", "x.wav": ""})
        self.assert_same(self.by_path_and_pipe("x.voc"), self.pool("in", "x.wav"))

    def test_24_bits_are_found_at_either_end_of_4_bytes(self):
        low = PCM.astype("<i4") * 251
        for stored in (low, low & 0xFFFFFF, low << 8):
            self.assert_same(self.read(wav(stored, bits=24, frame=4)), np.float32(low / 2**23))
