#!/usr/bin/env python3
"""Times the bundled GPU tasks' references and slow variants, beside serial code and a copy.

Each row is a task.
It needs nvcc and an idle card. GPU times are those that `pargrade test` gives its speed marks by.
The serial times are those of the tasks' generators, on one core; each is the best of three.
"""

import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import PARGRADE, ROOT, Options, scratch

REPEATS = 3


@dataclass(frozen=True)
class Case:
    task: str
    test: str
    sizes: str = ""  # the generator's arguments after the seed, as in tests.yaml
    cell_bytes: int = 0  # that a step must read and write, for each cell

    def bytes_moved(self) -> float:
        total = float(self.cell_bytes)
        for size in self.sizes.split() if self.cell_bytes else []:
            total *= int(size)
        return total


CASES = [
    Case("stencil", "timed-line", "20 33554467", 8),
    Case("stencil", "timed-plane", "20 8160 4099", 8),
    Case("stencil", "timed-volume", "20 416 380 253", 8),
    Case("sediment", "timed", "20 4096 4099", 48),
    Case("triangles", "timed", "200003 8000009 4 binary"),
    Case("motion-search", "timed"),
    Case("telescope", "cadence"),
]


def copy_bandwidth(folder: Path) -> float:
    program = folder / "copy"
    subprocess.run(["nvcc", ROOT / "bench/data/copy.cu", "-o", program], check=True)
    card, rate = subprocess.check_output([program], text=True).splitlines()
    print(f"{card}: a copy reads and writes {float(rate) / 1e9:.0f} GB/s")
    return float(rate)


def serial_seconds(case: Case, folder: Path) -> float:
    folder = folder / f"{case.task}-{case.test}"
    folder.mkdir()
    source = ROOT / "testcases" / case.task / "generate.c"
    subprocess.run(["gcc", "-O3", "-march=native", source, "-lm"], cwd=folder, check=True)
    command = ["./a.out", "1", *case.sizes.split()]
    runs = [
        subprocess.run(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
        )
        for _ in range(REPEATS)
    ]
    return min(float(run.stderr.split()[1]) for run in runs)


def timed_runs(pargrade: Path, course: Path, cases: list[Case], answer: Path) -> dict[str, str]:
    """The message of each case's test, by the test's name."""
    only = [word for case in cases for word in ("--only", case.test)]
    command: list[Path | str] = [pargrade, "-C", course, "test", cases[0].task, answer, "--json"]
    result = json.loads(subprocess.run([*command, *only], stdout=subprocess.PIPE).stdout)
    messages = {run["test"]: run["message"].split("\n")[0] for run in result["runs"]}
    for case in cases:
        print(f"{case.task} {case.test}, {answer.name}: {messages[case.test]}", flush=True)
    return messages


def time_task(pargrade: Path, course: Path, cases: list[Case]) -> dict[Case, float]:
    """The reference's GPU seconds, where the test measures them."""
    reference = course / "reference" / cases[0].task
    messages = timed_runs(pargrade, course, cases, reference / "answer.cu")
    for variant in sorted((reference / "wrong").iterdir()):
        if "expect: too_slow" in variant.read_text():
            timed_runs(pargrade, course, cases, variant)
    found = {
        case: re.search(r"GPU time .* against (\S+) ms", messages[case.test]) for case in cases
    }
    return {case: float(match[1]) / 1e3 for case, match in found.items() if match}


def report(case: Case, gpu: float, serial: float, bandwidth: float) -> None:
    line = f"{case.task:10}{case.test:13}{1e3 * gpu:8.3f}{serial:10.3f}{serial / gpu:10.0f}"
    if case.cell_bytes:
        rate = case.bytes_moved() / gpu
        line += f"{rate / 1e9:8.0f}{rate / bandwidth:9.0%}"
    print(line)


def main() -> None:
    tasks = Options(rows=dict.fromkeys(case.task for case in CASES)).read().rows
    if not (shutil.which("nvcc") and shutil.which("nvidia-smi")):
        sys.exit("this benchmark needs nvcc and an NVIDIA GPU")
    with scratch() as folder, ThreadPoolExecutor(1) as one_core:
        cases = [case for case in CASES if case.task in tasks]
        serial = {c: one_core.submit(serial_seconds, c, folder) for c in cases if c.sizes}
        bandwidth = copy_bandwidth(folder)
        gpu: dict[Case, float] = {}
        for task in tasks:
            for part in ("scaffolds", "testcases", "reference"):
                shutil.copytree(ROOT / part / task, folder / "course" / part / task)
            gpu |= time_task(PARGRADE, folder / "course", [c for c in cases if c.task == task])
        print("\ntask      test           GPU ms  serial s  speed-up    GB/s  of copy")
        for case, seconds in serial.items():
            if case not in gpu:
                sys.exit(f"{case.task} {case.test} was not timed")
            report(case, gpu[case], seconds.result(), bandwidth)


if __name__ == "__main__":
    main()
