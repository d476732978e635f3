"""The programs in tests/data/diagnosis, and what their comments declare.

// ranks: 2
// expect: deadlock                   the verdict
// says: REGEX                        found in the feedback; any number of these
// test: synchronous_sends: true      a further key of the test
// also: openmpi5                     runs on Open MPI 5 too
// also: slow                         runs only under scripts/test --all
MPI_Barrier(WORLD); // here           the feedback names this line
"""

import re
from pathlib import Path

from courses import Course

DATA = Path(__file__).parents[1] / "data" / "diagnosis"


class Program:
    def __init__(self, path):
        self.path = path
        self.text = path.read_text()
        self.answer = "answer" + path.suffix
        self.is_correct = path.parent.name == "correct"

    def declared(self, key):
        return re.findall(rf"^// {key}: (.*)$", self.text, re.MULTILINE)

    def patterns(self):
        lines = enumerate(self.text.splitlines(), 1)
        places = [rf"{self.answer}:{number}\b" for number, line in lines if "// here" in line]
        return self.declared("says") + places

    def course(self, folder):
        task = {
            "language": "c" if self.path.suffix == ".c" else "c++",
            "uses": ["mpi"],
            "submit": self.answer,
            "supplied": ["suite.h"],
            "timeout": "60s",
        }
        keys = ["name: run", f"ranks: {self.declared('ranks')[0]}", "expect: {regex: '^done$'}"]
        keys += self.declared("test") + ["warnings: fail"] * self.is_correct
        course = Course(folder).add_task(task, [], scaffold={"suite.h": SUITE_HEADER})
        return course.write({"testcases/task/tests.yaml": "- " + "\n  ".join(keys) + "\n"})


SUITE_HEADER = (DATA / "suite.h").read_text()
PROGRAMS = [
    Program(path) for kind in ("faulty", "correct") for path in sorted(DATA.glob(f"{kind}/*"))
]
