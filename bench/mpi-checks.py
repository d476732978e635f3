#!/usr/bin/env python3
"""Grades the same classes with the MPI checks and without, in turns, and compares the times.

Without the checks, the header before mpi.h is left out, and the probe only counts calls and finds
deadlocks. A planted mistake shows that each side is what it claims to be.

Exit status: 0 the checks add at most 10% to each task's time; 1 they add more, or a grade is wrong.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from class_graders import Classroom, undeserved
from class_measure import CORES, Measurement, measure
from class_samples import DERIVATIVE, MAX_POOLING, ROOT, Task

TARGET = 1.10
UNCHECKED = """when:
  mpi:
    rank_environment: {PARGRADE_MPI_CHECKS: "0"}
    parts:
      mpi-buffers: {for: build, steps: [[touch, out/none]]}
"""
MISTAKE = "{ double d = 0; MPI_Bcast(&d, 1, MPI_FLOAT, 0, MPI_COMM_WORLD); }\n"


def finds_mistake(room: Classroom) -> bool:
    task, answer = room.task, room.folder / f"answer{room.task.suffix}"
    text = task.right_answer.read_text()
    answer.write_text(text.replace(task.first_call, task.first_call + MISTAKE))
    command = room.pargrade("test", str(answer), "--json")
    verdict = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)[
        "verdict"
    ]
    return bool(verdict == "runtime_error")


def grade(program: Path, folder: Path, task: Task, size: int, checks: bool) -> Measurement:
    room = Classroom(program, Path(tempfile.mkdtemp(dir=folder)), task, size)
    if not checks:
        (room.course / "toolchains").mkdir()
        for language in "c", "c++":
            (room.course / f"toolchains/{language}.yaml").write_text(UNCHECKED)
        measure(room.pargrade("verify"))
    if finds_mistake(room) != checks:
        sys.exit(f"{task.name}: the checks are {'off' if checks else 'on'}, and should not be")
    whole = room.grade().whole
    faults = undeserved(room.verdicts, room.results())
    if faults:
        sys.exit(f"{task.name}: {faults[0]}")
    return whole


def compare(program: Path, folder: Path, task: Task, size: int, rounds: int) -> bool:
    seconds, cpu = {True: 0.0, False: 0.0}, {True: 0.0, False: 0.0}
    for number in range(2 * rounds):
        checks = number % 4 in (1, 2)  # so that a drift in speed falls on both alike
        whole = grade(program, folder, task, size, checks)
        seconds[checks] += whole.seconds
        cpu[checks] += whole.cpu_seconds
    ratio = seconds[True] / seconds[False]
    print(
        f"{task.name:12} {seconds[True]:.2f} s with, {seconds[False]:.2f} s without: {ratio:.3f}"
        f" (CPU time {cpu[True] / cpu[False]:.3f}); target {TARGET:.2f}:",
        "met" if ratio <= TARGET else "MISSED",
        flush=True,
    )
    return ratio <= TARGET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", "--students", type=int, default=100, help="default: 100")
    parser.add_argument("--rounds", type=int, default=2, help="gradings on each side; default: 2")
    options = parser.parse_args()
    if min(options.students, options.rounds) < 1:
        parser.error("it takes at least one student and one round")
    program = Path(os.environ.get("PARGRADE_BUILD") or ROOT / "build").resolve() / "bin/pargrade"
    print(f"{options.rounds} x {options.students} students, {CORES} cores", flush=True)
    with tempfile.TemporaryDirectory(prefix="pargrade-bench.") as folder:
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        met = [
            compare(program, Path(folder), task, options.students, options.rounds)
            for task in (MAX_POOLING, DERIVATIVE)
        ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
