#!/usr/bin/env python3
"""Grades one mixed class again and again, at different -j and beside busy processes.

Exit status: 0 every verdict was the deserved one every time; 1 some were not.
"""

import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from harness import CORES, PARGRADE, ROOT, Options, scratch

JOBS = (1, 2, 4, 8, 16)

TASK = {
    "language": "c",
    "uses": ["mpi"],
    "submit": "answer.c",
    "timeout": "2s",
    "memory": "256MiB",
}
TESTS = [{"name": "ring", "ranks": [3, 9], "expect": [{"regex": "^ok$"}]}]

# By student: the planted statement, and the verdicts that it deserves on 3 and on 9 ranks.
CLASS = {
    "right": ("", ("passed", "passed")),
    "slow": ("if (rank == 1 && size == 3) compute_for(1)", ("passed", "passed")),
    "wrong": ("token = !rank", ("wrong_answer", "wrong_answer")),
    "not-compiling": ("undeclared++", ("compile_error", "compile_error")),
    "crashing": ("if (rank == 2) *(volatile int *)0 = 1", ("runtime_error", "runtime_error")),
    "deadlocked": ("if (rank == 1) MPI_Barrier(MPI_COMM_WORLD)", ("deadlock", "deadlock")),
    "endless": ("if (rank == 1 && size == 3) compute_for(1e3)", ("timeout", "passed")),
    "greedy": ("if (rank == 1) use_memory(1 << 30)", ("memory_limit", "memory_limit")),
}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def make_course(course: Path) -> None:
    write(course / "scaffolds/ring/task.yaml", json.dumps(TASK))
    write(course / "testcases/ring/tests.yaml", json.dumps(TESTS))
    program = (ROOT / "bench/data/ring.c").read_text()
    for student, (fault, _) in CLASS.items():
        write(course / "class" / student / "answer.c", f"#define FAULT {fault}\n{program}")
    rows = [f"{student},Sample,class/{student}\n" for student in CLASS]
    write(course / "roster.csv", "id,name,repo\n" + "".join(rows))


@contextmanager
def busy_processes(count: int) -> Iterator[None]:
    spin = "import time\nend = time.time() + 900\nwhile time.time() < end: pass"
    hogs = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(count)]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def grade_afresh(course: Path, jobs: int) -> list[str]:
    """Returns a line for each student whose verdicts are not the deserved ones."""
    shutil.rmtree(course / ".pargrade", ignore_errors=True)
    for command in (
        ["grade", "ring", "--roster", "roster.csv", "-j", str(jobs)],
        ["export", "ring", "--format", "json"],
    ):
        done = subprocess.run([str(PARGRADE), *command], cwd=course, capture_output=True, text=True)
    surprises = []
    students = {student["id"]: student for student in json.loads(done.stdout)["students"]}
    for name, (_, deserved) in CLASS.items():
        got = tuple(run["verdict"] for run in students[name]["runs"])
        if got != deserved:
            surprises.append(f"  {name}: {got} instead of {deserved}: {students[name]['message']}")
    return surprises


def main() -> int:
    rounds, differing = Options(("rounds", 20)).read().n, 0
    with scratch() as folder:
        course = folder / "course"
        make_course(course)
        for number in range(rounds):
            jobs, hogs = JOBS[number % len(JOBS)], CORES * (number % 2)
            start = time.monotonic()
            with busy_processes(hogs):
                surprises = grade_afresh(course, jobs)
            seconds = time.monotonic() - start
            print(f"-j {jobs:2}, {hogs} busy processes: {seconds:5.1f} s", *surprises, sep="\n")
            sys.stdout.flush()
            differing += len(surprises)
    print(f"{differing} of {rounds * len(CLASS)} results differ from what they deserve")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
