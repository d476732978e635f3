#!/usr/bin/env python3
"""Times `pargrade similarity`, with its pages, for large classes of 300-line hand-ins.

In the class "varied" each has the starter, some of a pool of widely shared functions, and its own;
one in a hundred is a renamed copy. In "alike" half are identical, and a quarter nearly so.
The hand-ins break a rule, so that grading them first builds nothing.

Exit status: 0 if the time meets its target and the copies are found; else 1.
"""

import json
import random
import subprocess
import sys
from pathlib import Path

from class_measure import measure
from harness import PARGRADE, Options, Targets, scratch

MOST_SECONDS = 5
FUNCTION_LINES = 20
TERMS = "va vb vc 1 va[vb] vc[vb+1] sqrt(va) fmax(vb,vc) (va+vc)".split()


def make_function(seed: str) -> str:
    pick = random.Random(seed).choice
    lines = [f"static void step_{seed}(double *va, int vb, int vc) {{"]
    for _ in range(FUNCTION_LINES - 2):
        guard = pick(["", "", "", "if (vb < vc) ", "while (vc--) "])
        operands = f" {pick('+-*/')} ".join(pick(TERMS) for _ in range(pick([2, 3])))
        lines.append(f"    {guard}v{pick('abc')} = {operands};")
    return "\n".join([*lines, "}\n"])


def make_answer(number: int) -> str:
    pool = random.Random(number).sample(range(20), 4)
    seeds = [
        "starter",
        "lecture",
        *(f"pool{n}" for n in pool),
        *(f"{number}_{n}" for n in range(9)),
    ]
    return "".join(map(make_function, seeds))


def varied(number: int, _: int) -> str:
    return (
        make_answer(number - 1).replace("va", "data") if number % 100 == 1 else make_answer(number)
    )


def alike(number: int, size: int) -> str:
    if number >= size * 3 // 4:
        return make_answer(number)
    return make_answer(0) + (make_function(f"extra{number}") if number >= size // 2 else "")


def make_course(course: Path, answers: list[str]) -> None:
    files = {
        "scaffolds/task/task.yaml": "language: c\nsubmit: answer.c\n",
        "scaffolds/task/starter.c": make_function("starter"),
        "testcases/task/tests.yaml": "- {name: any, expect: [{regex: x}]}\n",
        "roster.csv": "id,repo\n" + "".join(f"s{n},hand-ins/{n}\n" for n in range(len(answers))),
        **{f"hand-ins/{n}/answer.c": "#line 1\n" + text for n, text in enumerate(answers)},
    }
    for name, text in files.items():
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_text(text)


def finds_copies(name: str, size: int, listing: str) -> bool:
    found = json.loads(listing)
    if name == "alike":
        return [len(group) for group in found["groups"]] == [size * 3 // 4]
    planted = {(f"s{n - 1}", f"s{n}") for n in range(1, size, 100)}
    return planted == {
        (p["first"]["id"], p["second"]["id"]) for p in found["pairs"][: len(planted)]
    }


def try_class(targets: Targets, name: str, answers: list[str]) -> None:
    with scratch() as folder:
        course = folder / "course"
        make_course(course, answers)
        pargrade = [str(PARGRADE), "-C", str(course)]
        # The scores are held, since nobody passes.
        grade = ["grade", "task", "--roster", str(course / "roster.csv")]
        subprocess.run(pargrade + grade, check=False, stdout=subprocess.DEVNULL)
        top = str(max(25, len(answers) // 50))
        flags = ["--json", "--top", top, "-o", f"{folder}/pages"]
        taken = measure(pargrade + ["similarity", "task", *flags], watched=PARGRADE)
    figure = (
        f"{taken.seconds:.2f} s ({taken.cpu_seconds:.2f} s of CPU), "
        f"{taken.peak_megabytes:.0f} MB of memory"
    )
    targets.judge(name, figure, f"{MOST_SECONDS} s", taken.seconds < MOST_SECONDS)
    if not finds_copies(name, len(answers), taken.output):
        targets.fail(f"{name}: the copies were not found")


def main() -> int:
    size, targets = Options(("students", 1000)).read().n, Targets()
    for make in (varied, alike):
        try_class(targets, make.__name__, [make(number, size) for number in range(size)])
    return targets.exit_status()


if __name__ == "__main__":
    sys.exit(main())
