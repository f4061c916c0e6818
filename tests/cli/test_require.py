"""What the program makes of `require`. Each suggested command is run."""

import json
import re
import shlex

import numpy as np
from support import CLIP, RECORDING, ProgramTest, ffmpeg, noise


def clip(name, *options):
    ffmpeg("-i", CLIP, "-frames:v", 2, "-s", "32x16", *options, "-strict", -1, name)
    return name


class Require(ProgramTest):
    def assert_hint_works(self, chain, path, mention):
        message = self.call("run", chain, path, status=2).stderr
        self.assertIn(mention, message)
        self.assertNotIn("--rate", message)
        convert = re.search(r"ffmpeg (-i .*) \| pulsepool run CHAIN -\n", message)[1]
        converted = ffmpeg(*shlex.split(convert))
        self.assertGreater(len(self.pool(chain, converted)), 0)

    def test_it_picks_the_plane_unless_a_flag_does(self):
        clip("x.y4m", "-pix_fmt", "yuv420p")
        luma, blue = (self.pool("in", "x.y4m", "--plane", plane) for plane in "yu")
        self.assert_same(self.pool("require plane=y range=limited", "x.y4m"), luma)
        self.assert_same(self.pool("require plane=y", "x.y4m", "--plane", "u"), blue)
        plan = json.loads(self.call("plan", "require plane=v", "x.y4m", "--json").stdout)
        self.assertEqual(list(plan["planes"]), ["v"])

    def test_an_array_passes_for_a_plane_if_it_has_that_shape(self):
        frames = noise((2, 4, 6), np.uint8)
        self.assert_same(self.pool("require plane=y range=full", frames), frames)
        np.save("rgb.npy", noise((2, 4, 6, 3), np.uint8))
        self.assert_fails(2, ["run", "require plane=y", "rgb.npy"], "u8 [4,6,3]", "[height,width]")

    def test_what_cannot_be_met_is_refused(self):
        clip("x.y4m", "-pix_fmt", "yuv420p")
        for chain, path, mention in [
            ("require plane=a", "x.y4m", "requires plane a"),
            ("require track=audio", "x.y4m", "requires sound"),
            ("require plane=y", RECORDING, "requires video"),
        ]:
            with self.subTest(chain):
                self.assert_fails(2, ["run", chain, path, "-o", "o.npy"], mention)
        self.assert_fails(2, ["live", "require plane=y"], "requires video")

    def test_the_hint_for_a_range_or_a_depth_works(self):
        limited = "require dtype=u8 plane=y range=limited"
        self.assert_hint_works(limited, clip("it's full.y4m", "-pix_fmt", "yuvj420p"), "full range")
        self.assert_hint_works(limited, clip("deep.y4m", "-pix_fmt", "yuv420p10"), "u16")
        clip("plain.y4m", "-pix_fmt", "yuv420p")
        self.assert_hint_works("require plane=y range=full", "plain.y4m", "limited range")
        self.assert_hint_works("require plane=y dtype=u16", "plain.y4m", "u8")

    def test_sound_is_resampled_with_a_notice_unless_a_flag_says_otherwise(self):
        done = self.call("run", "require rate=16000", RECORDING, "-o", "o.npy")
        self.assertRegex(done.stderr, "resampling .* from 44100 Hz to the 16000 Hz")
        self.assert_same(np.load("o.npy"), self.pool("in", RECORDING, "--resample", 16000))
        self.assertEqual(self.call("plan", "require rate=44100", RECORDING).stderr, "")
        words = ["run", "require rate=16000", RECORDING, "--resample", 8000]
        self.assert_fails(2, words, "Without --resample")

    def test_the_hint_for_a_rate_or_channels_works(self):
        self.assert_fails(2, ["run", "require rate=10", clip("x.y4m")], "--fps 10")
        self.call("plan", "require rate=10", "x.y4m", "--fps", 10)
        self.assert_hint_works("require rate=16000 channels=1", RECORDING, "channel")
        np.save("x.npy", noise(4))
        self.assert_fails(2, ["run", "require rate=16000", "x.npy"], "--rate 16000")

    def test_a_refusal_quotes_what_the_chain_says_it_needs(self):
        ffmpeg("-f", "lavfi", "-i", "sine=d=0.1", "-ac", 6, "six.wav")
        words = ["run", "recipe:loudness", "six.wav"]
        self.assert_fails(2, words, "there is loudness-5.1", "changes the sound")
        chain = "# Needs a picture.\r\n# Other words.\nrequire track=video"
        message = self.call("run", chain, "six.wav", status=2).stderr
        self.assertTrue(message.endswith("The chain says: Needs a picture.\n"), message)

    def test_surround_has_one_loudness_in_any_format(self):
        names = ["x.wav", "x.ogg", "x.opus"]
        ffmpeg("-f", "lavfi", "-i", "aevalsrc=0|0|0|0|sin(6000*t)/8|0:c=5.1:d=1", *names)
        first, *others = (self.pool("recipe:loudness-5.1", name)[0, 0] for name in names)
        np.testing.assert_allclose(others, first, atol=0.3)

    def test_a_plan_without_an_input_takes_what_is_required(self):
        chain = "require rate=16000 dtype=i16 channels=2:6"
        facts = json.loads(self.call("plan", chain, "--json").stdout)["input"]
        self.assertEqual([facts["dtype"], facts["shape"], facts["rate"]], ["i16", [2], 16000])
