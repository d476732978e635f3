"""One class of hand-ins, graded by a plain script or by pargrade, and whether the two agree."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from class_measure import Measurement, measure
from class_samples import Task, make_class, make_course
from harness import CORES, PARGRADE, ROOT

Outcomes = dict[tuple[str, str, int], bool]  # by student, test and ranks: whether the run passed


@dataclass(frozen=True)
class Grading:
    whole: Measurement
    command_cpu: float  # of compilers, launchers and students' programs
    sandbox_cpu: float  # of those and their sandboxes


class Classroom:
    """A verified task and a class of which nothing is cached."""

    def __init__(self, folder: Path, task: Task, size: int, mixed: bool = False):
        self.folder, self.task = folder, task
        self.course = folder / "course"
        make_course(self.course, task)
        self.verdicts = make_class(folder, task, size, mixed)
        measure(self.pargrade("verify"))

    def pargrade(self, command: str, *arguments: str) -> list[str]:
        return [str(PARGRADE), "-C", str(self.course), command, self.task.name, *arguments]

    def recorded_cpu(self, fact: str) -> float:
        with closing(sqlite3.connect(self.course / ".pargrade/state.db")) as state:
            rows = state.execute("SELECT facts FROM evidence")
            return float(sum(json.loads(facts).get(fact, 0) for (facts,) in rows))

    def grade(self, wrapper: tuple[str, ...] = ()) -> Grading:
        facts = ("command_cpu", "sandbox_cpu")
        before = [self.recorded_cpu(fact) for fact in facts]
        command = self.pargrade("grade", "--roster", str(self.folder / "roster.csv"))
        whole = measure([*wrapper, *command], watched=PARGRADE)
        return Grading(whole, *(self.recorded_cpu(f) - then for f, then in zip(facts, before)))

    def results(self) -> list[dict[str, Any]]:
        export = measure(self.pargrade("export", "--format", "json"))
        return list(json.loads(export.output)["students"])

    def script_command(self) -> list[str]:
        """It lacks only the repository."""
        task, runs = self.task, self.folder / "runs.txt"
        scaffold, tables = ROOT / "scaffolds" / task.name, ROOT / "testcases" / task.name
        with runs.open("w") as out:
            for r in task.runs:
                given = tables / r.given if r.given else os.devnull
                fields = (r.test, r.ranks, task.timeout_seconds, r.command, given, r.output)
                print(*fields, tables / r.expected, sep="|", file=out)
        shutil.rmtree(self.folder / "script", ignore_errors=True)
        script = [
            ROOT / "bench/class-script.sh",
            task.compiler,
            scaffold / f"head{task.suffix}",
            f"answer{task.suffix}",
            scaffold / f"foot{task.suffix}",
            runs,
            self.folder / "script",
        ]
        return list(map(str, script))

    def run_script(self, students: list[str]) -> Measurement:
        listing = self.folder / "repositories"
        listing.write_text("".join(f"{self.folder / 'repos' / name}\0" for name in students))
        return measure(
            ["xargs", "-0", "-a", str(listing), "-n", "1", "-P", str(CORES), *self.script_command()]
        )


def disagreements(script_output: str, results: list[dict[str, Any]]) -> list[str]:
    rows = (line.split() for line in script_output.splitlines())
    script: Outcomes = {(who, test, int(ranks)): word == "pass" for who, test, ranks, word in rows}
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


def undeserved(deserved: dict[str, str], results: list[dict[str, Any]]) -> list[str]:
    """Two graders that fail everybody agree too, so check what each hand-in was made to get."""
    given = {result["id"]: result["verdict"] for result in results}
    return [
        f"{student} deserves {verdict}, and got {given.get(student, 'no result')}"
        for student, verdict in deserved.items()
        if given.get(student) != verdict
    ]
