"""PyTorch's side of the log-mel race. It has an environment of its own, without pulsepool.

    python torch_log_mel.py INPUT.npz OUTPUT.npy SECONDS

It prints each call's processor time, in nanoseconds.
"""

import sys
import time

import numpy as np
import torch


def main(source: str, target: str, seconds: float) -> None:
    torch.set_num_threads(1)
    given = np.load(source)
    n, hop = int(given["n"]), int(given["hop"])
    samples, filters = torch.from_numpy(given["samples"]), torch.from_numpy(given["filters"].T)
    window = torch.hann_window(n)
    times: list[int] = []
    deadline = time.monotonic() + seconds
    while len(times) < 4 or time.monotonic() < deadline:
        start = time.thread_time_ns()
        bins = torch.fft.rfft(samples.unfold(0, n, hop) * window)
        # abs() takes a slow, careful root, which the square would only undo.
        parts = torch.view_as_real(bins).square_()
        decibels = ((parts[..., 0] + parts[..., 1]) @ filters).clamp_(min=1e-10).log10_().mul_(10)
        times.append(time.thread_time_ns() - start)
    np.save(target, decibels.numpy())
    print(times[1:])


if __name__ == "__main__":
    with torch.inference_mode():
        main(sys.argv[1], sys.argv[2], float(sys.argv[3]))
