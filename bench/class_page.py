#!/usr/bin/env python3
"""Times staff's pages of `pargrade serve` for a large class: that of bench/report.py.

Each page is fetched several times. The median is shown, with the web process's time on a core.

Exit status: 0 if the class's page and the marking view meet their target; else 1.
"""

import asyncio
import statistics
import sys

from class_samples import DERIVATIVE
from harness import Options, Targets, scratch
from report import grade_class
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


async def measure(site: Site, path: str) -> tuple[str, float]:
    size, cpu = len(await site.read("staff", path)), site.web_cpu_seconds()
    times = [await seconds_of(site.read("staff", path)) for _ in range(FETCHES)]
    cpu, usual = (site.web_cpu_seconds() - cpu) / FETCHES, statistics.median(times)
    return f"{1e3 * usual:.0f} ms ({1e3 * cpu:.0f} ms of CPU), {size / 1e3:.0f} kB", usual


def main() -> int:
    size, targets = Options(("students", 1000)).read().n, Targets()
    with scratch() as folder, serving(grade_class(folder / "course", size), []) as site:
        for name, path in OTHERS.items():
            print(f"  {name:16} {asyncio.run(measure(site, path))[0]}")
        for name, path in WITH_TARGET.items():
            figure, seconds = asyncio.run(measure(site, path))
            targets.judge(name, figure, f"{1e3 * MOST_SECONDS:.0f} ms", seconds < MOST_SECONDS)
    return targets.exit_status()


if __name__ == "__main__":
    sys.exit(main())
