#!/usr/bin/env python3
"""Grades the same classes with the MPI checks and without, in turns, and compares the times.

Without the checks, the header before mpi.h is left out, and the probe only counts calls and finds
deadlocks. A planted mistake shows that each side is what it claims to be.

Exit status: 0 the checks add at most 10% to each task's time; 1 they add more, or a grade is wrong.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from class_graders import Classroom, undeserved
from class_measure import Measurement, measure
from class_samples import DERIVATIVE, MAX_POOLING, Task
from harness import CORES, Options, Targets, positive, scratch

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


def grade(folder: Path, task: Task, size: int, checks: bool) -> Measurement:
    room = Classroom(Path(tempfile.mkdtemp(dir=folder)), task, size)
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


def compare(targets: Targets, folder: Path, task: Task, size: int, rounds: int) -> None:
    seconds, cpu = {True: 0.0, False: 0.0}, {True: 0.0, False: 0.0}
    for number in range(2 * rounds):
        checks = number % 4 in (1, 2)  # so that a drift in speed falls on both alike
        whole = grade(folder, task, size, checks)
        seconds[checks] += whole.seconds
        cpu[checks] += whole.cpu_seconds
    ratio = seconds[True] / seconds[False]
    figure = (
        f"{seconds[True]:.2f} s with, {seconds[False]:.2f} s without: {ratio:.3f}"
        f" (CPU time {cpu[True] / cpu[False]:.3f})"
    )
    targets.judge(task.name, figure, f"{TARGET:.2f}", ratio <= TARGET)


def main() -> int:
    parser, targets = Options(("students", 100)), Targets()
    parser.add_argument("--rounds", type=positive, default=2, help="on each side (default: 2)")
    options = parser.read()
    print(f"{options.rounds} x {options.n} students, {CORES} cores", flush=True)
    with scratch() as folder:
        for task in (MAX_POOLING, DERIVATIVE):
            compare(targets, folder, task, options.n, options.rounds)
    return targets.exit_status()


if __name__ == "__main__":
    sys.exit(main())
