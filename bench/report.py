#!/usr/bin/env python3
"""Times `pargrade report` for a large class of the task derivative, with all of its tests.

Four in ten students deadlock, crash, do not compile or are wrong. They have copies of ten hand-ins,
so that grading them first is quick; a report does the same work for each all the same.

Exit status: 0 if time, memory and the folder's size meet their targets; else 1.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from class_samples import DERIVATIVE, ROOT, intended_verdict, make_answer

HAND_INS = 10
MOST_SECONDS = 10
MOST_MEGABYTES = 200


def make_class(course: Path, size: int) -> Path:
    for part in ("scaffolds", "testcases", "reference"):
        shutil.copytree(ROOT / part / DERIVATIVE.name, course / part / DERIVATIVE.name)
    for number in range(size):
        folder = course / "hand-ins" / str(number)
        folder.mkdir(parents=True)
        verdict = intended_verdict(number % HAND_INS, mixed=True)
        (folder / "answer.c").write_text(make_answer(DERIVATIVE, number % HAND_INS, verdict))
    rows = (f"sample-{n:04},Sample {n},hand-ins/{n}\n" for n in range(size))
    (course / "roster.csv").write_text("id,name,repo\n" + "".join(rows))
    return course / "roster.csv"


def measure(name: str, command: list[str], folder: Path) -> bool:
    """The peak of memory is never below this script's own, which the child starts as a copy of."""
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - start
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    pages = list(folder.rglob("*.html"))
    memory, size = usage.ru_maxrss * 1024 / 1e6, sum(page.stat().st_size for page in pages) / 1e6
    print(
        f"{name:6} {seconds:5.2f} s ({usage.ru_utime + usage.ru_stime:.2f} s of CPU), "
        f"at most {memory:.0f} MB of memory, {len(pages)} pages of {size:.0f} MB"
    )
    return seconds < MOST_SECONDS and max(memory, size) < MOST_MEGABYTES


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("-n", "--students", type=int, default=1000, metavar="N")
    size = parser.parse_args().students
    program = Path(os.environ.get("PARGRADE_BUILD") or ROOT / "build") / "bin/pargrade"
    with tempfile.TemporaryDirectory(prefix="pargrade-bench.") as scratch:
        course, folder = Path(scratch, "course"), Path(scratch, "report")
        pargrade = [str(program), "-C", str(course)]
        grade = ["grade", DERIVATIVE.name, "--roster", str(make_class(course, size))]
        subprocess.run(pargrade + grade, check=True, stdout=subprocess.DEVNULL)
        report = pargrade + ["report", DERIVATIVE.name, "-o", str(folder)]
        met = all([measure(name, report, folder) for name in ("first", "again")])
    print(f"targets of {MOST_SECONDS} s and {MOST_MEGABYTES} MB: {'met' if met else 'missed'}")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
