"""Input that comes through ffmpeg, and input that it converts."""

import io
import json
import os
import re
import signal
import socket
from pathlib import Path

import numpy as np
from support import (
    RECORDING,
    ProgramTest,
    ffmpeg,
    noise,
    receive_until,
    tool,
    wait_until,
)

PICTURES = ["-f", "lavfi", "-i", "testsrc2=s=64x48:r=10:d=1"]
TONE = ["-f", "lavfi", "-i", "sine=r=44100:d=1"]


def film(name, *options):
    ffmpeg(*PICTURES, *TONE, *options, name)
    return name


def sound_of(name, *options, channels=1):
    data = ffmpeg("-i", name, *options, "-f", "f32le", "-")
    return np.frombuffer(data, "<f4").reshape(-1, channels)


def luma_of(name, filters="null", shape=(48, 64)):
    data = ffmpeg("-i", name, "-vf", f"{filters},extractplanes=y", "-f", "rawvideo", "-")
    return np.frombuffer(data, np.uint8).reshape(-1, *shape)


class Tracks(ProgramTest):
    def test_each_container_gives_its_pictures_once_and_in_order(self):
        film("source.nut", "-vf", "geq=lum=20*N+20:cb=128", "-c:v", "ffv1")
        names = ["x.mp4", "x.mkv", "x.ts", "x.ogv"]
        ffmpeg("-i", "source.nut", *[word for name in names for word in ("-q:v", 7, name)])
        for name in names:
            with self.subTest(name):
                frames = self.by_path_and_pipe(name, "--plane", "y")
                self.assertEqual([round(x / 20) for x in frames.mean(axis=(1, 2))], [*range(1, 11)])

    def test_the_flag_or_else_the_chain_chooses_the_track(self):
        sound = sound_of(film("x.mp4"))
        self.assert_same(self.by_path_and_pipe("x.mp4", "--track", "audio"), sound)
        self.assert_same(self.pool("require track=audio", "x.mp4"), sound)
        flagged = self.pool("require track=audio", "x.mp4", "--track", "video", "--plane", "y")
        self.assert_same(flagged, luma_of("x.mp4"))
        for recipe in ("whisper", "loudness", "scene-cuts"):
            self.call("run", f"recipe:{recipe}", "x.mp4", "-o", "out.npy")

    def test_what_a_file_lacks_is_refused(self):
        film("both.mp4", "-map", 0, "mute.mp4", "-map", 1, "sound.m4a")
        for path, *options, mention in [
            ("mute.mp4", "--track", "audio", "no sound"),
            ("sound.m4a", "--track", "video", "is sound"),
            (RECORDING, "--size", "4x4", "is for video"),
            ("both.mp4", "--resample", 8000, "--track audio"),
            ("both.mp4", "--plane", "a", "not in"),
            ("both.mp4", "--size", "4", "640x360"),
        ]:
            with self.subTest(options):
                self.assert_fails(2, ["run", "in", path, *options], mention)

    def test_cover_art_is_no_video(self):
        ffmpeg(*PICTURES, "-frames:v", 1, "art.png")
        art = ["-i", "art.png", "-c:v", "copy", "-disposition:v", "attached_pic"]
        ffmpeg(*TONE, *art, "x.m4a")
        self.assert_same(self.pool("in", "x.m4a"), sound_of("x.m4a"))

    def test_any_pixel_format_opens_and_keeps_its_depth_and_range(self):
        expected = {
            "yuyv422": "C422",
            "nv12": "C420",
            "rgb24": "C444",
            "pal8": "C444",
            "gray": "Cmono",
            "yuv420p10le": "C420p10",
            "rgb48le": "C444p16",
        }
        outputs = [["-c:v", "rawvideo", "-pix_fmt", name, f"{name}.nut"] for name in expected]
        ffmpeg(*PICTURES, *[word for output in outputs for word in output], "webcam.mjpeg")
        for name, sampling in expected.items():
            with self.subTest(name):
                video = self.call("run", "in", f"{name}.nut", "--format", "y4m").stdout
                self.assertIn(sampling.encode(), video.split(b"\n")[0])
        self.assert_same(
            self.pool("in", "yuyv422.nut", "--plane", "y"), luma_of("yuyv422.nut", "format=yuv422p")
        )
        full = self.pool("require plane=y range=full", "webcam.mjpeg")
        self.assert_same(full, luma_of("webcam.mjpeg"))

    def test_colours_go_from_container_to_container(self):
        tags = "setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084"
        ffmpeg(*PICTURES, "-vf", tags, "-qp", 0, "x.mp4")
        for name in ("out.mp4", "out.webm"):
            with self.subTest(name):
                self.call("run", "in", "x.mp4", "-o", name)
                found = tool("ffprobe", "-show_streams", name).decode()
                for tag in ("space=bt2020nc", "primaries=bt2020", "transfer=smpte2084"):
                    self.assertIn(f"color_{tag}\n", found)
                self.assertLess(np.abs(luma_of(name) - luma_of("x.mp4").astype(int)).mean(), 3)

    def test_deep_video_of_odd_size_opens(self):
        ffmpeg(*PICTURES, "-s", "33x17", "-pix_fmt", "yuv420p10le", "-c:v", "ffv1", "x.mkv")
        self.assertEqual(self.pool("in", "x.mkv", "--plane", "y").shape, (10, 17, 33))

    def test_frames_that_a_variable_rate_repeats_are_reported_once(self):
        gap = ["-vf", "select='not(between(n,4,6))'", "-fps_mode", "vfr", "-c:v", "ffv1"]
        ffmpeg(*PICTURES, *gap, "x.mkv", "steady.mkv")
        words = ["run", "top = max k=all; in | sub top", "--plane", "y", "-o", "out.npy"]
        self.assertEqual(self.call(*words, "x.mkv").stderr.count("3 frames were repeated"), 1)
        self.assertEqual(len(np.load("out.npy")), 10)
        self.assertEqual(self.call(*words, "steady.mkv").stderr, "")

    def test_chains_that_need_the_length_or_several_passes_work(self):
        ffmpeg(*TONE, "x.m4a", "x.aac", "x.ogg", "x.wav")
        for name, *options in [["x.m4a"], ["x.aac"], ["x.ogg"], ["x.wav", "--resample", 8000]]:
            samples = self.pool("in", name, *options)
            for chain in ("max k=5 s=3 pad=same", "top = max k=all; in | div top"):
                with self.subTest(name, chain=chain):
                    np.save("x.npy", samples)
                    expected = self.pool(chain, "x.npy")
                    self.assert_same(self.by_path_and_pipe(name, *options, chain=chain), expected)

    def test_a_truncated_film_keeps_its_pictures(self):
        for name, *options in [["x.mp4", "-movflags", "faststart"], ["x.mkv"], ["x.avi"]]:
            with self.subTest(name):
                ffmpeg(*PICTURES, "-c:v", "mjpeg", *options, name)
                whole, content = self.pool("in", name, "--plane", "y"), Path(name).read_bytes()
                Path(name).write_bytes(content[: len(content) * 4 // 5])
                done = self.call("run", "in", name, "--plane", "y", "-o", f"{name}.npy", status=1)
                kept = np.load(f"{name}.npy")
                self.assertIn(f"truncated: read {len(kept)} ", done.stderr)
                self.assertGreater(len(kept), 4)
                self.assert_same(kept, whole[: len(kept)])

    def test_a_film_ends_where_its_container_says(self):
        names = ["x.avi", "x.flv", "x.mkv", "x.wmv"]
        film(names[0], *names[1:])
        for name in names:
            whole, content = self.pool("in", name, "--plane", "y"), Path(name).read_bytes()
            # ffmpeg says nothing of a cut between two packets.
            places = tool("ffprobe", "-show_entries", "packet=pos", "-of", "csv=p=0", name)
            cut = max(int(place) for place in re.findall(rb"\d+", places))
            for broken, mention in [(content[:cut], "truncated"), (content * 2, "several files")]:
                Path("broken").write_bytes(broken)
                for path in ("broken", "-"):
                    with self.subTest(name, mention=mention, path=path):
                        words = ["run", "in", path, "--plane", "y", "--format", "npy"]
                        done = self.call(*words, stdin=broken, status=1)
                        self.assertIn(mention, done.stderr)
                        kept = np.load(io.BytesIO(done.stdout))
                        if mention == "several files":
                            self.assert_same(kept, whole)

    def test_an_avi_goes_on_in_further_parts(self):
        content = Path(film("x.avi")).read_bytes()
        part = b"RIFF\x10\0\0\0AVIXLIST\4\0\0\0movi"
        self.call("run", "in", "-", "-o", "out.y4m", stdin=content + part)
        done = self.call("run", "in", "-", "-o", "out.y4m", stdin=content + part[:-2], status=1)
        self.assertIn("truncated", done.stderr)

    def test_gaps_in_a_sound_track_are_reported(self):
        ffmpeg(*TONE, "-af", "aselect='not(between(t,0.25,0.75))'", "gap.mka", "x.mka", "x.ts")
        for name, notice in [("gap.mka", "gaps of about 0.5 s"), ("x.mka", "^$"), ("x.ts", "^$")]:
            with self.subTest(name):
                self.assertRegex(self.call("run", "max k=all", name).stderr, notice)


class Conversion(ProgramTest):
    def test_resampling_is_ffmpegs_whoever_decodes(self):
        ffmpeg("-i", RECORDING, "-c:a", "pcm_f32le", "x.wav", "x.m4a")
        for name in ("x.wav", "x.m4a"):
            expected = sound_of(name, "-ar", 16000, channels=2)
            np.testing.assert_allclose(
                self.by_path_and_pipe(name, "--resample", 16000), expected, atol=1e-6
            )

    def test_resampling_keeps_the_type_of_raw_frames_and_any_channels_apart(self):
        levels = np.arange(11, dtype=np.int16) * 1000
        raw = np.tile(levels, (800, 1)).tobytes()
        options = ["--dtype", "i16", "--shape", 11, "--rate", 8000, "--resample", 4000]
        result = self.pool("in", raw, *options)
        self.assertEqual((result.dtype, result.shape), (np.int16, (400, 11)))
        np.testing.assert_allclose(result[200], levels, atol=2)

    def test_a_truncated_input_is_still_reported(self):
        cut = Path(RECORDING).read_bytes()[:100000]
        words = ["run", "in", "-", "--resample", 8000, "-o", "out.npy"]
        self.assertIn("truncated", self.call(*words, stdin=cut, status=1).stderr)
        self.assertGreater(len(np.load("out.npy")), 4000)

    def test_size_and_rate_of_video(self):
        ffmpeg(*PICTURES, "x.y4m", "x.mp4")
        options = ["--size", "31x20", "--fps", "5"]
        for name in ("x.y4m", "x.mp4"):
            with self.subTest(name):
                expected = luma_of(name, "fps=5,scale=31:20,format=yuv420p", (20, 31))
                self.assert_same(self.by_path_and_pipe(name, *options, "--plane", "y"), expected)
                plan = json.loads(self.call("plan", "in", name, *options, "--json").stdout)
                chroma = plan["planes"]["u"]["input"]
                self.assertEqual((chroma["shape"], chroma["rate"]), ([10, 16], 5))
                faster = self.call("run", "in", name, "--fps", 20, "-o", "out.y4m")
                self.assertIn("repeated", faster.stderr)

    def test_size_and_rate_of_an_array(self):
        colors = noise((4, 1, 1, 3), np.uint8)
        result = self.pool("in", np.tile(colors, (1, 8, 8, 1)), "--size", "4x2")
        np.testing.assert_allclose(result, np.tile(colors, (1, 2, 4, 1)).astype(int), atol=3)
        grey = noise((4, 2, 2), np.uint8)
        self.assert_same(self.pool("in", grey, "--rate", 1, "--fps", 2), grey.repeat(2, 0))


class Child(ProgramTest):
    def test_a_name_is_only_a_name(self):
        ffmpeg(*TONE, "x.m4a")
        expected = self.pool("in", "x.m4a")
        for name in ("-i", "concat:a|b", "pipe:0", "%d.png", "a\n'$(b)\" c.m3u8"):
            with self.subTest(name):
                os.link("x.m4a", name)
                self.call("run", "-o", "out.npy", "--", "in", name)
                self.assert_same(np.load("out.npy"), expected)

    def test_no_file_makes_it_open_another_or_the_network(self):
        ffmpeg(*TONE, "other.ts")
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        listener.setblocking(False)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/x.ts"
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        for name, text in [
            ("near.m3u8", playlist.format(Path("other.ts").resolve())),
            ("far.m3u8", playlist.format(address)),
            ("list.mp4", "ffconcat version 1.0\nfile other.ts\n"),
        ]:
            Path(name).write_text(text)
            for path in (name, "-"):
                with self.subTest(name, path=path):
                    self.assert_fails(1, ["run", "in", path], "playlist", stdin=text.encode())
        self.assertRaises(BlockingIOError, listener.accept)

    def test_without_ffmpeg_only_what_needs_it_fails(self):
        ffmpeg(*TONE, "x.m4a", "x.wav", "x.aiff", "x.flac", "x.ogg", "x.opus")
        bare = {"env": os.environ | {"PATH": os.getcwd()}}
        for words in (["x.m4a"], ["x.wav", "--resample", 8000]):
            self.assert_fails(1, ["run", "in", *words], "install it", **bare)
        self.call("run", "max k=all", "x.wav", "x.aiff", "x.flac", "x.ogg", "x.opus", **bare)

    def test_its_failure_is_ours_with_its_reason(self):
        content = Path(film("x.mp4")).read_bytes()
        Path("x.mp4").write_bytes(content[: len(content) // 2])
        self.assert_fails(1, ["run", "in", "x.mp4"], "moov atom not found")

    def start_decoding(self):
        process = self.start("run", "max k=100ms s=100ms", "-")
        process.stdin.write(ffmpeg("-stream_loop", 1, "-i", RECORDING, "-f", "adts", "-"))
        receive_until(process.stdout, b"\n0.5,")
        [child] = [
            int(stat.parent.name)
            for stat in Path("/proc").glob("[0-9]*/stat")
            if process_fields(stat)[1:2] == [str(process.pid)]
        ]
        return process, child

    def test_it_ends_when_we_are_killed(self):
        process, child = self.start_decoding()
        os.kill(child, signal.SIGSTOP)  # so that it cannot notice its closed pipes
        process.kill()
        wait_until(lambda: process_fields(Path(f"/proc/{child}/stat"))[:1] in ([], ["Z"]))

    def test_we_fail_when_it_is_killed(self):
        process, child = self.start_decoding()
        os.kill(child, signal.SIGKILL)
        receive_until(process.stderr, b"ended by a signal")
        self.assertEqual(process.wait(), 1)

    def test_ctrl_c_keeps_what_it_still_holds(self):
        process, _ = self.start_decoding()
        process.send_signal(signal.SIGINT)
        receive_until(process.stdout, b"\n3.4,")
        self.assertEqual(process.wait(), -signal.SIGINT)


def process_fields(stat):
    """Its state, its parent and so on; none if it has gone."""
    try:
        return stat.read_text().rpartition(")")[2].split()
    except OSError:
        return []
