#!/usr/bin/env python3
"""Grades one class of distinct git hand-ins with a plain script and with pargrade, and compares.

Both use all cores and make the task's visible runs. The task is verified first, untimed.
Exit status: 0 the target was met; 1 it was missed, or the results differ; 2 nothing was measured.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Callable

from class_memory import peak_memory
from class_samples import ROOT, TASKS, Task, make_class, make_course

CORES = len(os.sched_getaffinity(0))
RATIO_TARGET = 1.0
MEMORY_TARGET_MB = 100

Outcomes = dict[tuple[str, str, int], bool]  # by student, test and ranks: whether the run passed


@dataclass(frozen=True)
class Bench:
    program: Path
    folder: Path
    task: Task
    verdicts: dict[str, str]  # what each student deserves

    def pargrade(self, command: str, *arguments: str) -> list[str]:
        course = self.folder / "course"
        return [str(self.program), "-C", str(course), command, self.task.name, *arguments]

    def grade(self) -> list[str]:
        return self.pargrade("grade", "--roster", str(self.folder / "roster.csv"))

    def results(self) -> list[dict[str, Any]]:
        return list(json.loads(run(self.pargrade("export", "--format", "json")))["students"])


def run(command: list[str], given: str = "") -> str:
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def timed(step: Callable[[], str]) -> tuple[float, str]:
    start = time.monotonic()
    output = step()
    return time.monotonic() - start, output


def run_script(bench: Bench) -> str:
    task = bench.task
    scaffold, tables = ROOT / "scaffolds" / task.name, ROOT / "testcases" / task.name
    runs = bench.folder / "runs.txt"
    with runs.open("w") as out:
        for r in task.runs:
            fields = (r.test, r.ranks, task.timeout_seconds, r.arguments, r.output)
            print(*fields, tables / r.expected, sep="|", file=out)
    script = [
        ROOT / "bench/class-script.sh",
        task.compiler,
        scaffold / f"head{task.suffix}",
        f"answer{task.suffix}",
        scaffold / f"foot{task.suffix}",
        runs,
        bench.folder / "script",
    ]
    repositories = "".join(f"{bench.folder / 'repos' / student}\0" for student in bench.verdicts)
    return run(["xargs", "-0", "-n", "1", "-P", str(CORES), *map(str, script)], repositories)


def script_outcomes(output: str) -> Outcomes:
    rows = (line.split() for line in output.splitlines())
    return {(student, test, int(ranks)): word == "pass" for student, test, ranks, word in rows}


def outcome_faults(script: Outcomes, results: list[dict[str, Any]]) -> list[str]:
    grader: Outcomes = {
        (result["id"], r["test"], r["ranks"]): r["verdict"] == "passed"
        for result in results
        for r in result["runs"]
    }
    words = {True: "passes", False: "fails", None: "lacks"}
    return [
        f"{key}: the script {words[script.get(key)]} it, pargrade {words[grader.get(key)]} it"
        for key in sorted(script.keys() | grader.keys())
        if script.get(key) != grader.get(key)
    ]


def verdict_faults(bench: Bench, results: list[dict[str, Any]]) -> list[str]:
    """Two graders that fail everybody agree too, so check what each hand-in was made to get."""
    given = {result["id"]: result["verdict"] for result in results}
    return [
        f"{student} deserves {verdict}, and got {given.get(student, 'no result')}"
        for student, verdict in bench.verdicts.items()
        if given.get(student) != verdict
    ]


def measure_speed(bench: Bench) -> list[str]:
    script_seconds, output = timed(lambda: run_script(bench))
    print(f"plain script      {script_seconds:8.2f} s", flush=True)
    seconds, _ = timed(lambda: run(bench.grade()))
    ratio = script_seconds / seconds
    print(f"pargrade grade    {seconds:8.2f} s   {ratio:.2f} times the script's speed", flush=True)
    results = bench.results()
    again, _ = timed(lambda: run(bench.grade()))
    print(f"nothing changed   {again:8.2f} s   {again / seconds:.1%} of the first grading")

    faults = outcome_faults(script_outcomes(output), results)
    if not faults:
        print(f"both give the same pass or fail in all {len(output.splitlines())} runs")
    faults += verdict_faults(bench, results) + verdict_faults(bench, bench.results())
    if ratio < RATIO_TARGET:
        faults.append(f"the ratio {ratio:.2f} is below the target of {RATIO_TARGET}")
    return faults


def measure_memory(bench: Bench) -> list[str]:
    faults = []
    for name, command in (
        ("pargrade grade", bench.grade()),
        ("nothing changed", bench.grade()),
    ):
        megabytes = peak_memory(command) / 1e6
        print(f"{name:17} {megabytes:8.1f} MB at the peak (PSS of the grader's own processes)")
        if megabytes >= MEMORY_TARGET_MB:
            faults.append(f"{name}: {megabytes:.1f} MB misses the target of {MEMORY_TARGET_MB} MB")
        elif megabytes == 0:
            faults.append(f"{name}: no sample of the memory could be read")
    return faults + verdict_faults(bench, bench.results())


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("task", choices=TASKS)
    add("-n", "--students", type=int, help="default: 100, or 1000 with --memory")
    add("--test", help="only this one of the task's visible tests")
    add("--mixed", action="store_true", help="10%% each deadlock, crash, do not compile, are wrong")
    add("--memory", action="store_true", help="measure the grader's own peak memory instead")
    add("--pargrade", type=Path, default=ROOT / "build/bin/pargrade", help="default: %(default)s")
    options = parser.parse_args()
    if options.students is None:
        options.students = 1000 if options.memory else 100
    if options.students < 1:
        parser.error("a class needs at least one student")
    if options.test and all(r.test != options.test for r in TASKS[options.task].runs):
        parser.error(f"{options.task} has no visible test {options.test}")
    if not options.pargrade.is_file():
        parser.error(f"{options.pargrade} is not there; build it, or name it with --pargrade")
    return options


def measure(options: argparse.Namespace, folder: Path) -> list[str]:
    task = TASKS[options.task]
    if options.test:
        task = replace(task, runs=tuple(r for r in task.runs if r.test == options.test))
    kind = "mixed" if options.mixed else "right"
    print(f"{task.name}: {options.students} {kind} hand-ins, {CORES} cores", flush=True)
    make_course(folder / "course", task)
    verdicts = make_class(folder, task, options.students, options.mixed)
    bench = Bench(options.pargrade.resolve(), folder, task, verdicts)
    run(bench.pargrade("verify"))
    return measure_memory(bench) if options.memory else measure_speed(bench)


def main() -> int:
    options = parse_options()
    try:
        with tempfile.TemporaryDirectory(prefix="pargrade-bench.") as folder:
            faults = measure(options, Path(folder))
    except subprocess.CalledProcessError as failure:
        print(failure, failure.stdout or "", failure.stderr or "", sep="\n", file=sys.stderr)
        return 2
    for fault in faults:
        print(f"failed: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
