"""Runs a command and measures its time, its process tree's CPU time, and the GPU's load."""

import os
import resource
import select
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from class_memory import own_memory
from harness import CORES

# Sampling takes CPU time from what is measured, so it grows rarer as the command ages.
FIRST_SAMPLE_SECONDS, LAST_SAMPLE_SECONDS = 0.1, 1.0


@dataclass(frozen=True)
class Measurement:
    output: str
    seconds: float
    cpu_seconds: float
    peak_megabytes: float  # of the watched program; a peak between two samples is missed

    def cores_busy(self) -> float:
        return self.cpu_seconds / (self.seconds * CORES)


def cpu_of_children() -> float:
    use = resource.getrusage(resource.RUSAGE_CHILDREN)
    return use.ru_utime + use.ru_stime


def watch(pid: int, program: Path) -> int:
    """Returns the moment that the process ends, with the peak of the program's memory."""
    ending, peak, pause = os.pidfd_open(pid), 0, FIRST_SAMPLE_SECONDS
    while not select.select([ending], [], [], pause)[0]:
        peak = max(peak, own_memory(pid, program))
        pause = min(1.1 * pause, LAST_SAMPLE_SECONDS)
    os.close(ending)
    return peak


def measure(command: list[str], watched: Path | None = None) -> Measurement:
    """The command must succeed."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start, cpu_before = time.monotonic(), cpu_of_children()
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        ) as process:
            peak = watch(process.pid, watched) if watched else 0
        seconds = time.monotonic() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(
                process.returncode, command, output.read(), errors.read()
            )
        return Measurement(output.read(), seconds, cpu_of_children() - cpu_before, peak / 1e6)


def has_gpu() -> bool:
    try:
        return "GPU" in measure(["nvidia-smi", "-L"]).output
    except (OSError, subprocess.CalledProcessError):
        return False


@contextmanager
def gpu_load_reported(wanted: bool) -> Iterator[None]:
    """Prints the mean share of the time in which a kernel ran, as the driver samples it."""
    if not wanted:
        yield
        return
    query = ["--query-gpu=utilization.gpu", "--format=csv,noheader,nounits", "-lms", "200"]
    with subprocess.Popen(["nvidia-smi", *query], stdout=subprocess.PIPE, text=True) as sampler:
        try:
            yield
        finally:
            sampler.terminate()
        samples = [int(word) for word in sampler.communicate()[0].split() if word.isdigit()]
    load = f"{statistics.mean(samples):.0f}% busy" if samples else "load not reported"
    print(f"  {'':16} GPU {load}")


def print_profile(recording: Path) -> None:
    report = ["perf", "report", "-i", str(recording), "--stdio", "--sort", "comm", "-q"]
    for line in measure([*report, "--percent-limit", "0.3"]).output.splitlines():
        if line.strip():
            print(f"  {'':16} {' '.join(line.split())}")
