"""libebur128, the peer of the loudness recipes."""

import ctypes
import ctypes.util

import numpy as np

LIBRARY = ctypes.CDLL(ctypes.util.find_library("ebur128") or "libebur128.so.1")
LIBRARY.ebur128_init.restype = ctypes.c_void_p
MODE_SHORT_TERM, MODE_INTEGRATED, MODE_RANGE, MODE_TRUE_PEAK = 0x03, 0x05, 0x0B, 0x31


class Meter:
    def __init__(self, channels, rate, mode):
        self.state = ctypes.c_void_p(LIBRARY.ebur128_init(channels, ctypes.c_ulong(rate), mode))

    def __del__(self):
        LIBRARY.ebur128_destroy(ctypes.byref(self.state))

    def add(self, sound):
        samples = np.ascontiguousarray(sound, np.float32)
        data, frames = ctypes.c_void_p(samples.ctypes.data), ctypes.c_size_t(len(samples))
        assert LIBRARY.ebur128_add_frames_float(self.state, data, frames) == 0

    def read(self, what, *arguments):
        value = ctypes.c_double()
        assert getattr(LIBRARY, f"ebur128_{what}")(self.state, *arguments, ctypes.byref(value)) == 0
        return value.value


def integrated(sound, rate):
    meter = Meter(sound.shape[1], rate, MODE_INTEGRATED)
    meter.add(sound)
    return meter.read("loudness_global")


def true_peak(sound, rate):
    meter = Meter(sound.shape[1], rate, MODE_TRUE_PEAK)
    meter.add(sound)
    return 20 * np.log10(max(meter.read("true_peak", c) for c in range(sound.shape[1])))


def readings(sound, rate):
    """Momentary and short-term loudness, after each whole 100 ms."""
    meter, step, rows = Meter(sound.shape[1], rate, MODE_SHORT_TERM), (rate + 5) // 10, []
    for end in range(step, len(sound) + 1, step):
        meter.add(sound[end - step : end])
        rows.append([meter.read("loudness_momentary"), meter.read("loudness_shortterm")])
    return np.array(rows)
