#!/usr/bin/env python3
"""Times `pargrade report` for a large class of the task derivative, with all of its tests.

Four in ten students deadlock, crash, do not compile or are wrong. They have copies of ten hand-ins,
so that grading them first is quick; a report does the same work for each all the same.

Exit status: 0 if time, memory and the folder's size meet their targets; else 1.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from class_samples import DERIVATIVE, intended_verdict, make_answer
from harness import PARGRADE, ROOT, Options, Targets, scratch

HAND_INS = 10
MOST_SECONDS = 10
MOST_MEGABYTES = 200


def grade_class(course: Path, size: int) -> Path:
    for part in ("scaffolds", "testcases", "reference"):
        shutil.copytree(ROOT / part / DERIVATIVE.name, course / part / DERIVATIVE.name)
    for number in range(size):
        folder = course / "hand-ins" / str(number)
        folder.mkdir(parents=True)
        verdict = intended_verdict(number % HAND_INS, mixed=True)
        (folder / "answer.c").write_text(make_answer(DERIVATIVE, number % HAND_INS, verdict))
    rows = (f"sample-{n:04},Sample {n},hand-ins/{n}\n" for n in range(size))
    (course / "roster.csv").write_text("id,name,repo\n" + "".join(rows))
    grade = ["grade", DERIVATIVE.name, "--roster", str(course / "roster.csv")]
    subprocess.run([PARGRADE, "-C", course, *grade], check=True, stdout=subprocess.DEVNULL)
    return course


def measure(targets: Targets, name: str, course: Path, folder: Path) -> None:
    """The peak of memory is never below this script's own, which the child starts as a copy of."""
    command = [str(PARGRADE), "-C", str(course), "report", DERIVATIVE.name, "-o", str(folder)]
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - start
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    pages = list(folder.rglob("*.html"))
    memory, size = usage.ru_maxrss * 1024 / 1e6, sum(page.stat().st_size for page in pages) / 1e6
    figure = (
        f"{seconds:.2f} s ({usage.ru_utime + usage.ru_stime:.2f} s of CPU), "
        f"at most {memory:.0f} MB of memory, {len(pages)} pages of {size:.0f} MB"
    )
    met = seconds < MOST_SECONDS and max(memory, size) < MOST_MEGABYTES
    targets.judge(name, figure, f"{MOST_SECONDS} s and {MOST_MEGABYTES} MB", met)


def main() -> int:
    size, targets = Options(("students", 1000)).read().n, Targets()
    with scratch() as folder:
        course = grade_class(folder / "course", size)
        for name in ("first", "again"):
            measure(targets, name, course, folder / "report")
    return targets.exit_status()


if __name__ == "__main__":
    sys.exit(main())
