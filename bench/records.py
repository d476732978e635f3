#!/usr/bin/python3
"""Times `status` and `export` for a large class with ten attempts each.

Ten students are really graded ten times, under a late policy with late days and the best attempt.
Their records are then copied under further ids. Exit status: 0 the targets were met; 1 not.
"""

import os
import subprocess
import sys
import time
from typing import Any

from harness import ROOT, Options, scratch

sys.path.insert(0, str(ROOT / "tests/support"))

import classroom  # type: ignore[import]  # noqa: E402
import courses  # type: ignore[import]  # noqa: E402
import deadlines  # type: ignore[import]  # noqa: E402

MODELS, ATTEMPTS, RUNS = 10, 10, 12
TARGET_SECONDS, TARGET_MEGABYTES = 2, 200
# Five times the class may take this many times as long.
TARGET_GROWTH = 6
CALLS = ["status", "export task --format csv", "export task --format json"]


def grade_models(room: Any) -> None:
    room.set_task([{**classroom.TESTS[0], "params": {"n": list(range(RUNS))}}])
    room.enrol(**{f"m{number}": {"README.md": ""} for number in range(MODELS)})
    late = {"penalty": "10% per day", "days": 1}
    deadlines.set_policy(room, timezone="America/New_York", late=late, attempts="best")
    for attempt in range(ATTEMPTS):
        for number, student in enumerate(room.rows):
            value = 42 if number == attempt and number % 3 else attempt
            room.push(student, classroom.answer(f"return {value} + 0 * n;"))
        deadlines.collect(room, deadlines.DUE + (attempt - 6) * deadlines.DAY)
    room.grade("--no-fetch")
    deadlines.decide(room, "adjust", "m1", "--points", "1")
    deadlines.decide(room, "extend", "m8", "--by", "1d")


def copy_records(room: Any, first: int, last: int) -> None:
    copies = f"(WITH RECURSIVE c(n) AS (SELECT {first} UNION ALL SELECT n + 1 FROM c "
    copies += f"WHERE n < {last}) SELECT n FROM c)"
    for table in ("students", "fetches", "results", "decisions"):
        key = "id" if table == "students" else "student"
        names = [row[1] for row in room.sql(f"PRAGMA table_info({table})") if row[1] != "number"]
        changed = {key: f"{key} || '-' || n", "position": f"position + n * {MODELS}"}
        changed["fetch"] = "1e15"
        values = ", ".join(changed.get(name, name) for name in names)
        room.sql(
            f"INSERT INTO {table} ({', '.join(names)}) SELECT {values} FROM {table}, {copies} "
            f"WHERE {key} NOT LIKE '%-%' ORDER BY {table}.rowid, n"
        )


def measure(room: Any, call: str) -> tuple[float, float]:
    """The least of three times, and the most memory."""
    figures = []
    for _ in range(3):
        started = time.monotonic()
        words = ["/usr/bin/time", "-f", "%M", courses.PARGRADE, "-C", room.root, *call.split()]
        done = subprocess.run(
            words,
            env=courses.environment(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=True,
        )
        figures.append((time.monotonic() - started, int(done.stderr.split()[-1]) * 1024 / 1e6))
    return min(seconds for seconds, _ in figures), max(memory for _, memory in figures)


def main() -> int:
    count = Options(("students", 5000)).read().n // MODELS
    if not os.path.exists("/usr/bin/time"):
        sys.exit("this needs GNU time: apt install time")
    with scratch() as folder:
        room = classroom.Classroom(folder)
        grade_models(room)
        copy_records(room, 1, count // 5 - 1)
        fifth = {call: measure(room, call)[0] for call in CALLS}
        copy_records(room, count // 5, count - 1)
        print(f"{len(room.results())} students, {ATTEMPTS} attempts of {RUNS} runs each")
        met = True
        for call in CALLS:
            seconds, memory = measure(room, call)
            growth = seconds / fifth[call]
            print(f"{call:26} {seconds:5.2f} s {memory:4.0f} MB  {growth:.1f} times a fifth's time")
            met &= seconds < TARGET_SECONDS and memory < TARGET_MEGABYTES and growth < TARGET_GROWTH
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
