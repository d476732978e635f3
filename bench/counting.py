#!/usr/bin/python3
"""Grades some typical programs, and compares each counted run's time with the plain run's.

Exit status: 0 no counted run took more than 3 times the plain one; 1 one did.
"""

import json
import sqlite3
import subprocess
import sys
from pathlib import Path

from harness import CORES, PARGRADE, ROOT, Options, scratch

TARGET = 3
BY_THREADS = ["integral", "product", "mandelbrot", "stencil", "histogram", "sort"]
BY_RANKS = ["integral", "product", "farm", "stencil"]
CASES = [(name, "threads") for name in BY_THREADS] + [(name, "ranks") for name in BY_RANKS]


def write_course(course: Path, width: int) -> None:
    tests = [
        {"name": f"{name}-{by}", "args": [name, by], by: width, "expect": [{"regex": "^done"}]}
        for name, by in CASES
    ]
    task = {"language": "c++", "uses": ["mpi", "openmp"], "submit": "main.cpp", "timeout": "60s"}
    files = {
        "scaffolds/task/task.yaml": json.dumps(task),
        "testcases/task/tests.yaml": json.dumps(tests),
        "class/sample/main.cpp": (ROOT / "bench/data/counted.cpp").read_text(),
    }
    for name, text in files.items():
        (course / name).parent.mkdir(parents=True)
        (course / name).write_text(text)


def measure(program: Path, course: Path) -> dict[tuple[str, str, bool], float]:
    """The seconds of each case, plain and counted."""
    command = [str(program), "-C", str(course), "grade", "task", "-j", "1"]
    command += ["--from", str(course / "class")]
    subprocess.run(command, capture_output=True, check=True)
    seconds = {}
    state = sqlite3.connect(course / ".pargrade/state.db")
    for text, output in state.execute("SELECT facts, data FROM evidence"):
        facts = json.loads(text)
        for name, by in CASES:
            if f"done {name} {by}".encode() in output and "problem" not in facts.get("count", {}):
                seconds[name, by, "count" in facts] = facts["seconds"]
    return seconds


def main() -> int:
    parser = Options()
    parser.add_argument("--width", type=int, default=4, help="the ranks or threads of a run")
    parser.add_argument("--repeat", type=int, default=3, help="the least time of so many counts")
    arguments = parser.read()
    rounds = []
    for _ in range(arguments.repeat):
        with scratch() as folder:
            write_course(folder / "course", arguments.width)
            rounds.append(measure(PARGRADE, folder / "course"))
    print(f"{CORES} cores{'plain':>27} {'counted':>8}  ratio")
    worst = 0.0
    for name, by in CASES:
        plain, counted = (min(run[name, by, kind] for run in rounds) for kind in (False, True))
        worst = max(worst, counted / plain)
        label = f"{name}, {arguments.width} {by}"
        print(f"{label:26} {plain:6.2f} s {counted:6.2f} s {counted / plain:6.1f}")
    print(f"the most is {worst:.1f} (target {TARGET})")
    return 0 if worst <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
