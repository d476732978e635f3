#!/usr/bin/env python3
"""Times staff's pages of `pargrade serve` for a large class: that of bench/report.py.

Each page is fetched several times. The median is shown, with the web process's time on a core.

Exit status: 0 if the class's page and the marking view meet their target; else 1.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from class_samples import DERIVATIVE, ROOT
from report import make_class
from rush_site import Site, seconds_of, serving

MOST_SECONDS, FETCHES = 0.3, 11
TASK = f"/staff/tasks/{DERIVATIVE.name}"
MARKING = f"/staff/marking/{DERIVATIVE.name}"
WITH_TARGET = {"class": f"{TASK}/index.html", "marking": f"{MARKING}/sample-0001"}
OTHERS = {
    "progress": MARKING,
    "dashboard": "/staff",
    "holds": f"{TASK}/holds",
    "release": f"{TASK}/release",
    "student": f"{TASK}/staff/sample-0001.html",
}


async def measure(site: Site, name: str, path: str) -> float:
    size, cpu = len(await site.read("staff", path)), site.web_cpu_seconds()
    times = [await seconds_of(site.read("staff", path)) for _ in range(FETCHES)]
    cpu, usual = (site.web_cpu_seconds() - cpu) / FETCHES, statistics.median(times)
    print(f"{name:10} {1e3 * usual:4.0f} ms ({1e3 * cpu:.0f} ms of CPU), {size / 1e3:.0f} kB")
    return usual


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("-n", "--students", type=int, default=1000, metavar="N")
    size = parser.parse_args().students
    program = Path(os.environ.get("PARGRADE_BUILD") or ROOT / "build") / "bin/pargrade"
    with tempfile.TemporaryDirectory(prefix="pargrade-bench.") as scratch:
        course = Path(scratch, "course")
        grade = ["grade", DERIVATIVE.name, "--roster", str(make_class(course, size))]
        subprocess.run([program, "-C", str(course), *grade], check=True, stdout=subprocess.DEVNULL)
        with serving(program, course, []) as site:
            for name, path in OTHERS.items():
                asyncio.run(measure(site, name, path))
            times = [asyncio.run(measure(site, *page)) for page in WITH_TARGET.items()]
    met = max(times) < MOST_SECONDS
    print(f"target of {1e3 * MOST_SECONDS:.0f} ms for the last two: {'met' if met else 'missed'}")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
