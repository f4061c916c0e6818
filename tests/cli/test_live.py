"""`live` and `devices`, through the real PortAudio. This runs under scripts/virtual-card."""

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
from support import PROGRAM, RECORDING, ProgramTest, receive_all, receive_until, tool, wait_until

VIRTUAL_CARD = Path(__file__).resolve().parents[2] / "scripts/virtual-card"
STEREO = ["--rate", 44100, "--channels", 2]


def frames_recorded(messages):
    return int(re.search(r"pulsepool: (\d+) frames \(", messages)[1])


def with_devices(*definitions):
    Path("alsa.conf").write_text("\n".join(definitions))
    return os.environ | {"ALSA_CONFIG_PATH": str(Path("alsa.conf").resolve())}


class SameBitsAsRun(ProgramTest):
    def test_a_recording_played_into_the_card(self):
        # Several programs listen at once, and each starts at a frame of its own. The chains have no
        # stride, so that their output tells which, and the file is then given as much silence.
        chains = [
            "in",
            "rms k=2048 pad=causal | concat in",
            "stft n=16 hop=1 | mel bands=2 | db | max k=2,2",
        ]
        listeners = [
            self.start("live", chain, *STEREO, "-o", f"{i}.npy") for i, chain in enumerate(chains)
        ]
        wait_until(lambda: sum(path.stat().st_size > 0 for path in Path().iterdir()) == len(chains))
        tool("paplay", "--device=input", "--latency-msec=2000", RECORDING)
        time.sleep(0.5)
        for listener in listeners:
            listener.send_signal(signal.SIGINT)

        for i, chain in enumerate(chains):
            with self.subTest(chain):
                messages = listeners[i].communicate()[1].decode()
                self.assertIn("0 overflows, 0 frames dropped", messages)
                heard = np.load(f"{i}.npy")
                before = (
                    100 + first_change(heard) - first_change(self.pool_amid_silence(chain, 100, 0))
                )
                after = frames_recorded(messages) - before - soundfile.info(RECORDING).frames
                self.assertEqual(
                    heard.tobytes(), self.pool_amid_silence(chain, before, after).tobytes()
                )

    def pool_amid_silence(self, chain, before, after):
        tool("sox", "-D", RECORDING, "played.wav", "pad", f"{before}s", f"{after}s")
        return self.pool(chain, "played.wav")


def first_change(frames):
    return np.nonzero(frames != frames[0])[0][0]


