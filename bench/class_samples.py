"""Sample courses and classes of distinct git hand-ins, for the benchmarks."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT

FAULTS = ("deadlock", "runtime_error", "compile_error", "wrong_answer")


@dataclass(frozen=True)
class Run:
    """A visible run of the task, in the terms of the plain script."""

    test: str
    ranks: int
    command: str
    output: str
    expected: str
    given: str = ""  # standard input


@dataclass(frozen=True)
class Task:
    name: str
    compiler: str
    suffix: str
    right_answer: Path
    runs: tuple[Run, ...]
    timeout_seconds: int = 10
    # For a mixed class:
    first_call: str = ""  # starts a function that every rank enters; faults are planted there
    slip: tuple[str, str] = ("", "")  # a replacement that makes the answer wrong


def mpirun(ranks: int, arguments: str = "") -> str:
    # Bound, every concurrent job would sit on the same first cores.
    return f"mpirun --oversubscribe --bind-to none -n {ranks} ./program {arguments}"


def derivative_runs(test: str, modes: str, *ranks: int) -> tuple[Run, ...]:
    return tuple(
        Run(test, n, mpirun(n, f"100 {modes}"), "fn-100.dat", "sin-100.txt") for n in ranks
    )


def sanitized_run(test: str, tool: str) -> Run:
    command = f"compute-sanitizer --tool={tool} --error-exitcode=1 --log-file findings ./program"
    # To diff, the tables' 512.5 is not the 512.500 that is printed.
    expected = str(ROOT / f"bench/data/reduction-{test}.txt")
    return Run(test, 1, command, "stdout", expected, given=f"{test}.in")


MAX_POOLING = Task(
    name="max-pooling",
    compiler="mpicxx",
    suffix=".cpp",
    right_answer=ROOT / "bench/data/max-pooling.cpp",
    runs=tuple(Run("pool", n, mpirun(n), "stdout", f"expected-{n}.txt") for n in (4, 9)),
    first_call="Layout describe_tiles(const Grid &grid) {\n",
    slip=("* grid.tile_rows * grid.columns", "* grid.columns"),
)
DERIVATIVE = Task(
    name="derivative",
    compiler="mpicc",
    suffix=".c",
    right_answer=ROOT / "reference/derivative/answer.c",
    runs=derivative_runs("blocking", "blocking gather", 2, 3, 8)
    + derivative_runs("nonblocking", "nonblocking manual", 2, 4)
    + derivative_runs("one-rank", "blocking manual", 1),
    first_call="void exchange_halos(const Block *block, bool blocking) {\n",
    slip=("*last = &block->f[block->count]", "*last = &block->f[block->count - 1]"),
)
REDUCTION = Task(
    name="reduction",
    compiler="nvcc -arch=native",
    suffix=".cu",
    right_answer=ROOT / "reference/reduction/answer.cu",
    runs=(sanitized_run("whole-blocks", "racecheck"), sanitized_run("example", "memcheck")),
    timeout_seconds=60,  # the task's, stretched as pargrade does under a sanitizer
)

PLANTED = {
    "deadlock": "MPI_Recv(&sample_number, 1, MPI_INT, 0, 99, MPI_COMM_WORLD, MPI_STATUS_IGNORE);",
    # Not address 0, a store to which GCC may drop.
    "runtime_error": "*(volatile int *)8 = sample_number;",
    "timeout": "for (volatile int forever = 1; forever;);",
    "compile_error": "undeclared = sample_number;",
}


def make_course(course: Path, task: Task) -> None:
    """Copies the task with only the tests that the plain script makes too."""
    for part in ("scaffolds", "testcases", "reference"):
        shutil.copytree(
            ROOT / part / task.name,
            course / part / task.name,
            ignore=shutil.ignore_patterns("wrong"),
        )
    # With fewer tests the starter may fail in another way than it declares.
    settings = course / "scaffolds" / task.name / "task.yaml"
    settings.write_text(re.sub(r"(?m)^starter_verdict:.*\n", "", settings.read_text()))
    tests = course / "testcases" / task.name / "tests.yaml"
    name = re.compile(rf"(?m)^- name: ({'|'.join(run.test for run in task.runs)})( |$)")
    visible = [test for test in tests.read_text().split("\n\n") if name.search(test)]
    tests.write_text("\n\n".join(visible) + "\n")


def intended_verdict(number: int, mixed: bool) -> str:
    """In a mixed class, each fault takes one of every ten places."""
    place = number % 10
    return FAULTS[place // 2] if mixed and place in (1, 3, 5, 7) else "passed"


def make_answer(task: Task, number: int, verdict: str) -> str:
    answer = task.right_answer.read_text()
    if verdict == "wrong_answer":
        answer = answer.replace(*task.slip)
    elif verdict != "passed":
        answer = answer.replace(task.first_call, f"{task.first_call}    {PLANTED[verdict]}\n")
    # A definition, not a comment, so that no two hand-ins build the same program.
    return f"int sample_number = {number};\n\n{answer}"


def make_repository(repository: Path, name: str, content: str) -> None:
    repository.mkdir(parents=True)
    (repository / name).write_text(content)
    git = ["git", "-c", "user.name=Sample", "-c", "user.email=sample@example.invalid"]
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    for command in (["init", "-b", "main"], ["add", name], ["commit", "-m", "Hand in"]):
        subprocess.run(
            git + command, cwd=repository, env=environment, check=True, stdout=subprocess.DEVNULL
        )


def make_class(folder: Path, task: Task, size: int, mixed: bool) -> dict[str, str]:
    """Writes roster.csv and repos/ID in the folder. Returns the verdict that each ID deserves."""
    verdicts = {}
    roster = ["id,name,repo"]
    for number in range(size):
        student = f"sample-{number:04}"
        verdicts[student] = intended_verdict(number, mixed)
        repository = folder / "repos" / student
        answer = make_answer(task, number, verdicts[student])
        make_repository(repository, f"answer{task.suffix}", answer)
        roster.append(f"{student},Sample {number},{repository}")
    (folder / "roster.csv").write_text("\n".join(roster) + "\n")
    return verdicts
