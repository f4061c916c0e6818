"""What a run was made on, and with which versions."""

import importlib.metadata
import json
import os
import platform
import re
import subprocess

from suite.common import Record, Setup

CONDA_PEERS = {
    "onnxruntime-cpp": "ONNX Runtime",
    "onednn": "oneDNN",
    "libopencv": "OpenCV",
    "pytorch": "PyTorch",
}
DEBIAN_PEERS = {"libxnnpack-dev": "XNNPACK", "libfftw3-dev": "FFTW", "libebur128-dev": "libebur128"}
PYTHON_PEERS = {
    "tract": "tract",
    "bottleneck": "bottleneck",
    "scipy": "SciPy",
    "librosa": "librosa",
    "pandas": "pandas",
    "opencv-python-headless": "OpenCV for Python",
    "kaldi-native-fbank": "kaldi-native-fbank",
}


def output_of(*command: str) -> str:
    return subprocess.check_output(command, text=True, env=os.environ | {"LC_ALL": "C"})


def describe(setup: Setup) -> Record:
    cpu = dict(re.findall(r"^\s*(.+?): +(.+)$", output_of("lscpu"), re.MULTILINE))
    model = cpu["Model name"]
    if "CPU family" in cpu:
        model += f" (family {cpu['CPU family']}, model {cpu['Model']})"
    cores = f"{cpu['CPU(s)']} {'virtual ' if 'Hypervisor vendor' in cpu else ''}cores"
    caches = [
        f"{level} {cpu[f'{level} cache']}" for level in ("L2", "L3") if f"{level} cache" in cpu
    ]

    settings = (setup.build / "CMakeCache.txt").read_text()
    compiler = re.findall(r"^CMAKE_C_COMPILER:\w+=(.+)$", settings, re.MULTILINE)[0]
    packages = [json.loads(path.read_text()) for path in setup.peers.glob("*/conda-meta/*.json")]
    versions = {CONDA_PEERS[p["name"]]: p["version"] for p in packages if p["name"] in CONDA_PEERS}
    versions |= {shown: importlib.metadata.version(name) for name, shown in PYTHON_PEERS.items()}
    for name, shown in DEBIAN_PEERS.items():
        versions[shown] = output_of("dpkg-query", "-W", "-f=${Version}", name)
    versions["ffmpeg"] = output_of("ffmpeg", "-version").split()[2]
    return {
        "hardware": ", ".join([model, cores, *caches]),
        "system": platform.freedesktop_os_release()["PRETTY_NAME"],
        "compiler": output_of(compiler, "--version").splitlines()[0],
        "versions": dict(sorted(versions.items(), key=lambda item: item[0].lower())),
    }
