"""A course with one tiny C task, a class for it, and ways to look into its state."""

import contextlib
import csv
import json
import os
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path

from courses import PARGRADE, SOURCE, Course, Executable, environment, write_files
from git_servers import commit_files, make_repository

DAY = 24 * 60 * 60
PATIENCE = int(os.environ.get("PARGRADE_TEST_PATIENCE", 300))

TASK = {"language": "c", "head": "head.c", "foot": "foot.c", "submit": "answer.c"}
SCAFFOLD = {
    "head.c": "int printf(const char *, ...);\nint usleep(unsigned);\n",
    "foot.c": 'int main(void) { printf("%d\\n", twice(21)); }\n',
}
TESTS = [{"name": "twice", "points": 10, "expect": [{"regex": "^42$"}]}]


def tidy_after(process):
    """libfaketime leaves its shared memory behind when a signal ends the program."""
    for name in ("faketime_shm", "sem.faketime_sem"):
        Path(f"/dev/shm/{name}_{process.pid}").unlink(missing_ok=True)


def answer(body):
    return {"answer.c": f"int twice(int n) {{ {body} }}\n"}


RIGHT = answer("return 2 * n;")
WRONG = answer("return n;")
BROKEN = answer("return n +;")
CRASHING = answer("return *(volatile int *)0 + n;")
ENDLESS = answer("for (;;) usleep(10000); return n;")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def processes():
    """{pid: (parent, session, name)} of all that have not ended."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, ValueError):
            name, rest = (folder / "stat").read_text().split("(", 1)[1].rsplit(")", 1)
            state, parent, _, session = rest.split()[:4]
            if state != "Z":
                found[int(folder.name)] = (int(parent), int(session), name)
    return found


def offspring(pid):
    """{pid: name} of a session leader's descendants and of the rest of its session."""
    table, found = processes(), {}
    while more := {
        child: name
        for child, (parent, session, name) in table.items()
        if child not in found and (session == pid or parent in found)
    }:
        found.update(more)
    return found


def path_without(folder, *names):
    """A PATH with every program of the present one but these."""
    folder.mkdir()
    for place in filter(os.path.isdir, os.environ["PATH"].split(":")):
        for program in Path(place).glob("*"):
            if program.name not in names and not (folder / program.name).is_symlink():
                (folder / program.name).symlink_to(program)
    return str(folder)


def nothing_can_run(folder):
    """Settings under which no sandbox starts, so that only evidence on record can be used."""
    write_files(folder, {"bwrap": Executable("#!/bin/sh\nexit 1\n")})
    return {"PATH": f"{folder}:{os.environ['PATH']}"}


class Classroom(Course):
    """The roster and the repositories lie inside the course."""

    def __init__(self, folder):
        super().__init__(folder)
        self.rows = {}
        self.set_task()

    def set_task(self, tests=TESTS, reference=None, **settings):
        self.add_task({**TASK, **settings}, tests, scaffold=SCAFFOLD, reference=reference)

    def configure(self, **settings):
        self.write({"course.yaml": json.dumps(settings)})

    @property
    def state(self):
        return self.root / ".pargrade"

    @property
    def roster(self):
        return self.root / "roster.csv"

    def repository(self, student):
        return self.root / "repos" / student

    def list(self, student, repo, name="", folder=""):
        self.rows[student] = [student, name, repo, folder]
        self.save_roster()

    def save_roster(self):
        with self.roster.open("w", newline="") as out:
            csv.writer(out).writerows([["id", "name", "repo", "folder"], *self.rows.values()])

    def enrol(self, **students):
        for student, files in students.items():
            make_repository(self.repository(student), files)
            self.list(student, f"repos/{student}")

    def push(self, student, files, **options):
        return commit_files(self.repository(student), files, **options)

    def grade(self, *flags, status=0, **options):
        """Names the roster only the first time."""
        first = not (self.state / "state.db").exists() and "--roster" not in flags
        roster = ["--roster", self.roster] if first else []
        outcome = self.run("grade", "task", *roster, *flags, **options)
        assert outcome.status == status, outcome
        return outcome

    def settle(self, kind, *flags):
        outcome = self.run("settle", "task", "--kind", kind, *flags, "--why", "a sample")
        assert outcome.status == 0, outcome

    @contextlib.contextmanager
    def started(self, *words, program=PARGRADE, **options):
        """A call in a session of its own, which is killed if it outlasts the block."""
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(
            [*self.through, program, "-C", self.root, *words],
            stdin=subprocess.DEVNULL,
            start_new_session=True,
            **{"env": environment(), **streams, **options},
        ) as process:
            try:
                yield process
            finally:
                process.kill()
                process.wait()
                tidy_after(process)

    def results(self, *flags):
        outcome = self.run("export", "task", "--format", "json", *flags)
        assert outcome.status in (0, 3), outcome
        return {student["id"]: student for student in outcome.json["students"]}

    def column(self, key):
        return {student: result.get(key) for student, result in self.results().items()}

    def sql(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.state / "state.db", PATIENCE)) as database:
            with database:
                return database.execute(statement, values).fetchall()

    @contextlib.contextmanager
    def locked(self, kind):
        """IMMEDIATE keeps other writers out of the database, and EXCLUSIVE readers too."""
        with contextlib.closing(sqlite3.connect(self.state / "state.db", PATIENCE)) as database:
            database.execute(f"BEGIN {kind}")
            yield

    def evidence(self):
        """Work that is done again gets a new row number."""
        return self.sql("SELECT rowid, key FROM evidence ORDER BY rowid")

    def comparisons(self):
        """So does a comparison that is made again."""
        return self.sql("SELECT rowid, key FROM comparisons ORDER BY rowid")

    def runs(self):
        return self.sql("SELECT rowid, key FROM evidence WHERE facts NOT LIKE '%\"built\":%'")

    def let_pass(self, seconds):
        """Moves every fetch so far that much into the past."""
        moves = [f"{name} = {name} - ?1" for name in ("time", "ended")]
        self.sql(f"UPDATE fetches SET {', '.join(moves)}", seconds)

    def restore(self, state_format):
        """Becomes the course that a release left in that format, and returns its export."""
        fixture = SOURCE / f"tests/data/state-v{state_format}"
        shutil.copytree(fixture / "course", self.root, dirs_exist_ok=True)
        shutil.copytree(fixture / "objects", self.state / "objects")
        with contextlib.closing(sqlite3.connect(self.state / "state.db")) as database:
            database.executescript((fixture / "state.sql").read_text())
        return json.loads((fixture / "export.json").read_text())["students"]

    def move_to(self, root):
        self.root = Path(shutil.move(self.root, root))