class Ending(ProgramTest):
    def test_duration_gives_exactly_that_many_frames_and_a_report(self):
        done = self.call("live", "add 1 | sum k=all", *STEREO, "--duration", "175ms")
        self.assertEqual(done.stdout, b"time,value_0,value_1\n0,7718,7718\n")
        report = [
            r"pulsepool: 7718 frames \(0.175 s\) of f32 \[2\] at 44100 Hz from 'default'",
            r"  latency +[\d.]+ ms in the device, and the chain waits for the end",
            r"  worst load +[\d.]+%: [\de.-]+ ms for [\d.]+ ms of sound; [\d.]+% on average",
            r"  lost +0 overflows, 0 frames dropped",
        ]
        self.assertRegex(done.stderr, r"\A" + "\n".join(report) + r"\n\Z")

    def test_duration_is_read_as_exactly_as_in_a_chain(self):
        # 175 ms is 7717.5 frames. A double cannot tell the first of these from that tie.
        for duration, frames in [
            ("0.174999999999999999s", 7717),
            ("1/100", 441),
            ("20/2mS", 441),
            ("0.0033333333333333335s", 147),
        ]:
            with self.subTest(duration):
                done = self.call("live", "abs | max k=all", *STEREO, "--duration", duration)
                self.assertIn(f"pulsepool: {frames} frames", done.stderr)

    def test_duration_is_a_known_length_for_same_padding(self):
        done = self.call(
            "live", "max k=481 s=2 pad=same", "--rate", 48000, "--duration", 0.1, "-o", "x.npy"
        )
        self.assertEqual(np.load("x.npy").shape, (2400, 1))
        self.assertIn("5.0 ms of look-ahead", done.stderr)

    def test_a_signal_flushes_the_chain_and_leaves_a_whole_file_even_if_it_comes_twice(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            words = ["max k=100 s=100 ceil indices", "-o", "x.npy", "--indices", "-"]
            process = self.start(
                "live", "pad before=1 after=1000 value=7 | " + words[0], *words[1:]
            )
            receive_until(process.stdout, b"\n0,0\n")
            process.send_signal(number)
            process.send_signal(number)
            frames = frames_recorded(process.communicate()[1].decode())
            result = np.load("x.npy")
            self.assertEqual((process.returncode, os.listdir()), (0, ["x.npy"]))
            self.assertEqual((len(result), result[-1, 0]), (-(-(frames + 1001) // 100), 7))

    def test_a_full_disk_keeps_the_recording(self):
        done = self.call(
            *["live", "add 0.5", "-o", "x.wav"],
            status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10001, 10001)),
        )
        self.assertIn("(2476 frames) are in 'x.partial.wav'", done.stderr)
        self.assertEqual(soundfile.read("x.partial.wav")[0].tolist(), [0.5] * 2476)

    def test_opus_says_which_rate_to_record_at_and_survives_ctrl_c(self):
        words = ["live", "output shown = in; in", "-o", "x.opus", "--port", "shown=-"]
        hint = self.call(*words, status=2).stderr.split()[-2:]
        process = self.start(*words, *hint, start_new_session=True)
        receive_until(process.stdout, b"\n0.1,")
        os.killpg(process.pid, signal.SIGINT)
        frames = frames_recorded(process.communicate()[1].decode())
        self.assertEqual((process.returncode, soundfile.info("x.opus").frames), (0, frames))

    def test_16_bits_open_in_pythons_wave(self):
        self.call("live", "in", *STEREO, "--duration", 0.01, "--encoding", "pcm16", "-o", "x.wav")
        with wave.open("x.wav") as file:
            self.assertEqual(file.getparams()[:4], (2, 2, 44100, 441))

    def test_a_closed_pipe_ends_it_quietly(self):
        process = self.start("live", "abs")
        receive_until(process.stdout, b"time")
        process.stdout.close()
        self.assertEqual((receive_all(process.stderr), process.wait()), (b"", 0))

    def test_when_the_card_vanishes_what_came_is_saved(self):
        words = [
            VIRTUAL_CARD,
            "--unplug-after",
            "0.1",
            PROGRAM,
            "live",
            "pad after=5",
            "-o",
            "x.wav",
        ]
        done = subprocess.run(words, capture_output=True, text=True, timeout=60, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn("'default' stopped sending sound", done.stderr)
        self.assertNotIn("ALSA", done.stderr)
        self.assertEqual(soundfile.info("x.wav").frames, frames_recorded(done.stderr) + 5)

    def test_frames_that_a_stalled_reader_loses_are_counted_and_time_passes_over_them(self):
        # Frames of 16 KiB fill the queue in a tenth of a second.
        doublings = [f"w{i + 1} = w{i} | concat w{i}" for i in range(11)]
        chain = "; ".join(["w0 = cast to=f64", *doublings, "w11 | pad after=1"])
        process = self.start("live", chain, "--rate", 48000, "--duration", 0.25)
        head = receive_until(process.stdout, b"time")
        time.sleep(1.5)
        output, messages = process.communicate()
        lines = (head + output).splitlines()[1:]
        dropped = int(re.search(rb"lost .* (\d+) frames dropped", messages)[1])
        self.assertGreater(dropped, 0)
        self.assertEqual(len(lines) + dropped, 12001)
        self.assertTrue(lines[-1].startswith(b"0.25,"))

    def test_a_chain_too_heavy_for_the_machine_is_reported_though_the_server_hides_it(self):
        process = self.start("live", "stft n=8192 hop=1 | max k=all,all", "--rate", 192000)
        receive_until(process.stderr, b"behind the clock")

    def test_the_view_shows_the_losses_and_gives_the_terminal_back(self):
        words = ["live", "abs", "--view", "--duration", 0.3]
        process, terminal = self.start_on_terminal(*words, streams=["stdout", "stderr"])
        during, after = receive_all(terminal).split(b"\033[?1049l")
        self.assertIn(b"f32 [1]  0 overflows, 0 frames dropped", during)
        self.assertTrue(after.startswith(b"pulsepool: 13230 frames"))
        self.assertEqual(process.wait(), 0)


class Devices(ProgramTest):
    def several_devices(self):
        names = ("Studio_Left", "Studio", "Headset", "default")
        return with_devices(*(f"pcm.{name} {{ type pulse }}" for name in names))

    def test_the_list_has_no_chatter(self):
        done = self.call("devices")
        self.assertRegex(done.stdout.decode(), r"\n\* +0 +32 +44100 +[\d.]+  default \(ALSA\)\n")
        self.assertEqual(done.stderr, "")

    def test_a_device_is_chosen_by_number_or_part_of_its_name(self):
        for wanted, name in [(2, "Headset"), ("left", "Studio_Left"), ("studio", "Studio")]:
            words = ["live", "abs", "--duration", "1ms", "--device", wanted]
            self.assertIn(f"from '{name}'", self.call(*words, env=self.several_devices()).stderr)

    def test_times_follow_the_rate_at_which_the_device_really_runs(self):
        # ALSA has only whole rates.
        done = self.call("live", "max k=800 s=800", "--rate", 8000.4, "--duration", 0.2)
        self.assertIn("runs at 8000 Hz, and not at the 8000.4 Hz", done.stderr)
        self.assertEqual(done.stdout, b"time,value\n0,0\n0.1,0\n")

    def test_a_refusal_says_what_would_work(self):
        environment = self.several_devices()
        for options, *mentions in [
            (["--device", "stud"], "several", "0  Studio_Left\n  1  Studio\n"),
            (["--device", "usb"], "'--device usb'", "2  Headset"),
            (["--device", 4], "'--device 4'", "2  Headset"),
            (["--rate", 5000000], "'--rate 5000000'", " 48000"),
            (["--channels", 500], "'--channels 500'", "it has 32"),
            (["--duration", "1d"], "'1d'", "1.5s"),
            (["--duration", "1e15"], "--duration is too long"),
            (["--latency", 20], "'20'", "10ms"),
        ]:
            with self.subTest(options):
                self.assert_fails(
                    2, ["live", "abs", "-o", "x.npy", *options], *mentions, env=environment
                )

    def test_no_device_and_a_broken_configuration_are_named(self):
        nothing = with_devices("pcm.default { type hw; card 99 }")
        self.assert_fails(1, ["devices"], "no sound device can record", env=nothing)
        self.assert_fails(1, ["live", "abs", "-o", "x.npy"], "pulsepool run", env=nothing)
        self.assert_fails(1, ["devices"], "pulsepool: ", "sound", env=with_devices())


class Ports(ProgramTest):
    def test_each_output_has_its_own_file(self):
        chain = "x = gt -2; output count = x | sum k=100 s=100; output all = x | sum k=all; x"
        ports = "--port", "count=count.csv", "--port", "all=all.npy"
        self.call("live", chain, "--duration", "100ms", *ports, "-o", "ones.npy")
        self.assertEqual(np.load("ones.npy").tolist(), [[1]] * 4410)
        self.assertEqual(np.load("all.npy").tolist(), [[4410]])
        counts = np.loadtxt("count.csv", delimiter=",", skiprows=1)
        np.testing.assert_allclose(counts, [[i * 100 / 44100, 100] for i in range(44)])

    def test_an_event_is_announced_when_it_starts(self):
        chain = "require rate=8000 | gt -2 | delay n=400 | label names=heard"
        process = self.start("live", chain, "--events")
        self.assertEqual(
            receive_until(process.stderr, b"starts\n"), b"pulsepool: 0.05 s: heard starts\n"
        )
        process.send_signal(signal.SIGINT)
        self.assertRegex(
            receive_all(process.stdout), rb"\Astart,end,cell,peak\n0.05,[\d.]+,heard,1\n\Z"
        )

    def test_several_passes_are_refused(self):
        self.assert_fails(2, ["live", "peak = max k=all; div peak", "-o", "x.npy"], "use `run`")
        self.assert_fails(2, ["live", "median k=all"], "--duration")
